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
decltype(auto) withScalarType(ScalarType type, Function&& function)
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

/// Like withScalarType(), for a floating-point type.
template <class Function>
decltype(auto) withReal(ScalarType type, const Function& function)
{
  return type == ScalarType::Float32 ? function(float{}) : function(double{});
}

inline Index sizeOf(ScalarType type)
{
  return withScalarType(type, [](auto zero) { return bytesOf<decltype(zero)>; });
}

/// Float where it holds every value of T exactly, else double.
template <class T>
using FloatingFor = std::conditional_t<std::is_same_v<T, float> || sizeof(T) <= 2, float, double>;

inline ScalarType floatingTypeFor(ScalarType type)
{
  return withScalarType(
    type, [](auto zero) { return scalarTypeOf<FloatingFor<decltype(zero)>>(); });
}

/// Values in the caller's memory, `stride` elements apart.
struct ArrayView
{
  const void* data = nullptr;
  ScalarType type = ScalarType::Float32;
  Index size = 0;
  Index stride = 1;

  template <class T>
  static ArrayView of(const T* data, Index size, Index stride = 1)
  {
    return { data, scalarTypeOf<T>(), size, stride };
  }

  [[nodiscard]] ArrayView slice(Index first, Index count) const
  {
    return { static_cast<const std::byte*>(data) + first * stride * sizeOf(type), type, count,
      stride };
  }

  [[nodiscard]] double at(Index index) const
  {
    return withScalarType(type,
      [&](auto zero)
      { return static_cast<double>(static_cast<const decltype(zero)*>(data)[index * stride]); });
  }

  [[nodiscard]] Index packedBytes() const { return size * sizeOf(type); }

  explicit operator bool() const { return data != nullptr; }
};

/// One byte for each sample or cell, or null. A flag is set if its byte has any bit of `mask`.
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

/// Values that an algorithm returns. Copies share the memory, which the last one gives to a pool.
struct HostArray
{
  std::shared_ptr<void> memory;
  ScalarType type = ScalarType::Float32;
  Index size = 0;

  template <class T>
  [[nodiscard]] T* as() const
  {
    return static_cast<T*>(memory.get());
  }

  [[nodiscard]] Index bytes() const { return size * sizeOf(type); }
};

} // namespace halvix
