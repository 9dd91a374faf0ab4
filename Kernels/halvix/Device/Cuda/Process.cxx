// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/Process.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Cuda/Backend.h"

#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <numeric>
#include <tuple>

namespace halvix::cuda
{
namespace
{

std::atomic<bool> exiting{ false };
std::atomic<int> startedOrdinal{ -1 };
/// A bit for each started GPU. Ordinals wrap at 64, which at worst underestimates a start's cost.
std::atomic<std::uint64_t> startedGpus{ 0 };
std::atomic<cudaError_t> fatalStatus{ cudaSuccess };

/// The GPU that this thread last selected, and its context.
thread_local std::pair<int, void*> lastSelected{ -1, nullptr };

/// Two driver API calls that the CUDA runtime lacks. They are loaded dynamically, so that Halvix
/// also loads on a machine without a driver.
struct ContextCalls
{
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  int (*get)(void**) = reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"));
  int (*set)(void*) = reinterpret_cast<int (*)(void*)>(dlsym(driver, "cuCtxSetCurrent"));
};

const ContextCalls& contextCalls()
{
  static const ContextCalls calls;
  return calls;
}

/// These errors are sticky: CUDA is unusable for the rest of the process.
bool isFatal(cudaError_t status)
{
  switch (status)
  {
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorECCUncorrectable:
    case cudaErrorExternalDevice:
    case cudaErrorMpsClientTerminated:
      return true;
    default:
      // cudaErrorContained and cudaErrorTensorMemoryLeak, which older toolkits do not name.
      return static_cast<int>(status) == 226 || static_cast<int>(status) == 721;
  }
}

std::string versionText(int version)
{
  return text(version / 1000, ".", version % 1000 / 10);
}

[[noreturn]] void explainMissingGpu(cudaError_t status)
{
  // A missing driver and an old one give the same status.
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0 || status == cudaErrorStubLibrary)
  {
    throw NoDevice("No NVIDIA driver is installed. Install one, or set Backend to Auto or CPU.");
  }
  if (status == cudaSuccess || status == cudaErrorNoDevice)
  {
    throw NoDevice("No NVIDIA GPU is visible. Check nvidia-smi and CUDA_VISIBLE_DEVICES, or set "
                   "Backend to Auto or CPU.");
  }
  if (status == cudaErrorInsufficientDriver)
  {
    throw DeviceUnusable(
      text("The NVIDIA driver supports CUDA ", versionText(driver), ", and Halvix was built with ",
        versionText(CUDART_VERSION), ". Update the driver, or build with an older CUDA Toolkit."));
  }
  throw DeviceUnusable(text("CUDA does not start: ", cudaGetErrorString(status),
    ". Check that nvidia-smi works, or set Backend to CPU."));
}

/// Starts no context.
bool isSuitable(int ordinal)
{
  const auto attribute = [&](cudaDeviceAttr which)
  {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, ordinal), "asking about a GPU");
    return value;
  };
  const int architecture = 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
    attribute(cudaDevAttrComputeCapabilityMinor);
  return architecture >= oldestArchitecture() && attribute(cudaDevAttrMemoryPoolsSupported) &&
    attribute(cudaDevAttrComputeMode) != cudaComputeModeProhibited;
}

} // namespace

void check(cudaError_t status, const char* doing)
{
  if (status == cudaSuccess)
  {
    return;
  }
  cudaGetLastError();
  const std::string cause =
    text("CUDA failed while ", doing, ": ", cudaGetErrorString(status), ".");
  if (isFatal(status))
  {
    fatalStatus = status;
    throw DeviceUnusable(cause + " Restart the program to use the GPU again.");
  }
  switch (status)
  {
    case cudaErrorMemoryAllocation:
      throw OutOfDeviceMemory(cause + " Close other programs on the GPU, or set a MemoryLimit.");
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
      throw DeviceUnusable(
        cause + " Build Halvix for this GPU, with CMAKE_CUDA_ARCHITECTURES=native.");
    case cudaErrorDevicesUnavailable:
      throw DeviceError(cause +
        " A GPU in exclusive mode serves one process: use one rank for each GPU, or NVIDIA's MPS.");
    default:
      throw DeviceError(cause + " Check nvidia-smi, or set Backend to CPU.");
  }
}

