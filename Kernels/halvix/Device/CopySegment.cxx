// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/CopySegment.h"

#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/HostPool.h"

#include <algorithm>
#include <cstring>

namespace halvix
{

HostView::HostView(const ArrayView& values)
  : ArrayView(values)
{
  if (location.onGpu() && size > 0)
  {
    requireGpuOfArray(location.gpu);
    copy = acquireHostMemory(spannedBytes());
    cuda::copyAndWait(location, copy.get(), data, spannedBytes());
    data = copy.get();
  }
  location = {};
}

void convert(const ArrayView& values, ScalarType type, void* to)
{
  values.type == type&& values.stride == 1
    ? void(std::memcpy(to, values.data, values.packedBytes()))
    : convertEach(values, type, to);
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
