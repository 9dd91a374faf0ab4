// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"
#include "halvix/Relaxation/Tile.h"

#include <cmath>
#include <cstring>
#include <type_traits>

/// A rule is the arithmetic of a Jacobi sweep for one kind of system. It has three steps, so that a
/// kernel can do the first early and the second once for several sweeps:
///
/// - `fetch(at, inner)` loads the inputs of a sample's equation. `inner` is `at`, or for an
///   outermost sample, whose result is never used, any index that has neighbours.
/// - `prepare(fetched, value)` turns those inputs into the equation's terms.
/// - `change(terms, value, neighbours)` is what a sweep adds: the weight times the residual over
///   the diagonal. It is exactly 0 for a sample that is not free.
///
/// Every fused multiply-add is written out, so that all kernels round alike.
namespace halvix::relaxation
{

/// A sample's update, kept as two factors so that adding it takes one fused multiply-add.
template <class Real>
struct Change
{
  Real gain;
  Real imbalance;

  [[nodiscard]] HALVIX_PORTABLE Real value() const { return gain * imbalance; }
  [[nodiscard]] HALVIX_PORTABLE Real addedTo(Real old) const
  {
    return std::fma(gain, imbalance, old);
  }
};

/// Returns `value` if the state has the bit, and otherwise 0, even if `value` is NaN.
template <class Real>
HALVIX_PORTABLE Real ifSet(unsigned state, int bit, Real value)
{
#ifdef __CUDA_ARCH__
  return state >> bit & 1U ? value : 0;
#else
  // A branch would keep the enclosing loop from being vectorised.
  auto bits = bitsOf(value);
  bits &= decltype(bits){} - (state >> bit & 1U);
  std::memcpy(&value, &bits, sizeof bits);
  return value;
#endif
}

/// `value` and its reciprocal must be normal numbers. A GPU's division also handles other cases,
/// which makes it several times slower. The results differ only in the last bit, and rarely.
template <class Real>
HALVIX_PORTABLE Real reciprocal(Real value)
{
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Real, float>)
  {
    float guess = 0;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(value));
    return std::fma(guess, std::fma(-value, guess, 1.0F), guess);
  }
#endif
  return 1 / value;
}

/// Diffusion with no conductivity and no source.
template <class RealType, int Dimensions>
struct UniformRule
{
  using Real = RealType;
  static constexpr int dimensions = Dimensions;
  using Fetched = std::uint8_t;

  /// Minus the number of neighbours along each axis, and then the weight divided by the diagonal.
  using Terms = std::array<Real, dimensions + 1>;

  Real weight;
  const std::uint8_t* states;

  /// Relative to the weight of the first axis.
  std::array<Real, 3> axisWeights;

  template <class Position>
  [[nodiscard]] HALVIX_PORTABLE Fetched fetch(Position at, Position /*inner*/) const
  {
    return states[at];
  }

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
    const Real inverse = reciprocal(diagonal > 0 ? diagonal : Real{ 1 });
    terms[dimensions] = diagonal > 0 ? weight * inverse : 0;
    return terms;
  }

  /// Differences along each axis come first, so that a constant field stays exactly as it is.
  [[nodiscard]] HALVIX_PORTABLE Change<Real> change(
    const Terms& terms, Real value, const std::array<Real, 2 * dimensions>& neighbours) const
  {
    Real sum = std::fma(terms[0], value, neighbours[0] + neighbours[1]);
    HALVIX_UNROLL
    for (int axis = 1; axis < dimensions; ++axis)
    {
      sum = std::fma(axisWeights[axis],
        std::fma(terms[axis], value, neighbours[2 * axis] + neighbours[2 * axis + 1]), sum);
    }
    return { terms[dimensions], sum };
  }
};

/// Diffusion with a conductivity, a source or coordinates. Each face's conductance is stored once.
template <class RealType, int Dimensions>
struct ConductiveRule
{
  using Real = RealType;
  static constexpr int dimensions = Dimensions;
  static constexpr int sides = 2 * dimensions;

  struct Fetched
  {
    std::array<Real, sides> conductances;
    Real source;
  };

  /// The conductance to each neighbour and then the source, over the diagonal.
  using Terms = std::array<Real, sides + 1>;

  Real weight;

  /// As WriteConductances stores them. Those of the first axis are negative at samples that stay.
  std::array<const Real*, 3> conductances;
  const Real* sources;
  std::array<Local, 3> strides;

  /// The source's two factors, whose product may be beyond a float.
  Real stepSquared;
  Real leastResistivity;

