// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <array>
#include <cmath>

namespace halvix::particles
{

/// The cubic spline, given a squared distance below 1 in units of the radius. It is 1 at 0.
template <class Real>
HALVIX_PORTABLE Real spline(Real squared)
{
  const Real distance = std::sqrt(squared);
  const Real rest = 1 - distance;
  return distance < Real(0.5) ? 1 - 6 * squared * rest : 2 * rest * rest * rest;
}

/// The factor that makes the spline integrate to 1.
inline double splineNormalisation(int dimensions, double radius)
{
  const double pi = std::acos(-1.0);
  return std::array{ 4.0 / 3, 40 / (7 * pi), 8 / pi }[dimensions - 1] /
    std::pow(radius, dimensions);
}

} // namespace halvix::particles
