#pragma once

#include "halvix/Contour/Assembly.h"
#include "halvix/Contour/Survey.h"
#include "halvix/Runtime/Outbox.h"

namespace halvix::contour
{

/// Writes one partition's surveys out as vertices and cells. It works in chunks, so that little is
/// held on the device, and the link is busy from the first chunk on.
class Emitter
{
public:
  /// `expectedBytes` is about how much its device will be asked to write.
  Emitter(Partition& partition, const Mirror& cases, const Plan& plan, Index expectedBytes);

  void emit(const Slab& slab, const Layout& layout, const Survey& survey, double isovalue,
    const Placement& placement, double progress);

  /// Returns when all has arrived in the surfaces.
  void finish() { outbox_.finish(); }

private:
  struct Chunk;

  void emitChunk(const Chunk& chunk);

  /// Where kernels write `count` tuples of `array`, from tuple `first` on. Null for no array.
  void* stage(const HostArray& array, Index width, Index first, Index count);

  Partition& partition_;
  const Mirror& cases_;
  Index chunkBytes_;
  Outbox outbox_;
};

} // namespace halvix::contour
