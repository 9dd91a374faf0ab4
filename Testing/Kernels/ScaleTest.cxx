// SPDX-License-Identifier: BSD-3-Clause
#include "RelaxationFixture.h"
#include "Support/Backends.h"
#include "Support/Scans.h"
#include "Support/Swarms.h"
#include "Support/Systems.h"

#include "halvix/Contour/MeshContour.h"
#include "halvix/Core/Progress.h"
#include "halvix/Gradient/Gradient.h"
#include "halvix/Labels/LabelSurfaces.h"
#include "halvix/Particles/GhostExchange.h"
#include "halvix/Particles/ParticleClusters.h"
#include "halvix/Particles/ParticleGhosts.h"
#include "halvix/Particles/ParticleNeighbors.h"
#include "halvix/Particles/ParticlesToGrid.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Relaxation/Conduction.h"
#include "halvix/Relaxation/HoleFilling.h"
#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Smoothing/ScanCleaner.h"
#include "halvix/Surfaces/Decimator.h"
#include "halvix/Surfaces/SurfaceParts.h"
#include "halvix/Surfaces/SurfaceSmoother.h"

#include <iostream>

/// Ten times the work takes about ten times the time and the memory. A GPU starts at the
/// benchmarks' usual sizes, and the CPU ends there. At any size, an abort is quick.
namespace halvix::test
{
namespace
{

struct Use
{
  double seconds = HUGE_VAL;
  double bytes = 0;
};

template <class T>
ArrayView viewOfAll(const std::vector<T>& values)
{
  return ArrayView::of(values.data(), static_cast<Index>(values.size()));
}

/// A wavy sheet of triangles, or a cube of hexahedra, with `side` points along each edge.
struct RegularMesh
{
  RegularMesh(Index side, int dimensions)
    : system(wave<float>(side, dimensions))
  {
    const bool isSheet = dimensions == 2;
    const Index layer = side * side;
    const std::vector<Index> steps = isSheet
      ? std::vector<Index>{ 0, 1, side + 1, 0, side + 1, side }
      : std::vector<Index>{ 0, 1, side + 1, side, layer, layer + 1, layer + side + 1,
          layer + side };
    for (Index point = 0; point < system.samples(); ++point)
    {
      const Place at = system.extent.placeOf(point);
      const float height = isSheet ? system.field[point] * float(side) / 8 : float(at[2]);
      points.insert(points.end(), { float(at[0]), float(at[1]), height });
      if (*std::max_element(at.begin(), at.end()) + 1 < side)
      {
        std::transform(steps.begin(), steps.end(), std::back_inserter(corners),
          [&](Index step) { return static_cast<std::int32_t>(point + step); });
      }
    }
  }

  [[nodiscard]] PolyMesh surface() const
  {
    PolyMesh mesh{ viewOfAll(points) };
    mesh.cells[PolygonCells] = { viewOfAll(corners) };
    return mesh;
  }

  [[nodiscard]] MeshField field() const
  {
    return { { viewOfAll(points), { viewOfAll(corners), {}, 8 }, {}, CellType::Hexahedron },
      viewOfAll(system.field) };
  }

  System<float> system;
  std::vector<float> points;
  std::vector<std::int32_t> corners;
};

class Scale : public OnEachBackend
{
protected:
  void SetUp() override
  {
    if (!isSet("HALVIX_TEST_SCALE"))
    {
      GTEST_SKIP() << "Set HALVIX_TEST_SCALE=1 with 128 GiB of memory, and 80 on the GPU.";
    }
    OnEachBackend::SetUp();
  }

  template <class Run>
  static void expectQuickAbort(const Run& run, double after)
  {
    const Stopwatch stopwatch;
    Execution impatient = execution();
    impatient.progress = [&](double /*fraction*/) { return stopwatch.seconds() < after; };
    try
    {
      run(impatient);
    }
    catch (const Aborted&)
    {
      std::cout << "aborted in " << stopwatch.seconds() - after << " s\n";
    }
    EXPECT_LT(stopwatch.seconds(), after + 1);
  }

  /// The quicker of two runs, so that the pools are warm.
  template <class Run>
  static Use useOf(const Run& run)
  {
    Use use;
    for (int time = 0; time < 2; ++time)
    {
      const Stopwatch stopwatch;
      const auto result = run(execution());
      use = { std::min(use.seconds, stopwatch.seconds()),
        static_cast<double>(result.report.peakDeviceBytes) };
      for (const PhaseTime& phase : result.report.phases)
      {
        std::cout << phase.name << " " << phase.seconds << " s; ";
      }
      std::cout << "\n";
    }
    for (const double share : { 0.2, 0.5, 0.8 })
    {
      expectQuickAbort(run, share * use.seconds);
    }
    return use;
  }

