// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Inputs.h"
#include "halvix/Comm/Subdomains.h"
#include "halvix/Primitives/Launch.h"
#include "halvix/Relaxation/Faces.h"
#include "halvix/Relaxation/LoadTile.h"

namespace halvix::relaxation
{
namespace
{

/// The number of samples converted at a time, which is small enough for the L1 cache.
constexpr Index longestRun = 512;

/// The halo's depth is also the number of sweeps between exchanges. A deeper halo means fewer
/// messages, and more samples computed twice.
Index haloDepthFor(const Job& job)
{
  return job.usesMultigrid() ? 1 : jacobiHaloDepth(job.dimensions);
}

/// A rough estimate of the memory for each sample, to refuse early a problem that cannot fit.
Index bytesPerSample(const Job& job)
{
  const Schema& schema = job.schema;
  const Index inputs = schema.components + schema.sourceComponents + schema.conductivity +
    (job.isStencil()               ? 2 * job.dimensions
        : job.storesConductances() ? job.dimensions
                                   : 0);
  return inputs * job.realBytes() + 1 + (job.usesMultigrid() ? 64 : 2 * job.realBytes());
}

/// Fills a tile's targets. See LoadTile.
template <class Real>
void loadTile(Partition& partition, const Job& job, const Tile& tile,
  const std::vector<StagedUpload::Target>& targets, double progress)
{
  const Extent& held = job.held[job.rank];
  const Index first = held.numberOf(tile.own.first);
  const Index count = held.numberOf(tile.own.placeOf(tile.own.samples() - 1)) + 1 - first;
  RelaxationProblem used = job.problem;
  used.coefficients.resize(job.isStencil() ? used.coefficients.size() : 0);
  used.conductivity = job.schema.conductivity ? used.conductivity : ArrayView{};
  std::vector<ArrayView> arrays = arraysOf(used);
  bool liesOnGpu = false;
  for (ArrayView& array : arrays)
  {
    array = array ? array.slice(first, count) : ArrayView{};
    liesOnGpu = liesOnGpu || array.location.onGpu();
  }
  const std::vector<Mirror> mirrors =
    partition.mirror(liesOnGpu ? arrays : std::vector<ArrayView>());
  for (std::size_t index = 0; index < mirrors.size(); ++index)
  {
    arrays[index] = { partition.address<void>(mirrors[index]), mirrors[index].type, count,
      mirrors[index].stride };
  }
  LoadTile<Real> kernel{ tile, held, first, arrays.data(),
    static_cast<int>(used.coefficients.size()), job.schema.components, job.schema.sourceComponents,
    job.problem.hidden.mask, nullptr, static_cast<int>(targets.size()), 0 };
  if constexpr (builtWithCuda)
  {
    if (liesOnGpu && !partition.onHost())
    {
      const Buffer<ArrayView> arrayTable = partition.copyOf(arrays);
      const Buffer<StagedUpload::Target> targetTable = partition.copyOf(targets);
      kernel.arrays = partition.address(arrayTable);
      kernel.targets = partition.address(targetTable);
      launchOnCuda(partition, Task<LoadTile<Real>>{ kernel, tile.padded.samples() });
      return partition.run().progress->advance(progress);
    }
  }
  const auto write = [&](Index begin, Index end, const std::vector<void*>& to)
  {
    std::vector<StagedUpload::Target> staged = targets;
    for (std::size_t target = 0; target < to.size(); ++target)
    {
      staged[target].address = to[target];
    }
    LoadTile<Real> chunk = kernel;
    chunk.targets = staged.data();
    chunk.firstElement = begin;
    chunk.template write<longestRun>(begin, end);
  };
  partition.fill({ targets, tile.padded.samples(), write }, progress);
}

} // namespace

std::vector<ArrayView> arraysOf(const RelaxationProblem& problem)
{
  std::vector<ArrayView> arrays{ problem.conductivity, problem.mask, problem.domain,
    ArrayView::of(problem.hidden.bytes, problem.extent.samples()) };
  for (const std::vector<ArrayView>* list :
    { &problem.coefficients, &problem.field, &problem.source })
  {
    arrays.insert(arrays.end(), list->begin(), list->end());
  }
  return arrays;
}

Inputs::Inputs(Team& team, const Job& job, double progress)
  : tiling(team, job, haloDepthFor(job))
  , field(job.schema.components)
  , source(std::max(job.schema.sourceComponents, 1))
  , layout_(layoutOf(job))
  , inDouble_(job.inDouble())
{
  requireRoom(tiling.subdomains, tiling.paddedSizes(bytesPerSample(job)),
    "Raise that, use more GPUs, or set Backend to CPU.");
  inDouble_ ? load<double>(job, progress) : load<float>(job, progress);
  if (job.hasCoordinates() && job.schema.sourceComponents > 0)
  {
    const Subdomains& subdomains = tiling.subdomains;
    const Metric metric(job, subdomains);
    for (int tile = 0; tile < subdomains.size(); ++tile)
    {
      for (const PerSubdomain<std::byte>& component : source)
      {
        launch(subdomains[tile], tiling.tiles[tile].padded.samples(),
          WeighByVolume{ { tiling.tiles[tile], job.whole, metric.on(tile) },
            subdomains.address(component, tile), inDouble_ });
      }
    }
  }
}

Inputs::Layout Inputs::layoutOf(const Job& job)
{
  return { job.parameters.equation, job.usesMultigrid(), job.parameters.decomposition, job.periodic,
    job.repeats, job.held };
}

template <class Real>
void Inputs::load(const Job& job, double progress)
{
  std::vector<std::pair<PerSubdomain<std::byte>*, Index>> arrays;
  const auto add = [&](PerSubdomain<std::byte>& array, Index width)
  {
    array = tiling.allocate<std::byte>(width * bytesOf<Real>);
    arrays.emplace_back(&array, width * bytesOf<Real>);
  };
  if (job.isStencil())
  {
    add(planeWeights, planeDirections);
  }
  if (job.isStencil() && job.dimensions == 3)
  {
    add(depthWeights, directions - planeDirections);
  }
  for (PerSubdomain<std::byte>& component : field)
  {
    add(component, 1);
  }
  for (int component = 0; component < job.schema.sourceComponents; ++component)
  {
    add(source[component], 1);
  }
  if (job.schema.conductivity)
  {
    add(resistivity, 1);
  }
  if (job.isStencil() || job.problem.mask || job.problem.domain || job.problem.hidden.bytes)
  {
    flags = tiling.allocate<std::uint8_t>();
  }

  const Subdomains& subdomains = tiling.subdomains;
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    std::vector<StagedUpload::Target> targets;
    targets.reserve(arrays.size() + 1);
    for (const auto& [array, elementBytes] : arrays)
    {
      targets.push_back({ subdomains.address(*array, tile), elementBytes });
    }
    if (!flags.empty())
    {
      targets.push_back({ subdomains.address(flags, tile), 1 });
    }
    loadTile<Real>(
      subdomains[tile], job, tiling.tiles[tile], targets, progress / subdomains.size());
  }
  // The flags need no exchange, since they are only read at a tile's own samples.
  for (const auto& [array, elementBytes] : arrays)
  {
    tiling.halo.exchange(*array, elementBytes);
  }
}

} // namespace halvix::relaxation
