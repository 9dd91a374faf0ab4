// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"
#include "halvix/Primitives/Gather.h"
#include "halvix/Primitives/Launch.h"
#include "halvix/Primitives/Slot.h"

namespace halvix
{

constexpr int marksPerWord = 32;

/// For each word: sets a bit for each of its indices that satisfies `holds`, and counts the bits.
template <class Predicate>
struct Mark
{
  Predicate holds;
  Index count;
  std::uint32_t* marks;
  Slot* counts;

  HALVIX_PORTABLE void operator()(Index word) const
  {
    std::uint32_t bits = 0;
    for (int bit = 0; bit < marksPerWord && word * marksPerWord + bit < count; ++bit)
    {
      bits |= (holds(word * marksPerWord + bit) ? 1U : 0U) << bit;
    }
    marks[word] = bits;
    counts[word] = countBits(bits);
  }
};

struct ListMarked
{
  const std::uint32_t* marks;
  const Slot* firsts;
  Slot* list;

  HALVIX_PORTABLE void operator()(Index word) const
  {
    Slot* next = list + firsts[word];
    for (std::uint32_t bits = marks[word]; bits != 0; bits &= bits - 1)
    {
      *next++ = static_cast<Slot>(word * marksPerWord + lowestBit(bits));
    }
  }
};

/// The indices below `count` that satisfy a predicate. The constructor does not synchronise, so
/// several partitions can select at once. Instantiate `Mark<Predicate>` with HALVIX_LONE_KERNEL.
class Selection
{
public:
  template <class Predicate>
  Selection(Partition& partition, Index count, const Predicate& holds)
    : partition_(&partition)
    , marks_(partition.allocate<std::uint32_t>(divideUp(count, marksPerWord)))
    , firsts_(partition.allocateZeros<Slot>(marks_.size() + 1))
  {
    launch(partition, marks_.size(),
      Mark<Predicate>{ holds, count, partition.address(marks_), partition.address(firsts_) });
    exclusiveSum(partition, firsts_);
  }

  /// Returns the selected indices in ascending order.
  [[nodiscard]] HALVIX_EXPORT Buffer<Slot> list() const;

private:
  Partition* partition_;
  Buffer<std::uint32_t> marks_;
  Buffer<Slot> firsts_;
};

/// Instantiates the scans, and the kernels that several algorithms share.
#define HALVIX_PRIMITIVE_KERNELS                                                                   \
  HALVIX_EXCLUSIVE_SUM(std::int32_t)                                                               \
  HALVIX_EXCLUSIVE_SUM(std::uint32_t)                                                              \
  HALVIX_EXCLUSIVE_SUM(Index)                                                                      \
  HALVIX_LONE_KERNEL(Gather<Local, Local>)                                                         \
  HALVIX_LONE_KERNEL(ListMarked)

} // namespace halvix
