// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Host/Launch.h"
#include "halvix/Primitives/RadixSort.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Primitives/Sequence.h"

namespace halvix
{

void sortPairsOnHost(
  Partition& partition, Buffer<Slot> (&keys)[2], Buffer<Slot> (&values)[2], int keyBits)
{
  // Least significant digit first. A digit's counters and output cache lines fit in the cache.
  constexpr int mostDigitBits = 11;
  constexpr Index grain = 256 * KiB;
  const int digitBits = static_cast<int>(divideUp(keyBits, divideUp(keyBits, mostDigitBits)));
  const Index count = keys[0].size();
  const Index chunks = divideUp(count, grain);
  for (int shift = 0; shift < keyBits; shift += digitBits)
  {
    const Slot digits = Slot{ 1 } << std::min(digitBits, keyBits - shift);
    const Slot* const fromKeys = partition.address(keys[0]);
    const Slot* const fromValues = partition.address(values[0]);
    Slot* const toKeys = partition.address(keys[1]);
    Slot* const toValues = partition.address(values[1]);
    std::vector<std::vector<Slot>> places(chunks);
    parallelFor(count, grain,
      [&](Index begin, Index end)
      {
        partition.run().progress->advance();
        std::vector<Slot> counts(digits);
        for (Index index = begin; index < end; ++index)
        {
          ++counts[fromKeys[index] >> shift & (digits - 1)];
        }
        places[begin / grain] = std::move(counts);
      });
    Slot next = 0;
    for (Slot digit = 0; digit < digits; ++digit)
    {
      for (std::vector<Slot>& ofChunk : places)
      {
        next += std::exchange(ofChunk[digit], next);
      }
    }
    parallelFor(count, grain,
      [=, &places, &partition](Index begin, Index end)
      {
        partition.run().progress->advance();
        Slot* const nextOf = places[begin / grain].data();
        for (Index index = begin; index < end; ++index)
        {
          const Slot place = nextOf[fromKeys[index] >> shift & (digits - 1)]++;
          toKeys[place] = fromKeys[index];
          toValues[place] = fromValues[index];
        }
      });
    std::swap(keys[0], keys[1]);
    std::swap(values[0], values[1]);
  }
}

HALVIX_PRIMITIVE_KERNELS
HALVIX_LONE_KERNEL(Sequence)

} // namespace halvix
