// SPDX-License-Identifier: BSD-3-Clause
// All cells of one level of the k-d tree are cut at once. Each round counts their particles in
// bins, summed over the ranks, and narrows each search to the bin where its cut belongs. No
// particle moves, and none is sampled.

#include "halvix/Comm/AllReduce.h"
#include "halvix/Particles/Boxes/BalanceKernels.h"
#include "halvix/Particles/Boxes/Decomposition.h"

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

/// A cell of the k-d tree, and the range of blocks that will tile it.
struct Cell
{
  Box extended;
  int firstBlock;
  int blocks;

  [[nodiscard]] int blocksBelow() const { return blocks / 2; }
};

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

  void narrow(const Histogram::Entry* counts, Index bins, const Cell& cell, double allowance)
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
};

template <class Real>
class Balancer
{
public:
  Balancer(const Cloud& cloud, const PeriodicCell& space, bool confines)
    : cloud_(cloud)
    , subdomains_(cloud.subdomains())
    , space_(space)
    , wrapper_(DomainWrapper<Real>::of(space, confines))
    , cellsOfItems_(subdomains_.allocate<Slot>(cloud.items()))
    , extendedBoxes_(cloud.blocks().total())
  {
    const Region<Real> box = Region<Real>::of(space.box);
    keys_.least = box.low;
    for (int axis = 0; axis < 3; ++axis)
    {
      keys_.most[axis] = std::max(
        box.low[axis], std::nextafter(box.high[axis], -std::numeric_limits<Real>::infinity()));
    }
  }

  std::vector<Box> run()
  {
    std::vector<Cell> cells;
    keepOrFinish({ space_.extendedBox(), 0, cloud_.blocks().total() }, cells);
    for (std::vector<KdNode<Real>> kdNodes; !cells.empty();)
    {
      const auto count = static_cast<Index>(cells.size());
      const Index bins = std::max(fewestBins, entriesOfALevel >> bitsFor(count));
      std::vector<Search> searches = searchesFor(descend(kdNodes, count), bins);
      while (std::any_of(searches.begin(), searches.end(), std::mem_fn(&Search::isOpen)))
      {
        narrow(searches, cells, bins);
      }
      kdNodes = cut(searches, cells);
    }
    return extendedBoxes_;
  }

private:
  /// Adds a cell to `level` and returns its index, or records a one-block cell and returns nowhere.
  Slot keepOrFinish(const Cell& cell, std::vector<Cell>& level)
  {
    if (cell.blocks == 1)
    {
      extendedBoxes_[cell.firstBlock] = cell.extended;
      return nowhere;
    }
    level.push_back(cell);
    return static_cast<Slot>(level.size() - 1);
  }

  std::vector<Key> descend(const std::vector<KdNode<Real>>& kdNodes, Index cells)
  {
    PerSubdomain<KdNode<Real>> copies;
    return allReduceHistogram(subdomains_, cells * boundsEntries,
      [&](int subdomain)
      {
        copies.push_back(subdomains_[subdomain].copyOf(kdNodes));
        return Task<Descend<Real>>{ { cloud_.positions<Real>(subdomain), wrapper_, keys_,
                                      subdomains_.address(copies, subdomain),
                                      subdomains_.address(cellsOfItems_, subdomain) },
          cloud_.items()[subdomain] };
      });
  }

  /// Each cell is searched along the longest side of its particles' bounds, unless all sides are 0.
  static std::vector<Search> searchesFor(const std::vector<Key>& bounds, Index bins)
  {
    std::vector<Search> searches(bounds.size() / boundsEntries);
    const Key* entry = bounds.data();
    for (Search& search : searches)
    {
      double longest = 0;
      for (int axis = 0; axis < 3; ++axis, entry += 2)
      {
        const Key first = ~entry[1];
        const Key last = entry[0];
        const double side =
          first < last ? double{ Keys<Real>::valueOf(last) } - Keys<Real>::valueOf(first) : 0;
        if (side > longest)
        {
          longest = side;
          search.range.axis = axis;
          search.aim(first, last, bins);
        }
      }
    }
    return searches;
  }

  void narrow(std::vector<Search>& searches, const std::vector<Cell>& cells, Index bins)
  {
    std::vector<KeyRange> ranges;
    ranges.reserve(searches.size());
    for (const Search& search : searches)
    {
      ranges.push_back(search.range);
    }
    PerSubdomain<KeyRange> copies;
    const std::vector<Key> counts =
      allReduceHistogram(subdomains_, static_cast<Index>(cells.size()) * bins,
        [&](int subdomain)
        {
          copies.push_back(subdomains_[subdomain].copyOf(ranges));
          return Task<CountKeys<Real>>{ { cloud_.positions<Real>(subdomain), keys_,
                                          subdomains_.address(copies, subdomain),
                                          subdomains_.address(cellsOfItems_, subdomain), bins },
            cloud_.items()[subdomain] };
        });
    const double allowance = tolerance / bitsFor(cloud_.blocks().total());
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
    {
      if (searches[cell].isOpen())
      {
        searches[cell].narrow(&counts[cell * bins], bins, cells[cell], allowance);
      }
    }
  }

  /// Replaces the cells by those of the next level.
  std::vector<KdNode<Real>> cut(const std::vector<Search>& searches, std::vector<Cell>& cells)
  {
    std::vector<KdNode<Real>> kdNodes;
    auto search = searches.begin();
    for (const Cell& cell : std::exchange(cells, {}))
    {
      const auto [gap, axis] = std::pair(search->gap, search->range.axis);
      ++search;
      if (!gap)
      {
        const std::vector<Box> parts = divideEvenly(cell.extended, space_, cell.blocks);
        std::copy(parts.begin(), parts.end(), extendedBoxes_.begin() + cell.firstBlock);
        kdNodes.push_back({ 0, 0, nowhere, nowhere });
        continue;
      }
      const Real low = Keys<Real>::valueOf(gap->first);
      const Real high = Keys<Real>::valueOf(gap->second);
      const Real middle = std::clamp<Real>(low / 2 + high / 2, low, high);
      Cell below{ cell.extended, cell.firstBlock, cell.blocksBelow() };
      Cell above{ cell.extended, cell.firstBlock + below.blocks, cell.blocks - below.blocks };
      below.extended.high[axis] = above.extended.low[axis] = middle;
      kdNodes.push_back({ middle, axis, keepOrFinish(below, cells), keepOrFinish(above, cells) });
    }
    return kdNodes;
  }

  const Cloud& cloud_;
  const Subdomains& subdomains_;
  PeriodicCell space_;
  DomainWrapper<Real> wrapper_;
  Keys<Real> keys_{};
  PerSubdomain<Slot> cellsOfItems_;
  std::vector<Box> extendedBoxes_;
};

} // namespace

std::vector<Box> balance(const Cloud& cloud, const PeriodicCell& space, bool confines)
{
  return withReal(cloud.positionType(),
    [&](auto zero) { return Balancer<decltype(zero)>(cloud, space, confines).run(); });
}

} // namespace halvix::particles
