// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Survey.h"

#include "halvix/Primitives/Launch.h"

namespace halvix::contour
{
namespace
{

std::vector<Counts> readMarks(const SlabSet& slabSet, const Survey::Trace& trace)
{
  Partition& partition = slabSet.partition();
  const Buffer<Counts> gathered = partition.allocate<Counts>(slabSet.marks());
  Batch gather;
  for (const Slab& slab : slabSet.slabs())
  {
    const Marks marks = slab.range.marks();
    gather.add(marks.size(),
      GatherMarks{ marks, partition.address(trace.before) + slab.firstGroup,
        partition.address(gathered) + slab.firstMark });
  }
  gather.launch(partition);
  return partition.read(gathered);
}

} // namespace

Survey::Trace traceShare(
  const SlabSet& slabSet, const Job& job, double isovalue, double progress, int* sawNonFinite)
{
  Partition& partition = slabSet.partition();
  Survey::Trace trace{ partition.allocate<Word>(slabSet.planeWords()),
    partition.allocate<std::uint32_t>(slabSet.groupRecords()),
    partition.allocate<Counts>(slabSet.groupRecords()) };
  Batch pack;
  Batch count;
  for (const Slab& slab : slabSet.slabs())
  {
    const SlabRange& range = slab.range;
    withScalarType(slab.values.type,
      [&](auto zero)
      {
        using T = decltype(zero);
        pack.add(range.planeWords(),
          PackInside<T>{ slabSet.samples<T>(slab), sawNonFinite ? nullptr : slabSet.ranges<T>(slab),
            Level<T>(isovalue).threshold, partition.address(trace.inside) + slab.firstWord,
            sawNonFinite });
      });
    const Index groups = range.marks().numberedGroups;
    count.add(groups + 1,
      CountGroups{ slabSet.crossings(slab, job.layouts[range.grid], trace.inside), range.begin,
        groups, partition.address(trace.activeWords) + slab.firstGroup,
        partition.address(trace.before) + slab.firstGroup });
  }
  pack.launch(partition, progress);
  count.launch(partition);
  exclusiveSum(partition, trace.before);
  return trace;
}

Survey surveySlabs(SlabSet& slabSet, const Job& job, double isovalue, double progress)
{
  Partition& partition = slabSet.partition();
  const Buffer<int> sawNonFinite = partition.allocateZeros<int>(slabSet.needsScreening() ? 1 : 0);
  Survey survey{ isovalue,
    traceShare(slabSet, job, isovalue, progress, partition.address(sawNonFinite)), {} };
  if (sawNonFinite && partition.read(sawNonFinite).front() != 0)
  {
    survey.trace = {};
    slabSet.finishScreening(job, true);
    survey.trace = traceShare(slabSet, job, isovalue, 0);
  }
  else if (sawNonFinite)
  {
    slabSet.finishScreening(job, false);
  }
  survey.beforeMark = readMarks(slabSet, survey.trace);
  return survey;
}

} // namespace halvix::contour
