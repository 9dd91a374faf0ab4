#include "halvix/Particles/Migration.h"

#include "halvix/Particles/MigrationKernels.h"

namespace halvix::particles
{
namespace
{

std::vector<Index> leftBehindOnAllRanks(const Shipment& shipment)
{
  return shipment.blocks().shards().peers().combine(shipment.leftBehind(), std::plus());
}

template <class Real>
Spread<Slot> labelOwners(const Cloud& cloud, const Decomposition& decomposition)
{
  const Pieces& shards = cloud.shards();
  const Spread<BoxNode<Real>> nodes = decomposition.tree.copyTo<Real>(shards);
  Spread<Slot> labels = shards.allocate<Slot>(cloud.items());
  for (int shard = 0; shard < shards.size(); ++shard)
  {
    launch(shards[shard], cloud.items()[shard],
      LabelOwners<Real>{ cloud.positions<Real>(shard),
        Frame<Real>::of(decomposition.space, decomposition.confines),
        searchOn(shards[shard], nodes[shard]), static_cast<Slot>(cloud.blocks().total()),
        shards.address(labels, shard) });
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
  Shipment shipment(cloud.blocks(),
    withReal(cloud.positionType(),
      [&](auto zero) { return labelOwners<decltype(zero)>(cloud, decomposition); }),
    LossKinds);
  const std::vector<Index> lost = leftBehindOnAllRanks(shipment);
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
  cloud.relocate(shipment);
  return { lost[NotFinite], lost[Outside] };
}

Index removeFlagged(Cloud& cloud, const Column& flags)
{
  const Pieces& shards = cloud.shards();
  Spread<Slot> labels = shards.allocate<Slot>(cloud.items());
  for (int shard = 0; shard < shards.size(); ++shard)
  {
    launch(shards[shard], cloud.items()[shard],
      LabelUnflagged{ { cloud.rows(shard), cloud.component(flags, shard, 0) },
        static_cast<Slot>(cloud.blocks().total()), shards.address(labels, shard) });
  }
  Shipment shipment(cloud.blocks(), std::move(labels), 1);
  cloud.relocate(shipment);
  return leftBehindOnAllRanks(shipment)[0];
}

} // namespace halvix::particles
