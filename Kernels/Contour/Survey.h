#pragma once

#include "halvix/Contour/Slab.h"

#include <vector>

namespace halvix::contour
{

/// Where one isovalue's surface passes through one slab.
struct Survey
{
  /// On the partition. They may be dropped, and made again with traceSlab.
  struct Trace
  {
    Buffer<Word> inside;
    Buffer<std::uint32_t> activeWords;

    /// The counts before each group.
    Buffer<Counts> before;
  } trace;

  /// On the host: the counts before each of the slab's marks, and the slab's own in all.
  std::vector<Counts> beforeMark;
  Counts total;
};

/// The case tables on a partition.
Mirror mirrorCases(Partition& partition);

Cut cutOf(const Slab& slab, const Layout& layout, const Survey::Trace& trace, const Mirror& cases);

/// Classifies, counts and scans, without waiting for the result.
Survey::Trace traceSlab(const Slab& slab, const Layout& layout, double isovalue,
  const Mirror& cases, double progress, int* sawNonFinite = nullptr);

/// Surveys slabs of one partition, waiting once for all of them. `progress` is for each group.
std::vector<Survey> surveySlabs(
  std::vector<Slab>& slabs, const Job& job, double isovalue, const Mirror& cases, double progress);

} // namespace halvix::contour
