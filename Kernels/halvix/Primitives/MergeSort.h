// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Launch.h"

namespace halvix
{

// Instantiate these with HALVIX_MERGE_SORT, from Host/MergeSort.h and Cuda/MergeSort.cuh.

template <class T, class Less>
void mergeSortOnHost(Partition& partition, Buffer<T>& items, const Less& less);

template <class T, class Less>
void mergeSortOnCuda(Partition& partition, Buffer<T>& items, const Less& less);

/// Sorts by a HALVIX_PORTABLE comparison, for orders that have no short radix key. It is not
/// stable.
template <class T, class Less>
void mergeSort(Partition& partition, Buffer<T>& items, const Less& less)
{
  if (items.size() < 2)
  {
    return;
  }
  if (partition.onHost())
  {
    mergeSortOnHost(partition, items, less);
  }
  else if constexpr (builtWithCuda)
  {
    mergeSortOnCuda(partition, items, less);
  }
}

} // namespace halvix
