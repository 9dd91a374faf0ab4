// SPDX-License-Identifier: BSD-3-Clause
#include "ParticleFixture.h"

#include "halvix/Particles/ParticleSet.h"

#if HALVIX_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

#include <map>
#include <numeric>

namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using Particles = Swarm<double>;

/// As a caller's own kernel would: on the block's stream, with no other wait.
void copyOnStream(
  [[maybe_unused]] const ParticleBlock& block, void* to, const void* from, Index bytes)
{
#if HALVIX_WITH_CUDA
  if (block.device >= 0 && bytes > 0)
  {
    auto* const stream = static_cast<cudaStream_t>(block.stream);
    ASSERT_EQ(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), cudaSuccess);
    ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    return;
  }
#endif
  std::copy_n(static_cast<const std::byte*>(from), bytes, static_cast<std::byte*>(to));
}

/// Calls `change(values, id, isGhost)` for each point of each block. Property -1 is the position.
template <class T, class Change>
void edit(const ParticleSet& set, int property, int components, const Change& change)
{
  for (int local = 0; local < set.blockCount(); ++local)
  {
    const ParticleBlock block = set.block(local);
    const Index count = block.owned + block.ghosts;
    void* const array = property < 0 ? block.positions : block.properties[property];
    std::vector<Index> ids(count);
    std::vector<T> values(count * components);
    copyOnStream(block, ids.data(), block.properties[Particles::Id], count * bytesOf<Index>);
    copyOnStream(block, values.data(), array, count * components * bytesOf<T>);
    for (Index point = 0; point < count; ++point)
    {
      change(&values[point * components], ids[point], point >= block.owned);
    }
    copyOnStream(block, array, values.data(), count * components * bytesOf<T>);
  }
}

/// The owned particles of the blocks, in their order.
Particles swarmFrom(const std::vector<HostParticles>& blocks, int dimensions)
{
  Particles swarm;
  swarm.dimensions = dimensions;
  for (const HostParticles& block : blocks)
  {
    const auto append = [&](auto& to, const HostArray& from, Index components)
    {
      const auto* const first = from.as<std::remove_reference_t<decltype(to[0])>>();
      to.insert(to.end(), first, first + block.owned * components);
    };
    append(swarm.positions, block.positions, dimensions);
    append(swarm.velocities, block.properties[Particles::Velocity], 3);
    append(swarm.masses, block.properties[Particles::Mass], 1);
    append(swarm.ids, block.properties[Particles::Id], 1);
  }
  return swarm;
}

class ParticleSetOn : public OnEachBackend
{
protected:
  /// Runs `steps(set, note)` on each rank, and returns the blocks of all ranks at each `note()`.
  template <class Steps>
  static std::vector<std::vector<HostParticles>> states(
    const Particles& swarm, int ranks, int partitions, const Steps& steps)
  {
    const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
    const auto notes = fromRanks(ranks, execution(partitions),
      [&](const Execution& own, int rank)
      {
        ParticleSet set(own, swarm.layout(), periodicCube(6 / ranks, Kind::Balanced));
        set.load(shareOf(swarm, rank, ranks));
        std::vector<std::vector<HostParticles>> noted;
        steps(set, [&] { noted.push_back(set.download()); });
        return noted;
      });
    std::vector<std::vector<HostParticles>> joined(notes.size() / ranks);
    for (std::size_t note = 0; note < notes.size(); ++note)
    {
      std::vector<HostParticles>& blocks = joined[note % joined.size()];
      blocks.insert(blocks.end(), notes[note].begin(), notes[note].end());
    }
    return joined;
  }

  static PlainDomain domainIn(int dimensions)
  {
    return { { { 0, 0, 0 }, { 1, 1, dimensions - 2.0 } }, { true, true, true } };
  }

  static constexpr std::array<std::pair<int, int>, 4> splits{ { { 1, 1 }, { 1, 4 }, { 2, 2 },
    { 3, 1 } } };
};

