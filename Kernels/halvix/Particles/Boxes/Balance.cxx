// SPDX-License-Identifier: BSD-3-Clause
// All cells of one level of the k-d tree are cut at once. Each round counts their particles in
// bins, summed over the ranks, and narrows each search to the bin where its cut belongs. No
// particle moves, and none is sampled.

#include "halvix/Comm/AllReduce.h"
#include "halvix/Particles/Boxes/BalanceKernels.h"
#include "halvix/Particles/Boxes/Decomposition.h"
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
    range.first = first;
    range.last = last;
    range.shift = 0;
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

/// The rule for kdSplit() that cuts each cell where its blocks get equal counts.
template <class Real>
struct EqualCounts
{
  const Cloud& cloud;
  DomainWrapper<Real> wrapper;
  Keys<Real> keys;
  PerSubdomain<Slot> cellsOfItems = cloud.subdomains().allocate<Slot>(cloud.items());

  auto operator()(const std::vector<KdCell>& cells, const std::vector<Cut<Real>>& lastCuts) const
  {
    const Subdomains& subdomains = cloud.subdomains();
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
  }
};

} // namespace

std::vector<Box> balance(const Cloud& cloud, const PeriodicCell& space, bool confines)
{
  return withReal(cloud.positionType(),
    [&](auto zero)
    {
      using Real = decltype(zero);
      return kdSplit<Real>(space, cloud.blocks().total(),
        EqualCounts<Real>{
          cloud, DomainWrapper<Real>::of(space, confines), Keys<Real>::within(space.box) });
    });
}

} // namespace halvix::particles
