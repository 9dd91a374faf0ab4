// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Primitives/Frame.h"

#include <array>

namespace halvix::unstructured
{

/// The gradients of three components.
struct Jacobian
{
  Vector rows[3] = {};

  [[nodiscard]] HALVIX_PORTABLE bool isFinite() const
  {
    return halvix::isFinite(rows[0] + rows[1] + rows[2]);
  }

  [[nodiscard]] HALVIX_PORTABLE Jacobian times(double factor) const
  {
    return { { rows[0] * factor, rows[1] * factor, rows[2] * factor } };
  }
};

/// A weighted sum over the cells at a point.
struct PointSum
{
  Jacobian total;
  double weight = 0;

  HALVIX_PORTABLE void add(const Jacobian& term, double termWeight)
  {
    HALVIX_UNROLL
    for (int row = 0; row < 3; ++row)
    {
      total.rows[row] = total.rows[row] + term.rows[row];
    }
    weight += termWeight;
  }
};

inline constexpr double collapsedAspect = 1e12;

/// Steps along up to three axes, and how three components change with each.
struct Differences
{
  Frame steps;
  Vector changes[3] = {};

  /// Adds a sample's offset and change to each axis, with the weight for that axis.
  HALVIX_PORTABLE void add(const Vector& weights, const Vector& offset, const Vector& change)
  {
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      steps.axis[axis] = steps.axis[axis] + offset * weights[axis];
      changes[axis] = changes[axis] + change * weights[axis];
    }
  }

  /// With fewer than three axes, the gradients lie in the plane or along the line of the steps.
  /// They are NaN if the steps are flat but for rounding: `mostAspect` times as long as they are
  /// thick, or thinner than `thinnest`.
  [[nodiscard]] HALVIX_PORTABLE Jacobian solve(
    int axes, double mostAspect = collapsedAspect, double thinnest = 0) const
  {
    Frame dual;
    if (axes >= 2)
    {
      dual = steps.dual(axes == 2);
    }
    else if (axes == 1)
    {
      dual.axis[0] = steps.axis[0] * (1 / squaredLength(steps.axis[0]));
    }
    const auto squaredSize = [&](const Frame& frame)
    {
      return squaredLength(frame.axis[0]) + squaredLength(frame.axis[1]) +
        (axes == 3 ? squaredLength(frame.axis[2]) : 0);
    };
    if ((squaredSize(steps) * (1 / (mostAspect * mostAspect)) + thinnest * thinnest) *
        squaredSize(dual) >
      1)
    {
      return Jacobian().times(NAN);
    }
    return { { dual.times({ changes[0].x, changes[1].x, changes[2].x }),
      dual.times({ changes[0].y, changes[1].y, changes[2].y }),
      dual.times({ changes[0].z, changes[1].z, changes[2].z }) } };
  }
};

/// The gradient, the divergence, the vorticity and the Q-criterion, or else a mean in first place.
/// Those that are not wanted are empty.
using DerivedArrays = std::array<Array, 4>;

/// Where a kernel writes DerivedArrays.
struct DerivedOutput
{
  std::array<void*, 4> arrays{};
  bool isDouble = false;
  int components = 1;

  /// Stores what follows from the gradients of the three components from `first` on.
  HALVIX_PORTABLE void store(Index tuple, int first, const Jacobian& jacobian) const
  {
    const auto& [u, v, w] = jacobian.rows;
    HALVIX_UNROLL
    for (int row = 0; row < 3; ++row)
    {
      if (arrays[0] && first + row < components)
      {
        set(0, tuple * components + first + row, jacobian.rows[row]);
      }
    }
    if (arrays[1])
    {
      set(1, tuple, u.x + v.y + w.z);
    }
    if (arrays[2])
    {
      set(2, tuple, Vector{ w.y - v.z, u.z - w.x, v.x - u.y });
    }
    if (arrays[3])
    {
      set(
        3, tuple, -0.5 * (u.x * u.x + v.y * v.y + w.z * w.z) - (u.y * v.x + u.z * w.x + v.z * w.y));
    }
  }

  HALVIX_PORTABLE void set(int array, Index at, double value) const
  {
    // A GPU and a CPU give NaN different bits.
    value = std::isnan(value) ? NAN : value;
    if (isDouble)
    {
      static_cast<double*>(arrays[array])[at] = value;
    }
    else
    {
      static_cast<float*>(arrays[array])[at] = std::isnan(value) ? NAN : static_cast<float>(value);
    }
  }

  HALVIX_PORTABLE void set(int array, Index triple, const Vector& value) const
  {
    set(array, 3 * triple, value.x);
    set(array, 3 * triple + 1, value.y);
    set(array, 3 * triple + 2, value.z);
  }
};

} // namespace halvix::unstructured
