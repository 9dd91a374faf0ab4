// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <cstring>
#include <string>
#include <vector>

/// Serialises values and strings for another rank. vtkMultiProcessStream has only 32-bit sizes.
namespace halvix::filters
{

using Bytes = std::vector<std::byte>;

template <class T>
void put(Bytes& bytes, const T& value)
{
  static_assert(std::is_trivially_copyable_v<T>);
  const auto* const first = reinterpret_cast<const std::byte*>(&value);
  bytes.insert(bytes.end(), first, first + sizeof value);
}

inline void put(Bytes& bytes, const std::string& value)
{
  put(bytes, value.size());
  const auto* const first = reinterpret_cast<const std::byte*>(value.data());
  bytes.insert(bytes.end(), first, first + value.size());
}

/// Takes values in the order in which they were put.
class ByteReader
{
public:
  explicit ByteReader(const Bytes& bytes)
    : next_(bytes.data())
    , end_(bytes.data() + bytes.size())
  {
  }

  [[nodiscard]] bool atEnd() const { return next_ == end_; }

  template <class T>
  T take()
  {
    T value{};
    if constexpr (std::is_same_v<T, std::string>)
    {
      value.resize(take<std::size_t>());
      copyTo(value.data(), value.size());
    }
    else
    {
      copyTo(&value, sizeof value);
    }
    return value;
  }

private:
  void copyTo(void* to, std::size_t bytes)
  {
    std::memcpy(to, next_, bytes);
    next_ += bytes;
  }

  const std::byte* next_;
  const std::byte* end_;
};

} // namespace halvix::filters
