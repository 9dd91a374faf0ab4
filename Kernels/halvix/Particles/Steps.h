// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Cloud.h"
#include "halvix/Particles/Ghosts/GhostKernels.h"
#include "halvix/Particles/PlacementKernels.h"

#include <functional>
#include <list>

/// The steps that ParticleSet and the particle algorithms are made of, in their usual order: check,
/// upload, decompose, migrate, find periodic images, exchange ghosts, sort and download.
namespace halvix::particles
{

// The checks of what callers pass in throw BadInput.

void validate(const ParticleProperty& property);
void validate(const ParticleLayout& layout, const std::vector<ParticleSource>& sources);
void validate(const ParticleDomain& domain, const ParticleLayout& layout);
void validate(const ParticleDistribution& distribution, const ParticleLayout& layout);
void validate(Merge merge);
void validateWidth(const char* name, double width);

/// Checks that there is one view for each property, of a suitable type and for `count` particles.
void validate(const std::vector<ArrayView>& views, Index count,
  const std::vector<ParticleProperty>& properties);

/// Returns the property with that number.
const ParticleProperty& requireProperty(const ParticleLayout& layout, int property);

/// Checks that the property exists and has one component, and returns `property`.
int requireScalar(const ParticleLayout& layout, int property);

/// Splits the sources' particles evenly and in order among the blocks, and uploads them. `progress`
/// is the upload's fraction of the run's progress. Skipped particles are removed, or else keep
/// their place with a position that is not finite.
Cloud upload(const Blocks& blocks, const ParticleLayout& layout, const ParticleDomain& domain,
  const std::vector<ParticleSource>& sources, double progress, bool removesSkipped = true);

inline PeriodicCell cellOf(const ParticleDomain& domain, int dimensions)
{
  return { domain.box.value_or(Box{}), domain.periodic, dimensions, domain.tilt };
}

Index countOf(const std::vector<ParticleSource>& sources);

/// Notes where the sources lie.
Workload withInputs(Workload workload, const std::vector<ParticleSource>& sources);

/// The boxes of the blocks of all ranks, which every rank knows.
struct Decomposition
{
  PeriodicCell space;

  /// Whether a particle beyond a face that is not periodic has no owner.
  bool confines;

  /// The blocks' boxes, with non-periodic outer faces at infinity. They tile
  /// PeriodicCell::extendedBox().
  std::vector<Box> extendedBoxes;

  BoxTree tree;

  [[nodiscard]] Box boxOf(int block) const { return clamped(extendedBoxes[block], space.box); }
};

/// Computes the blocks' boxes, and may wrap the positions. The result depends only on the set of
/// positions, not on their order or on which rank or partition holds them.
Decomposition decompose(const Cloud& cloud, const ParticleDistribution& distribution,
  const std::optional<Decomposition>& earlier = std::nullopt);

/// Wraps the positions, and counts and bounds them over all ranks. If none is finite, the bounds
/// are the origin.
PositionStats positionStatsOf(const Cloud& cloud, const PeriodicCell& space);

/// Warns if a periodic box ends at the outermost particles, so that those on opposite faces
/// coincide. Call this before the positions are wrapped.
std::optional<std::string> warningOfPeriodicBox(const Cloud& cloud, const PeriodicCell& space);

/// Wraps the positions, and takes each particle to the block that owns it. If this throws BadInput,
/// no particle has changed its block.
ParticleLosses migrate(
  Cloud& cloud, const Decomposition& decomposition, ParticleDistribution::Outside outside);

/// Removes the owned particles whose flag is not zero. Returns how many all ranks removed.
Index removeFlagged(Cloud& cloud, const Column& flags);

/// The copies of a rank's particles that blocks need. Each subdomain has an *entry* for each copy
/// that it supplies, sorted by particle and then by periodic image.
struct Images
{
  ImageRange range;

  /// Each entry's particle: an item number, until findSlots() replaces that by the slot.
  PerSubdomain<Slot> sources;

  PerSubdomain<Slot> codes;

  /// Each entry's destination block.
  PerSubdomain<Slot> labels;

