// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

#include "halvix/Comm/Subdomains.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Primitives/Selection.h"

#include <numeric>

namespace halvix::particles
{
namespace
{

// Limited because a single thread lists all the images of a particle.
constexpr double mostImages = 1 << 21;

ImageRange rangeFor(const PeriodicCell& space, const Margin& margin)
{
  ImageRange range{ {}, space.periods() };
  const Point reach = space.shear().reachOf(margin.width);
  double images = 1;
  for (int axis = 0; axis < 3; ++axis)
  {
    // One extra period covers a particle that has left the box since it was wrapped.
    const double maxShift =
      space.period[axis] > 0 ? std::ceil(reach[axis] / space.period[axis]) + 1 : 0;
    images *= 2 * maxShift + 1;
    if (images > mostImages)
    {
      throw BadInput(text(margin.name, " is ", margin.width, ", which would copy each particle ",
        "into more than two million periods of Box. Make it smaller."));
    }
    range.maxShift[axis] = static_cast<int>(maxShift);
  }
  return range;
}

void requireRoomForEntries(const Cloud& cloud, const std::vector<double>& counts,
  const Margin& margin, Index moreBytesEach = 0)
{
  std::vector<Index> bytes;
  for (const double count : counts)
  {
    if (count >= nowhere)
    {
      throw BadInput(text(margin.name, " is ", margin.width, ", which makes at least ", count,
        " copies of one partition's particles, and the most is ", nowhere - 1,
        ". Make it smaller, or use more blocks, partitions or ranks."));
    }
    bytes.push_back(static_cast<Index>(count) * (3 * bytesOf<Slot> + moreBytesEach));
  }
  requireRoom(cloud.subdomains(), bytes, waysToFit);
}

/// Refuses a width of so many periods that even counting its images would take too long.
void requireRoomForWholePeriods(
  const Cloud& cloud, const PeriodicCell& space, const Margin& margin, bool areGhosts)
{
  double images = 1;
  // A particle's own block gets an image for each period that the margins span.
  double ownImages = 1;
  for (const double period : space.period)
  {
    const double spanned = period > 0 ? std::floor(2 * margin.width / period) : 0;
    images *= 1 + spanned;
    ownImages *= std::max(1.0, spanned);
  }
  if (images == 1 || margin.radii)
  {
    return;
  }
  const auto counts =
    mapped(cloud.items(), [&](Index items) { return static_cast<double>(items) * (images - 1); });
  const Index ghostBytes =
    areGhosts ? static_cast<Index>(ownImages - 1) * cloud.particleBytes() : 0;
  requireRoomForEntries(cloud, counts, margin, ghostBytes / static_cast<Index>(images - 1));
  // A GPU may have room for more ghosts than the host could download.
  requirePooledMemory(
    ghostBytes * std::accumulate(cloud.items().begin(), cloud.items().end(), Index{}));
}

/// Selects the particles within `width` of a face of their box. Only these need the tree search.
template <class Real>
PerSubdomain<Slot> selectNearFaces(
  const Cloud& cloud, const PeriodicCell& space, const std::vector<Box>& owners, double width)
{
  const Point depths = space.shear().reachOf(
    -width - 16 * std::numeric_limits<double>::epsilon() * (width + magnitudeOf(space.box)));
  const Blocks& blocks = cloud.blocks();
  std::vector<Selection> selections;
  for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
  {
    Partition& partition = cloud.subdomains()[subdomain];
    const int first = blocks.numberOf(blocks.begin(subdomain));
    const Buffer<Region<Real>> interiors =
      partition.copyOf(tabulated(blocks.end(subdomain) - blocks.begin(subdomain),
        [&](int block) { return Region<Real>::of(grown(owners[first + block], depths)); }));
    // With no width there are no ghosts, whatever rounding would say of a particle on a face.
    selections.emplace_back(partition, width > 0 ? cloud.items()[subdomain] : 0,
      IsNearAFace<Real>{ cloud.positions<Real>(subdomain), partition.address(interiors), first });
  }
  return mapped(selections, &Selection::list);
}

/// With many blocks, counting all ghosts is slow, so a sample first tells if they cannot fit.
template <class Real>
void requireRoomForSampledGhosts(const Cloud& cloud, const Margin& margin,
  const PerSubdomain<Slot>& candidates, const std::vector<ImageSearch<Real>>& searches)
{
  constexpr Index samples = 256;
  const Subdomains& subdomains = cloud.subdomains();
  std::vector<double> fewest;
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    const Index stride = candidates[subdomain].size() / samples;
    const Buffer<Index> counts = subdomains[subdomain].allocateZeros<Index>(samples);
    launch(subdomains[subdomain], stride > 0 ? samples : 0,
      CountImages<Real>{ searches[subdomain], subdomains[subdomain].address(counts), stride });
    // Almost certainly, a quarter of the candidates have at least the sample's median count.
    const Index quarter = stride * (samples / 4);
    fewest.push_back(static_cast<double>(medianOf(subdomains[subdomain].read(counts)) * quarter));
  }
  requireRoomForEntries(cloud, fewest, margin);
  requirePooledMemory(
    cloud.particleBytes() * static_cast<Index>(std::accumulate(fewest.begin(), fewest.end(), 0.0)));
}

template <class Real>
Images listImages(const Cloud& cloud, const PeriodicCell& space, const BoxTree& tree,
  const Margin& margin, const std::vector<Box>* owners)
{
  const ImageRange range = rangeFor(space, margin);
  requireRoomForWholePeriods(cloud, space, margin, owners != nullptr);
  const Subdomains& subdomains = cloud.subdomains();
  // Before the selection waits for the devices, which may still be moving particles.
  const auto grownNodes = tree.nodesFor<double>(space.shear().reachOf(margin.width));
  const auto candidates =
    owners ? selectNearFaces<Real>(cloud, space, *owners, margin.width) : PerSubdomain<Slot>();
  const auto nodes = copyToEach(subdomains, grownNodes);
  std::vector<ImageSearch<Real>> searches = tabulated(subdomains.size(),
    [&](int subdomain)
    {
      return ImageSearch<Real>{ cloud.positions<Real>(subdomain),
        searchOn(subdomains[subdomain], nodes[subdomain]), range,
        subdomains.address(candidates, subdomain),
        margin.radii ? cloud.component(*margin.radii, subdomain, 0) : Component{},
        margin.largestRadius, space.shear().reachOf(1) };
    });
  // Where no box is thinner than the margin, a particle has few ghosts.
  const auto isThin = [&](const Box& box) {
    return std::min({ sideOf(box, 0), sideOf(box, 1), sideOf(box, 2) }) < margin.width;
  };
  if (owners && cloud.blocks().total() > 128 && std::any_of(owners->begin(), owners->end(), isThin))
  {
    requireRoomForSampledGhosts(cloud, margin, candidates, searches);
  }

  const Index codes = range.encode(range.maxShift) + 1;
  const bool remembers = std::max<Index>(codes, nodes.front().size()) <= 1 << FirstImages::bits;
  PerSubdomain<Slot> found;
  PerSubdomain<Index> firsts;
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    Partition& partition = subdomains[subdomain];
    const Index count = owners ? candidates[subdomain].size() : cloud.items()[subdomain];
    found.push_back(partition.allocate<Slot>(remembers ? FirstImages::most * count : 0));
    searches[subdomain].remembered = { partition.address(found.back()), count };
    firsts.push_back(partition.allocateZeros<Index>(count + 1));
    launch(
      partition, count, CountImages<Real>{ searches[subdomain], partition.address(firsts.back()) });
    exclusiveSum(partition, firsts.back());
  }
  const std::vector<Index> entries = tabulated(subdomains.size(),
    [&](int subdomain) { return subdomains[subdomain].readLast(firsts[subdomain]); });
  requireRoomForEntries(cloud, { entries.begin(), entries.end() }, margin);

