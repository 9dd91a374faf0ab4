// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/SlabSet.h"

#include <vector>

namespace halvix::contour
{

/// Where one isovalue's surface passes through a slabSet. Counts run on from slab to slab.
struct Survey
{
  double isovalue = 0;

  /// On the partition. It may be dropped, and made again with traceShare.
  struct Trace
  {
    Buffer<Word> inside;
    Buffer<std::uint32_t> activeWords;

    /// The counts before each group.
    Buffer<Counts> before;
  } trace;

  /// On the host.
  std::vector<Counts> beforeMark;

  [[nodiscard]] Counts before(const Slab& slab, Index mark) const
  {
    return beforeMark[slab.firstMark + mark];
  }

  [[nodiscard]] bool isEmpty() const { return beforeMark.empty() || beforeMark.back().words == 0; }

  /// What the slab itself gives.
  [[nodiscard]] Counts of(const Slab& slab) const
  {
    return before(slab, slab.range.marks().lastOwn()) - before(slab, 0);
  }
};

/// Classifies, counts and scans, without waiting for the result.
Survey::Trace traceShare(const SlabSet& slabSet, const Job& job, double isovalue, double progress,
  int* sawNonFinite = nullptr);

/// Traces, and waits for the counts.
Survey surveySlabs(SlabSet& slabSet, const Job& job, double isovalue, double progress);

} // namespace halvix::contour
