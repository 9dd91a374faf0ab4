// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

/// Atomic operations on plain memory, for kernels on either backend. Only exchange() orders memory.
namespace halvix::atomic
{

HALVIX_PORTABLE std::int32_t load(const std::int32_t* address)
{
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile std::int32_t*>(address);
#else
  return __atomic_load_n(address, __ATOMIC_RELAXED);
#endif
}

template <class Integer>
HALVIX_PORTABLE void store(Integer* address, std::int32_t value)
{
#ifdef __CUDA_ARCH__
  *static_cast<volatile Integer*>(address) = value;
#else
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
#endif
}

/// Stores `value` if the address holds `expected`, and returns the old value.
HALVIX_PORTABLE std::int32_t compareAndSwap(
  std::int32_t* address, std::int32_t expected, std::int32_t value)
{
#ifdef __CUDA_ARCH__
  return atomicCAS(address, expected, value);
#else
  return __sync_val_compare_and_swap(address, expected, value);
#endif
}

/// Stores `value` and returns the old value. A later caller sees all that an earlier caller wrote.
HALVIX_PORTABLE std::int32_t exchange(std::int32_t* address, std::int32_t value)
{
#ifdef __CUDA_ARCH__
  __threadfence();
  const std::int32_t found = atomicExch(address, value);
  __threadfence();
  return found;
#else
  return __atomic_exchange_n(address, value, __ATOMIC_ACQ_REL);
#endif
}

HALVIX_PORTABLE void setBits(std::uint32_t* address, std::uint32_t bits)
{
#ifdef __CUDA_ARCH__
  atomicOr(address, bits);
#else
  __atomic_fetch_or(address, bits, __ATOMIC_RELAXED);
#endif
}

HALVIX_PORTABLE void add(Index* address, Index value)
{
  if (value == 0)
  {
    return;
  }
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(address), value);
#else
  __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
#endif
}

HALVIX_PORTABLE void max(Index* address, Index value)
{
#ifdef __CUDA_ARCH__
  if (*static_cast<volatile Index*>(address) < value)
  {
    atomicMax(reinterpret_cast<long long*>(address), static_cast<long long>(value));
  }
#else
  Index seen = __atomic_load_n(address, __ATOMIC_RELAXED);
  while (seen < value &&
    !__atomic_compare_exchange_n(address, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
  {
  }
#endif
}

} // namespace halvix::atomic