TEST_P(ParticleSetOn, StepsOfASimulationMatchBruteForce)
{
  const std::array distances{ 0.005, 0.6, 0.0, 0.02 };
  const std::array widths{ 0.03, 0.01, 0.3, 0.05 };
  for (const auto& [ranks, partitions] : splits)
  {
    const int dimensions = ranks == 2 ? 2 : 3;
    const auto noted =
      states(uniformSwarm<double>(1500, 1, unitCube, dimensions), ranks, partitions,
        [&](ParticleSet& set, const auto& note)
        {
          set.migrate();
          for (std::size_t step = 0; step < widths.size(); ++step)
          {
            edit<double>(set, -1, dimensions,
              [&](double* position, Index id, bool /*isGhost*/)
              { position[id % 2] += distances[step] * std::sin(static_cast<double>(id)); });
            note();
            step == 3 ? set.rebalance() : set.migrate();
            set.gatherGhosts(widths[step]);
            note();
          }
        });
    for (std::size_t step = 0; step < widths.size(); ++step)
    {
      SCOPED_TRACE(text(ranks, " ranks, step ", step));
      expectPlainBlocks(noted[2 * step + 1], swarmFrom(noted[2 * step], dimensions),
        domainIn(dimensions), widths[step]);
      EXPECT_EQ(boxesOf(noted[2 * step + 1]) == boxesOf(noted[0]), step < 3);
    }
  }
}

TEST_P(ParticleSetOn, ARefreshCopiesWhatIsChosenToTheSameGhosts)
{
  const Particles swarm = uniformSwarm<double>(1000, 2);
  for (const auto& [ranks, partitions] : splits)
  {
    const auto noted = states(swarm, ranks, partitions,
      [](ParticleSet& set, const auto& note)
      {
        set.migrate();
        set.beginGatherGhosts(0.1, { true, std::vector<int>{ Particles::Id } });
        set.waitForGhosts();
        note();
        edit<double>(set, -1, 3,
          [](double* position, Index, bool isGhost) { position[1] += isGhost ? 0 : 0.25; });
        set.beginRefreshGhosts({ false, std::vector<int>{ Particles::Mass } });
        note();
        set.refreshGhosts({ true, std::vector<int>() });
        note();
      });
    for (int number = 0; number < 6; ++number)
    {
      const HostParticles& first = noted[0][number];
      ASSERT_GT(first.ghosts, 0);
      for (Index point = first.owned; point < first.owned + first.ghosts; ++point)
      {
        const auto yAt = [&](int note)
        { return noted[note][number].positions.as<double>()[3 * point + 1]; };
        ASSERT_EQ(first.properties[swarm.Mass].as<float>()[point], 0);
        ASSERT_EQ(noted[1][number].properties[swarm.Mass].as<float>()[point],
          swarm.masses[first.properties[swarm.Id].as<Index>()[point]]);
        ASSERT_EQ(noted[2][number].properties[swarm.Velocity].as<float>()[3 * point], 0);
        ASSERT_EQ(yAt(1), yAt(0));
        ASSERT_NEAR(yAt(2), yAt(0) + 0.25, 1e-15);
      }
    }
  }
}

TEST_P(ParticleSetOn, ScatterMergesGhostsInOneOrderOnAnySplit)
{
  for (const Merge merge : { Merge::Sum, Merge::Minimum, Merge::Maximum })
  {
    std::vector<float> firstResult;
    for (const auto& [ranks, partitions] : splits)
    {
      const auto noted = states(uniformSwarm<double>(300, 3), ranks, partitions,
        [&](ParticleSet& set, const auto& note)
        {
          set.migrate();
          set.gatherGhosts(0.4);
          edit<float>(set, Particles::Velocity, 3,
            [](float* value, Index, bool isGhost) { value[1] *= isGhost ? -1.1F : 1; });
          note();
          set.scatterGhosts(Particles::Velocity, merge);
          note();
        });
      std::map<Index, std::vector<double>> terms;
      for (const HostParticles& block : noted[0])
      {
        for (Index point = 0; point < block.owned + block.ghosts; ++point)
        {
          terms[block.properties[Particles::Id].as<Index>()[point]].push_back(
            block.properties[Particles::Velocity].as<float>()[3 * point + 1]);
        }
      }
      const Particles merged = swarmFrom(noted[1], 3);
      for (Index particle = 0; particle < merged.size(); ++particle)
      {
        const std::vector<double>& own = terms[merged.ids[particle]];
        const std::array expected{ std::accumulate(own.begin(), own.end(), 0.0),
          *std::min_element(own.begin(), own.end()), *std::max_element(own.begin(), own.end()) };
        ASSERT_NEAR(merged.velocities[3 * particle + 1], expected[static_cast<int>(merge)], 1e-4);
      }
      firstResult = firstResult.empty() ? merged.velocities : firstResult;
      EXPECT_EQ(merged.velocities, firstResult);
    }
  }
}

