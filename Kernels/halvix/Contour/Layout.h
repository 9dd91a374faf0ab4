// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Cases.h"
#include "halvix/Contour/Contour.h"
#include "halvix/Contour/Field.h"
#include "halvix/Device/CopySegment.h"

#include <algorithm>
#include <vector>

namespace halvix::contour
{

/// A validated grid, in the form that the kernels use.
struct Layout
{
  /// Throws BadInput.
  Layout(const Grid& source, const ContourParameters& parameters);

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
