// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/ScatterKernels.h"

#include "halvix/Primitives/Cuda/Selection.cuh"

#include <cub/block/block_scan.cuh>
#include <cuda_pipeline.h>

namespace halvix
{
namespace
{

/// A thread issues this many loads before it uses the first, to saturate the memory bus.
constexpr int loadsInFlight = 8;
constexpr int itemsPerWarp = loadsInFlight * threadsPerWarp;

/// With a few spare labels for items that are dropped.
constexpr Slot mostSharedBins = mostTiledBins + 8;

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

/// The lanes that have the same `bits` lowest bits.
__device__ __forceinline__ unsigned lanesLike(Slot value, int bits)
{
  unsigned same = wholeWarp;
  for (int bit = 0; bit < bits; ++bit)
  {
    const bool isSet = value >> bit & 1U;
    const unsigned lanes = __ballot_sync(wholeWarp, isSet);
    same &= isSet ? lanes : ~lanes;
  }
  return same;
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
      const unsigned sameBin = __ballot_sync(wholeWarp, kept) & lanesLike(bin, kernel.labelBits);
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

constexpr int tileThreads = 512;
constexpr int itemsOfATileThread = tileItems / tileThreads;

template <>
constexpr int cudaBlockThreads<PlaceInTiles> = tileThreads;

template <>
constexpr int cudaBlockThreads<MoveTiles> = tileThreads;

static Index cudaThreads(const PlaceInTiles& /*kernel*/, Index tiles)
{
  return tiles * tileThreads;
}

/// A counting sort of one tile in shared memory. Dropped items all go to the bin after the kept
/// ones.
__device__ __forceinline__ void cudaThread(
  const PlaceInTiles& kernel, Index /*tiles*/, Index /*thread*/)
{
  constexpr int warps = tileThreads / threadsPerWarp;
  constexpr int binsOfAThread = mostTiledBins / tileThreads + 1;
  using Scan = halvix_cccl::cub::BlockScan<int, tileThreads>;
  __shared__ typename Scan::TempStorage scratch;
  __shared__ std::uint16_t starts[mostTiledBins + 1];
  __shared__ Slot shifts[mostTiledBins + 1];
  __shared__ union
  {
    std::uint16_t ofWarps[warps][mostTiledBins + 2];
    Slot sorted[tileItems];
  } shared;
  const int warp = static_cast<int>(threadIdx.x / threadsPerWarp);
  const int lane = static_cast<int>(threadIdx.x % threadsPerWarp);
  const auto dropped = static_cast<int>(kernel.keptBins);
  const Index first = Index{ blockIdx.x } * tileItems;
  const auto itemAt = [&](int step)
  { return (warp * itemsOfATileThread + step) * threadsPerWarp + lane; };

  Slot bins[itemsOfATileThread];
  HALVIX_UNROLL
  for (int step = 0; step < itemsOfATileThread; ++step)
  {
    bins[step] =
      min(first + itemAt(step) < kernel.count ? kernel.labels[first + itemAt(step)] : nowhere,
        kernel.keptBins);
  }
  for (int bin = lane; bin <= dropped; bin += threadsPerWarp)
  {
    shared.ofWarps[warp][bin] = 0;
  }
  int entries[itemsOfATileThread];
  HALVIX_UNROLL
  for (int step = 0; step < itemsOfATileThread; ++step)
  {
    __syncwarp();
    const unsigned sameBin = lanesLike(bins[step], kernel.labelBits);
    entries[step] = shared.ofWarps[warp][bins[step]] + __popc(sameBin & ((1U << lane) - 1));
    __syncwarp();
    if (sameBin >> lane == 1)
    {
      shared.ofWarps[warp][bins[step]] = static_cast<std::uint16_t>(entries[step] + 1);
    }
  }
  __syncthreads();

  int before = 0;
  for (int round = 0; round < binsOfAThread && round * tileThreads <= dropped; ++round)
  {
    const int bin = round * tileThreads + static_cast<int>(threadIdx.x);
    int count = 0;
    for (int other = 0; other < warps && bin <= dropped; ++other)
    {
      const int own = shared.ofWarps[other][bin];
      shared.ofWarps[other][bin] = static_cast<std::uint16_t>(count);
      count += own;
    }
    int start = 0;
    int total = 0;
    Scan(scratch).ExclusiveSum(count, start, total);
    if (bin <= dropped)
    {
      starts[bin] = static_cast<std::uint16_t>(before + start);
      shifts[bin] = bin < dropped && count > 0
        ? kernel.entry(bin, blockIdx.x) + kernel.shifts[bin] - before - start
        : 0;
    }
    before += total;
    __syncthreads();
  }
  HALVIX_UNROLL
  for (int step = 0; step < itemsOfATileThread; ++step)
  {
    entries[step] += starts[bins[step]] + shared.ofWarps[warp][bins[step]];
  }
  __syncthreads();
  HALVIX_UNROLL
  for (int step = 0; step < itemsOfATileThread; ++step)
  {
    shared.sorted[entries[step]] = bins[step] * tileItems + itemAt(step);
  }
  __syncthreads();
  for (int entry = threadIdx.x; entry < tileItems && first + entry < kernel.count;
       entry += tileThreads)
  {
    const Slot bin = shared.sorted[entry] / tileItems;
    kernel.labels[first + entry] = bin < kernel.keptBins ? shifts[bin] + entry : nowhere;
    kernel.inTile[first + entry] = shared.sorted[entry] % tileItems;
  }
}

static Index cudaThreads(const MoveTiles& /*kernel*/, Index items)
{
  return divideUp(items, tileItems) * tileThreads;
}

static Index cudaSharedBytes(const MoveTiles& kernel)
{
  return tileItems * kernel.words * bytesOf<std::uint32_t>;
}

/// Gathering a sorted tile's words from the cache would take several cycles for each load, so the
/// tile is read in order into shared memory, and written from there.
template <int width>
__device__ __forceinline__ void moveTile(const MoveTiles& kernel, Index items)
{
  extern __shared__ std::uint32_t tile[];
  const Index first = Index{ blockIdx.x } * tileItems;
  const auto words = static_cast<unsigned>(std::min<Index>(items - first, tileItems) * width);
  // The places travel beside the words, so that the block waits for memory once.
  const Index ahead = std::min(first + threadIdx.x * itemsOfATileThread, items - 1);
  asm volatile("prefetch.global.L2 [%0];" : : "l"(kernel.to.places + ahead));
  asm volatile("prefetch.global.L2 [%0];" : : "l"(kernel.to.inTile + ahead));
  HALVIX_UNROLL
  for (int step = 0; step < itemsOfATileThread * width; ++step)
  {
    const unsigned word = step * tileThreads + threadIdx.x;
    __pipeline_memcpy_async(tile + word, kernel.from + first * width + min(word, words - 1), 4);
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  for (int batch = 0; batch < width; ++batch)
  {
    Slot places[itemsOfATileThread];
    unsigned sources[itemsOfATileThread];
    const auto wordAt = [&](int step)
    { return (batch * itemsOfATileThread + step) * tileThreads + threadIdx.x; };
    HALVIX_UNROLL
    for (int step = 0; step < itemsOfATileThread; ++step)
    {
      const Index item = first + min(wordAt(step), words - 1) / width;
      places[step] = kernel.to.places[item];
      sources[step] = kernel.to.inTile[item];
    }
    HALVIX_UNROLL
    for (int step = 0; step < itemsOfATileThread; ++step)
    {
      if (wordAt(step) < words && places[step] != nowhere)
      {
        kernel.to.at<std::uint32_t>(places[step], width)[wordAt(step) % width] =
          tile[sources[step] * width + wordAt(step) % width];
      }
    }
  }
}

__device__ __forceinline__ void cudaThread(const MoveTiles& kernel, Index items, Index /*thread*/)
{
  kernel.words == 1     ? moveTile<1>(kernel, items)
    : kernel.words == 2 ? moveTile<2>(kernel, items)
                        : moveTile<3>(kernel, items);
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
HALVIX_LONE_KERNEL(PlaceInTiles)
HALVIX_LONE_KERNEL(MoveTiles)

} // namespace halvix
