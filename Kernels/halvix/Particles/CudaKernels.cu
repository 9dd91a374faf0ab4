// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/KernelList.h"

#include "halvix/Primitives/Cuda/Histogram.cuh"
#include "halvix/Primitives/Cuda/Selection.cuh"

namespace halvix
{
namespace particles
{

/// A thread loads this many positions before its first tree search, so that the loads overlap.
constexpr int itemsLabelledByAThread = 4;

template <class Real>
Index cudaThreads(const LabelOwners<Real>& /*kernel*/, Index items)
{
  return divideUp(items, itemsLabelledByAThread * threadsPerWarp) * threadsPerWarp;
}

template <class Real>
__device__ __forceinline__ void cudaThread(
  const LabelOwners<Real>& kernel, Index items, Index thread)
{
  const Index lane = thread % threadsPerWarp;
  const Index first = (thread - lane) * itemsLabelledByAThread + lane;
  Slot slots[itemsLabelledByAThread];
  Triple<Real> points[itemsLabelledByAThread];
  HALVIX_UNROLL
  for (int step = 0; step < itemsLabelledByAThread; ++step)
  {
    slots[step] =
      kernel.positions.blockTable.slotOf(std::min(first + step * threadsPerWarp, items - 1));
  }
  HALVIX_UNROLL
  for (int step = 0; step < itemsLabelledByAThread; ++step)
  {
    points[step] = kernel.positions.at(slots[step]);
  }
  HALVIX_UNROLL
  for (int step = 0; step < itemsLabelledByAThread; ++step)
  {
    if (first + step * threadsPerWarp < items)
    {
      kernel.label(first + step * threadsPerWarp, slots[step], points[step]);
    }
  }
}

} // namespace particles

HALVIX_PARTICLE_KERNELS

} // namespace halvix