int deviceCount()
{
  check(fatalStatus, "running earlier work");
  static const auto answered = []
  {
    int found = 0;
    const cudaError_t answer = cudaGetDeviceCount(&found);
    return std::tuple(answer, found, getpid());
  }();
  const auto [status, count, startingPid] = answered;
  if (status != cudaSuccess || count == 0)
  {
    explainMissingGpu(status);
  }
  if (startingPid != getpid())
  {
    throw DeviceUnusable("CUDA was started before this process was forked. Spawn it instead, or "
                         "set Backend to CPU for the updates before the fork.");
  }
  return count;
}

const std::vector<int>& suitableGpus()
{
  static const std::vector<int> gpus = []
  {
    std::vector<int> all(deviceCount());
    std::iota(all.begin(), all.end(), 0);
    std::vector<int> suitable;
    std::copy_if(all.begin(), all.end(), std::back_inserter(suitable), isSuitable);
    if (suitable.size() <= 1)
    {
      return suitable.empty() ? all : suitable;
    }
    // Work is split equally among the GPUs, so a small one would limit the large ones.
    const std::vector<Gpu> described = describeGpus();
    Index largest = 0;
    for (const int gpu : suitable)
    {
      largest = std::max(largest, described[gpu].bytes);
    }
    const auto isSmall = [&](int gpu) { return 2 * described[gpu].bytes < largest; };
    suitable.erase(std::remove_if(suitable.begin(), suitable.end(), isSmall), suitable.end());
    return suitable;
  }();
  return gpus;
}

Index freeBytes(int ordinal)
{
  deviceCount();
  const DeviceGuard guard(ordinal);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for free memory");
  return static_cast<Index>(free);
}

std::string describeDriver()
{
  int supported = 0;
  cudaDriverGetVersion(&supported);
  if (supported == 0)
  {
    return {};
  }
  // The driver's release number is taken from the file name of its library.
  Dl_info library{};
  std::error_code ignored;
  dladdr(reinterpret_cast<void*>(contextCalls().get), &library);
  const auto path = std::filesystem::canonical(library.dli_fname ? library.dli_fname : "", ignored);
  return text(path.filename().string(), ", for CUDA up to ", versionText(supported));
}

std::vector<Gpu> describeGpus()
{
  const int count = deviceCount();
  std::vector<Gpu> gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal)
  {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal), "asking about a GPU");
    gpus.push_back({ ordinal, &properties.name[0], 10 * properties.major + properties.minor,
      static_cast<Index>(properties.totalGlobalMem), {} });
    for (int peer = 0; peer < count; ++peer)
    {
      int reachable = 0;
      check(cudaDeviceCanAccessPeer(&reachable, ordinal, peer), "asking about peer access");
      if (reachable)
      {
        gpus.back().peers.push_back(peer);
      }
    }
  }
  return gpus;
}

DeviceGuard::DeviceGuard(int ordinal)
{
  contextCalls().get(&previousContext_);
  // A GPU has one primary context, so cudaSetDevice is needless if that context is current.
  if (!previousContext_ || lastSelected != std::pair(ordinal, previousContext_))
  {
    check(cudaSetDevice(ordinal), "selecting a GPU");
    lastSelected.first = ordinal;
    contextCalls().get(&lastSelected.second);
  }
}

DeviceGuard::~DeviceGuard()
{
  void* current = nullptr;
  contextCalls().get(&current);
  if (current != previousContext_)
  {
    contextCalls().set(previousContext_);
  }
}

std::shared_ptr<void> select(int ordinal)
{
  return std::make_shared<DeviceGuard>(ordinal);
}

bool isExiting() noexcept
{
  return exiting;
}

void noteStarted(int ordinal)
{
  startedGpus |= std::uint64_t{ 1 } << ordinal % 64;
  int none = -1;
  if (startedOrdinal.compare_exchange_strong(none, ordinal))
  {
    // Exit handlers run last in, first out, so this one runs before CUDA's own.
    std::atexit([] { exiting = true; });
  }
}

bool isStarted()
{
  return startedOrdinal >= 0;
}

bool isStarted(int ordinal)
{
  return (startedGpus >> ordinal % 64 & 1) != 0;
}

bool lockPages(void* memory, Index bytes) noexcept
{
  bool locked = false;
  if (isStarted())
  {
    cleanUp(startedOrdinal,
      [&] { locked = cudaHostRegister(memory, bytes, cudaHostRegisterPortable) == cudaSuccess; });
  }
  return locked;
}

void unlockPages(void* memory) noexcept
{
  cleanUp(startedOrdinal, [&] { cudaHostUnregister(memory); });
}

void pushRange(const char* name) noexcept
{
  nvtxRangePushA(name);
}

void popRange() noexcept
{
  nvtxRangePop();
}

} // namespace halvix::cuda
