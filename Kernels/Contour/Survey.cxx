#include "halvix/Contour/Survey.h"

#include "halvix/Runtime/Launch.h"

#include <algorithm>

namespace halvix::contour
{

Mirror mirrorCases(Partition& partition)
{
  return partition.mirror(
    ArrayView::of(caseTables().data(), static_cast<Index>(caseTables().size())));
}

Cut cutOf(const Slab& slab, const Layout& layout, const Survey::Trace& trace, const Mirror& cases)
{
  const auto* tables = reinterpret_cast<const Case*>(slab.partition().address(cases.bytes));
  return { layout.lattice, slab.plane(trace.inside), slab.liveCells(),
    tables + static_cast<Index>(layout.table) * casesPerTable };
}

Survey::Trace traceSlab(const Slab& slab, const Layout& layout, double isovalue,
  const Mirror& cases, double progress, int* sawNonFinite)
{
  Partition& partition = slab.partition();
  const SlabRange& range = slab.range();
  const Index groups = range.numberedEnd - range.begin;
  Survey::Trace trace{ partition.allocate<Word>(range.planeWords()),
    partition.allocate<std::uint32_t>(groups + 1), partition.allocate<Counts>(groups + 1) };

  withScalarType(layout.grid.values.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      const Field<T> field = slab.field<T>(layout);
      const Index paddingWords = range.heldBegin / wordSamples - range.planeBegin * groupWords;
      launch(partition, range.planeWords(),
        PackInside<T>{ field.values, field.stride, range.heldEnd - range.heldBegin, paddingWords,
          Level<T>(isovalue).threshold, partition.address(trace.inside), sawNonFinite },
        progress);
    });
  launch(partition, groups + 1,
    CountGroups{ cutOf(slab, layout, trace, cases), range.begin, groups,
      partition.address(trace.activeWords), partition.address(trace.before) });
  exclusiveSum(partition, trace.before);
  return trace;
}

std::vector<Survey> surveySlabs(
  std::vector<Slab>& slabs, const Job& job, double isovalue, const Mirror& cases, double progress)
{
  std::vector<Survey> surveys(slabs.size());
  if (slabs.empty())
  {
    return surveys;
  }
  Partition& partition = slabs.front().partition();
  std::vector<Index> firstMark{ 0 };
  for (const Slab& slab : slabs)
  {
    firstMark.push_back(firstMark.back() + slab.range().marks().size());
  }
  const bool screening =
    std::any_of(slabs.begin(), slabs.end(), std::mem_fn(&Slab::needsScreening));
  const Buffer<int> sawNonFinite =
    partition.allocateZeros<int>(screening ? static_cast<Index>(slabs.size()) : 0);
  const Buffer<Counts> gathered = partition.allocate<Counts>(firstMark.back());

  const auto survey = [&](std::size_t index, double worth)
  {
    const Slab& slab = slabs[index];
    Survey::Trace& trace = surveys[index].trace;
    trace = traceSlab(slab, job.layouts[slab.range().grid], isovalue, cases,
      worth * static_cast<double>(slab.range().groups()),
      slab.needsScreening() ? partition.address(sawNonFinite) + index : nullptr);
    const Marks marks = slab.range().marks();
    launch(partition, marks.size(),
      GatherMarks{
        marks, partition.address(trace.before), partition.address(gathered) + firstMark[index] });
  };
  for (std::size_t index = 0; index < slabs.size(); ++index)
  {
    survey(index, progress);
  }
  const std::vector<int> findings = partition.read(sawNonFinite);
  for (std::size_t index = 0; index < findings.size(); ++index)
  {
    if (slabs[index].needsScreening())
    {
      slabs[index].finishScreening(job.layouts[slabs[index].range().grid], findings[index] != 0);
    }
    if (findings[index] != 0)
    {
      surveys[index] = {};
      survey(index, 0);
    }
  }

  const std::vector<Counts> counts = partition.read(gathered);
  for (std::size_t index = 0; index < slabs.size(); ++index)
  {
    Survey& done = surveys[index];
    done.beforeMark.assign(
      counts.begin() + firstMark[index], counts.begin() + firstMark[index + 1]);
    done.total = done.beforeMark[slabs[index].range().marks().lastOwn()];
  }
  return surveys;
}

} // namespace halvix::contour
