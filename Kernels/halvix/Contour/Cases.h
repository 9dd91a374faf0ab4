// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <array>

namespace halvix::contour
{

/// A marching cubes table entry: 12 bits for each of up to five primitives (triangles or lines),
/// and their count in the top four bits. A primitive is three 4-bit cell edges; a line uses two.
using Case = std::uint64_t;

constexpr Index casesPerTable = 256;
constexpr int primitiveBits = 12;
constexpr Case primitiveMask = (Case{ 1 } << primitiveBits) - 1;

/// Lines come in two tables because VTK resolves a saddle one way on images and another elsewhere.
enum class CaseTable
{
  Triangles,
  LinesOnImages,
  Lines
};

/// The three tables, one after the other.
const std::array<Case, 3 * casesPerTable>& caseTables();

HALVIX_PORTABLE int primitiveCount(Case entry)
{
  return static_cast<int>(entry >> 60);
}

/// Cell edge e runs along axis e / 4. Its low two bits say where it lies along the other two axes.
HALVIX_PORTABLE int axisOfEdge(int edge)
{
  return edge >> 2;
}

HALVIX_PORTABLE int firstCornerOfEdge(int edge)
{
  const int others = edge & 3;
  const int below = (1 << axisOfEdge(edge)) - 1;
  return (others & below) | (others & ~below) << 1;
}

} // namespace halvix::contour
