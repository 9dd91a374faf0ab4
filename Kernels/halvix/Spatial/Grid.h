// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Extent.h"
#include "halvix/Spatial/Box.h"

#include <array>
#include <memory>
#include <optional>
#include <variant>

namespace halvix
{

namespace contour
{
struct BlockHalo;
} // namespace contour

/// Index (i, j, k) lies at origin + i steps[0] + j steps[1] + k steps[2].
struct UniformGeometry
{
  Point origin{};
  std::array<Point, 3> steps{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
};

/// The coordinates of the grid's planes along x, y and z.
struct RectilinearGeometry
{
  std::array<ArrayView, 3> coordinates;
};

/// Three packed floats or doubles for each sample.
struct CurvilinearGeometry
{
  ArrayView points;
};

/// Values on a structured grid in the caller's memory, with i running fastest.
struct Grid
{
  /// At least two sizes must be above 1.
  Extent extent;

  /// The extent of the whole grid, if this grid is only a piece of it.
  std::optional<Extent> whole;

  std::variant<UniformGeometry, RectilinearGeometry, CurvilinearGeometry> geometry;
  ArrayView values;

  /// A value that means "no data", as NaN does. It may change between runs even while the input
  /// stays cached on the devices.
  std::optional<double> missingValue;

  Flags hiddenSamples;
  Flags skippedCells;

  /// Faces that get no caps, in the order low i, high i, low j and so on.
  std::array<bool, 6> openFaces{};

  /// Halvix sets this in the grids that it makes of joined blocks. Leave it empty.
  std::shared_ptr<const contour::BlockHalo> halo{};
};

} // namespace halvix
