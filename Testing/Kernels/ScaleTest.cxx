// SPDX-License-Identifier: BSD-3-Clause
#include "RelaxationFixture.h"
#include "Support/Backends.h"
#include "Support/Scans.h"
#include "Support/Swarms.h"
#include "Support/Systems.h"

#include "halvix/Core/Progress.h"
#include "halvix/Particles/GhostExchange.h"
#include "halvix/Particles/ParticleGhosts.h"
#include "halvix/Particles/ParticlesToGrid.h"
#include "halvix/Smoothing/PointSmoother.h"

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

HALVIX_ON_EACH_BACKEND(Scale);

} // namespace
} // namespace halvix::test
