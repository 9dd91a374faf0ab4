// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Holes/HoleKernels.h"

// The coarse levels of the biharmonic equation are Galerkin products with quadratic B-splines.
// Aggregates would not do, since a step costs this equation far more energy than a bend.
namespace halvix::relaxation
{

/// From a node to the sample in one slot of its row.
using Offset = std::array<int, 3>;

HALVIX_PORTABLE bool moveBy(const Lattice& lattice, Place& place, const Offset& offset)
{
  bool exists = true;
  HALVIX_UNROLL
  for (int axis = 0; axis < 3; ++axis)
  {
    exists &= lattice.move(place, axis, offset[axis]);
  }
  return exists;
}

/// The matrix K M^-1 K, where K is that of diffusion and M has the samples' volumes.
struct SquaredLaplacian
{
  /// A Laplacian beside a hole that stays has no value, and is left out of the sum of squares.
  NodesView holes;
  MetricView metric;

  static constexpr int side = 5;

  /// The entries of one row, by their offsets from (-2, -2, -2) on.
  using Row = std::array<double, side * side * side>;

  HALVIX_PORTABLE static int indexOf(const Offset& offset)
  {
    return offset[0] + 2 + side * (offset[1] + 2 + side * (offset[2] + 2));
  }

  [[nodiscard]] HALVIX_PORTABLE Row rowOf(const NodesView& nodes, const Place& place) const
  {
    const auto stepOf = [](int direction) {
      return (direction % 2 * 2 - 1) * (direction < 2 ? 1 : direction < 4 ? side : side * side);
    };
    Row row{};
    // Adds the Laplacian at `middle` times the weight in it of the row's own sample, or its
    // diagonal.
    const auto addLaplacian = [&](const Place& middle, int index, double ownWeight, bool isOwn)
    {
      std::array<double, directions> weights{};
      double diagonal = 0;
      bool isValid = true;
      nodes.lattice.forEachNeighbour(middle,
        [&](int direction, const Place& beside)
        {
          diagonal += weights[direction] = metric.weightOf(middle, direction, beside);
          isValid &= holes.words == nodes.words || nodes.nodeAt(beside) != noNode ||
            holes.nodeAt(beside) == noNode;
        });
      const double factor = isValid ? (isOwn ? diagonal : -ownWeight) / metric.volumeOf(middle) : 0;
      row[index] += factor * diagonal;
      HALVIX_UNROLL
      for (int direction = 0; direction < directions; ++direction)
      {
        row[index + stepOf(direction)] -= factor * weights[direction];
      }
    };
    const int centre = indexOf({ 0, 0, 0 });
    addLaplacian(place, centre, 0, true);
    nodes.lattice.forEachNeighbour(place,
      [&](int direction, const Place& beside)
      {
        addLaplacian(
          beside, centre + stepOf(direction), metric.weightOf(place, direction, beside), false);
      });
    return row;
  }
};

/// For each own node.
struct ListBiharmonicTerms
{
  SquaredLaplacian matrix;
  NodesView nodes;
  TermsView terms;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    terms.list(node,
      [&](const auto& visit)
      {
        const Place place = nodes.placeOf(node);
        const SquaredLaplacian::Row row = matrix.rowOf(nodes, place);
        constexpr int side = SquaredLaplacian::side;
        for (int index = 0; index < side * side * side; ++index)
        {
          Place other = place;
          if (row[index] != 0 &&
            moveBy(nodes.lattice, other,
              { index % side - 2, index / side % side - 2, index / (side * side) - 2 }) &&
            nodes.nodeAt(other) == noNode)
          {
            visit(nodes.lattice.whole.numberOf(other), -row[index]);
          }
        }
      });
  }
};

/// For each own node: the neighbours of its row and, on the finest level, the weights.
struct StartRows
{
  NodesView nodes;
  StencilOperator rows;
  const Offset* offsets;
  bool isFinest;
  SquaredLaplacian finest;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Place place = nodes.placeOf(node);
    const SquaredLaplacian::Row row =
      isFinest ? finest.rowOf(nodes, place) : SquaredLaplacian::Row{};
    for (int slot = 0; slot < rows.slots; ++slot)
    {
      Place other = place;
      const Local neighbour =
        moveBy(nodes.lattice, other, offsets[slot]) ? nodes.nodeAt(other) : noNode;
      rows.neighbours[rows.indexOf(node, slot)] = neighbour;
      rows.weights[rows.indexOf(node, slot)] = -row[SquaredLaplacian::indexOf(offsets[slot])];
    }
  }
};

/// For each own node, once its weights are there. The smoother divides by the sum of a row's
/// absolute values, which keeps the eigenvalues below 1.
struct FinishRows
{
  StencilOperator rows;
  float* inverseDiagonal;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    double sum = 0;
    double size = 0;
    for (int slot = 0; slot < rows.slots; ++slot)
    {
      const Index at = rows.indexOf(node, slot);
      const bool isUsed = rows.neighbours[at] != noNode;
      sum -= isUsed ? rows.weights[at] : 0;
      size += isUsed ? fabs(rows.weights[at]) : 0;
      rows.neighbours[at] = isUsed ? rows.neighbours[at] : static_cast<Local>(node);
    }
    rows.rowSums[node] = sum;
    inverseDiagonal[node] = static_cast<float>(size > 1e-36 ? 1 / size : 0);
  }
};

