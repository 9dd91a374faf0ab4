// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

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
    launch(subdomains[subdomain], cloud.items()[subdomain],
      LabelOwners<Real>{ cloud.positions<Real>(subdomain),
        DomainWrapper<Real>::of(decomposition.space, decomposition.confines),
        searchOn(subdomains[subdomain], nodes[subdomain]),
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

} // namespace halvix::particles
