// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Steps.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Primitives/Sequence.h"

#include <algorithm>

namespace halvix::contour
{
namespace
{

HostArray shaped(bool wanted, ScalarType type, Index size)
{
  return { nullptr, type, wanted ? size : 0 };
}

/// Derives each vertex's global id from its isovalue's index and its edge in the whole grid.
void fillGlobalIds(
  const Layout& layout, const Surface& surface, Index level, Index levels, Index first, Index end)
{
  const Extent whole = layout.whole();
  const Index samplesBefore = layout.grid.halo ? layout.grid.halo->samplesBefore : 0;
  const Index levelBase = edgeKey(levels * samplesBefore, 0) + globalIdCount(layout.grid, level);
  parallelFor(end - first, lightGrain,
    [&](Index begin, Index stop)
    {
      for (Index vertex = first + begin; vertex < first + stop; ++vertex)
      {
        const Index edge = surface.edges.as<Index>()[vertex];
        const Index sample = whole.numberOf(layout.grid.extent.placeOf(edge / 4));
        surface.globalIds.as<Index>()[vertex] =
          levelBase + edgeKey(sample, static_cast<int>(edge % 4));
      }
    });
}

bool hasSourcesInHalo(const Layout& layout, const ContourParameters& parameters)
{
  return layout.own() != layout.grid.extent && (parameters.vertexSources || parameters.cellSources);
}

/// Makes the sources name the samples and cells of the block, where they named those of its copy
/// with a halo.
void renumberSources(const Layout& layout, Surface& surface)
{
  const Extent& padded = layout.grid.extent;
  const Extent& own = layout.own();
  const auto renumber = [](const HostArray& array, const auto& renumbered)
  {
    parallelFor(array.size, lightGrain,
      [&, values = array.as<Index>()](Index begin, Index end)
      { std::transform(values + begin, values + end, values + begin, renumbered); });
  };
  renumber(surface.edges,
    [&](Index edge)
    { return edgeKey(own.numberOf(padded.placeOf(edge / 4)), static_cast<int>(edge % 4)); });
  renumber(surface.cellSources,
    [from = cellsOf(padded), to = cellsOf(own)](Index cell)
    { return to.numberOf(from.placeOf(cell)); });
  const Lattice lattice(
    own.size[layout.axes[0]], own.size[layout.axes[1]], own.size[layout.axes[2]]);
  std::copy_n(&lattice.stride[0], surface.edgeStrides.size(), surface.edgeStrides.begin());
}

} // namespace

Surface shapeSurface(const Layout& layout, const ContourParameters& parameters,
  const Counts& counts, Index indexedVertices)
{
  const Lattice& lattice = layout.lattice;
  const Index vertices = counts.vertices;
  const Index corners = counts.primitives * lattice.dimensions();
  const bool wide = parameters.wideIndices ||
    std::max(indexedVertices, corners) > std::numeric_limits<std::int32_t>::max();
  const bool doubles = layout.grid.values.type == ScalarType::Float64;

  Surface surface;
  surface.cornersPerCell = lattice.dimensions();
  std::copy_n(&lattice.stride[0], surface.edgeStrides.size(), surface.edgeStrides.begin());
  surface.points = shaped(true, layout.pointType, 3 * vertices);
  surface.normals =
    shaped(parameters.normals && !lattice.isFlat(), ScalarType::Float32, 3 * vertices);
  surface.gradients = shaped(parameters.gradients, realType(doubles), 3 * vertices);
  surface.edges =
    shaped(parameters.vertexSources || parameters.globalIds || parameters.closeBorders,
      ScalarType::Int64, vertices);
  surface.weights = shaped(parameters.vertexSources, ScalarType::Float64, vertices);
  surface.connectivity = shaped(true, indexType(wide), corners);
  surface.cellSources = shaped(parameters.cellSources, ScalarType::Int64, counts.primitives);
  return surface;
}

std::vector<Array*> emittedArrays(Surface& surface)
{
  return { &surface.points, &surface.normals, &surface.gradients, &surface.edges, &surface.weights,
    &surface.connectivity, &surface.cellSources };
}

Index emittedBytes(const Surface& surface, const Counts& counts)
{
  const auto tuple = [](const HostArray& array, Index width)
  { return array.size > 0 ? width * sizeOf(array.type) : 0; };
  return counts.vertices *
    (tuple(surface.points, 3) + tuple(surface.normals, 3) + tuple(surface.gradients, 3) +
      tuple(surface.edges, 1) + tuple(surface.weights, 1)) +
    counts.primitives *
    (tuple(surface.connectivity, surface.cornersPerCell) + tuple(surface.cellSources, 1));
}

Assembly::Assembly(
  Team& team, const Job& job, const Plan& plan, const PerSlabAndLevel<Counts>& counts)
  : team_(team)
  , job_(job)
  , surfaces_(job.layouts.size())
  , runs_(job.layouts.size(), { { Counts{} }, {} })
  , placements_(counts.size())
{
  const ContourParameters& parameters = job.parameters;
  std::vector<Counts> totals(surfaces_.size());
  for (Index level = 0; level < job.levels(); ++level)
  {
    for (std::size_t partition = 0; partition < counts.size(); ++partition)
    {
      std::vector<Placement>& ofLevel = placements_[partition].emplace_back();
      for (std::size_t slab = 0; slab < plan.slabRanges[partition].size(); ++slab)
      {
        const Index grid = plan.slabRanges[partition][slab].grid;
        ofLevel.push_back({ &surfaces_[grid], totals[grid].vertices, totals[grid].primitives });
        totals[grid] = totals[grid] + counts[partition][level][slab];
      }
    }
    for (std::size_t grid = 0; grid < totals.size(); ++grid)
    {
      runs_[grid].starts.push_back(totals[grid]);
    }
  }

  std::vector<HostArray*> emitted;
  std::vector<HostArray*> filled;
  for (std::size_t grid = 0; grid < totals.size(); ++grid)
  {
    const Layout& layout = job.layouts[grid];
    Runs& runs = runs_[grid];
    for (Index level = 0; level < job.levels() && parameters.closeBorders; ++level)
    {
      runs.caps.emplace_back(
        layout, parameters.isovalues[level], parameters.insideOut, team.progress());
      runs.starts.push_back(runs.starts.back() + runs.caps.back().counts());
    }
    const Counts& total = runs.starts.back();
    Surface& surface = surfaces_[grid];
    surface = shapeSurface(layout, parameters, total, total.vertices);
    surface.offsets = shaped(true, surface.connectivity.type, total.primitives + 1);
    surface.scalars =
      shaped(parameters.scalars, floatingTypeFor(layout.grid.values.type), total.vertices);
    surface.globalIds = shaped(parameters.globalIds, ScalarType::Int64, total.vertices);
    bytesToEmit_ += emittedBytes(surface, totals[grid]);
    const auto arrays = emittedArrays(surface);
    emitted.insert(emitted.end(), arrays.begin(), arrays.end());
    filled.insert(filled.end(), { &surface.offsets, &surface.scalars, &surface.globalIds });
  }
  std::vector<HostArray*> all = emitted;
  all.insert(all.end(), filled.begin(), filled.end());
  const bool hostTakesPart = plan.isStreamed || parameters.closeBorders ||
    std::any_of(job.layouts.begin(), job.layouts.end(),
      [&](const Layout& layout) { return hasSourcesInHalo(layout, parameters); });
  if (team.outputsToGpu() && !hostTakesPart && !parameters.globalIds)
  {
    team.allocateOutput(all);
    return;
  }
  // Check the total first, so that nothing is allocated for a result that cannot fit.
  requirePooledMemory(all);
  plan.isStreamed ? allocateArrays(emitted)
                  : team.allocateOutput(emitted, !hostTakesPart && !team.outputsToGpu());
  allocateArrays(filled);
}

void Assembly::fillRegularArrays()
{
  const auto fillGrid = [&](Index grid, Index /*end*/)
  {
    const Surface& surface = surfaces_[grid];
    fillSequence(&team_[0], surface.offsets, { 0, surface.cornersPerCell });
    const std::vector<Counts>& starts = runs_[grid].starts;
    for (std::size_t run = 0; run + 1 < starts.size() && surface.scalars.size > 0; ++run)
    {
      const Index first = starts[run].vertices;
      fillSequence(&team_[0], surface.scalars.slice(first, starts[run + 1].vertices - first),
        { job_.parameters.isovalues[run % job_.levels()], 0 });
    }
  };
  parallelFor(static_cast<Index>(surfaces_.size()), 1, fillGrid);
}

std::vector<Surface> Assembly::finish()
{
  const Index levels = job_.levels();
  for (std::size_t grid = 0; grid < surfaces_.size(); ++grid)
  {
    Surface& surface = surfaces_[grid];
    const std::vector<Counts>& starts = runs_[grid].starts;
    for (Index level = 0; level < levels && job_.parameters.closeBorders; ++level)
    {
      runs_[grid].caps[level].write(
        surface, starts[level].vertices, starts[level + 1].vertices, starts[levels + level]);
    }
    for (std::size_t run = 0; run + 1 < starts.size() && job_.parameters.globalIds; ++run)
    {
      fillGlobalIds(job_.layouts[grid], surface, static_cast<Index>(run) % levels, levels,
        starts[run].vertices, starts[run + 1].vertices);
    }
    if (!job_.parameters.vertexSources)
    {
      surface.edges = {};
    }
    if (hasSourcesInHalo(job_.layouts[grid], job_.parameters))
    {
      renumberSources(job_.layouts[grid], surface);
    }
  }
  return std::move(surfaces_);
}

} // namespace halvix::contour
