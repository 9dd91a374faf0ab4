// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Cloud.h"
#include "halvix/Particles/Ghosts/PeriodicImageKernels.h"

namespace halvix::particles
{

/// The copies of a rank's particles that other boxes need. Each subdomain has an entry for each, by
/// particle and then by image.
struct Images
{
  ImageRange range;

  /// The particle's item, until findSlots() makes it its slot.
  PerSubdomain<Slot> sources;

  PerSubdomain<Slot> codes;

  /// The block that needs it.
  PerSubdomain<Slot> labels;

  void findSlots(const Cloud& cloud) const;

  /// Launches the kernels that write a column's values for all entries to a transfer's scatterMap.
  void pack(const Cloud& cloud, const Column& column, const Transfer& transfer,
    const PerSubdomain<std::byte>& arrays) const;
};

/// A width by which boxes are grown, and its name for the user.
struct Margin
{
  const char* name;
  double width;
};

/// Finds the images in the boxes of a tree, grown by a margin. With `owners`, the boxes are those
/// of the cloud's own blocks, and a particle itself is no image for its block.
Images findImages(const Cloud& cloud, const Space& space, const BoxTree& tree, const Margin& margin,
  const std::vector<Box>* owners);

} // namespace halvix::particles
