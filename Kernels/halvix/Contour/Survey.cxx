// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Steps.h"

#include "halvix/Primitives/Launch.h"

namespace halvix::contour
{

Survey::Classification classifySlabs(
  const SlabSet& slabSet, const Job& job, double isovalue, double progress, int* sawNonFinite)
{
  Partition& partition = slabSet.partition();
  Survey::Classification classification{ partition.allocate<Word>(slabSet.planeWords()),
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
            Level<T>(isovalue).threshold, partition.address(classification.inside) + slab.firstWord,
            sawNonFinite });
      });
    const Index groups = range.marks().numberedGroups;
    count.add(groups + 1,
      CountGroups{ slabSet.crossings(slab, job.layouts[range.grid], classification.inside),
        range.begin, groups, partition.address(classification.activeWords) + slab.firstGroup,
        partition.address(classification.before) + slab.firstGroup });
  }
  pack.launch(partition, progress);
  count.launch(partition);
  exclusiveSum(partition, classification.before);
  return classification;
}

Survey surveySlabs(SlabSet& slabSet, const Job& job, double isovalue)
{
  const double progress = slabSet.passProgress(job, slabSet.ownGroups());
  Partition& partition = slabSet.partition();
  const Buffer<int> sawNonFinite = partition.allocateZeros<int>(slabSet.needsScreening() ? 1 : 0);
  Survey survey{ isovalue,
    classifySlabs(slabSet, job, isovalue, progress, partition.address(sawNonFinite)), {} };
  if (sawNonFinite && partition.read(sawNonFinite).front() != 0)
  {
    survey.classification = {};
    slabSet.finishScreening(job, true);
    survey.classification = classifySlabs(slabSet, job, isovalue, 0);
  }
  else if (sawNonFinite)
  {
    slabSet.finishScreening(job, false);
  }

  const Buffer<Counts> gathered = partition.allocate<Counts>(slabSet.marks());
  Batch gather;
  for (const Slab& slab : slabSet.slabs())
  {
    const Marks marks = slab.range.marks();
    gather.add(marks.size(),
      GatherMarks{ marks, partition.address(survey.classification.before) + slab.firstGroup,
        partition.address(gathered) + slab.firstMark });
  }
  gather.launch(partition);
  survey.beforeMark = partition.read(gathered);
  return survey;
}

} // namespace halvix::contour
