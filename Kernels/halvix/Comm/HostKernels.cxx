// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/ScatterKernels.h"

#include "halvix/Primitives/Host/Launch.h"

#include <cstring>

namespace halvix
{

// A chunk's table entries are interleaved with other threads', so each loop works on a copy.

static constexpr Index hostGrain(const CountBins& /*kernel*/)
{
  return 1;
}

static void hostLoop(const CountBins& kernel, Index chunk, Index /*end*/)
{
  std::vector<Slot> counts(kernel.bins);
  for (Index item = chunk * kernel.length; item < kernel.end(chunk); ++item)
  {
    ++counts[kernel.labels[item]];
  }
  for (Slot bin = 0; bin < kernel.bins; ++bin)
  {
    kernel.entry(bin, chunk) = counts[bin];
  }
}

static constexpr Index hostGrain(const PlaceInBins& /*kernel*/)
{
  return 1;
}

static void hostLoop(const PlaceInBins& kernel, Index chunk, Index /*end*/)
{
  std::vector<Slot> next(kernel.keptBins);
  for (Slot bin = 0; bin < kernel.keptBins; ++bin)
  {
    next[bin] = kernel.entry(bin, chunk) + kernel.shifts[bin];
  }
  for (Index item = chunk * kernel.length; item < kernel.end(chunk); ++item)
  {
    const Slot bin = kernel.labels[item];
    kernel.labels[item] = bin < kernel.keptBins ? next[bin]++ : nowhere;
  }
}

template <class Word>
constexpr Index hostGrain(const MoveItems<Word>& /*kernel*/)
{
  return 32 * KiB;
}

template <class Word>
void hostLoop(const MoveItems<Word>& kernel, Index begin, Index end)
{
  const auto withWords = [&](int words)
  {
    MoveItems<Word> fixed = kernel;
    fixed.words = words;
    for (Index item = begin; item < end; ++item)
    {
      fixed(item);
    }
  };
  // Scalars and vectors get loops of their own, with the copy unrolled.
  if (kernel.words == 1)
  {
    withWords(1);
  }
  else
  {
    kernel.words == 3 ? withWords(3) : withWords(kernel.words);
  }
}

HALVIX_SCATTER_KERNELS

} // namespace halvix
