// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/RegionKernels.h"

#include <optional>

namespace halvix::relaxation
{

/// Beyond this ratio of conductivities, the flux into a good conductor that poor ones enclose is
/// lost in rounding.
constexpr double largestSafeContrast = 1e15;

constexpr const char* waysToLowerContrast =
  "Give insulators a conductivity of 0, or of at least 1e-15 of the largest.";

/// The factor by which the conductivity over the spacing squared varies.
double contrastOf(const Job& job, const Survey& survey);

/// Gathers one component's statistics. Throws BadInput for values that no setting could use.
Survey surveyOf(const Job& job, const Inputs& inputs, int component);

/// Regions, with their statistics for each of this rank's parts.
struct Regions : Components
{
  std::vector<RegionStats> stats;
};

/// The linear system of one component: which samples are unknowns, and how they are coupled. All
/// ranks make the same calls.
class System
{
public:
  /// `fixed` must not be Automatic. Throws BadInput, naming a sample whose equation is not valid.
  System(const Job& ownJob, Inputs& ownInputs, int ownComponent, const Survey& ownSurvey,
    RelaxationParameters::Fixed fixed);

  const Job& job;
  Inputs& inputs;
  Tiling& tiling;
  const int component;
  const Survey survey;
  PerSubdomain<std::uint8_t> states;
  PrescribedData prescribed;

  /// If the job stores them: the values of WriteConductances, in the precision of the result.
  PerSubdomain<std::byte> faces;

  /// The conductivities are relative to that of the best conductor.
  [[nodiscard]] double leastResistivity() const
  {
    return survey.resistivities.empty() ? 1 : survey.resistivities.low;
  }

  /// The number of missing samples that stay missing, because no known value is connected to them.
  Index stranded = 0;

  /// The field on each tile's padded box, with the mean of the known values for missing ones. If
  /// `constant` is given, all free samples get that instead.
  template <class Real>
  [[nodiscard]] PerSubdomain<Real> firstGuess(std::optional<double> constant = {}) const;

  [[nodiscard]] Reals sourceOn(int tile) const;

  /// A power of two that scales values and residuals to about 1, so that their squares neither
  /// overflow nor underflow. `magnitude` bounds the absolute values of the field.
  [[nodiscard]] double unitFor(double magnitude) const;

  /// Multigrid's first guess. Pins one sample of each floating region (see RegionStats), which
  /// makes the system non-singular. Where the solution is constant, the guess is that constant,
  /// because the error is judged relative to the solution's range, which is then 0.
  [[nodiscard]] PerSubdomain<double> pinnedGuess();

  /// Shifts the solution in each floating region so that it has the mean of the first guess.
  void restoreMeans(const PerSubdomain<double>& values, double magnitude) const;

private:
  void storeConductances();

  /// The regions of free samples and their first guess's means, kept only if one is floating.
  std::optional<Regions> freeRegions_;
  std::vector<double> means_;
  PerSubdomain<double> balancedSource_;
};

} // namespace halvix::relaxation
