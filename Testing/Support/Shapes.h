// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <array>
#include <vector>

namespace halvix::test
{

using Shape = std::array<Index, 3>;

/// Rows shorter than a word, on its boundary and around it; primes; one long axis.
inline const std::vector<Shape> awkwardVolumes = { { 2, 2, 2 }, { 3, 5, 7 }, { 63, 3, 4 },
  { 64, 4, 3 }, { 65, 6, 9 }, { 2, 2, 1500 }, { 2, 700, 3 }, { 2051, 2, 3 }, { 32, 32, 8 },
  { 19, 23, 31 } };

inline const std::vector<Shape> awkwardPlanes = { { 2, 2, 1 }, { 67, 1, 45 }, { 1, 3, 2500 },
  { 128, 33, 1 } };

inline Index samplesIn(const Shape& shape)
{
  return shape[0] * shape[1] * shape[2];
}

inline Shape indexOf(Index sample, const Shape& shape)
{
  return { sample % shape[0], sample / shape[0] % shape[1], sample / shape[0] / shape[1] };
}

} // namespace halvix::test
