// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

#include "halvix/Primitives/RadixSort.h"
#include "halvix/Primitives/Sequence.h"

namespace halvix::particles
{
namespace
{

std::vector<Index> leftBehindOnAllRanks(const CommunicationPlan& plan)
{
  return plan.blocks().subdomains().ranks().allReduce(plan.droppedCounts(), std::plus());
}

template <class Real>
PerSubdomain<Slot> labelOwners(const Cloud& cloud, const Decomposition& decomposition)
{
  const Subdomains& subdomains = cloud.subdomains();
  const auto nodes = copyToEach(subdomains, decomposition.tree.nodesFor<Real>());
  PerSubdomain<Slot> labels = subdomains.allocate<Slot>(cloud.items());
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    Partition& partition = subdomains[subdomain];
    const BoxSearch<Real> boxes = searchOn(partition, nodes[subdomain]);
    const bool guesses = cloud.blocks().total() > 16;
    const Buffer<int> leaves = partition.allocate<int>(guesses ? LikelyLeaves<Real>::cells : 0);
    LikelyLeaves<Real> likely{ {}, {}, guesses ? partition.address(leaves) : nullptr };
    for (int axis = 0; axis < 3; ++axis)
    {
      const double side = sideOf(decomposition.space.box, axis);
      likely.low[axis] = static_cast<Real>(decomposition.space.box.low[axis]);
      likely.cellsPerLength[axis] = static_cast<Real>(side > 0 ? likely.side / side : 0);
    }
    launch(partition, leaves.size(), FindLikelyLeaves<Real>{ likely, boxes });
    launch(partition, cloud.items()[subdomain],
      LabelOwners<Real>{ cloud.positions<Real>(subdomain),
        DomainWrapper<Real>::of(decomposition.space, decomposition.confines), boxes, likely,
        static_cast<Slot>(cloud.blocks().total()), subdomains.address(labels, subdomain) });
  }
  return labels;
}

std::string particlesLie(Index count)
{
  return text(count, count == 1 ? " particle lies" : " particles lie");
}

} // namespace

ParticleLosses migrate(
  Cloud& cloud, const Decomposition& decomposition, ParticleDistribution::Outside outside)
{
  CommunicationPlan plan(cloud.blocks(),
    withReal(cloud.positionType(),
      [&](auto zero) { return labelOwners<decltype(zero)>(cloud, decomposition); }),
    LossKinds);
  const std::vector<Index> lost = leftBehindOnAllRanks(plan);
  if (lost[Outside] > 0 && outside == ParticleDistribution::Outside::Error)
  {
    throw BadInput(text(particlesLie(lost[Outside]),
      " outside Box. Widen it, or set OutsideParticles to Keep or Remove."));
  }
  if (lost[InNoBox] > 0)
  {
    throw BadInput(text(particlesLie(lost[InNoBox]),
      " in a gap between the blocks' boxes. Give neighbouring boxes the very same bound."));
  }
  cloud.relocate(plan);
  return { lost[NotFinite], lost[Outside] };
}

Index removeFlagged(Cloud& cloud, const Column& flags)
{
  const Subdomains& subdomains = cloud.subdomains();
  PerSubdomain<Slot> labels = subdomains.allocate<Slot>(cloud.items());
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    launch(subdomains[subdomain], cloud.items()[subdomain],
      LabelUnflagged{ { cloud.blockTable(subdomain), cloud.component(flags, subdomain, 0) },
        static_cast<Slot>(cloud.blocks().total()), subdomains.address(labels, subdomain) });
  }
  CommunicationPlan plan(cloud.blocks(), std::move(labels), 1);
  cloud.relocate(plan);
  return leftBehindOnAllRanks(plan)[0];
}

Buffer<Slot> orderOf(Partition& partition, Buffer<Slot>& keys, int keyBits)
{
  Buffer<Slot> order = partition.allocate<Slot>(keys.size());
  launch(partition, order.size(), Sequence{ 0, 1, partition.address(order), scalarTypeOf<Slot>() });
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
