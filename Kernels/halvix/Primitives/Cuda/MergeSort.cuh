// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Primitives/MergeSort.h"

#include <cub/device/device_merge_sort.cuh>

namespace halvix
{

template <class T, class Less>
void mergeSortOnCuda(Partition& partition, Buffer<T>& items, const Less& less)
{
  callCub(partition, "sorting",
    [&](void* scratch, std::size_t& bytes, cudaStream_t stream)
    {
      return halvix_cccl::cub::DeviceMergeSort::SortKeys(
        scratch, bytes, partition.address(items), items.size(), less, stream);
    });
}

} // namespace halvix

#define HALVIX_MERGE_SORT(T, Less)                                                                 \
  template void mergeSortOnCuda(Partition&, Buffer<T>&, const Less&);
