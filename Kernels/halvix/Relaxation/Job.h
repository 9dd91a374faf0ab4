// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Collectives.h"
#include "halvix/Relaxation/Relaxation.h"

namespace halvix::relaxation
{

/// What all ranks' pieces of a problem have in common.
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

/// One rank's view of a checked problem.
///
/// Its extents are in solver axes: those of the image with more than one sample come first, and the
/// whole starts at 0. Neither change renumbers a sample.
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

  /// By rank: the samples that it has, and those that it claims.
  std::vector<Extent> held;
  std::vector<Extent> claimed;
  int rank;

  /// For Jacobi, whose kernels need two, a line of samples is a plane of one row.
  int dimensions = 2;

  std::array<bool, 3> periodic{};

  /// Axes on which the image has one more plane than the whole, which repeats the first.
  std::array<bool, 3> repeats{};

  /// The least spacing squared, and that over each axis's own.
  double stepSquared = 1;
  std::array<double, 3> axisWeights{ 1, 1, 1 };

  [[nodiscard]] bool isStencil() const;
  [[nodiscard]] bool usesMultigrid() const;
  [[nodiscard]] bool inDouble() const;
  [[nodiscard]] Index realBytes() const { return inDouble() ? 8 : 4; }

  /// Such as "sample (3, 4, 0)", with the image's own indices, for a sample's number in the whole.
  [[nodiscard]] std::string nameOf(Index sample) const;

  /// 'X', 'Y' or 'Z'.
  [[nodiscard]] char nameOfAxis(int axis) const { return "XYZ"[imageAxes_[axis]]; }

  /// " of component 2", or nothing if there is only one.
  [[nodiscard]] std::string ofComponent(int component) const;

private:
  [[nodiscard]] Extent inSolverAxes(const Extent& extent) const;
  void chooseAxes();
  void dropRepeatedPlanes();
  void weighAxes();

  Extent imageWhole_;
  std::array<int, 3> imageAxes_{ 0, 1, 2 };
};

/// Throw BadInput for what can be seen to be wrong without the other ranks.
void validate(const RelaxationParameters& parameters);
void validate(const RelaxationProblem& problem, const RelaxationParameters& parameters);

bool usesMultigrid(const RelaxationParameters& parameters);

} // namespace halvix::relaxation
