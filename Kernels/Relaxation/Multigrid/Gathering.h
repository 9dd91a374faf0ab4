#pragma once

#include "halvix/Relaxation/Multigrid/Network.h"

namespace halvix::relaxation
{

/// A network too small to be worth splitting, on the first piece of each rank. Every rank solves
/// it, so the levels below need no exchange.
struct Gathered
{
  Network whole;

  /// From every piece's own nodes to every rank's whole.
  HaloPlan collect;

  /// From this rank's whole to all the nodes of its pieces, copies too.
  HaloPlan distribute;
};

/// All ranks call this.
Gathered gather(const Network& split);

} // namespace halvix::relaxation
