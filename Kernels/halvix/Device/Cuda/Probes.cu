// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/Probes.h"

#include "halvix/Device/Cuda/Process.h"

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

} // namespace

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
