// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/SlabSet.h"

#include <vector>

namespace halvix::contour
{

/// Where one isovalue's surface passes through a SlabSet, and how large it is. The counts are
/// cumulative over the slabs.
struct Survey
{
  double isovalue = 0;

  /// In the partition's memory. It may be freed, and recomputed with classifySlabs.
  struct Classification
  {
    Buffer<Word> inside;
    Buffer<std::uint32_t> activeWords;

    /// The counts before each group.
    Buffer<Counts> before;
  } classification;

  /// The counts before each mark (see Marks), in host memory.
  std::vector<Counts> beforeMark;

  [[nodiscard]] Counts before(const Slab& slab, Index mark) const
  {
    return beforeMark[slab.firstMark + mark];
  }

  [[nodiscard]] bool isEmpty() const { return beforeMark.empty() || beforeMark.back().words == 0; }

  /// The counts of the slab's own groups, without those that it only numbers.
  [[nodiscard]] Counts of(const Slab& slab) const
  {
    return before(slab, slab.range.marks().lastOwn()) - before(slab, 0);
  }
};

/// Launches the kernels that classify samples, count output and scan the counts. It does not wait.
Survey::Classification classifySlabs(const SlabSet& slabSet, const Job& job, double isovalue,
  double progress, int* sawNonFinite = nullptr);

/// Calls classifySlabs, and waits for the counts at the marks.
Survey surveySlabs(SlabSet& slabSet, const Job& job, double isovalue, double progress);

} // namespace halvix::contour
