// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Multigrid/LevelMatrix.h"

#include <numeric>

namespace halvix::relaxation
{
namespace
{

/// A node's row at its elimination: the diagonal, and each later node's weight divided by it.
struct Pivot
{
  double diagonal = 0;
  std::vector<std::pair<Index, double>> multipliers;
};

/// Gaussian elimination without subtraction (Grassmann, Taksar and Heyman, 1985): each pivot is the
/// row sum plus the row's remaining weights. So no ratio of weights causes cancellation.
std::vector<Pivot> eliminate(Partition& partition, const Graph& graph)
{
  const Index nodes = graph.rowSums.size();
  const std::vector<std::uint32_t> firstLinks = partition.read(graph.firstLinks);
  const std::vector<Link> links = partition.read(graph.links);
  const std::vector<float> ownRowSums = partition.read(graph.rowSums);
  std::vector<double> rowSums(ownRowSums.begin(), ownRowSums.end());
  std::vector<double> weights(nodes * nodes);
  for (Index node = 0; node < nodes; ++node)
  {
    for (std::uint32_t link = firstLinks[node]; link < firstLinks[node + 1]; ++link)
    {
      weights[node * nodes + links[link].node] += links[link].weight;
    }
  }

  std::vector<Pivot> pivots(nodes);
  for (Index node = 0; node < nodes; ++node)
  {
    const double* const row = &weights[node * nodes];
    Pivot& pivot = pivots[node];
    pivot.diagonal = std::accumulate(row + node + 1, row + nodes, rowSums[node]);
    for (Index later = node + 1; later < nodes; ++later)
    {
      if (row[later] > 0)
      {
        pivot.multipliers.emplace_back(later, row[later] / pivot.diagonal);
      }
    }
    for (auto one = pivot.multipliers.begin(); one != pivot.multipliers.end(); ++one)
    {
      rowSums[one->first] += one->second * rowSums[node];
      for (auto other = one + 1; other != pivot.multipliers.end(); ++other)
      {
        weights[one->first * nodes + other->first] += one->second * row[other->first];
      }
    }
  }
  return pivots;
}

} // namespace

Buffer<double> invert(Partition& partition, const Graph& graph)
{
  const Index nodes = graph.rowSums.size();
  const std::vector<Pivot> pivots = eliminate(partition, graph);

  // From the last row up, each row is a sum of later rows times the multipliers (Takahashi, 1973).
  std::vector<double> inverse(nodes * nodes);
  for (Index node = nodes - 1; node >= 0; --node)
  {
    const Pivot& pivot = pivots[node];
    double* const row = &inverse[node * nodes];
    for (const auto& [later, multiplier] : pivot.multipliers)
    {
      const double* const laterRow = &inverse[later * nodes];
      const double factor = multiplier;
      for (Index column = node + 1; column < nodes; ++column)
      {
        row[column] += factor * laterRow[column];
      }
    }
    row[node] = pivot.diagonal > 0 ? 1 / pivot.diagonal : 0;
    for (const auto& [later, multiplier] : pivot.multipliers)
    {
      row[node] += multiplier * row[later];
    }
    for (Index column = node + 1; column < nodes; ++column)
    {
      inverse[column * nodes + node] = row[column];
    }
  }
  return partition.copyOf(inverse);
}

} // namespace halvix::relaxation
