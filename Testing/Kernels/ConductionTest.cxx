// SPDX-License-Identifier: BSD-3-Clause
#include "Meshes.h"
#include "PlainLattice.h"

#include "halvix/Relaxation/Conduction.h"

namespace halvix::test
{
namespace
{

using Axis = ConductionParameters::Axis;

/// The two faces are two further samples.
struct PlainConduction
{
  PlainConduction(PlainLattice lattice, const std::vector<double>& conductivities, int axis)
    : potential(conductivities.size(), NAN)
  {
    const Extent& extent = lattice.extent;
    lattice.periodic[axis] = false;
    potential.insert(potential.end(), { 0, 1 });
    const double step = lattice.widths[axis][0];
    const auto faceAt = [&](Index voxel)
    {
      const Index along = extent.placeOf(voxel)[axis];
      return along == 0 ? 0 : along + 1 == extent.size[axis] ? 1 : -1;
    };
    std::vector<Index> unknown;
    for (const auto& region :
      lattice.regionsOf(mapped(conductivities, [](double value) { return value > 0; })))
    {
      const bool isHeld =
        std::any_of(region.begin(), region.end(), [&](Index at) { return faceAt(at) >= 0; });
      unknown.insert(unknown.end(), region.begin(), isHeld ? region.end() : region.begin());
    }
    LeastSquares power;
    for (const Index voxel : unknown)
    {
      const double own = conductivities[voxel];
      for (const auto& [other, weight] : lattice.neighboursOf(voxel))
      {
        if (other >= 0 && conductivities[other] > 0)
        {
          power.add(
            weight / (1 / own + 1 / conductivities[other]), { { voxel, 1 }, { other, -1 } });
        }
      }
      if (faceAt(voxel) >= 0)
      {
        power.add(2 * own * lattice.volumeOf(0) / (step * step),
          { { voxel, 1 }, { extent.samples() + faceAt(voxel), -1 } });
      }
    }
    length = step * static_cast<double>(extent.size[axis]);
    effective = power.minimise(potential, unknown) * length * length /
      (lattice.volumeOf(0) * static_cast<double>(extent.samples()));
  }

  std::vector<double> potential;
  double length = 0;
  double effective = 0;
};

template <class T>
ConductionProblem sampleOf(const std::vector<T>& material, const Extent& extent)
{
  ConductionProblem problem;
  problem.extent = extent;
  problem.material = ArrayView::of(material.data(), extent.samples());
  return problem;
}

using ConductionOn = OnEachBackend;

TEST_P(ConductionOn, RandomSamplesHaveTheLeastPowerOnAnyRanks)
{
  forEachSeed(32,
    [](unsigned seed)
    {
      Dice dice(seed);
      PlainLattice lattice{ { dice.shape(500) } };
      lattice.extent.size[0] += lattice.extent.samples() == 1 ? 1 : 0;
      const std::array spacing{ dice.between(0.5, 2), dice.between(0.5, 2), dice.between(0.5, 2) };
      for (int axis = 0; axis < 3; ++axis)
      {
        lattice.widths[axis].assign(lattice.extent.size[axis], spacing[axis]);
      }
      ConductionParameters parameters;
      parameters.axis = Axis::All;
      parameters.tolerance = 1e-7;
      parameters.sides = dice.among(
        { ConductionParameters::Sides::Insulated, ConductionParameters::Sides::Periodic });
      lattice.periodic.fill(parameters.sides == ConductionParameters::Sides::Periodic);
      const double share = dice.among({ 0.0, 0.4, 0.7, 0.7, 1.0 });
      const double contrast = dice.among({ 1.0, 1e3 });
      const std::vector<double> material = tabulated(lattice.extent.samples(),
        [&](Index)
        { return dice.between(0, 1) < share ? 3 * std::pow(contrast, dice.between(0, 1)) : 0; });
      const int ranks = dice.among({ 1, 1, 2, 3 });
      const int cut = dice.below(3);
      const bool hasGhosts = dice.oneIn(2);
      fromRanks(ranks, executionOn(GetParam(), 1 + dice.below(3)),
        [&](const Execution& execution, int rank)
        {
          const Slab slab(lattice.extent, cut, rank, ranks, hasGhosts);
          const std::vector<double> own =
            mapped(slab.samples, [&](Index at) { return material[at]; });
          ConductionProblem problem = sampleOf(own, slab.held);
          problem.owned = slab.owned;
          problem.spacing = spacing;
          const Conducted found = Conduction().run(execution, { problem }, parameters).samples[0];
          EXPECT_THAT(found.warnings, testing::IsEmpty());
          EXPECT_EQ(found.axes.size(),
            3 - std::count(lattice.extent.size.begin(), lattice.extent.size.end(), 1));
          for (const AxialConduction& flow : found.axes)
          {
            const PlainConduction expected(lattice, material, flow.axis);
            EXPECT_NEAR(
              flow.effectiveConductivity, expected.effective, 1e-6 * expected.effective + 1e-20);
            double sum = 0;
            for (Index at = 0; at < slab.held.samples() && !HasFailure(); ++at)
            {
              EXPECT_THAT(flow.potential.as<double>()[at],
                testing::NanSensitiveDoubleNear(expected.potential[slab.samples[at]], 1e-3));
              sum += flow.flux.as<double>()[3 * at + flow.axis];
            }
            // Each plane carries the whole flux.
            if (!slab.held.empty() && (ranks == 1 || cut == flow.axis))
            {
              EXPECT_NEAR(-sum / static_cast<double>(slab.held.samples()) * expected.length,
                expected.effective, 1e-5 * expected.effective + 1e-20);
            }
          }
          return std::vector<int>();
        });
    });
}

TEST_P(ConductionOn, LayersAddAsResistorsDoAlsoBehindABarrier)
{
  const Extent extent{ { 40, 24, 20 } };
  for (const double barrier : { 1.0, 1e-8, 0.0 })
  {
    const std::vector<std::int16_t> labels = tabulated(extent.samples(),
      [&](Index voxel) -> std::int16_t {
        return extent.placeOf(voxel)[0] == 7 ? -3 : extent.placeOf(voxel)[0] < 20 ? 0 : 85;
      });
    const ConductionParameters parameters{ { 85, 0, -3 }, { 100, 1, barrier }, Axis::All };
    const Conducted found =
      Conduction().run(execution(2), { sampleOf(labels, extent) }, parameters).samples[0];
    EXPECT_THAT(found.warnings, testing::IsEmpty());
    const double across = 40 / (19 + 0.2 + 1 / barrier);
    const double along = (19 + 2000 + barrier) / 40;
    EXPECT_NEAR(found.axes[0].effectiveConductivity, across, 1e-6 * across);
    EXPECT_NEAR(1 / found.axes[0].tortuosity, across / along, 1e-6 * across / along);
    EXPECT_LE(found.axes[0].fluxImbalance, 1e-5);
    EXPECT_NEAR(found.axes[2].effectiveConductivity, along, 1e-6 * along);
    EXPECT_EQ(found.axes[1].volumeFraction, barrier > 0 ? 1 : 39.0 / 40);
    EXPECT_EQ(found.axes[0].flux.type, ScalarType::Float32);
  }
}

HALVIX_ON_EACH_BACKEND(ConductionOn);

} // namespace
} // namespace halvix::test
