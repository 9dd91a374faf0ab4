// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/SlabSet.h"

#include "halvix/Primitives/Launch.h"
#include "halvix/Primitives/Lists.h"

#include <algorithm>

namespace halvix::contour
{
namespace
{

ArrayView sliceOf(const Flags& flags, Index first, Index count)
{
  return flags.bytes ? ArrayView::of(flags.bytes + first, count) : ArrayView{};
}

Index numberedEndSample(const SlabRange& range, const Lattice& lattice)
{
  return std::min(range.numberedEnd * groupSamples, lattice.samples);
}

} // namespace

SlabSet::SlabSet(Partition& partition, const std::vector<SlabRange>& ranges)
  : partition_(&partition)
{
  for (const SlabRange& range : ranges)
  {
    slabs_.push_back({ range, planeWords_, groupRecords_, marks_ });
    planeWords_ += range.planeWords();
    groupRecords_ += range.marks().numberedGroups + 1;
    marks_ += range.marks().size();
    ownGroups_ += range.groups();
  }
}

void SlabSet::load(const Job& job)
{
  const double progress = uploadWeight() * job.fractionOf(ownGroups_);
  const auto borrows = [](const Slab& slab)
  { return slab.values.isBorrowed || slab.points.isBorrowed; };
  if (!cases_.bytes || partition_->onHost() || std::any_of(slabs_.begin(), slabs_.end(), borrows))
  {
    mirrorInput(job, progress);
  }
  else
  {
    partition_->run().progress->advance(progress);
  }
  const auto missingValues = mapped(
    slabs_, [&](const Slab& slab) { return job.layouts[slab.range.grid].grid.missingValue; });
  if (isScreened_ && missingValues_ == missingValues)
  {
    return;
  }
  isScreened_ = false;
  missingValues_ = missingValues;
  liveCells_ = {};
  bool expectsGaps = false;
  bool mayHoldNan = false;
  for (const Slab& slab : slabs_)
  {
    expectsGaps = expectsGaps || job.layouts[slab.range.grid].expectsGaps();
    mayHoldNan = mayHoldNan || floatingTypeFor(slab.values.type) == slab.values.type;
  }
  if (expectsGaps || !mayHoldNan)
  {
    finishScreening(job, expectsGaps);
  }
}

void SlabSet::finishScreening(const Job& job, bool hasGaps)
{
  if (hasGaps)
  {
    markLiveCells(job);
  }
  isScreened_ = true;
}

void SlabSet::findRanges()
{
  if (ranges_)
  {
    return;
  }
  Index bytes = 0;
  for (Slab& slab : slabs_)
  {
    slab.firstRangeByte = bytes;
    bytes += slab.range.rangeBytes(slab.values.type);
  }
  Buffer<std::byte> found = partition_->allocate<std::byte>(bytes);
  Batch find;
  for (const Slab& slab : slabs_)
  {
    withScalarType(slab.values.type,
      [&](auto zero)
      {
        using T = decltype(zero);
        find.add(slab.range.planeWords(),
          FindRanges<T>{ samples<T>(slab),
            reinterpret_cast<Range<T>*>(partition_->address(found) + slab.firstRangeByte) });
      });
  }
  find.launch(*partition_);
  ranges_ = std::move(found);
}

Crossings SlabSet::crossings(
  const Slab& slab, const Layout& layout, const Buffer<Word>& inside) const
{
  return { layout.lattice, plane(slab, inside), plane(slab, liveCells_),
    partition_->address<Case>(cases_) + static_cast<Index>(layout.table) * casesPerTable };
}

BitPlane SlabSet::plane(const Slab& slab, const Buffer<Word>& words) const
{
  return { words ? partition_->address(words) + slab.firstWord : nullptr,
    slab.range.planeBegin * groupSamples };
}

void SlabSet::mirrorInput(const Job& job, double progress)
{
  std::vector<ArrayView> arrays{ ArrayView::of(caseTables().data(), 3 * casesPerTable) };
  std::vector<Mirror*> places{ &cases_ };
  for (Slab& slab : slabs_)
  {
    const Layout& layout = job.layouts[slab.range.grid];
    const Index first = slab.range.heldBegin;
    const Index count = slab.range.heldEnd - first;
    arrays.insert(arrays.end(),
      { layout.grid.values.slice(first, count), sliceOf(layout.grid.hiddenSamples, first, count),
        ArrayView::of(layout.coordinates.data(), static_cast<Index>(layout.coordinates.size())),
        layout.points ? layout.points.slice(3 * first, 3 * count) : ArrayView{} });
    places.insert(
      places.end(), { &slab.values, &slab.sampleFlags, &slab.coordinates, &slab.points });
  }
  std::vector<Mirror> mirrors = partition_->mirror(arrays, progress);
  for (std::size_t index = 0; index < places.size(); ++index)
  {
    *places[index] = std::move(mirrors[index]);
  }
}

void SlabSet::markLiveCells(const Job& job)
{
  std::vector<ArrayView> flagSlices;
  for (const Slab& slab : slabs_)
  {
    const Layout& layout = job.layouts[slab.range.grid];
    const Index first = layout.lattice.cellsBefore(slab.range.heldBegin);
    const Index end = layout.lattice.cellsBefore(numberedEndSample(slab.range, layout.lattice));
    flagSlices.push_back(sliceOf(layout.grid.skippedCells, first, end - first));
  }
  const std::vector<Mirror> flags = partition_->mirror(flagSlices);
  const Buffer<Word> usable = partition_->allocate<Word>(planeWords_);
  liveCells_ = partition_->allocate<Word>(planeWords_);

  Batch markSamples;
  Batch markCells;
  for (std::size_t index = 0; index < slabs_.size(); ++index)
  {
    const Slab& slab = slabs_[index];
    const Layout& layout = job.layouts[slab.range.grid];
    withScalarType(slab.values.type,
      [&](auto zero)
      {
        using T = decltype(zero);
        markSamples.add(slab.range.planeWords(),
          MarkUsable<T>{ field<T>(slab, layout), plane(slab, usable).firstSample,
            slab.range.heldEnd, partition_->address(usable) + slab.firstWord });
      });
    markCells.add(slab.range.planeWords(),
      MarkLiveCells{ layout.lattice, plane(slab, usable),
        numberedEndSample(slab.range, layout.lattice),
        partition_->address<std::uint8_t>(flags[index]),
        layout.lattice.cellsBefore(slab.range.heldBegin), layout.grid.skippedCells.mask,
        partition_->address(liveCells_) + slab.firstWord });
  }
  markSamples.launch(*partition_);
  markCells.launch(*partition_);
}

} // namespace halvix::contour
