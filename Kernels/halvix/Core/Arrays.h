// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <memory>
#include <type_traits>

namespace halvix
{

enum class ScalarType
{
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Float32,
  Float64
};

/// Calls X(type) for each scalar type, to instantiate a kernel for all of them.
#define HALVIX_FOR_EACH_SCALAR(X)                                                                  \
  X(std::int8_t)                                                                                   \
  X(std::uint8_t)                                                                                  \
  X(std::int16_t)                                                                                  \
  X(std::uint16_t)                                                                                 \
  X(std::int32_t)                                                                                  \
  X(std::uint32_t)                                                                                 \
  X(std::int64_t)                                                                                  \
  X(std::uint64_t)                                                                                 \
  X(float)                                                                                         \
  X(double)

template <class T>
constexpr ScalarType scalarTypeOf()
{
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  constexpr bool isSigned = std::is_signed_v<T>;
  if constexpr (std::is_floating_point_v<T>)
  {
    return sizeof(T) == 4 ? ScalarType::Float32 : ScalarType::Float64;
  }
  else if constexpr (sizeof(T) == 1)
  {
    return isSigned ? ScalarType::Int8 : ScalarType::UInt8;
  }
  else if constexpr (sizeof(T) == 2)
  {
    return isSigned ? ScalarType::Int16 : ScalarType::UInt16;
  }
  else if constexpr (sizeof(T) == 4)
  {
    return isSigned ? ScalarType::Int32 : ScalarType::UInt32;
  }
  else
  {
    return isSigned ? ScalarType::Int64 : ScalarType::UInt64;
  }
}

/// Calls `function` with a zero of the C++ type that `type` names.
template <class Function>
constexpr decltype(auto) withScalarType(ScalarType type, Function&& function)
{
  switch (type)
  {
    case ScalarType::Int8:
      return function(std::int8_t{});
    case ScalarType::UInt8:
      return function(std::uint8_t{});
    case ScalarType::Int16:
      return function(std::int16_t{});
    case ScalarType::UInt16:
      return function(std::uint16_t{});
    case ScalarType::Int32:
      return function(std::int32_t{});
    case ScalarType::UInt32:
      return function(std::uint32_t{});
    case ScalarType::Int64:
      return function(std::int64_t{});
    case ScalarType::UInt64:
      return function(std::uint64_t{});
    case ScalarType::Float32:
      return function(float{});
    case ScalarType::Float64:
      break;
  }
  return function(double{});
}

constexpr ScalarType realType(bool isDouble)
{
  return isDouble ? ScalarType::Float64 : ScalarType::Float32;
}

constexpr ScalarType indexType(bool isWide)
{
  return isWide ? ScalarType::Int64 : ScalarType::Int32;
}

/// Like withScalarType(), for a floating-point type.
template <class Function>
constexpr decltype(auto) withReal(ScalarType type, const Function& function)
{
  return type == ScalarType::Float32 ? function(float{}) : function(double{});
}

HALVIX_PORTABLE Index sizeOf(ScalarType type)
{
  // Signed and unsigned integers alternate, in ascending size.
  const int number = static_cast<int>(type);
  return type < ScalarType::Float32 ? 1 << number / 2 : 4 << number % 2;
}

/// Float where it holds every value of T exactly, else double.
template <class T>
using FloatingFor = std::conditional_t<std::is_same_v<T, float> || sizeof(T) <= 2, float, double>;

inline ScalarType floatingTypeFor(ScalarType type)
{
  return withScalarType(
    type, [](auto zero) { return scalarTypeOf<FloatingFor<decltype(zero)>>(); });
}

constexpr int noGpu = -1;

/// Where values lie: in host memory, or on a GPU.
struct Location
{
  /// The GPU's ordinal.
  int gpu = noGpu;

  /// A cudaStream_t of that GPU, or null for its legacy default stream. An algorithm reads an input
  /// after the work that is queued there, and an output is freed in that stream's order. The stream
  /// must outlive the array, and must not be cudaStreamPerThread.
  void* stream = nullptr;

  [[nodiscard]] bool onGpu() const { return gpu != noGpu; }
};

/// An algorithm's input: values that the caller owns, `stride` elements apart.
struct ArrayView
{
  const void* data = nullptr;
  ScalarType type = ScalarType::Float32;
  Index size = 0;
  Index stride = 1;
  Location location{};

  /// For host memory, the caller's promise that the same address and the same non-zero version mean
  /// the same values. Algorithms then share one copy of them on a GPU.
  std::uint64_t version = 0;

  template <class T>
  static ArrayView of(const T* data, Index size, Index stride = 1)
  {
    return { data, scalarTypeOf<T>(), size, stride };
  }

  [[nodiscard]] HALVIX_PORTABLE ArrayView slice(Index first, Index count) const
  {
    return { static_cast<const std::byte*>(data) + first * stride * sizeOf(type), type, count,
      stride, location, version };
  }

  /// For host memory only.
  [[nodiscard]] double at(Index index) const
  {
    return withScalarType(type,
      [&](auto zero)
      { return static_cast<double>(static_cast<const decltype(zero)*>(data)[index * stride]); });
  }

  [[nodiscard]] Index packedBytes() const { return size * sizeOf(type); }

  /// The bytes from the first value to the end of the last.
  [[nodiscard]] Index spannedBytes() const { return ((size - 1) * stride + 1) * sizeOf(type); }

  explicit operator bool() const { return data != nullptr; }
};

/// One byte of host memory for each sample or cell, or null. Any bit of `mask` sets a flag.
struct Flags
{
  const std::uint8_t* bytes = nullptr;
  std::uint8_t mask = 0xFF;
};

/// Rounds a no-data marker as storing it in an array of `type` does, so that the two compare equal.
inline double markerAsStored(double marker, ScalarType type)
{
  return type == ScalarType::Float32 ? static_cast<float>(marker) : marker;
}

/// An algorithm's output, which is complete when the run returns. Copies share the memory, and the
/// last one gives it to a pool. An array converts to a view, so it can be the next one's input.
struct Array
{
  std::shared_ptr<void> memory;
  ScalarType type = ScalarType::Float32;
  Index size = 0;
  Location location{};

  template <class T>
  [[nodiscard]] T* as() const
  {
    return static_cast<T*>(memory.get());
  }

  [[nodiscard]] Index bytes() const { return size * sizeOf(type); }

  [[nodiscard]] Array slice(Index first, Index count) const
  {
    return { { memory, as<std::byte>() + first * sizeOf(type) }, type, count, location };
  }

  operator ArrayView() const { return { memory.get(), type, size, 1, location }; }
};

/// An Array's name in version 0.1. Outputs are in host memory unless Execution::output says not.
using HostArray = Array;

} // namespace halvix
