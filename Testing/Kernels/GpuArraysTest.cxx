// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Scans.h"
#include "Support/Systems.h"
#include "Volumes.h"

#include "halvix/Comm/Team.h"
#include "halvix/Contour/MeshContour.h"
#include "halvix/Gradient/Gradient.h"
#include "halvix/Particles/GhostExchange.h"
#include "halvix/Particles/ParticleGhosts.h"
#include "halvix/Particles/ParticlesToGrid.h"
#include "halvix/Smoothing/PointSmoother.h"

#include <tuple>

/// Each algorithm gives the same bits, wherever its input and its output lie.
namespace halvix::test
{
namespace
{

class GpuArrays : public OnGpu
{
protected:
  /// Moves a view's values to the GPU, with their stride.
  void moveToGpu(ArrayView& view)
  {
    if (view)
    {
      // One value further on, so that not every input is aligned as an allocation is.
      const Index offset = held_.size() % 2 * sizeOf(view.type);
      held_.push_back(cuda::allocateOn({ 0 }, offset + view.spannedBytes()));
      void* const to = static_cast<std::byte*>(held_.back().get()) + offset;
      cuda::copyAndWait({ 0 }, to, view.data, view.spannedBytes());
      view = { to, view.type, view.size, view.stride, { 0 } };
    }
  }

  /// `run(execution, place)` calls `place` on each input, and returns all output arrays.
  template <class Run>
  void expectSameBits(const Run& run)
  {
    const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
    for (const auto& [backend, partitions] :
      { std::pair(Backend::Cuda, 1), { Backend::Cuda, 3 }, { Backend::Cpu, 2 } })
    {
      Execution chosen = executionOn(backend, partitions);
      const std::vector<Array> expected = run(chosen, [](ArrayView& /*view*/) {});
      ASSERT_GT(expected.at(0).size, 0);
      for (const int outputGpu : { noGpu, 0 })
      {
        chosen.output = { outputGpu };
        const std::vector<Array> found = run(chosen, [&](ArrayView& view) { moveToGpu(view); });
        for (std::size_t index = 0; index < expected.size(); ++index)
        {
          SCOPED_TRACE(text("array ", index, ", ", partitions, " partitions, to GPU ", outputGpu));
          EXPECT_TRUE(found[index].size == 0 || found[index].location.gpu == outputGpu);
          EXPECT_TRUE(sameBits(onHost(found[index]), expected[index]));
        }
      }
    }
  }

  static Array onHost(const Array& array)
  {
    return array.location.onGpu() ? Array{ HostView(array).copy, array.type, array.size } : array;
  }

