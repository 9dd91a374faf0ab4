// SPDX-License-Identifier: BSD-3-Clause
#include "Trials.h"

#include "halvix/Contour/MeshContour.h"
#include "halvix/Gradient/Gradient.h"
#include "halvix/Labels/LabelSurfaces.h"
#include "halvix/Particles/GhostExchange.h"
#include "halvix/Particles/ParticleClusters.h"
#include "halvix/Particles/ParticleGhosts.h"
#include "halvix/Particles/ParticleNeighbors.h"
#include "halvix/Particles/ParticlesToGrid.h"
#include "halvix/Relaxation/Conduction.h"
#include "halvix/Relaxation/HoleFilling.h"
#include "halvix/Relaxation/Relaxation.h"
#include "halvix/Smoothing/ScanCleaner.h"
#include "halvix/Surfaces/Decimator.h"
#include "halvix/Surfaces/SurfaceParts.h"
#include "halvix/Surfaces/SurfaceSmoother.h"

#include <cmath>
#include <random>

namespace halvix::check
{
namespace
{

constexpr Index side = 48;
constexpr Index count = 10'000;
constexpr Index blocks = 16;

const Extent cube{ { side, side, side } };
const ParticleLayout withOneValue{ 3, ScalarType::Float32, { {} } };
const ParticleDomain periodicCube{ Box{ { 0, 0, 0 }, { 1, 1, 1 } }, { true, true, true } };

template <class Value>
std::vector<float> generate(Index size, Value valueAt)
{
  std::vector<float> values(size);
  for (Index index = 0; index < size; ++index)
  {
    values[index] = static_cast<float>(valueAt(index));
  }
  return values;
}

std::vector<float> gyroidOf(Index size)
{
  const auto angleAt = [&](Index index)
  { return 10 * static_cast<double>(index) / static_cast<double>(size); };
  const std::vector<float> sin = generate(size, [&](Index at) { return std::sin(angleAt(at)); });
  const std::vector<float> cos = generate(size, [&](Index at) { return std::cos(angleAt(at)); });
  return generate(size * size * size,
    [&](Index index)
    {
      const auto [x, y, z] = Extent{ { size, size, size } }.placeOf(index);
      return sin[x] * cos[y] + sin[y] * cos[z] + sin[z] * cos[x];
    });
}

ArrayView gyroid()
{
  static const std::vector<float> values = gyroidOf(side);
  return ArrayView::of(values.data(), side * side * side);
}

ParticleSource particles()
{
  static const std::vector<float> positions = generate(3 * count,
    [random = std::mt19937()](Index) mutable
    { return std::generate_canonical<double, 24>(random); });
  return { count, ArrayView::of(positions.data(), 3 * count), { gyroid().slice(0, count) }, {} };
}

Outcome contour(const Execution& execution)
{
  Grid grid;
  grid.extent = cube;
  grid.values = gyroid();
  const ContourResult result = Contour().run(execution, { grid }, { { -0.5, 0.3 } });
  const Surface& surface = result.surfaces[0];
  return { { surface.connectivity, surface.points, surface.normals }, result.report };
}

template <class Algorithm>
Outcome finish(const Execution& execution)
{
  Execution onCpu;
  onCpu.backend = Backend::Cpu;
  const Outcome surface = contour(onCpu);
  PolyMesh piece{ surface.arrays[1] };
  piece.cells[PolygonCells].connectivity = surface.arrays[0];
  piece.pointNormals = surface.arrays[2];
  MeshResult result = Algorithm().run(execution, { piece }, {});
  Outcome outcome{ {}, result.report };
  for (const Array* const array : result.pieces[0].arrays())
  {
    outcome.arrays.resize(outcome.arrays.size() + (array->size > 0), *array);
  }
  return outcome;
}

/// The cubes of a lattice as hexahedra, with three waves at each point.
struct Hexahedra
{
  Hexahedra()
  {
    const Extent corners{ { side, side, side } };
    for (Index point = 0; point < corners.samples(); ++point)
    {
      const Place place = corners.placeOf(point);
      for (int axis = 0; axis < 3; ++axis)
      {
        points.push_back(static_cast<float>(place[axis]));
        flow.push_back(
          std::sin(0.1F * static_cast<float>(2 * place[(axis + 1) % 3] + place[axis])));
      }
      for (const int corner : { 0, 1, 3, 2, 4, 5, 7, 6 })
      {
        const bool startsCube = std::max({ place[0], place[1], place[2] }) + 1 < side;
        cells.insert(cells.end(), startsCube ? 1 : 0,
          point + corners.numberOf({ corner % 2, corner / 2 % 2, corner / 4 }));
      }
    }
  }

