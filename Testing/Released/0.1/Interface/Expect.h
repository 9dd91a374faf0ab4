#pragma once

// GoogleTest would take longer to compile than these programs do.

#include <cstdint>
#include <cstdio>
#include <type_traits>

namespace released
{

inline int failures = 0;

inline void expect(bool holds, const char* claim, const char* file, int line)
{
  if (!holds)
  {
    std::fprintf(stderr, "%s:%d: not true: %s\n", file, line, claim);
    ++failures;
  }
}

#define EXPECT(...)                                                                                \
  released::expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/// Compiles only if the function has this signature, and links only if it is exported.
template <class Signature>
void hasFunction(Signature* function)
{
  [[maybe_unused]] const volatile auto kept = function;
}

/// The same for a method, which may move to a base class.
template <class Class, class Signature>
void hasMethod(Signature Class::*method)
{
  [[maybe_unused]] const volatile auto kept = method;
}

/// Whether the enumerators have the values 0, 1, 2 and so on.
template <class Enum, class... Rest>
constexpr bool countUp(Enum first, Rest... rest)
{
  int next = 1;
  return static_cast<int>(first) == 0 &&
    ((std::is_same_v<Enum, Rest> && static_cast<int>(rest) == next++) && ...);
}

template <class Type, class Actual>
const Type& field(const Actual& member)
{
  static_assert(std::is_same_v<Type, Actual>, "A field has changed its type.");
  return member;
}

/// Initialises a Type and nothing else, where a plain value would be converted.
template <class Type>
struct Only
{
  template <class Target, std::enable_if_t<std::is_same_v<Target, Type>, int> = 0>
  operator Target() const
  {
    return {};
  }
};

/// Whether values in braces go to these fields, in this order. New fields may follow them.
///
/// The braces fix the types of the first fields, and so their addresses. The addresses then tell
/// fields of one type apart.
template <class Struct, class... Types>
bool beginsWith(const Struct& whole, const Types&... fields)
{
  static_assert(std::is_aggregate_v<Struct>);
  static_assert(sizeof(Struct{ Only<Types>()... }) == sizeof(Struct));
  auto end = reinterpret_cast<std::uintptr_t>(&whole);
  const auto comesNext = [&](const void* member, std::size_t size, std::size_t alignment)
  {
    const std::uintptr_t start = (end + alignment - 1) / alignment * alignment;
    end = start + size;
    return reinterpret_cast<std::uintptr_t>(member) == start;
  };
  return (comesNext(&fields, sizeof(Types), alignof(Types)) && ...);
}

} // namespace released
