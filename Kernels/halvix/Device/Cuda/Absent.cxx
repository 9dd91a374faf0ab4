// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Core/Errors.h"
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/Cuda/GlInterop.h"

namespace halvix::cuda
{

namespace
{

[[noreturn]] void refuse()
{
  throw NoDevice("This build of Halvix has no CUDA backend. Install the CUDA Toolkit and build "
                 "again, or set Backend to Auto or CPU.");
}

} // namespace

int deviceCount()
{
  refuse();
}

const std::vector<int>& suitableGpus()
{
  refuse();
}

Index freeBytes(int /*ordinal*/)
{
  refuse();
}

std::shared_ptr<void> select(int /*ordinal*/)
{
  return nullptr;
}

std::string describeDriver()
{
  return {};
}

std::vector<Gpu> describeGpus()
{
  refuse();
}

bool isStarted(int /*ordinal*/)
{
  return false;
}

bool isStarted()
{
  return false;
}

std::vector<std::shared_ptr<Device>> makeDevices(const std::vector<int>& /*ordinals*/,
  Index /*memoryLimit*/, int /*processesPerGpu*/, bool /*copiesDirectly*/)
{
  refuse();
}

std::shared_ptr<void> allocateOn(const Location& /*location*/, Index /*bytes*/)
{
  refuse();
}

void copyAndWait(const Location& /*location*/, void* /*to*/, const void* /*from*/, Index /*bytes*/)
{
  refuse();
}

std::function<void(Index)> recordGraph(
  const std::vector<std::unique_ptr<Partition>>& /*partitions*/,
  const std::function<void()>& /*work*/)
{
  refuse();
}

GlRemainder copyToGlBuffer(const std::vector<GlSegment>& segments, std::uint64_t /*scope*/,
  unsigned /*buffer*/, std::shared_ptr<GlRegistration>& /*registration*/)
{
  return { segments, "This build has no CUDA backend." };
}

bool lockPages(void* /*memory*/, Index /*bytes*/) noexcept
{
  return false;
}

void unlockPages(void* /*memory*/) noexcept {}

void pushRange(const char* /*name*/) noexcept {}

void popRange() noexcept {}

} // namespace halvix::cuda
