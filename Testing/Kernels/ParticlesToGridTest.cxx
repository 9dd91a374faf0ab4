// SPDX-License-Identifier: BSD-3-Clause
#include "ParticleFixture.h"
#include "Support/Seeds.h"

#include "halvix/Core/Progress.h"
#include "halvix/Particles/ParticlesToGrid.h"

#include <cstring>
#include <numeric>

namespace halvix::test
{
namespace
{

double valueOf(const HostArray& array, Index index)
{
  return array.type == ScalarType::Float32 ? array.as<float>()[index] : array.as<double>()[index];
}

class ParticlesToGridOn : public OnEachBackend
{
protected:
  /// Each rank asks for a slab across x, with a layer of its neighbours'.
  template <class Real>
  static std::vector<GridResult> gridsOf(
    const Swarm<Real>& swarm, const GridParameters& parameters, int ranks = 1, int partitions = 0)
  {
    return fromRanks(ranks, execution(partitions),
      [&](const Execution& own, int rank)
      {
        GridParameters piece = parameters;
        piece.piece = [&](const Extent& whole) {
          return whole.between(
            0, whole.size[0] * rank / ranks - 1, whole.size[0] * (rank + 1) / ranks);
        };
        // Without the ids, which would make the sums double.
        ParticleLayout layout = swarm.layout();
        layout.properties.pop_back();
        std::vector<ParticleSource> sources = shareOf(swarm, rank, ranks);
        for (ParticleSource& source : sources)
        {
          source.properties.pop_back();
        }
        return std::vector{ ParticlesToGrid().run(own, layout, sources, piece) };
      });
  }

  template <class Real>
  static void expectPlainSums(const GridResult& grid, const Swarm<Real>& swarm,
    const GridParameters& parameters, const std::array<bool, 3>& thick)
  {
    const PlainDomain domain(parameters.domain.box.value_or(Box{}), parameters.domain.periodic);
    // A float image is rounded where it lies, which may be far more than a radius from the origin.
    const double tolerance = sizeof(Real) == 4 ? 2e-4 : 1e-9;
    const double peak = 3 / std::pow(grid.radius, std::count(thick.begin(), thick.end(), true));
    for (Index sample = 0; sample < grid.extent.samples() && !HasFailure(); ++sample)
    {
      Position place{};
      for (int axis = 0; axis < 3; ++axis)
      {
        place[axis] = grid.origin[axis] + grid.extent.placeOf(sample)[axis] * grid.spacing[axis];
      }
      const PlainSample plain =
        plainSample(swarm, domain, grid.radius, thick, parameters.mass.has_value(), place);
      const double density = valueOf(grid.density, sample);
      EXPECT_NEAR(density, plain.density, tolerance * (peak + plain.density)) << sample;
      EXPECT_TRUE(grid.reached.as<std::int8_t>()[sample] == (plain.nearest < 1) ||
        std::abs(plain.nearest - 1) < tolerance);
      for (int axis = 0; axis < 3; ++axis)
      {
        const double velocity = valueOf(grid.averages.back(), 3 * sample + axis);
        EXPECT_NEAR(
          velocity * density, plain.momentum[axis], (tolerance + 1e-7) * (peak + plain.density));
        EXPECT_TRUE(plain.nearest < 1.01 || velocity == 0);
      }
    }
  }

