// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Boxes/Decomposition.h"

#include "halvix/Comm/AllReduce.h"
#include "halvix/Spatial/KdSplit.h"

namespace halvix::particles
{
namespace
{

/// The fraction of the domain's volume that a box takes. Flat axes are ignored.
double volumeFractionOf(const Box& box, const PeriodicCell& space)
{
  double fraction = 1;
  for (int axis = 0; axis < 3; ++axis)
  {
    const double side = sideOf(space.box, axis);
    fraction *= side > 0 ? sideOf(box, axis) / side : 1;
  }
  return fraction;
}

std::vector<Box> extendedBoxesOf(
  const std::vector<Box>& boxes, const PeriodicCell& space, const Cloud& cloud)
{
  if (static_cast<int>(boxes.size()) != cloud.blocks().total())
  {
    throw BadInput(text(boxes.size(), " boxes are given for ", cloud.blocks().total(),
      " blocks. Give one for each block of each rank."));
  }
  const Box whole = space.extendedBox();
  std::vector<Box> extendedBoxes;
  double covered = 0;
  for (const Box& given : boxes)
  {
    Box extended = PeriodicCell(given, {}, cloud.dimensions()).box;
    const double fraction = volumeFractionOf(extended, space);
    if (!(clamped(extended, space.box) == extended) || fraction == 0)
    {
      throw BadInput(text("The box of block ", extendedBoxes.size(),
        " is empty, or sticks out of the domain's. Give boxes that tile the domain."));
    }
    covered += fraction;
    for (int axis = 0; axis < 3; ++axis)
    {
      extended.low[axis] =
        extended.low[axis] == space.box.low[axis] ? whole.low[axis] : extended.low[axis];
      extended.high[axis] =
        extended.high[axis] == space.box.high[axis] ? whole.high[axis] : extended.high[axis];
    }
    extendedBoxes.push_back(extended);
  }
  if (covered < 1 - 1e-9)
  {
    throw BadInput(
      text("The blocks' boxes cover ", 100 * covered, "% of the domain. Give boxes that tile it."));
  }
  return extendedBoxes;
}

void requireNoOverlap(const Decomposition& decomposition)
{
  int block = 0;
  for (const Box& extended : decomposition.extendedBoxes)
  {
    if (const std::optional<int> other = decomposition.tree.overlapping(block, extended))
    {
      throw BadInput(text("The boxes of blocks ", block, " and ", *other,
        " overlap. Give boxes that tile the domain."));
    }
    ++block;
  }
}

} // namespace

PositionStats positionStatsOf(const Cloud& cloud, const PeriodicCell& space)
{
  AllReduce<PositionStats> total(cloud.subdomains());
  withReal(cloud.positionType(),
    [&](auto zero)
    {
      using Real = decltype(zero);
      for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
      {
        total.reduce(subdomain, cloud.items()[subdomain],
          GatherPositionStats<Real>{
            cloud.positions<Real>(subdomain), DomainWrapper<Real>::of(space, false) });
      }
    });
  PositionStats stats = total.read();
  stats.bounds = stats.finite > 0 ? stats.bounds : Box{};
  if (std::isinf(longestSideOf(stats.bounds)))
  {
    throw BadInput("The particles lie further apart than a double can say. Scale them down.");
  }
  return stats;
}

std::optional<std::string> warningOfPeriodicBox(const Cloud& cloud, const PeriodicCell& space)
{
  if (space.period == std::array<double, 3>{})
  {
    return std::nullopt;
  }
  const Box bounds = positionStatsOf(cloud, {}).bounds;
  std::string axes;
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto isSame = [](double one, double other)
    { return static_cast<float>(one) == static_cast<float>(other); };
    if (space.period[axis] > 0 && isSame(bounds.low[axis], space.box.low[axis]) &&
      isSame(bounds.high[axis], space.box.high[axis]))
    {
      axes += text(axes.empty() ? "" : ", ", "XYZ"[axis]);
    }
  }
  if (axes.empty())
  {
    return std::nullopt;
  }
  return text("Box is periodic in ", axes,
    " and ends at the outermost particles, so those of "
    "opposite faces fall on each other. Set Box to the simulation's own faces.");
}

Decomposition decompose(const Cloud& cloud, const ParticleDistribution& distribution)
{
  using Kind = ParticleDistribution::Decomposition;
  const ParticleDomain& domain = distribution.domain;
  const PeriodicCell space(domain.box ? *domain.box : positionStatsOf(cloud, {}).bounds,
    domain.periodic, cloud.dimensions());
  const bool confines = domain.box && distribution.outside != ParticleDistribution::Outside::Keep;

  std::vector<Box> extendedBoxes;
  switch (distribution.decomposition)
  {
    case Kind::Balanced:
      extendedBoxes = balance(cloud, space, confines);
      break;
    case Kind::Uniform:
      extendedBoxes = divideEvenly(space.extendedBox(), space, cloud.blocks().total());
      break;
    case Kind::Given:
      extendedBoxes = extendedBoxesOf(distribution.boxes, space, cloud);
      break;
  }
  Decomposition decomposition{ space, confines, extendedBoxes, BoxTree(extendedBoxes) };
  if (distribution.decomposition == Kind::Given)
  {
    requireNoOverlap(decomposition);
  }
  return decomposition;
}

} // namespace halvix::particles
