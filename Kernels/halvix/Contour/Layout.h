// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Cases.h"
#include "halvix/Contour/Contour.h"
#include "halvix/Contour/Field.h"

#include <vector>

namespace halvix::contour
{

/// A checked grid, in the terms of the kernels.
struct Layout
{
  /// Throws BadInput.
  Layout(const Grid& source, const ContourParameters& parameters);

  const Grid& grid;
  Lattice lattice;

  /// The grid's axis for each of the lattice's.
  std::array<int, 3> axes{};

  /// Without its pointers, which differ from device to device.
  Geometry geometry;
  std::vector<double> coordinates;
  ArrayView points;

  CaseTable table = CaseTable::Triangles;

  /// The axes are left-handed, so that triangles must be wound the other way.
  bool mirrored = false;

  ScalarType pointType = ScalarType::Float32;

  [[nodiscard]] const Extent& whole() const { return grid.whole ? *grid.whole : grid.extent; }

  /// Whether cells may be dead although all values are finite.
  [[nodiscard]] bool expectsGaps() const
  {
    return grid.missingValue || grid.hiddenSamples.bytes || grid.skippedCells.bytes || points;
  }

  /// What a device must hold for each sample.
  [[nodiscard]] Index inputBytesPerSample() const;

  [[nodiscard]] Geometry hostGeometry() const;

  /// The whole grid, in the caller's memory.
  template <class T>
  [[nodiscard]] Field<T> hostField() const
  {
    Field<T> field;
    field.lattice = lattice;
    field.geometry = hostGeometry();
    field.values = static_cast<const T*>(grid.values.data);
    field.stride = grid.values.stride;
    field.hasGaps = true;
    field.flags = grid.hiddenSamples.bytes;
    field.hiddenMask = grid.hiddenSamples.mask;
    if (const std::optional<double>& missingValue = grid.missingValue)
    {
      if constexpr (std::is_integral_v<T>)
      {
        field.missingValue = Level<T>(*missingValue).threshold;
        field.hasMissingValue = static_cast<double>(field.missingValue) == *missingValue;
        if (*missingValue == static_cast<double>(std::numeric_limits<T>::max()))
        {
          // The largest 64-bit integers have no double of their own.
          field.missingValue = std::numeric_limits<T>::max();
          field.hasMissingValue = true;
        }
      }
      else
      {
        // The marker was rounded to the array's type when it was stored.
        field.missingValue = static_cast<T>(*missingValue);
        field.hasMissingValue = true;
      }
    }
    return field;
  }
};

} // namespace halvix::contour
