// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Plan.h"
#include "halvix/Device/Partition.h"

#include <vector>

namespace halvix::contour
{

/// A range of a grid, and its input on a partition.
struct Slab
{
  SlabRange range;

  /// Where the slab starts in its SlabSet's bit planes, per-group arrays and marks.
  Index firstWord = 0;
  Index firstGroup = 0;
  Index firstMark = 0;

  Mirror values{};
  Mirror sampleFlags{};
  Mirror coordinates{};
  Mirror points{};

  /// Where the slab starts in its SlabSet's buffer of value ranges.
  Index firstRangeByte = 0;
};

/// The slabs that one partition works on together, and their data that all isovalues share. The
/// slabs share buffers and kernel launches, so even very small ones are cheap.
class SlabSet
{
public:
  SlabSet(Partition& partition, const std::vector<SlabRange>& ranges);

  [[nodiscard]] Partition& partition() const { return *partition_; }
  [[nodiscard]] const std::vector<Slab>& slabs() const { return slabs_; }

  /// Totals over all the slabs.
  [[nodiscard]] Index planeWords() const { return planeWords_; }
  [[nodiscard]] Index groupRecords() const { return groupRecords_; }
  [[nodiscard]] Index marks() const { return marks_; }
  [[nodiscard]] Index ownGroups() const { return ownGroups_; }

  /// The fraction of a run's progress for surveying, or for emitting, one isovalue in `groups`.
  [[nodiscard]] double passProgress(const Job& job, Index groups) const
  {
    return (1 - uploadWeight()) / 2 * job.fractionOf(groups) / static_cast<double>(job.levels());
  }

  /// Uploads the input unless it is already on the device. Call it at the start of every run.
  void load(const Job& job);

  /// Whether the values have yet to be checked for NaNs and infinities. The first survey checks at
  /// no extra cost, but must be repeated if it finds any.
  [[nodiscard]] bool needsScreening() const { return !isScreened_; }
  void finishScreening(const Job& job, bool hasGaps);

  /// Finds each word's value range, so that later surveys read only the words near their surface.
  void findRanges();

  /// Null until findRanges() has been called.
  template <class T>
  [[nodiscard]] const Range<T>* ranges(const Slab& slab) const
  {
    return ranges_ ? reinterpret_cast<Range<T>*>(partition_->address(ranges_) + slab.firstRangeByte)
                   : nullptr;
  }

  template <class T>
  [[nodiscard]] Samples<T> samples(const Slab& slab) const
  {
    const SlabRange& range = slab.range;
    return { partition_->address<T>(slab.values), slab.values.stride,
      range.heldEnd - range.heldBegin,
      range.heldBegin / wordSamples - range.planeBegin * groupWords };
  }

  template <class T>
  [[nodiscard]] Field<T> field(const Slab& slab, const Layout& layout) const
  {
    Field<T> field = layout.hostField<T>();
    field.values = partition_->address<T>(slab.values);
    field.stride = slab.values.stride;
    field.first = slab.range.heldBegin;
    field.flags = partition_->address<std::uint8_t>(slab.sampleFlags);
    field.hasGaps = static_cast<bool>(liveCells_);
    field.geometry.coordinates = partition_->address<double>(slab.coordinates);
    field.geometry.points = partition_->address<void>(slab.points);
    field.geometry.firstPoint = slab.range.heldBegin;
    return field;
  }

  [[nodiscard]] Crossings crossings(
    const Slab& slab, const Layout& layout, const Buffer<Word>& inside) const;

private:
  [[nodiscard]] double uploadWeight() const { return partition_->onHost() ? 0 : 0.6; }
  [[nodiscard]] BitPlane plane(const Slab& slab, const Buffer<Word>& words) const;
  void mirrorInput(const Job& job, double progress);
  void markLiveCells(const Job& job);

  Partition* partition_;
  std::vector<Slab> slabs_;
  Index planeWords_ = 0;
  Index groupRecords_ = 0;
  Index marks_ = 0;
  Index ownGroups_ = 0;

  Mirror cases_;
  Buffer<Word> liveCells_;
  Buffer<std::byte> ranges_;

  /// The missing value of each slab's grid, which `liveCells_` depends on.
  std::vector<std::optional<double>> missingValues_;
  bool isScreened_ = false;
};

} // namespace halvix::contour
