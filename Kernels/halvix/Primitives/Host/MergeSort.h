// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/MergeSort.h"

#include <algorithm>

namespace halvix
{

/// Two sorted runs that are adjacent in memory.
template <class T>
struct RunPair
{
  const T* left;
  const T* right;
  const T* end;

  /// How many of the first `merged` items come from the left run.
  template <class Less>
  Index takenFromLeft(Index merged, const Less& less) const
  {
    Index fewest = std::max<Index>(0, merged - (end - right));
    for (Index most = std::min<Index>(merged, right - left); fewest < most;)
    {
      const Index middle = (fewest + most) / 2;
      if (less(right[merged - middle - 1], left[middle]))
      {
        most = middle;
      }
      else
      {
        fewest = middle + 1;
      }
    }
    return fewest;
  }
};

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
        const RunPair<T> runs{ from + first, from + std::min(first + length, count),
          from + std::min(first + 2 * length, count) };
        const Index before = runs.takenFromLeft(begin - first, less);
        const Index after = runs.takenFromLeft(end - first, less);
        std::merge(runs.left + before, runs.left + after, runs.right + (begin - first - before),
          runs.right + (end - first - after), to + begin, less);
      });
    std::swap(items, spare);
    from = to;
  }
}

} // namespace halvix

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are types.
#define HALVIX_MERGE_SORT(T, Less)                                                                 \
  template void mergeSortOnHost(Partition&, Buffer<T>&, const Less&);
