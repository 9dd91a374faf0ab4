// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Tiling.h"

#include "halvix/Device/Parallel.h"

#include <numeric>

namespace halvix::relaxation
{
namespace
{

using Decomposition = RelaxationParameters::Decomposition;

// Indices into a tile, and into the links of its coarse matrices, have 32 bits.
constexpr Index mostSamplesInATile = Index{ 1 } << 29;

// Thinner slabs would be mostly halo.
constexpr Index thinnestAutomaticSlab = 32;

// Cuts at multiples of this number do not split the aggregates of multigrid's finest levels.
constexpr Index cutAlignment = 16;

/// The boxes that this rank solves: the samples that it claims and no lower rank does, and the
/// samples that no rank claims and that it is the lowest rank to hold.
std::vector<Extent> boxesOfRank(const Job& job)
{
  std::vector<Extent> offers = job.claimed;
  for (const Extent& held : job.held)
  {
    offers.push_back(overlap(held, job.whole));
  }
  std::vector<Extent> boxes;
  for (const std::size_t turn : { std::size_t(job.rank), job.claimed.size() + job.rank })
  {
    std::vector<Extent> left = subtract(offers[turn], {});
    for (std::size_t earlier = 0; earlier < turn; ++earlier)
    {
      for (const Extent& part : std::exchange(left, {}))
      {
        const std::vector<Extent> rest = subtract(part, offers[earlier]);
        left.insert(left.end(), rest.begin(), rest.end());
      }
    }
    boxes.insert(boxes.end(), left.begin(), left.end());
  }
  Extent around;
  Index samples = 0;
  for (const Extent& part : boxes)
  {
    around = hull(around, part);
    samples += part.samples();
  }
  return samples > 0 && samples == around.samples() ? std::vector{ around } : boxes;
}

/// Cuts the last axis, so that slabs are contiguous in memory. If that axis is too short, or the
/// decomposition is Blocks, cuts the longest axis.
int axisToCut(const Extent& extent, Index count, Decomposition decomposition)
{
  const Index thinnest = decomposition == Decomposition::Slabs ? 1 : thinnestAutomaticSlab;
  const int last = extent.size[2] > 1 ? 2 : 1;
  if (decomposition != Decomposition::Blocks && extent.size[last] >= count * thinnest)
  {
    return last;
  }
  return static_cast<int>(
    extent.size.rend() - std::max_element(extent.size.rbegin(), extent.size.rend()) - 1);
}

void bisect(const Extent& extent, Index count, Decomposition decomposition, std::vector<Extent>& to)
{
  std::vector<std::pair<Extent, Index>> waiting{ { extent, count } };
  while (!waiting.empty())
  {
    const auto [part, wanted] = waiting.back();
    waiting.pop_back();
    const Index parts = std::min(wanted, part.samples());
    if (parts == 1)
    {
      to.push_back(part);
      continue;
    }
    const int axis = axisToCut(part, parts, decomposition);
    const Index size = part.size[axis];
    Index cut = part.first[axis] + std::max<Index>(size * (parts / 2) / parts, 1);
    if (size / parts >= 8 * cutAlignment)
    {
      cut = (cut + cutAlignment / 2) / cutAlignment * cutAlignment;
    }
    waiting.emplace_back(part.between(axis, cut, part.end(axis)), parts - parts / 2);
    waiting.emplace_back(part.between(axis, part.first[axis], cut), parts / 2);
  }
}

std::vector<Extent> cutIntoTiles(const Job& job, int partitions, Index wantedDepth)
{
  const std::vector<Extent> boxes = boxesOfRank(job);
  Index samples = 0;
  for (const Extent& part : boxes)
  {
    samples += part.samples();
  }
  std::vector<Extent> tiles;
  for (const Extent& part : boxes)
  {
    Index withHalos = 1;
    for (int axis = 0; axis < job.dimensions; ++axis)
    {
      withHalos *= part.size[axis] + 2 * std::min(part.size[axis], wantedDepth);
    }
    const Index count = std::max((partitions * part.samples() + samples / 2) / samples,
      divideUp(withHalos, mostSamplesInATile));
    bisect(part, count, job.parameters.decomposition, tiles);
  }
  return tiles;
}

Index depthFor(const Job& job, const std::vector<Extent>& everywhere, Index depth)
{
  for (const Extent& own : everywhere)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      while (
        (job.periodic[axis] || own.size[axis] < job.whole.size[axis]) && depth > own.size[axis])
      {
        depth /= 2;
      }
    }
  }
  return depth;
}

