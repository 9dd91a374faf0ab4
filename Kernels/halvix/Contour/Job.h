// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Layout.h"

#include <vector>

namespace halvix::contour
{

/// One run's checked input.
struct Job
{
  const ContourParameters& parameters;
  std::vector<Layout> layouts;

  /// Of all the grids.
  Index groups = 0;

  [[nodiscard]] Index levels() const { return static_cast<Index>(parameters.isovalues.size()); }
};

} // namespace halvix::contour
