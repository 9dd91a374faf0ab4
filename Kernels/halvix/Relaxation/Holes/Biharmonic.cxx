// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Holes/BiharmonicKernels.h"
#include "halvix/Relaxation/Holes/HoleSystem.h"

namespace halvix::relaxation
{
namespace
{

/// A level's nodes and rows. Its Transfer keeps it alive.
struct SplineLevel
{
  /// On the finest level `nodes` is not owned.
  SplineLevel(std::shared_ptr<const Nodes> ownNodes, const std::vector<Offset>& offsets,
    const std::function<SquaredLaplacian(int)>& finestOn = {})
    : nodes(std::move(ownNodes))
    , halo(nodes->emptyMatrix().halo)
  {
    const Subdomains& subdomains = nodes->subdomains;
    const auto slots = static_cast<int>(offsets.size());
    const auto entries = mapped(
      nodes->counts, [&](Index count) { return roundUp(count, StencilOperator::block) * slots; });
    requireRoom(subdomains, mapped(entries, [](Index count) { return 12 * count; }),
      "Raise that, use more GPUs, set Backend to CPU, or set Method to Harmonic.");
    neighbours = subdomains.allocate<Local>(entries);
    weights = subdomains.allocate<double>(entries);
    rowSums = subdomains.allocate<double>(nodes->counts);
    for (int local = 0; local < subdomains.size(); ++local)
    {
      rows.push_back({ nodes->counts[local], slots, subdomains.address(neighbours, local),
        subdomains.address(weights, local), subdomains.address(rowSums, local) });
      const Buffer<Offset> table = subdomains[local].copyOf(offsets);
      launch(subdomains[local], nodes->counts[local],
        StartRows{ nodes->on(local), rows[local], subdomains[local].address(table),
          finestOn != nullptr, finestOn ? finestOn(local) : SquaredLaplacian{} });
    }
  }

  [[nodiscard]] GivenLevel finished(bool isFinest) const
  {
    GivenLevel level{ nodes->emptyMatrix(), nodes->subdomains.allocate<float>(nodes->counts) };
    level.matrix.stencils = rows;
    level.matrix.unknowns = isFinest ? 0 : nodes->total;
    for (int local = 0; local < nodes->subdomains.size(); ++local)
    {
      launch(nodes->subdomains[local], nodes->counts[local],
        FinishRows{ rows[local], nodes->subdomains.address(level.inverseDiagonal, local) });
    }
    return level;
  }

  std::shared_ptr<const Nodes> nodes;
  std::shared_ptr<HaloPlan> halo;
  PerSubdomain<Local> neighbours;
  PerSubdomain<double> weights;
  PerSubdomain<double> rowSums;
  std::vector<StencilOperator> rows;
};

using SplineLevelPointer = std::shared_ptr<const SplineLevel>;

/// The offsets of up to two samples. On a short period, each sample has only one.
Extent offsetBoxOf(const Lattice& lattice, bool mayRepeat)
{
  Extent box;
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index size = lattice.linked[axis] ? lattice.whole.size[axis] : 1;
    const Index reach = lattice.periodic[axis] && size > 1 ? 2 : std::min<Index>(2, size - 1);
    box = lattice.periodic[axis] && !mayRepeat && size < 5
      ? box.between(axis, -((size - 1) / 2), size / 2 + 1)
      : box.between(axis, -reach, reach + 1);
  }
  return box;
}

/// Those with at most `mostSteps` steps in all.
std::vector<Offset> offsetsIn(const Extent& box, Index mostSteps)
{
  std::vector<Offset> offsets;
  for (Index index = 0; index < box.samples(); ++index)
  {
    const auto [x, y, z] = box.placeOf(index);
    if (std::abs(x) + std::abs(y) + std::abs(z) <= mostSteps)
    {
      offsets.push_back({ static_cast<int>(x), static_cast<int>(y), static_cast<int>(z) });
    }
  }
  return offsets;
}

/// Halves the axes with the shortest steps, since the smoother reaches only those. A coarse sample
/// is a node if the first of its fine ones is. If no axis is left, none is.
std::shared_ptr<Nodes> coarserNodes(const Nodes& fine, std::array<double, 3>& steps)
{
  Lattice lattice = fine.lattice;
  const auto canHalve = [&](int axis)
  { return lattice.linked[axis] && lattice.whole.size[axis] > 1; };
  double least = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis)
  {
    least = canHalve(axis) ? std::min(least, steps[axis]) : least;
  }
  std::vector<Extent> everywhere = fine.everywhere;
  Place factors{ 1, 1, 1 };
  for (int axis = 0; axis < 3; ++axis)
  {
    factors[axis] = canHalve(axis) && steps[axis] <= 1.42 * least ? 2 : 1;
    steps[axis] *= static_cast<double>(factors[axis]);
    const Index size = lattice.whole.size[axis] /= factors[axis];
    const auto coarse = [&](Index at) { return std::min(divideUp(at, factors[axis]), size); };
    for (Extent& box : everywhere)
    {
      box = box.between(axis, coarse(box.first[axis]), coarse(box.end(axis)));
    }
  }
  const Subdomains& subdomains = fine.subdomains;
  const auto wordsOf = [&](int local)
  {
    const Extent& box = everywhere[subdomains.numberOf(local)];
    const NodesView view = fine.onHost(local);
    const auto mark = [&](Index first, Index count, std::uint8_t* marks)
    {
      for (Index at = 0; at < count; ++at)
      {
        const auto [x, y, z] = box.placeOf(first + at);
        marks[at] = least < HUGE_VAL &&
          view.nodeAt({ x * factors[0], y * factors[1], z * factors[2] }) != noNode;
      }
    };
    return markSamples(box, box, mark, subdomains.team().progress());
  };
  return std::make_shared<Nodes>(
    subdomains, lattice, everywhere, tabulated(subdomains.size(), wordsOf), biharmonicDepth);
}

