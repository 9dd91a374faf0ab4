// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Arrays.h"
#include "halvix/Core/Progress.h"

#include <array>
#include <optional>

namespace halvix::filters
{

/// Gives each sample of a structured grid the mean of the cells around it, in floating point.
/// Cells flagged as hidden are left out. A missing cell makes its corners NaN, as a NaN one does.
HeldView averageCellsToSamples(const ArrayView& cells, const std::array<Index, 3>& samples,
  const std::uint8_t* ghostFlags, std::optional<double> missingValue, Progress& progress);

} // namespace halvix::filters
