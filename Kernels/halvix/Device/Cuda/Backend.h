// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Device.h"
#include "halvix/Device/Machine.h"

#include <functional>
#include <memory>
#include <vector>

/// The interface to CUDA for code without CUDA headers. Absent.cxx stubs it in a CPU-only build.
namespace halvix::cuda
{

/// At least 1. Throws NoDevice or DeviceUnusable, with the cause and the remedy.
int deviceCount();

/// The visible GPUs, except those that Halvix cannot run on and those with less than half the
/// memory of the largest. If none is suitable it returns all, so that using one reports the reason.
const std::vector<int>& suitableGpus();

Index freeBytes(int ordinal);

/// Keeps a GPU current on this thread while the result is held.
std::shared_ptr<void> select(int ordinal);

/// The driver's version, or "" if there is no driver.
std::string describeDriver();

/// Throws as deviceCount does.
std::vector<Gpu> describeGpus();

/// Whether this process has created a Device on any GPU, or on this one. Makes no CUDA call.
bool isStarted();
bool isStarted(int ordinal);

/// Copies between the devices are peer-to-peer if `copiesDirectly` is set and the hardware allows
/// it. Otherwise they pass through the host.
std::vector<std::shared_ptr<Device>> makeDevices(
  const std::vector<int>& ordinals, Index memoryLimit, int processesPerGpu, bool copiesDirectly);

/// Memory for the caller, which any stream may use at once.
std::shared_ptr<void> allocateOn(const Location& location, Index bytes);

/// Copies between the host and the caller's array on a GPU, in the order of its stream.
void copyAndWait(const Location& location, void* to, const void* from, Index bytes);

/// Records the kernels and copies that `work` queues on the partitions as a CUDA graph, and runs
/// none of them. The result queues them a number of times, with one call for each time.
HALVIX_EXPORT std::function<void(Index)> recordGraph(
  const std::vector<std::unique_ptr<Partition>>& partitions, const std::function<void()>& work);

/// Page-locks memory for all GPUs. Returns whether that worked.
bool lockPages(void* memory, Index bytes) noexcept;
void unlockPages(void* memory) noexcept;

/// NVTX ranges on the calling thread.
HALVIX_EXPORT void pushRange(const char* name) noexcept;
HALVIX_EXPORT void popRange() noexcept;

} // namespace halvix::cuda
