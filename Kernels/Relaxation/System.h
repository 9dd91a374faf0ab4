#pragma once

#include "halvix/Relaxation/Regions.h"

#include <optional>

namespace halvix::relaxation
{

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
  Spread<std::uint8_t> states;
  Range fixedValues;

  /// Missing samples with nothing to be filled from.
  Index stranded = 0;

  /// On the padded boxes.
  template <class Real>
  [[nodiscard]] Spread<Real> firstGuess() const;

  [[nodiscard]] Reals sourceOn(int tile) const;

  /// A power of two that brings the problem's numbers near 1, where their squares are safe.
  [[nodiscard]] double unit() const;

  /// Makes the system regular, by holding one sample of each region that has no fixed one.
  void pinFloatingRegions(const Spread<double>& values);

  /// Gives those regions their mean back. No value is larger than `magnitude`.
  void restoreMeans(const Spread<double>& values, double magnitude) const;

private:
  [[nodiscard]] double meanOfKnown() const;
  [[nodiscard]] Spread<std::uint8_t> findTraits(RelaxationParameters::Fixed fixed);
  void excludeOpenGaps(const Spread<std::uint8_t>& traits);
  void judgeFreeRegions(const Spread<std::uint8_t>& traits);
  void exclude(const Regions& regions, const std::vector<std::uint8_t>& isExcluded,
    const Spread<std::uint8_t>& traits) const;
  void findStates(const Spread<std::uint8_t>& traits);

  /// Only while a region floats.
  std::optional<Regions> freeRegions_;
  std::vector<Floating> floating_;
  Spread<double> balancedSource_;
};

} // namespace halvix::relaxation
