// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <cstring>

namespace halvix::test
{

inline bool sameBits(const HostArray& one, const HostArray& other)
{
  return one.type == other.type && one.size == other.size &&
    (one.size == 0 || std::memcmp(one.memory.get(), other.memory.get(), one.bytes()) == 0);
}

} // namespace halvix::test
