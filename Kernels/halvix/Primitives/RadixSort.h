// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Launch.h"
#include "halvix/Primitives/Slot.h"

namespace halvix
{

/// Both functions leave the result in keys[0] and values[0], and may swap each pair of buffers.
HALVIX_EXPORT void sortPairsOnHost(
  Partition& partition, Buffer<Slot> (&keys)[2], Buffer<Slot> (&values)[2], int keyBits);
HALVIX_EXPORT void sortPairsOnCuda(
  Partition& partition, Buffer<Slot> (&keys)[2], Buffer<Slot> (&values)[2], int keyBits);

/// Sorts by the lowest `keyBits` of the keys. Pairs with equal keys keep their order.
inline void sortPairs(Partition& partition, Buffer<Slot>& keys, Buffer<Slot>& values, int keyBits)
{
  const Index count = keys.size();
  if (count < 2 || keyBits == 0)
  {
    return;
  }
  Buffer<Slot> bothKeys[2] = { std::move(keys), partition.allocate<Slot>(count) };
  Buffer<Slot> bothValues[2] = { std::move(values), partition.allocate<Slot>(count) };
  if (partition.onHost())
  {
    sortPairsOnHost(partition, bothKeys, bothValues, keyBits);
  }
  else if constexpr (builtWithCuda)
  {
    sortPairsOnCuda(partition, bothKeys, bothValues, keyBits);
  }
  keys = std::move(bothKeys[0]);
  values = std::move(bothValues[0]);
}

} // namespace halvix