Tile tileAround(const Extent& own, const Job& job, Index depth)
{
  Tile tile{ own, own, job.dimensions };
  for (int axis = 0; axis < job.dimensions; ++axis)
  {
    const Index below = job.periodic[axis] || own.first[axis] > 0 ? depth : 1;
    const Index above = job.periodic[axis] || own.end(axis) < job.whole.end(axis) ? depth : 1;
    tile.padded = tile.padded.between(axis, own.first[axis] - below, own.end(axis) + above);
  }
  return tile;
}

std::vector<Tile> tilesAround(const std::vector<Extent>& extents, const Job& job, Index depth)
{
  return mapped(extents, [&](const Extent& own) { return tileAround(own, job, depth); });
}

/// The offsets from the whole extent to each of its periodic images, and the zero offset.
std::vector<Place> periodicShifts(const Job& job)
{
  std::vector<Place> shifts{ Place{} };
  for (int axis = 0; axis < 3; ++axis)
  {
    for (Place shift : job.periodic[axis] ? shifts : std::vector<Place>())
    {
      for (const Index sign : { -1, 1 })
      {
        shift[axis] = sign * job.whole.size[axis];
        shifts.push_back(shift);
      }
    }
  }
  return shifts;
}

Extent shifted(Extent extent, const Place& shift)
{
  std::transform(
    shift.begin(), shift.end(), extent.first.begin(), extent.first.begin(), std::plus());
  return extent;
}

/// The samples of `from` in the halo of `to`, as indices into the sender's or receiver's arrays.
std::vector<Local> haloElements(
  const Tile& from, const Tile& to, const std::vector<Place>& shifts, bool atSender)
{
  std::vector<Local> elements;
  for (const Place& shift : shifts)
  {
    if (from.own == to.own && shift == Place{})
    {
      continue;
    }
    const Extent shared = overlap(shifted(from.own, shift), to.padded);
    const Extent box = atSender ? shifted(from.padded, shift) : to.padded;
    elements.reserve(elements.size() + (shared.empty() ? 0 : shared.samples()));
    forEachRow(shared,
      [&](const Place& start)
      {
        elements.resize(elements.size() + shared.size[0]);
        std::iota(elements.end() - shared.size[0], elements.end(), box.numberOf(start));
      });
  }
  return elements;
}

std::vector<Routes> routesBetween(
  const std::vector<Tile>& own, const std::vector<Tile>& all, const Job& job)
{
  const std::vector<Place> shifts = periodicShifts(job);
  std::vector<Routes> routes(
    own.size(), { std::vector<Route>(all.size()), std::vector<Route>(all.size()) });
  parallelFor(static_cast<Index>(2 * own.size() * all.size()), 1,
    [&](Index route, Index /*end*/)
    {
      const std::size_t tile = route / 2 / all.size();
      const auto peer = static_cast<int>(route / 2 % all.size());
      route % 2 == 0
        ? routes[tile].sends[peer] = { peer, haloElements(own[tile], all[peer], shifts, true) }
        : routes[tile].receives[peer] = { peer, haloElements(all[peer], own[tile], shifts, false) };
    });
  return routes;
}

} // namespace

Tiling::Tiling(Team& team, const Job& job, Index wantedDepth)
  : Tiling(team, job, wantedDepth, cutIntoTiles(job, team.size(), wantedDepth))
{
}

Tiling::Tiling(Team& team, const Job& job, Index wantedDepth, const std::vector<Extent>& own)
  : everywhere(team.ranks().concatenate(own))
  , subdomains(Subdomains::acrossRanks(team, static_cast<int>(own.size())))
  , depth(depthFor(job, everywhere, wantedDepth))
  , tiles(tilesAround(own, job, depth))
  , halo(subdomains, routesBetween(tiles, tilesAround(everywhere, job, depth), job))
{
}

std::vector<Index> Tiling::paddedSizes(Index perSample) const
{
  return mapped(tiles, [&](const Tile& tile) { return tile.padded.samples() * perSample; });
}

std::vector<Extent> subtract(Extent extent, const Extent& hole)
{
  const Extent common = overlap(extent, hole);
  std::vector<Extent> parts(common.empty() ? 1 : 0, extent);
  for (int axis = 2; axis >= 0 && !common.empty(); --axis)
  {
    parts.push_back(extent.between(axis, extent.first[axis], common.first[axis]));
    parts.push_back(extent.between(axis, common.end(axis), extent.end(axis)));
    extent = extent.between(axis, common.first[axis], common.end(axis));
  }
  parts.erase(std::remove_if(parts.begin(), parts.end(), std::mem_fn(&Extent::empty)), parts.end());
  return parts;
}

} // namespace halvix::relaxation
