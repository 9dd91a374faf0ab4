#include "halvix/Contour/Slab.h"

#include "halvix/Runtime/Launch.h"

namespace halvix::contour
{
namespace
{

ArrayView sliceOf(const Flags& flags, Index first, Index count)
{
  return flags.bytes ? ArrayView::of(flags.bytes + first, count) : ArrayView{};
}

} // namespace

void Slab::load(const Layout& layout, double progress)
{
  // The host only borrows the caller's memory, and never past the end of a run.
  if (!loaded_ || partition_->onHost())
  {
    const Index first = range_.heldBegin;
    const Index count = range_.heldEnd - first;
    const auto planes = static_cast<Index>(layout.coordinates.size());
    coordinates_ = partition_->mirror(ArrayView::of(layout.coordinates.data(), planes));
    sampleFlags_ = partition_->mirror(sliceOf(layout.grid.hiddenSamples, first, count));
    if (layout.points)
    {
      points_ = partition_->mirror(layout.points.slice(3 * first, 3 * count), progress * 0.75);
      progress *= 0.25;
    }
    values_ = partition_->mirror(layout.grid.values.slice(first, count), progress);
    loaded_ = true;
  }
  else
  {
    partition_->run().progress->advance(progress);
  }

  if (screened_ && screenedFor_ == layout.grid.missingValue)
  {
    return;
  }
  screened_ = false;
  liveCells_ = {};
  const ScalarType type = layout.grid.values.type;
  if (layout.expectsGaps() || floatingTypeFor(type) != type)
  {
    finishScreening(layout, false);
  }
}

void Slab::finishScreening(const Layout& layout, bool sawNonFinite)
{
  if (sawNonFinite || layout.expectsGaps())
  {
    markLiveCells(layout);
  }
  screened_ = true;
  screenedFor_ = layout.grid.missingValue;
}

void Slab::markLiveCells(const Layout& layout)
{
  const Lattice& lattice = layout.lattice;
  const Index words = range_.planeWords();
  liveCells_ = partition_->allocate<Word>(words);
  const Buffer<Word> usable = partition_->allocate<Word>(words);
  withScalarType(layout.grid.values.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      launch(*partition_, words,
        MarkUsable<T>{ field<T>(layout), plane(usable).firstSample, range_.heldEnd,
          partition_->address(usable) });
    });

  const Index endSample = std::min(range_.numberedEnd * groupSamples, lattice.samples);
  const Index firstCell = lattice.cellsBefore(range_.heldBegin);
  const Flags& skipped = layout.grid.skippedCells;
  const Mirror flags =
    partition_->mirror(sliceOf(skipped, firstCell, lattice.cellsBefore(endSample) - firstCell));
  launch(*partition_, words,
    MarkLiveCells{ lattice, plane(usable), endSample, addressOf<std::uint8_t>(flags), firstCell,
      skipped.mask, partition_->address(liveCells_) });
}

} // namespace halvix::contour
