// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/GlInterop.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cache.h"
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/Cuda/Context.h"
#include "halvix/Device/Cuda/GlKernels.h"
#include "halvix/Device/Cuda/Process.h"

#include <algorithm>

// These are in cuda_gl_interop.h, which would make every build need OpenGL's headers.
extern "C" cudaError_t cudaGraphicsGLRegisterBuffer(
  cudaGraphicsResource** resource, unsigned buffer, unsigned flags);
extern "C" cudaError_t cudaGLGetDevices(unsigned* count, int* ordinals, unsigned room, int which);

namespace halvix::cuda
{

struct GlRegistration
{
  GlRegistration(int ordinal, unsigned buffer)
    : gpu(ordinal)
  {
    check(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone),
      "registering an OpenGL buffer");
  }

  ~GlRegistration()
  {
    cleanUp(gpu, [&] { cudaGraphicsUnregisterResource(resource); });
  }

  GlRegistration(const GlRegistration&) = delete;
  GlRegistration& operator=(const GlRegistration&) = delete;

  int gpu;
  cudaGraphicsResource* resource = nullptr;
};

namespace
{

/// A segment, and the copies on one GPU that together hold its values.
struct CachedSegment
{
  GlSegment segment;
  std::vector<cache::Entry> parts;
};

/// The GPU that has all the parts, or noGpu.
int gpuOfAll(const std::vector<cache::Entry>& parts)
{
  const int gpu = parts.empty() ? noGpu : parts.front().copy.location.gpu;
  const auto isThere = [&](const cache::Entry& part) { return part.copy.location.gpu == gpu; };
  return std::all_of(parts.begin(), parts.end(), isThere) ? gpu : noGpu;
}

/// If the driver cannot tell, registering a buffer decides.
bool mayDraw(int gpu)
{
  constexpr int allThatDraw = 1;
  std::array<int, 16> ordinals{};
  unsigned count = 0;
  const DeviceGuard guard(gpu);
  if (const cudaError_t status =
        cudaGLGetDevices(&count, ordinals.data(), ordinals.size(), allThatDraw);
      status != cudaSuccess)
  {
    cudaGetLastError();
    // These say that something else draws, such as Mesa or a GPU that CUDA does not see.
    return status != cudaErrorNoDevice && status != cudaErrorInvalidGraphicsContext &&
      status != cudaErrorOperatingSystem;
  }
  const auto listed = static_cast<Index>(std::min<std::size_t>(count, ordinals.size()));
  return listed == 0 || std::count(ordinals.begin(), ordinals.begin() + listed, gpu) > 0;
}

void queueConversions(
  const std::vector<CachedSegment>& cached, cudaGraphicsResource* mapped, cudaStream_t stream)
{
  void* start = nullptr;
  std::size_t bytes = 0;
  check(cudaGraphicsResourceGetMappedPointer(&start, &bytes, mapped), "mapping an OpenGL buffer");
  for (const auto& [segment, parts] : cached)
  {
    // A write past the end would end the process's use of CUDA.
    if ((segment.firstValue + segment.values.size) * glValueBytes > static_cast<Index>(bytes))
    {
      throw DeviceError("OpenGL's buffer is smaller than was asked for.");
    }
    Index done = 0;
    for (const cache::Entry& part : parts)
    {
      if (part.ready)
      {
        check(cudaStreamWaitEvent(stream, static_cast<cudaEvent_t>(part.ready.get()), 0),
          "waiting for an upload");
      }
      convertForGl(stream, part.copy, segment.conversion, done % 3,
        static_cast<std::byte*>(start) + (segment.firstValue + done) * glValueBytes);
      done += part.copy.size;
    }
  }
}

void writeMapped(const std::vector<CachedSegment>& cached, GlRegistration& registration)
{
  const std::shared_ptr<CUstream_st> stream = Context::of(registration.gpu).takeStream();
  // Mapping waits for OpenGL's earlier work, and OpenGL's later work waits for the unmapping.
  check(
    cudaGraphicsMapResources(1, &registration.resource, stream.get()), "mapping an OpenGL buffer");
  std::exception_ptr failure;
  try
  {
    queueConversions(cached, registration.resource, stream.get());
  }
  catch (...)
  {
    failure = std::current_exception();
  }
  const cudaError_t unmapped = cudaGraphicsUnmapResources(1, &registration.resource, stream.get());
  // The copies are freed in their owners' streams, which do not wait for this one.
  const cudaError_t finished = cudaStreamSynchronize(stream.get());
  if (failure)
  {
    cudaGetLastError();
    std::rethrow_exception(failure);
  }
  check(finished, "writing into an OpenGL buffer");
  check(unmapped, "unmapping an OpenGL buffer");
}

} // namespace

GlRemainder copyToGlBuffer(const std::vector<GlSegment>& segments, std::uint64_t scope,
  unsigned buffer, std::shared_ptr<GlRegistration>& registration)
{
  try
  {
    GlRemainder left;
    std::vector<CachedSegment> cached;
    int drawing = registration ? registration->gpu : noGpu;
    for (const GlSegment& segment : segments)
    {
      std::vector<cache::Entry> parts = cache::find(scope, segment.values);
      const int gpu = gpuOfAll(parts);
      // deviceCount throws after a fork or a fatal error.
      if (gpu != noGpu && deviceCount() > 0 && drawing == noGpu && mayDraw(gpu))
      {
        drawing = gpu;
      }
      if (gpu != noGpu && gpu == drawing)
      {
        cached.push_back({ segment, std::move(parts) });
        continue;
      }
      left.segments.push_back(segment);
      left.reason = parts.empty() ? "No GPU has a copy." : "The copy is not on the GPU that draws.";
    }
    if (!cached.empty())
    {
      const DeviceGuard guard(drawing);
      if (!registration)
      {
        registration = std::make_shared<GlRegistration>(drawing, buffer);
      }
      writeMapped(cached, *registration);
    }
    return left;
  }
  catch (const std::exception& error)
  {
    registration.reset();
    return { segments, error.what() };
  }
}

} // namespace halvix::cuda
