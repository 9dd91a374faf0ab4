// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/RadixSort.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Primitives/Sequence.h"

#include <cub/device/device_radix_sort.cuh>

namespace halvix
{

void sortPairsOnCuda(
  Partition& partition, Buffer<Slot> (&keys)[2], Buffer<Slot> (&values)[2], int keyBits)
{
  using Pair = halvix_cccl::cub::DoubleBuffer<Slot>;
  Pair keyPair(partition.address(keys[0]), partition.address(keys[1]));
  Pair valuePair(partition.address(values[0]), partition.address(values[1]));
  callCub(partition, "sorting",
    [&](void* scratch, std::size_t& bytes, cudaStream_t stream)
    {
      return halvix_cccl::cub::DeviceRadixSort::SortPairs(
        scratch, bytes, keyPair, valuePair, static_cast<Slot>(keys[0].size()), 0, keyBits, stream);
    });
  if (keyPair.selector != 0)
  {
    std::swap(keys[0], keys[1]);
  }
  if (valuePair.selector != 0)
  {
    std::swap(values[0], values[1]);
  }
}

HALVIX_PRIMITIVE_KERNELS
HALVIX_LONE_KERNEL(Sequence)

} // namespace halvix
