// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Boxes/Decomposition.h"
#include "halvix/Particles/Ghosts/GhostPlan.h"

namespace halvix::particles
{

/// For each of a rank's blocks, an array for its owned particles and ghosts. They share one
/// subdomain of memory.
std::vector<HostArray> allocateFor(
  const Cloud& cloud, const ParticleProperty& property, Pages pages);

/// Copies columns to the host while the host does other work. Its destructor waits for them.
class Download
{
public:
  explicit Download(const Cloud& cloud);
  ~Download();
  Download(const Download&) = delete;
  Download& operator=(const Download&) = delete;

  /// Starts the copy of a column into arrays for each block, which it returns.
  std::vector<HostArray> start(const Column& column);

  /// Starts the copy of some slots of a subdomain.
  void start(const Column& column, int subdomain, Index firstSlot, Index count, void* to);

  /// Waits for all that was started.
  void finish();

private:
  const Cloud& cloud_;
  std::vector<std::shared_ptr<void>> destinations_;
};

/// All of this rank's blocks, with their links. Null stands for no boxes, and for no ghosts.
std::vector<HostParticles> download(
  const Cloud& cloud, const Decomposition* decomposition, const GhostPlan* plan);

} // namespace halvix::particles
