// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

#include "halvix/Comm/AllReduce.h"
#include "halvix/Particles/BalanceKernels.h"
#include "halvix/Primitives/Lists.h"

#include <numeric>

namespace halvix::particles
{
namespace
{

// The relative error in a block's count that all its cuts together may cause. Two blocks thus
// differ by at most twice this.
constexpr double tolerance = 0.004;

constexpr Index entriesOfALevel = 4096;
constexpr Index fewestBins = 64;

/// The search for one cell's cut.
struct Search
{
  KeyRange range;

  /// The cell's particle count, once known, and how many of them have keys below `range.first`.
  Index total = 0;
  Index before = 0;

  /// No particle has a key in [clearFrom, range.first) or in (range.last, clearTo).
  Key clearFrom = 0;
  Key clearTo = 0;

  /// The result: any cut between these two keys divides the particles in the same way.
  std::optional<std::pair<Key, Key>> gap;

  [[nodiscard]] bool isOpen() const { return range.first <= range.last; }

  void aim(Key first, Key last, Index bins)
  {
    range = { first, last, range.axis, 0 };
    while ((last - first) >> range.shift >= static_cast<Key>(bins))
    {
      ++range.shift;
    }
  }

  void narrow(const Histogram::Entry* counts, Index bins, const KdCell& cell, double allowance)
  {
    total = total > 0 ? total : static_cast<Index>(std::accumulate(counts, counts + bins, Key{}));
    const Index wanted = (total * cell.blocksBelow() + cell.blocks / 2) / cell.blocks;
    const Index target = std::min(wanted, total - 1);
    const auto startOf = [&](Index bin) { return range.first + (Key(bin) << range.shift); };

    Index bin = 0;
    for (; before + static_cast<Index>(counts[bin]) <= target; ++bin)
    {
      before += static_cast<Index>(counts[bin]);
      clearFrom = counts[bin] > 0 ? startOf(bin + 1) : clearFrom;
    }
    const Index through = before + static_cast<Index>(counts[bin]);
    const Index next =
      std::find_if(counts + bin + 1, counts + bins, [](Key count) { return count > 0; }) - counts;
    clearTo = next < bins ? startOf(next) : clearTo;
    const Key first = startOf(bin);
    const Key last = first + std::min(range.last - first, (Key{ 1 } << range.shift) - 1);

    // A cut with nothing on one side would leave the other all of the work.
    const Index missBefore = before > 0 ? target - before : 2 * total;
    const Index missThrough = through < total ? through - target : 2 * total;
    const Index miss = std::min(missBefore, missThrough);
    if (range.shift == 0 || static_cast<double>(miss) <= allowance * static_cast<double>(target))
    {
      gap = miss == missBefore ? std::pair(clearFrom, first) : std::pair(last + 1, clearTo);
      range = { 1, 0, range.axis, 0 };
    }
    else
    {
      aim(first, last, bins);
    }
  }

