// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Cloud.h"
#include "halvix/Particles/Ghosts/PeriodicImageKernels.h"

namespace halvix::particles
{

/// The copies of a rank's particles that blocks need. Each subdomain has an *entry* for each copy
/// that it supplies, sorted by particle and then by periodic image.
struct Images
{
  ImageRange range;

  /// Each entry's particle: an item number, until findSlots() replaces that by the slot.
  PerSubdomain<Slot> sources;

  PerSubdomain<Slot> codes;

  /// Each entry's destination block.
  PerSubdomain<Slot> labels;

  void findSlots(const Cloud& cloud) const;

  /// Writes a column's value for each entry to the transfer's scatter map. Positions are shifted.
  void pack(const Cloud& cloud, const Column& column, const Transfer& transfer,
    const PerSubdomain<std::byte>& arrays) const;
};

/// A width by which boxes are grown, and the name of its parameter for error messages.
struct Margin
{
  const char* name;
  double width;
};

/// Finds the particles' periodic images that lie in the tree's boxes, grown by `margin`. For
/// ghosts, `owners` gives the boxes of the cloud's blocks, and no particle is listed unshifted for
/// its own block. Otherwise `owners` is null.
Images findImages(const Cloud& cloud, const PeriodicCell& space, const BoxTree& tree,
  const Margin& margin, const std::vector<Box>* owners);

} // namespace halvix::particles
