// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Collectives.h"
#include "halvix/Relaxation/Relaxation.h"

namespace halvix::relaxation
{

/// The arrays and the spacing, which must be the same in every rank's piece of the image.
struct Schema
{
  int components = 0;
  int sourceComponents = 0;
  ScalarType fieldType = ScalarType::Float32;
  int coefficients = 0;
  bool conductivity = false;
  bool mask = false;
  bool domain = false;
  std::array<double, 3> spacing{};
};

/// Each sample's width, and its distance to the next, which for the last is across the period.
struct AxisTable
{
  std::vector<double> widths;
  std::vector<double> gaps;
};

bool usesMultigrid(const RelaxationParameters& parameters);

/// One rank's view of a validated problem.
///
/// Extents are in solver axes: the image's axes with more than one sample come first, and `whole`,
/// the extent of all ranks together, starts at 0. Neither change alters the order of the samples.
class Job
{
public:
  /// All ranks call this. Throws BadInput.
  Job(const RelaxationProblem& ownProblem, const RelaxationParameters& ownParameters,
    const Collectives& ranks);

  const RelaxationProblem& problem;
  const RelaxationParameters& parameters;
  Schema schema;

  Extent whole;

  /// For each rank: the extent of its piece, and the part of that extent without ghost samples.
  std::vector<Extent> held;
  std::vector<Extent> claimed;
  int rank;

  /// At least 2 for Jacobi, whose kernels treat a 1D image as a plane of one row.
  int dimensions = 2;

  std::array<bool, 3> periodic{};

  /// Axes on which the image's last plane repeats the first, and so is left out of `whole`.
  std::array<bool, 3> repeats{};

  /// The square of the smallest spacing, and that square divided by each axis's squared spacing.
  double stepSquared = 1;
  std::array<double, 3> axisWeights{ 1, 1, 1 };

  /// For the axes that have coordinates, in units of the mean step, which is then the spacing.
  std::array<AxisTable, 3> tables;

  [[nodiscard]] bool hasCoordinates() const
  {
    return !tables[0].gaps.empty() || !tables[1].gaps.empty() || !tables[2].gaps.empty();
  }

  [[nodiscard]] bool isStencil() const
  {
    return parameters.equation == RelaxationParameters::Equation::Stencil;
  }
  [[nodiscard]] bool usesMultigrid() const { return relaxation::usesMultigrid(parameters); }

  /// See System::faces.
  [[nodiscard]] bool storesConductances() const
  {
    return hasCoordinates() ||
      (!isStencil() && !usesMultigrid() && (schema.conductivity || schema.sourceComponents > 0));
  }

  [[nodiscard]] bool inDouble() const
  {
    return floatingTypeFor(schema.fieldType) == ScalarType::Float64;
  }
  [[nodiscard]] Index realBytes() const { return inDouble() ? 8 : 4; }

  /// Turns a linear index in `whole` into text such as "sample (3, 4, 0)", in the image's indices.
  [[nodiscard]] std::string nameOf(Index sample) const;

  [[nodiscard]] int imageAxisOf(int axis) const { return imageAxes_[axis]; }

  /// 'X', 'Y' or 'Z'.
  [[nodiscard]] char nameOfAxis(int axis) const { return "XYZ"[imageAxes_[axis]]; }

  /// Text such as " of component 2", which is empty if the field has only one component.
  [[nodiscard]] std::string ofComponent(int component) const;

private:
  [[nodiscard]] Extent inSolverAxes(const Extent& extent) const;
  void chooseAxes();
  void dropRepeatedPlanes();
  void readCoordinates(const Collectives& ranks);
  void weighAxes();

  Extent imageWhole_;
  std::array<int, 3> imageAxes_{ 0, 1, 2 };
};

/// These throw BadInput for the errors that one rank can detect without the others.
void validate(const RelaxationParameters& parameters);
void validate(const RelaxationProblem& problem, const RelaxationParameters& parameters);

} // namespace halvix::relaxation
