// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"
#include "halvix/Primitives/Slot.h"

#include <limits>

namespace halvix
{

constexpr int sliceRows = 32;

/// Consecutive rows of a graph, stored column by column so that a warp or a vector unit reads them
/// together. An entry is a neighbour's index minus that of the row's vertex, and shorter rows are
/// padded with zeros. If the vertices are in Z-order, most slices need only 16-bit entries.
struct alignas(16) EllpackSlice
{
  using Narrow = std::int16_t;

  const Narrow* entries;
  std::int32_t width;
  std::int32_t isWide;

  /// Calls `work` with a pointer to the entries in their actual type, of 16 or 32 bits.
  template <class Work>
  HALVIX_PORTABLE void withEntries(const Work& work) const
  {
    isWide ? work(reinterpret_cast<const Local*>(entries)) : work(entries);
  }
};

/// What kernels see of SlicedEllpack.
struct EllpackView
{
  const EllpackSlice* slices;

  /// The vertex of each row. If null, row r belongs to vertex r.
  const Slot* vertices;

  [[nodiscard]] HALVIX_PORTABLE Local vertexOf(Index row) const
  {
    return static_cast<Local>(vertices ? vertices[row] : row);
  }

  /// Calls `visit(vertex)` for each of a row's neighbours.
  template <class Visit>
  HALVIX_PORTABLE void forEachIn(Index row, const Visit& visit) const
  {
    forEachIn(row, std::numeric_limits<int>::max(), visit);
  }

  /// The same for at most the first `most`.
  template <class Visit>
  HALVIX_PORTABLE void forEachIn(Index row, int most, const Visit& visit) const
  {
    const EllpackSlice slice = slices[row / sliceRows];
    const Local vertex = vertexOf(row);
    slice.withEntries(
      [&](const auto* entries)
      {
        const auto* const end = entries + Index{ std::min(slice.width, most) } * sliceRows;
        for (entries += row % sliceRows; entries < end && *entries != 0; entries += sliceRows)
        {
          visit(vertex + *entries);
        }
      });
  }

  /// The last of those, or the row's own vertex if there are none.
  [[nodiscard]] HALVIX_PORTABLE Local lastIn(Index row, int most) const
  {
    const EllpackSlice slice = slices[row / sliceRows];
    Local difference = 0;
    slice.withEntries(
      [&](const auto* entries)
      {
        for (int column = std::min(slice.width, most); column > 0 && difference == 0; --column)
        {
          difference = entries[Index{ column - 1 } * sliceRows + row % sliceRows];
        }
      });
    return vertexOf(row) + difference;
  }
};

/// The adjacency lists of some or all of one subdomain's vertices, with one row for each.
struct SlicedEllpack
{
  Index count = 0;
  Buffer<Slot> vertices;
  Buffer<EllpackSlice> slices;

  /// The storage that the slices point into.
  std::vector<Buffer<EllpackSlice::Narrow>> chunks;

  [[nodiscard]] EllpackView viewOn(const Partition& partition) const
  {
    return { partition.address(slices), partition.address(vertices) };
  }
};

/// Scratch storage in which a kernel writes rows of up to `width` entries before they are packed.
struct EllpackDraft
{
  struct Shape
  {
    std::uint8_t length = 0;
    bool isWide = false;
  };

  Local* entries;
  Shape* shapes;
  int width;

  [[nodiscard]] HALVIX_PORTABLE Local& entry(Index row, int column) const
  {
    return entries[(row / sliceRows * width + column) * sliceRows + row % sliceRows];
  }

  /// The caller must store `shape` in `shapes[row]` when the row is complete.
  HALVIX_PORTABLE void append(Index row, Shape& shape, Local difference) const
  {
    entry(row, shape.length++) = difference;
    shape.isWide = shape.isWide || difference != static_cast<EllpackSlice::Narrow>(difference);
  }
};

/// Launches a kernel that writes the rows [first, first + count) at the start of the draft.
using WriteRows = std::function<void(Index first, Index count, const EllpackDraft& draft)>;

/// Builds a row for each of `vertices` or, if that is empty, for each vertex below `count`. Rows
/// are written and packed in rounds, so only the rows of one round ever take `width` entries each.
/// `progress` is this step's fraction of the whole run.
SlicedEllpack collectRows(Partition& partition, Index count, Buffer<Slot> vertices, int width,
  double progress, const WriteRows& write);

/// For each slice of a draft: finds its width, entry type and size in 16-bit units. Launch one
/// extra index, which writes a size of 0 for the scan.
struct MeasureSlices
{
  const EllpackDraft::Shape* shapes;
  Index rows;
  EllpackSlice* slices;
  Slot* sizes;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    EllpackSlice slice{};
    for (Index row = index * sliceRows; row < std::min(rows, (index + 1) * sliceRows); ++row)
    {
      slice.width = std::max<std::int32_t>(slice.width, shapes[row].length);
      slice.isWide |= shapes[row].isWide;
    }
    sizes[index] = slice.width * sliceRows * (slice.isWide ? 2 : 1);
    if (index * sliceRows < rows)
    {
      slices[index] = slice;
    }
  }
};

/// Packs each row of a draft at the scanned slice sizes, `starts`. Rows from `rows` on are padding.
struct PackRows
{
  EllpackDraft draft;
  Index rows;
  const Slot* starts;
  EllpackSlice::Narrow* chunk;
  EllpackSlice* slices;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    EllpackSlice& slice = slices[row / sliceRows];
    EllpackSlice::Narrow* const first = chunk + starts[row / sliceRows];
    slice.isWide ? pack(row, slice.width, reinterpret_cast<Local*>(first))
                 : pack(row, slice.width, first);
    if (row % sliceRows == 0)
    {
      slice.entries = first;
    }
  }

  template <class Entry>
  HALVIX_PORTABLE void pack(Index row, int width, Entry* entries) const
  {
    const int length = row < rows ? draft.shapes[row].length : 0;
    for (int column = 0; column < width; ++column)
    {
      entries[column * sliceRows + row % sliceRows] =
        static_cast<Entry>(column < length ? draft.entry(row, column) : 0);
    }
  }
};

} // namespace halvix