Transfer transferBetween(const SplineLevelPointer& fine, const SplineLevelPointer& coarse)
{
  const Subdomains& subdomains = fine->nodes->subdomains;
  const auto splinesOn = [=](int local) {
    return Splines{ fine->nodes->on(local), coarse->nodes->on(local) };
  };
  const bool isLast = coarse->nodes->total == 0;
  const auto down = [=](const PerSubdomain<double>& from, const std::vector<Residuals>& to)
  {
    fine->halo->exchange(from);
    for (int local = 0; local < subdomains.size(); ++local)
    {
      launch(subdomains[local], coarse->nodes->counts[local],
        RestrictBySplines{ splinesOn(local), subdomains.address(from, local), to[local] });
    }
  };
  const auto up = [=](const PerSubdomain<double>& from, const PerSubdomain<double>& to)
  {
    for (int local = 0; local < subdomains.size() && !isLast; ++local)
    {
      launch(subdomains[local], fine->nodes->counts[local],
        Interpolate{
          splinesOn(local), subdomains.address(from, local), subdomains.address(to, local) });
    }
    fine->halo->exchange(to);
  };
  return { down, up };
}

/// Finds the coarse weights from the products with a few vectors, so that no rows have to travel.
void probe(const SplineLevel& fine, const SplineLevel& coarse, const Transfer& transfer)
{
  const Nodes& nodes = *coarse.nodes;
  const Subdomains& subdomains = nodes.subdomains;
  const auto vectors = [&](const Nodes& on) { return subdomains.allocateZeros<double>(on.sizes); };
  const PerSubdomain<double> probes = vectors(nodes);
  const PerSubdomain<double> products = vectors(nodes);
  const PerSubdomain<double> spread = vectors(*fine.nodes);
  const PerSubdomain<double> multiplied = vectors(*fine.nodes);
  Extent colours;
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index last = nodes.lattice.whole.size[axis] - 1;
    colours.size[axis] = 1 +
      std::max(colourOf(nodes.lattice, axis, last),
        colourOf(nodes.lattice, axis, std::min<Index>(last, 4)));
  }
  for (Index colour = 0; colour < colours.samples(); ++colour)
  {
    subdomains.team().progress().advance();
    const auto probeAll = [&](const PerSubdomain<double>& product)
    {
      for (int local = 0; local < subdomains.size(); ++local)
      {
        launch(subdomains[local], nodes.counts[local],
          ProbeRows{ nodes.on(local), coarse.rows[local], offsetBoxOf(nodes.lattice, false),
            colours.placeOf(colour), subdomains.address(probes, local),
            subdomains.address(product, local) });
        subdomains[local].setBytes(spread[local], 0);
        subdomains[local].setBytes(multiplied[local], 0);
      }
    };
    probeAll({});
    coarse.halo->exchange(probes);
    transfer.up(probes, spread);
    std::vector<Residuals> into;
    for (int local = 0; local < subdomains.size(); ++local)
    {
      double* const negated = subdomains.address(multiplied, local);
      launch(subdomains[local], fine.nodes->counts[local],
        UpdateResidual<StencilOperator>{ fine.rows[local], negated,
          subdomains.address(spread, local), { nullptr, negated, nullptr } });
      into.push_back({ nullptr, subdomains.address(products, local), nullptr });
    }
    transfer.down(multiplied, into);
    probeAll(products);
  }
}

/// One over the roots of the Chebyshev polynomial for the eigenvalues that the next level misses.
std::vector<double> sweepsFor(const Lattice& lattice)
{
  const auto dimensions = std::max<double>(
    2, static_cast<double>(std::count(lattice.linked.begin(), lattice.linked.end(), true)));
  const double least = 1 / (5 * dimensions * dimensions);
  return tabulated(static_cast<int>(2 * dimensions),
    [&](int root)
    { return 2 / (1 + least + (1 - least) * std::cos(M_PI * (root + 0.5) / (2 * dimensions))); });
}

} // namespace

Hierarchy biharmonicHierarchy(const Nodes& nodes, const Nodes& holes, const Metric& metric)
{
  SplineLevelPointer fine =
    std::make_shared<SplineLevel>(std::shared_ptr<const Nodes>(std::shared_ptr<void>(), &nodes),
      offsetsIn(offsetBoxOf(nodes.lattice, true), 2),
      [&](int local) {
        return SquaredLaplacian{ holes.on(local), metric.on(local) };
      });
  std::vector<GivenLevel> levels;
  levels.push_back(fine->finished(true));
  for (std::array<double, 3> steps = metric.steps; fine->nodes->total > 0;)
  {
    const std::shared_ptr<Nodes> next = coarserNodes(*fine->nodes, steps);
    const auto coarse =
      std::make_shared<SplineLevel>(next, offsetsIn(offsetBoxOf(next->lattice, false), 6));
    levels.back().transfer = transferBetween(fine, coarse);
    if (next->total > 0)
    {
      probe(*fine, *coarse, levels.back().transfer);
    }
    levels.push_back(coarse->finished(false));
    fine = coarse;
  }
  return { std::move(levels), sweepsFor(nodes.lattice) };
}

} // namespace halvix::relaxation
