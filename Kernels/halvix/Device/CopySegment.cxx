// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/CopySegment.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace halvix
{
namespace
{

template <class To, class From>
void convertFrom(const From* from, Index stride, Index count, To* to)
{
  for (Index index = 0; index < count; ++index)
  {
    const From value = from[index * stride];
    if constexpr (std::is_same_v<To, std::int64_t> && std::is_floating_point_v<From>)
    {
      constexpr auto beyond = static_cast<From>(std::numeric_limits<To>::max());
      to[index] = value >= -beyond && value < beyond ? static_cast<To>(value) : To{};
    }
    else
    {
      to[index] = static_cast<To>(+value);
    }
  }
}

} // namespace

void convert(const ArrayView& values, ScalarType type, void* to)
{
  if (values.type == type && values.stride == 1)
  {
    std::memcpy(to, values.data, values.packedBytes());
    return;
  }
  withScalarType(values.type,
    [&](auto zero)
    {
      const auto into = [&](auto target)
      {
        convertFrom(static_cast<const decltype(zero)*>(values.data), values.stride, values.size,
          static_cast<decltype(target)*>(to));
      };
      if (type == values.type)
      {
        into(zero);
      }
      else if (type == ScalarType::Int64 || type == ScalarType::UInt8)
      {
        static_assert(sizeof(bool) == 1);
        type == ScalarType::Int64 ? into(std::int64_t{}) : into(bool{});
      }
      else
      {
        withReal(type, into);
      }
    });
}

std::vector<CopySegment> segmentsOf(
  const std::vector<ArrayView>& arrays, Index first, Index count, ScalarType type)
{
  std::vector<CopySegment> segments;
  Index start = -first;
  for (const ArrayView& array : arrays)
  {
    const Index begin = std::max<Index>(start, 0);
    const Index end = std::min(start + array.size, count);
    if (array && begin < end)
    {
      segments.push_back({ begin * sizeOf(type), array.slice(begin - start, end - begin), type });
    }
    start += array.size;
  }
  return segments;
}

void writeSegments(const std::vector<CopySegment>& segments, Index begin, Index end, std::byte* to)
{
  Index written = begin;
  auto segment = std::partition_point(segments.begin(), segments.end(),
    [&](const CopySegment& early) { return early.endByte() <= begin; });
  for (; segment != segments.end() && segment->firstByte < end; ++segment)
  {
    if (segment->values)
    {
      const Index first = std::max(segment->firstByte, begin);
      const Index valueBytes = sizeOf(segment->type);
      std::memset(to + (written - begin), 0, first - written);
      written = std::min(segment->endByte(), end);
      convert(segment->values.slice(
                (first - segment->firstByte) / valueBytes, (written - first) / valueBytes),
        segment->type, to + (first - begin));
    }
  }
  std::memset(to + (written - begin), 0, end - written);
}

} // namespace halvix
