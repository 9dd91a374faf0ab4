// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/GlSegment.h"

#include <string>
#include <vector>

namespace halvix::cuda
{

/// Lets CUDA write into one OpenGL buffer. It must end before that buffer is resized or deleted,
/// and while the buffer's OpenGL context is current.
struct GlRegistration;

/// The segments that a copy has left for the caller to upload, and why.
struct GlRemainder
{
  std::vector<GlSegment> segments;
  std::string reason;
};

/// Writes segments into a buffer of the current OpenGL context, from the copies that the cache has
/// in `scope` on the GPU that draws. It makes `registration` if need be. It makes no CUDA call
/// unless there are such copies on some GPU, and if CUDA fails it leaves all segments.
HALVIX_EXPORT GlRemainder copyToGlBuffer(const std::vector<GlSegment>& segments,
  std::uint64_t scope, unsigned buffer, std::shared_ptr<GlRegistration>& registration);

} // namespace halvix::cuda