  const Shape shape{ 47, 38, 41 };
  const Scan<float> scan = sphereScan<float>(20000);
  const ArrayView points = ArrayView::of(scan[0].data(), 60000);
  std::vector<std::shared_ptr<void>> held_;
};

TEST_F(GpuArrays, Contour)
{
  const std::vector<std::int16_t> pairs = noise<std::int16_t>({ 2 * 47, 38, 41 }, 1);
  const std::vector<double> planes =
    sampled<double>({ { 47, 1, 1 } }, [](const Place& at) { return at[0] * at[0]; });
  const std::vector<float> nodes = sampled<float>({ { 3 * 47, 38, 41 } },
    [](const Place& at) { return at[0] % 3 == 0 ? -at[0] : at[at[0] % 3]; });
  for (int variant = 0; variant < 5; ++variant)
  {
    SCOPED_TRACE(variant);
    expectSameBits(
      [&](Execution chosen, const auto& place)
      {
        Grid grid = gridOf(pairs, shape);
        grid.values = ArrayView::of(pairs.data(), samplesIn(shape), 1 + variant % 2);
        place(grid.values);
        ArrayView geometry = variant == 1 ? ArrayView::of(planes.data(), 47)
                                          : ArrayView::of(nodes.data(), 3 * samplesIn(shape));
        place(geometry);
        if (variant == 1)
        {
          grid.geometry = RectilinearGeometry{ { geometry, geometry, geometry } };
        }
        if (variant == 2)
        {
          grid.geometry = CurvilinearGeometry{ geometry };
        }
        ContourParameters parameters = withAllArrays({ 3.5, 96 });
        parameters.closeBorders = variant == 2;
        parameters.globalIds = variant == 3;
        chosen.memoryLimit = variant == 4 ? 8 * MiB : 0;
        const Surface made = contourOf(chosen, grid, parameters);
        return std::vector{ made.points, made.normals, made.gradients, made.scalars, made.offsets,
          made.connectivity, made.edges, made.weights, made.cellSources, made.globalIds };
      });
  }
}

TEST_F(GpuArrays, MeshesAndGradients)
{
  // The tetrahedra overlap, which matters to no kernel.
  const std::vector<Index> corners =
    sampled<Index>({ { 4, 19000, 1 } }, [](const Place& at) { return at[1] + at[0] * at[0] * 7; });
  const std::vector<float> values = noise<float>({ 3, 20000, 1 }, 1);
  for (int variant = 0; variant < 4; ++variant)
  {
    SCOPED_TRACE(variant);
    expectSameBits(
      [&](const Execution& chosen, const auto& place)
      {
        const bool onCells = variant % 2 == 1;
        const Index tuples = onCells ? 19000 : 20000;
        MeshField flow{ { points, { ArrayView::of(corners.data(), 4 * 19000), {}, 4 } },
          ArrayView::of(values.data(), 3 * tuples), 3, onCells };
        MeshField one{ flow.mesh, ArrayView::of(values.data(), tuples, 3), 1, onCells };
        GridField grid{ { { { 20, 20, 50 } }, {}, CurvilinearGeometry{ points },
                          ArrayView::of(values.data(), 60000), {}, {}, {} },
          3, onCells };
        for (ArrayView* const view : { &flow.mesh.points, &flow.mesh.cells.connectivity,
               &flow.values, &one.mesh.points, &one.values, &grid.grid.values,
               &std::get<CurvilinearGeometry>(grid.grid.geometry).points })
        {
          place(*view);
        }
        ContourParameters parameters = withAllArrays({ 3.5, 20 });
        parameters.closeBorders = parameters.gradients = parameters.globalIds = variant >= 2;
        const Surface made = MeshContour().run(chosen, { one }, parameters).surfaces[0];
        const GradientResult rates =
          Gradient().run(chosen, { grid }, { flow }, { true, false, false, true });
        return std::vector{ made.points, made.normals, made.gradients, made.scalars, made.offsets,
          made.connectivity, made.edgeEnds, made.weights, made.cellSources, made.globalIds,
          rates.ofGrids[0].gradient, rates.ofMeshes[0].gradient, rates.ofMeshes[0].qCriterion };
      });
  }
}

TEST_F(GpuArrays, Relaxation)
{
  System<float> vectors = holes<float>(40, 3);
  vectors.field.insert(vectors.field.end(), vectors.samples(), 1.F);
  vectors.domain =
    sampled<std::uint8_t>(vectors.extent, [](const Place& at) { return at[0] != 7; });
  for (const System<float>& system : { inclusions<float>(100, 2), holes<float>(40, 3), vectors,
         diagonals<float>(cube(70, 2), 2), diagonals<float>(cube(20, 3), 3) })
  {
    expectSameBits(
      [&](const Execution& chosen, const auto& place)
      {
        RelaxationProblem problem = system.problem();
        for (std::vector<ArrayView>* list :
          { &problem.field, &problem.source, &problem.coefficients })
        {
          std::for_each(list->begin(), list->end(), place);
        }
        place(problem.conductivity);
        place(problem.domain);
        RelaxationParameters parameters;
        parameters.equation = system.coefficients.empty() ? parameters.equation
                                                          : RelaxationParameters::Equation::Stencil;
        parameters.filledMask = true;
        parameters.periodic[0] = !system.conductivity.empty();
        parameters.maximumIterations = 130;
        const RelaxedField made = Relaxation().run(chosen, { problem }, parameters).fields[0];
        return std::vector{ made.values, made.filled };
      });
  }
}

TEST_F(GpuArrays, PointSmoother)
{
  const std::vector<std::int32_t> whole = noise<std::int32_t>({ 3, 500, 1 }, 1);
  for (const SmoothingParameters& parameters : { SmoothingParameters{ 5 }, { 0 },
         { 5, 0.6, -0.61, 12, 0.65, SmoothingWeights::Gaussian, 1e-3, true, true } })
  {
    expectSameBits(
      [&](const Execution& chosen, const auto& place)
      {
        std::vector<PointSource> sources{ { points },
          { ArrayView::of(whole.data(), 1500), ArrayView::of(whole.data(), 500) } };
        place(sources[0].positions);
        place(sources[1].positions);
        place(sources[1].pinned);
        const auto made = PointSmoother().run(chosen, sources, parameters).sources;
        return std::vector{ made[0].positions, made[1].positions, made[0].displacements,
          made[1].edges, made[1].farEnds };
      });
  }
}

TEST_F(GpuArrays, Particles)
{
  const ParticleLayout layout{ 3, ScalarType::Float32, { { ScalarType::Float64, 1 } } };
  expectSameBits(
    [&](const Execution& chosen, const auto& place)
    {
      ParticleSource source{ 20000, points, { ArrayView::of(scan[0].data(), 20000, 3) }, {} };
      place(source.positions);
      place(source.properties[0]);
      GridParameters onGrid;
      onGrid.dimensions = { 20, 21, 22 };
      onGrid.averaged = { 0 };
      const GridResult grid = ParticlesToGrid().run(chosen, layout, { source }, onGrid);
      GhostParameters ghosts;
      ghosts.distribution.blocksPerProcess = 4;
      ghosts.width = 0.1;
      const std::vector<HostParticles> blocks =
        ParticleGhosts().run(chosen, layout, { source }, ghosts).blocks;

      std::vector<Array> links;
      std::vector<LinkedParticles> linked;
      linked.reserve(blocks.size());
      for (const HostParticles& block : blocks)
      {
        linked.push_back(
          { block.owned, block.ghosts, links.emplace_back(onHost(block.ownerBlocks)).as<int>(),
            links.emplace_back(onHost(block.ownerIndices)).as<Index>(),
            links.emplace_back(onHost(block.images)).as<int>(), { block.properties[0] } });
      }
      const ExchangeResult exchanged =
        GhostExchange().run(chosen, { { layout.properties[0], Merge::Sum } }, linked);
      return std::vector{ grid.density, grid.reached, grid.averages[0], blocks[3].positions,
        blocks[3].properties[0], blocks[3].ownerIndices, exchanged.blocks[2][0] };
    });
}

TEST_F(GpuArrays, RelaxationContourAndSmootherChainWithNoCopyToTheHost)
{
  const System<float> system = holes<float>(200, 3);
  RelaxationProblem problem = system.problem();
  const auto chain = [&](const Execution& chosen)
  {
    Grid grid;
    grid.extent = problem.extent;
    const Array field = Relaxation().run(chosen, { problem }, {}).fields[0].values;
    grid.values = field;
    const Surface surface = contourOf(chosen, grid, { { 0.3 } });
    return PointSmoother().run(chosen, { { surface.points } }, { 10 }).sources[0].positions;
  };
  const Array expected = chain(executionOn(Backend::Cuda));
  moveToGpu(problem.field[0]);
  Execution automatic;
  automatic.output = { 0 };
  const Index before = faults.transferredBytes;
  const Array found = chain(automatic);

  // What is left are counts, tables and the coarsest matrix, which the host inverts.
  EXPECT_LT(faults.transferredBytes - before, expected.bytes() * 2 / 3);
  EXPECT_EQ(found.location.gpu, 0);
  EXPECT_TRUE(sameBits(onHost(found), expected));
}

TEST_F(GpuArrays, AreReadAfterTheWorkInTheirStream)
{
  const std::vector<float> values = waves(shape);
  Grid grid = gridOf(values, shape);
  const Surface expected = contourOf(executionOn(Backend::Cuda), grid, { { 0.5 } });
  Progress progress;
  Team team({ { 0 } });
  team.beginRun(progress);
  Partition& caller = team[0];
  const Buffer<float> late = caller.copyOf(values);
  const Buffer<float> input = caller.allocate<float>(late.size());
  const Buffer<float> ballast = caller.allocate<float>(256 * MiB);
  grid.values = { caller.address(input), ScalarType::Float32, input.size(), 1,
    { 0, caller.computeStream() } };
  for (const Backend backend : { Backend::Cuda, Backend::Cpu })
  {
    caller.setBytes(input, 0);
    for (int time = 0; time < 300; ++time)
    {
      caller.setBytes(ballast, time);
    }
    caller.copy(Stream::Compute, caller.address(input), 0, caller.address(late), 0,
      grid.values.packedBytes());
    EXPECT_TRUE(sameBits(contourOf(executionOn(backend), grid, { { 0.5 } }), expected));
  }
}

TEST_F(GpuArrays, AWrongLocationIsAnError)
{
  const std::vector<float> values = waves(shape);
  Grid grid = gridOf(values, shape);
  grid.values.location = { 0 };
  EXPECT_THAT([&] { contourOf({}, grid, { { 0.5 } }); }, fails<BadInput>("does not lie there"));
}

TEST(Locations, AGpuThatIsNotThereIsAnErrorBeforeAnyWork)
{
  const std::vector<float> values = waves({ 5, 5, 5 });
  for (const int gpu : { 99, -2 })
  {
    Grid grid = gridOf(values, { 5, 5, 5 });
    Execution chosen = executionOn(Backend::Cpu);
    chosen.output = { gpu };
    chosen.progress = [](double /*done*/) -> bool { throw std::logic_error("It has begun."); };
    const auto refused = fails<BadInput>(text("names GPU ", gpu));
    EXPECT_THAT([&] { contourOf(chosen, grid, { { 0.5 } }); }, refused);
    grid.values.location = { gpu };
    EXPECT_THAT([&] { contourOf({}, grid, { { 0.5 } }); }, refused);
    EXPECT_THAT([&] { contourOf({}, grid, { { 0.5 }, true }); }, refused);
  }
}

TEST_F(GpuArrays, AVolumeIsContouredInPlaceWhereverItLiesInEachRun)
{
  const Shape large{ 200, 200, 200 };
  const std::vector<float> values = waves(large);
  Grid grid = gridOf(values, large);
  const Surface expected = contourOf(executionOn(Backend::Cuda), grid, { { 2.9 } });
  Execution chosen = executionOn(Backend::Cuda);
  chosen.inputVersion = 1;
  chosen.memoryLimit = grid.values.packedBytes() * 3 / 4;
  halvix::Contour contour;
  for (int run = 0; run < 2; ++run)
  {
    const std::shared_ptr<void> memory = cuda::allocateOn({ 0 }, grid.values.packedBytes());
    cuda::copyAndWait({ 0 }, memory.get(), values.data(), grid.values.packedBytes());
    grid.values = { memory.get(), ScalarType::Float32, grid.values.size, 1, { 0 } };
    const ContourResult result = contour.run(chosen, { grid }, { { 2.9 } });
    EXPECT_TRUE(sameBits(result.surfaces[0], expected));
    EXPECT_EQ(result.report.reusedInput, run == 1);
    cuda::copyAndWait(
      { 0 }, memory.get(), std::vector<float>(values.size()).data(), grid.values.packedBytes());
    held_.push_back(memory);
  }
}

} // namespace
} // namespace halvix::test
