// SPDX-License-Identifier: BSD-3-Clause
// Soft particles push each other about in a periodic box, on Kernels alone. They stay on their GPUs
// from step to step, or on the CPU where there is none.

#include <halvix/Particles/ParticleSet.h>

#include <cmath>
#include <iostream>
#include <random>

namespace
{

constexpr halvix::Index count = 6000;
constexpr double range = 0.08;
constexpr double skin = 0.02;
constexpr double timeStep = 0.002;

enum Property
{
  Velocity,
  Force
};

/// A block's arrays, as kernels take them.
struct Arrays
{
  double* positions;
  double* velocities;
  double* forces;
  const halvix::Index* neighborStarts;
  const std::uint32_t* neighbors;
};

/// What a particle's neighbours do to it.
struct Push : Arrays
{
  HALVIX_PORTABLE void operator()(halvix::Index pushed) const
  {
    double force[3] = {};
    for (halvix::Index at = neighborStarts[pushed]; at < neighborStarts[pushed + 1]; ++at)
    {
      const halvix::Index other = neighbors[at];
      double apart[3];
      double closeness = 1;
      for (int axis = 0; axis < 3; ++axis)
      {
        apart[axis] = (positions[3 * pushed + axis] - positions[3 * other + axis]) / range;
        closeness -= apart[axis] * apart[axis];
      }
      for (int axis = 0; axis < 3 && closeness > 0; ++axis)
      {
        force[axis] += 20 * closeness * apart[axis];
      }
    }
    for (int axis = 0; axis < 3; ++axis)
    {
      forces[3 * pushed + axis] = force[axis];
    }
  }
};

struct Move : Arrays
{
  HALVIX_PORTABLE void operator()(halvix::Index particle) const
  {
    for (halvix::Index value = 3 * particle; value < 3 * particle + 3; ++value)
    {
      velocities[value] += timeStep * forces[value];
      positions[value] += timeStep * velocities[value];
    }
  }
};

#ifdef __CUDACC__
template <class Kernel>
__global__ void onGpu(Kernel kernel, halvix::Index particles)
{
  if (const halvix::Index particle = blockIdx.x * blockDim.x + threadIdx.x; particle < particles)
  {
    kernel(particle);
  }
}
#endif

/// Runs a kernel where each block lives, for its own particles.
template <class Kernel>
void forEachParticle(const halvix::ParticleSet& set)
{
  for (int local = 0; local < set.blockCount(); ++local)
  {
    const halvix::ParticleBlock block = set.block(local);
    const Kernel kernel{ { static_cast<double*>(block.positions),
      static_cast<double*>(block.properties[Velocity]),
      static_cast<double*>(block.properties[Force]), block.neighborStarts, block.neighbors } };
    const halvix::Index particles = block.owned;
#ifdef __CUDACC__
    if (block.device >= 0)
    {
      cudaSetDevice(block.device);
      onGpu<<<particles / 128 + 1, 128, 0, static_cast<cudaStream_t>(block.stream)>>>(
        kernel, particles);
      continue;
    }
#endif
    for (halvix::Index particle = 0; particle < particles; ++particle)
    {
      kernel(particle);
    }
  }
}

} // namespace

int main()
{
  std::mt19937 random;
  std::vector<double> positions(3 * count);
  for (double& coordinate : positions)
  {
    coordinate = std::uniform_real_distribution(0.0, 1.0)(random);
  }

  constexpr halvix::ParticleProperty vector{ halvix::ScalarType::Float64, 3 };
  halvix::ParticleDistribution distribution;
  distribution.domain = { halvix::Box{ { 0, 0, 0 }, { 1, 1, 1 } }, { true, true, true } };
  distribution.blocksPerProcess = 12;
  halvix::ParticleSet set({}, { 3, halvix::ScalarType::Float64, { vector, vector } }, distribution);
  // Empty views start the velocities and the forces at zero.
  set.load({ { count, halvix::ArrayView::of(positions.data(), 3 * count), { {}, {} }, {} } });

  const halvix::GhostArrays positionsAlone{ true, std::vector<int>() };
  int builds = 0;
  for (int step = 0; step < 40; ++step)
  {
    if (set.needsNeighborLists())
    {
      set.migrate();
      set.gatherGhosts(range + skin, positionsAlone);
      set.buildNeighborLists({ range, skin });
      ++builds;
    }
    forEachParticle<Push>(set);
    forEachParticle<Move>(set);
    set.refreshGhosts(positionsAlone);
  }

  halvix::Index owned = 0;
  for (int local = 0; local < set.blockCount(); ++local)
  {
    owned += set.block(local).owned;
  }
  const std::vector<double> momentum = set.reduce(Velocity, halvix::Merge::Sum);
  const double drift = std::hypot(momentum[0], momentum[1], momentum[2]);
  const double fastest = set.reduce(Velocity, halvix::Merge::Maximum)[0];
  std::cout << owned << " particles, at speeds up to " << fastest << ", with momentum " << drift
            << ", after " << builds << " builds of the lists, on " << set.report().summary << "\n";
  // One missing ghost or one lost push would leave a momentum of about 0.01.
  return owned == count && fastest > 0.1 && drift < 1e-9 && builds > 1 && builds < 20 ? 0 : 1;
}
