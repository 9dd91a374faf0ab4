// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/KernelList.h"

#include "halvix/Spatial/CudaSearch.cuh"

namespace halvix
{
namespace smoothing
{

/// A thread keeps the loads of this many neighbours in flight at once.
constexpr int columnsAtOnce = 4;

template <class Real, Weight kind, class Entry>
__device__ __forceinline__ WeightedSum<Real> sumNeighbors(const Step<Real, kind>& step,
  const Site<Real>* own, const Site<Real>& site, const Entry* entries, int left)
{
  WeightedSum<Real> sum;
  for (; left > 0; left -= columnsAtOnce, entries += columnsAtOnce * sliceRows)
  {
    Local differences[columnsAtOnce];
    Site<Real> neighbors[columnsAtOnce];
    HALVIX_UNROLL
    for (int column = 0; column < columnsAtOnce; ++column)
    {
      // Entries are read only once, so a streaming load keeps them from evicting positions.
      differences[column] = column < left ? __ldcs(entries + column * sliceRows) : 0;
    }
    HALVIX_UNROLL
    for (int column = 0; column < columnsAtOnce; ++column)
    {
      if (differences[column] != 0)
      {
        neighbors[column] = own[differences[column]];
      }
    }
    HALVIX_UNROLL
    for (int column = 0; column < columnsAtOnce; ++column)
    {
      if (differences[column] != 0)
      {
        step.add(site, neighbors[column], sum);
      }
    }
  }
  return sum;
}

template <class Real, Weight kind>
__device__ __forceinline__ void cudaThread(const Step<Real, kind>& step, Index rows, Index row)
{
  if (row >= rows)
  {
    return;
  }
  const Local index = step.rows.vertexOf(row);
  const Site<Real> site = step.from[index];
  const EllpackSlice slice = step.rows.slices[row / sliceRows];
  WeightedSum<Real> sum;
  slice.withEntries([&](const auto* entries)
    { sum = sumNeighbors(step, step.from + index, site, entries + row % sliceRows, slice.width); });
  step.to[index] = step.moved(site, sum);
}

} // namespace smoothing

HALVIX_SMOOTHING_KERNELS

} // namespace halvix
