// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Analysis/Sorted.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Particles/Analysis/SortedKernels.h"
#include "halvix/Particles/Bulk.h"
#include "halvix/Particles/ParticlesToGrid.h"
#include "halvix/Primitives/NoData.h"

#include <numeric>

namespace halvix::particles
{
namespace
{

template <class Real>
spatial::SiteCloud<Real> sitesOf(const Cloud& cloud, const ThickAxes& thick)
{
  const Subdomains& subdomains = cloud.subdomains();
  PerSubdomain<Triple<Real>> points = subdomains.allocate<Triple<Real>>(cloud.items());
  for (int local = 0; local < subdomains.size(); ++local)
  {
    launch(subdomains[local], points[local].size(),
      ListPositions<Real>{
        cloud.positions<Real>(local), thick, subdomains.address(points, local) });
  }
  return { cloud.blocks(), std::move(points) };
}

/// An axis is flat if the box is, or if the particles lie in a plane across it.
ThickAxes thickAxesOf(const ParticleDomain& domain, const PeriodicCell& cell, const Box& bounds)
{
  const ThickAxes spread = axesWithLength(bounds);
  const ThickAxes ofBox = axesWithLength(cell.box);
  if (domain.box && countOf(ofBox) == 0)
  {
    throw BadInput("Box is a single point. Give it a length on at least one axis.");
  }
  // A plane before the tilt is one after it only if the tilt moves nothing across it.
  const auto [xy, xz, yz] = cell.tilt;
  const bool isPlane =
    countOf(spread) == 2 && (!spread[2] || (spread[1] ? xy == 0 && xz == 0 : yz == 0));
  return domain.box && countOf(ofBox) < 3 ? ofBox
    : isPlane                             ? spread
                                          : ThickAxes{ true, true, true };
}

/// The particles of all ranks that the sources flag.
Index skippedIn(const std::vector<ParticleSource>& sources, const Collectives& ranks)
{
  Index skipped = 0;
  for (const ParticleSource& source : sources)
  {
    for (Index particle = 0; source.skipped.bytes && particle < source.count; ++particle)
    {
      skipped += isSet(source.skipped, particle) ? 1 : 0;
    }
  }
  return ranks.sum(skipped);
}

PerSubdomain<double> doublesOf(const Cloud& cloud, const Column& column)
{
  const Subdomains& subdomains = cloud.subdomains();
  PerSubdomain<double> values = subdomains.allocate<double>(cloud.items());
  for (int local = 0; local < subdomains.size(); ++local)
  {
    moveItems(subdomains[local], values[local].size(), bytesOf<double>,
      cloud.address(column, local), nullptr,
      { reinterpret_cast<std::byte*>(subdomains.address(values, local)) });
  }
  return values;
}

std::optional<std::string> warningOfVolume(const ParticleDomain& domain, const ThickAxes& thick,
  const Box& bounds, const std::optional<Box>& bulk)
{
  for (int axis = 0; axis < 3 && domain.box; ++axis)
  {
    const double margin = sideOf(*domain.box, axis) / 100;
    if (thick[axis] &&
      (bounds.low[axis] < domain.box->low[axis] - margin ||
        bounds.high[axis] > domain.box->high[axis] + margin))
    {
      return text("That of Box was used, but in ", "XYZ"[axis], " they lie beyond it, from ",
        bounds.low[axis], " to ", bounds.high[axis],
        ". Widen Box, or remove those outside with Clip.");
    }
  }
  if (domain.box && longestSideOf(bounds) > 0 &&
    20 * longestSideOf(bounds) < longestSideOf(*domain.box))
  {
    return text("That of Box was used, but they span only ", longestSideOf(bounds), " of its ",
      longestSideOf(*domain.box), ". Check that Box is in the unit of their positions.");
  }
  if (bulk && !domain.box)
  {
    return "A few particles lie far from the rest, so the bounds of the rest were used. To choose "
           "the volume, turn UseBox on and set Box.";
  }
  return std::nullopt;
}

template <class Real>
std::shared_ptr<Analysed<Real>> analyse(Team& team, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const ParticleDomain& domain, double radius)
{
  team.beginPhase("upload");
  const Cloud cloud = upload(Blocks(team, team.size()), layout, domain, sources, 0.1, false);
  const PeriodicCell cell = cellOf(domain, layout.dimensions);
  std::vector<std::string> warnings;
  if (const std::optional<std::string> warning = warningOfPeriodicBox(cloud, cell))
  {
    warnings.push_back(*warning);
  }
  const PositionStats stats = positionStatsOf(cloud, cell);
  if (const Index lost = stats.notFinite - skippedIn(sources, team.ranks()); lost > 0)
  {
    warnings.push_back(text(lost, lost == 1 ? " particle has" : " particles have",
      " a position that is not finite, and so no neighbour."));
  }
  if (const double span = longestSideOf(stats.bounds); span > 1e150)
  {
    throw BadInput(text("The particles span ", span,
      ", so their distances overflow. Scale them, or make coordinates that mean 'no data' NaN."));
  }
  constexpr double epsilon = std::numeric_limits<Real>::epsilon();
  const bool mayBeFlat = !(flattened(stats.bounds, epsilon) == stats.bounds);
  const std::optional<Box> bulk = mayBeFlat || !domain.box ? bulkOf(cloud, stats) : std::nullopt;
  // Beside a distant particle, the thickness of all others would pass for rounding.
  const Box bounds =
    flattened(stats.bounds, epsilon, radius > 0 || !bulk ? radius : longestSideOf(*bulk) * 1e-4);
  const ThickAxes thick = thickAxesOf(domain, cell, bounds);
  Box box = domain.box ? cell.box : bulk ? flattened(*bulk, epsilon) : bounds;
  for (int axis = 0; axis < 3; ++axis)
  {
    if ((!thick[axis] || !domain.box) && sideOf(bounds, axis) == 0)
    {
      box.low[axis] = box.high[axis] = bounds.low[axis];
    }
  }
  auto result =
    std::make_shared<Analysed<Real>>(Analysed<Real>{ domain, { cloud, cell, thick, stats.finite },
      box, {}, warnings, warningOfVolume(domain, thick, bounds, bulk),
      mayBeFlat ? std::optional(radius) : std::nullopt });
  if (!layout.properties.empty())
  {
    result->values = result->sorted.sites.toOwners(doublesOf(cloud, cloud.columns[1]));
  }
  team.progress().advance(0.2);
  return result;
}

} // namespace

template <class Real>
Sorted<Real>::Sorted(
  const Cloud& cloud, const PeriodicCell& ownCell, const ThickAxes& ownThick, Index ownCount)
  : cell(ownCell)
  , thick(ownThick)
  , count(ownCount)
  , sites(sitesOf<Real>(cloud, thick))
{
  for (int axis = 0; axis < 3; ++axis)
  {
    cell.period[axis] = thick[axis] ? cell.period[axis] : 0;
  }
}

template <class Real>
spatial::Balls<Real> Sorted<Real>::ballsOf(const char* name, double radius) const
{
  if (const double most = sizeof(Real) == 4 ? 1e36 : 1e130; !(radius > 1 / most && radius < most))
  {
    throw BadInput(text(name, " is ", radius,
      ", which the positions' type cannot compute with. Change it, or the unit of length."));
  }
  double images = 1;
  for (const double period : cell.period)
  {
    images *= period > 0 ? 1 + 2 * radius / period : 1;
  }
  if (images > 1e5)
  {
    throw BadInput(text(name, " is ", radius,
      ", which reaches into more than 100,000 periods of Box. Make it smaller."));
  }
  return { space(), radius };
}

template <class Real>
template <class Word>
PerSubdomain<Word> Sorted<Real>::spread(PerSubdomain<Word> atSites, Word none) const
{
  PerSubdomain<Word> atPoints;
  for (int local = 0; local < subdomains().size(); ++local)
  {
    Partition& partition = subdomains()[local];
    const Buffer<Local>& siteOfPoint = sites.tree(local).siteOfPoint;
    const Buffer<Word> own = std::move(atSites[local]);
    atPoints.push_back(partition.allocate<Word>(siteOfPoint.size()));
    launch(partition, siteOfPoint.size(),
      SpreadToPoints<Word>{ partition.address(siteOfPoint), partition.address(own), none,
        partition.address(atPoints.back()) });
  }
  return sites.fromOwners(std::move(atPoints));
}

template <class Real>
double Analysed<Real>::meanSide() const
{
  const ThickAxes spread = axesWithLength(box);
  double side = countOf(spread) > 0 ? 1 : 0;
  for (int axis = 0; axis < 3; ++axis)
  {
    side *= spread[axis] ? std::pow(sideOf(box, axis), 1.0 / countOf(spread)) : 1;
  }
  return side;
}

template <class Real>
std::shared_ptr<Analysed<Real>> analysed(Team& team, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, const ParticleDomain& domain, double radius)
{
  return team.reuseOrBuild<Analysed<Real>>(
    [&](const Analysed<Real>& old)
    {
      return old.domain == domain && old.values.empty() == layout.properties.empty() &&
        old.decisiveRadius.value_or(radius) == radius;
    },
    [&] { return analyse<Real>(team, layout, sources, domain, radius); });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define HALVIX_SORTED_IN(Real)                                                                     \
  template struct Sorted<Real>;                                                                    \
  template struct Analysed<Real>;                                                                  \
  template PerSubdomain<std::uint32_t> Sorted<Real>::spread(                                       \
    PerSubdomain<std::uint32_t>, std::uint32_t) const;                                             \
  template PerSubdomain<std::uint64_t> Sorted<Real>::spread(                                       \
    PerSubdomain<std::uint64_t>, std::uint64_t) const;                                             \
  template std::shared_ptr<Analysed<Real>> analysed(Team&, const ParticleLayout&,                  \
    const std::vector<ParticleSource>&, const ParticleDomain&, double);
// NOLINTEND(bugprone-macro-parentheses)

HALVIX_SORTED_IN(float)
HALVIX_SORTED_IN(double)

} // namespace halvix::particles
