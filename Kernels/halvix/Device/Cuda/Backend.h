// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Device.h"
#include "halvix/Device/Machine.h"

#include <memory>
#include <vector>

/// All that the rest of the runtime asks of CUDA. Absent.cxx answers in a build without it.
namespace halvix::cuda
{

/// At least 1. Throws NoDevice or DeviceUnusable, with the cause and the remedy.
int deviceCount();

/// The visible GPUs, less those that Halvix cannot run on, such as an old card for the display. If
/// that leaves none, all: using one then gives the reason.
const std::vector<int>& suitableGpus();

Index freeBytes(int ordinal);

/// Keeps a GPU current on this thread while the result is held.
std::shared_ptr<void> select(int ordinal);

/// The driver's version, or nothing.
std::string describeDriver();

/// Throws as deviceCount does.
std::vector<Gpu> describeGpus();

/// Whether this process has already paid for starting any GPU, or this GPU. Makes no CUDA call.
bool isStarted();
bool isStarted(int ordinal);

/// Devices that may copy from each other: through the host, or directly where the hardware can.
std::vector<std::unique_ptr<Device>> makeDevices(
  const std::vector<int>& ordinals, Index memoryLimit, int processesPerGpu, bool copiesDirectly);

/// Page-locks memory for all GPUs. Returns whether that worked.
bool lockPages(void* memory, Index bytes) noexcept;
void unlockPages(void* memory) noexcept;

/// NVTX ranges on the calling thread.
void pushRange(const char* name) noexcept;
void popRange() noexcept;

} // namespace halvix::cuda