  template <class Real>
  static void expectRandomCase(unsigned seed)
  {
    Dice dice(seed);
    const int dimensions = seed % 5 == 0 ? 2 : 3;
    const double offset = sizeof(Real) == 8 ? 1e5 : 1;
    const Box box{ { offset, 0, 0 }, { offset + 1, 1.5, dimensions - 2.0 } };
    GridParameters parameters;
    parameters.dimensions = { 1 + dice.below(9), 1 + dice.below(7), 1 + dice.below(7) };
    if (dice.below(4) > 0)
    {
      parameters.domain = { box, { dice.below(2) == 0, dice.below(2) == 0, dice.below(2) == 0 } };
    }
    parameters.radius = std::array{ 0.0, 0.07, 0.3, 1.3 }[dice.below(4)];
    parameters.mass = dice.below(2) == 0 ? std::optional(Swarm<Real>::Mass) : std::nullopt;
    // The velocity straddles two passes.
    parameters.averaged = { Swarm<Real>::Mass, Swarm<Real>::Mass, Swarm<Real>::Velocity };
    Swarm<Real> swarm = uniformSwarm<Real>(10 + dice.below(100), seed,
      { { offset - 0.3, -0.3, -0.3 }, { offset + 2, 2, 1.2 } }, dimensions);
    swarm.positions[1] = NAN;
    for (const GridResult& grid : gridsOf(swarm, parameters, 1 + dice.below(4), 1 + dice.below(4)))
    {
      EXPECT_EQ(grid.notFinite, 1);
      expectPlainSums(grid, swarm, parameters, { true, true, dimensions == 3 });
    }
  }
};

TEST_P(ParticlesToGridOn, RandomGridsMatchBruteForce)
{
  forEachSeed(40,
    [](unsigned seed)
    { seed % 2 == 0 ? expectRandomCase<float>(seed) : expectRandomCase<double>(seed); });
}

TEST_P(ParticlesToGridOn, AnySplitGivesTheSameBits)
{
  const Swarm<float> swarm = clusteredSwarm<float>(60'000, 1);
  GridParameters parameters{ { 40, 33, 150 }, { unitCube, { true, false, true } }, 0.06, swarm.Mass,
    { swarm.Velocity }, {} };
  const GridResult whole = gridsOf(swarm, parameters)[0];
  for (const auto& [ranks, partitions] : { std::pair(1, 7), { 3, 2 } })
  {
    for (const GridResult& piece : gridsOf(swarm, parameters, ranks, partitions))
    {
      for (Index sample = 0; sample < piece.extent.samples(); ++sample)
      {
        const Index inWhole = whole.extent.numberOf(piece.extent.placeOf(sample));
        ASSERT_EQ(valueOf(piece.density, sample), valueOf(whole.density, inWhole));
        ASSERT_EQ(valueOf(piece.averages[0], 3 * sample), valueOf(whole.averages[0], 3 * inWhole));
      }
    }
  }
}

TEST_P(ParticlesToGridOn, TheDensityIntegratesToTheMassInOneToThreeDimensions)
{
  for (const Box& box :
    { unitCube, Box{ { 0, 2, 0 }, { 1, 2, 1 } }, Box{ { 0, 0, 0 }, { 0, 1, 0 } } })
  {
    const Swarm<float> swarm = uniformSwarm<float>(50, 2, box);
    const bool isLine = box.high[0] == 0;
    GridParameters parameters{ { 90, 90, 90 }, {}, 0.2, swarm.Mass, {}, {} };
    parameters.domain.box = isLine ? std::optional(Box{ { 0, -1, 0 }, { 0, 2, 0 } }) : std::nullopt;
    const GridResult grid = gridsOf(swarm, parameters)[0];
    EXPECT_EQ(grid.whole.size[1], box.low[1] == 2 ? 1 : 90);
    const float* const density = grid.density.as<float>();
    EXPECT_NEAR(std::accumulate(density, density + grid.density.size, 0.0) * grid.spacing[0] *
        grid.spacing[1] * grid.spacing[2],
      std::accumulate(swarm.masses.begin(), swarm.masses.end(), 0.0), 0.01);
  }
}

TEST_P(ParticlesToGridOn, TheRadiusFollowsTheCoarserSpacing)
{
  const Swarm<float> swarm = uniformSwarm<float>(8000, 3);
  GridParameters parameters{ { 41, 41, 41 }, { unitCube, {} }, 0, {}, {}, {} };
  EXPECT_NEAR(gridsOf(swarm, parameters)[0].radius, 0.1, 1e-12);
  parameters.dimensions[1] = 5;
  EXPECT_EQ(gridsOf(swarm, parameters)[0].radius, 0.5);
}

TEST_P(ParticlesToGridOn, SamplesBetweenTwoFloatsKeepTheirPlace)
{
  // Floats are 1/16 apart there, which is a fifth of the radius.
  const Box far{ { 1e6, 1e6, 1e6 }, { 1e6 + 1, 1e6 + 1, 1e6 + 1 } };
  const Swarm<float> swarm = uniformSwarm<float>(200, 9, far);
  const GridParameters parameters{ { 8, 8, 8 }, { far, {} }, 0.3, {}, { swarm.Velocity }, {} };
  expectPlainSums(gridsOf(swarm, parameters)[0], swarm, parameters, { true, true, true });
}

TEST_P(ParticlesToGridOn, AMillionNeighboursLoseNoPrecision)
{
  Swarm<float> swarm = uniformSwarm<float>(1'000'000, 4, { { 0.5, 0.5, 0.5 }, { 0.5, 0.5, 0.5 } });
  std::fill(swarm.masses.begin(), swarm.masses.end(), 0.1F);
  const GridResult grid =
    gridsOf(swarm, { { 3, 3, 3 }, { unitCube, {} }, 0.4, swarm.Mass, { swarm.Mass }, {} })[0];
  EXPECT_NEAR(valueOf(grid.density, 13) / (1e5 * 8 / M_PI / 0.064), 1, 2e-6);
  EXPECT_NEAR(valueOf(grid.averages[0], 13), 0.1, 2e-7);
}

TEST_P(ParticlesToGridOn, KeptParticlesServeOtherGridsButNotOtherPeriods)
{
  const Swarm<double> swarm = uniformSwarm<double>(60, 5, { { -1, 0, 0 }, { 2, 1, 1 } });
  Execution kept = execution(2);
  kept.inputVersion = 1;
  ParticlesToGrid toGrid;
  GridParameters parameters{ { 6, 6, 6 }, { unitCube, { true, false, false } }, 0.3, {},
    { swarm.Velocity }, {} };
  for (const int run : { 0, 1, 2 })
  {
    parameters.radius += 0.1;
    parameters.domain.periodic[0] = run < 2;
    const GridResult grid = toGrid.run(kept, swarm.layout(), { swarm.source() }, parameters);
    EXPECT_EQ(grid.report.reusedInput, run == 1);
    expectPlainSums(grid, swarm, parameters, { true, true, true });
  }
}

TEST_P(ParticlesToGridOn, BadSettingsAreRefusedAndNoParticlesGiveNoSamples)
{
  const Swarm<float> swarm = uniformSwarm<float>(10, 6);
  const auto with = [&](const GridParameters& parameters)
  { return [=] { gridsOf(swarm, parameters); }; };
  EXPECT_THAT(with({ { 4, 0, 4 }, {}, 0, {}, {}, {} }), fails<BadInput>("Dimensions is 4, 0, 4"));
  EXPECT_THAT(with({ { 4, 4, 4 }, {}, -1, {}, {}, {} }), fails<BadInput>("Radius is -1"));
  EXPECT_THAT(with({ { 4, 4, 4 }, {}, 1e-60, {}, {}, {} }), fails<BadInput>("Radius is 1e-60"));
  EXPECT_THAT(with({ { 4, 4, 4 }, { unitCube, { true, true, true } }, 1e3, {}, {}, {} }),
    fails<BadInput>("Radius is 1000"));
  EXPECT_THAT(
    with({ { 4, 4, 4 }, { Box{}, {} }, 1, {}, {}, {} }), fails<BadInput>("a single point"));
  EXPECT_THAT(
    with({ { 4, 4, 4 }, {}, 1, swarm.Velocity, {}, {} }), fails<BadInput>("3 components"));
  EXPECT_THAT(
    with({ { 50'000, 50'000, 50'000 }, {}, 0, {}, {}, {} }), fails<OutOfHostMemory>("MiB"));
  EXPECT_TRUE(gridsOf(uniformSwarm<float>(0, 7), {}, 2)[1].extent.empty());
}

TEST_P(ParticlesToGridOn, AnAbortEndsASumOfHoursWithinASecond)
{
  const Swarm<float> swarm = uniformSwarm<float>(500'000, 8);
  Execution watched = execution();
  std::optional<Stopwatch> sinceAbort;
  watched.progress = [&, started = Stopwatch()](double fraction)
  {
    sinceAbort =
      !sinceAbort && fraction > 0.19 && started.seconds() > 0.5 ? Stopwatch() : sinceAbort;
    return !sinceAbort;
  };
  EXPECT_THROW(ParticlesToGrid().run(watched, swarm.layout(), { swarm.source() },
                 { { 300, 300, 300 }, { unitCube, {} }, 2, {}, {}, {} }),
    Aborted);
  EXPECT_LT(sinceAbort.value().seconds(), secondsAllowed());
}

TEST_P(ParticlesToGridOn, ALineOrASpotOfManyParticlesKeepsItsSumsForAnySplit)
{
  for (const Box& box : { Box{ { 0, 1, 2 }, { 0, 3, 2 } }, Box{ { 1, 1, 1 }, { 1, 1, 1 } } })
  {
    const Swarm<float> swarm = uniformSwarm<float>(6000, 1, box);
    const GridParameters parameters{ { 9, 12, 8 }, {}, 0, swarm.Mass, { swarm.Velocity }, {} };
    const GridResult whole = gridsOf(swarm, parameters)[0];
    const std::vector<GridResult> split = gridsOf(swarm, parameters, 1, 5);
    EXPECT_EQ(
      std::memcmp(whole.density.as<char>(), split[0].density.as<char>(), whole.density.bytes()), 0);
    const float* const density = whole.density.as<float>();
    const double peak = *std::max_element(density, density + whole.density.size);
    for (Index sample = 0; sample < whole.density.size; ++sample)
    {
      Position place{};
      for (int axis = 0; axis < 3; ++axis)
      {
        place[axis] = whole.origin[axis] + whole.extent.placeOf(sample)[axis] * whole.spacing[axis];
      }
      const PlainSample plain =
        plainSample(swarm, PlainDomain({}, {}), whole.radius, { true, true, true }, true, place);
      ASSERT_NEAR(density[sample], plain.density, 1e-4 * peak);
      ASSERT_NEAR(
        valueOf(whole.averages[0], 3 * sample) * density[sample], plain.momentum[0], 1e-4 * peak);
    }
  }
}

TEST_P(ParticlesToGridOn, ASpotTakesNoLongerForMoreSamplesInReach)
{
  // Summed one by one, these would be 1e12 terms.
  const Stopwatch stopwatch;
  const GridResult grid = gridsOf(uniformSwarm<float>(1'000'000, 1, {}), {})[0];
  const float* const density = grid.density.as<float>();
  EXPECT_NEAR(
    std::accumulate(density, density + grid.density.size, 0.0) * std::pow(grid.spacing[0], 3), 1e6,
    100);
  EXPECT_LT(stopwatch.seconds(), 2 * secondsAllowed());
}

HALVIX_ON_EACH_BACKEND(ParticlesToGridOn);

} // namespace
} // namespace halvix::test
