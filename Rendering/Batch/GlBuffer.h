// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Cuda/GlInterop.h"

#include <functional>
#include <string>
#include <vector>

class vtkOpenGLBufferObject;

namespace halvix::rendering
{

/// The bytes that went into buffers each way.
struct Traffic
{
  Index copiedOnGpu = 0;
  Index uploaded = 0;
};

/// Fills the storage of one of VTK's buffer objects. The storage outlasts a change of the surface,
/// since allocating it and registering it with CUDA take longer than a copy on the GPU. All methods
/// need the buffer's OpenGL context.
class GlBuffer
{
public:
  /// Writes the elements [begin, end) to `to`. Several threads call it at once.
  using Writer = std::function<void(Index begin, Index end, void* to)>;

  GlBuffer(vtkOpenGLBufferObject& object, Traffic& traffic)
    : object_(object)
    , traffic_(traffic)
  {
  }

  /// Makes room for this many values, and may discard the present ones. Throws OutOfDeviceMemory.
  void reserve(Index values);

  /// Takes the segments from the cache's `scope` where it can, and uploads the others. Returns the
  /// reason for an upload, or "" if there was none.
  std::string write(const std::vector<GlSegment>& segments, std::uint64_t scope);

  /// Uploads values that need no conversion.
  void upload(Index firstValue, Index count, const void* values);

  /// Uploads `count` elements of `width` values each.
  void upload(Index firstValue, Index count, Index width, const Writer& writer);

  /// Repeats the `present` values from `firstValue` on, within the GPU, until there are `wanted`.
  void repeat(Index firstValue, Index present, Index wanted);

  void release();

private:
  void upload(const GlSegment& segment);

  vtkOpenGLBufferObject& object_;
  Traffic& traffic_;
  Index capacity_ = 0;
  std::shared_ptr<cuda::GlRegistration> registration_;
};

} // namespace halvix::rendering
