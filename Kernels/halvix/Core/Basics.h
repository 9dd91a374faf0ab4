// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <cstddef>
#include <cstdint>

/// Marks what the shared library exports. Everything else is hidden.
#define HALVIX_EXPORT __attribute__((visibility("default")))

/// Marks arithmetic that is written once and compiled for both backends.
#ifdef __CUDACC__
#define HALVIX_PORTABLE __host__ __device__ __forceinline__
#else
#define HALVIX_PORTABLE inline
#endif

/// Put before a short loop to unroll it, so that its arrays stay in registers.
#if defined(__CUDA_ARCH__)
#define HALVIX_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define HALVIX_UNROLL
#else
#define HALVIX_UNROLL _Pragma("GCC unroll 8")
#endif

/// Put before a short loop that a GPU should unroll and the host should vectorise.
#if defined(__CUDACC__)
#define HALVIX_ACROSS_LANES HALVIX_UNROLL
#else
#define HALVIX_ACROSS_LANES _Pragma("GCC unroll 1")
#endif

/// Put before a host loop whose iterations are independent, so that it is vectorised.
#ifdef __clang__
#define HALVIX_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define HALVIX_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace halvix
{

/// The type of every size, count and position.
using Index = std::int64_t;

constexpr Index KiB = 1024;
constexpr Index MiB = 1024 * KiB;

template <class T>
constexpr Index bytesOf = static_cast<Index>(sizeof(T));

HALVIX_PORTABLE constexpr Index divideUp(Index value, Index divisor)
{
  return (value + divisor - 1) / divisor;
}

HALVIX_PORTABLE constexpr Index roundUp(Index value, Index multiple)
{
  return divideUp(value, multiple) * multiple;
}

} // namespace halvix