  void findSlots(const Cloud& cloud) const;

  /// Starts to send a column's value for each entry into `arrays`. Positions are shifted.
  void send(const Cloud& cloud, const Column& column, Transfer& transfer,
    const PerSubdomain<std::byte>& arrays) const;
};

/// A width by which boxes are grown, and the name of its parameter for error messages.
struct Margin
{
  const char* name;
  double width;

  /// If not null, a particle's margin is narrower by as much as its radius is below the largest.
  const Column* radii = nullptr;
  double largestRadius = 0;
};

/// Finds the particles' periodic images that lie in the tree's boxes, grown by `margin`. For
/// ghosts, `owners` gives the boxes of the cloud's blocks, and no particle is listed unshifted for
/// its own block. Otherwise `owners` is null.
Images findImages(const Cloud& cloud, const PeriodicCell& space, const BoxTree& tree,
  const Margin& margin, const std::vector<Box>* owners);

/// The communication plan between a cloud's owned particles and their ghosts. Each use costs in
/// proportion to the ghost count. It is valid until the cloud is relocated or destroyed.
class GhostPlan
{
public:
  /// Finds the blocks' ghosts, begins to copy the chosen columns to them, and zeroes the others.
  GhostPlan(Cloud& cloud, const Decomposition& decomposition, double width,
    const std::vector<bool>& chosen);

  /// Gives the blocks these ghosts, with uninitialised values.
  GhostPlan(Cloud& cloud, Images images);

  [[nodiscard]] const ImageRange& range() const { return images_.range; }

  /// The owner's slot for each ghost that this rank supplies. Reordering particles must update it.
  [[nodiscard]] const PerSubdomain<Slot>& slots() const { return images_.sources; }

  /// Starts to copy the chosen columns from the owners to their ghosts.
  void begin(const Cloud& cloud, const std::vector<bool>& chosen);

  /// Completes the copies that were begun, so that later kernels see the ghosts' values.
  void wait();

  /// Merges a column's ghosts into their owners.
  void scatter(const Cloud& cloud, const Column& column, Merge merge) const;

  /// A column with a Link in each ghost's slot.
  [[nodiscard]] Column links(const Cloud& cloud) const;

private:
  Images images_;
  CommunicationPlan plan_;
  std::list<Transfer> underWay_;
};

/// Flags the columns to copy to ghosts. If `properties` has no list, all properties are chosen.
std::vector<bool> chosenColumns(
  const ParticleLayout& layout, bool positions, const std::optional<std::vector<int>>& properties);

// An order is a permutation for each subdomain: item i takes the values of item order[i].

/// Sorts keys of `keyBits` bits in place, and returns the order that sorts them.
Buffer<Slot> orderOf(Partition& partition, Buffer<Slot>& keys, int keyBits);

/// The order that sorts each block's owned particles along a Morton curve through its box.
PerSubdomain<Slot> orderAlongCurve(const Cloud& cloud, const Decomposition& decomposition);

/// The order that undoes another.
PerSubdomain<Slot> inverseOf(const Cloud& cloud, const PerSubdomain<Slot>& order);

/// The order that has the effect of applying `first` and then `second`.
PerSubdomain<Slot> composed(
  const Cloud& cloud, const PerSubdomain<Slot>& first, const PerSubdomain<Slot>& second);

/// Permutes the owned particles, and updates the owner slots in `plan` if there is one.
void reorder(Cloud& cloud, const PerSubdomain<Slot>& order, const std::optional<GhostPlan>& plan);

/// Downloads all columns, and returns their arrays, indexed by block and then by column. The host
/// does `meanwhile` during the copies.
std::vector<std::vector<Array>> downloadColumns(
  const Cloud& cloud, const std::function<void()>& meanwhile = [] {});

/// Downloads this rank's blocks, with each particle's owner and periodic image. `decomposition` is
/// null if there are no boxes yet, and `plan` is null if there are no ghosts.
std::vector<HostParticles> download(
  const Cloud& cloud, const Decomposition* decomposition, const GhostPlan* plan);

} // namespace halvix::particles
