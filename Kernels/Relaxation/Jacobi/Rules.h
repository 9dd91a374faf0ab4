#pragma once

#include "halvix/Relaxation/Tile.h"

#include <cmath>

/// The arithmetic of a sweep, for each kind of system. A rule has three steps, so that a kernel can
/// do the first early and the second once for several sweeps:
///
/// - `fetch(at, inner)` loads what a sample's equation is made of. `inner` is `at`, or for an
///   outermost sample, whose result is never used, some place with neighbours.
/// - `prepare(fetched, value)` turns that into the equation's terms.
/// - `change(terms, value, neighbours)` is the residual over the diagonal: what a plain sweep adds.
///   It is exactly 0 for a sample that is not free.
///
/// Every fused multiply-add is written out, so that all kernels round alike.
namespace halvix::relaxation
{

HALVIX_PORTABLE bool isLinked(unsigned state, int direction)
{
  return (state >> direction & 1U) != 0;
}

/// Diffusion with no conductivity and no source.
template <class RealType, int Dimensions>
struct UniformRule
{
  using Real = RealType;
  static constexpr int dimensions = Dimensions;
  using Fetched = std::uint8_t;

  /// Minus the number of neighbours along each axis, and then one over the diagonal.
  using Terms = std::array<Real, dimensions + 1>;

  const std::uint8_t* states;

  /// Relative to the first axis.
  std::array<Real, 3> axisWeights;

  [[nodiscard]] HALVIX_PORTABLE Fetched fetch(Index at, Index /*inner*/) const { return states[at]; }

  [[nodiscard]] HALVIX_PORTABLE Terms prepare(Fetched state, Real /*value*/) const
  {
    Terms terms{};
    Real diagonal = 0;
    HALVIX_UNROLL
    for (int axis = 0; axis < dimensions; ++axis)
    {
      terms[axis] = static_cast<Real>(-((state >> 2 * axis & 1) + (state >> (2 * axis + 1) & 1)));
      diagonal = std::fma(-terms[axis], axisWeights[axis], diagonal);
    }
    const Real inverse = 1 / (diagonal > 0 ? diagonal : Real{ 1 });
    terms[dimensions] = diagonal > 0 ? inverse : 0;
    return terms;
  }

  /// Differences along each axis come first, so that a constant field stays exactly as it is.
  [[nodiscard]] HALVIX_PORTABLE Real change(
    const Terms& terms, Real value, const std::array<Real, 2 * dimensions>& neighbours) const
  {
    Real sum = std::fma(terms[0], value, neighbours[0] + neighbours[1]);
    HALVIX_UNROLL
    for (int axis = 1; axis < dimensions; ++axis)
    {
      sum = std::fma(axisWeights[axis],
        std::fma(terms[axis], value, neighbours[2 * axis] + neighbours[2 * axis + 1]), sum);
    }
    return terms[dimensions] * sum;
  }
};

/// Diffusion with a conductivity, a source or both. No weight is stored.
template <class RealType, int Dimensions>
struct ConductiveRule
{
  using Real = RealType;
  static constexpr int dimensions = Dimensions;
  static constexpr int sides = 2 * dimensions;

  struct Fetched
  {
    std::array<Real, sides> around;
    Real resistivity;
    Real source;
    std::uint8_t state;
  };

  /// Each neighbour's weight, and then the source, all over the diagonal.
  using Terms = std::array<Real, sides + 1>;

  const std::uint8_t* states;
  const Real* resistivities;
  const Real* sources;
  std::array<Local, 3> strides;
  std::array<Real, 3> axisWeights;
  Real stepSquared;

  [[nodiscard]] HALVIX_PORTABLE Fetched fetch(Index at, Index inner) const
  {
    Fetched fetched{ {}, resistivities ? resistivities[at] : 1, sources ? sources[at] : 0,
      states[at] };
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      const Index beside = side % 2 == 0 ? inner - strides[side / 2] : inner + strides[side / 2];
      fetched.around[side] = resistivities ? resistivities[beside] : 1;
    }
    return fetched;
  }

  [[nodiscard]] HALVIX_PORTABLE Terms prepare(const Fetched& fetched, Real /*value*/) const
  {
    // The equation is divided by the sample's own conductivity, which keeps it in range.
    Terms terms{};
    Real diagonal = 0;
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      const Real weight = 2 * axisWeights[side / 2] *
        (fetched.resistivity / (fetched.resistivity + fetched.around[side]));
      terms[side] = isLinked(fetched.state, side) ? weight : 0;
      diagonal += terms[side];
    }
    const Real inverse = 1 / (diagonal > 0 ? diagonal : Real{ 1 });
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      terms[side] *= inverse;
    }
    const Real source = fetched.source * fetched.resistivity * stepSquared * inverse;
    terms[sides] = diagonal > 0 ? source : 0;
    return terms;
  }

  [[nodiscard]] HALVIX_PORTABLE Real change(
    const Terms& terms, Real value, const std::array<Real, sides>& neighbours) const
  {
    Real sum = terms[sides];
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      sum = std::fma(terms[side], neighbours[side] - value, sum);
    }
    return sum;
  }
};

/// Coefficients for each sample.
template <class RealType, int Dimensions>
struct StencilRule
{
  using Real = RealType;
  static constexpr int dimensions = Dimensions;
  static constexpr int sides = 2 * dimensions;

  /// Aligned for the widest loads.
  struct alignas(sides * sizeof(Real) % 16 == 0 ? 16 : 8) Weights
  {
    std::array<Real, sides> bySide;
  };

  struct Fetched
  {
    Weights weights;
    Real source;
    std::uint8_t state;
  };

  /// Each neighbour's weight, and then the source.
  using Terms = std::array<Real, sides + 1>;

  const std::uint8_t* states;
  const Weights* weights;
  const Real* sources;

  [[nodiscard]] HALVIX_PORTABLE Fetched fetch(Index at, Index /*inner*/) const
  {
    return { weights[at], sources ? sources[at] : 0, states[at] };
  }

  [[nodiscard]] HALVIX_PORTABLE Terms prepare(const Fetched& fetched, Real value) const
  {
    Terms terms{};
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      terms[side] = isLinked(fetched.state, side) ? fetched.weights.bySide[side] : 0;
    }
    terms[sides] = fetched.state & state::free ? fetched.source : value;
    return terms;
  }

  [[nodiscard]] HALVIX_PORTABLE Real change(
    const Terms& terms, Real value, const std::array<Real, sides>& neighbours) const
  {
    Real sum = terms[sides];
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      sum = std::fma(terms[side], neighbours[side], sum);
    }
    return sum - value;
  }
};

/// Calls X(rule) for each, to instantiate a kernel for all of them.
#define HALVIX_FOR_EACH_RULE(X)                                                                    \
  HALVIX_FOR_EACH_SHAPE_OF(X, UniformRule)                                                         \
  HALVIX_FOR_EACH_SHAPE_OF(X, ConductiveRule)                                                      \
  HALVIX_FOR_EACH_SHAPE_OF(X, StencilRule)

#define HALVIX_FOR_EACH_SHAPE_OF(X, Rule)                                                          \
  X(relaxation::Rule<float, 2>)                                                                    \
  X(relaxation::Rule<float, 3>)                                                                    \
  X(relaxation::Rule<double, 2>)                                                                   \
  X(relaxation::Rule<double, 3>)

} // namespace halvix::relaxation
