// SPDX-License-Identifier: BSD-3-Clause
#include "ParticleFixture.h"
#include "Support/Seeds.h"

#include "halvix/Core/Progress.h"
#include "halvix/Particles/GhostExchange.h"
#include "halvix/Particles/ParticleGhosts.h"

#include <map>
#include <numeric>

namespace halvix::test
{
namespace
{

using testing::ElementsAre;

template <class Real>
Swarm<Real> swarmAt(const std::vector<Position>& positions)
{
  return swarmOf<Real>(Index(positions.size()), 3, 1,
    [&](std::mt19937_64& /*random*/, Index particle, int axis)
    { return positions[particle][axis]; });
}

class ParticleGhostsOn : public OnEachBackend
{
protected:
  template <class Real>
  static std::vector<HostParticles> blocksOf(
    const Swarm<Real>& swarm, const GhostParameters& parameters, int ranks = 1, int partitions = 0)
  {
    return fromRanks(ranks, execution(partitions),
      [&](const Execution& own, int rank)
      {
        return ParticleGhosts()
          .run(own, swarm.layout(), shareOf(swarm, rank, ranks), parameters)
          .blocks;
      });
  }

  template <class Real>
  static void expectRandomCase(unsigned seed)
  {
    Dice dice(seed);
    const int dimensions = dice.below(4) == 0 ? 2 : 3;
    const int ranks = 1 + dice.below(4);
    GhostParameters parameters;
    ParticleDistribution& distribution = parameters.distribution;
    Box box;
    Box spread;
    for (int axis = 0; axis < dimensions; ++axis)
    {
      box.low[axis] = dice.between(-3, 3) * (seed % 7 == 0 ? 100 : 1);
      box.high[axis] = box.low[axis] + dice.between(0.5, 2);
      const double stray = std::array{ 0.0, 0.2, 5.0 }[dice.below(3)];
      spread.low[axis] = box.low[axis] - stray;
      spread.high[axis] = box.high[axis] + stray;
      distribution.domain.periodic[axis] = dice.below(2) == 0;
    }
    distribution.domain.box = box;
    distribution.decomposition = dice.below(2) == 0 ? Kind::Balanced : Kind::Uniform;
    distribution.blocksPerProcess = 1 + dice.below(seed % 5 == 0 ? 40 : 6);
    distribution.outside = dice.below(3) == 0 ? Outside::Remove : Outside::Keep;
    parameters.width = std::array{ 0.0, 0.02, 0.1, 0.4, 2.5 }[dice.below(5)];
    Swarm<Real> swarm =
      uniformSwarm<Real>(dice.count(parameters.width > 1 ? 40 : 1500), seed, spread, dimensions);
    for (Index value = 0; seed % 3 == 0 && value < swarm.size() * dimensions; value += 101)
    {
      swarm.positions[value] = value % 2 == 0 ? NAN : -INFINITY;
    }
    expectPlainBlocks(blocksOf(swarm, parameters, ranks, 1 + dice.below(5)), swarm,
      { box, distribution.domain.periodic }, parameters.width,
      distribution.outside == Outside::Remove);
  }

  template <class Real>
  static double spreadOf(
    const Swarm<Real>& swarm, int blocks, int ranks, const ParticleDomain& domain = {})
  {
    std::vector<Index> counts;
    for (const HostParticles& block :
      blocksOf(swarm, { { domain, Kind::Balanced, blocks, {}, {} }, 0, {} }, ranks, 2))
    {
      counts.push_back(block.owned);
    }
    EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), Index{}), swarm.size());
    const auto [least, most] = std::minmax_element(counts.begin(), counts.end());
    return static_cast<double>(*most - *least) / static_cast<double>(*least);
  }
};

TEST_P(ParticleGhostsOn, RandomDomainsMatchBruteForce)
{
  forEachSeed(120,
    [](unsigned seed)
    { seed % 2 == 0 ? expectRandomCase<float>(seed) : expectRandomCase<double>(seed); });
}

TEST_P(ParticleGhostsOn, ManyParticlesAndManyBlocksMatchBruteForce)
{
  const ParticleDomain domain{ unitCube, { true, false, false } };
  for (const auto& [count, blocks] : { std::pair(200'000, 6), { 20'000, 700 } })
  {
    const Swarm<float> swarm = uniformSwarm<float>(count, 2);
    expectPlainBlocks(
      blocksOf(swarm, { { domain, Kind::Balanced, blocks, {}, {} }, 0.01, {} }, 1, 2), swarm,
      { unitCube, domain.periodic }, 0.01);
  }
}

