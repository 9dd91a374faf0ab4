// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Multigrid/CoarseningKernels.h"

#include <memory>
#include <vector>

namespace halvix::relaxation
{

/// One subdomain's rows of a coarse matrix.
struct Graph
{
  Buffer<std::uint32_t> firstLinks;
  Buffer<Link> links;
  Buffer<float> leaks;
};

/// A matrix on its subdomains: the image's, or a coarse one.
struct Network
{
  explicit Network(std::shared_ptr<HaloPlan> plan)
    : halo(std::move(plan))
    , subdomains(halo->subdomains())
  {
  }

  std::shared_ptr<HaloPlan> halo;
  Subdomains subdomains;

  /// One of the two, for each subdomain.
  std::vector<GridOperator> grids;
  std::vector<Graph> graphs;

  /// The length of a vector on each subdomain, copies included.
  std::vector<Index> sizes;

  /// Of all subdomains on all ranks. Not known for the image.
  Index unknowns = 0;

  /// What coarsening needs, until it is done.
  PerSubdomain<PlaceCode> codes;
  PerSubdomain<float> bulks;

  /// Calls `use` with the subdomain's number and its operator, for each of this rank's subdomains.
  template <class Use>
  void forEach(const Use& use) const
  {
    for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
    {
      if (graphs.empty())
      {
        use(subdomain, grids[subdomain]);
        continue;
      }
      const Partition& partition = subdomains[subdomain];
      const Graph& graph = graphs[subdomain];
      use(subdomain,
        GraphOperator{ graph.leaks.size(), partition.address(graph.firstLinks),
          partition.address(graph.links), partition.address(graph.leaks) });
    }
  }

  template <class T>
  [[nodiscard]] PerSubdomain<T> allocate() const
  {
    return subdomains.allocate<T>(sizes);
  }

  template <class T>
  [[nodiscard]] PerSubdomain<T> allocateZeros() const
  {
    return subdomains.allocateZeros<T>(sizes);
  }
};

/// Which coarse node each node belongs to. No aggregate spans two subdomains, so moving between
/// levels needs no exchange, wherever the cuts lie.
struct Aggregation
{
  /// For copies too. noNode for a node that the coarse level leaves out.
  PerSubdomain<Local> aggregates;
  PerSubdomain<Local> firstMembers;
  PerSubdomain<Local> nextMembers;

  [[nodiscard]] Members membersOn(const Subdomains& subdomains, int subdomain) const
  {
    return { subdomains.address(firstMembers, subdomain),
      subdomains.address(nextMembers, subdomain) };
  }
};

struct Coarsened
{
  Network coarse;
  Aggregation aggregation;

  /// Of the finer network.
  PerSubdomain<float> inverseDiagonal;
};

/// Merges nodes into aggregates of about 2^dimensions, as far as the links between them are strong.
/// It stops early at `fewEnough` unknowns. All ranks call this.
Coarsened coarsen(Network& fine, int dimensions, Index fewEnough);

} // namespace halvix::relaxation
