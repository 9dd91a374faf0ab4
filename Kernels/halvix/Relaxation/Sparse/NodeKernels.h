// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/Components.h"
#include "halvix/Relaxation/Multigrid/CycleKernels.h"
#include "halvix/Relaxation/Sparse/NodesView.h"

namespace halvix::relaxation
{

/// For each word.
struct ListSamples
{
  NodesView nodes;
  Local* samples;

  HALVIX_PORTABLE void operator()(Index word) const
  {
    nodes.forEachInWord(
      word, [&](Local node, Index sample) { samples[node] = static_cast<Local>(sample); });
  }
};

/// With `starts`, for each node and ghost: its first parent. Then for each own node: the unions.
struct UniteNodes
{
  UnionFind sets;
  NodesView nodes;
  bool starts;

  /// Also unites the nodes that have a common neighbour.
  bool bridges;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const auto node = static_cast<Local>(index);
    const Place place = node < nodes.count ? nodes.placeOf(node) : Place{};
    const Local run = node < nodes.count ? nodesBefore(node, place) : 0;
    if (starts)
    {
      sets.parents[node] = node - run;
      return;
    }
    nodes.lattice.forEachNeighbour(place,
      [&](int direction, Place beside)
      {
        const Local other =
          direction % 2 == 0 || !nodes.own.contains(beside) ? nodes.nodeAt(beside) : noNode;
        // Where two runs lie side by side, only their first pair of neighbours unites them.
        const bool isImplied = run > 0 && other != noNode && other < nodes.count &&
          (direction == 0 || nodesBefore(other, beside) > 0);
        if (other != noNode && !isImplied)
        {
          sets.unite(node, other);
        }
        if (bridges && nodes.nodeAt(beside) == noNode)
        {
          uniteAround(node, beside);
        }
      });
  }

private:
  HALVIX_PORTABLE void uniteAround(Local node, const Place& middle) const
  {
    nodes.lattice.forEachNeighbour(middle,
      [&](int /*direction*/, const Place& beyond)
      {
        if (const Local other = nodes.nodeAt(beyond); other != noNode)
        {
          sets.unite(node, other);
        }
      });
  }

  /// How many nodes precede it without a gap, in its row and its word.
  [[nodiscard]] HALVIX_PORTABLE Local nodesBefore(Local node, const Place& place) const
  {
    const Local sample = nodes.samples[node];
    const int bit = sample % samplesPerWord;
    const std::uint64_t gaps = ~nodes.words[sample / samplesPerWord] & ((1ULL << bit) - 1);
    const Index inWord = gaps == 0 ? bit : bit - 1 - highestBit(gaps);
    const Index inRow = nodes.lattice.linked[0] ? place[0] - nodes.own.first[0] : 0;
    return static_cast<Local>(inWord < inRow ? inWord : inRow);
  }
};

/// For each own node: a row of the diffusion matrix. It is launched twice: to count the links into
/// `firstLinks`, and after a scan, with `rowSums`, to write them.
struct WriteDiffusionRows
{
  NodesView nodes;
  MetricView metric;

  /// Null, or one over the conductivity of each node.
  const float* resistivities;

  /// Whether the other samples have a given value. If not, they insulate.
  bool othersAreFixed;

  std::uint32_t* firstLinks;
  Link* links = nullptr;
  float* rowSums = nullptr;
  MortonCode* codes = nullptr;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Place place = nodes.placeOf(node);
    std::uint32_t next = rowSums ? firstLinks[node] : 0;
    double rowSum = 0;
    nodes.lattice.forEachNeighbour(place,
      [&](int direction, const Place& beside)
      {
        const Local other = nodes.nodeAt(beside);
        const double weight = rowSums ? metric.weightOf(place, direction, beside) : 0;
        rowSum += other == noNode && othersAreFixed ? weight : 0;
        if (other != noNode && rowSums)
        {
          links[next] = { other,
            static_cast<float>(resistivities
                ? 2 * weight / (double{ resistivities[node] } + resistivities[other])
                : weight) };
        }
        next += other != noNode ? 1 : 0;
      });
    if (!rowSums)
    {
      firstLinks[node] = next;
      return;
    }
    rowSums[node] = static_cast<float>(rowSum);
    codes[node] = spatial::mortonCodeOf(place[0], place[1], place[2]);
  }
};

/// For each own node. Recomputes the residual, as FindResidual does on an image.
template <class Operator>
struct FindNodeResidual
{
  using Value = ResidualStats;

  Operator matrix;
  const double* loads;
  const double* solution;
  Residuals residuals;

  HALVIX_PORTABLE void operator()(Index node, ResidualStats& stats) const
  {
    const double residual = loads[node] - multiply(matrix, node, solution);
    residuals.set(node, residual);
    const double change = residual * residuals.inverseDiagonal[node];
    stats.squaredChanges += change * change;
  }
};

} // namespace halvix::relaxation
