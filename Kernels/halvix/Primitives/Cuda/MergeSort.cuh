// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Cuda/CudaPartition.h"
#include "halvix/Primitives/MergeSort.h"

#include <cub/device/device_merge_sort.cuh>

namespace halvix
{

template <class T, class Less>
void mergeSortOnCuda(Partition& partition, Buffer<T>& items, const Less& less)
{
  std::size_t scratchBytes = 0;
  const auto sort = [&](void* scratch)
  {
    static_cast<cuda::CudaPartition&>(partition).enqueue(Stream::Compute, "sorting",
      [&](cudaStream_t stream)
      {
        return halvix_cccl::cub::DeviceMergeSort::SortKeys(
          scratch, scratchBytes, partition.address(items), items.size(), less, stream);
      });
  };
  sort(nullptr);
  const Buffer<std::byte> scratch = partition.allocate<std::byte>(scratchBytes);
  sort(partition.address(scratch));
}

} // namespace halvix

#define HALVIX_MERGE_SORT(T, Less)                                                                 \
  template void mergeSortOnCuda(Partition&, Buffer<T>&, const Less&);
