// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <vector>

namespace halvix
{

/// Pairs of a minimum and a maximum. A list is empty unless all that it covers is finite.
struct FiniteRanges
{
  std::vector<double> components;

  /// Of the tuples' lengths.
  std::vector<double> lengths;
};

/// Up to this many tuples are read on the calling thread.
constexpr Index finiteRangesGrain = 32 * KiB;

/// For packed tuples in host memory. It reads them once, on all cores.
HALVIX_EXPORT FiniteRanges finiteRanges(const ArrayView& values, int width, bool withLengths);

} // namespace halvix
