// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/PartitionPoint.h"
#include "halvix/Smoothing/Cleaning/NormalKernels.h"

// A label is twice a site's index, plus 1 if the labelled normal must turn to agree with that
// site's.

namespace halvix::cleaning
{

/// A UnionFind whose links are labels, so that it also tracks which members agree.
struct SignedSets
{
  Local* links;

  /// The same label in terms of its set's first member.
  [[nodiscard]] HALVIX_PORTABLE Local resolve(Local label) const
  {
    for (Local link = atomic::load(links + label / 2); link / 2 != label / 2;)
    {
      const Local further = atomic::load(links + link / 2) ^ (link & 1);
      if (further != link)
      {
        atomic::store(links + label / 2, further);
      }
      label = further ^ (label & 1);
      link = atomic::load(links + label / 2);
    }
    return label;
  }

  /// Makes the two labels agree, unless they are in one set already. Returns whether they were not.
  [[nodiscard]] HALVIX_PORTABLE bool unite(Local one, Local other) const
  {
    for (one = resolve(one), other = resolve(other); one / 2 != other / 2;
         one = resolve(one), other = resolve(other))
    {
      const Local later = std::max(one, other);
      const Local root = later & ~1;
      if (atomic::compareAndSwap(links + later / 2, root, std::min(one, other) ^ (later & 1)) ==
        root)
      {
        return true;
      }
    }
    return false;
  }
};

/// Orders the edges, the surest last. 0 and the greatest value belong to no edge.
using EdgeKey = std::uint64_t;

constexpr EdgeKey aboveAllEdges = ~EdgeKey{};

/// An edge that joined two sets, and the labels that it says agree.
struct Bridge
{
  EdgeKey key;
  Local labels[2];
};

/// One subdomain's state in Boruvka's method, for its own sites and its ghosts.
struct Forest
{
  /// Each site's label at the start of the round.
  Local* labels;
  SignedSets sets;

  /// For each set's first member: the greatest key of the edges that leave the set.
  EdgeKey* surest;

  /// Whether all of a site's row lies in its own set.
  std::uint8_t* isInside;

  /// Becomes positive if the round joins any sets. With `bridges`, it counts them.
  Local* joins;

  /// If not null, the edges that join sets are listed, in terms of `earlierLabels`.
  Bridge* bridges = nullptr;
  const Local* earlierLabels = nullptr;
};

/// For each site: starts the first round, or with `advances` the next.
struct StartRound
{
  Forest forest;
  bool advances;

  HALVIX_PORTABLE void operator()(Index site) const
  {
    forest.surest[site] = 0;
    if (advances)
    {
      forest.labels[site] = forest.sets.resolve(forest.labels[site]);
      return;
    }
    forest.labels[site] = forest.sets.links[site] = static_cast<Local>(2 * site);
    forest.isInside[site] = 0;
  }
};

/// For each listed label: keeps its set from choosing an edge in this round.
struct HoldSets
{
  Forest forest;
  const Local* held;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    atomic::max(forest.surest + forest.labels[held[index] / 2] / 2, aboveAllEdges);
  }
};

/// For each row: offers its edges to the sets that they leave or, with `joins`, follows the chosen.
template <class Real>
struct ChooseEdges
{
  Neighborhoods<Real> around;
  const WeightedNormal* weighted;
  Forest forest;
  bool joins;

  /// Positive if two normals agree, and the same from either end. Their parts along the edge are
  /// left out, since those say nothing across a thin part or between two noisy points.
  [[nodiscard]] HALVIX_PORTABLE static float agreement(const Site<Real>& one,
    const Site<Real>& other, const Triple<float>& first, const Triple<float>& second)
  {
    const Triple<float> edge = inFloats(LocalFrame<Real>(one, other).offsetTo(other));
    return dot(first, second) -
      dot(first, edge) * dot(second, edge) / std::max(squaredLength(edge), 0.5F);
  }

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Local own = around.rows.vertexOf(row);
    if (forest.isInside[own])
    {
      return;
    }
    const Local label = forest.labels[own];
    const Site<Real> site = around.sites[own];
    const WeightedNormal normal = weighted[own];
    EdgeKey surest = joins ? forest.surest[label / 2] : 0;
    bool hasRow = false;
    around.forEachIn(row,
      [&](Local other)
      {
        hasRow = true;
        const Local otherLabel = forest.labels[other];
        if ((label ^ otherLabel) <= 1)
        {
          return;
        }
        const WeightedNormal otherNormal = weighted[other];
        const float agrees =
          agreement(site, around.sites[other], normal.normal, otherNormal.normal);
        const EdgeKey key =
          (EdgeKey{ bitsOf(std::abs(agrees)) } << 33U) + normal.hash + otherNormal.hash + 1;
        if (!joins)
        {
          surest = std::max(surest, key);
          atomic::max(forest.surest + otherLabel / 2, key);
        }
        else if (key == surest || key == forest.surest[otherLabel / 2])
        {
          join(own, other, key, agrees < 0 ? 1 : 0);
        }
      });
    if (!joins && hasRow)
    {
      atomic::max(forest.surest + label / 2, surest);
      forest.isInside[own] = surest == 0;
    }
  }

  HALVIX_PORTABLE void join(Local own, Local other, EdgeKey key, Local turns) const
  {
    if (!forest.sets.unite(forest.labels[own], forest.labels[other] ^ turns))
    {
      return;
    }
    if (forest.bridges)
    {
      forest.bridges[atomic::increment(forest.joins)] = { key,
        { forest.earlierLabels[own], forest.earlierLabels[other] ^ turns } };
    }
    else
    {
      atomic::max(forest.joins, 1);
    }
  }
};

/// For each site: whether it must turn. `turnedSets` lists first members, in ascending order.
struct FindTurns
{
  const Local* labels;
  const Local* turnedSets;
  Index turnedCount;
  std::uint8_t* turns;

  HALVIX_PORTABLE void operator()(Index site) const
  {
    const Local root = labels[site] / 2;
    const Index first =
      partitionPoint(turnedCount, [&](Index at) { return turnedSets[at] < root; });
    turns[site] = (first < turnedCount && turnedSets[first] == root) != (labels[site] % 2 == 1);
  }
};

} // namespace halvix::cleaning
