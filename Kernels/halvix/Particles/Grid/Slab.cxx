// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Grid/Steps.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Primitives/Lists.h"

#include <numeric>

namespace halvix::particles
{
namespace
{

/// What one lane sums. A lane is one of the values of a Quad, and a pass sums one Quad.
struct LaneUse
{
  /// The index into GridParameters::averaged. Negative in a lane that is not used.
  int average = -1;
  int component = 0;
  double scale = 1;
  bool isMasked = false;

  /// A component with invalid values takes two lanes: the values, and 1 for each valid value.
  bool hasGaps = false;
  bool counts = false;
};

std::vector<LaneUse> planLanes(const GridParameters& parameters, const ValueSurveys& surveys)
{
  std::vector<LaneUse> lanes;
  for (int average = 0; average < static_cast<int>(parameters.averaged.size()); ++average)
  {
    const bool isMasked = parameters.valid && surveys[*parameters.valid][0].zero > 0 &&
      std::count(parameters.masked.begin(), parameters.masked.end(), parameters.averaged[average]) >
        0;
    int component = 0;
    for (const ValueSurvey& survey : surveys[parameters.averaged[average]])
    {
      LaneUse lane{ average, component++, scaleFor(survey, scaledValueExponent), isMasked,
        isMasked || survey.notFinite > 0 };
      if (lane.hasGaps && (lanes.size() + 1) % channelsPerPass == 0)
      {
        lanes.emplace_back();
      }
      lanes.push_back(lane);
      if (lane.hasGaps)
      {
        lane.counts = true;
        lanes.push_back(lane);
      }
    }
  }
  lanes.resize(roundUp(static_cast<Index>(lanes.size()), channelsPerPass));
  return lanes;
}

/// A slab's particles, sorted by cell. `bodies` holds their positions and masses.
template <class Real>
struct InCells
{
  Lattice lattice;
  Buffer<Slot> cellStarts;
  Buffer<Real> narrowings;
  Buffer<Quad<Real>> bodies;

