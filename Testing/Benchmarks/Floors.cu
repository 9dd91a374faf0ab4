// SPDX-License-Identifier: BSD-3-Clause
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

__global__ void copyAll(const uint4* from, uint4* to, std::size_t count)
{
  if (const std::size_t at = std::size_t{ blockIdx.x } * blockDim.x + threadIdx.x; at < count)
  {
    to[at] = from[at];
  }
}

/// No zeros, which a GPU moves with less power and so may move faster.
template <class Real>
__global__ void fillUnevenly(Real* values, std::size_t count)
{
  if (const std::size_t at = std::size_t{ blockIdx.x } * blockDim.x + threadIdx.x; at < count)
  {
    values[at] = 1 + static_cast<Real>(at * 2654435761U % 9973) / 9973;
  }
}

/// `given` holds the five coefficients and the source, each an array of its own.
template <class Real>
__global__ void sweepOnce(
  const Real* __restrict__ given, const Real* __restrict__ from, Real* __restrict__ to, int size)
{
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int j = blockIdx.y;
  if (i > 0 && i < size - 1 && j > 0 && j < size - 1)
  {
    const std::size_t count = std::size_t(size) * size;
    const std::size_t at = std::size_t(j) * size + i;
    const Real* const own = given + at;
    to[at] = (own[5 * count] - own[0] * from[at - size] - own[count] * from[at - 1] -
               own[3 * count] * from[at + 1] - own[4 * count] * from[at + size]) /
      own[2 * count];
  }
}

template <class Real>
std::shared_ptr<Real> unevenOnDevice(std::size_t count)
{
  const auto values = std::reinterpret_pointer_cast<Real>(onDevice(count * sizeof(Real)));
  fillUnevenly<<<count / 256 + 1, 256>>>(values.get(), count);
  return values;
}

/// Of one of many calls in a row, so that the wait at the end does not count.
template <class Work>
double secondsEach(const Work& work)
{
  constexpr int calls = 20;
  return warmSeconds(
           [&]
           {
             for (int call = 0; call < calls; ++call)
             {
               work();
             }
           }) /
    calls;
}

} // namespace

double deviceCopy(std::size_t bytes)
{
  const auto values = unevenOnDevice<float>(bytes / 2);
  auto* const from = reinterpret_cast<uint4*>(values.get());
  const std::size_t count = bytes / sizeof(uint4);
  return std::min(
    secondsEach(
      [&] { check(cudaMemcpyAsync(from + count, from, bytes, cudaMemcpyDeviceToDevice)); }),
    secondsEach([&] { copyAll<<<count / 256 + 1, 256>>>(from, from + count, count); }));
}

template <class Real>
double plainSweep(int size)
{
  const std::size_t count = std::size_t(size) * size;
  const auto values = unevenOnDevice<Real>(8 * count);
  Real* const given = values.get();
  return secondsEach(
    [&]
    {
      sweepOnce<<<dim3(size / 256 + 1, size), 256>>>(
        given, given + 6 * count, given + 7 * count, size);
    });
}

template double plainSweep<float>(int);
template double plainSweep<double>(int);

double download(std::size_t bytes)
{
  const auto device = onDevice(bytes);
  const auto host = pageLocked(bytes);
  return warmSeconds(
    [&] { check(cudaMemcpyAsync(host.get(), device.get(), bytes, cudaMemcpyDeviceToHost)); });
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