/// Two levels. Along an axis that is halved, coarse sample i covers the fine ones 2i and 2i + 1,
/// and the last covers a third if one is left over.
struct Splines
{
  NodesView fine;
  NodesView coarse;

  /// The coarse samples that have three quarters and one quarter of a fine one.
  [[nodiscard]] HALVIX_PORTABLE std::array<Index, 2> parentsOf(int axis, Index at) const
  {
    const Index size = coarse.lattice.whole.size[axis];
    if (size == fine.lattice.whole.size[axis])
    {
      return { at, at };
    }
    const Index main = at / 2 < size ? at / 2 : size - 1;
    const Index lastChild = main + 1 < size ? 2 * main + 1 : fine.lattice.whole.size[axis] - 1;
    const Index side = main + (at == 2 * main ? -1 : at == lastChild ? 1 : 0);
    const bool isBeyond = side < 0 || side == size;
    return { main, !isBeyond ? side : coarse.lattice.periodic[axis] ? (side + size) % size : main };
  }
};

/// For each own fine node: adds the coarse values.
struct Interpolate : Splines
{
  const double* from;
  double* to;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Place place = fine.placeOf(node);
    const std::array<Index, 2> parents[3] = { parentsOf(0, place[0]), parentsOf(1, place[1]),
      parentsOf(2, place[2]) };
    double sum = 0;
    HALVIX_UNROLL
    for (int corner = 0; corner < 8; ++corner)
    {
      Place parent{};
      double weight = 1;
      HALVIX_UNROLL
      for (int axis = 0; axis < 3; ++axis)
      {
        const int isSide = corner >> axis & 1;
        parent[axis] = parents[axis][isSide];
        weight *= parents[axis][0] == parents[axis][1] ? 1 - isSide : 0.75 - 0.5 * isSide;
      }
      const Local other = weight > 0 ? coarse.nodeAt(parent) : noNode;
      sum += other != noNode ? weight * from[other] : 0;
    }
    to[node] += sum;
  }
};

/// For each own coarse node: the transpose of Interpolate.
struct RestrictBySplines : Splines
{
  const double* from;
  Residuals to;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Place place = coarse.placeOf(node);
    const Children x = childrenOf(0, place);
    const Children y = childrenOf(1, place);
    const Children z = childrenOf(2, place);
    double sum = 0;
    for (int k = 0; k < z.count; ++k)
    {
      for (int j = 0; j < y.count; ++j)
      {
        for (int i = 0; i < x.count; ++i)
        {
          const Local other = fine.nodeAt({ x.places[i], y.places[j], z.places[k] });
          sum += other != noNode ? x.weights[i] * y.weights[j] * z.weights[k] * from[other] : 0;
        }
      }
    }
    to.set(node, sum);
  }

private:
  struct Children
  {
    static constexpr int most = 5;
    int count = 0;
    Local places[most] = {};
    double weights[most] = {};
  };

  [[nodiscard]] HALVIX_PORTABLE Children childrenOf(int axis, const Place& place) const
  {
    const Index size = fine.lattice.whole.size[axis];
    if (size == coarse.lattice.whole.size[axis])
    {
      return { 1, { static_cast<Local>(place[axis]) }, { 1 } };
    }
    Children children;
    const bool wraps = fine.lattice.periodic[axis];
    for (Index step = 0; step < Children::most && (!wraps || step < size); ++step)
    {
      Index at = 2 * place[axis] - 1 + step;
      at += !wraps ? 0 : at < 0 ? size : at >= size ? -size : 0;
      const auto [main, side] = parentsOf(axis, at);
      const double weight = (main == place[axis] ? 0.75 : 0) + (side == place[axis] ? 0.25 : 0);
      if (at >= 0 && at < size && weight > 0)
      {
        children.places[children.count] = static_cast<Local>(at);
        children.weights[children.count++] = weight;
      }
    }
    return children;
  }
};

/// Samples of one colour are at least five apart along some axis, so no row has two of them.
HALVIX_PORTABLE Index colourOf(const Lattice& lattice, int axis, Index at)
{
  const Index size = lattice.whole.size[axis];
  const Index regular = lattice.periodic[axis] && size >= 5 ? size / 5 * 5 : size;
  return !lattice.linked[axis] ? 0 : at < regular ? at % 5 : 5 + at - regular;
}

/// For each own coarse node. Without `product`, it sets `probe` to 1 at the nodes of a colour. The
/// coarse matrix times that vector then has one entry of each row, which is stored.
struct ProbeRows
{
  NodesView nodes;
  StencilOperator rows;

  /// The slots are those of this box of offsets.
  Extent offsets;
  Place colour;
  double* probe;
  const double* negatedProduct;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Place place = nodes.placeOf(node);
    Place offset{};
    int found = 0;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      for (Index step = offsets.first[axis]; step < offsets.end(axis); ++step)
      {
        Place other = place;
        if (nodes.lattice.move(other, axis, step) &&
          colourOf(nodes.lattice, axis, other[axis]) == colour[axis])
        {
          offset[axis] = step;
          ++found;
        }
      }
    }
    if (!negatedProduct)
    {
      probe[node] = found == 3 && offset[0] == 0 && offset[1] == 0 && offset[2] == 0 ? 1 : 0;
    }
    else if (found == 3)
    {
      rows.weights[rows.indexOf(node, static_cast<int>(offsets.numberOf(offset)))] =
        negatedProduct[node];
    }
  }
};

} // namespace halvix::relaxation