  /// The values to average, with one buffer for each pass (not for each subdomain).
  PerSubdomain<Quad<Real>> values;
  std::vector<LaneUse> lanes;
  double massScale = 1;
};

template <class Real>
InCells<Real> sortIntoCells(Cloud& arrived, int subdomain, const Extent& slab,
  const Lattice& lattice, const GridParameters& parameters, const ValueSurveys& surveys)
{
  Partition& partition = arrived.subdomains()[subdomain];
  const Index count = arrived.items()[subdomain];
  InCells<Real> sorted;
  sorted.lattice = lattice;
  const Index cells = sorted.lattice.limitCellsTo(slab);
  const Component radii = parameters.radii
    ? arrived.component(arrived.columns[columnOf(*parameters.radii)], subdomain, 0)
    : Component{};
  Buffer<Slot> keys = partition.allocate<Slot>(count);
  launch(partition, count,
    CellKeys<Real>{
      arrived.positions<Real>(subdomain), sorted.lattice, radii, partition.address(keys) });
  const Buffer<Slot> order = orderOf(partition, keys, bitsFor(cells));
  sorted.narrowings = partition.allocate<Real>(radii.first ? count : 0);
  launch(partition, sorted.narrowings.size(),
    GatherNarrowings<Real>{
      radii, lattice.radius, partition.address(order), partition.address(sorted.narrowings) });
  sorted.cellStarts = partition.allocate<Slot>(cells + 1);
  launch(partition, sorted.cellStarts.size(),
    FindCellStarts{
      partition.address(keys), static_cast<Slot>(count), partition.address(sorted.cellStarts) });
  keys = {};

  std::array<Summand, 4> summands{};
  const auto quads = [&]
  {
    Buffer<Quad<Real>> made = partition.allocate<Quad<Real>>(count);
    launch(partition, count,
      MakeQuads<Real>{
        std::exchange(summands, {}), partition.address(order), partition.address(made) });
    return made;
  };
  for (int axis = 0; axis < arrived.dimensions(); ++axis)
  {
    summands[axis] = { arrived.component(arrived.columns[0], subdomain, axis), {}, 1, 0 };
  }
  summands[3] = massesOf(arrived, subdomain, parameters, surveys);
  sorted.massScale = summands[3].scale;
  sorted.bodies = quads();
  arrived.columns[0].values[subdomain] = {};

  const auto componentOf = [&](int property, int number)
  { return arrived.component(arrived.columns[columnOf(property)], subdomain, number); };
  sorted.lanes = planLanes(parameters, surveys);
  for (std::size_t index = 0; index < sorted.lanes.size(); ++index)
  {
    if (const LaneUse& lane = sorted.lanes[index]; lane.average >= 0)
    {
      summands[index % channelsPerPass] = {
        componentOf(parameters.averaged[lane.average], lane.component),
        lane.isMasked ? componentOf(*parameters.valid, 0) : Component{}, lane.scale, 0, lane.counts
      };
    }
    if ((index + 1) % channelsPerPass == 0)
    {
      sorted.values.push_back(quads());
    }
  }
  for (Column& column : arrived.columns)
  {
    column.values[subdomain] = {};
  }
  return sorted;
}

template <class Real>
void mergeCells(Partition& partition, InCells<Real>& sorted)
{
  const Index cells = sorted.cellStarts.size() - 1;
  const auto merged = [&](const Quad<Real>* values)
  {
    Buffer<Quad<Real>> made = partition.allocate<Quad<Real>>(cells);
    launch(partition, cells,
      MergeCells<Real>{ partition.address(sorted.cellStarts), partition.address(sorted.bodies),
        values, partition.address(made) });
    return made;
  };
  for (Buffer<Quad<Real>>& values : sorted.values)
  {
    values = merged(partition.address(values));
  }
  sorted.bodies = merged(nullptr);
  std::vector<Slot> starts(cells + 1);
  std::iota(starts.begin(), starts.end(), 0);
  sorted.cellStarts = partition.copyOf(starts);
}

Channel channelOf(const LaneUse& lane, const std::vector<Channel>& averages)
{
  if (lane.average < 0 || lane.counts)
  {
    return {};
  }
  Channel channel = averages[lane.average];
  channel.first = static_cast<std::byte*>(channel.first) +
    lane.component * (channel.isDouble ? bytesOf<double> : bytesOf<float>);
  channel.unscale = 1 / lane.scale;
  channel.hasOwnWeight = lane.hasGaps;
  return channel;
}

template <class Real>
void sumInRounds(Partition& partition, const InCells<Real>& sorted, const Extent& slab,
  const GridResult& result, double progress)
{
  const Index allSamples = result.extent.samples();
  Index sampleBytes = (result.density.bytes() + result.reached.bytes()) / allSamples;
  for (const HostArray& average : result.averages)
  {
    sampleBytes += average.bytes() / allSamples;
  }
  // Rounds are short, so that an abort is noticed soon and the download starts early.
  constexpr double mostTestsInARound = 1e10;
  const std::size_t passes = std::max<std::size_t>(1, sorted.values.size());
  const double affordable = mostTestsInARound / (sorted.lattice.neighbours * passes + 1);
  const Index round = static_cast<Index>(
    std::max(4096.0, std::min(affordable, 24.0 * MiB / static_cast<double>(sampleBytes))));

  DownloadQueue downloads(partition, 3 * round * sampleBytes + KiB);
  for (Index first = 0; first < slab.samples(); first += round)
  {
    const Index count = std::min(round, slab.samples() - first);
    const Index firstInArrays = result.extent.numberOf(slab.first) + first;
    downloads.open(count * sampleBytes, static_cast<Index>(result.averages.size()) + 2);
    // Reserves download space for the round's samples, and returns the first component's channel.
    const auto stage = [&](const Array& array)
    {
      const Index components = array.size / allSamples;
      return Channel{ downloads.stage(array.slice(firstInArrays * components, count * components)),
        static_cast<int>(components), array.type == ScalarType::Float64 };
    };
    Channel density = stage(result.density);
    density.unscale = 1 / sorted.massScale;
    const std::vector<Channel> averages = mapped(result.averages, stage);
    SumSamples<Real> kernel{ sorted.lattice, slab, first, partition.address(sorted.cellStarts),
      partition.address(sorted.narrowings), partition.address(sorted.bodies), nullptr, {}, density,
      static_cast<std::int8_t*>(downloads.stage(result.reached.slice(firstInArrays, count))) };
    for (std::size_t pass = 0; pass < passes; ++pass)
    {
      kernel.values = sorted.values.empty() ? nullptr : partition.address(sorted.values[pass]);
      for (int lane = 0; lane < channelsPerPass && !sorted.lanes.empty(); ++lane)
      {
        kernel.averages[lane] = channelOf(sorted.lanes[pass * channelsPerPass + lane], averages);
      }
      launch(partition, count, kernel);
      kernel.density = {};
      kernel.reached = nullptr;
    }
    downloads.send();
    partition.run().progress->advance(
      progress * static_cast<double>(count) / static_cast<double>(slab.samples()));
  }
  downloads.finish();
}

} // namespace

std::vector<Extent> slabsOf(const Extent& piece, int count)
{
  int axis = 2;
  while (axis > 0 && piece.size[axis] == 1)
  {
    --axis;
  }
  const auto cut = [&](int slab) { return piece.first[axis] + piece.size[axis] * slab / count; };
  return tabulated(count, [&](int slab) { return piece.between(axis, cut(slab), cut(slab + 1)); });
}

void sumSlab(Cloud& arrived, int subdomain, const Extent& slab, const Lattice& lattice,
  const GridParameters& parameters, const ValueSurveys& surveys, const GridResult& result,
  double progress)
{
  if (slab.empty())
  {
    return;
  }
  withReal(arrived.positionType(),
    [&](auto zero)
    {
      Partition& partition = arrived.subdomains()[subdomain];
      auto sorted =
        sortIntoCells<decltype(zero)>(arrived, subdomain, slab, lattice, parameters, surveys);
      if (lattice.mergesCells)
      {
        mergeCells(partition, sorted);
      }
      sumInRounds(partition, sorted, slab, result, progress);
    });
}

} // namespace halvix::particles
