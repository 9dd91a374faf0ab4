// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

#include "halvix/Particles/OrderingKernels.h"
#include "halvix/Primitives/RadixSort.h"

namespace halvix::particles
{

Buffer<Slot> orderOf(Partition& partition, Buffer<Slot>& keys, int keyBits)
{
  Buffer<Slot> order = partition.allocate<Slot>(keys.size());
  launch(partition, order.size(), WriteIndices{ partition.address(order) });
  sortPairs(partition, keys, order, keyBits);
  return order;
}

PerSubdomain<Slot> orderAlongCurve(const Cloud& cloud, const Decomposition& decomposition)
{
  // The key has bits for all of the rank's blocks, so the order does not depend on the partitions.
  const Blocks& blocks = cloud.blocks();
  const int blockBits = bitsFor(blocks.size());
  const int bitsPerAxis = (std::numeric_limits<Slot>::digits - blockBits) / cloud.dimensions();
  PerSubdomain<Slot> order;
  for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
  {
    Partition& partition = cloud.subdomains()[subdomain];
    std::vector<UnitMap> maps;
    for (int block = blocks.begin(subdomain); block < blocks.end(subdomain); ++block)
    {
      const Box box = decomposition.boxOf(blocks.numberOf(block));
      UnitMap& map = maps.emplace_back(UnitMap{ box.low, {} });
      for (int axis = 0; axis < 3; ++axis)
      {
        map.scale[axis] = sideOf(box, axis) > 0 ? 1 / sideOf(box, axis) : 0;
      }
    }
    const Buffer<UnitMap> copy = partition.copyOf(maps);
    Buffer<Slot> keys = partition.allocate<Slot>(cloud.items()[subdomain]);
    withReal(cloud.positionType(),
      [&](auto zero)
      {
        using Real = decltype(zero);
        launch(partition, keys.size(),
          CurveKeys<Real>{ cloud.positions<Real>(subdomain), partition.address(copy),
            blocks.numberOf(blocks.begin(subdomain)), bitsPerAxis, partition.address(keys) });
      });
    order.push_back(orderOf(partition, keys, blockBits + bitsPerAxis * cloud.dimensions()));
  }
  return order;
}

PerSubdomain<Slot> inverseOf(const Cloud& cloud, const PerSubdomain<Slot>& order)
{
  const Subdomains& subdomains = cloud.subdomains();
  PerSubdomain<Slot> inverse = subdomains.allocate<Slot>(cloud.items());
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    launch(subdomains[subdomain], cloud.items()[subdomain],
      Invert{ subdomains.address(order, subdomain), subdomains.address(inverse, subdomain) });
  }
  return inverse;
}

PerSubdomain<Slot> composed(
  const Cloud& cloud, const PerSubdomain<Slot>& first, const PerSubdomain<Slot>& second)
{
  const Subdomains& subdomains = cloud.subdomains();
  PerSubdomain<Slot> both = subdomains.allocate<Slot>(cloud.items());
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    moveItems(subdomains[subdomain], cloud.items()[subdomain], bytesOf<Slot>,
      subdomains.address(first, subdomain), subdomains.address(second, subdomain),
      { reinterpret_cast<std::byte*>(subdomains.address(both, subdomain)) });
  }
  return both;
}

void reorder(Cloud& cloud, const PerSubdomain<Slot>& order, const std::optional<GhostPlan>& plan)
{
  const Subdomains& subdomains = cloud.subdomains();
  const PerSubdomain<Slot> newItems = plan ? inverseOf(cloud, order) : PerSubdomain<Slot>();
  cloud.permute(order);
  for (int subdomain = 0; plan && subdomain < subdomains.size(); ++subdomain)
  {
    launch(subdomains[subdomain], plan->slots()[subdomain].size(),
      RemapSlots{ cloud.blockTable(subdomain), subdomains.address(newItems, subdomain),
        subdomains.address(plan->slots(), subdomain) });
  }
}

} // namespace halvix::particles
