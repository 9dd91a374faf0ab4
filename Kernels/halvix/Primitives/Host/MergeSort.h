// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/MergeSort.h"

#include <algorithm>

namespace halvix
{

/// Unlike tbb::parallel_sort, this sort has no serial pass and can be aborted. `items` is a Buffer
/// or a vector, and `allocate(count)` makes another.
template <class Items, class Less, class Allocate, class AddressOf>
void mergeSortItems(Items& items, const Less& less, Progress& progress, const Allocate& allocate,
  const AddressOf& addressOf)
{
  using T = std::remove_pointer_t<decltype(addressOf(items))>;
  const auto count = static_cast<Index>(items.size());
  // It does not follow the number of threads, since it decides the order of ties.
  const Index grain = std::clamp(count / 32, 2 * KiB, 16 * KiB);
  const auto forEachRange = [&](const auto& work)
  {
    parallelFor(count, grain,
      [&](Index begin, Index end)
      {
        progress.advance();
        work(begin, end);
      });
  };

  T* from = addressOf(items);
  forEachRange([&](Index begin, Index end) { std::sort(from + begin, from + end, less); });
  Items spare = allocate(count > grain ? count : 0);
  for (Index length = grain; length < count; length *= 2)
  {
    T* const to = addressOf(spare);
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

template <class T, class Less>
void mergeSortOnHost(Partition& partition, Buffer<T>& items, const Less& less)
{
  mergeSortItems(
    items, less, *partition.run().progress,
    [&](Index count) { return partition.allocate<T>(count); },
    [&](Buffer<T>& buffer) { return partition.address(buffer); });
}

/// The same for a list of the host's own.
template <class List, class Less>
void sortOnHost(List& items, const Less& less, Progress& progress)
{
  mergeSortItems(
    items, less, progress, [](Index count) { return List(count); },
    [](List& list) { return list.data(); });
}

} // namespace halvix

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are types.
#define HALVIX_MERGE_SORT(T, Less)                                                                 \
  template void mergeSortOnHost(Partition&, Buffer<T>&, const Less&);