TEST_P(ParticleSetOn, ReductionsCountOwnedParticlesOnceAndExactly)
{
  const Particles swarm = uniformSwarm<double>(5000, 4);
  const auto [lightest, heaviest] = std::minmax_element(swarm.masses.begin(), swarm.masses.end());
  // Floats from 0.5 to 1.5 add exactly in double.
  const double mass = std::accumulate(swarm.masses.begin(), swarm.masses.end(), 0.0);
  for (const auto& [ranks, partitions] : splits)
  {
    states(swarm, ranks, partitions,
      [&, least = *lightest, most = *heaviest](ParticleSet& set, const auto& note)
      {
        set.migrate();
        set.gatherGhosts(0.2);
        EXPECT_THAT(set.reduce(swarm.Mass, Merge::Sum), ElementsAre(mass));
        EXPECT_THAT(set.reduce(swarm.Mass, Merge::Minimum), ElementsAre(least));
        EXPECT_THAT(set.reduce(swarm.Mass, Merge::Maximum), ElementsAre(most));
        EXPECT_THAT(set.reduce(swarm.Id, Merge::Sum), ElementsAre(5000 * 4999 / 2));
        edit<float>(set, swarm.Velocity, 3,
          [](float* value, Index id, bool /*isGhost*/)
          {
            std::tie(value[0], value[1], value[2]) =
              std::tuple(id == 7 ? NAN : 2, id == 9 ? INFINITY : 3, 4);
          });
        EXPECT_THAT(
          set.reduce(swarm.Velocity, Merge::Sum), ElementsAre(testing::IsNan(), INFINITY, 20'000));
        EXPECT_THAT(set.reduce(swarm.Velocity, Merge::Maximum), ElementsAre(2, INFINITY, 4));
        note();
      });
  }
}

TEST_P(ParticleSetOn, FlaggedParticlesAreListedAndRemoved)
{
  for (const auto& [ranks, partitions] : splits)
  {
    const auto noted = states(uniformSwarm<double>(3000, 5), ranks, partitions,
      [](ParticleSet& set, const auto& note)
      {
        set.migrate();
        set.gatherGhosts(0.1);
        edit<float>(set, Particles::Mass, 1,
          [](float* flag, Index id, bool) { *flag = id % 3 == 0 ? -2 : 0; });
        const std::vector<std::vector<Index>> selected = set.select(Particles::Mass);
        auto ofBlock = selected.begin();
        for (const HostParticles& block : set.download())
        {
          std::vector<Index> expected;
          for (Index point = 0; point < block.owned; ++point)
          {
            expected.insert(
              expected.end(), block.properties[Particles::Id].as<Index>()[point] % 3 == 0, point);
          }
          EXPECT_EQ(*ofBlock++, expected);
        }
        note();
        EXPECT_EQ(set.remove(Particles::Mass), 1000);
        EXPECT_EQ(set.block(0).ghosts, 0);
        note();
      });
    std::vector<Index> expected = swarmFrom(noted[0], 3).ids;
    expected.erase(
      std::remove_if(expected.begin(), expected.end(), [](Index id) { return id % 3 == 0; }),
      expected.end());
    EXPECT_EQ(swarmFrom(noted[1], 3).ids, expected);
  }
}

double pathLengthOf(const Particles& swarm)
{
  double length = 0;
  for (std::size_t value = swarm.dimensions; value < swarm.positions.size(); ++value)
  {
    length += std::abs(swarm.positions[value] - swarm.positions[value - swarm.dimensions]);
  }
  return length;
}

TEST_P(ParticleSetOn, SortingKeepsTheGhostsLinkedAndMergesBack)
{
  for (const auto& [ranks, partitions] : splits)
  {
    const int dimensions = ranks == 2 ? 2 : 3;
    Particles swarm = uniformSwarm<double>(6000, 6, unitCube, dimensions);
    const auto noted = states(swarm, ranks, partitions,
      [&](ParticleSet& set, const auto& note)
      {
        const auto mirror = [&]
        { edit<double>(set, -1, dimensions, [](double* at, Index, bool) { at[0] = -at[0]; }); };
        set.migrate();
        set.gatherGhosts(0.05);
        note();
        mirror();
        set.sort();
        mirror();
        set.sort();
        edit<float>(set, Particles::Mass, 1,
          [](float* mass, Index id, bool isGhost) { *mass = isGhost ? -1 : id; });
        set.refreshGhosts();
        note();
        set.mergeBack();
        set.refreshGhosts();
        note();
      });
    const Particles sorted = swarmFrom(noted[1], dimensions);
    EXPECT_LT(pathLengthOf(sorted), pathLengthOf(swarmFrom(noted[0], dimensions)) / 4);
    for (const HostParticles& block : noted[1])
    {
      for (const Copy& ghost : copiesOf(block, block.owned, block.owned + block.ghosts))
      {
        ASSERT_EQ(
          noted[1][ghost.ownerBlock].properties[swarm.Id].as<Index>()[ghost.ownerIndex], ghost.id);
      }
    }
    std::iota(swarm.masses.begin(), swarm.masses.end(), 0);
    expectPlainBlocks(noted[2], swarm, domainIn(dimensions), 0.05);
  }
}

TEST_P(ParticleSetOn, PropertiesOfAnyWidthTravelAndSourcesAreConverted)
{
  const Particles swarm = uniformSwarm<double>(700, 7);
  std::vector<std::uint8_t> bytes(700 * 601);
  for (std::size_t value = 0; value < bytes.size(); ++value)
  {
    bytes[value] = static_cast<std::uint8_t>(value % 251);
  }
  ParticleSet set(execution(3),
    { 3, ScalarType::Float32,
      { { ScalarType::UInt8, 601 }, { ScalarType::Float64, 37 }, { ScalarType::Int64, 1 },
        { ScalarType::Int16, 1 } } },
    periodicCube(4));
  set.load({ { 700, swarm.source().positions,
    { ArrayView::of(bytes.data(), 700 * 601), ArrayView::of(bytes.data(), 700 * 37, 2),
      swarm.source().properties[swarm.Id], {} },
    { bytes.data(), 0x80 } } });
  set.migrate();
  set.gatherGhosts(0.2);
  Index owned = 0;
  for (const HostParticles& block : set.download())
  {
    owned += block.owned;
    for (Index point = 0; point < block.owned + block.ghosts; ++point)
    {
      const Index id = block.properties[2].as<Index>()[point];
      ASSERT_TRUE(std::equal(&bytes[601 * id], &bytes[601 * id] + 601,
        block.properties[0].as<std::uint8_t>() + 601 * point));
      ASSERT_EQ(block.properties[1].as<double>()[37 * point + 36], bytes[2 * (37 * id + 36)]);
      ASSERT_EQ(block.properties[3].as<std::int16_t>()[point], 0);
    }
  }
  EXPECT_EQ(
    owned, std::count_if(bytes.begin(), bytes.begin() + 700, [](int flag) { return flag < 0x80; }));
}

TEST_P(ParticleSetOn, CallsOutOfTurnAreRefusedAndLoseNothing)
{
  Particles swarm = uniformSwarm<double>(500, 8);
  ParticleDistribution distribution{ { unitCube, {} }, Kind::Uniform, 2, {}, Outside::Error };
  ParticleSet set(execution(2), swarm.layout(), distribution);
  EXPECT_EQ(set.block(1).owned, 0);
  EXPECT_EQ(set.block(1).stream != nullptr, onGpu());
  set.load({ swarm.source() });
  EXPECT_THAT([&] { set.gatherGhosts(0.1); }, fails<BadInput>("Call migrate() first"));
  EXPECT_THAT([&] { set.sort(); }, fails<BadInput>("Call migrate() first"));
  set.migrate();
  EXPECT_THAT([&] { set.refreshGhosts(); }, fails<BadInput>("Call gatherGhosts()"));
  EXPECT_THAT([&] { set.scatterGhosts(0, Merge::Sum); }, fails<BadInput>("Call gatherGhosts()"));
  EXPECT_THAT([&] { set.mergeBack(); }, fails<BadInput>("Call sort() first"));
  EXPECT_THAT([&] { set.remove(swarm.Velocity); }, fails<BadInput>("has 3 components"));
  EXPECT_THAT([&] { set.reduce(-1, Merge::Sum); }, fails<BadInput>("no property -1"));
  EXPECT_THAT([&] { (void)set.block(2); }, fails<BadInput>("no block 2"));
  ParticleSource tooShort = swarm.source();
  ++tooShort.count;
  EXPECT_THAT([&] { set.load({ tooShort }); }, fails<BadInput>("1500 values for 501 particles"));

  const auto lift = [&](double by)
  { edit<double>(set, -1, 3, [&](double* at, Index id, bool) { at[2] = id == 3 ? by : at[2]; }); };
  lift(2);
  EXPECT_THAT([&] { set.migrate(); }, fails<BadInput>("1 particle lies outside Box"));
  lift(swarm.positions[3 * 3 + 2]);
  set.migrate();
  set.gatherGhosts(0.1);
  expectPlainBlocks(set.download(), swarm, { unitCube, {} }, 0.1);
}

HALVIX_ON_EACH_BACKEND(ParticleSetOn);

using ParticleSetOnGpu = OnGpu;

TEST_F(ParticleSetOnGpu, GhostsThatDoNotFitAreRefusedAndLoseNothing)
{
  const Particles swarm = uniformSwarm<double>(20'000, 9);
  Execution execution;
  execution.memoryLimit = 4 * MiB;
  ParticleSet set(execution, swarm.layout(), periodicCube(2));
  EXPECT_EQ(set.report().backend, Backend::Cuda);
  set.load({ swarm.source() });
  set.migrate();
  EXPECT_THAT([&] { set.gatherGhosts(0.3); }, fails<OutOfDeviceMemory>("MemoryLimit"));
  set.gatherGhosts(0.01);
  expectPlainBlocks(set.download(), swarm, { unitCube, { true, true, true } }, 0.01);
}

TEST_F(ParticleSetOnGpu, RoomToMoveIsReservedOnlyWhereMemoryIsPlentiful)
{
  constexpr Index count = 200'000;
  const Swarm<float> swarm = uniformSwarm<float>(count, 9);
  const auto peakWithin = [&](Index limit)
  {
    Execution execution;
    execution.memoryLimit = limit;
    ParticleSet set(execution, swarm.layout(), periodicCube(8));
    EXPECT_EQ(set.report().backend, Backend::Cuda);
    set.load({ swarm.source() });
    set.migrate();
    set.gatherGhosts(0.005);
    return set.report().peakDeviceBytes;
  };
  constexpr Index bytes = 36 * count;
  EXPECT_THAT(peakWithin(0), testing::AllOf(testing::Ge(2 * bytes), testing::Le(5 * bytes / 2)));
  EXPECT_LT(peakWithin(2 * bytes), 7 * bytes / 4);
}

} // namespace
} // namespace halvix::test
