// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Bits.h"
#include "halvix/Spatial/SiteTree.h"

namespace halvix::spatial
{

constexpr int mostNeighbors = 128;

/// The trees of a subdomain's own sites and of its ghosts. Ghosts are indexed after own sites.
template <class Real>
struct SearchTrees
{
  TreeView<Real> own;
  TreeView<Real> ghosts;

  [[nodiscard]] HALVIX_PORTABLE Vector at(Local site) const
  {
    const Site<Real> found =
      *(site < own.count ? own.sites + site : ghosts.sites + (site - own.count));
    return vectorOf(found);
  }
};

struct alignas(8) Candidate
{
  DistanceKey key;
  Local site;
};

/// On a GPU a search runs in blocks of this many threads, whose candidate lists are interleaved in
/// shared memory. A list has a sentinel before its first entry, and a spare entry after its last.
constexpr int searchThreads = 32;

constexpr Index sharedBytesOfSearch(int neighbors)
{
  return (neighbors + 2) * bytesOf<Candidate> * searchThreads;
}

class CandidateList
{
public:
  HALVIX_PORTABLE Candidate& operator[](int place)
  {
#ifdef __CUDA_ARCH__
    extern __shared__ Candidate lists[];
    return lists[(place + 1) * searchThreads + threadIdx.x];
#else
    return entries_[place + 1];
#endif
  }

private:
#ifndef __CUDA_ARCH__
  Candidate entries_[mostNeighbors + 2];
#endif
};

/// An exact k-nearest-neighbour search from one position. The result is sorted by distance, and
/// equal distances are ordered by x, then y, then z.
template <class Real>
class Nearest
{
public:
  /// Sites with a key above `radius` are ignored.
  HALVIX_PORTABLE Nearest(const SearchTrees<Real>& trees, const Vector& query, int wanted,
    DistanceKey radius = anyDistance)
    : trees_(trees)
    , query_(query)
    , wanted_(wanted)
    , radius_(radius)
  {
    list_[-1] = { -1, noSite };
  }

  /// Searches the subdomain's own sites, except `self`, which is the site at the query position.
  HALVIX_PORTABLE void searchAround(Local self)
  {
    // Sites adjacent in Z-order are mostly near, so offering them first shrinks the radius early.
    Local first = self;
    Local end = self + 1;
    while (end - first <= wanted_ && end - first < trees_.own.count)
    {
      const bool goesUp = first == 0 || (end < trees_.own.count && (end - first) % 2 == 1);
      const Local site = goesUp ? end++ : --first;
      offer(keyTo(trees_.own.sites[site]), site);
    }
    walk(trees_.own, 0, first, end);
  }

  HALVIX_PORTABLE void searchOwn() { walk(trees_.own, 0, 0, 0); }
  HALVIX_PORTABLE void searchGhosts() { walk(trees_.ghosts, trees_.own.count, 0, 0); }

  /// Inserts a candidate if it is near enough. No site may be offered twice.
  HALVIX_PORTABLE void offer(DistanceKey key, Local site)
  {
    if (key > radius_)
    {
      return;
    }
    int place = size_;
    // Shifts four entries at a time, since a GPU would otherwise wait for each load in turn.
    for (; place >= 4 && key < list_[place - 4].key; place -= 4)
    {
      const Candidate four[] = { list_[place - 4], list_[place - 3], list_[place - 2],
        list_[place - 1] };
      HALVIX_UNROLL
      for (int index = 0; index < 4; ++index)
      {
        list_[place - 3 + index] = four[index];
      }
    }
    Candidate before = list_[place - 1];
    for (; key < before.key; before = list_[--place - 1])
    {
      list_[place] = before;
    }
    for (; key == before.key && precedes(site, before.site); before = list_[--place - 1])
    {
      list_[place] = before;
    }
    list_[place] = { key, site };
    size_ = std::min(size_ + 1, wanted_);
    radius_ = size_ == wanted_ ? list_[wanted_ - 1].key : radius_;
  }

