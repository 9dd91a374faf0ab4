#include "Floors.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <future>
#include <memory>
#include <stdexcept>
#include <vector>

namespace halvix::floors
{
namespace
{

void check(cudaError_t status)
{
  if (status != cudaSuccess)
  {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

std::shared_ptr<char> onDevice(std::size_t bytes)
{
  char* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  check(cudaMemset(memory, 0, bytes));
  return { memory, cudaFree };
}

std::shared_ptr<char> pageLocked(std::size_t bytes)
{
  char* memory = nullptr;
  check(cudaMallocHost(&memory, bytes));
  return { memory, cudaFreeHost };
}

/// Times the second of two runs.
template <class Work>
double warmSeconds(const Work& work)
{
  std::chrono::duration<double> taken{};
  for (int run = 0; run < 2; ++run)
  {
    check(cudaDeviceSynchronize());
    const auto start = std::chrono::steady_clock::now();
    work();
    check(cudaDeviceSynchronize());
    taken = std::chrono::steady_clock::now() - start;
  }
  return taken.count();
}

__global__ void readAll(uint4* values, std::size_t count)
{
  unsigned seen = 0;
  for (std::size_t at = blockIdx.x * blockDim.x + threadIdx.x; at < count;
       at += gridDim.x * blockDim.x)
  {
    const uint4 four = values[at];
    seen |= four.x | four.y | four.z | four.w;
  }
  if (seen != 0)
  {
    values->x = seen;
  }
}

} // namespace

double readAndDownload(std::size_t readBytes, std::size_t downloadBytes)
{
  const auto device = onDevice(std::max(readBytes, downloadBytes));
  const auto host = pageLocked(downloadBytes);
  return warmSeconds(
    [&]
    {
      readAll<<<8192, 256>>>(reinterpret_cast<uint4*>(device.get()), readBytes / sizeof(uint4));
      check(cudaMemcpyAsync(host.get(), device.get(), downloadBytes, cudaMemcpyDeviceToHost));
    });
}

double stagedUpload(const void* data, std::size_t bytes)
{
  constexpr std::size_t slotBytes = std::size_t{ 4 } << 20;
  constexpr int threads = 8;
  const auto device = onDevice(bytes);
  const auto ring = pageLocked(2 * threads * slotBytes);
  std::atomic<std::size_t> next{ 0 };
  const auto pump = [&](int thread)
  {
    cudaStream_t streams[2] = {};
    for (cudaStream_t& stream : streams)
    {
      check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    }
    int turn = 0;
    for (std::size_t at = 0; (at = next.fetch_add(slotBytes)) < bytes; turn ^= 1)
    {
      char* slot = ring.get() + (2 * thread + turn) * slotBytes;
      const std::size_t size = std::min(slotBytes, bytes - at);
      check(cudaStreamSynchronize(streams[turn]));
      std::memcpy(slot, static_cast<const char*>(data) + at, size);
      check(cudaMemcpyAsync(device.get() + at, slot, size, cudaMemcpyHostToDevice, streams[turn]));
    }
    for (cudaStream_t stream : streams)
    {
      check(cudaStreamDestroy(stream));
    }
  };
  return warmSeconds(
    [&]
    {
      next = 0;
      std::vector<std::future<void>> pumps;
      for (int thread = 0; thread < threads; ++thread)
      {
        pumps.push_back(std::async(std::launch::async, pump, thread));
      }
      for (std::future<void>& running : pumps)
      {
        running.get();
      }
    });
}

} // namespace halvix::floors
