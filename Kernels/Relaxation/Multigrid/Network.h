#pragma once

#include "halvix/Relaxation/Multigrid/CoarseningKernels.h"

#include <memory>
#include <vector>

namespace halvix::relaxation
{

/// One piece's rows of a coarse matrix.
struct Graph
{
  Buffer<std::uint32_t> firstLinks;
  Buffer<Link> links;
  Buffer<float> leaks;
};

/// A matrix on its pieces: the image's, or a coarse one.
struct Network
{
  explicit Network(std::shared_ptr<HaloPlan> plan)
    : halo(std::move(plan))
    , pieces(halo->pieces())
  {
  }

  std::shared_ptr<HaloPlan> halo;
  Pieces pieces;

  /// One of the two, for each piece.
  std::vector<GridOperator> grids;
  std::vector<Graph> graphs;

  /// The length of a vector on each piece, copies included.
  std::vector<Index> sizes;

  /// Of all pieces on all ranks. Not known for the image.
  Index unknowns = 0;

  /// What coarsening needs, until it is done.
  Spread<PlaceCode> codes;
  Spread<float> bulks;

  /// Calls `use` with the piece's number and its operator, for each of this rank's pieces.
  template <class Use>
  void forEach(const Use& use) const
  {
    for (int piece = 0; piece < pieces.size(); ++piece)
    {
      if (graphs.empty())
      {
        use(piece, grids[piece]);
        continue;
      }
      const Partition& partition = pieces[piece];
      const Graph& graph = graphs[piece];
      use(piece,
        GraphOperator{ graph.leaks.size(), partition.address(graph.firstLinks),
          partition.address(graph.links), partition.address(graph.leaks) });
    }
  }

  template <class T>
  [[nodiscard]] Spread<T> allocate() const
  {
    return pieces.allocate<T>(sizes);
  }

  template <class T>
  [[nodiscard]] Spread<T> allocateZeros() const
  {
    return pieces.allocateZeros<T>(sizes);
  }
};

/// Which coarse node each node belongs to. No aggregate spans two pieces, so moving between levels
/// needs no exchange, wherever the cuts lie.
struct Aggregation
{
  /// For copies too. noNode for a node that the coarse level leaves out.
  Spread<Local> aggregates;
  Spread<Local> firstMembers;
  Spread<Local> nextMembers;

  [[nodiscard]] Members membersOn(const Pieces& pieces, int piece) const
  {
    return { pieces.address(firstMembers, piece), pieces.address(nextMembers, piece) };
  }
};

struct Coarsened
{
  Network coarse;
  Aggregation aggregation;

  /// Of the finer network.
  Spread<float> inverseDiagonal;
};

/// Merges nodes into aggregates of about 2^dimensions, as far as the links between them are strong.
/// It stops early at `fewEnough` unknowns. All ranks call this.
Coarsened coarsen(Network& fine, int dimensions, Index fewEnough);

} // namespace halvix::relaxation