  template <class Real>
  [[nodiscard]] std::optional<Cut<Real>> cut() const
  {
    if (!gap)
    {
      return std::nullopt;
    }
    const Real low = Keys<Real>::valueOf(gap->first);
    const Real high = Keys<Real>::valueOf(gap->second);
    return Cut<Real>{ std::clamp<Real>(low / 2 + high / 2, low, high), range.axis };
  }
};

/// A cell is searched along the longest side of its particles' bounds, unless all sides are 0.
template <class Real>
Search searchWithin(const Key* bounds, Index bins)
{
  Search search;
  double longest = 0;
  for (int axis = 0; axis < 3; ++axis, bounds += 2)
  {
    const Key first = ~bounds[1];
    const Key last = bounds[0];
    const double side =
      first < last ? double{ Keys<Real>::valueOf(last) } - Keys<Real>::valueOf(first) : 0;
    if (side > longest)
    {
      longest = side;
      search.range.axis = axis;
      search.aim(first, last, bins);
    }
  }
  return search;
}

/// Cuts the space along its axes until the blocks own equal counts. All cells of one level of the
/// k-d tree are cut at once. Each round counts their particles in bins, summed over the ranks, and
/// narrows each search to the bin where its cut belongs. No particle moves, and none is sampled.
template <class Real>
std::vector<Box> balance(const Cloud& cloud, const PeriodicCell& space, bool confines)
{
  const Subdomains& subdomains = cloud.subdomains();
  const auto wrapper = DomainWrapper<Real>::of(space, confines);
  const auto keys = Keys<Real>::within(space.box);
  const PerSubdomain<Slot> cellsOfItems = subdomains.allocate<Slot>(cloud.items());
  const auto cutLevel = [&](
                          const std::vector<KdCell>& cells, const std::vector<Cut<Real>>& lastCuts)
  {
    const auto count = static_cast<Index>(cells.size());
    const PerSubdomain<Cut<Real>> cuts = copyToEach(subdomains, lastCuts);
    const std::vector<Key> bounds = allReduceHistogram(subdomains, count * boundsEntries,
      [&](int subdomain) -> Task<Descend<Real>>
      {
        return { { cloud.positions<Real>(subdomain), wrapper, keys,
                   subdomains.address(cuts, subdomain),
                   subdomains.address(cellsOfItems, subdomain) },
          cloud.items()[subdomain] };
      });

    const Index bins = std::max(fewestBins, entriesOfALevel >> bitsFor(count));
    const double allowance = tolerance / bitsFor(cloud.blocks().total());
    std::vector<Search> searches = tabulated(
      count, [&](Index cell) { return searchWithin<Real>(&bounds[cell * boundsEntries], bins); });
    while (std::any_of(searches.begin(), searches.end(), std::mem_fn(&Search::isOpen)))
    {
      const auto ranges = copyToEach(subdomains, mapped(searches, &Search::range));
      const std::vector<Key> counts = allReduceHistogram(subdomains, count * bins,
        [&](int subdomain) -> Task<CountKeys<Real>>
        {
          return { { cloud.positions<Real>(subdomain), keys, subdomains.address(ranges, subdomain),
                     subdomains.address(cellsOfItems, subdomain), bins },
            cloud.items()[subdomain] };
        });
      for (Index cell = 0; cell < count; ++cell)
      {
        if (searches[cell].isOpen())
        {
          searches[cell].narrow(&counts[cell * bins], bins, cells[cell], allowance);
        }
      }
    }
    return mapped(searches, &Search::cut<Real>);
  };
  return kdSplit<Real>(space, cloud.blocks().total(), cutLevel);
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
    const Box box = PeriodicCell(given, {}, cloud.dimensions()).box;
    Box extended;
    // The box's fraction of the domain's volume, which ignores flat axes.
    double fraction = 1;
    for (int axis = 0; axis < 3; ++axis)
    {
      const double side = sideOf(space.box, axis);
      fraction *= side > 0 ? sideOf(box, axis) / side : 1;
      extended.low[axis] = (box.low[axis] == space.box.low[axis] ? whole : box).low[axis];
      extended.high[axis] = (box.high[axis] == space.box.high[axis] ? whole : box).high[axis];
    }
    if (!(clamped(box, space.box) == box) || fraction == 0)
    {
      throw BadInput(text("The box of block ", extendedBoxes.size(),
        " is empty, or sticks out of the domain's. Give boxes that tile the domain."));
    }
    covered += fraction;
    extendedBoxes.push_back(extended);
  }
  if (covered < 1 - 1e-9)
  {
    throw BadInput(
      text("The blocks' boxes cover ", 100 * covered, "% of the domain. Give boxes that tile it."));
  }
  return extendedBoxes;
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
  double fewestPeriods = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis)
  {
    if (space.period[axis] > 0 && sideOf(bounds, axis) > 0)
    {
      fewestPeriods = std::min(fewestPeriods, sideOf(bounds, axis) / space.period[axis]);
    }
    const auto isSame = [](double one, double other)
    { return static_cast<float>(one) == static_cast<float>(other); };
    if (space.period[axis] > 0 && isSame(bounds.low[axis], space.box.low[axis]) &&
      isSame(bounds.high[axis], space.box.high[axis]))
    {
      axes += text(axes.empty() ? "" : ", ", "XYZ"[axis]);
    }
  }
  // An unwrapped trajectory seldom strays so far.
  if (fewestPeriods > 100 && std::isfinite(fewestPeriods))
  {
    return text("The particles span ", std::round(fewestPeriods),
      " periods of Box or more, and were wrapped into it. Unless they are unwrapped trajectories, "
      "give Box in the unit of their positions.");
  }
  if (axes.empty())
  {
    return std::nullopt;
  }
  return text("Box is periodic in ", axes,
    " and ends at the outermost particles, so those of "
    "opposite faces fall on each other. Set Box to the simulation's own faces.");
}

Decomposition decompose(const Cloud& cloud, const ParticleDistribution& distribution,
  const std::optional<Decomposition>& earlier)
{
  using Kind = ParticleDistribution::Decomposition;
  const ParticleDomain& domain = distribution.domain;
  const PeriodicCell space(domain.box ? *domain.box : positionStatsOf(cloud, {}).bounds,
    domain.periodic, cloud.dimensions(), domain.tilt);
  const bool confines = domain.box && distribution.outside != ParticleDistribution::Outside::Keep;

  std::vector<Box> extendedBoxes;
  switch (distribution.decomposition)
  {
    case Kind::Balanced:
      extendedBoxes = withReal(cloud.positionType(),
        [&](auto zero) { return balance<decltype(zero)>(cloud, space, confines); });
      break;
    case Kind::Uniform:
      extendedBoxes = divideEvenly(space.extendedBox(), space, cloud.blocks().total());
      break;
    case Kind::Given:
      extendedBoxes = extendedBoxesOf(distribution.boxes, space, cloud);
      break;
  }
  BoxTree tree =
    earlier && earlier->extendedBoxes == extendedBoxes ? earlier->tree : BoxTree(extendedBoxes);
  for (int block = 0; distribution.decomposition == Kind::Given && block < cloud.blocks().total();
       ++block)
  {
    if (const std::optional<int> other = tree.overlapping(block, extendedBoxes[block]))
    {
      throw BadInput(text("The boxes of blocks ", block, " and ", *other,
        " overlap. Give boxes that tile the domain."));
    }
  }
  return { space, confines, std::move(extendedBoxes), std::move(tree) };
}

} // namespace halvix::particles
