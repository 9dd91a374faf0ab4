// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Assembly.h"
#include "halvix/Contour/Survey.h"
#include "halvix/Device/DownloadQueue.h"

namespace halvix::contour
{

/// Turns the surveys of a SlabSet into vertices and cells. It works in rounds, so that little
/// output is on the device at a time, and the download starts after the first round.
class Emitter
{
public:
  /// `expectedBytes` estimates the total output of the partition's device.
  Emitter(const SlabSet& slabSet, const Job& job, const Plan& plan, Index expectedBytes);

  /// `placements` has one entry for each slab.
  void emit(const Survey& survey, const std::vector<Placement>& placements, double progress);

  /// Waits until all output has been downloaded into the surfaces.
  void finish() { downloads_.finish(); }

private:
  struct Chunk;
  struct Round;

  void emitRound(const Survey& survey, const std::vector<Chunk>& chunks, double progress);
  void addChunk(const Survey& survey, const Chunk& chunk, Round& round);

  /// Where kernels should write `count` tuples of `array`, from tuple `first` on. Null if the array
  /// is not allocated.
  void* stage(const HostArray& array, Index width, Index first, Index count);

  const SlabSet& slabSet_;
  const Job& job_;
  Index roundBytes_;
  DownloadQueue downloads_;
};

} // namespace halvix::contour
