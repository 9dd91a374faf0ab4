// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Regions.h"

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

  /// The number of missing samples that stay missing, because no known value is connected to them.
  Index stranded = 0;

  /// The field on each tile's padded box, with the mean of the known values for missing ones.
  template <class Real>
  [[nodiscard]] PerSubdomain<Real> firstGuess() const;

  [[nodiscard]] Reals sourceOn(int tile) const;

  /// A power of two that scales values and residuals to about 1, so that their squares neither
  /// overflow nor underflow. `magnitude` bounds the absolute values of the field.
  [[nodiscard]] double unitFor(double magnitude) const;

  /// Multigrid's first guess. Pins one sample of each floating region (see FloatingRegion), which
  /// makes the system non-singular. Where the solution is constant, the guess is that constant,
  /// because the error is judged relative to the solution's range, which is then 0.
  [[nodiscard]] PerSubdomain<double> pinnedGuess();

  /// Shifts the solution in each floating region so that it has the mean of the first guess.
  void restoreMeans(const PerSubdomain<double>& values, double magnitude) const;

private:
  [[nodiscard]] double meanOfKnown() const;

  template <class Real>
  [[nodiscard]] PerSubdomain<Real> guessWith(std::uint8_t levelled, double level) const;

  [[nodiscard]] std::vector<RegionStats> statsOf(
    const Regions& regions, const PerSubdomain<std::uint8_t>& traits) const;
  void balanceSources(const Regions& regions);
  [[nodiscard]] PerSubdomain<std::uint8_t> findTraits(RelaxationParameters::Fixed fixed);
  void excludeOpenGaps(const PerSubdomain<std::uint8_t>& traits);
  void classifyFreeRegions(const PerSubdomain<std::uint8_t>& traits);
  void exclude(const Regions& regions, const std::vector<std::uint8_t>& isExcluded,
    const PerSubdomain<std::uint8_t>& traits) const;
  void findStates(const PerSubdomain<std::uint8_t>& traits);

  /// The connected regions of free samples. They are kept only if one of them is floating.
  std::optional<Regions> freeRegions_;
  std::vector<FloatingRegion> floating_;
  std::vector<double> valueScales_;
  std::vector<double> sourceScales_;
  PerSubdomain<double> balancedSource_;
};

} // namespace halvix::relaxation
