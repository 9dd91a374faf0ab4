// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Crossings.h"
#include "halvix/Contour/Field.h"

/// The kernels of a survey, which finds and counts a surface without writing it. Only FindRanges,
/// PackInside and MarkUsable read the sample values.
namespace halvix::contour
{

/// The range of one word's values. NaNs are ignored, since their inside bits are never used.
template <class T>
struct alignas(2 * sizeof(T)) Range
{
  T low = std::numeric_limits<T>::max();
  T high = std::numeric_limits<T>::lowest();

  HALVIX_PORTABLE void merge(T otherLow, T otherHigh)
  {
    low = otherLow < low ? otherLow : low;
    high = otherHigh > high ? otherHigh : high;
  }

  [[nodiscard]] HALVIX_PORTABLE bool straddles(T threshold) const
  {
    return low < threshold && high >= threshold;
  }

  /// The word's inside bits. Valid only if the range does not straddle the threshold.
  [[nodiscard]] HALVIX_PORTABLE Word inside(T threshold) const
  {
    return high < threshold ? 0 : allBits;
  }
};

/// A slab's values, addressed by the word indices of its bit planes.
template <class T>
struct Samples
{
  const T* values;
  Index stride;
  Index count;

  /// The number of words before the one that holds values[0]. More padding may follow the values.
  Index paddingWords;

  [[nodiscard]] HALVIX_PORTABLE Index firstOf(Index word) const
  {
    return (word - paddingWords) * wordSamples;
  }

  [[nodiscard]] HALVIX_PORTABLE bool holds(Index sample) const
  {
    return sample >= 0 && sample < count;
  }
};

// FindRanges and PackInside read the whole volume, so each backend has its own loops for them.

/// For each word: the range of its values.
template <class T>
struct FindRanges : Samples<T>
{
  Range<T>* ranges;
};

/// For each word: which samples are inside.
template <class T>
struct PackInside : Samples<T>
{
  /// If given, only the words that straddle the threshold are read.
  const Range<T>* ranges;

  T threshold;
  Word* inside;

  /// If given, set to 1 when a value is NaN or infinite.
  int* sawNonFinite;
};

template <class T>
HALVIX_PORTABLE bool isNonFinite([[maybe_unused]] T value)
{
  if constexpr (std::is_floating_point_v<T>)
  {
    return !(std::abs(value) <= std::numeric_limits<T>::max());
  }
  return false;
}

/// For each word: which samples are usable.
template <class T>
struct MarkUsable
{
  Field<T> field;
  Index firstSample;
  Index heldEnd;
  Word* usable;

  HALVIX_PORTABLE void operator()(Index word) const
  {
    const Index first = firstSample + word * wordSamples;
    Word bits = 0;
    for (int bit = 0; bit < wordSamples && first >= field.first && first + bit < heldEnd; ++bit)
    {
      bits |= static_cast<Word>(field.isUsable(first + bit)) << bit;
    }
    usable[word] = bits;
  }
};

/// For each word: which cells exist, have eight usable corners and are not flagged.
struct MarkLiveCells
{
  Lattice lattice;
  BitPlane usable;

  /// Cells that start at or after this sample are not needed, and their corners are not in memory.
  Index endSample;

  const std::uint8_t* flags;
  Index firstFlaggedCell;
  std::uint8_t skippedMask;
  Word* live;

  HALVIX_PORTABLE void operator()(Index word) const
  {
    const Index first = usable.firstSample + word * wordSamples;
    live[word] = first >= 0 && first < endSample ? liveFrom(first) : 0;
  }

  [[nodiscard]] HALVIX_PORTABLE Word liveFrom(Index first) const
  {
    Word cells =
      lattice.haveNext(first, 0) & lattice.haveNext(first, 1) & lattice.haveNext(first, 2);
    if (flags && cells != 0)
    {
      const std::uint8_t* flag = flags + (lattice.cellsBefore(first) - firstFlaggedCell);
      for (Word rest = cells; rest != 0; rest &= rest - 1)
      {
        cells &= (*flag++ & skippedMask) != 0 ? ~(rest & -rest) : allBits;
      }
    }
    for (int corner = 0; corner < 8; ++corner)
    {
      cells &= usable.from(first + lattice.cornerOffset(corner));
    }
    return cells;
  }
};

/// For each group: which words produce output, and how much. Launch it with one more index than
/// there are groups: the extra entry receives the total of the scan that follows.
struct CountGroups
{
  Crossings crossings;
  Index firstGroup;
  Index groups;
  std::uint32_t* activeWords;
  Counts* counts;

  HALVIX_PORTABLE void operator()(Index group) const
  {
    const Index first = (firstGroup + group) * groupSamples;
    Word candidates = 0;
    if (group < groups)
    {
      for (Word word = 0; word < groupWords; ++word)
      {
        candidates |= static_cast<Word>(crossings.mayCross(first, static_cast<int>(word))) << word;
      }
    }
    std::uint32_t active = 0;
    Counts sum;
    for (; candidates != 0; candidates &= candidates - 1)
    {
      const int word = lowestBit(candidates);
      const Counts found = crossings.count(crossings.at(first + Index{ word } * wordSamples));
      active |= static_cast<std::uint32_t>(found.words) << word;
      sum = sum + found;
    }
    activeWords[group] = active;
    counts[group] = sum;
  }
};

/// Marks are the groups at which the host reads back the scanned counts, so that it can cut the
/// output into chunks. They are `step` groups apart, with one more at the end of the slab's own
/// groups and one at the end of the groups that it numbers (see SlabRange).
struct Marks
{
  Index step;
  Index ownGroups;
  Index numberedGroups;

  [[nodiscard]] HALVIX_PORTABLE Index lastOwn() const { return divideUp(ownGroups, step); }

  [[nodiscard]] Index size() const
  {
    return lastOwn() + divideUp(numberedGroups - ownGroups, step) + 1;
  }

  [[nodiscard]] HALVIX_PORTABLE Index groupOf(Index mark) const
  {
    const Index group = mark < lastOwn() ? mark * step : ownGroups + (mark - lastOwn()) * step;
    return group < numberedGroups ? group : numberedGroups;
  }
};

/// For each mark: the scanned counts of all groups before it.
struct GatherMarks
{
  Marks marks;
  const Counts* before;
  Counts* gathered;

  HALVIX_PORTABLE void operator()(Index mark) const
  {
    gathered[mark] = before[marks.groupOf(mark)];
  }
};

} // namespace halvix::contour