  [[nodiscard]] MeshField field(int components) const
  {
    const auto size = static_cast<Index>(points.size());
    return { { ArrayView::of(points.data(), size),
               { ArrayView::of(cells.data(), static_cast<Index>(cells.size())), {}, 8 }, {},
               CellType::Hexahedron },
      ArrayView::of(flow.data(), size / 3 * components, 3 / components), components };
  }

  std::vector<float> points;
  std::vector<float> flow;
  std::vector<Index> cells;
};

Outcome contourMesh(const Execution& execution)
{
  const ContourResult result = MeshContour().run(execution, { Hexahedra().field(1) }, { { 0.3 } });
  const Surface& surface = result.surfaces[0];
  return { { surface.connectivity, surface.points, surface.normals }, result.report };
}

Outcome differentiate(const Execution& execution)
{
  const GradientResult result =
    Gradient().run(execution, {}, { Hexahedra().field(3) }, { true, false, false, true });
  return { { result.ofMeshes[0].gradient, result.ofMeshes[0].qCriterion }, result.report };
}

Outcome findLabels(const Execution& execution)
{
  const Extent extent{ { side, side, side } };
  std::vector<std::int16_t> labels(extent.samples());
  for (Index voxel = 0; voxel < extent.samples(); ++voxel)
  {
    const auto [i, j, k] = extent.placeOf(voxel);
    labels[voxel] = static_cast<std::int16_t>((i + j / 2) / 9 + (j + k / 3) / 11 * 2 + k / 13);
  }
  const LabelResult result = LabelSurfaces().run(
    execution, { { extent, ArrayView::of(labels.data(), extent.samples()) } }, {});
  const LabelSurface& surface = result.surfaces[0];
  return { { surface.connectivity, surface.points, surface.boundaryLabels }, result.report };
}

Outcome smooth(const Execution& execution)
{
  const SmoothingResult result =
    PointSmoother().run(execution, { { particles().positions } }, SmoothingParameters{});
  return { { result.sources[0].positions }, result.report };
}

/// Of the particles' cube, a rough dome.
const std::vector<ScanSource>& scan()
{
  static const std::vector<float> coordinates = generate(3 * count,
    [](Index value)
    {
      const ArrayView point = particles().positions.slice(value - value % 3, 3);
      const double height = std::sin(3 * point.at(0)) * std::sin(3 * point.at(1)) / 4;
      return value % 3 < 2 ? point.at(value % 3) : height + point.at(2) / 100;
    });
  static const std::vector<ScanSource> sources{
    { { ArrayView::of(coordinates.data(), 3 * count) } }
  };
  return sources;
}

Outcome findOutliers(const Execution& execution)
{
  const OutlierResult result = ScanCleaner().findOutliers(execution, scan(), {});
  return { { result.outliers, result.meanDistances }, result.report };
}

Outcome estimateNormals(const Execution& execution)
{
  const NormalResult result = ScanCleaner().estimateNormals(execution, scan(), {});
  return { { result.normals, result.curvatures }, result.report };
}

Outcome denoise(const Execution& execution)
{
  const DenoisingResult result = ScanCleaner().denoise(execution, scan(), {});
  return { { result.sources[0].positions }, result.report };
}

Outcome relax(const Execution& execution, const RelaxationParameters& parameters)
{
  RelaxationProblem problem;
  problem.extent = cube;
  problem.field = { gyroid() };
  const RelaxationResult result = Relaxation().run(execution, { problem }, parameters);
  return { { result.fields[0].values }, result.report };
}

template <HoleParameters::Method method>
Outcome fillHoles(const Execution& execution)
{
  const std::vector<float> field = generate(cube.samples(),
    [](Index sample) { return gyroid().at(sample) > 1 ? NAN : gyroid().at(sample); });
  HoleProblem problem;
  problem.extent = cube;
  problem.field = { ArrayView::of(field.data(), cube.samples()) };
  const HoleResult result = HoleFilling().run(execution, { problem }, { method });
  return { { result.fields[0].values }, result.report };
}

Outcome conduct(const Execution& execution)
{
  const std::vector<float> material =
    generate(cube.samples(), [](Index voxel) { return gyroid().at(voxel) > 0 ? 100 : 1; });
  ConductionProblem problem;
  problem.extent = cube;
  problem.material = ArrayView::of(material.data(), cube.samples());
  const ConductionResult result = Conduction().run(execution, { problem }, {});
  return { { result.samples[0].axes[0].potential }, result.report };
}

Outcome sweep(const Execution& execution)
{
  RelaxationParameters parameters;
  parameters.method = RelaxationParameters::Method::Jacobi;
  parameters.tolerance = 0;
  parameters.maximumIterations = 100;
  return relax(execution, parameters);
}

GhostResult ghostsOn(const Execution& execution)
{
  GhostParameters parameters;
  parameters.distribution.domain = periodicCube;
  parameters.distribution.blocksPerProcess = blocks;
  parameters.width = 0.05;
  return ParticleGhosts().run(execution, withOneValue, { particles() }, parameters);
}

Outcome makeGhosts(const Execution& execution)
{
  const GhostResult result = ghostsOn(execution);
  Outcome outcome{ {}, result.report };
  for (const HostParticles& block : result.blocks)
  {
    outcome.arrays.insert(outcome.arrays.end(),
      { block.ownerBlocks, block.ownerIndices, block.images, block.positions,
        block.properties[0] });
  }
  return outcome;
}

Outcome exchange(const Execution& execution)
{
  Execution onCpu;
  onCpu.backend = Backend::Cpu;
  const GhostResult ghosts = ghostsOn(onCpu);
  std::vector<LinkedParticles> linked;
  for (const HostParticles& block : ghosts.blocks)
  {
    const HostArray& values = block.properties[0];
    linked.push_back({ block.owned, block.ghosts, block.ownerBlocks.as<std::int32_t>(),
      block.ownerIndices.as<Index>(), block.images.as<std::int32_t>(),
      { ArrayView::of(values.as<float>(), values.size) } });
  }
  const ExchangeResult result = GhostExchange().run(execution, { { {}, Merge::Sum } }, linked);
  Outcome outcome{ {}, result.report };
  for (const std::vector<HostArray>& block : result.blocks)
  {
    outcome.arrays.push_back(block[0]);
  }
  return outcome;
}

Outcome countNeighbors(const Execution& execution)
{
  const NeighborResult result =
    ParticleNeighbors().run(execution, withOneValue, { particles() }, { periodicCube, 0, 16, 10 });
  return { { result.counts, result.densities, result.distances }, result.report };
}

Outcome findClusters(const Execution& execution)
{
  const ClusterResult result = ParticleClusters().run(
    execution, withOneValue, { particles() }, { periodicCube, 0.8 / std::cbrt(count) });
  return { { result.ids, result.sizes, result.centers }, result.report };
}

Outcome sumOnGrid(const Execution& execution)
{
  GridParameters parameters;
  parameters.dimensions = { 24, 24, 24 };
  parameters.domain = periodicCube;
  parameters.averaged = { 0 };
  const GridResult result =
    ParticlesToGrid().run(execution, withOneValue, { particles() }, parameters);
  return { { result.reached, result.density, result.averages[0] }, result.report };
}

} // namespace

std::vector<Report> turnIsovalue(Index size, int mostUpdates)
{
  const std::vector<float> values = gyroidOf(size);
  Grid grid;
  grid.extent.size = { size, size, size };
  grid.values = ArrayView::of(values.data(), grid.extent.samples());
  Execution execution;
  execution.inputVersion = 1;
  Contour contour;
  std::vector<Report> reports;
  for (int update = 0; update < mostUpdates; ++update)
  {
    reports.push_back(contour.run(execution, { grid }, { { 0.01 * update } }).report);
    if (reports.back().backend == Backend::Cuda)
    {
      break;
    }
  }
  return reports;
}

std::vector<Trial> makeTrials()
{
  const std::string image = text(side, "^3 samples");
  const std::string mesh = text(side - 1, "^3 hexahedra");
  const std::string points = text(count, " points");
  return { { "Contour", image, 0, contour }, { "Contour of a mesh", mesh, 0, contourMesh },
    { "Gradient", mesh, 0, differentiate }, { "Label Surfaces", image, 0, findLabels },
    { "Surface Parts", image, 0, finish<SurfaceParts> },
    { "Smooth Surface", image, 0, finish<SurfaceSmoother> },
    { "Decimate", image, 0, finish<Decimator>, false }, { "Point Smoother", points, 1e-4, smooth },
    { "Outliers", points, 1e-6, findOutliers }, { "Point Normals", points, 1e-5, estimateNormals },
    { "Denoise", points, 1e-5, denoise },
    { "Fill Holes, harmonic", image, 2e-4, fillHoles<HoleParameters::Method::Harmonic> },
    { "Fill Holes, biharmonic", image, 2e-4, fillHoles<HoleParameters::Method::Biharmonic> },
    { "Effective Conductivity", image, 2e-4, conduct },
    { "Field Relaxation, multigrid", image, 2e-4,
      [](const Execution& execution) { return relax(execution, {}); } },
    { "Field Relaxation, Jacobi", image, 1e-5, sweep },
    { "Particle Ghosts", points, 0, makeGhosts }, { "Ghost Exchange", points, 0, exchange },
    { "Neighbors", points, 1e-6, countNeighbors }, { "Clusters", points, 0, findClusters },
    { "Particles To Grid", points, 1e-5, sumOnGrid } };
}

} // namespace halvix::check
