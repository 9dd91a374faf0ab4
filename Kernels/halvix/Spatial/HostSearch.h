// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Selection.h"
#include "halvix/Spatial/Nearest.h"

namespace halvix::spatial
{

/// All sites within some distance of a leaf, laid out for vector instructions. One tree traversal
/// then serves all of the leaf's sites, and their candidates are sorted without a branch.
template <class Real>
class LeafNeighborhood
{
public:
  /// Collects the sites within `radius` of the given sites, or none if there are too many.
  void gather(const TreeView<Real>& tree, Local firstSite, Local endSite, DistanceKey radius)
  {
    Box box = emptyBounds();
    for (Local site = firstSite; site < endSite; ++site)
    {
      include(box, vectorOf(tree.sites[site]));
    }
    radius_ = radius;
    count_ = 0;
    bool fits = true;
    tree.forEachLeaf([&](const Region<Real>& other, Local /*first*/, Local /*end*/)
      { return fits && keyBetween(other.box(), box) <= radius + Probe<Real>::slack; },
      [&](Local first, Local end) { fits = fits && add(tree, first, end); });
    count_ = fits ? count_ : 0;
  }

  /// Offers `nearest` every site that could be among the `wanted` nearest to site `self`. Returns
  /// false if that failed. `guess` estimates the final search radius.
  bool offerTo(Nearest<Real>& nearest, Local self, int wanted, DistanceKey guess)
  {
    const Probe<Real> probe = nearest.probe();
    for (int place = 0, count = count_; place < count; ++place)
    {
      keys_[place] = probe.keyTo({ x_[place], y_[place], z_[place] });
    }
    const DistanceKey limit = limitFor(wanted + 1, guess);
    if (limit < 0)
    {
      return false;
    }
    std::int32_t keys[mostSorted];
    Local places[mostSorted];
    int chosen = 0;
    std::fill_n(keys_ + count_, marksPerWord, anyDistance);
    for (int first = 0; first < count_; first += marksPerWord)
    {
      for (std::uint32_t marks = marksWithin(keys_ + first, limit); marks != 0; marks &= marks - 1)
      {
        places[chosen++] = first + lowestBit(marks);
      }
    }
    // An index in the low bits makes the keys distinct. Nearest::offer corrects any misordering.
    for (int index = 0; index < chosen; ++index)
    {
      keys[index] = (keys_[places[index]] & -mostSorted) + index;
    }
    std::int32_t ranks[mostSorted];
    rank(keys, chosen, ranks);
    Local sorted[mostSorted];
    for (int index = 0; index < chosen; ++index)
    {
      sorted[ranks[index]] = places[index];
    }
    for (int index = 0; index < chosen; ++index)
    {
      if (const Local place = sorted[index]; sites_[place] != self)
      {
        nearest.offer(keys_[place], sites_[place]);
      }
    }
    return nearest.radius() <= limit;
  }

private:
  static constexpr int mostGathered = 2048;
  static constexpr int mostSorted = 256;

  bool add(const TreeView<Real>& tree, Local first, Local end)
  {
    if (count_ + mostLeafSites > mostGathered)
    {
      return false;
    }
    for (Local site = first; site < end; ++site, ++count_)
    {
      x_[count_] = tree.sites[site].x;
      y_[count_] = tree.sites[site].y;
      z_[count_] = tree.sites[site].z;
      sites_[count_] = site;
    }
    return true;
  }

  /// A bound that between `wanted` and mostSorted keys are within, or -1 if none is found quickly.
  [[nodiscard]] DistanceKey limitFor(int wanted, DistanceKey guess) const
  {
    constexpr DistanceKey stride = doublingOfKey / 5;
    DistanceKey limit = std::min(guess, radius_ - stride) + stride;
    for (int attempt = 0; attempt < 8; ++attempt)
    {
      int within = 0;
      for (int place = 0; place < count_; ++place)
      {
        within += keys_[place] <= limit ? 1 : 0;
      }
      if (within >= wanted || limit == radius_)
      {
        return within >= wanted && within <= mostSorted ? limit : -1;
      }
      limit = std::min(limit, radius_ - stride) + stride;
    }
    return -1;
  }

  static std::uint32_t marksWithin(const DistanceKey* keys, DistanceKey limit)
  {
    std::uint32_t marks = 0;
    for (std::uint32_t bit = 0; bit < marksPerWord; ++bit)
    {
      marks |= (keys[bit] <= limit ? 1U : 0U) << bit;
    }
    return marks;
  }

  /// Ranks each key by counting the smaller keys. Both arrays must have room for mostSorted.
  static void rank(std::int32_t* keys, int count, std::int32_t* ranks)
  {
    constexpr int together = 32;
    std::fill(keys + count, keys + roundUp(count, together), 0);
    for (int first = 0; first < count; first += together)
    {
      std::int32_t lesser[together] = {};
      for (int other = 0; other < count; ++other)
      {
        for (int lane = 0; lane < together; ++lane)
        {
          lesser[lane] += keys[other] < keys[first + lane] ? 1 : 0;
        }
      }
      std::copy_n(lesser, together, ranks + first);
    }
  }

  DistanceKey radius_ = 0;
  int count_ = 0;
  alignas(64) Real x_[mostGathered];
  alignas(64) Real y_[mostGathered];
  alignas(64) Real z_[mostGathered];
  alignas(64) DistanceKey keys_[mostGathered + marksPerWord];
  Local sites_[mostGathered];
};

/// Searches leaf by leaf, since nearby sites have about the same search radius. A site that the
/// gathered neighbourhood cannot serve traverses the tree itself.
template <class Real, class Visitor>
void hostLoop(const Search<Real, Visitor>& kernel, Index row, Index endRow)
{
  const TreeView<Real>& tree = kernel.trees.own;
  const bool dense = kernel.trees.ghosts.count == 0 &&
    kernel.siteOf(endRow - 1) - kernel.siteOf(row) < 4 * (endRow - row);
  const auto neighborhood = std::make_unique<LeafNeighborhood<Real>>();
  const Slot* leafEnd =
    std::upper_bound(tree.leafStarts, tree.leafStarts + tree.leaves, kernel.siteOf(row));
  Local gatheredEnd = 0;
  DistanceKey typicalRadius = 0;
  for (; row < endRow; ++row)
  {
    const Local site = kernel.siteOf(row);
    const bool canPredictRadius =
      dense && typicalRadius > 0 && typicalRadius < distanceKeyOf(1e300);
    if (canPredictRadius && site >= gatheredEnd)
    {
      while (Index{ *leafEnd } <= site)
      {
        ++leafEnd;
      }
      gatheredEnd = static_cast<Local>(*leafEnd);
      neighborhood->gather(tree, site, gatheredEnd, typicalRadius + doublingOfKey * 3 / 5);
    }
    Nearest<Real> nearest(kernel.trees, site, kernel.neighbors);
    if (site >= gatheredEnd ||
      !neighborhood->offerTo(nearest, site, kernel.neighbors, typicalRadius))
    {
      nearest.clear();
      nearest.searchAround(site);
      nearest.searchGhosts();
      typicalRadius = nearest.radius();
    }
    typicalRadius += (nearest.radius() - typicalRadius) / 4;
    kernel.visitor(row, site, nearest);
  }
}

template <class Real, class Visitor>
constexpr Index hostGrain(const Search<Real, Visitor>& /*kernel*/)
{
  return 1024;
}

} // namespace halvix::spatial