  /// `useAt` gets the work, in units of the usual.
  static void expectLinear(const std::function<Use(double)>& useAt)
  {
    const double first = onGpu() ? 1 : 0.1;
    const Use small = useAt(first);
    const Use large = useAt(10 * first);
    std::cout << small.seconds << " s and " << small.bytes / MiB << " MiB, then " << large.seconds
              << " s and " << large.bytes / MiB << " MiB\n";
    EXPECT_LT(large.seconds, 15 * small.seconds);
    EXPECT_LT(large.bytes, 10.5 * small.bytes);
  }

  template <class Filter>
  static void expectLinearOnSurfaces()
  {
    expectLinear(
      [](double work)
      {
        const RegularMesh sheet(std::lround(2240 * std::sqrt(work)), 2);
        Filter filter;
        return useOf(
          [&](const Execution& how) { return filter.run(how, { sheet.surface() }, {}); });
      });
  }

  /// `run` gets the execution and the sources.
  template <class Run>
  static void expectLinearOnScans(const Run& run)
  {
    expectLinear(
      [&](double work)
      {
        const Index count = std::lround(10e6 * work);
        const Scan<float> scan = sphereScan<float>(count);
        const std::vector sources{ ScanSource{
          { ArrayView::of(scan.front().data(), 3 * count) } } };
        return useOf([&](const Execution& how) { return run(how, sources); });
      });
  }

  static GhostParameters eightBlocks()
  {
    GhostParameters parameters;
    parameters.distribution.domain = { unitCube, { true, true, true } };
    parameters.distribution.blocksPerProcess = 8;
    parameters.width = 0.008;
    return parameters;
  }