  [[nodiscard]] HALVIX_PORTABLE int size() const { return size_; }
  [[nodiscard]] HALVIX_PORTABLE Local site(int place) { return list_[place].site; }
  [[nodiscard]] HALVIX_PORTABLE Vector offset(int place) { return trees_.at(site(place)) - query_; }

  /// The search radius: no site with a higher key can enter the result.
  [[nodiscard]] HALVIX_PORTABLE DistanceKey radius() const { return radius_; }

private:
  /// The tree can be thousands of nodes deep. Once the stack holds this many nodes, the traversal
  /// visits the child with fewer leaves first, which pushes at most 31 more.
  static constexpr int nearestFirstDepth = 32;

  struct StackEntry
  {
    DistanceKey key;
    Node node;
  };

  [[nodiscard]] HALVIX_PORTABLE DistanceKey keyTo(Site<Real> site) const
  {
    return distanceKeyOf(squaredLength(vectorOf(site) - query_));
  }

  [[nodiscard]] HALVIX_PORTABLE bool precedes(Local site, Local other) const
  {
    const Vector one = trees_.at(site);
    const Vector two = trees_.at(other);
    const double first = squaredLength(one - query_);
    const double second = squaredLength(two - query_);
    if (first != second)
    {
      return first < second;
    }
    if (one.x != two.x)
    {
      return one.x < two.x;
    }
    return one.y != two.y ? one.y < two.y : one.z < two.z;
  }

  HALVIX_PORTABLE void scan(
    const TreeView<Real>& tree, Local leaf, Local firstNumber, Local firstSeen, Local endSeen)
  {
    const auto first = static_cast<Local>(tree.leafStarts[leaf]);
    const auto end = static_cast<Local>(tree.leafStarts[leaf + 1]);
    // Sites in [firstSeen, endSeen) were already offered. This trims that range off either end of
    // the leaf, and the test below skips it in the middle.
    const Local from = first >= firstSeen ? std::max(first, endSeen) : first;
    const Local to = end <= endSeen ? std::min(end, firstSeen) : end;

    // Marking first spares the host a branch, and lets a warp's threads insert at the same time.
    std::uint32_t marks = 0;
    for (Local site = from; site < to; ++site)
    {
      marks |= (keyTo(tree.sites[site]) <= radius_ ? 1U : 0U) << (site - from);
    }
    for (; marks != 0; marks &= marks - 1)
    {
      if (const Local site = from + lowestBit(marks); site < firstSeen || site >= endSeen)
      {
        offer(keyTo(tree.sites[site]), firstNumber + site);
      }
    }
  }

  HALVIX_PORTABLE void walk(
    const TreeView<Real>& tree, Local firstNumber, Local firstSeen, Local endSeen)
  {
    StackEntry stack[2 * nearestFirstDepth];
    int depth = 0;
    const auto resume = [&]
    {
      while (depth > 0)
      {
        if (const StackEntry next = stack[--depth]; next.key <= radius_)
        {
          return next.node;
        }
      }
      return noNode;
    };
    for (Node node = tree.root; node != noNode;)
    {
      while (node >= 0)
      {
        const BvhNode inner = tree.nodes[node];
        const StackEntry left{ keyBetween(inner.boxes[0], query_), inner.children[0] };
        const StackEntry right{ keyBetween(inner.boxes[1], query_), inner.children[1] };
        const bool leftFirst = depth < nearestFirstDepth
          ? left.key <= right.key
          : inner.leafCounts[0] <= inner.leafCounts[1];
        const StackEntry now = leftFirst ? left : right;
        if (const StackEntry later = leftFirst ? right : left; later.key <= radius_)
        {
          stack[depth++] = later;
        }
        node = now.key <= radius_ ? now.node : resume();
      }
      if (node != noNode)
      {
        scan(tree, ~node, firstNumber, firstSeen, endSeen);
        node = resume();
      }
    }
  }

  const SearchTrees<Real>& trees_;
  Vector query_;
  int wanted_;
  int size_ = 0;
  DistanceKey radius_;
  CandidateList list_;
};

} // namespace halvix::spatial
