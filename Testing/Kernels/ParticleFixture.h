// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Support/Backends.h"
#include "Support/PlainParticles.h"
#include "ThreadRanks.h"

namespace halvix::test
{

using Kind = ParticleDistribution::Decomposition;
using Outside = ParticleDistribution::Outside;

inline ParticleDistribution periodicCube(int blocks, Kind kind = Kind::Uniform)
{
  return { { unitCube, { true, true, true } }, kind, blocks, {}, Outside::Keep };
}

/// Uneven shares, of which one is empty if there are three or more.
template <class Real>
std::vector<ParticleSource> shareOf(const Swarm<Real>& swarm, int rank, int ranks)
{
  const auto cut = [&](Index place)
  { return place == 1 && ranks > 2 ? 0 : swarm.size() * place * place / ranks / ranks; };
  const Index middle = (2 * cut(rank) + cut(rank + 1)) / 3;
  return { swarm.source(cut(rank), middle), swarm.source(middle, cut(rank + 1)) };
}

/// The points of a block from `first` up to `end`.
inline std::vector<Copy> copiesOf(const HostParticles& block, Index first, Index end)
{
  std::vector<Copy> copies;
  for (Index point = first; point < end; ++point)
  {
    const Index dimensions = block.positions.size / (block.owned + block.ghosts);
    const int* const image = block.images.as<int>() + 3 * point;
    Copy copy{ block.properties[Swarm<float>::Id].as<Index>()[point], {},
      block.ownerBlocks.as<int>()[point], block.ownerIndices.as<Index>()[point],
      { image[0], image[1], image[2] } };
    for (Index axis = 0, value = point * dimensions; axis < dimensions; ++axis, ++value)
    {
      copy.position[axis] = block.positions.type == ScalarType::Float32
        ? block.positions.as<float>()[value]
        : block.positions.as<double>()[value];
    }
    copies.push_back(copy);
  }
  return copies;
}

inline std::vector<Box> boxesOf(const std::vector<HostParticles>& blocks)
{
  std::vector<Box> boxes(blocks.size());
  std::transform(blocks.begin(), blocks.end(), boxes.begin(), std::mem_fn(&HostParticles::box));
  return boxes;
}

/// The blocks of all ranks against brute force, in order, and with the values of their particles.
template <class Real>
void expectPlainBlocks(const std::vector<HostParticles>& blocks, const Swarm<Real>& swarm,
  const PlainDomain& domain, double width, bool removesOutside = false)
{
  const std::vector<PlainBlock> plain =
    plainBlocks(swarm, domain, boxesOf(blocks), width, removesOutside);
  std::vector<Index> places(
    swarm.size() > 0 ? *std::max_element(swarm.ids.begin(), swarm.ids.end()) + 1 : 0);
  for (Index particle = 0; particle < swarm.size(); ++particle)
  {
    places[swarm.ids[particle]] = particle;
  }
  for (std::size_t number = 0; number < blocks.size() && !testing::Test::HasFailure(); ++number)
  {
    SCOPED_TRACE(text("block ", number));
    const HostParticles& block = blocks[number];
    EXPECT_EQ(block.number, number);
    expectSame(copiesOf(block, 0, block.owned), plain[number].owned);
    expectSame(copiesOf(block, block.owned, block.owned + block.ghosts), plain[number].ghosts);
    for (Index point = 0; point < block.owned + block.ghosts && !testing::Test::HasFailure();
         ++point)
    {
      const Index particle = places[block.properties[swarm.Id].template as<Index>()[point]];
      EXPECT_EQ(block.properties[swarm.Mass].template as<float>()[point], swarm.masses[particle]);
      EXPECT_EQ(block.properties[swarm.Velocity].template as<float>()[3 * point + 2],
        swarm.velocities[3 * particle + 2]);
    }
  }
}

} // namespace halvix::test