TEST_P(ParticleGhostsOn, GivenBoxesNeedNoPlaneThatPartsThem)
{
  GhostParameters parameters{ periodicCube(5, Kind::Given), 0.15, {} };
  std::vector<Box>& boxes = parameters.distribution.boxes;
  boxes = { { { 0, 0, 0 }, { 0.7, 0.3, 1 } }, { { 0.7, 0, 0 }, { 1, 0.7, 1 } },
    { { 0.3, 0.7, 0 }, { 1, 1, 1 } }, { { 0, 0.3, 0 }, { 0.3, 1, 1 } },
    { { 0.3, 0.3, 0 }, { 0.7, 0.7, 1 } } };
  parameters.distribution.domain.periodic = { true, false, true };
  Swarm<double> swarm = uniformSwarm<double>(2000, 3, { { -1, -1, -1 }, { 2, 2, 2 } });
  const std::vector<HostParticles> blocks = blocksOf(swarm, parameters, 1, 3);
  EXPECT_EQ(boxesOf(blocks), boxes);
  expectPlainBlocks(blocks, swarm, { unitCube, { true, false, true } }, 0.15);

  const auto run = [&] { blocksOf(swarm, parameters); };
  boxes[4].high[0] = 0.8;
  EXPECT_THAT(run, fails<BadInput>("blocks 1 and 4 overlap"));
  boxes[4].high[0] = 0.6;
  EXPECT_THAT(run, fails<BadInput>("cover 96% of the domain"));
  boxes[4].high[0] = std::nextafter(0.7, 0);
  swarm.positions[0] = boxes[4].high[0];
  swarm.positions[1] = 0.5;
  EXPECT_THAT(run, fails<BadInput>("1 particle lies in a gap"));
  boxes[4].high[2] = 2;
  EXPECT_THAT(run, fails<BadInput>("block 4 is empty, or sticks out"));
  boxes.pop_back();
  EXPECT_THAT(run, fails<BadInput>("4 boxes are given for 5 blocks"));
}

