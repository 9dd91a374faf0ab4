// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Relaxation.h"

namespace halvix
{

/// A field on a box of samples in the caller's memory, with the first axis running fastest.
struct HoleProblem
{
  /// As in RelaxationProblem. The ranks' pieces must fill a box.
  Extent extent;
  std::optional<Extent> owned;
  std::array<double, 3> spacing{ 1, 1, 1 };
  std::array<ArrayView, 3> coordinates{};

  /// One view for each component. NaN and infinity are holes.
  std::vector<ArrayView> field;

  /// Further holes: where all components hold the marker, where `mask` is not 0, and the flagged.
  std::optional<double> missingValue;
  ArrayView mask;
  Flags withoutData;
};

struct HoleParameters
{
  enum class Method
  {
    /// Stays within the values round each hole.
    Harmonic,

    /// Minimises the sum of the squared Laplacian, and so continues slopes.
    Biharmonic
  };

  Method method = Method::Harmonic;

  /// Fills each plane across the third axis alone.
  bool layers = false;

  /// As in RelaxationParameters.
  std::array<bool, 3> periodic{};
  std::array<bool, 3> repeatedLastPlane{};

  /// Holes that touch the border stay, and so do those with more samples, unless the size is 0.
  bool keepOpenGaps = false;
  Index maximumHoleSize = 0;

  /// The error is below 100 times this share of the range of the values round the holes.
  double tolerance = 1e-6;
};

struct FilledField
{
  /// The field in its own type, with the components interleaved. Empty if no rank has filled any.
  Array values;

  /// 1 where a hole of any component was filled (UInt8).
  Array filled;

  /// What was filled on all ranks. The holes are those of the component that has most.
  Index holes = 0;
  Index filledSamples = 0;

  Index iterations = 0;
  std::vector<std::string> warnings;
};

struct HoleResult
{
  /// One for each problem.
  std::vector<FilledField> fields;
  Report report;
};

/// Fills the holes of a field, and never changes a known value. docs/fields.md gives the rules.
/// The results of different Executions agree to the solver's accuracy.
class HALVIX_EXPORT HoleFilling : public Algorithm
{
public:
  /// With a communicator, every rank passes as many problems, as for Relaxation.
  HoleResult run(const Execution& execution, const std::vector<HoleProblem>& problems,
    const HoleParameters& parameters);
};

} // namespace halvix
