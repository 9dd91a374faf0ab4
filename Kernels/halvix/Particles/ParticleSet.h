// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Particles.h"

#include <memory>

namespace halvix
{

/// One of this rank's blocks, in its device's memory. Each array holds the owned particles and then
/// the ghosts, with components interleaved.
struct ParticleBlock
{
  int number = 0;

  /// The block's box, clamped to the domain. The first migration sets it.
  Box box;

  Index owned = 0;
  Index ghosts = 0;
  void* positions = nullptr;
  std::vector<void*> properties;

  /// The GPU's ordinal, or -1 for the host.
  int device = -1;

  /// A cudaStream_t, or null on the host. Kernels launched on this stream run after the set's
  /// earlier work and before its later work.
  void* stream = nullptr;

  /// Null without neighbour lists. The neighbours of owned particle i are `neighbors[at]` for `at`
  /// from `neighborStarts[i]` up to `neighborStarts[i + 1]`: indices into this block, ascending.
  const Index* neighborStarts = nullptr;
  const std::uint32_t* neighbors = nullptr;
};

struct NeighborListOptions
{
  /// The lists have all particles and ghosts within the sum of these.
  double cutoff = 0;
  double skin = 0;

  /// Lists only later particles, so a pair of owned ones once. Ghosts are later than all of those,
  /// so a pair across a face is in a list on either side, and a ghost needs no force.
  bool isHalf = false;
};

/// The arrays that a gather copies from owners to ghosts.
struct GhostArrays
{
  bool positions = true;

  /// Indices of properties. If no list is given, all properties are copied.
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
/// other error the particles may be lost; later calls then throw until load() is called.
class HALVIX_EXPORT ParticleSet
{
public:
  /// The Auto backend uses GPUs if it can. The execution's communicator must outlive the set, and
  /// the execution's progress callback is not used.
  ParticleSet(const Execution& execution, const ParticleLayout& layout,
    const ParticleDistribution& distribution);
  ~ParticleSet();
  ParticleSet(const ParticleSet&) = delete;
  ParticleSet& operator=(const ParticleSet&) = delete;

  [[nodiscard]] Report report() const;
  [[nodiscard]] int blockCount() const;

  /// The counts and pointers stay valid until a call that is marked "Moves particles".
  [[nodiscard]] ParticleBlock block(int local) const;

  /// Replaces this rank's particles, and splits them in order among its blocks. Moves particles.
  void load(const std::vector<ParticleSource>& sources);

  /// Drops the ghosts, and splits more particles in order among this rank's blocks, after their
  /// own. migrate() then takes them to their boxes. Moves particles.
  void add(const std::vector<ParticleSource>& sources);

  /// Drops the ghosts, wraps the positions, and takes each particle to the block whose box holds
  /// it. A block's particles are then ordered by their former block and index. The first call after
  /// load() computes the boxes. Moves particles.
  ParticleLosses migrate();

  /// Like migrate(), but always computes new boxes.
  ParticleLosses rebalance();

  /// Finds each block's ghosts: the periodic images of all particles within `width` of its box.
  /// Arrays that are not in `arrays` are zero on the ghosts. Particles that have moved must be
  /// migrated first. Moves particles.
  void gatherGhosts(double width, const GhostArrays& arrays = {});

  /// Copies owners' values to the existing ghosts, at a cost proportional to the ghost count.
  void refreshGhosts(const GhostArrays& arrays = {});

  /// Asynchronous gatherGhosts() and refreshGhosts(). Until waitForGhosts(), kernels may use the
  /// owned particles but not the ghosts. Any other call that changes the set waits too.
  void beginGatherGhosts(double width, const GhostArrays& arrays = {});
  void beginRefreshGhosts(const GhostArrays& arrays = {});
  void waitForGhosts();

  /// Lists each owned particle's neighbours, for block(). The ghosts must have been gathered with
  /// their positions, and at least as wide as the cutoff and the skin. A call that moves particles
  /// drops the lists.
  void buildNeighborLists(const NeighborListOptions& options);

  /// Whether there are no lists, or a particle on any rank has moved by more than half their skin.
  /// Until then, refreshGhosts() suffices for the lists to hold every pair within the cutoff.
  bool needsNeighborLists();

  /// Merges the ghosts' values of a property into their owners', in a fixed order.
  void scatterGhosts(int property, Merge merge);

  /// Merges each component over the owned particles of all ranks. A sum is rounded once, so it does
  /// not depend on where the particles are.
  std::vector<double> reduce(int property, Merge merge);

  /// For each of this rank's blocks, the owned particles whose `flag` property is not zero.
  std::vector<std::vector<Index>> select(int flag);

  /// Removes the particles that select(flag) lists, and drops the ghosts. Returns how many all
  /// ranks removed. Moves particles.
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
