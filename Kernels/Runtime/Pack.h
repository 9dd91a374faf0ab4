#pragma once

#include "halvix/Runtime/Arrays.h"

#include <cstring>

namespace halvix
{

/// Copies values to consecutive places.
inline void pack(const ArrayView& values, std::byte* to)
{
  if (values.stride == 1)
  {
    std::memcpy(to, values.data, values.packedBytes());
    return;
  }
  withScalarType(values.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      for (Index index = 0; index < values.size; ++index)
      {
        reinterpret_cast<T*>(to)[index] = static_cast<const T*>(values.data)[index * values.stride];
      }
    });
}

} // namespace halvix
