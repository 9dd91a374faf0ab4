// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <cfloat>
#include <cmath>

namespace halvix
{

/// A point or a vector in a kernel. In 2D its z is 0.
template <class Real>
struct Triple
{
  Real x;
  Real y;
  Real z;

  /// It selects by value, so that a GPU keeps the triple in registers whatever the axis.
  [[nodiscard]] HALVIX_PORTABLE Real operator[](int axis) const
  {
    const Real other = axis == 1 ? y : z;
    return axis == 0 ? x : other;
  }

  HALVIX_PORTABLE Real& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
};

using Vector = Triple<double>;

template <class Real = double>
HALVIX_PORTABLE Triple<Real> operator+(const Triple<Real>& a, const Triple<Real>& b)
{
  return { a.x + b.x, a.y + b.y, a.z + b.z };
}

template <class Real = double>
HALVIX_PORTABLE Triple<Real> operator-(const Triple<Real>& a, const Triple<Real>& b)
{
  return { a.x - b.x, a.y - b.y, a.z - b.z };
}

template <class Real = double>
HALVIX_PORTABLE Triple<Real> operator*(const Triple<Real>& a, decltype(a.x) factor)
{
  return { a.x * factor, a.y * factor, a.z * factor };
}

template <class Real = double>
HALVIX_PORTABLE Real dot(const Triple<Real>& a, const Triple<Real>& b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class Real = double>
HALVIX_PORTABLE Triple<Real> cross(const Triple<Real>& a, const Triple<Real>& b)
{
  return { a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}

template <class Real = double>
HALVIX_PORTABLE Real squaredLength(const Triple<Real>& a)
{
  return dot(a, a);
}

template <class Real>
HALVIX_PORTABLE Real rounded(double value)
{
#ifdef __CUDA_ARCH__
  return static_cast<Real>(value);
#else
  // GCC 12's vectoriser drops a rounding whose result is widened again.
  const volatile auto result = static_cast<Real>(value);
  return result;
#endif
}

template <class Real>
HALVIX_PORTABLE Triple<Real> rounded(const Vector& a)
{
  return { rounded<Real>(a.x), rounded<Real>(a.y), rounded<Real>(a.z) };
}

/// A squaredLength in three instructions, which rounds differently.
template <class Real>
HALVIX_PORTABLE Real fusedSquare(const Triple<Real>& a)
{
  return std::fma(a.z, a.z, std::fma(a.y, a.y, a.x * a.x));
}

HALVIX_PORTABLE bool isFinite(double value)
{
  return fabs(value) <= DBL_MAX;
}

template <class Position, class = decltype(Position::x)>
HALVIX_PORTABLE bool isFinite(const Position& a)
{
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

template <class Position>
HALVIX_PORTABLE auto along(int axis, const Position& a)
{
  const auto other = axis == 1 ? a.y : a.z;
  return axis == 0 ? a.x : other;
}

template <class Position, class = decltype(Position::x)>
HALVIX_PORTABLE Vector vectorOf(const Position& a)
{
  return { a.x, a.y, a.z };
}

} // namespace halvix
