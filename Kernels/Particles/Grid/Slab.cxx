#include "halvix/Particles/Grid/Slab.h"

#include "halvix/Particles/Grid/SlabKernels.h"
#include "halvix/Particles/Ordering.h"
#include "halvix/Runtime/Memory/Outbox.h"

namespace halvix::particles
{
namespace
{

/// A slab's particles by cell.
template <class Real>
struct Sorted
{
  Extent cells;
  Buffer<Slot> cellStarts;
  Buffer<Quad<Real>> bodies;

  /// For each pass.
  Spread<Quad<Real>> values;
};

template <class Real>
Sorted<Real> sortIntoCells(Cloud& arrived, int shard, const Slab& slab, const Lattice& lattice,
  const GridParameters& parameters)
{
  Partition& partition = arrived.shards()[shard];
  const Index count = arrived.items()[shard];
  Sorted<Real> sorted;
  sorted.cells = lattice.cellsFor(slab.samples);
  Buffer<Slot> keys = partition.allocate<Slot>(count);
  launch(partition, count,
    CellKeys<Real>{
      arrived.positions<Real>(shard), lattice, sorted.cells, partition.address(keys) });
  const Buffer<Slot> order = orderOf(partition, keys, bitsFor(sorted.cells.samples()));
  sorted.cellStarts = partition.allocate<Slot>(sorted.cells.samples() + 1);
  launch(partition, sorted.cellStarts.size(),
    FindCellStarts{
      partition.address(keys), static_cast<Slot>(count), partition.address(sorted.cellStarts) });
  keys = {};

  const auto quadsOf = [&](const Component* first, const Component* end, Real lastFallback)
  {
    Buffer<Quad<Real>> quads = partition.allocate<Quad<Real>>(count);
    MakeQuads<Real> kernel{ {}, { { 0, 0, 0, lastFallback } }, partition.address(order),
      partition.address(quads) };
    std::copy(first, std::min(first + 4, end), kernel.components.begin());
    launch(partition, count, kernel);
    return quads;
  };
  std::vector<Component> components(4);
  for (int axis = 0; axis < arrived.dimensions(); ++axis)
  {
    components[axis] = arrived.component(arrived.columns[0], shard, axis);
  }
  if (parameters.mass)
  {
    components[3] = arrived.component(arrived.columns[columnOf(*parameters.mass)], shard, 0);
  }
  sorted.bodies = quadsOf(components.data(), components.data() + 4, 1);
  arrived.columns[0].values[shard] = {};

  components.clear();
  for (const int property : parameters.averaged)
  {
    const Column& column = arrived.columns[columnOf(property)];
    for (int number = 0; number < column.property.components; ++number)
    {
      components.push_back(arrived.component(column, shard, number));
    }
  }
  for (std::size_t first = 0; first < components.size(); first += channelsPerPass)
  {
    sorted.values.push_back(quadsOf(&components[first], components.data() + components.size(), 0));
  }
  for (Column& column : arrived.columns)
  {
    column.values[shard] = {};
  }
  return sorted;
}

/// Stages some samples of an array, and adds a channel for each of its components.
void addChannels(Outbox& outbox, const HostArray& array, Index samples, Index first, Index count,
  std::vector<Channel>& channels)
{
  const Index components = array.size / samples;
  const Index valueBytes = sizeOf(array.type);
  auto* const staged = static_cast<std::byte*>(outbox.stage(
    array.as<std::byte>() + first * components * valueBytes, count * components * valueBytes));
  for (Index number = 0; number < components; ++number)
  {
    channels.push_back({ staged + number * valueBytes, static_cast<int>(components),
      array.type == ScalarType::Float64 });
  }
}

template <class Real>
void sumInRounds(Partition& partition, const Sorted<Real>& sorted, const Slab& slab,
  const Lattice& lattice, const GridResult& result, double progress)
{
  const Index allSamples = result.extent.samples();
  Index sampleBytes = (result.density.bytes() + result.reached.bytes()) / allSamples;
  for (const HostArray& average : result.averages)
  {
    sampleBytes += average.bytes() / allSamples;
  }
  // A round is short enough for an abort, and for the download to start early.
  constexpr double mostTestsInARound = 1e10;
  const std::size_t passes = std::max<std::size_t>(1, sorted.values.size());
  const double affordable = mostTestsInARound / (lattice.neighbours * passes + 1);
  const Index round = static_cast<Index>(
    std::max(4096.0, std::min(affordable, 24.0 * MiB / static_cast<double>(sampleBytes))));

  Outbox outbox(partition, 3 * round * sampleBytes + KiB);
  for (Index first = 0; first < slab.samples.samples(); first += round)
  {
    const Index count = std::min(round, slab.samples.samples() - first);
    const Index firstInArrays = slab.firstSample + first;
    outbox.open(count * sampleBytes, static_cast<Index>(result.averages.size()) + 2);
    std::vector<Channel> channels;
    addChannels(outbox, result.density, allSamples, firstInArrays, count, channels);
    for (const HostArray& average : result.averages)
    {
      addChannels(outbox, average, allSamples, firstInArrays, count, channels);
    }
    channels.resize(1 + passes * channelsPerPass);
    SumSamples<Real> kernel{ lattice, slab.samples, first, sorted.cells,
      partition.address(sorted.cellStarts), partition.address(sorted.bodies), nullptr, {},
      channels[0],
      static_cast<std::int8_t*>(
        outbox.stage(result.reached.as<std::int8_t>() + firstInArrays, count)) };
    for (std::size_t pass = 0; pass < passes; ++pass)
    {
      kernel.values = sorted.values.empty() ? nullptr : partition.address(sorted.values[pass]);
      std::copy_n(&channels[1 + pass * channelsPerPass], channelsPerPass, kernel.averages.begin());
      launch(partition, count, kernel);
      kernel.density = {};
      kernel.reached = nullptr;
    }
    outbox.send();
    partition.run().progress->advance(
      progress * static_cast<double>(count) / static_cast<double>(slab.samples.samples()));
  }
  outbox.finish();
}

} // namespace

std::vector<Slab> slabsOf(const Extent& piece, int count)
{
  int axis = 2;
  while (axis > 0 && piece.size[axis] == 1)
  {
    --axis;
  }
  std::vector<Slab> slabs;
  Index firstSample = 0;
  for (int slab = 0; slab < count; ++slab)
  {
    const auto cut = [&](int number)
    { return piece.first[axis] + piece.size[axis] * number / count; };
    slabs.push_back({ piece.between(axis, cut(slab), cut(slab + 1)), firstSample });
    firstSample += slabs.back().samples.samples();
  }
  return slabs;
}

void sumSlab(Cloud& arrived, int shard, const Slab& slab, const Lattice& lattice,
  const GridParameters& parameters, const GridResult& result, double progress)
{
  if (slab.samples.empty())
  {
    return;
  }
  withReal(arrived.positionType(),
    [&](auto zero)
    {
      sumInRounds(arrived.shards()[shard],
        sortIntoCells<decltype(zero)>(arrived, shard, slab, lattice, parameters), slab, lattice,
        result, progress);
    });
}

} // namespace halvix::particles
