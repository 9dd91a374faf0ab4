// SPDX-License-Identifier: BSD-3-Clause
#include "GlBuffer.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"

#include <vtkOpenGLBufferObject.h>
#if __has_include(<vtk_glad.h>)
#include <vtk_glad.h>
#else
#include <vtk_glew.h>
#endif

#include <algorithm>
#include <cstring>
#include <numeric>

namespace halvix::rendering
{
namespace
{

/// Binds a buffer to the targets for copying, which are no part of what VTK draws from.
class BoundForCopies
{
public:
  explicit BoundForCopies(const vtkOpenGLBufferObject& object) { bind(object.GetHandle()); }
  ~BoundForCopies() { bind(0); }
  BoundForCopies(const BoundForCopies&) = delete;
  BoundForCopies& operator=(const BoundForCopies&) = delete;

private:
  static void bind(GLuint handle)
  {
    glBindBuffer(GL_COPY_READ_BUFFER, handle);
    glBindBuffer(GL_COPY_WRITE_BUFFER, handle);
  }
};

bool isNvidiaDrawing()
{
  const auto* const vendor = reinterpret_cast<const char*>(glGetString(GL_VENDOR));
  return vendor && std::strstr(vendor, "NVIDIA");
}

bool needsNoConversion(const GlSegment& segment)
{
  const GlConversion& asked = segment.conversion;
  const GlConversion none;
  return asked.isIndices ? segment.values.type == ScalarType::Int32 && asked.firstVertex == 0
                         : segment.values.type == ScalarType::Float32 &&
      asked.shift == none.shift && asked.scale == none.scale;
}

template <class T>
void convertTriples(const T* from, Index triples, const GlConversion conversion, void* to)
{
  if (conversion.isIndices)
  {
    std::transform(from, from + 3 * triples, static_cast<std::uint32_t*>(to),
      [&](T value) { return conversion.index(value); });
    return;
  }
  for (Index at = 0; at < 3 * triples; at += 3)
  {
    for (Index axis = 0; axis < 3; ++axis)
    {
      static_cast<float*>(to)[at + axis] = conversion.component(from[at + axis], axis);
    }
  }
}

} // namespace

void GlBuffer::reserve(Index values)
{
  if (values <= capacity_ && values > capacity_ / 4)
  {
    return;
  }
  release();
  object_.GenerateBuffer(object_.GetType());
  const BoundForCopies bound(object_);
  // The surface of a nearby isovalue then fits too.
  const Index wanted = values + values / 4;
  glBufferData(GL_COPY_WRITE_BUFFER, wanted * glValueBytes, nullptr, GL_STATIC_DRAW);
  GLint64 bytes = 0;
  glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &bytes);
  if (glGetError() == GL_OUT_OF_MEMORY || bytes < wanted * glValueBytes)
  {
    throw OutOfDeviceMemory("OpenGL has no room for a buffer.");
  }
  capacity_ = wanted;
}

std::string GlBuffer::write(const std::vector<GlSegment>& segments, std::uint64_t scope)
{
  const cuda::GlRemainder left = isNvidiaDrawing()
    ? cuda::copyToGlBuffer(segments, scope, object_.GetHandle(), registration_)
    : cuda::GlRemainder{ segments, "No NVIDIA GPU draws this window." };
  const auto addBytes = [](Index sum, const GlSegment& segment)
  { return sum + segment.values.size * glValueBytes; };
  traffic_.copiedOnGpu += std::accumulate(segments.begin(), segments.end(), Index{}, addBytes) -
    std::accumulate(left.segments.begin(), left.segments.end(), Index{}, addBytes);
  for (const GlSegment& segment : left.segments)
  {
    upload(segment);
  }
  return left.reason;
}

void GlBuffer::upload(const GlSegment& segment)
{
  const ArrayView& values = segment.values;
  if (needsNoConversion(segment))
  {
    upload(segment.firstValue, values.size, values.data);
    return;
  }
  upload(segment.firstValue, values.size / 3, 3,
    [&](Index begin, Index end, void* to)
    {
      withScalarType(values.type,
        [&](auto zero)
        {
          convertTriples(static_cast<const decltype(zero)*>(values.data) + 3 * begin, end - begin,
            segment.conversion, to);
        });
    });
}

void GlBuffer::upload(Index firstValue, Index count, const void* values)
{
  const BoundForCopies bound(object_);
  glBufferSubData(GL_COPY_WRITE_BUFFER, firstValue * glValueBytes, count * glValueBytes, values);
  traffic_.uploaded += count * glValueBytes;
}

void GlBuffer::upload(Index firstValue, Index count, Index width, const Writer& writer)
{
  // One small buffer is used again and again, since fresh pages cost more than the conversion.
  const Index elementBytes = width * glValueBytes;
  const Index chunk = std::min(count, 8 * MiB / elementBytes);
  const std::shared_ptr<void> staged = acquireHostMemory(chunk * elementBytes);
  for (Index first = 0; first < count; first += chunk)
  {
    const Index size = std::min(chunk, count - first);
    parallelFor(size, 16 * KiB,
      [&](Index begin, Index end)
      {
        writer(
          first + begin, first + end, static_cast<std::byte*>(staged.get()) + begin * elementBytes);
      });
    upload(firstValue + first * width, size * width, staged.get());
  }
}

void GlBuffer::repeat(Index firstValue, Index present, Index wanted)
{
  const BoundForCopies bound(object_);
  const Index start = firstValue * glValueBytes;
  const Index bytes = wanted * glValueBytes;
  for (Index done = present * glValueBytes; done < bytes; done *= 2)
  {
    glCopyBufferSubData(
      GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, start, start + done, std::min(done, bytes - done));
  }
}

void GlBuffer::release()
{
  registration_.reset();
  object_.ReleaseGraphicsResources();
  capacity_ = 0;
}

} // namespace halvix::rendering
