// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Boxes/Decomposition.h"
#include "halvix/Particles/Ghosts/GhostKernels.h"
#include "halvix/Particles/Ghosts/PeriodicImages.h"

#include <list>

namespace halvix::particles
{

/// The communication plan between a cloud's owned particles and their ghosts. Each use costs in
/// proportion to the ghost count. It is valid until the cloud is relocated or destroyed.
class GhostPlan
{
public:
  /// Both constructors give the cloud's blocks their ghosts, with uninitialised values.
  GhostPlan(Cloud& cloud, const Decomposition& decomposition, double width);
  GhostPlan(Cloud& cloud, Images images);

  [[nodiscard]] const ImageRange& range() const { return images_.range; }

  /// The owner's slot for each ghost that this rank supplies. Reordering particles must update it.
  [[nodiscard]] const PerSubdomain<Slot>& slots() const { return images_.sources; }

  /// Starts to copy the chosen columns from the owners to their ghosts.
  void begin(const Cloud& cloud, const std::vector<bool>& chosen);

  /// Like begin(), for new ghosts: it also zeroes their values in the columns that are not chosen.
  void beginFirst(const Cloud& cloud, const std::vector<bool>& chosen);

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

} // namespace halvix::particles
