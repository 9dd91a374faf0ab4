// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Tile.h"

/// The matrix of one level on one subdomain, as a weighted graph: row i times x is
///   rowSum(i) x[i] + the sum over i's links of weight (x[i] - x[j]).
/// Written with differences, the product loses nothing to cancellation, however the weights vary.
///
/// A link is an off-diagonal entry. A subdomain `solves` its own unknowns, and `carries` both those
/// and its ghost nodes, which are copies of other subdomains' unknowns.
namespace halvix::relaxation
{

/// The finest level, which is matrix-free. A fixed neighbour is a node whose correction stays 0.
struct GridOperator
{
  Tile tile;
  const std::uint8_t* states;
  Reals resistivities;
  std::array<double, 3> axisWeights;

  /// If it is not 0, `resistivities` are System::faces, with this many values for each axis. A
  /// branch of their own would slow an image's cycle by a tenth.
  Index facesPerAxis;

  [[nodiscard]] HALVIX_PORTABLE bool solves(Index node) const
  {
    return (states[node] & state::links) != 0;
  }

  [[nodiscard]] HALVIX_PORTABLE bool carries(Index node) const
  {
    return (states[node] & state::free) != 0;
  }

  [[nodiscard]] HALVIX_PORTABLE static double rowSum(Index /*node*/) { return 0; }

  template <class Visit>
  HALVIX_PORTABLE void forEachLink(Index node, const Visit& visit) const
  {
    const unsigned links = states[node];
    HALVIX_UNROLL
    for (int direction = 0; direction < directions; ++direction)
    {
      if (links >> direction & 1U)
      {
        const Local other = static_cast<Local>(node) + tile.step(direction);
        const double weight = axisWeights[direction / 2];
        const auto resistance = [&]
        {
          const Index face = direction / 2 * facesPerAxis + (direction % 2 == 0 ? other : node);
          return resistivities[facesPerAxis > 0 ? face : node] +
            resistivities[facesPerAxis > 0 ? face : other];
        };
        visit(other, resistivities ? 2 * weight / resistance() : weight);
      }
    }
  }
};

struct alignas(8) Link
{
  Local node;
  float weight;
};

/// A coarse level. A subdomain's own nodes come first, and its ghost nodes after them.
struct GraphOperator
{
  Index ownNodes;
  const std::uint32_t* firstLinks;
  const Link* links;
  const float* rowSums;

  [[nodiscard]] HALVIX_PORTABLE bool solves(Index node) const { return node < ownNodes; }
  [[nodiscard]] HALVIX_PORTABLE static bool carries(Index /*node*/) { return true; }
  [[nodiscard]] HALVIX_PORTABLE double rowSum(Index node) const { return rowSums[node]; }

  template <class Visit>
  HALVIX_PORTABLE void forEachLink(Index node, const Visit& visit) const
  {
    const std::uint32_t end = firstLinks[node + 1];
    for (std::uint32_t index = firstLinks[node]; index < end; ++index)
    {
      const Link link = links[index];
      visit(link.node, double{ link.weight });
    }
  }
};

/// A level whose rows all have `slots` links, with weights of either sign. A slot that is not in
/// use links a node to itself. The weights are doubles, since a fourth-order equation squares the
/// condition number.
struct StencilOperator
{
  /// The rows of this many nodes are interleaved, so that a warp reads consecutive addresses.
  static constexpr Index block = 32;

  Index ownNodes;
  int slots;
  Local* neighbours;
  double* weights;
  double* rowSums;

  [[nodiscard]] HALVIX_PORTABLE bool solves(Index node) const { return node < ownNodes; }
  [[nodiscard]] HALVIX_PORTABLE static bool carries(Index /*node*/) { return true; }
  [[nodiscard]] HALVIX_PORTABLE double rowSum(Index node) const { return rowSums[node]; }

  [[nodiscard]] HALVIX_PORTABLE Index indexOf(Index node, int slot) const
  {
    return (node / block * slots + slot) * block + node % block;
  }

  template <class Visit>
  HALVIX_PORTABLE void forEachLink(Index node, const Visit& visit) const
  {
    const Index first = indexOf(node, 0);
    for (int slot = 0; slot < slots; ++slot)
    {
      visit(neighbours[first + slot * block], weights[first + slot * block]);
    }
  }
};

template <class Operator>
HALVIX_PORTABLE double multiply(const Operator& matrix, Index node, const double* values)
{
  const double own = values[node];
  double sum = matrix.rowSum(node) * own;
  matrix.forEachLink(
    node, [&](Local other, double weight) { sum += weight * (own - values[other]); });
  return sum;
}

} // namespace halvix::relaxation
