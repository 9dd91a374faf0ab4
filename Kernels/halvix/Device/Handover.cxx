// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Handover.h"

namespace halvix
{
namespace
{

/// The last entry that starts at or before an address, or the end.
template <class Map>
auto startingBy(const Map& map, const std::byte* address)
{
  const auto after = map.upper_bound(address);
  return after == map.begin() ? map.end() : std::prev(after);
}

} // namespace

void* Handover::place(Partition& partition, const void* destination, Index bytes)
{
  const auto* const start = static_cast<const std::byte*>(destination);
  const auto array = startingBy(arrays_, start);
  if (array == arrays_.end() || start + bytes > array->first + array->second.bytes)
  {
    return nullptr;
  }
  Buffer<std::byte> buffer = partition.allocate<std::byte>(bytes);
  void* const address = partition.address(buffer);
  const std::lock_guard lock(mutex_);
  parts_[start] = { &partition, std::move(buffer) };
  return address;
}

std::vector<Handover::Part> Handover::find(const ArrayView& values) const
{
  std::vector<Part> found;
  const auto* next = static_cast<const std::byte*>(values.data);
  // If the host array has been freed, its address may now belong to other data.
  if (const auto array = startingBy(arrays_, next);
      array == arrays_.end() || array->second.memory.expired())
  {
    return {};
  }
  for (Index left = values && values.stride == 1 ? values.packedBytes() : 0; left > 0;)
  {
    const auto part = startingBy(parts_, next);
    if (part == parts_.end() || next >= part->first + part->second.second.size())
    {
      return {};
    }
    const auto& [holder, buffer] = part->second;
    const Index skipped = next - part->first;
    const Index bytes = std::min(left, buffer.size() - skipped);
    found.push_back({ holder, holder->address(buffer) + skipped, bytes });
    next += bytes;
    left -= bytes;
  }
  return found;
}

} // namespace halvix
