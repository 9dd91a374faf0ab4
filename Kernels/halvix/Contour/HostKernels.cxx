// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/KernelList.h"
#include "halvix/Primitives/Host/Launch.h"

#include <algorithm>
#include <cstring>

namespace halvix::contour
{
namespace
{

/// Compares into bytes and then packs them, since compilers do not vectorise comparing into bits.
template <class T, class Count, class Stride>
Word packWord(const T* values, Count count, Stride stride, T threshold, unsigned& nonFinite)
{
  alignas(wordSamples) std::uint8_t bytes[wordSamples] = {};
  for (Index index = 0; index < count; ++index)
  {
    const T value = values[index * stride];
    bytes[index] = value >= threshold ? 1 : 0;
    nonFinite |= isNonFinite(value) ? 1 : 0;
  }
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  constexpr Word lowBitsToTopByte = 0x0102040810204080;
  Word word = 0;
  for (int byte = 0; byte < wordSamples; byte += 8)
  {
    Word eight = 0;
    std::memcpy(&eight, &bytes[byte], sizeof eight);
    word |= eight * lowBitsToTopByte >> 56 << byte;
  }
  return word;
}

/// Keeps one range per SIMD lane, since compilers do not vectorise a reduction to a single range.
template <class T>
Range<T> rangeOfWord(const T* values)
{
  constexpr int lanes = 8;
  T lows[lanes];
  T highs[lanes];
  std::fill_n(&lows[0], lanes, Range<T>().low);
  std::fill_n(&highs[0], lanes, Range<T>().high);
  for (int first = 0; first < wordSamples; first += lanes)
  {
    HALVIX_ACROSS_LANES
    for (int lane = 0; lane < lanes; ++lane)
    {
      const T value = values[first + lane];
      lows[lane] = value < lows[lane] ? value : lows[lane];
      highs[lane] = value > highs[lane] ? value : highs[lane];
    }
  }
  Range<T> range;
  for (int lane = 0; lane < lanes; ++lane)
  {
    range.merge(lows[lane], highs[lane]);
  }
  return range;
}

// The hardware's own prefetching stops at every page.
constexpr Index prefetchBytes = 2 * KiB;

template <class T>
void prefetchWord(const T* values)
{
  for (Index line = 0; line < bytesOf<T>; ++line)
  {
    __builtin_prefetch(reinterpret_cast<const char*>(values) + line * 64);
  }
}

template <Index Value>
using Constant = std::integral_constant<Index, Value>;

} // namespace

template <class T>
void hostLoop(const FindRanges<T>& find, Index begin, Index end)
{
  for (Index word = begin; word < end; ++word)
  {
    const Index first = find.firstOf(word);
    Range<T> range;
    if (find.stride == 1 && first >= 0 && first + wordSamples <= find.count)
    {
      prefetchWord(find.values + first + prefetchBytes / bytesOf<T>);
      range = rangeOfWord(find.values + first);
    }
    else
    {
      for (Index sample = first; sample < first + wordSamples && find.holds(sample); ++sample)
      {
        range.merge(find.values[sample * find.stride], find.values[sample * find.stride]);
      }
    }
    find.ranges[word] = range;
  }
}

template <class T>
void hostLoop(const PackInside<T>& pack, Index begin, Index end)
{
  // With ranges most words are skipped, so the prefetch must look further ahead.
  const Index ahead = (pack.ranges ? 8 : 1) * prefetchBytes / bytesOf<T> / wordSamples;
  unsigned nonFinite = 0;
  for (Index word = begin; word < end; ++word)
  {
    const Index first = pack.firstOf(word);
    if (!pack.ranges || (word + ahead < end && pack.ranges[word + ahead].straddles(pack.threshold)))
    {
      prefetchWord(pack.values + pack.firstOf(word + ahead));
    }
    if (pack.ranges && !pack.ranges[word].straddles(pack.threshold))
    {
      pack.inside[word] = pack.ranges[word].inside(pack.threshold);
      continue;
    }
    const Index count = std::min<Index>(pack.count - first, wordSamples);
    if (first < 0 || count <= 0)
    {
      pack.inside[word] = 0;
      continue;
    }
    const T* values = pack.values + first * pack.stride;
    if (count < wordSamples || pack.stride != 1)
    {
      pack.inside[word] = packWord(values, count, pack.stride, pack.threshold, nonFinite);
      continue;
    }
    pack.inside[word] =
      packWord(values, Constant<wordSamples>(), Constant<1>(), pack.threshold, nonFinite);
  }
  if (nonFinite != 0 && pack.sawNonFinite)
  {
    __atomic_store_n(pack.sawNonFinite, 1, __ATOMIC_RELAXED);
  }
}

template <class T>
void hostLoop(const PlaceVertices<T>& place, Index begin, Index end)
{
  const auto loop = [&](const PlaceVertices<T>& known)
  {
    const Field<T>& field = known.field;
    const Index plane = field.lattice.stride[2] * field.stride * bytesOf<T>;
    const Index row = field.lattice.stride[1] * field.stride * bytesOf<T>;
    for (Index vertex = begin; vertex < end; ++vertex)
    {
      // Prefetch the rows that a later vertex's gradient reads, except those that earlier vertices
      // have already brought into the cache.
      constexpr Index lookAhead = 16;
      const Index sample = known.edges[std::min(vertex + lookAhead, end - 1)] >> 2;
      const char* centre =
        reinterpret_cast<const char*>(&field.values[(sample - field.first) * field.stride]);
      for (const Index offset : { row - plane, 2 * row, row + plane, 2 * plane })
      {
        __builtin_prefetch(centre + offset);
      }
      known(vertex);
    }
  };
  const Field<T>& field = place.field;
  if (field.hasGaps || field.geometry.points || field.geometry.coordinates || place.avoidSamples)
  {
    loop(place);
    return;
  }
  // Setting these to constants lets the compiler drop the branches for gaps, non-uniform grids and
  // AvoidSamples from this copy of the loop.
  PlaceVertices<T> plain = place;
  plain.field.hasGaps = false;
  plain.field.geometry.points = nullptr;
  plain.field.geometry.coordinates = nullptr;
  plain.avoidSamples = false;
  loop(plain);
}

constexpr Index hostGrain(const CountGroups& /*kernel*/)
{
  return 128;
}

constexpr Index hostGrain(const ListGroups& /*kernel*/)
{
  return 64;
}

} // namespace halvix::contour

namespace halvix
{
HALVIX_CONTOUR_KERNELS
} // namespace halvix
