// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <vector>

namespace halvix::check
{

/// The largest difference of any value, relative to its array's largest. It is infinite where
/// counts, types or integers differ, where a value is not finite, and if there are no values.
double differenceOf(const std::vector<HostArray>& found, const std::vector<HostArray>& expected);

} // namespace halvix::check
