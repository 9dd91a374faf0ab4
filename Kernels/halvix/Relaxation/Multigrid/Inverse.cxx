// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Multigrid/Inverse.h"

#include <numeric>

namespace halvix::relaxation
{
namespace
{

/// A node as it was when it was eliminated: its diagonal, and what share of it each later node had.
struct Pivot
{
  double diagonal = 0;
  std::vector<std::pair<Index, double>> shares;
};

/// Gaussian elimination on the network. A diagonal is always the sum of what is left of its row, so
/// nothing is ever subtracted (Grassmann, Taksar and Heyman, 1985), and any contrast is safe.
std::vector<Pivot> eliminate(Partition& partition, const Graph& graph)
{
  const Index nodes = graph.leaks.size();
  const std::vector<std::uint32_t> firstLinks = partition.read(graph.firstLinks);
  const std::vector<Link> links = partition.read(graph.links);
  const std::vector<float> ownLeaks = partition.read(graph.leaks);
  std::vector<double> leaks(ownLeaks.begin(), ownLeaks.end());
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
    pivot.diagonal = std::accumulate(row + node + 1, row + nodes, leaks[node]);
    for (Index later = node + 1; later < nodes; ++later)
    {
      if (row[later] > 0)
      {
        pivot.shares.emplace_back(later, row[later] / pivot.diagonal);
      }
    }
    for (auto one = pivot.shares.begin(); one != pivot.shares.end(); ++one)
    {
      leaks[one->first] += one->second * leaks[node];
      for (auto other = one + 1; other != pivot.shares.end(); ++other)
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
  const Index nodes = graph.leaks.size();
  const std::vector<Pivot> pivots = eliminate(partition, graph);

  // From the last row up, a row is the mean of later ones by their shares (Takahashi, 1973).
  std::vector<double> inverse(nodes * nodes);
  for (Index node = nodes - 1; node >= 0; --node)
  {
    const Pivot& pivot = pivots[node];
    double* const row = &inverse[node * nodes];
    for (const auto& [later, share] : pivot.shares)
    {
      const double* const laterRow = &inverse[later * nodes];
      const double factor = share;
      for (Index column = node + 1; column < nodes; ++column)
      {
        row[column] += factor * laterRow[column];
      }
    }
    row[node] = pivot.diagonal > 0 ? 1 / pivot.diagonal : 0;
    for (const auto& [later, share] : pivot.shares)
    {
      row[node] += share * row[later];
    }
    for (Index column = node + 1; column < nodes; ++column)
    {
      inverse[column * nodes + node] = row[column];
    }
  }
  return partition.copyOf(inverse);
}

} // namespace halvix::relaxation
