// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Boxes/Decomposition.h"
#include "halvix/Particles/Ghosts/GhostPlan.h"

namespace halvix::particles
{

/// Allocates a host array for each of the rank's blocks, sized for its owned particles and ghosts.
/// The arrays share one allocation.
std::vector<HostArray> allocateFor(
  const Cloud& cloud, const ParticleProperty& property, Pages pages);

/// Copies columns to the host asynchronously. The destructor waits for the copies.
class Download
{
public:
  explicit Download(const Cloud& cloud);
  ~Download();
  Download(const Download&) = delete;
  Download& operator=(const Download&) = delete;

  /// Starts to copy a column, and returns the destination arrays, one for each block.
  std::vector<HostArray> start(const Column& column);

  /// Starts the copy of some slots of a subdomain.
  void start(const Column& column, int subdomain, Index firstSlot, Index count, void* to);

  /// Waits for all copies that were started.
  void finish();

private:
  const Cloud& cloud_;
  std::vector<std::shared_ptr<void>> destinations_;
};

/// Downloads this rank's blocks, with each particle's owner and periodic image. `decomposition` is
/// null if there are no boxes yet, and `plan` is null if there are no ghosts.
std::vector<HostParticles> download(
  const Cloud& cloud, const Decomposition* decomposition, const GhostPlan* plan);

} // namespace halvix::particles
