// SPDX-License-Identifier: BSD-3-Clause
#include "CellAverage.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"

#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace halvix::filters
{
namespace
{

/// Sums over the cell rows that touch one row of samples, with an empty cell at each end.
struct RowSums
{
  std::vector<double> sums;
  std::vector<int> counts;

  template <class T>
  void add(const ArrayView& row, const std::uint8_t* ghostFlags, double missing)
  {
    for (Index cell = 0; cell < row.size; ++cell)
    {
      if (!ghostFlags || (ghostFlags[cell] & vtkDataSetAttributes::HIDDENCELL) == 0)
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

template <class T, class Mean>
void average(const ArrayView& cells, const std::array<Index, 3>& samples,
  const std::uint8_t* ghostFlags, std::optional<double> missingValue, Progress& progress,
  Mean* means)
{
  const auto cellsAlong = [&](int axis) { return std::max<Index>(samples[axis] - 1, 1); };
  const Index rowCells = cellsAlong(0);
  // A missing value in a float array was rounded when it was stored.
  const double missing = markerAsStored(missingValue.value_or(NAN), cells.type);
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
            around.add<T>(
              cells.slice(first, rowCells), ghostFlags ? ghostFlags + first : nullptr, missing);
          }
        }
        for (Index i = 0; i < samples[0]; ++i)
        {
          means[row * samples[0] + i] = static_cast<Mean>(around.meanAt(i));
        }
      }
    });
}

} // namespace

HeldView averageCellsToSamples(const ArrayView& cells, const std::array<Index, 3>& samples,
  const std::uint8_t* ghostFlags, std::optional<double> missingValue, Progress& progress)
{
  return withScalarType(cells.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      using Mean = FloatingFor<T>;
      const Index count = samples[0] * samples[1] * samples[2];
      const std::shared_ptr<void> memory = acquireHostMemory(count * bytesOf<Mean>);
      auto* const means = static_cast<Mean*>(memory.get());
      average<T>(cells, samples, ghostFlags, missingValue, progress, means);
      return HeldView{ ArrayView::of(means, count), memory };
    });
}

} // namespace halvix::filters
