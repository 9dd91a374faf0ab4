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

  /// With a communicator: the part of the extent without ghost samples. A sample that several ranks
  /// own is taken from the lowest of those ranks.
  std::optional<Extent> owned;

  std::array<double, 3> spacing{ 1, 1, 1 };

  /// The first guess and the fixed values.
  std::vector<ArrayView> field;

  /// Either one component, which applies to all of the field's, or one for each of them.
  std::vector<ArrayView> source;

  ArrayView conductivity;

  /// The stencil: south, west, centre, east, north; in 3D, below, those five, and above.
  std::vector<ArrayView> coefficients;

  /// `mask` is non-zero at fixed samples, and `domain` at samples that are part of the problem.
  ArrayView mask;
  ArrayView domain;

  /// Hidden samples are outside the domain.
  Flags hidden;

  /// For a rectilinear grid, in place of the spacing: the position of each sample along an axis, or
  /// for cells those of their faces, which are one more. They rise or fall throughout.
  std::array<ArrayView, 3> coordinates{};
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

  /// The limit on Convergence::residual. 0 runs exactly `maximumIterations`.
  double tolerance = 1e-6;

  Decomposition decomposition = Decomposition::Automatic;

  /// Periodic axes whose last plane repeats the first. That plane gets the first plane's result.
  std::array<bool, 3> repeatedLastPlane{};
};

/// For a field of several components, each member describes the worst component.
struct Convergence
{
  Index iterations = 0;

  /// The 2-norm of the residual divided by the diagonal, relative to that of the first guess.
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

  /// With `filledMask`: 1 where a missing value of any component was replaced (UInt8).
  HostArray filled;

  Convergence convergence;

  /// A missed tolerance, samples that stay missing, and planes that seem to be repeated.
  std::vector<std::string> warnings;

  /// The rule that chose the fixed samples. It is never Automatic after a solve.
  RelaxationParameters::Fixed fixed = RelaxationParameters::Fixed::Automatic;

  /// The number of known values, over all components and ranks, that were not fixed.
  Index replaced = 0;
};

struct RelaxationResult
{
  /// One for each problem.
  std::vector<RelaxedField> fields;
  Report report;
};

/// Solves five- and seven-point linear systems on images, by Jacobi sweeps or by conjugate
/// gradients with multigrid. docs/fields.md gives the rules and the methods.
///
/// On one backend, Jacobi's result is the same, bit for bit, for every Execution.
class HALVIX_EXPORT Relaxation : public Algorithm
{
public:
  /// The problems are solved one by one. With a communicator, every rank passes the same number of
  /// problems, and each is that rank's piece of an image. A piece may be empty.
  RelaxationResult run(const Execution& execution, const std::vector<RelaxationProblem>& problems,
    const RelaxationParameters& parameters);
};

} // namespace halvix
