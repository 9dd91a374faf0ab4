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

} // namespace halvix::contour
