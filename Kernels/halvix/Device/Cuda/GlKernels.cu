// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cuda/GlKernels.h"

#include "halvix/Device/Cuda/Process.h"

namespace halvix::cuda
{
namespace
{

template <class T>
__global__ void convertEachForGl(
  const T* values, Index count, const GlConversion conversion, Index firstAxis, void* to)
{
  const Index at = Index{ blockIdx.x } * blockDim.x + threadIdx.x;
  if (at < count && conversion.isIndices)
  {
    static_cast<std::uint32_t*>(to)[at] = conversion.index(values[at]);
  }
  else if (at < count)
  {
    static_cast<float*>(to)[at] = conversion.component(values[at], (firstAxis + at) % 3);
  }
}

} // namespace

void convertForGl(cudaStream_t stream, const ArrayView& values, const GlConversion& conversion,
  Index firstAxis, void* to)
{
  constexpr int threads = 256;
  if (values.size == 0)
  {
    return;
  }
  withScalarType(values.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      convertEachForGl<T><<<divideUp(values.size, threads), threads, 0, stream>>>(
        static_cast<const T*>(values.data), values.size, conversion, firstAxis, to);
    });
  check(cudaGetLastError(), "converting values for OpenGL");
}

} // namespace halvix::cuda
