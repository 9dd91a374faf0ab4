// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/ScatterKernels.h"

#include "halvix/Primitives/Cuda/Selection.cuh"

namespace halvix
{
namespace
{

/// A thread issues this many loads before it uses the first, to saturate the memory bus.
constexpr int loadsInFlight = 8;
constexpr int itemsPerWarp = loadsInFlight * threadsPerWarp;

constexpr Slot mostSharedBins = 512;

/// Fewer items than this, as in a halo, are moved fastest with one thread for each item.
constexpr Index fewItems = 32 * KiB;

/// A warp's counters for its chunk: in shared memory if they fit, else the table's own entries.
class Counters
{
public:
  __device__ Counters(const BinChunks& chunks, Index chunk)
    : shared_(chunks.bins <= mostSharedBins)
  {
    __shared__ Slot ofWarps[threadsPerBlock / threadsPerWarp][mostSharedBins];
    first_ = shared_ ? ofWarps[threadIdx.x / threadsPerWarp] : &chunks.entry(0, chunk);
    stride_ = shared_ ? 1 : chunks.chunks;
  }

  [[nodiscard]] __device__ bool areShared() const { return shared_; }
  __device__ Slot& operator[](Slot bin) const { return first_[bin * stride_]; }

private:
  bool shared_;
  Slot* first_;
  Index stride_;
};

/// Calls `visit(item, label)` on all lanes for a chunk's items, 32 at a time and in order. Lanes
/// past its end have the label `nowhere`.
template <class Visit>
__device__ __forceinline__ void forEachLabel(
  const BinChunks& chunks, Index chunk, int lane, const Visit& visit)
{
  const Index end = chunks.end(chunk);
  for (Index first = chunk * chunks.length; first < end; first += itemsPerWarp)
  {
    Slot labels[loadsInFlight];
    HALVIX_UNROLL
    for (int step = 0; step < loadsInFlight; ++step)
    {
      const Index item = first + step * threadsPerWarp + lane;
      labels[step] = item < end ? chunks.labels[item] : nowhere;
    }
    HALVIX_UNROLL
    for (int step = 0; step < loadsInFlight; ++step)
    {
      visit(first + step * threadsPerWarp + lane, labels[step]);
    }
  }
}

/// A tile's destinations in sorted order, and for each the index within the tile of its item.
struct TileOrder
{
  Slot places[tileItems];
  std::uint8_t itemInTile[tileItems];
};

/// Lane b of the warp keeps the counts of bin b. Dropped items all go to bin `keptBins`.
__device__ __forceinline__ void placeInTiles(const PlaceInBins& kernel, Index chunk, int lane)
{
  static_assert(tileItems == itemsPerWarp && mostTiledBins < threadsPerWarp);
  // Sort in shared memory, since scattered writes to global memory would take most of the time.
  __shared__ TileOrder ofWarps[threadsPerBlock / threadsPerWarp];
  TileOrder& sorted = ofWarps[threadIdx.x / threadsPerWarp];
  unsigned flips[bitsFor(threadsPerWarp)];
  HALVIX_UNROLL
  for (int bit = 0; bit < bitsFor(threadsPerWarp); ++bit)
  {
    flips[bit] = lane >> bit & 1 ? 0 : wholeWarp;
  }
  const Index end = kernel.end(chunk);
  Slot next = lane < kernel.keptBins ? kernel.entry(lane, chunk) + kernel.shifts[lane] : 0;
  for (Index first = chunk * kernel.length; first < end; first += tileItems)
  {
    Slot bins[loadsInFlight];
    HALVIX_UNROLL
    for (int step = 0; step < loadsInFlight; ++step)
    {
      const Index item = first + step * threadsPerWarp + lane;
      bins[step] = min(item < end ? kernel.labels[item] : nowhere, kernel.keptBins);
    }
    Slot ranks[loadsInFlight];
    Slot count = 0;
    HALVIX_UNROLL
    for (int step = 0; step < loadsInFlight; ++step)
    {
      unsigned inOwnBin = wholeWarp;
      HALVIX_UNROLL
      for (int bit = 0; bit < bitsFor(threadsPerWarp); ++bit)
      {
        inOwnBin &= __ballot_sync(wholeWarp, bins[step] & 1U << bit) ^ flips[bit];
      }
      const unsigned sameBin = __shfl_sync(wholeWarp, inOwnBin, bins[step]);
      ranks[step] =
        __shfl_sync(wholeWarp, count, bins[step]) + __popc(sameBin & ((1U << lane) - 1));
      count += __popc(inOwnBin);
    }
    Slot inclusiveCount = count;
    HALVIX_UNROLL
    for (int distance = 1; distance < threadsPerWarp; distance *= 2)
    {
      const Slot earlier = __shfl_up_sync(wholeWarp, inclusiveCount, distance);
      inclusiveCount += lane >= distance ? earlier : 0;
    }
    __syncwarp();
    HALVIX_UNROLL
    for (int step = 0; step < loadsInFlight; ++step)
    {
      const Slot entry = __shfl_sync(wholeWarp, inclusiveCount - count, bins[step]) + ranks[step];
      const Slot place = __shfl_sync(wholeWarp, next, bins[step]) + ranks[step];
      sorted.places[entry] = bins[step] < kernel.keptBins ? place : nowhere;
      sorted.itemInTile[entry] = static_cast<std::uint8_t>(step * threadsPerWarp + lane);
    }
    __syncwarp();
    HALVIX_UNROLL
    for (int step = 0; step < loadsInFlight; ++step)
    {
      if (const int entry = step * threadsPerWarp + lane; first + entry < end)
      {
        kernel.labels[first + entry] = sorted.places[entry];
        kernel.inTile[first + entry] = sorted.itemInTile[entry];
      }
    }
    next += count;
  }
}

} // namespace

static Index cudaThreads(const CountBins& /*kernel*/, Index chunks)
{
  return chunks * threadsPerWarp;
}

__device__ __forceinline__ void cudaThread(const CountBins& kernel, Index chunks, Index thread)
{
  const Index chunk = thread / threadsPerWarp;
  const int lane = static_cast<int>(thread % threadsPerWarp);
  if (chunk >= chunks)
  {
    return;
  }
  const Counters counts(kernel, chunk);
  for (Slot bin = lane; counts.areShared() && bin < kernel.bins; bin += threadsPerWarp)
  {
    counts[bin] = 0;
  }
  __syncwarp();
  forEachLabel(kernel, chunk, lane,
    [&](Index /*item*/, Slot bin)
    {
      if (bin != nowhere)
      {
        atomicAdd(&counts[bin], 1);
      }
    });
  __syncwarp();
  for (Slot bin = lane; counts.areShared() && bin < kernel.bins; bin += threadsPerWarp)
  {
    kernel.entry(bin, chunk) = counts[bin];
  }
}

static Index cudaThreads(const PlaceInBins& /*kernel*/, Index chunks)
{
  return chunks * threadsPerWarp;
}

__device__ __forceinline__ void cudaThread(const PlaceInBins& kernel, Index chunks, Index thread)
{
  const Index chunk = thread / threadsPerWarp;
  const int lane = static_cast<int>(thread % threadsPerWarp);
  if (chunk >= chunks)
  {
    return;
  }
  if (kernel.inTile)
  {
    placeInTiles(kernel, chunk, lane);
    return;
  }
  const Counters next(kernel, chunk);
  for (Slot bin = lane; bin < kernel.keptBins; bin += threadsPerWarp)
  {
    next[bin] = kernel.entry(bin, chunk) + kernel.shifts[bin];
  }
  __syncwarp();
  forEachLabel(kernel, chunk, lane,
    [&](Index item, Slot bin)
    {
      const bool kept = bin < kernel.keptBins;
      unsigned sameBin = __ballot_sync(wholeWarp, kept);
      for (int bit = 0; bit < kernel.labelBits; ++bit)
      {
        const bool isSet = bin >> bit & 1U;
        const unsigned lanes = __ballot_sync(wholeWarp, isSet);
        sameBin &= isSet ? lanes : ~lanes;
      }
      const Slot place = kept ? next[bin] + __popc(sameBin & ((1U << lane) - 1)) : nowhere;
      __syncwarp();
      if (kept && sameBin >> lane == 1)
      {
        next[bin] = place + 1;
      }
      __syncwarp();
      if (bin != nowhere)
      {
        kernel.labels[item] = place;
      }
    });
}

template <class Word>
Index cudaThreads(const MoveItems<Word>& /*kernel*/, Index items)
{
  return items < fewItems ? items : divideUp(items, itemsPerWarp) * threadsPerWarp;
}

/// Neighbouring lanes take neighbouring words, so that reads coalesce for items of any width.
template <class Word>
__device__ __forceinline__ void moveWords(
  MoveItems<Word> kernel, int width, Index items, Index thread)
{
  kernel.words = width;
  const Index first = thread / threadsPerWarp * itemsPerWarp;
  const int count = static_cast<int>(std::min<Index>(items - first, itemsPerWarp));
  const int lane = static_cast<int>(thread % threadsPerWarp);
  const int itemsPerStep = threadsPerWarp / kernel.words;
  const int wordsPerStep = threadsPerWarp % kernel.words;
  int item = lane / kernel.words;
  int word = lane % kernel.words;
  while (item < count)
  {
    Slot places[loadsInFlight];
    int words[loadsInFlight];
    Word values[loadsInFlight];
    HALVIX_UNROLL
    for (int step = 0; step < loadsInFlight; ++step)
    {
      places[step] = item < count ? kernel.to.placeOf(first + item) : nowhere;
      values[step] = item < count ? kernel.read(first + item, word) : Word{};
      words[step] = word;
      word += wordsPerStep;
      item += itemsPerStep + (word >= kernel.words ? 1 : 0);
      word -= word >= kernel.words ? kernel.words : 0;
    }
    HALVIX_UNROLL
    for (int step = 0; step < loadsInFlight; ++step)
    {
      if (places[step] != nowhere)
      {
        kernel.to.template at<Word>(places[step], kernel.words)[words[step]] = values[step];
      }
    }
  }
}

/// Holds three floats or one double for each item.
template <class Word>
struct Tile : TileOrder
{
  Word values[tileItems * (sizeof(Word) == 8 ? 1 : 3)];
};

/// Moves items that are contiguous in the source. Gathering a sorted tile's words from the cache
/// would take several cycles for each load, so the tile is read in source order into shared memory,
/// and written from there.
template <int width, class Word>
__device__ __forceinline__ void moveTile(
  const MoveItems<Word>& kernel, Tile<Word>& tile, Index items, Index thread)
{
  const Index first = thread / threadsPerWarp * tileItems;
  const int count = static_cast<int>(std::min<Index>(items - first, tileItems));
  const int lane = static_cast<int>(thread % threadsPerWarp);
  const Word* const from = kernel.from + first * width;

  Word values[loadsInFlight * width];
  Slot places[loadsInFlight];
  std::uint8_t itemInTile[loadsInFlight];
  HALVIX_UNROLL
  for (int step = 0; step < loadsInFlight * width; ++step)
  {
    const int index = step * threadsPerWarp + lane;
    values[step] = index < count * width ? from[index] : Word{};
    if (step < loadsInFlight)
    {
      places[step] = index < count ? kernel.to.placeOf(first + index) : nowhere;
      itemInTile[step] =
        index < count && kernel.to.inTile ? kernel.to.inTile[first + index] : index;
    }
  }
  HALVIX_UNROLL
  for (int step = 0; step < loadsInFlight * width; ++step)
  {
    const int index = step * threadsPerWarp + lane;
    tile.values[index] = values[step];
    if (step < loadsInFlight)
    {
      tile.places[index] = places[step];
      tile.itemInTile[index] = itemInTile[step];
    }
  }
  __syncwarp();
  HALVIX_UNROLL
  for (int step = 0; step < loadsInFlight * width; ++step)
  {
    const unsigned index = step * threadsPerWarp + lane;
    if (const Slot place = tile.places[index / width]; place != nowhere)
    {
      kernel.to.template at<Word>(place, width)[index % width] =
        tile.values[tile.itemInTile[index / width] * width + index % width];
    }
  }
}

template <class Word>
__device__ __forceinline__ void cudaThread(const MoveItems<Word>& kernel, Index items, Index thread)
{
  if (items < fewItems)
  {
    if (thread < items)
    {
      kernel(thread);
    }
    return;
  }
  const bool inARow = kernel.from && !kernel.sources;
  __shared__ Tile<Word> tiles[threadsPerBlock / threadsPerWarp];
  Tile<Word>& tile = tiles[threadIdx.x / threadsPerWarp];
  if (inARow && kernel.words == 1)
  {
    moveTile<1>(kernel, tile, items, thread);
    return;
  }
  if constexpr (sizeof(Word) == 4)
  {
    if (inARow && kernel.words == 3)
    {
      moveTile<3>(kernel, tile, items, thread);
      return;
    }
  }
  // Scalars and vectors get loops of their own, with little arithmetic for each word.
  if (kernel.words == 1)
  {
    moveWords(kernel, 1, items, thread);
  }
  else
  {
    kernel.words == 3 ? moveWords(kernel, 3, items, thread)
                      : moveWords(kernel, kernel.words, items, thread);
  }
}

HALVIX_SCATTER_KERNELS

} // namespace halvix
