// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Analysis/PairLists.h"

#include "halvix/Particles/Analysis/ListKernels.h"
#include "halvix/Spatial/SiteCloud.h"

namespace halvix::particles
{
namespace
{

std::vector<UsedSlots::Span> usedSpansOf(const Cloud& cloud, int subdomain)
{
  std::vector<UsedSlots::Span> spans;
  for (int block = cloud.blocks().begin(subdomain); block < cloud.blocks().end(subdomain); ++block)
  {
    if (const BlockSpan& span = cloud.spans()[block]; span.owned > 0)
    {
      spans.push_back({ static_cast<Slot>(span.firstSlot), static_cast<Slot>(span.firstGhost()),
        static_cast<Slot>(span.firstGhost() + span.ghosts) });
    }
  }
  return spans;
}

/// One tree serves all of a subdomain's blocks.
template <class Real>
void listOn(const Cloud& cloud, int subdomain, const NeighborListOptions& options, PairLists& lists)
{
  Partition& partition = cloud.subdomains()[subdomain];
  const Index slots = cloud.slots()[subdomain];
  spatial::requireIndexable(slots);
  const Buffer<UsedSlots::Span> spans = partition.copyOf(usedSpansOf(cloud, subdomain));
  const UsedSlots used{ partition.address(spans), static_cast<int>(spans.size()) };
  const auto positions = [&]
  {
    Buffer<Triple<Real>> listed = partition.allocate<Triple<Real>>(slots);
    launch(partition, slots,
      ListSlots<Real>{ cloud.positions<Real>(subdomain), used, partition.address(listed) });
    return listed;
  };
  const spatial::SiteTree<Real> tree = spatial::buildTree(partition, positions());
  const spatial::SitePoints sorted(partition, tree.siteOfPoint, tree.sites.size());
  const Buffer<Index>& starts =
    lists.starts.emplace_back(partition.allocateZeros<Index>(slots + 1));
  ListPairs<Real> kernel{ tree.viewOn(partition), sorted.viewOn(partition),
    { {}, options.cutoff + options.skin }, used, options.isHalf, partition.address(starts) };
  launch(partition, slots, kernel);
  exclusiveSum(partition, starts);
  kernel.neighbors = partition.address(
    lists.neighbors.emplace_back(partition.allocate<Slot>(partition.readLast(starts))));
  launch(partition, kernel.neighbors ? slots : 0, kernel);
  lists.positions.push_back(positions().template as<std::byte>());
}

} // namespace

PairLists::PairLists(const Cloud& cloud, const NeighborListOptions& options)
  : skin(options.skin)
{
  for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
  {
    withReal(cloud.positionType(),
      [&](auto zero) { listOn<decltype(zero)>(cloud, subdomain, options, *this); });
  }
}

bool PairLists::areStale(const Cloud& cloud) const
{
  const Subdomains& subdomains = cloud.subdomains();
  AllReduce<Displacement> largest(subdomains);
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    withReal(cloud.positionType(),
      [&](auto zero)
      {
        using Real = decltype(zero);
        largest.reduce(subdomain, cloud.items()[subdomain],
          FindDisplacement<Real>{ cloud.positions<Real>(subdomain),
            reinterpret_cast<const Triple<Real>*>(subdomains.address(positions, subdomain)) });
      });
  }
  return std::sqrt(largest.read().largestSquare) > skin / 2;
}

} // namespace halvix::particles
