// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Arrangement.h"

namespace halvix::contour
{

/// Views of all that a block has on some box of samples, in host memory and in the indices of its
/// group. The flags of cells are those of BlockHalo, and that of a hidden sample is 1.
class BlockArrays
{
public:
  enum Role
  {
    Values,
    SampleFlags,
    CellFlags,
    X,
    Y,
    Z,
    RoleCount
  };

  /// Views the block itself. `memory` gets the owners of what had to be converted.
  BlockArrays(
    const BlockOutline& block, const GridBlock& source, std::vector<std::shared_ptr<void>>& memory);

  /// Lays the arrays out in memory of packedBytes(), without touching that.
  BlockArrays(const BlockOutline& block, const Extent& samples, std::byte* packed);

  static Index packedBytes(const BlockOutline& block, const Extent& samples);

  [[nodiscard]] const Extent& samples() const { return samples_; }
  [[nodiscard]] const ArrayView& operator[](int role) const { return views_[role]; }

  /// The value for a sample, or for the cell that starts there.
  [[nodiscard]] double at(int role, const Place& place) const;

  /// These three write to the arrays, which must be packed ones.
  void markAllAbsent() const;
  void copyFrom(const BlockArrays& source, const Extent& samples) const;
  void skipAllCellsBut(const BlockArrays& own) const;

private:
  const BlockOutline* block_;
  Extent samples_;
  std::array<ArrayView, RoleCount> views_{};
};

} // namespace halvix::contour
