// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/Process.h"

#include "halvix/Device/Cuda/CudaPartition.h"

#include <algorithm>

namespace halvix::cuda
{
namespace
{

__global__ void spin(long long cycles)
{
  const long long start = clock64();
  while (clock64() - start < cycles)
  {
  }
}

__global__ void convertValues(const ArrayView values, ScalarType type, std::byte* to)
{
  if (const Index index = Index{ blockIdx.x } * blockDim.x + threadIdx.x; index < values.size)
  {
    convertEach(values.slice(index, 1), type, to + index * sizeOf(type));
  }
}

} // namespace

void CudaPartition::convertOnGpu(const ArrayView& values, ScalarType type, void* to)
{
  constexpr int threads = 256;
  launch(convertValues, divideUp(values.size, threads), threads, 0, values, type,
    static_cast<std::byte*>(to));
}

void delay(cudaStream_t stream, int microseconds)
{
  constexpr long long cyclesPerMicrosecond = 1500;
  spin<<<1, 1, 0, stream>>>(microseconds * cyclesPerMicrosecond);
  check(cudaGetLastError(), "delaying a stream");
}

int oldestArchitecture()
{
  return std::min({ __CUDA_ARCH_LIST__ }) / 10;
}

void requireCodeForCurrentDevice()
{
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, spin), "loading kernels");
}

} // namespace halvix::cuda
