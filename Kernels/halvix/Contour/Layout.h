// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Cases.h"
#include "halvix/Contour/Contour.h"
#include "halvix/Contour/Field.h"
#include "halvix/Device/CopySegment.h"
#include "halvix/Spatial/GridChecks.h"

#include <algorithm>
#include <vector>

namespace halvix::contour
{

/// What a grid has in addition if it was made of one block and the cells of others around that.
struct BlockHalo
{
  /// The bits of the grid's cell flags. No block has an absent cell.
  static constexpr std::uint8_t skipped = 1;
  static constexpr std::uint8_t hidden = 2;
  static constexpr std::uint8_t absent = 4;

  /// The block's samples among the grid's.
  Extent own;

  /// The samples of all the whole grids that take their global ids before this one.
  Index samplesBefore = 0;

  /// The owners of the grid's arrays.
  std::vector<std::shared_ptr<void>> memory;
};

/// A validated grid, in the form that the kernels use.
struct Layout
{
  /// Throws BadInput.
  Layout(const Grid& source, const ContourParameters& parameters);

  /// Only the lattice and the geometry, without a look at the values.
  explicit Layout(const Grid& source);

  const Grid& grid;
  Lattice lattice;

  /// Lattice axis a is grid axis axes[a]. They differ because a flat axis is moved last.
  std::array<int, 3> axes{};

  /// `geometry` points to host memory: to `coordinates`, or to `hostPoints`.
  Geometry geometry;
  std::vector<double> coordinates;
  ArrayView points;

  /// For the host, which makes the caps and finds the handedness. The first is only set for caps.
  HostView hostValues;
  HostView hostPoints;

  CaseTable table = CaseTable::Triangles;

  /// True if the axes are left-handed, so that triangles must be wound the other way.
  bool mirrored = false;

  ScalarType pointType = ScalarType::Float32;

  [[nodiscard]] const Extent& whole() const { return grid.whole ? *grid.whole : grid.extent; }

  /// The samples that may give a surface, which are all but a halo.
  [[nodiscard]] const Extent& own() const { return grid.halo ? grid.halo->own : grid.extent; }

  [[nodiscard]] Vector positionOf(const Place& place) const
  {
    return geometry.position(lattice.siteOf(grid.extent.numberOf(place)));
  }

  /// Whether floats can keep vertices off the samples, judging by 25 rows along each axis.
  [[nodiscard]] bool floatsResolveMargins() const;

  /// Whether some cells may have to be skipped even if all values are finite.
  [[nodiscard]] bool expectsGaps() const
  {
    return grid.missingValue || grid.hiddenSamples.bytes || grid.skippedCells.bytes || points;
  }

  [[nodiscard]] Index inputBytesPerSample() const;

  /// A view of all the grid's samples, in host memory.
  template <class T>
  [[nodiscard]] Field<T> hostField() const
  {
    Field<T> field;
    field.lattice = lattice;
    field.geometry = geometry;
    field.values = static_cast<const T*>(hostValues.data);
    field.stride = hostValues.stride;
    field.hasGaps = true;
    field.flags = grid.hiddenSamples.bytes;
    field.hiddenMask = grid.hiddenSamples.mask;
    if (const std::optional<double>& missingValue = grid.missingValue)
    {
      if constexpr (std::is_integral_v<T>)
      {
        // A double cannot represent the maximum of a 64-bit integer type exactly.
        constexpr T most = std::numeric_limits<T>::max();
        field.missingValue =
          *missingValue == static_cast<double>(most) ? most : Level<T>(*missingValue).threshold;
        field.hasMissingValue = static_cast<double>(field.missingValue) == *missingValue;
      }
      else
      {
        // The missing value was rounded to the array's type when it was stored.
        field.missingValue = static_cast<T>(*missingValue);
        field.hasMissingValue = true;
      }
    }
    return field;
  }
};

/// The validated input of one run.
struct Job
{
  const ContourParameters& parameters;
  std::vector<Layout> layouts;

  /// The total number of groups (see Lattice.h) in all grids.
  Index groups = 0;

  [[nodiscard]] Index levels() const { return static_cast<Index>(parameters.isovalues.size()); }

  [[nodiscard]] double fractionOf(Index someGroups) const
  {
    return static_cast<double>(someGroups) / static_cast<double>(std::max<Index>(groups, 1));
  }
};

} // namespace halvix::contour
