// SPDX-License-Identifier: BSD-3-Clause
#include "PlainParticles.h"

#include "ThreadRanks.h"
#include "halvix/Device/CopySegment.h"
#include "halvix/Particles/ParticleSet.h"

namespace halvix::test
{
namespace
{

using PairListsOn = OnEachBackend;

std::vector<std::pair<Index, Vector>> particlesOf(const HostParticles& block)
{
  const std::vector<double> at = numbersOf(block.positions);
  const std::vector<double> numbers = numbersOf(block.properties[1]);
  return tabulated(numbers.size(),
    [&](std::size_t own)
    {
      return std::pair(
        static_cast<Index>(numbers[own]), Vector{ at[3 * own], at[3 * own + 1], at[3 * own + 2] });
    });
}

template <class T>
std::vector<T> copiedFrom(const ParticleBlock& block, const T* values, Index count)
{
  ArrayView view = ArrayView::of(values, count);
  view.location.gpu = block.device;
  const HostView onHost(view);
  return { static_cast<const T*>(onHost.data), static_cast<const T*>(onHost.data) + count };
}

void checkNeighborLists(Backend backend, unsigned seed)
{
  Dice dice(seed);
  const PlainParticles plain(dice, 300);
  PlainParticles strayed = plain;
  for (Vector& point : strayed.points)
  {
    const auto periods = [&](int axis)
    { return plain.domain.periodic[axis] ? dice.below(3) - 1.0 : 0; };
    point = point + plain.shiftBy({ periods(0), periods(1), periods(2) });
  }
  const std::vector<double> numbers =
    tabulated(plain.size(), [](Index point) { return static_cast<double>(point); });
  const NeighborListOptions options{ plain.unit * dice.among({ 0.31, 0.83, 2.21 }),
    plain.unit * 0.1, dice.oneIn(2) };
  const double reach = options.cutoff + options.skin;
  const double blur = 1e-4 * plain.unit;
  const ParticleDistribution distribution{ plain.domain,
    dice.oneIn(2) ? ParticleDistribution::Decomposition::Balanced
                  : ParticleDistribution::Decomposition::Uniform,
    1 + dice.below(5), {}, {} };
  const int ranks = dice.among({ 1, 2, 3 });
  const auto owned = fromRanks(ranks, executionOn(backend, 1 + dice.below(3)),
    [&](const Execution& execution, int rank)
    {
      ParticleSet set(execution, plain.layout(1), distribution);
      set.load(strayed.sourcesOf(2 * rank, 2 * ranks, numbers));
      set.migrate();
      set.add(strayed.sourcesOf(2 * rank + 1, 2 * ranks, numbers));
      set.migrate();
      set.gatherGhosts(options.cutoff);
      EXPECT_THAT([&] { set.buildNeighborLists(options); }, fails<BadInput>("first gather ghosts"));
      set.gatherGhosts(reach);
      EXPECT_TRUE(set.needsNeighborLists());
      set.buildNeighborLists(options);
      EXPECT_FALSE(set.needsNeighborLists());
      const std::vector<HostParticles> blocks = set.download();
      std::vector<Index> own;
      for (int local = 0; local < set.blockCount(); ++local)
      {
        const ParticleBlock block = set.block(local);
        const auto particles = particlesOf(blocks[local]);
        const std::vector<Index> starts = copiedFrom(block, block.neighborStarts, block.owned + 1);
        const std::vector<std::uint32_t> lists = copiedFrom(block, block.neighbors, starts.back());
        for (Index at = 0; at < block.owned; ++at)
        {
          const auto [number, position] = particles[at];
          std::vector<std::uint32_t> right;
          Index near = 0;
          for (std::uint32_t other = 0; other < particles.size(); ++other)
          {
            const bool isNear = squaredLength(particles[other].second - position) <= reach * reach;
            near += static_cast<Index>(isNear);
            right.insert(
              right.end(), isNear && other != at && (!options.isHalf || other > at) ? 1 : 0, other);
          }
          EXPECT_EQ(std::vector(lists.begin() + starts[at], lists.begin() + starts[at + 1]), right);
          std::array<Index, 2> images{};
          plain.forEachWithin(
            plain.points[number], reach - blur, [&](Index, const Vector&) { ++images[0]; });
          plain.forEachWithin(
            plain.points[number], reach + blur, [&](Index, const Vector&) { ++images[1]; });
          EXPECT_TRUE(images[0] <= near && near <= images[1]) << near << " for " << images[0];
          EXPECT_LT(squaredLength(position - plain.points[number]), blur * blur);
          own.push_back(number);
        }
      }
      return own;
    });
  EXPECT_EQ(owned.size(), plain.finite());
}

TEST_P(PairListsOn, ASetListsAllNeighborsInATiltedCellAfterParticlesWereAdded)
{
  forEachSeed(32, [](unsigned seed) { checkNeighborLists(GetParam(), seed); });
}

TEST(ParticleLists, GoStaleWhenAParticleHasMovedByHalfTheSkin)
{
  const std::vector<float> positions{ 0, 0, 0, 1, 0, 0 };
  ParticleSet set(executionOn(Backend::Cpu), {}, {});
  set.load({ { 2, ArrayView::of(positions.data(), 6), {}, {} } });
  set.migrate();
  set.gatherGhosts(1.5);
  set.buildNeighborLists({ 1, 0.5 });
  static_cast<float*>(set.block(0).positions)[4] = 0.24F;
  EXPECT_FALSE(set.needsNeighborLists());
  static_cast<float*>(set.block(0).positions)[4] = 0.26F;
  EXPECT_TRUE(set.needsNeighborLists());
  set.sort();
  EXPECT_EQ(set.block(0).neighbors, nullptr);
}

HALVIX_ON_EACH_BACKEND(PairListsOn);

} // namespace
} // namespace halvix::test
