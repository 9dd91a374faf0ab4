// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "GhostMaker.h"

#include "halvix/Particles/GhostExchange.h"

namespace halvix::filters
{

/// Implements vtkHalvixGhostExchange.
class Exchanger
{
public:
  void run(vtkHalvixUpdate& update, const ArrayNames& arrays, std::optional<Merge> merge,
    bool removesGhosts);

private:
  GhostExchange kernels_;
};

} // namespace halvix::filters
