// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"

namespace halvix::unstructured
{

/// The caller's values on a partition, packed and of a given type. On the host they stay where they
/// are if they can, and `mayBorrow`.
struct ArrayCopy
{
  ArrayCopy() = default;

  ArrayCopy(Partition& partition, const ArrayView& values, ScalarType as, bool mayBorrow = true)
    : original(values)
    , type(as)
  {
    if (mayBorrow && partition.onHost() && !values.location.onGpu() && values.type == type &&
      values.stride == 1)
    {
      address = const_cast<void*>(values.data);
      return;
    }
    buffer = partition.allocate<std::byte>(values.size * sizeOf(type));
    address = partition.address(buffer);
    partition.upload(address, buffer.size(), { { 0, values, type } }, 0);
  }

  /// See Partition::passOn.
  void passOn(const Partition& partition) const
  {
    partition.passOn(original, partition.share(buffer), type);
  }

  ArrayView original;
  ScalarType type = ScalarType::Int32;
  Buffer<std::byte> buffer;
  void* address = nullptr;
};

} // namespace halvix::unstructured
