// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Multigrid/CoarseningKernels.h"

#include <memory>
#include <vector>

namespace halvix::relaxation
{

/// One subdomain's rows of a coarse matrix, in compressed sparse row form (see Operators.h).
struct Graph
{
  Buffer<std::uint32_t> firstLinks;
  Buffer<Link> links;
  Buffer<float> rowSums;
};

/// The matrix of one level, distributed over subdomains.
struct LevelMatrix
{
  explicit LevelMatrix(std::shared_ptr<HaloPlan> plan)
    : halo(std::move(plan))
    , subdomains(halo->subdomains())
  {
  }

  std::shared_ptr<HaloPlan> halo;
  Subdomains subdomains;

  /// One element for each subdomain: `grids` on a whole image, and else `graphs`.
  std::vector<GridOperator> grids;
  std::vector<Graph> graphs;

  /// Or these, for a level that is not coarsened by aggregation.
  std::vector<StencilOperator> stencils;

  /// The length of a vector on each subdomain, ghost nodes included.
  std::vector<Index> sizes;

  /// The total over all subdomains on all ranks. It is left at 0 on the finest level.
  Index unknowns = 0;

  /// These are only needed for coarsening (see Pairing), and are freed afterwards.
  PerSubdomain<MortonCode> codes;
  PerSubdomain<float> diagonalSums;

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
        GraphOperator{ graph.rowSums.size(), partition.address(graph.firstLinks),
          partition.address(graph.links), partition.address(graph.rowSums) });
    }
  }

  /// The same for `stencils` too.
  template <class Use>
  void forEachOfAnyKind(const Use& use) const
  {
    for (int subdomain = 0; subdomain < static_cast<int>(stencils.size()); ++subdomain)
    {
      use(subdomain, stencils[subdomain]);
    }
    if (stencils.empty())
    {
      forEach(use);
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
  /// Each node's aggregate, ghost nodes included, or noNode if the coarse level leaves it out.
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
  LevelMatrix coarse;
  Aggregation aggregation;

  /// The inverse diagonal of the fine matrix, which coarsening computes on the way.
  PerSubdomain<float> inverseDiagonal;
};

/// Merges nodes into aggregates of about 2^dimensions, as far as the links between them are strong.
/// It stops early at `fewEnough` unknowns. All ranks call this.
Coarsened coarsen(LevelMatrix& fine, int dimensions, Index fewEnough);

/// A level too small to be worth distributing, copied whole to the first subdomain of each rank.
/// Every rank solves it redundantly, so the coarser levels need no exchange.
struct Gathered
{
  LevelMatrix whole;

  /// Copies from every subdomain's own nodes to `whole` on every rank.
  HaloPlan collect;

  /// Copies from `whole` to all nodes of this rank's subdomains, ghost nodes included.
  HaloPlan distribute;
};

/// All ranks call this.
Gathered gather(const LevelMatrix& split);

/// The dense, symmetric inverse of a small matrix that has no ghost nodes.
Buffer<double> invert(Partition& partition, const Graph& graph);

} // namespace halvix::relaxation
