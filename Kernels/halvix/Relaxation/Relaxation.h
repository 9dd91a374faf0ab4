// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Extent.h"
#include "halvix/Runtime/Algorithm.h"

#include <optional>
#include <string>
#include <vector>

namespace halvix
{

/// Arrays on a box of samples in the caller's memory, with the first axis running fastest. Only
/// `field` is required. A list has one view for each component.
struct RelaxationProblem
{
  Extent extent;

  /// Under a communicator: the part of the extent that is not a copy of another rank's. Samples
  /// that several ranks claim are taken from the first.
  std::optional<Extent> owned;

  std::array<double, 3> spacing{ 1, 1, 1 };

  /// The first guess and the fixed values.
  std::vector<ArrayView> field;

  /// One component for all of the field's, or one for each.
  std::vector<ArrayView> source;

  ArrayView conductivity;

  /// South, west, centre, east, north; or below, those five, above.
  std::vector<ArrayView> coefficients;

  /// Non-zero where fixed, and non-zero inside.
  ArrayView mask;
  ArrayView domain;

  /// Hidden samples are outside.
  Flags hidden;
};

struct RelaxationParameters
{
  enum class Equation
  {
    Diffusion,
    Stencil
  };

  enum class Fixed
  {
    /// Mask if there is one; else None for Stencil; else Known if a value is missing; else Border.
    Automatic,
    Known,
    Border,
    Mask,
    None
  };

  enum class Method
  {
    /// Multigrid for Diffusion, and Jacobi for Stencil.
    Automatic,
    Jacobi,
    Multigrid
  };

  enum class Decomposition
  {
    Automatic,
    Slabs,
    Blocks
  };

  Equation equation = Equation::Diffusion;
  Fixed fixed = Fixed::Automatic;

  /// A value that stands for "no data", like NaN.
  std::optional<double> missingValue;

  /// Missing regions that touch the border stay missing.
  bool keepOpenGaps = false;

  bool filledMask = false;
  std::array<bool, 3> periodic{};
  Method method = Method::Automatic;

  /// Jacobi's damping.
  double weight = 1;

  Index maximumIterations = 1000;

  /// On Convergence::residual. 0 runs exactly `maximumIterations`.
  double tolerance = 1e-6;

  Decomposition decomposition = Decomposition::Automatic;

  /// Periodic axes whose last plane repeats the first. It is left out, and gets the first's result.
  std::array<bool, 3> repeatedLastPlane{};
};

/// For a field of several components, the worst of them.
struct Convergence
{
  Index iterations = 0;

  /// The 2-norm of the residual over the diagonal, relative to its first value.
  double residual = 0;

  bool converged = true;

  /// The residual at the start, and then at each check.
  std::vector<double> history;
};

struct RelaxedField
{
  /// On the problem's extent, with the components interleaved. Float64 for a field of doubles or of
  /// integers wider than 16 bits, else Float32.
  HostArray values;

  /// If asked for: 1 where a missing value of any component was replaced (UInt8).
  HostArray filled;

  Convergence convergence;

  /// A missed tolerance, samples that stay missing, and planes that seem to be repeated.
  std::vector<std::string> warnings;

  /// The samples that kept their value. It is never Automatic after a solve.
  RelaxationParameters::Fixed fixed = RelaxationParameters::Fixed::Automatic;

  /// The known values, of all components and ranks, that were not fixed.
  Index replaced = 0;
};

struct RelaxationResult
{
  /// One for each problem.
  std::vector<RelaxedField> fields;
  Report report;
};

/// Solves five- and seven-point linear systems on images, by Jacobi sweeps or by conjugate
/// gradients with multigrid. docs/relaxation.md gives the rules and the methods.
///
/// On one backend, Jacobi's result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT Relaxation : public Algorithm
{
public:
  /// The problems are solved one by one. With a communicator, every rank gives the same number of
  /// them, each its own piece of the whole, which may be empty.
  RelaxationResult run(const Execution& execution, const std::vector<RelaxationProblem>& problems,
    const RelaxationParameters& parameters);
};

} // namespace halvix
