// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/MergeSort.h"

#include <algorithm>

namespace halvix
{

/// Unlike tbb::parallel_sort, this sort has no serial pass and can be aborted.
template <class T, class Less>
void mergeSortOnHost(Partition& partition, Buffer<T>& items, const Less& less)
{
  constexpr Index grain = 16 * KiB;
  const Index count = items.size();
  const RunState& run = partition.run();
  const auto forEachRange = [&](const auto& work)
  {
    parallelFor(count, grain,
      [&](Index begin, Index end)
      {
        run.progress->advance();
        work(begin, end);
      });
  };

  T* from = partition.address(items);
  forEachRange([&](Index begin, Index end) { std::sort(from + begin, from + end, less); });
  Buffer<T> spare = partition.allocate<T>(count > grain ? count : 0);
  for (Index length = grain; length < count; length *= 2)
  {
    T* const to = partition.address(spare);
    forEachRange(
      [&](Index begin, Index end)
      {
        const Index first = begin - begin % (2 * length);
        const T* const left = from + first;
        const T* const right = from + std::min(first + length, count);
        const T* const last = from + std::min(first + 2 * length, count);
        // How many of the two runs' first `merged` items come from the left run.
        const auto takenFromLeft = [&](Index merged)
        {
          const auto isTaken = [&](const T& item)
          { return !less(right[merged - (&item - left) - 1], item); };
          return std::partition_point(left + std::max<Index>(0, merged - (last - right)),
                   left + std::min(merged, right - left), isTaken) -
            left;
        };
        const Index before = takenFromLeft(begin - first);
        const Index after = takenFromLeft(end - first);
        std::merge(left + before, left + after, right + (begin - first - before),
          right + (end - first - after), to + begin, less);
      });
    std::swap(items, spare);
    from = to;
  }
}

} // namespace halvix

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are types.
#define HALVIX_MERGE_SORT(T, Less)                                                                 \
  template void mergeSortOnHost(Partition&, Buffer<T>&, const Less&);
