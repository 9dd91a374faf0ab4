// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Steps.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Launch.h"

#include <cstring>
#include <deque>

namespace halvix::relaxation
{
namespace
{

// The device holds two rounds of the download: one being written, and one being copied to the host.
constexpr Index mostSamplesInARound = 2 * MiB;

/// Where a tile is downloaded to: the result, if the tile is contiguous in it, or else a temporary.
struct Destination
{
  Array values;
  Array filled;
};

bool arrivesInPlace(const Job& job, const Extent& own)
{
  return job.schema.components == 1 && isConsecutive(own, job.held[job.rank]);
}

Destination destinationFor(
  const Job& job, const Extent& own, Pages pages, const RelaxedField& result)
{
  const bool inPlace = arrivesInPlace(job, own);
  const Index first = inPlace ? job.held[job.rank].numberOf(own.first) : 0;
  Destination destination{ result.values.slice(first, own.samples()),
    job.parameters.filledMask ? result.filled.slice(first, own.samples()) : result.filled };
  if (!inPlace)
  {
    allocateArrays({ &destination.values, &destination.filled }, pages);
  }
  return destination;
}

template <class Real>
void interleave(
  const System& system, const Extent& own, const Destination& destination, RelaxedField& result)
{
  const Job& job = system.job;
  const Index components = job.schema.components;
  const Index length = own.size[0];
  parallelFor(own.samples() / length, divideUp(lightGrain, length),
    [&](Index beginRow, Index endRow)
    {
      for (Index from = beginRow * length; from < endRow * length; from += length)
      {
        const Index to = job.held[job.rank].numberOf(own.placeOf(from));
        Real* const values = result.values.as<Real>() + to * components + system.component;
        for (Index at = 0; at < length; ++at)
        {
          values[at * components] = destination.values.as<Real>()[from + at];
        }
        for (Index at = 0; destination.filled.size > 0 && at < length; ++at)
        {
          std::uint8_t& filled = result.filled.as<std::uint8_t>()[to + at];
          filled =
            destination.filled.as<std::uint8_t>()[from + at] | (system.component > 0 ? filled : 0);
        }
      }
    });
}

template <class Real>
void downloadAs(const System& system, const std::vector<Reals>& solution, RelaxedField& result)
{
  const Subdomains& subdomains = system.tiling.subdomains;
  std::vector<Destination> destinations;
  std::deque<DownloadQueue> downloadQueues;
  for (int index = 0; index < subdomains.size(); ++index)
  {
    const Tile& tile = system.tiling.tiles[index];
    const Destination& destination = destinations.emplace_back(
      destinationFor(system.job, tile.own, subdomains.team().outputPages(), result));
    // Rounds of an eighth of the tile need less memory than the solver has just freed.
    const Index round = std::clamp<Index>(tile.own.samples() / 8, lightGrain, mostSamplesInARound);
    const bool wantsFilled = system.job.parameters.filledMask;
    const Index bytesEach = bytesOf<Real> + (wantsFilled ? 1 : 0);
    DownloadQueue& downloads =
      downloadQueues.emplace_back(subdomains[index], 5 * round * bytesEach / 2);
    for (Index first = 0; first < tile.own.samples(); first += round)
    {
      const Index count = std::min(round, tile.own.samples() - first);
      downloads.open(count * bytesEach, 2);
      void* const values = downloads.stage(destination.values.slice(first, count));
      void* const filled =
        wantsFilled ? downloads.stage(destination.filled.slice(first, count)) : nullptr;
      const Reals field = system.inputs.reals(system.inputs.field[system.component], index);
      launch(subdomains[index], count,
        WriteResult<Real>{ tile, first, static_cast<const Real*>(field.values), solution[index],
          subdomains.address(system.states, index), static_cast<Real*>(values),
          static_cast<std::uint8_t*>(filled) });
      downloads.send();
    }
  }
  for (int index = 0; index < subdomains.size(); ++index)
  {
    downloadQueues[index].finish();
    if (!arrivesInPlace(system.job, system.tiling.tiles[index].own))
    {
      interleave<Real>(system, system.tiling.tiles[index].own, destinations[index], result);
    }
  }
}

/// Part of a rank's array on its way to or from another rank.
struct PackedExtent
{
  int rank;
  Extent extent;
  std::vector<std::byte> bytes;
};

/// The boxes that this rank has solved and other ranks hold (`outgoing`), or the reverse. Sender
/// and receiver both list them in the order of the tiles.
std::vector<PackedExtent> packedExtentsOf(
  const Job& job, const Tiling& tiling, bool outgoing, Index sampleBytes)
{
  std::vector<PackedExtent> packedExtents;
  for (int number = 0; number < tiling.subdomains.total(); ++number)
  {
    const int owner = tiling.subdomains.rankOf(number);
    for (int holder = 0; holder < static_cast<int>(job.held.size()); ++holder)
    {
      const Extent shared = overlap(tiling.everywhere[number], job.held[holder]);
      const auto [self, other] = outgoing ? std::pair(owner, holder) : std::pair(holder, owner);
      if (self == job.rank && other != job.rank && !shared.empty())
      {
        packedExtents.push_back(
          { other, shared, std::vector<std::byte>(shared.samples() * sampleBytes) });
      }
    }
  }
  return packedExtents;
}

} // namespace

void shareArray(const Job& job, const Tiling& tiling, const HostArray& array, Index sampleBytes)
{
  const Extent& held = job.held[job.rank];
  std::vector<PackedExtent> outgoing = packedExtentsOf(job, tiling, true, sampleBytes);
  std::vector<PackedExtent> incoming = packedExtentsOf(job, tiling, false, sampleBytes);
  const auto copyRows = [&](std::vector<PackedExtent>& packedExtents, bool packs)
  {
    for (PackedExtent& packed : packedExtents)
    {
      forEachRow(packed.extent,
        [&](const Place& start)
        {
          std::byte* const inArray = array.as<std::byte>() + held.numberOf(start) * sampleBytes;
          std::byte* const inPacked = &packed.bytes[packed.extent.numberOf(start) * sampleBytes];
          std::memcpy(packs ? inPacked : inArray, packs ? inArray : inPacked,
            packed.extent.size[0] * sampleBytes);
        });
    }
  };
  const auto messageOf = [](PackedExtent& packed)
  {
    return Communicator::Message{ packed.rank, packed.bytes.data(),
      static_cast<Index>(packed.bytes.size()) };
  };
  copyRows(outgoing, true);
  tiling.subdomains.ranks().exchange(mapped(outgoing, messageOf), mapped(incoming, messageOf));
  copyRows(incoming, false);
}

void allocateOutput(const Job& job, const Tiling& tiling, RelaxedField& result)
{
  const Index samples = job.held[job.rank].samples();
  result.values = { nullptr, floatingTypeFor(job.schema.fieldType),
    samples * job.schema.components };
  result.filled = { nullptr, ScalarType::UInt8, job.parameters.filledMask ? samples : 0 };
  Index inPlace = 0;
  for (const Tile& tile : tiling.tiles)
  {
    inPlace += arrivesInPlace(job, tile.own) ? tile.own.samples() : 0;
  }
  // What other ranks need of this one's samples is sent from host memory.
  const Team& team = tiling.subdomains.team();
  const bool isShared = team.outputsToGpu() && !team.ranks().alone();
  tiling.subdomains.team().allocateOutput(
    { &result.values, &result.filled }, inPlace == samples && !isShared);
}

void download(const System& system, const std::vector<Reals>& solution, RelaxedField& result)
{
  system.job.inDouble() ? downloadAs<double>(system, solution, result)
                        : downloadAs<float>(system, solution, result);
}

void shareWithRanks(const Job& job, const Tiling& tiling, RelaxedField& result)
{
  shareArray(job, tiling, result.values, job.schema.components * job.realBytes());
  if (job.parameters.filledMask)
  {
    shareArray(job, tiling, result.filled, 1);
  }
}

} // namespace halvix::relaxation
