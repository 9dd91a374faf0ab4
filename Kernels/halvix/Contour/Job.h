// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Layout.h"

#include <vector>

namespace halvix::contour
{

/// The validated input of one run.
struct Job
{
  const ContourParameters& parameters;
  std::vector<Layout> layouts;

  /// The total number of groups (see Bits.h) in all grids.
  Index groups = 0;

  [[nodiscard]] Index levels() const { return static_cast<Index>(parameters.isovalues.size()); }
};

} // namespace halvix::contour
