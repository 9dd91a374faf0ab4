// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Graph/SlicedEllpack.h"

#include "halvix/Primitives/Launch.h"

namespace halvix
{
namespace
{

/// A round has enough rows to fill the device, but few enough that an abort is noticed soon and
/// that the draft stays a small part of the peak memory.
Index rowsInARound(const Partition& partition, Index count, int width)
{
  // On the host, all partitions hold their drafts at once.
  const Index fewestEntries = partition.onHost() ? 256 * KiB : 2 * MiB;
  const Index mostEntries = (partition.onHost() ? 16 : 256) * MiB;
  const Index entries = std::clamp(16 * count, fewestEntries, mostEntries);
  return roundUp(divideUp(count, divideUp(count * width, entries)), sliceRows);
}

} // namespace

SlicedEllpack collectRows(Partition& partition, Index count, Buffer<Slot> vertices, int width,
  double progress, const WriteRows& write)
{
  SlicedEllpack rows;
  if (count == 0)
  {
    return rows;
  }
  rows.count = count;
  rows.vertices = std::move(vertices);
  rows.slices = partition.allocate<EllpackSlice>(divideUp(count, sliceRows));
  const Index round = rowsInARound(partition, count, width);
  const Buffer<Local> entries = partition.allocate<Local>(round * width);
  const Buffer<EllpackDraft::Shape> shapes = partition.allocate<EllpackDraft::Shape>(round);
  const EllpackDraft draft{ partition.address(entries), partition.address(shapes), width };
  for (Index first = 0; first < count; first += round)
  {
    const Index written = std::min(round, count - first);
    write(first, written, draft);
    const Index slices = divideUp(written, sliceRows);
    const Buffer<Slot> starts = partition.allocate<Slot>(slices + 1);
    EllpackSlice* const firstSlice = partition.address(rows.slices) + first / sliceRows;
    launch(partition, slices + 1,
      MeasureSlices{ draft.shapes, written, firstSlice, partition.address(starts) });
    exclusiveSum(partition, starts);
    rows.chunks.push_back(partition.allocate<EllpackSlice::Narrow>(partition.readLast(starts)));
    launch(partition, slices * sliceRows,
      PackRows{ draft, written, partition.address(starts), partition.address(rows.chunks.back()),
        firstSlice });
    partition.run().progress->advance(
      progress * static_cast<double>(written) / static_cast<double>(count));
  }
  return rows;
}

} // namespace halvix
