// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <type_traits>

/// Atomic operations on plain memory, for kernels on either backend. Only exchange() orders memory.
namespace halvix::atomic
{

template <class Integer>
HALVIX_PORTABLE Integer load(const Integer* address)
{
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile Integer*>(address);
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

HALVIX_PORTABLE std::uint64_t compareAndSwap(
  std::uint64_t* address, std::uint64_t expected, std::uint64_t value)
{
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<unsigned long long*>(address), expected, value);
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

/// Returns the old value.
HALVIX_PORTABLE std::int32_t increment(std::int32_t* address)
{
#ifdef __CUDA_ARCH__
  return atomicAdd(address, 1);
#else
  return __atomic_fetch_add(address, 1, __ATOMIC_RELAXED);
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

/// For 32-bit integers, and for signed and unsigned ones of 64 bits.
template <class Integer>
HALVIX_PORTABLE void max(Integer* address, std::common_type_t<Integer> value)
{
#ifdef __CUDA_ARCH__
  using Wide = std::conditional_t<std::is_signed_v<Integer>, long long, unsigned long long>;
  using Native = std::conditional_t<sizeof(Integer) == 4, Integer, Wide>;
  static_assert(sizeof(Native) == sizeof(Integer));
  if (load(address) < value)
  {
    atomicMax(reinterpret_cast<Native*>(address), static_cast<Native>(value));
  }
#else
  Integer seen = load(address);
  while (seen < value &&
    !__atomic_compare_exchange_n(address, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
  {
  }
#endif
}

} // namespace halvix::atomic
