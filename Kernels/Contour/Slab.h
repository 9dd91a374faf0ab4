#pragma once

#include "halvix/Contour/Plan.h"
#include "halvix/Runtime/Partition.h"

namespace halvix::contour
{

/// One slab's input on its partition, and what is derived from it for all isovalues.
class Slab
{
public:
  Slab(Partition& partition, const SlabRange& range)
    : partition_(&partition)
    , range_(range)
  {
  }

  [[nodiscard]] Partition& partition() const { return *partition_; }
  [[nodiscard]] const SlabRange& range() const { return range_; }

  /// Uploads what is not there yet. Call it at the start of every run.
  void load(const Layout& layout, double progress);

  /// Whether the values may have NaNs or infinities that no mask covers. Looking for them is
  /// free during the first survey, which must be repeated if there are some.
  [[nodiscard]] bool needsScreening() const { return !screened_; }
  void finishScreening(const Layout& layout, bool sawNonFinite);

  template <class T>
  [[nodiscard]] Field<T> field(const Layout& layout) const
  {
    Field<T> field = layout.hostField<T>();
    field.values = addressOf<T>(values_);
    field.stride = values_.stride;
    field.first = range_.heldBegin;
    field.flags = addressOf<std::uint8_t>(sampleFlags_);
    field.hasGaps = static_cast<bool>(liveCells_);
    field.geometry.coordinates = addressOf<double>(coordinates_);
    field.geometry.points = addressOf<void>(points_);
    field.geometry.firstPoint = range_.heldBegin;
    return field;
  }

  [[nodiscard]] BitPlane plane(const Buffer<Word>& words) const
  {
    return { partition_->address(words), range_.planeBegin * groupSamples };
  }

  [[nodiscard]] BitPlane liveCells() const { return plane(liveCells_); }

private:
  template <class T>
  [[nodiscard]] const T* addressOf(const Mirror& mirror) const
  {
    return static_cast<const T*>(static_cast<const void*>(partition_->address(mirror.bytes)));
  }

  void markLiveCells(const Layout& layout);

  Partition* partition_;
  SlabRange range_;
  bool loaded_ = false;
  Mirror values_;
  Mirror sampleFlags_;
  Mirror coordinates_;
  Mirror points_;

  bool screened_ = false;
  std::optional<double> screenedFor_;
  Buffer<Word> liveCells_;
};

} // namespace halvix::contour
