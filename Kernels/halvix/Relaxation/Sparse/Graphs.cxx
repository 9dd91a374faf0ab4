// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Sparse/Graphs.h"

namespace halvix::relaxation
{

LevelMatrix diffusionMatrix(const Nodes& nodes, const Lattice& links, const Metric& metric,
  const PerSubdomain<float>& resistivities, bool othersAreFixed)
{
  const Subdomains& subdomains = nodes.subdomains;
  LevelMatrix matrix = nodes.emptyMatrix();
  matrix.codes = matrix.allocate<MortonCode>();
  matrix.graphs.resize(subdomains.size());
  for (int local = 0; local < subdomains.size(); ++local)
  {
    Partition& partition = subdomains[local];
    Graph& graph = matrix.graphs[local];
    const Index count = nodes.counts[local];
    graph.firstLinks = partition.allocateZeros<std::uint32_t>(count + 1);
    WriteDiffusionRows kernel{ nodes.on(local), metric.on(local),
      subdomains.address(resistivities, local), othersAreFixed,
      partition.address(graph.firstLinks) };
    kernel.nodes.lattice = links;
    launch(partition, count, kernel);
    exclusiveSum(partition, graph.firstLinks);
    graph.links = partition.allocate<Link>(partition.readLast(graph.firstLinks));
    graph.rowSums = partition.allocate<float>(count);
    kernel.links = partition.address(graph.links);
    kernel.rowSums = partition.address(graph.rowSums);
    kernel.codes = subdomains.address(matrix.codes, local);
    launch(partition, count, kernel);
  }
  return matrix;
}

} // namespace halvix::relaxation