  Images images{ range, subdomains.allocate<Slot>(entries), subdomains.allocate<Slot>(entries),
    subdomains.allocate<Slot>(entries) };
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    launch(subdomains[subdomain], entries[subdomain] > 0 ? firsts[subdomain].size() - 1 : 0,
      ListImages<Real>{ searches[subdomain], subdomains.address(firsts, subdomain),
        subdomains.address(images.sources, subdomain), subdomains.address(images.codes, subdomain),
        subdomains.address(images.labels, subdomain) });
  }
  return images;
}

} // namespace

Images findImages(const Cloud& cloud, const PeriodicCell& space, const BoxTree& tree,
  const Margin& margin, const std::vector<Box>* owners)
{
  return withReal(cloud.positionType(),
    [&](auto zero) { return listImages<decltype(zero)>(cloud, space, tree, margin, owners); });
}

void Images::findSlots(const Cloud& cloud) const
{
  for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
  {
    launch(cloud.subdomains()[subdomain],
      cloud.blockTable(subdomain).gapless ? 0 : sources[subdomain].size(),
      FindSlots{ cloud.blockTable(subdomain), cloud.subdomains().address(sources, subdomain) });
  }
}

void Images::send(const Cloud& cloud, const Column& column, Transfer& transfer,
  const PerSubdomain<std::byte>& arrays) const
{
  const Subdomains& subdomains = cloud.subdomains();
  const bool shifts = !codes.empty() && &column == cloud.columns.data();
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    const Index entries = sources[subdomain].size();
    const Slot* const slots = subdomains.address(sources, subdomain);
    const ScatterMap scatterMap = transfer.scatterMap(subdomain, arrays[subdomain]);
    if (shifts)
    {
      withReal(cloud.positionType(),
        [&](auto zero)
        {
          using Real = decltype(zero);
          launch(subdomains[subdomain], entries,
            MoveImages<Real>{ cloud.positions<Real>(subdomain), range, slots,
              subdomains.address(codes, subdomain), scatterMap });
        });
    }
    else
    {
      moveItems(subdomains[subdomain], entries, column.itemBytes(),
        cloud.address(column, subdomain), slots, scatterMap);
    }
  }
  transfer.send(arrays);
}

} // namespace halvix::particles
