// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"

namespace halvix::contour
{

/// One bit for each of 64 consecutive samples (grid points). Words continue across rows and planes,
/// so that no bits are wasted whatever the grid's shape.
using Word = std::uint64_t;

constexpr int wordSamples = 64;
constexpr Word allBits = ~Word{ 0 };

/// A group is 32 consecutive words, one for each thread of a warp. Output is counted, and work is
/// split, in whole groups.
constexpr int groupWords = 32;
constexpr Index groupSamples = Index{ groupWords } * wordSamples;

HALVIX_PORTABLE int bitOf(Word word, int bit)
{
  return static_cast<int>(word >> bit & 1);
}

/// The bits below position `end`, which may lie outside the word.
HALVIX_PORTABLE Word bitsBelow(Index end)
{
  if (end <= 0)
  {
    return 0;
  }
  return end >= wordSamples ? allBits : (Word{ 1 } << end) - 1;
}

/// A bit array with one bit per sample, starting at `firstSample`, which is a multiple of 64.
struct BitPlane
{
  const Word* words = nullptr;
  Index firstSample = 0;

  [[nodiscard]] HALVIX_PORTABLE const Word* wordOf(Index sample) const
  {
    return words + ((sample - firstSample) >> 6);
  }

  /// The bits of the 64 samples from `sample` on. Always reads two words.
  [[nodiscard]] HALVIX_PORTABLE Word from(Index sample) const
  {
    const Word* word = wordOf(sample);
    const int shift = static_cast<int>(sample & 63);
    return word[0] >> shift | word[1] << 1 << (63 - shift);
  }
};

/// Divides numbers below 2^52 by multiplying. A GPU has no instruction for integer division.
class Divisor
{
public:
  explicit Divisor(Index value = 1)
    : value_(value)
    , inverse_(1 / static_cast<double>(value))
  {
  }

  [[nodiscard]] HALVIX_PORTABLE Index quotientOf(Index number) const
  {
    const auto guess = static_cast<Index>(static_cast<double>(number) * inverse_);
    const Index rest = number - guess * value_;
    return guess + (rest >= value_ ? 1 : 0) - (rest < 0 ? 1 : 0);
  }

  [[nodiscard]] HALVIX_PORTABLE Index remainderOf(Index number) const
  {
    return number - quotientOf(number) * value_;
  }

private:
  Index value_;
  double inverse_;
};

/// A sample's linear index, and its index along each axis.
struct Site
{
  Index sample;
  Index along[3];
};

/// An edge's key is 4 * sample + axis, where `sample` is the edge's lower end. A key with this
/// value as its axis stands for the sample itself.
constexpr int noAxis = 3;

HALVIX_PORTABLE Index edgeKey(Index sample, int axis)
{
  return sample * 4 + axis;
}

/// A grid's topology. In a flat (2D) grid the axis of size 1 comes last and has stride 0. A cell's
/// upper corners then equal its lower ones, so the 3D kernels produce lines without change.
///
/// A cell is identified by its first sample. Corner c is at offset (c & 1, c >> 1 & 1, c >> 2).
struct Lattice
{
  Index size[3] = { 1, 1, 1 };
  Index stride[4] = {};
  Index samples = 0;
  Divisor byRow;
  Divisor byPlane;

  Lattice() = default;

  Lattice(Index size0, Index size1, Index size2)
    : size{ size0, size1, size2 }
    , stride{ 1, size0, size2 > 1 ? size0 * size1 : 0, 0 }
    , samples(size0 * size1 * size2)
    , byRow(size0)
    , byPlane(size0 * size1)
  {
  }

  [[nodiscard]] HALVIX_PORTABLE bool isFlat() const { return stride[2] == 0; }
  [[nodiscard]] HALVIX_PORTABLE int dimensions() const { return isFlat() ? 2 : 3; }
  [[nodiscard]] Index groups() const { return divideUp(samples, groupSamples); }

  /// The greatest distance, in groups, from a cell's first corner to its last.
  [[nodiscard]] Index reach() const { return divideUp(cornerOffset(7), groupSamples); }

  [[nodiscard]] HALVIX_PORTABLE Index cornerOffset(int corner) const
  {
    return (corner & 1) + (corner >> 1 & 1) * stride[1] + (corner >> 2) * stride[2];
  }

  [[nodiscard]] HALVIX_PORTABLE Site siteOf(Index sample) const
  {
    const Index plane = byPlane.quotientOf(sample);
    const Index inPlane = sample - plane * size[0] * size[1];
    const Index row = byRow.quotientOf(inPlane);
    return { sample, { inPlane - row * size[0], row, plane } };
  }

  [[nodiscard]] HALVIX_PORTABLE Site moved(const Site& site, int axis, Index steps) const
  {
    // Indexing by `axis` would move the site out of a GPU's registers, and a CPU would mispredict a
    // branch on `axis`.
    const int bit = 1 << axis;
    return { site.sample + steps * stride[axis],
      { site.along[0] + steps * (bit & 1), site.along[1] + steps * (bit >> 1 & 1),
        site.along[2] + steps * (bit >> 2 & 1) } };
  }

  /// How many cells start before `sample`: for a cell's first sample, that cell's id.
  [[nodiscard]] HALVIX_PORTABLE Index cellsBefore(Index sample) const
  {
    const Site site = siteOf(sample);
    const Index rowCells = size[0] - 1;
    const Index planeCells = rowCells * (size[1] - 1);
    const Index planes = isFlat() ? 1 : size[2] - 1;
    if (site.along[2] >= planes)
    {
      return planes * planeCells;
    }
    return site.along[2] * planeCells + site.along[1] * rowCells +
      (site.along[1] < size[1] - 1 ? site.along[0] : 0);
  }

  /// A mask of the 64 samples from `first` on that exist and have a next neighbour along `axis`.
  [[nodiscard]] HALVIX_PORTABLE Word haveNext(Index first, int axis) const
  {
    if (axis == 2)
    {
      return bitsBelow(samples - stride[2] - first);
    }
    const Index period = stride[axis] * size[axis];
    const Index phase = (axis == 0 ? byRow : byPlane).remainderOf(first);
    Word kept = bitsBelow(samples - first);
    for (Index last = period - stride[axis] - phase; last < wordSamples; last += period)
    {
      kept &= ~bitsBelow(last + stride[axis]) | bitsBelow(last);
    }
    return kept;
  }
};

} // namespace halvix::contour
