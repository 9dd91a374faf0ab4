// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Particles.h"

#include <memory>

namespace halvix
{

/// One of this rank's blocks, where it lives. Each array holds the owned particles and then the
/// ghosts, with a particle's components side by side.
struct ParticleBlock
{
  int number = 0;

  /// Within the domain. It is set by the first migration.
  Box box;

  Index owned = 0;
  Index ghosts = 0;
  void* positions = nullptr;
  std::vector<void*> properties;

  /// The GPU's ordinal, or -1 for the host.
  int device = -1;

  /// A cudaStream_t, or null on the host. Kernels launched on it follow what the set did before,
  /// and come before what it does next.
  void* stream = nullptr;
};

/// The arrays that a gather copies from owners to ghosts.
struct GhostArrays
{
  bool positions = true;

  /// Without a list, all of them.
  std::optional<std::vector<int>> properties;
};

/// Particles that stay on their GPUs from one step of a simulation to the next, after the
/// distributed vector of OpenFPM (Incardona and others, 2019).
///
/// With a communicator, all ranks make the same calls, apart from the const ones and select().
/// Results are the same, bit for bit, for every backend and number of partitions. A set serves one
/// thread at a time, and runs on that thread.
///
/// A call that throws BadInput, or refuses for lack of memory, has lost no particle. After any
/// other error the set may have to be loaded again, and says so.
class HALVIX_EXPORT ParticleSet
{
public:
  /// Auto takes the GPUs if it can. The execution's communicator must outlive the set, and its
  /// progress callback is not used.
  ParticleSet(const Execution& execution, const ParticleLayout& layout,
    const ParticleDistribution& distribution);
  ~ParticleSet();
  ParticleSet(const ParticleSet&) = delete;
  ParticleSet& operator=(const ParticleSet&) = delete;

  [[nodiscard]] Report report() const;
  [[nodiscard]] int blockCount() const;

  /// Its counts and pointers hold until a call that says that it moves particles.
  [[nodiscard]] ParticleBlock block(int local) const;

  /// Replaces this rank's particles, which are dealt to its blocks in order. Moves particles.
  void load(const std::vector<ParticleSource>& sources);

  /// Drops the ghosts, wraps the positions, and takes each particle to the block whose box holds
  /// it. A block gets them by their former block and index. The first call after load() makes the
  /// boxes. Moves particles.
  ParticleLosses migrate();

  /// The same, with the boxes made anew.
  ParticleLosses rebalance();

  /// Finds each block's ghosts: the images of all particles within `width` of its box. Their arrays
  /// that are not chosen are zero. Particles that have moved must be migrated first. Moves
  /// particles.
  void gatherGhosts(double width, const GhostArrays& arrays = {});

  /// Copies to the same ghosts again, at a cost that follows their number.
  void refreshGhosts(const GhostArrays& arrays = {});

  /// The same two, but they return with the copies under way. Until waitForGhosts(), kernels may
  /// use the owned particles, and not the ghosts. Any other call that changes the set waits too.
  void beginGatherGhosts(double width, const GhostArrays& arrays = {});
  void beginRefreshGhosts(const GhostArrays& arrays = {});
  void waitForGhosts();

  /// Merges the ghosts' values of a property into their owners', in a fixed order.
  void scatterGhosts(int property, Merge merge);

  /// Merges each component over the owned particles of all ranks. A sum is rounded once, so it does
  /// not depend on where the particles are.
  std::vector<double> reduce(int property, Merge merge);

  /// For each of this rank's blocks, the owned particles whose `flag` property is not zero.
  std::vector<std::vector<Index>> select(int flag);

  /// Removes those particles and drops the ghosts. Returns how many all ranks removed. Moves
  /// particles.
  Index remove(int flag);

  /// Sorts each block's owned particles along a Morton curve, so that neighbours in space are
  /// mostly near in memory. The ghosts stay as they are, and stay linked. Moves particles.
  void sort();

  /// Puts the owned particles, with their present values, back into the order that they had before
  /// they were first sorted since the last migration or removal. Moves particles.
  void mergeBack();

  /// Copies this rank's blocks to the host.
  std::vector<HostParticles> download();

  /// Returns when the devices have done all that was asked of them.
  void finish();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace halvix
