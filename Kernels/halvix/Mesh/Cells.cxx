// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/Cells.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Sequence.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

namespace halvix
{
namespace
{

/// Sums over the cell rows that touch one row of samples, with an empty cell at each end.
struct RowSums
{
  std::vector<double> sums;
  std::vector<int> counts;

  template <class T>
  void add(const ArrayView& row, Flags hidden, double missing)
  {
    for (Index cell = 0; cell < row.size; ++cell)
    {
      if (!hidden.bytes || (hidden.bytes[cell] & hidden.mask) == 0)
      {
        const auto value = static_cast<double>(static_cast<const T*>(row.data)[cell * row.stride]);
        sums[cell + 1] += value == missing ? NAN : value;
        ++counts[cell + 1];
      }
    }
  }

  [[nodiscard]] double meanAt(Index sample) const
  {
    return (sums[sample] + sums[sample + 1]) / (counts[sample] + counts[sample + 1]);
  }
};

template <class T>
HostArray average(const ArrayView& cells, const Flags& hidden, double missing,
  const std::array<Index, 3>& samples, Progress& progress)
{
  using Mean = FloatingFor<T>;
  HostArray means = hostArrayOf(scalarTypeOf<Mean>(), samples[0] * samples[1] * samples[2]);
  const auto cellsAlong = [&](int axis) { return std::max<Index>(samples[axis] - 1, 1); };
  const Index rowCells = cellsAlong(0);
  parallelFor(samples[1] * samples[2], divideUp(lightGrain, samples[0]),
    [&](Index beginRow, Index endRow)
    {
      progress.advance();
      RowSums around;
      for (Index row = beginRow; row < endRow; ++row)
      {
        around.sums.assign(rowCells + 2, 0);
        around.counts.assign(rowCells + 2, 0);
        for (int side = 0; side < 4; ++side)
        {
          const Index j = row % samples[1] - side % 2;
          const Index k = row / samples[1] - side / 2;
          if (j >= 0 && k >= 0 && j < cellsAlong(1) && k < cellsAlong(2))
          {
            const Index first = (k * cellsAlong(1) + j) * rowCells;
            around.add<T>(cells.slice(first, rowCells),
              { hidden.bytes ? hidden.bytes + first : nullptr, hidden.mask }, missing);
          }
        }
        for (Index i = 0; i < samples[0]; ++i)
        {
          means.as<Mean>()[row * samples[0] + i] = static_cast<Mean>(around.meanAt(i));
        }
      }
    });
  return means;
}

} // namespace

Extent ownedExtent(const Extent& samples, const Flags& ghostCells)
{
  if (!ghostCells.bytes)
  {
    return samples;
  }
  const Extent cells = cellsOf(samples);
  const Index length = cells.size[0];
  const auto isOwned = [&](std::uint8_t flags) { return (flags & ghostCells.mask) == 0; };
  Extent owned;
  for (Index first = 0; first < cells.samples(); first += length)
  {
    // Only the ghosts at the two ends of a row are read.
    const std::uint8_t* const row = ghostCells.bytes + first;
    const std::uint8_t* const begin = std::find_if(row, row + length, isOwned);
    const std::uint8_t* const end =
      std::find_if(std::reverse_iterator(row + length), std::reverse_iterator(begin), isOwned)
        .base();
    owned = hull(owned, { { end - begin, 1, 1 }, cells.placeOf(first + (begin - row) % length) });
  }
  for (int axis = 0; axis < 3 && !owned.empty(); ++axis)
  {
    owned.size[axis] += samples.size[axis] > 1 ? 1 : 0;
  }
  return owned;
}

void fillRegularOffsets(const HostArray& offsets, Index corners)
{
  fillSequence(nullptr, offsets, { 0, corners });
}

bool hasRegularOffsets(const ArrayView& offsets, Index corners)
{
  const HostView onHost(offsets);
  std::atomic<Index> deviations{ 0 };
  parallelFor(offsets.size, lightGrain,
    [&](Index begin, Index end)
    {
      withScalarType(offsets.type,
        [&](auto zero)
        {
          const auto* const values = static_cast<const decltype(zero)*>(onHost.data);
          Index found = 0;
          for (Index cell = begin; cell < end; ++cell)
          {
            found |= static_cast<Index>(+values[cell * offsets.stride]) ^ (corners * cell);
          }
          deviations |= found;
        });
    });
  return deviations == 0;
}

HostArray averageCellsToSamples(const ArrayView& cells, const Flags& hidden, double missingValue,
  const std::array<Index, 3>& samples, Progress& progress)
{
  // A missing value in a float array was rounded when it was stored.
  const double missing = markerAsStored(missingValue, cells.type);
  return withScalarType(cells.type,
    [&](auto zero) { return average<decltype(zero)>(cells, hidden, missing, samples, progress); });
}

} // namespace halvix
