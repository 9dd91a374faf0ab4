// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Arrays.h"
#include "halvix/Core/Progress.h"

#include <array>
#include <optional>

namespace halvix::filters
{

/// Gives each sample of a structured grid the mean of the cells around it, in floating point.
/// Hidden cells are left out. A cell that is NaN or `missingValue` makes all its corners NaN.
HeldView averageCellsToSamples(const ArrayView& cells, const std::array<Index, 3>& samples,
  const std::uint8_t* ghostFlags, std::optional<double> missingValue, Progress& progress);

} // namespace halvix::filters
