// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Plan.h"

#include "halvix/Primitives/Lists.h"

#include <algorithm>

namespace halvix::contour
{
namespace
{

constexpr Index mostMarks = 2048;
constexpr Index largestRoundBytes = 32 * MiB;

// Larger streamed slabs would be no faster, and the last slab's download overlaps with no upload.
constexpr Index largestStreamedSlabBytes = 2048 * MiB;

constexpr Index planeBytesPerGroup = groupWords * bytesOf<Word>;
constexpr Index surveyBytesPerGroup = planeBytesPerGroup + bytesOf<Counts> + bytesOf<std::uint32_t>;

// At worst a sample gives three vertices and five triangles. The sizes include every optional array
// and the lists of ListGroups.
constexpr Index densestOutputBytesPerGroup = groupSamples * (3 * 76 + 5 * 40);

/// Counts the input, the bit planes of usable samples and of live cells, and one survey.
Index bytesPerGroup(const Layout& layout)
{
  return groupSamples * layout.inputBytesPerSample() + 2 * planeBytesPerGroup + surveyBytesPerGroup;
}

/// The bytes that a slab needs whatever its size: its halo and the rectilinear coordinates.
Index fixedBytes(const Layout& layout)
{
  return (3 * layout.lattice.reach() + 1) * bytesPerGroup(layout) +
    static_cast<Index>(layout.coordinates.size()) * bytesOf<double>;
}

Index bytesOfSlab(const Layout& layout, const SlabRange& range)
{
  const Index samples = range.heldEnd - range.heldBegin;
  return samples * layout.inputBytesPerSample() + range.rangeBytes(layout.grid.values.type) +
    (range.planeEnd - range.planeBegin) * (2 * planeBytesPerGroup + surveyBytesPerGroup) +
    static_cast<Index>(layout.coordinates.size()) * bytesOf<double> +
    range.marks().size() * bytesOf<Counts>;
}

/// Concatenates the groups of all grids, and gives each partition an equal range of them.
std::vector<std::vector<SlabRange>> splitEvenly(const Job& job, int partitions)
{
  std::vector<std::vector<SlabRange>> slabRanges(partitions);
  Index gridBegin = 0;
  int partition = 0;
  for (Index grid = 0; grid < static_cast<Index>(job.layouts.size()); ++grid)
  {
    const Lattice& lattice = job.layouts[grid].lattice;
    for (Index begin = 0; begin < lattice.groups();)
    {
      const Index partitionEnd = job.groups * (partition + 1) / partitions - gridBegin;
      const Index end = std::min(partitionEnd, lattice.groups());
      if (end > begin)
      {
        slabRanges[partition].emplace_back(grid, lattice, begin, end);
        begin = end;
      }
      partition += end == partitionEnd ? 1 : 0;
    }
    gridBegin += lattice.groups();
  }
  return slabRanges;
}

/// Returns whether every partition's slabs can stay on its device, and if so completes the plan.
bool fitResident(Plan& plan, const Team& team, const Job& job, const std::vector<Index>& budgets)
{
  plan.keptSurveys = std::numeric_limits<Index>::max();
  plan.largestRoundBytes = largestRoundBytes;
  const auto devices = static_cast<int>(budgets.size());
  for (int device = 0; device < devices; ++device)
  {
    Index needed = 0;
    Index surveyBytes = 1;
    Index denseStepBytes = 0;
    Index rounds = 0;
    for (int partition = device; partition < team.size(); partition += devices)
    {
      Index step = 0;
      for (const SlabRange& range : plan.slabRanges[partition])
      {
        const Layout& layout = job.layouts[range.grid];
        needed += bytesOfSlab(layout, range) -
          team[partition].bytesInPlace(
            layout.grid.values.slice(range.heldBegin, range.heldEnd - range.heldBegin));
        surveyBytes += (range.planeEnd - range.planeBegin) * surveyBytesPerGroup;
        step = std::max(step, range.marks().step);
      }
      needed += bytesOf<Case> * static_cast<Index>(caseTables().size());
      denseStepBytes += step * densestOutputBytesPerGroup;
      rounds += roundsInFlight + 2;
    }
    const Index reserve =
      std::min(budgets[device] / 4, rounds * largestRoundBytes + denseStepBytes);
    const Index spare = budgets[device] - reserve - needed;
    if (spare < 0)
    {
      return false;
    }
    plan.keptSurveys = std::min(plan.keptSurveys, 1 + std::min(spare, 64 * MiB) / surveyBytes);
    plan.largestRoundBytes = std::min(plan.largestRoundBytes, reserve / rounds);
  }
  return true;
}

/// Cuts a slab into equal slabs, small enough that two fit in three quarters of the budget.
void cutForStreaming(const SlabRange& range, const Layout& layout, const Device& device,
  Index budget, std::vector<SlabRange>& slabs)
{
  const Index slabBytes = budget * 3 / 8;
  const Index fitting =
    (slabBytes - fixedBytes(layout)) / (bytesPerGroup(layout) + bytesOf<Counts>);
  // Thinner slabs would be nearly all halo.
  const Index thinnest = std::min(layout.lattice.reach(), range.groups());
  if (fitting < thinnest && !device.isHost())
  {
    const Index least =
      fixedBytes(layout) + (thinnest + 1) * (bytesPerGroup(layout) + bytesOf<Counts>);
    throw OutOfDeviceMemory(text("Streaming this grid needs ", mebibytes(least * 8 / 3 + 1), " on ",
      device.name(), ", and it may use ", budget / MiB,
      " MiB. Raise MemoryLimit, free some of its memory, or set Backend to CPU."));
  }
  const Index thickest =
    std::max(thinnest, std::min(fitting, largestStreamedSlabBytes / bytesPerGroup(layout)));
  const Index count = divideUp(range.groups(), thickest);
  for (Index slab = 0; slab < count; ++slab)
  {
    slabs.emplace_back(range.grid, layout.lattice, range.begin + range.groups() * slab / count,
      range.begin + range.groups() * (slab + 1) / count);
  }
}

} // namespace

SlabRange::SlabRange(Index gridIndex, const Lattice& lattice, Index beginGroup, Index endGroup)
  : grid(gridIndex)
  , begin(beginGroup)
  , end(endGroup)
  , numberedEnd(std::min(end + lattice.reach(), lattice.groups()))
  , planeBegin(begin - lattice.reach())
  , planeEnd(numberedEnd + lattice.reach() + 1)
  , heldBegin(std::max<Index>(planeBegin * groupSamples, 0))
  , heldEnd(std::min((planeEnd - 1) * groupSamples, lattice.samples))
{
}

Marks SlabRange::marks() const
{
  return { divideUp(numberedEnd - begin, mostMarks), groups(), numberedEnd - begin };
}

Plan makePlan(const Team& team, const Job& job)
{
  const std::vector<Index> budgets = mapped(team.devices(), &Device::budget);
  Plan plan;
  plan.slabRanges = splitEvenly(job, team.size());
  if (fitResident(plan, team, job, budgets))
  {
    return plan;
  }
  plan.isStreamed = true;
  plan.keptSurveys = 1;
  plan.largestRoundBytes = largestRoundBytes;
  for (int partition = 0; partition < team.size(); ++partition)
  {
    const Index budget = budgets[partition % budgets.size()];
    std::vector<SlabRange> slabs;
    for (const SlabRange& range : plan.slabRanges[partition])
    {
      cutForStreaming(range, job.layouts[range.grid], team[partition].device(), budget, slabs);
    }
    plan.slabRanges[partition] = std::move(slabs);
    plan.largestRoundBytes = std::min(plan.largestRoundBytes, budget / 4 / (roundsInFlight + 2));
  }
  return plan;
}

} // namespace halvix::contour