  static Index sideFor(Index usual, double work) { return std::lround(usual * std::cbrt(work)); }
};

TEST_P(Scale, Contour)
{
  expectLinear(
    [](double work)
    {
      const System<float> system = wave<float>(sideFor(1024, work), 3);
      Grid grid;
      grid.extent = system.extent;
      grid.values = ArrayView::of(system.field.data(), system.samples());
      Contour contour;
      return useOf([&](const Execution& how) { return contour.run(how, { grid }, { { 0.3 } }); });
    });
}

TEST_P(Scale, MeshContour)
{
  expectLinear(
    [](double work)
    {
      const RegularMesh mesh(sideFor(200, work), 3);
      MeshContour contour;
      return useOf(
        [&](const Execution& how) { return contour.run(how, { mesh.field() }, { { 0.3 } }); });
    });
}

TEST_P(Scale, Gradient)
{
  expectLinear(
    [](double work)
    {
      const RegularMesh mesh(sideFor(200, work), 3);
      Gradient gradient;
      return useOf(
        [&](const Execution& how) { return gradient.run(how, {}, { mesh.field() }, {}); });
    });
}

TEST_P(Scale, Labels)
{
  expectLinear(
    [](double work)
    {
      const Extent extent = cube(sideFor(512, work), 3);
      const auto labels = sampled<std::uint16_t>(
        extent, [](const Place& at) { return at[0] / 51 + 32 * (at[1] / 51 + 32 * (at[2] / 51)); });
      LabelSurfaces surfaces;
      return useOf(
        [&](const Execution& how) {
          return surfaces.run(how, { { extent, viewOfAll(labels) } }, {});
        });
    });
}

TEST_P(Scale, Parts)
{
  expectLinearOnSurfaces<SurfaceParts>();
}

TEST_P(Scale, Fairing)
{
  expectLinearOnSurfaces<SurfaceSmoother>();
}

TEST_P(Scale, Decimation)
{
  expectLinearOnSurfaces<Decimator>();
}

TEST_P(Scale, Holes)
{
  expectLinear(
    [](double work)
    {
      const System<float> system = holes<float>(sideFor(512, work), 3);
      HoleProblem problem;
      problem.extent = system.extent;
      problem.field = { viewOfAll(system.field) };
      HoleFilling filling;
      return useOf([&](const Execution& how) { return filling.run(how, { problem }, {}); });
    });
}

TEST_P(Scale, Conduction)
{
  expectLinear(
    [](double work)
    {
      const System<float> system = wave<float>(sideFor(320, work), 3);
      const auto pores =
        mapped(system.field, [](float value) { return std::uint8_t(value < 0.3); });
      ConductionProblem problem;
      problem.extent = system.extent;
      problem.material = viewOfAll(pores);
      Conduction conduction;
      return useOf([&](const Execution& how) { return conduction.run(how, { problem }, {}); });
    });
}

TEST_P(Scale, Multigrid)
{
  expectLinear(
    [](double work)
    {
      const System<float> system = holes<float>(sideFor(512, work), 3);
      Relaxation relaxation;
      return useOf(
        [&](const Execution& how)
        {
          RelaxationResult result = relaxation.run(how, { system.problem() }, {});
          EXPECT_TRUE(result.fields[0].convergence.converged);
          return result;
        });
    });
}

TEST_P(Scale, Jacobi)
{
  expectLinear(
    [](double work)
    {
      const System<float> system = wave<float>(sideFor(512, work), 3);
      Relaxation relaxation;
      return useOf([&](const Execution& how)
        { return relaxation.run(how, { system.problem() }, sweeps(1000)); });
    });
}

TEST_P(Scale, Smoother)
{
  expectLinear(
    [](double work)
    {
      const Index count = std::lround(10e6 * work);
      const Scan<float> scan = sphereScan<float>(count);
      const PointSource source{ ArrayView::of(scan.front().data(), 3 * count) };
      PointSmoother smoother;
      return useOf([&](const Execution& how) { return smoother.run(how, { source }, {}); });
    });
}

TEST_P(Scale, Outliers)
{
  expectLinearOnScans([](const Execution& how, const std::vector<ScanSource>& sources)
    { return ScanCleaner().findOutliers(how, sources, {}); });
}

TEST_P(Scale, Normals)
{
  expectLinearOnScans([](const Execution& how, const std::vector<ScanSource>& sources)
    { return ScanCleaner().estimateNormals(how, sources, {}); });
}

TEST_P(Scale, Denoise)
{
  expectLinearOnScans([](const Execution& how, const std::vector<ScanSource>& sources)
    { return ScanCleaner().denoise(how, sources, {}); });
}

TEST_P(Scale, Ghosts)
{
  expectLinear(
    [](double work)
    {
      const Swarm<float> swarm = uniformSwarm<float>(std::lround(64e6 * work), 1);
      ParticleGhosts ghosts;
      return useOf([&](const Execution& how)
        { return ghosts.run(how, swarm.layout(), { swarm.source() }, eightBlocks()); });
    });
}

TEST_P(Scale, Exchange)
{
  expectLinear(
    [](double work)
    {
      const Swarm<float> swarm = uniformSwarm<float>(std::lround(8e6 * work), 1);
      const GhostResult made =
        ParticleGhosts().run(execution(), swarm.layout(), { swarm.source() }, eightBlocks());
      std::vector<LinkedParticles> linked;
      for (const HostParticles& block : made.blocks)
      {
        const HostArray& velocities = block.properties[Swarm<float>::Velocity];
        linked.push_back(
          { block.owned, block.ghosts, block.ownerBlocks.as<int>(), block.ownerIndices.as<Index>(),
            block.images.as<int>(), { ArrayView::of(velocities.as<float>(), velocities.size) } });
      }
      const ExchangedProperty velocity{ { ScalarType::Float32, 3 }, Merge::Sum };
      GhostExchange exchange;
      return useOf([&](const Execution& how) { return exchange.run(how, { velocity }, linked); });
    });
}

TEST_P(Scale, Grid)
{
  expectLinear(
    [](double work)
    {
      const Swarm<float> swarm = uniformSwarm<float>(std::lround(8e6 * work), 1);
      GridParameters parameters;
      parameters.dimensions.fill(sideFor(256, work));
      parameters.domain.box = unitCube;
      parameters.radius = 0.01 / std::cbrt(work);
      parameters.averaged = { Swarm<float>::Velocity };
      ParticlesToGrid grid;
      return useOf([&](const Execution& how)
        { return grid.run(how, swarm.layout(), { swarm.source() }, parameters); });
    });
}

TEST_P(Scale, Neighbors)
{
  expectLinear(
    [](double work)
    {
      const Swarm<float> swarm = uniformSwarm<float>(std::lround(8e6 * work), 1);
      const NeighborParameters parameters{ eightBlocks().distribution.domain,
        0.0115 / std::cbrt(work), 8, 100 };
      ParticleNeighbors neighbors;
      return useOf([&](const Execution& how)
        { return neighbors.run(how, swarm.layout(), { swarm.source() }, parameters); });
    });
}

TEST_P(Scale, Clusters)
{
  expectLinear(
    [](double work)
    {
      const Swarm<float> swarm = uniformSwarm<float>(std::lround(27e6 * work), 1);
      const ClusterParameters parameters{ eightBlocks().distribution.domain,
        0.7 / 300 / std::cbrt(work), 20 };
      ParticleClusters clusters;
      return useOf([&](const Execution& how)
        { return clusters.run(how, swarm.layout(), { swarm.source() }, parameters); });
    });
}

HALVIX_ON_EACH_BACKEND(Scale);

} // namespace
} // namespace halvix::test
