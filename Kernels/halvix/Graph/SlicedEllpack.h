// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"
#include "halvix/Primitives/Slot.h"

namespace halvix
{

constexpr int sliceRows = 32;

/// Consecutive rows of a graph, column by column, so that a warp or a vector unit reads them
/// together. An entry is a neighbour's number less that of the row's site, and the shorter rows end
/// in zeros. Along the Z-curve most slices get by with 16 bits.
struct alignas(16) EllpackSlice
{
  using Narrow = std::int16_t;

  const Narrow* entries;
  std::int32_t width;
  std::int32_t isWide;

  /// Calls `work` with the entries as what they are.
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

  /// Null: row r is site r's.
  const Slot* sites;

  [[nodiscard]] HALVIX_PORTABLE Local siteOf(Index row) const
  {
    return static_cast<Local>(sites ? sites[row] : row);
  }

  /// Calls `visit(site)` for each of a row's neighbours.
  template <class Visit>
  HALVIX_PORTABLE void forEachIn(Index row, const Visit& visit) const
  {
    const EllpackSlice slice = slices[row / sliceRows];
    slice.withEntries(
      [&](const auto* entries)
      {
        const auto* const end = entries + Index{ slice.width } * sliceRows;
        for (entries += row % sliceRows; entries < end && *entries != 0; entries += sliceRows)
        {
          visit(siteOf(row) + *entries);
        }
      });
  }
};

/// The neighbours of some of one partition's sites.
struct SlicedEllpack
{
  Index count = 0;
  Buffer<Slot> sites;
  Buffer<EllpackSlice> slices;

  /// What the slices point into.
  std::vector<Buffer<EllpackSlice::Narrow>> blocks;

  [[nodiscard]] EllpackView viewOn(const Partition& partition) const
  {
    return { partition.address(slices), partition.address(sites) };
  }
};

/// Room for one round of rows at their greatest width.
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

  /// The caller stores the shape when the row is complete.
  HALVIX_PORTABLE void append(Index row, Shape& shape, Local difference) const
  {
    entry(row, shape.length++) = difference;
    shape.isWide = shape.isWide || difference != static_cast<EllpackSlice::Narrow>(difference);
  }
};

/// Launches a kernel that writes `count` rows, from `first` on, at the start of a draft.
using WriteRows = std::function<void(Index first, Index count, const EllpackDraft& draft)>;

/// Makes a row for each of `sites`, or without them for each number below `count`. It works in
/// rounds, and keeps only what they use of `width`. `progress` is the fraction of the run that all
/// are worth.
SlicedEllpack collectRows(Partition& partition, Index count, Buffer<Slot> sites, int width,
  double progress, const WriteRows& write);

/// For each slice of a draft, and once more: its shape, and its size in narrow entries.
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

/// For each row of a draft's slices, after a scan of their sizes. Those past `rows` are empty.
struct PackRows
{
  EllpackDraft draft;
  Index rows;
  const Slot* starts;
  EllpackSlice::Narrow* block;
  EllpackSlice* slices;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    EllpackSlice& slice = slices[row / sliceRows];
    EllpackSlice::Narrow* const first = block + starts[row / sliceRows];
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
