#include "halvix/Contour/Survey.h"

#include "halvix/Runtime/Primitives/Launch.h"

namespace halvix::contour
{
namespace
{

std::vector<Counts> readMarks(const SlabShare& share, const Survey::Trace& trace)
{
  Partition& partition = share.partition();
  const Buffer<Counts> gathered = partition.allocate<Counts>(share.marks());
  Batch gather;
  for (const Slab& slab : share.slabs())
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
  const SlabShare& share, const Job& job, double isovalue, double progress, int* sawNonFinite)
{
  Partition& partition = share.partition();
  Survey::Trace trace{ partition.allocate<Word>(share.planeWords()),
    partition.allocate<std::uint32_t>(share.groupRecords()),
    partition.allocate<Counts>(share.groupRecords()) };
  Batch pack;
  Batch count;
  for (const Slab& slab : share.slabs())
  {
    const SlabRange& range = slab.range;
    withScalarType(slab.values.type,
      [&](auto zero)
      {
        using T = decltype(zero);
        pack.add(range.planeWords(),
          PackInside<T>{ share.samples<T>(slab), sawNonFinite ? nullptr : share.ranges<T>(slab),
            Level<T>(isovalue).threshold, partition.address(trace.inside) + slab.firstWord,
            sawNonFinite });
      });
    const Index groups = range.marks().numberedGroups;
    count.add(groups + 1,
      CountGroups{ share.crossings(slab, job.layouts[range.grid], trace.inside), range.begin,
        groups, partition.address(trace.activeWords) + slab.firstGroup,
        partition.address(trace.before) + slab.firstGroup });
  }
  pack.launch(partition, progress);
  count.launch(partition);
  exclusiveSum(partition, trace.before);
  return trace;
}

Survey surveyShare(SlabShare& share, const Job& job, double isovalue, double progress)
{
  Partition& partition = share.partition();
  const Buffer<int> sawNonFinite = partition.allocateZeros<int>(share.needsScreening() ? 1 : 0);
  Survey survey{ isovalue,
    traceShare(share, job, isovalue, progress, partition.address(sawNonFinite)), {} };
  if (sawNonFinite && partition.read(sawNonFinite).front() != 0)
  {
    survey.trace = {};
    share.finishScreening(job, true);
    survey.trace = traceShare(share, job, isovalue, 0);
  }
  else if (sawNonFinite)
  {
    share.finishScreening(job, false);
  }
  survey.beforeMark = readMarks(share, survey.trace);
  return survey;
}

} // namespace halvix::contour
