// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Assembly.h"
#include "halvix/Contour/Survey.h"
#include "halvix/Device/DownloadQueue.h"

namespace halvix::contour
{

/// Writes a slabSet's surveys out as vertices and cells. It works in rounds, so that little is held
/// on the device, and the link is busy from the first round on.
class Emitter
{
public:
  /// `expectedBytes` is about how much its device will be asked to write.
  Emitter(const SlabSet& slabSet, const Job& job, const Plan& plan, Index expectedBytes);

  /// `placements` has one for each slab.
  void emit(const Survey& survey, const std::vector<Placement>& placements, double progress);

  /// Returns when all has arrived in the surfaces.
  void finish() { downloads_.finish(); }

private:
  struct Chunk;
  struct Round;

  void emitRound(const Survey& survey, const std::vector<Chunk>& chunks, double progress);
  void addChunk(const Survey& survey, const Chunk& chunk, Round& round);

  /// Where kernels write `count` tuples of `array`, from tuple `first` on. Null for no array.
  void* stage(const HostArray& array, Index width, Index first, Index count);

  const SlabSet& slabSet_;
  const Job& job_;
  Index roundBytes_;
  DownloadQueue downloads_;
};

} // namespace halvix::contour
