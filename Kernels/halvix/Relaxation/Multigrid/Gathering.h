// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Multigrid/Network.h"

namespace halvix::relaxation
{

/// A network too small to be worth splitting, on the first subdomain of each rank. Every rank
/// solves it, so the levels below need no exchange.
struct Gathered
{
  Network whole;

  /// From every subdomain's own nodes to every rank's whole.
  HaloPlan collect;

  /// From this rank's whole to all the nodes of its subdomains, copies too.
  HaloPlan distribute;
};

/// All ranks call this.
Gathered gather(const Network& split);

} // namespace halvix::relaxation