  template <class Position>
  [[nodiscard]] HALVIX_PORTABLE Fetched fetch(Position at, Position inner) const
  {
    Fetched fetched{ {}, sources ? sources[at] : 0 };
    HALVIX_UNROLL
    for (int axis = 0; axis < dimensions; ++axis)
    {
      fetched.conductances[2 * axis] = conductances[axis][inner - (axis == 0 ? 1 : strides[axis])];
      fetched.conductances[2 * axis + 1] = conductances[axis][inner];
    }
    return fetched;
  }

  [[nodiscard]] HALVIX_PORTABLE Terms prepare(const Fetched& fetched, Real /*value*/) const
  {
    Terms terms{};
    Real diagonal = 0;
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      terms[side] = side < 2 ? std::abs(fetched.conductances[side]) : fetched.conductances[side];
      diagonal = side == 0 ? terms[side] : diagonal + terms[side];
    }
    const bool isSolved = !std::signbit(fetched.conductances[1]) & (diagonal > 0);
    const Real inverse = isSolved ? reciprocal(diagonal) : 0;
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      terms[side] *= inverse;
    }
    terms[sides] = isSolved ? fetched.source * leastResistivity * inverse * stepSquared : 0;
    return terms;
  }

  [[nodiscard]] HALVIX_PORTABLE Change<Real> change(
    const Terms& terms, Real value, const std::array<Real, sides>& neighbours) const
  {
    Real sum = terms[sides];
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      sum = std::fma(terms[side], neighbours[side] - value, sum);
    }
    return { weight, sum };
  }
};

/// Loads group `at` from an array of groups of `count` values. A GPU uses its widest loads.
template <int count, class Real, class Position>
HALVIX_PORTABLE void loadGroup(const Real* groups, Position at, Real* to)
{
#ifdef __CUDA_ARCH__
  struct alignas(count * sizeof(Real)) Group
  {
    Real values[count];
  };
  const Group group = reinterpret_cast<const Group*>(groups)[at];
  const Real* const values = group.values;
#else
  const Real* const values = groups + at * count;
#endif
  HALVIX_UNROLL
  for (int index = 0; index < count; ++index)
  {
    to[index] = values[index];
  }
}

/// A general stencil, with its own coefficients at each sample.
template <class RealType, int Dimensions>
struct StencilRule
{
  using Real = RealType;
  static constexpr int dimensions = Dimensions;
  static constexpr int sides = 2 * dimensions;

  struct Fetched
  {
    std::array<Real, sides> weights;
    Real source;
    std::uint8_t state;
  };

  /// Each neighbour's weight, and then the source.
  using Terms = std::array<Real, sides + 1>;

  Real weight;
  const std::uint8_t* states;
  const Real* planeWeights;
  const Real* depthWeights;
  const Real* sources;

  template <class Position>
  [[nodiscard]] HALVIX_PORTABLE Fetched fetch(Position at, Position /*inner*/) const
  {
    Fetched fetched{ {}, sources ? sources[at] : 0, states[at] };
    loadGroup<planeDirections>(planeWeights, at, fetched.weights.data());
    if constexpr (dimensions == 3)
    {
      loadGroup<directions - planeDirections>(depthWeights, at, &fetched.weights[planeDirections]);
    }
    return fetched;
  }

  [[nodiscard]] HALVIX_PORTABLE Terms prepare(const Fetched& fetched, Real value) const
  {
    Terms terms{};
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      terms[side] = ifSet(fetched.state, side, fetched.weights[side]);
    }
    terms[sides] = ifSet(fetched.state, state::freeBit, fetched.source) +
      ifSet(~fetched.state, state::freeBit, value);
    return terms;
  }

  [[nodiscard]] HALVIX_PORTABLE Change<Real> change(
    const Terms& terms, Real value, const std::array<Real, sides>& neighbours) const
  {
    Real sum = terms[sides];
    HALVIX_UNROLL
    for (int side = 0; side < sides; ++side)
    {
      sum = std::fma(terms[side], neighbours[side], sum);
    }
    return { weight, sum - value };
  }
};

/// Whether a sample's terms follow from its state alone.
template <class Rule>
constexpr bool needsOnlyState = std::is_same_v<typename Rule::Fetched, std::uint8_t>;

template <class Rule>
constexpr bool isConductive =
  std::is_same_v<Rule, ConductiveRule<typename Rule::Real, Rule::dimensions>>;

/// Calls X(rule) for each rule, precision and dimension, to instantiate a kernel for all of them.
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
