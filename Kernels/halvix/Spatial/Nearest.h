// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Choices.h"
#include "halvix/Spatial/Probe.h"
#include "halvix/Spatial/SiteTree.h"

namespace halvix::spatial
{

constexpr int mostNeighbors = 128;

inline void requireNeighbors(int count, int fewest = 1)
{
  require(count >= fewest && count <= mostNeighbors, "Neighbors", count,
    text(fewest, " to ", mostNeighbors));
}

struct alignas(8) Candidate
{
  DistanceKey key;
  Local site;
};

/// On a GPU a search runs in blocks of this many threads, whose candidate lists are interleaved in
/// shared memory. The odd stride lets a warp read one list without bank conflicts.
constexpr int searchThreads = 32;
constexpr int listStride = searchThreads + 1;

/// A list has a sentinel before its first entry, and this many more entries than are wanted.
constexpr int spareCandidates = 7;

constexpr Index sharedBytesOfSearch(int neighbors)
{
  return (1 + neighbors + spareCandidates) * bytesOf<Candidate> * listStride;
}

#ifdef __CUDACC__
__device__ __forceinline__ Candidate& candidateOf(unsigned lane, int place)
{
  extern __shared__ Candidate lists[];
  return lists[(place + 1) * listStride + lane];
}
#endif

class CandidateList
{
public:
  HALVIX_PORTABLE Candidate& operator[](int place)
  {
#ifdef __CUDA_ARCH__
    return candidateOf(threadIdx.x, place);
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
  /// For a search around one of the own sites.
  HALVIX_PORTABLE Nearest(const SearchTrees<Real>& trees, Local self, int wanted)
    : trees_(trees)
    , probe_(trees.own.sites[self].position(), spacingAt(trees.own, self, wanted))
    , wanted_(wanted)
  {
    list_[-1] = { -1, noSite };
  }

  /// Sites with a key above `radius` may be ignored.
  HALVIX_PORTABLE Nearest(
    const SearchTrees<Real>& trees, const Triple<Real>& query, int wanted, DistanceKey radius)
    : trees_(trees)
    , probe_(query,
        radius < anyDistance ? (radius / doublingOfKey - 1023) / 2
                             : exponentBetween(query, trees.own.sites[trees.own.count / 2]))
    , wanted_(wanted)
    , radius_(probe_.fromTrue(radius))
  {
    list_[-1] = { -1, noSite };
  }

  [[nodiscard]] HALVIX_PORTABLE const Probe<Real>& probe() const { return probe_; }

  /// Forgets what was offered.
  HALVIX_PORTABLE void clear()
  {
    size_ = 0;
    radius_ = anyDistance;
  }

  /// Offers the first `count` sites that a warp has put into the list, nearly in order.
  HALVIX_PORTABLE void offerListed(int count, Local self)
  {
    for (int place = 0; place < count; ++place)
    {
      if (const Local listed = site(place); listed != self)
      {
        offer(keyTo(trees_.own.sites[listed]), listed);
      }
    }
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
    for (; place >= 4 && key + slack < list_[place - 4].key; place -= 4)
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
    for (; key + slack < before.key; before = list_[--place - 1])
    {
      list_[place] = before;
    }
    for (; key - slack <= before.key && precedes(site, before.site); before = list_[--place - 1])
    {
      list_[place] = before;
    }
    list_[place] = { key, site };
    size_ = std::min(size_ + 1, wanted_);
    radius_ = size_ == wanted_ ? std::min(radius_, list_[wanted_ - 1].key + slack) : radius_;
  }

  [[nodiscard]] HALVIX_PORTABLE int size() const { return size_; }
  [[nodiscard]] HALVIX_PORTABLE Local site(int place) { return list_[place].site; }
  [[nodiscard]] HALVIX_PORTABLE Site<Real> at(int place) { return trees_.at(site(place)); }
  [[nodiscard]] HALVIX_PORTABLE Vector offset(int place)
  {
    return vectorOf(at(place)) - vectorOf(probe_.query());
  }

  /// The search radius: no site with a higher key can enter the result.
  [[nodiscard]] HALVIX_PORTABLE DistanceKey radius() const { return probe_.toTrue(radius_); }

private:
  /// The tree can be thousands of nodes deep. Once the stack holds this many nodes, the traversal
  /// visits the smaller child first, which pushes at most 31 more.
  static constexpr int nearestFirstDepth = 32;

  struct StackEntry
  {
    DistanceKey key;
    Node node;
  };

  static constexpr DistanceKey slack = Probe<Real>::slack;

  HALVIX_PORTABLE static int exponentBetween(const Triple<Real>& point, const Site<Real>& site)
  {
    if constexpr (std::is_same_v<Real, float>)
    {
      return Probe<float>::exponentOf(site.position() - point);
    }
    return 0;
  }

  /// The exponent of the search radius, roughly. A jump in Z-order spoils it on one side only.
  HALVIX_PORTABLE static int spacingAt(const TreeView<Real>& tree, Local self, int wanted)
  {
    const auto towards = [&](Local other) {
      return other == self ? 127 : exponentBetween(tree.sites[self].position(), tree.sites[other]);
    };
    return std::min(
      towards(std::max(self - wanted, 0)), towards(self + std::min(wanted, tree.count - 1 - self)));
  }

  [[nodiscard]] HALVIX_PORTABLE DistanceKey keyTo(Site<Real> site) const
  {
    return probe_.keyTo(site.position());
  }
  [[nodiscard]] HALVIX_PORTABLE DistanceKey keyTo(const Region<Real>& box) const
  {
    return probe_.keyTo(nearestIn(box, probe_.query()));
  }

  [[nodiscard]] HALVIX_PORTABLE bool precedes(Local site, Local other) const
  {
    const Vector one = vectorOf(trees_.at(site));
    const Vector two = vectorOf(trees_.at(other));
    const double first = squaredLength(one - vectorOf(probe_.query()));
    const double second = squaredLength(two - vectorOf(probe_.query()));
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
        const BvhNode<Real> inner = tree.nodes[node];
        const StackEntry left{ keyTo(inner.boxes[0]), inner.children[0] };
        const StackEntry right{ keyTo(inner.boxes[1]), inner.children[1] };
        const bool leftFirst = depth < nearestFirstDepth
          ? left.key <= right.key
          : tree.middleOf(node) - inner.first <= inner.end - tree.middleOf(node);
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
  Probe<Real> probe_;
  int wanted_;
  int size_ = 0;
  DistanceKey radius_ = anyDistance;
  CandidateList list_;
};

/// For each row: searches around a site, and calls `visitor(row, site, nearest)` while the result
/// is in shared memory or cache. Instantiate it with HALVIX_LONE_KERNEL, after including
/// HostSearch.h or CudaSearch.cuh.
template <class Real, class Visitor>
struct Search
{
  SearchTrees<Real> trees;
  int neighbors;
  Visitor visitor;

  /// The rows' sites, ascending. If null, they count up.
  const Slot* sites = nullptr;
  Index firstRow = 0;

  [[nodiscard]] HALVIX_PORTABLE Local siteOf(Index row) const
  {
    return static_cast<Local>(sites ? sites[firstRow + row] : firstRow + row);
  }
};

} // namespace halvix::spatial
