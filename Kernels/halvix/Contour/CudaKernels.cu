// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/KernelList.h"
#include "halvix/Primitives/Cuda/Launch.cuh"

namespace halvix::contour
{
namespace
{

static_assert(groupWords == threadsPerWarp);

/// The widest load that a thread can make.
template <class T>
struct alignas(16) Packet
{
  static constexpr int size = 16 / sizeof(T);
  T values[size];
};

// This keeps enough loads in flight to saturate the memory bandwidth.
constexpr int packetsPerThread = 4;

/// An inclusive warp scan: the counts of this lane's word and of the group's earlier words.
__device__ Counts sumThroughLane(const Counts& own, unsigned activeWords, int lane)
{
  // A group has at most 6144 vertices and 10240 primitives, so one register holds both.
  auto both = static_cast<unsigned>(own.vertices | own.primitives << 16);
  for (int distance = 1; distance < threadsPerWarp; distance *= 2)
  {
    const unsigned lower = __shfl_up_sync(wholeWarp, both, distance);
    both += lane >= distance ? lower : 0;
  }
  return { __popc(activeWords << (threadsPerWarp - 1 - lane)), both & 0xFFFF, both >> 16 };
}

/// Runs one thread per word. The warp jointly reads each word that straddles the threshold.
template <class T>
__device__ __forceinline__ void packByRanges(const PackInside<T>& pack, Index words, Index word)
{
  const int lane = threadIdx.x % threadsPerWarp;
  const Range<T> range = word < words ? pack.ranges[word] : Range<T>();
  Word bits = range.inside(pack.threshold);
  for (unsigned left = __ballot_sync(wholeWarp, range.straddles(pack.threshold)); left != 0;
       left &= left - 1)
  {
    const int owner = __ffs(left) - 1;
    const Index sample = pack.firstOf(word - lane + owner) + lane;
    const T lower = pack.values[std::min(sample, pack.count - 1)];
    const T upper = pack.values[std::min(sample + threadsPerWarp, pack.count - 1)];
    const Word found = __ballot_sync(wholeWarp, lower >= pack.threshold) |
      Word{ __ballot_sync(wholeWarp, upper >= pack.threshold) } << threadsPerWarp;
    bits = lane == owner ? found : bits;
  }
  if (word < words)
  {
    pack.inside[word] = bits;
  }
}

constexpr int threadsPerRange = 8;

} // namespace

template <class T>
Index cudaThreads(const FindRanges<T>& /*find*/, Index words)
{
  return words * threadsPerRange;
}

template <class T>
__device__ __forceinline__ void cudaThread(const FindRanges<T>& find, Index words, Index thread)
{
  const Index word = thread / threadsPerRange;
  const Index first = find.firstOf(word) + thread % threadsPerRange;
  Range<T> range;
#pragma unroll
  for (int offset = 0; offset < wordSamples; offset += threadsPerRange)
  {
    if (find.holds(first + offset))
    {
      range.merge(find.values[first + offset], find.values[first + offset]);
    }
  }
#pragma unroll
  for (int distance = 1; distance < threadsPerRange; distance *= 2)
  {
    range.merge(static_cast<T>(__shfl_xor_sync(wholeWarp, +range.low, distance)),
      static_cast<T>(__shfl_xor_sync(wholeWarp, +range.high, distance)));
  }
  if (thread % threadsPerRange == 0 && word < words)
  {
    find.ranges[word] = range;
  }
}

template <class T>
Index cudaThreads(const PackInside<T>& pack, Index words)
{
  return pack.ranges ? words : divideUp(words * wordSamples, Packet<T>::size * packetsPerThread);
}

/// Neighbouring threads load neighbouring packets, and join their bits into half words.
template <class T>
__device__ __forceinline__ void cudaThread(const PackInside<T>& pack, Index words, Index thread)
{
  if (pack.ranges)
  {
    packByRanges(pack, words, thread);
    return;
  }
  constexpr int size = Packet<T>::size;
  constexpr int lanesPerHalfWord = 32 / size;
  const Index firstPacket = (thread - threadIdx.x) * packetsPerThread + threadIdx.x;
  const Index firstValue = firstPacket * size - pack.paddingWords * wordSamples;

  Packet<T> packets[packetsPerThread] = {};
#pragma unroll
  for (int turn = 0; turn < packetsPerThread; ++turn)
  {
    const Index first = firstValue + turn * threadsPerBlock * size;
    if (first >= 0 && first + size <= pack.count)
    {
      packets[turn] = *reinterpret_cast<const Packet<T>*>(pack.values + first);
    }
    else if (first >= 0 && first < pack.count)
    {
#pragma unroll
      for (int index = 0; index < size; ++index)
      {
        packets[turn].values[index] = first + index < pack.count ? pack.values[first + index] : T{};
      }
    }
  }

  bool nonFinite = false;
#pragma unroll
  for (int turn = 0; turn < packetsPerThread; ++turn)
  {
    unsigned bits = 0;
#pragma unroll
    for (int index = 0; index < size; ++index)
    {
      bits |= (packets[turn].values[index] >= pack.threshold ? 1U : 0U) << index;
      nonFinite |= isNonFinite(packets[turn].values[index]);
    }
    const Index first = firstValue + turn * threadsPerBlock * size;
    bits &= first < 0 ? 0 : static_cast<unsigned>(bitsBelow(pack.count - first));
    bits <<= threadIdx.x % lanesPerHalfWord * size;
#pragma unroll
    for (int distance = 1; distance < lanesPerHalfWord; distance *= 2)
    {
      bits |= __shfl_xor_sync(wholeWarp, bits, distance);
    }
    const Index halfWord = (firstPacket + turn * threadsPerBlock) / lanesPerHalfWord;
    if (threadIdx.x % lanesPerHalfWord == 0 && halfWord < 2 * words)
    {
      reinterpret_cast<unsigned*>(pack.inside)[halfWord] = bits;
    }
  }
  if (nonFinite && pack.sawNonFinite)
  {
    *pack.sawNonFinite = 1;
  }
}

Index cudaThreads(const CountGroups& /*count*/, Index indices)
{
  return indices * threadsPerWarp;
}

__device__ __forceinline__ void cudaThread(const CountGroups& count, Index indices, Index thread)
{
  const Index group = thread / threadsPerWarp;
  const int lane = threadIdx.x % threadsPerWarp;
  if (group >= indices)
  {
    return;
  }
  const Index first = (count.firstGroup + group) * groupSamples;
  Counts own;
  if (group < count.groups && count.crossings.mayCross(first, lane))
  {
    own = count.crossings.count(count.crossings.at(first + lane * wordSamples));
  }
  const unsigned active = __ballot_sync(wholeWarp, own.words != 0);
  const Counts sum = active == 0 ? Counts{} : sumThroughLane(own, active, lane);
  if (lane == threadsPerWarp - 1)
  {
    count.activeWords[group] = active;
    count.counts[group] = sum;
  }
}

Index cudaThreads(const ListGroups& /*list*/, Index groups)
{
  return groups * threadsPerWarp;
}

__device__ __forceinline__ void cudaThread(const ListGroups& list, Index groups, Index thread)
{
  const Index group = thread / threadsPerWarp;
  const int lane = threadIdx.x % threadsPerWarp;
  const unsigned active = group < groups ? list.chunk.activeWords[group] : 0;
  if (active == 0)
  {
    return;
  }
  const Index first = list.firstSampleOf(group, lane);
  const WordCrossings found = bitOf(active, lane) != 0 ? list.crossings.at(first) : WordCrossings{};
  const Counts own = list.crossings.count(found);
  const Counts before = list.chunk.before[group] + sumThroughLane(own, active, lane) - own;
  if (own.words != 0)
  {
    list.list(group, first, found, before);
  }
}

} // namespace halvix::contour

namespace halvix
{
HALVIX_CONTOUR_KERNELS
} // namespace halvix
