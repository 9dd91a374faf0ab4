// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Sparse/Metric.h"

namespace halvix::relaxation
{
namespace
{

/// Each sample's width, and its distance to the next, which for the last is across the period.
struct AxisTable
{
  std::vector<double> widths;
  std::vector<double> gaps;
};

/// The coordinates along an axis of all ranks' pieces. Empty if no rank has any.
std::vector<double> wholeCoordinates(
  const Job& job, const Collectives& ranks, int axis, const ArrayView& given)
{
  const Extent& held = job.held[job.rank];
  const Index count = held.empty() ? 0 : given.size;
  if (count > 0 && (!given || count < held.size[axis] || count > held.size[axis] + 1))
  {
    throw BadInput(text("The grid has ", count, " coordinates for ", held.size[axis],
      " samples along ", job.nameOfAxis(axis), ". Give one for each, or one more for cells."));
  }
  const HostView own(count > 0 ? given : ArrayView{});
  const auto pieces = ranks.allGather(tabulated(count, [&](Index at) { return own.at(at); }));
  std::vector<double> whole;
  for (std::size_t rank = 0; rank < pieces.size(); ++rank)
  {
    const std::size_t first = pieces[rank].empty() ? 0 : job.held[rank].first[axis];
    whole.resize(std::max(whole.size(), first + pieces[rank].size()), NAN);
    std::copy(pieces[rank].begin(), pieces[rank].end(), whole.data() + first);
  }
  return whole;
}

AxisTable tableOf(const Job& job, int axis, const std::vector<double>& coordinates)
{
  const Index size = job.whole.size[axis];
  const Index planes = size + (job.repeats[axis] ? 1 : 0);
  const auto given = static_cast<Index>(coordinates.size());
  const double sign = coordinates.back() < coordinates.front() ? -1 : 1;
  const std::vector<double> lengths =
    tabulated(given - 1, [&](Index at) { return sign * (coordinates[at + 1] - coordinates[at]); });
  const auto bad = std::find_if(lengths.begin(), lengths.end(),
    [](double length) { return !std::isnormal(length) || length < 0; });
  if (bad != lengths.end() || given < planes)
  {
    throw BadInput(text("The coordinates along ", job.nameOfAxis(axis),
      " must rise or fall throughout, and do not after number ", bad - lengths.begin(),
      ". Correct them."));
  }
  AxisTable table;
  if (given > planes)
  {
    table.widths.assign(lengths.begin(), lengths.begin() + size);
    table.gaps =
      tabulated(size, [&](Index at) { return (lengths[at] + lengths[(at + 1) % size]) / 2; });
    return table;
  }
  table.gaps = lengths;
  table.gaps.resize(size, (lengths.front() + lengths.back()) / 2);
  // A sample on the border is as wide as its one gap, so that even coordinates give an image's
  // result.
  table.widths = tabulated(size,
    [&](Index at)
    {
      const bool wraps = job.periodic[axis];
      return (table.gaps[at > 0 ? at - 1
                  : wraps       ? size - 1
                                : 0] +
               table.gaps[at + 1 < size || wraps ? at : at - 1]) /
        2;
    });
  return table;
}

} // namespace

Metric::Metric(const Job& job, const Subdomains& subdomains, const Lattice& lattice,
  const std::array<ArrayView, 3>& coordinates)
  : subdomains_(subdomains)
{
  std::array<AxisTable, 3> tables;
  double least = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index size = lattice.whole.size[axis];
    const std::vector<double> given = lattice.linked[axis]
      ? wholeCoordinates(job, subdomains.ranks(), axis, coordinates[job.imageAxisOf(axis)])
      : std::vector<double>();
    steps[axis] = lattice.linked[axis] ? std::abs(job.schema.spacing[job.imageAxisOf(axis)]) : 1;
    AxisTable& table = tables[axis];
    table = given.empty()
      ? AxisTable{ std::vector(size, steps[axis]), std::vector(size, steps[axis]) }
      : tableOf(job, axis, given);
    if (!given.empty())
    {
      steps[axis] =
        std::accumulate(table.widths.begin(), table.widths.end(), 0.0) / static_cast<double>(size);
    }
    least = lattice.linked[axis] ? std::min(least, steps[axis]) : least;
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto [narrowest, widest] =
      std::minmax_element(tables[axis].gaps.begin(), tables[axis].gaps.end());
    if (lattice.linked[axis] &&
      (*widest > largestSpacingRatio * least || *narrowest < 1e-8 * steps[axis]))
    {
      throw BadInput(text("The steps along ", job.nameOfAxis(axis), " go from ", *narrowest, " to ",
        *widest, ", and the least mean step of any axis is ", least,
        ". That is too uneven to solve. Give the axes one unit."));
    }
    axisWeights[axis] = lattice.linked[axis] ? (least / steps[axis]) * (least / steps[axis]) : 0;
    for (int local = 0; local < subdomains.size(); ++local)
    {
      const Index size = lattice.whole.size[axis];
      widths_[axis].push_back(subdomains[local].tabulate(
        size, [&](Index at) { return tables[axis].widths[at] / steps[axis]; }));
      nearness_[axis].push_back(subdomains[local].tabulate(
        size, [&](Index at) { return axisWeights[axis] * (steps[axis] / tables[axis].gaps[at]); }));
    }
  }
}

MetricView Metric::on(int local) const
{
  MetricView view{};
  for (int axis = 0; axis < 3; ++axis)
  {
    view.widths[axis] = subdomains_.address(widths_[axis], local);
    view.nearness[axis] = subdomains_.address(nearness_[axis], local);
  }
  return view;
}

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
