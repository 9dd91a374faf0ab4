// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Gather.h"
#include "halvix/Relaxation/Sparse/NodeKernels.h"
#include "halvix/Relaxation/Sparse/Nodes.h"

namespace halvix::relaxation
{

/// The matrix of diffusion between the nodes. See WriteDiffusionRows.
LevelMatrix diffusionMatrix(const Nodes& nodes, const Lattice& links, const Metric& metric,
  const PerSubdomain<float>& resistivities, bool othersAreFixed);

/// For each node and ghost, `flagOf(part)` of its region.
template <class FlagOf>
PerSubdomain<std::uint8_t> flagsByRegion(
  const Nodes& nodes, const Components& regions, const FlagOf& flagOf)
{
  const Subdomains& subdomains = nodes.subdomains;
  const auto tables = regions.tabulate([&](Index part) -> std::uint8_t { return flagOf(part); });
  PerSubdomain<std::uint8_t> flags = subdomains.allocate<std::uint8_t>(nodes.sizes);
  for (int local = 0; local < subdomains.size(); ++local)
  {
    launch(subdomains[local], nodes.sizes[local],
      Gather<std::uint8_t, Local>{ subdomains.address(tables, local), regions.labelsOn(local),
        subdomains.address(flags, local) });
  }
  return flags;
}

} // namespace halvix::relaxation
