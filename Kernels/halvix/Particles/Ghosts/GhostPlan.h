// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Boxes/Decomposition.h"
#include "halvix/Particles/Ghosts/GhostKernels.h"
#include "halvix/Particles/Ghosts/PeriodicImages.h"

#include <list>

namespace halvix::particles
{

/// The links between a cloud's particles and their ghosts. Each use costs in proportion to the
/// ghosts. It holds until the particles are relocated, and must not outlive its cloud.
class GhostPlan
{
public:
  /// Both give the cloud's blocks their ghosts, with uninitialised values.
  GhostPlan(Cloud& cloud, const Decomposition& decomposition, double width);
  GhostPlan(Cloud& cloud, Images images);

  [[nodiscard]] const ImageRange& range() const { return images_.range; }

  /// The slots of the particles that have ghosts, which a change of order must update.
  [[nodiscard]] const PerSubdomain<Slot>& slots() const { return images_.sources; }

  /// Starts to copy the chosen columns from the owners to their ghosts.
  void begin(const Cloud& cloud, const std::vector<bool>& chosen);

  /// The same for new ghosts, whose other columns it sets to zero.
  void beginFirst(const Cloud& cloud, const std::vector<bool>& chosen);

  /// Later kernels see all that was begun.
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

/// For each column, whether it is the positions or one of the properties. Without a list, all are.
std::vector<bool> chosenColumns(
  const ParticleLayout& layout, bool positions, const std::optional<std::vector<int>>& properties);

} // namespace halvix::particles
