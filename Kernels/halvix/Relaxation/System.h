// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Regions.h"

#include <optional>

namespace halvix::relaxation
{

/// Beyond this contrast, what flows into an enclosed conductor is lost in its rounding.
constexpr double largestSafeContrast = 1e15;

constexpr const char* waysToLowerContrast =
  "Give insulators a conductivity of 0, or of at least 1e-15 of the largest.";

/// The factor by which the conductivity over the spacing squared varies.
double contrastOf(const Job& job, const Survey& survey);

/// Looks at one component's samples. Throws BadInput for values that no setting could use.
Survey surveyOf(const Job& job, const Inputs& inputs, int component);

/// The linear system of one component: which samples are unknown, and what links them. All ranks
/// make the same calls.
class System
{
public:
  /// `fixed` is not Automatic. Throws BadInput, naming a sample that has no equation.
  System(const Job& ownJob, Inputs& ownInputs, int ownComponent, const Survey& ownSurvey,
    RelaxationParameters::Fixed fixed);

  const Job& job;
  Inputs& inputs;
  Tiling& tiling;
  const int component;
  const Survey survey;
  PerSubdomain<std::uint8_t> states;
  Givens givens;

  /// Missing samples with nothing to be filled from.
  Index stranded = 0;

  /// On the padded boxes.
  template <class Real>
  [[nodiscard]] PerSubdomain<Real> firstGuess() const;

  [[nodiscard]] Reals sourceOn(int tile) const;

  /// A power of two that brings the numbers of an iteration near 1, where their squares are safe.
  /// No value is larger than `magnitude`.
  [[nodiscard]] double unitFor(double magnitude) const;

  /// Multigrid's first guess. Regions with no fixed sample get one that is held, which makes the
  /// system regular. Where the solution is level it starts so, since no error is small against a
  /// range of 0.
  [[nodiscard]] PerSubdomain<double> pinnedGuess();

  /// Gives those regions their mean back.
  void restoreMeans(const PerSubdomain<double>& values, double magnitude) const;

private:
  [[nodiscard]] double meanOfKnown() const;

  template <class Real>
  [[nodiscard]] PerSubdomain<Real> guessWith(std::uint8_t levelled, double level) const;

  [[nodiscard]] std::vector<Census> censusOf(
    const Regions& regions, const PerSubdomain<std::uint8_t>& traits) const;
  void balanceSources(const Regions& regions);
  [[nodiscard]] PerSubdomain<std::uint8_t> findTraits(RelaxationParameters::Fixed fixed);
  void excludeOpenGaps(const PerSubdomain<std::uint8_t>& traits);
  void judgeFreeRegions(const PerSubdomain<std::uint8_t>& traits);
  void exclude(const Regions& regions, const std::vector<std::uint8_t>& isExcluded,
    const PerSubdomain<std::uint8_t>& traits) const;
  void findStates(const PerSubdomain<std::uint8_t>& traits);

  /// Only while a region floats.
  std::optional<Regions> freeRegions_;
  std::vector<Floating> floating_;
  std::vector<double> valueScales_;
  std::vector<double> sourceScales_;
  PerSubdomain<double> balancedSource_;
};

} // namespace halvix::relaxation
