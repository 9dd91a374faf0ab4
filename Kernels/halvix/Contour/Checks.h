// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Errors.h"

#include <cmath>
#include <vector>

/// The messages that the contours of grids and of meshes share.
namespace halvix::contour
{

inline void requireFinite(const std::vector<double>& isovalues)
{
  for (const double isovalue : isovalues)
  {
    if (!std::isfinite(isovalue))
    {
      throw BadInput(text("Isosurfaces holds ", isovalue, ". Give finite values."));
    }
  }
}

/// Warns of what keeps AvoidSamples from its purpose. `kind` is "grid" or "mesh".
inline void warnOfMerging(
  const char* kind, bool hasTinyCells, bool capsOverlap, std::vector<std::string>& warnings)
{
  if (hasTinyCells)
  {
    warnings.push_back(text("The ", kind,
      " has cells that are too small for floats at their distance from the origin. So in spite of "
      "AvoidSamples, points may merge if they are stored as floats, as in an STL file. Move the ",
      kind, " nearer to the origin."));
  }
  if (capsOverlap)
  {
    warnings.emplace_back(
      "The caps of several isovalues overlap. So in spite of AvoidSamples, the surface is not "
      "manifold after equal points are merged. Contour one isovalue at a time.");
  }
}

} // namespace halvix::contour