TEST_P(ParticleGhostsOn, BalancedBlocksOwnEqualCounts)
{
  EXPECT_EQ(spreadOf(uniformSwarm<float>(840, 4), 7, 3), 0);
  for (const auto& [blocks, ranks] : { std::pair(8, 1), { 7, 3 }, { 100, 2 } })
  {
    EXPECT_LE(spreadOf(clusteredSwarm<double>(300'000, 5), blocks, ranks), 0.008);
    // Floats in the narrowest clumps share coordinates.
    EXPECT_LE(spreadOf(clusteredSwarm<float>(300'000, 5), blocks, ranks), 0.02);
  }
  Swarm<double> withOutliers = uniformSwarm<double>(6000, 6);
  withOutliers.positions[0] = 1e300;
  withOutliers.positions[4] = -1e300;
  EXPECT_EQ(spreadOf(withOutliers, 6, 1), 0);
  const ParticleDomain tilted{ unitCube, { true, true, true }, { 0.5, -0.25, 1.25 } };
  EXPECT_EQ(spreadOf(uniformSwarm<double>(840, 4), 7, 3, tilted), 0);
}

TEST_P(ParticleGhostsOn, BoxesDependOnNeitherOrderNorRanks)
{
  const Swarm<float> swarm = clusteredSwarm<float>(100'000, 7);
  Swarm<float> reversed = swarm;
  for (Index particle = 0; particle < swarm.size(); ++particle)
  {
    std::copy_n(
      &swarm.positions[3 * particle], 3, &reversed.positions[3 * (swarm.size() - 1 - particle)]);
  }
  EXPECT_EQ(boxesOf(blocksOf(swarm, { { {}, Kind::Balanced, 12, {}, {} }, 0, {} })),
    boxesOf(blocksOf(reversed, { { {}, Kind::Balanced, 4, {}, {} }, 0, {} }, 3, 2)));
}

TEST_P(ParticleGhostsOn, UniformBoxesAreNearCubicAndFlatAxesAreNotCut)
{
  const auto lastBoxOf = [&](const Box& box, int blocks, Kind kind)
  {
    const Swarm<double> swarm = uniformSwarm<double>(500, 8, box);
    return blocksOf(swarm, { { { box, {} }, kind, blocks, {}, {} }, 0.1, {} }).back().box.low;
  };
  EXPECT_THAT(lastBoxOf({ { 0, 0, 0 }, { 2, 4, 3 } }, 24, Kind::Uniform), ElementsAre(1, 3, 2));
  EXPECT_THAT(lastBoxOf({ { 0, 0, 0 }, { 1, 7, 1 } }, 7, Kind::Uniform), ElementsAre(0, 6, 0));
  EXPECT_THAT(lastBoxOf({ { 0, 5, 0 }, { 4, 5, 4 } }, 16, Kind::Uniform), ElementsAre(3, 5, 3));
  EXPECT_EQ(lastBoxOf({ { 0, 5, 0 }, { 4, 5, 4 } }, 16, Kind::Balanced)[1], 5);
}

TEST_P(ParticleGhostsOn, TiedCoordinatesStayTogether)
{
  const Swarm<float> lattice = swarmOf<float>(1000, 3, 1,
    [](std::mt19937_64& /*random*/, Index particle, int axis) {
      return particle / std::array{ 1, 10, 100 }[axis] % 10;
    });
  const Box bounds{ { 0, 0, 0 }, { 9, 9, 9 } };
  for (const int count : { 3, 8, 130 })
  {
    expectPlainBlocks(blocksOf(lattice, { { {}, Kind::Balanced, count, {}, {} }, 1, {} }), lattice,
      { bounds, {} }, 1);
  }

  for (const Kind kind : { Kind::Balanced, Kind::Uniform })
  {
    Index owned = 0;
    for (const HostParticles& block :
      blocksOf(swarmAt<float>(std::vector<Position>(50, { 1, 2, 3 })),
        { { {}, kind, 2, {}, {} }, 0.5, {} }, 3))
    {
      EXPECT_EQ(block.owned + block.ghosts, 50);
      owned += block.owned;
    }
    EXPECT_EQ(owned, 50);
  }
}

TEST_P(ParticleGhostsOn, WrappingLandsInsideTheBoxFromAnyDistance)
{
  const Box box{ { 0.1, -1e-3, 0 }, { 0.7, 0, 1 } };
  const Swarm<float> swarm = swarmAt<float>({ { 0.7, 0, -1e-9 }, { 0.1 - 1e-8, -1e-3, 1 },
    { 3e38, -3e38, 1e30 }, { std::nextafter(0.7F, 1.0F), 1e-40, -0.0 } });
  const HostParticles block =
    blocksOf(swarm, { { { box, { true, true, true } }, Kind::Uniform, 1, {}, {} }, 0, {} })[0];
  EXPECT_EQ(block.owned, 4);
  EXPECT_EQ(block.ghosts, 0);
  for (Index value = 0; value < block.positions.size; ++value)
  {
    EXPECT_GE(block.positions.as<float>()[value], box.low[value % 3]) << value;
    EXPECT_LT(block.positions.as<float>()[value], box.high[value % 3]) << value;
  }
}

TEST_P(ParticleGhostsOn, LossesAreCountedOverAllRanks)
{
  // 0.1 as a float is above 0.1 as a double, and yet on the face.
  const Swarm<float> swarm = swarmAt<float>(
    { { 0.1, 0, 0 }, { 0.2, 0, 0 }, { NAN, 0, 0 }, { 0, -1, 0 }, { 0, 0, INFINITY }, { 0, 0, 7 } });
  GhostParameters parameters{ { { Box{ { 0, 0, 0 }, { 0.1, 1, 1 } }, { false, false, true } },
                                Kind::Balanced, 2, {}, Outside::Remove },
    0, {} };
  const auto losses = [&]
  {
    return fromRanks(2, execution(),
      [&](const Execution& own, int rank)
      {
        const GhostResult result =
          ParticleGhosts().run(own, swarm.layout(), shareOf(swarm, rank, 2), parameters);
        return std::vector{ result.losses.notFinite, result.losses.outside };
      });
  };
  EXPECT_THAT(losses(), ElementsAre(2, 2, 2, 2));
  parameters.distribution.outside = Outside::Error;
  EXPECT_THAT(losses, fails<BadInput>("2 particles lie outside Box"));
}

TEST_P(ParticleGhostsOn, KeptParticlesServeOtherWidthsAndProperties)
{
  const Swarm<float> swarm = uniformSwarm<float>(3000, 9);
  const PlainDomain domain(unitCube, { true, true, true });
  Execution kept = execution(2);
  kept.inputVersion = 1;
  GhostParameters parameters{ periodicCube(4), 0, {} };
  ParticleGhosts ghosts;
  const auto run = [&] { return ghosts.run(kept, swarm.layout(), { swarm.source() }, parameters); };
  std::map<double, GhostResult> results;
  for (const double width : { 0.01, 0.3, 0.05 })
  {
    parameters.width = width;
    results[width] = run();
    EXPECT_EQ(results[width].report.reusedInput, width != 0.01);
  }
  parameters.properties = { swarm.Id };
  const HostParticles block = run().blocks[1];
  const float* const masses = block.properties[swarm.Mass].as<float>();
  EXPECT_EQ(std::count(masses, masses + block.owned, 0), 0);
  EXPECT_EQ(std::count(masses + block.owned, masses + block.owned + block.ghosts, 0), block.ghosts);

  parameters = { periodicCube(4, Kind::Balanced), 0.1, {} };
  results[0.1] = run();
  EXPECT_FALSE(results[0.1].report.reusedInput);
  for (const auto& [width, result] : results)
  {
    expectPlainBlocks(result.blocks, swarm, domain, width);
  }
}

TEST_P(ParticleGhostsOn, MemoryStaysWithinTwoAndAHalfTimesTheParticles)
{
  const Swarm<float> swarm = uniformSwarm<float>(1'000'000, 10);
  ParticleSource bare = swarm.source();
  bare.properties.clear();
  for (const auto& [partitions, source] :
    { std::pair(1, swarm.source()), { 8, swarm.source() }, { 1, bare }, { 8, bare } })
  {
    ParticleLayout layout = swarm.layout();
    layout.properties.resize(source.properties.size());
    const GhostResult result = ParticleGhosts().run(
      execution(partitions), layout, { source }, { periodicCube(8, Kind::Balanced), 0.008, {} });
    Index bytes = 0;
    for (const HostParticles& block : result.blocks)
    {
      bytes += (block.owned + block.ghosts) * (layout.properties.empty() ? 12 : 36);
    }
    EXPECT_LE(result.report.peakDeviceBytes, 2.5 * bytes) << partitions;
  }
}

TEST_P(ParticleGhostsOn, BadSettingsAreRefusedAtOnce)
{
  const Swarm<float> swarm = uniformSwarm<float>(100'000, 11);
  const auto expectRefusal = [&](const std::string& part, const auto& spoil)
  {
    GhostParameters parameters{ periodicCube(2), 0.1, {} };
    spoil(parameters);
    EXPECT_THAT([&] { blocksOf(swarm, parameters); }, fails<BadInput>(part));
  };
  expectRefusal("GhostWidth is -1", [](GhostParameters& p) { p.width = -1; });
  expectRefusal("GhostWidth is nan", [](GhostParameters& p) { p.width = NAN; });
  expectRefusal("two million periods", [](GhostParameters& p) { p.width = 1e300; });
  expectRefusal("GhostWidth is 50, which makes at least", [](GhostParameters& p) { p.width = 50; });
  expectRefusal("no property 3", [](GhostParameters& p) { p.properties = { 3 }; });
  expectRefusal(
    "BlocksPerProcess is 0", [](GhostParameters& p) { p.distribution.blocksPerProcess = 0; });
  expectRefusal("Turn UseBox on", [](GhostParameters& p) { p.distribution.domain.box.reset(); });
  expectRefusal(
    "Box runs from 2 to 1 in y", [](GhostParameters& p) { p.distribution.domain.box->low[1] = 2; });
  expectRefusal(
    "no float lies", [](GhostParameters& p) { p.distribution.domain.box->low[1] = 1 - 1e-12; });
}

TEST_P(ParticleGhostsOn, AnAbortKeepsNothingHalfDone)
{
  const Swarm<float> swarm = uniformSwarm<float>(2'000'000, 12);
  Execution watched = execution(2);
  watched.inputVersion = 1;
  ParticleGhosts ghosts;
  const auto countWith = [&](double width)
  {
    return ghosts.run(watched, swarm.layout(), { swarm.source() }, { periodicCube(4), width, {} })
      .blocks[3]
      .ghosts;
  };
  const Index expected = countWith(0.01);
  int calls = 0;
  watched.progress = [&](double /*fraction*/) { return ++calls < 2; };
  EXPECT_THROW(countWith(0.2), Aborted);
  watched.progress = nullptr;
  EXPECT_EQ(countWith(0.01), expected);
}

void expectRandomExchange(Execution execution, unsigned seed)
{
  Dice dice(seed);
  const Swarm<float> swarm = uniformSwarm<float>(dice.count(200), seed);
  const GhostParameters parameters{ periodicCube(1 + dice.below(8)),
    dice.among({ 0.0, 0.1, 0.6, 1.2 }), {} };
  Execution onCpu;
  onCpu.backend = Backend::Cpu;
  const std::vector<HostParticles> blocks =
    ParticleGhosts().run(onCpu, swarm.layout(), { swarm.source() }, parameters).blocks;
  std::vector<std::vector<int>> values;
  std::vector<std::array<int, 4>> expected(swarm.size(), { 0, 0, 1000, -1000 });
  for (const HostParticles& block : blocks)
  {
    std::vector<int>& own = values.emplace_back();
    for (const Copy& copy : copiesOf(block, 0, block.owned + block.ghosts))
    {
      const int value = own.emplace_back((Index(own.size()) * 37 + block.number) % 201 - 100);
      auto& [refreshed, sum, least, most] = expected[copy.id];
      refreshed = Index(own.size()) <= block.owned ? value : refreshed;
      std::tie(sum, least, most) =
        std::tuple(sum + value, std::min(least, value), std::max(most, value));
    }
  }
  // The blocks need not be on the ranks that made them.
  const int ranks = 1 + dice.below(4);
  std::vector<int> firstBlocks{ 0, static_cast<int>(blocks.size()) };
  std::generate_n(std::back_inserter(firstBlocks), ranks - 1,
    [&] { return dice.below(Index(blocks.size()) + 1); });
  std::sort(firstBlocks.begin(), firstBlocks.end());
  execution.partitions = 1 + dice.below(3);
  const ParticleProperty number{ ScalarType::Int32, 1 };
  const auto arrays = fromRanks(ranks, execution,
    [&](const Execution& own, int rank)
    {
      std::vector<LinkedParticles> linked;
      for (int index = firstBlocks[rank]; index < firstBlocks[rank + 1]; ++index)
      {
        const HostParticles& block = blocks[index];
        linked.push_back({ block.owned, block.ghosts, block.ownerBlocks.as<int>(),
          block.ownerIndices.as<Index>(), block.images.as<int>(),
          std::vector(4, ArrayView::of(values[index].data(), block.owned + block.ghosts)) });
      }
      return GhostExchange()
        .run(own,
          { { number, {} }, { number, Merge::Sum }, { number, Merge::Minimum },
            { number, Merge::Maximum } },
          linked)
        .blocks;
    });
  for (const HostParticles& block : blocks)
  {
    for (Index value = 0; value < 4 * (block.owned + block.ghosts); ++value)
    {
      ASSERT_EQ(arrays[block.number][value % 4].as<int>()[value / 4],
        expected[block.properties[swarm.Id].as<Index>()[value / 4]][value % 4]);
    }
  }
}

TEST_P(ParticleGhostsOn, RandomExchangesMergeAndRefreshAlongTheLinks)
{
  forEachSeed(40, [](unsigned seed) { expectRandomExchange(execution(), seed); });
}

HALVIX_ON_EACH_BACKEND(ParticleGhostsOn);

using ParticleGhostsOnGpu = OnGpu;

TEST_F(ParticleGhostsOnGpu, OneRankFallsBackAndTheOthersGoOn)
{
  const Swarm<float> swarm = uniformSwarm<float>(400'000, 14);
  const GhostParameters parameters{ { { unitCube, {} }, Kind::Balanced, 2, {}, {} }, 0.02, {} };
  const auto run = [&](Backend secondBackend)
  {
    return fromRanks(2, {},
      [&](Execution own, int rank)
      {
        own.backend = rank == 0 ? Backend::Cuda : secondBackend;
        own.memoryLimit = rank * MiB;
        return ParticleGhosts()
          .run(own, swarm.layout(), shareOf(swarm, rank, 2), parameters)
          .blocks;
      });
  };
  expectPlainBlocks(run(Backend::Auto), swarm, { unitCube, {} }, 0.02);
  EXPECT_THAT([&] { run(Backend::Cuda); }, fails<OutOfDeviceMemory>("MemoryLimit"));
}

} // namespace
} // namespace halvix::test
