// SPDX-License-Identifier: BSD-3-Clause
// Kernels on a caller's arrays, which run in the caller's stream and before any algorithm does.
#include "halvix/Device/CopySegment.h"
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/Cuda/Process.h"
#include "halvix/Primitives/NoData.h"
#include "halvix/Primitives/Strided.h"

namespace halvix
{
namespace
{

constexpr int blockThreads = 256;

__device__ Index threadIndex()
{
  return Index{ blockIdx.x } * blockThreads + threadIdx.x;
}

template <class Word>
__global__ void pack(const StridedView view, Index width, Index count, Word* to)
{
  if (const Index index = threadIndex(); index < count)
  {
    const Index row = index / width;
    const Index plane = row / view.shape[2];
    to[index] = view.wordAt<Word>(
      { plane / view.shape[1], plane % view.shape[1], row % view.shape[2], index % width });
  }
}

__global__ void findFirst(const ArrayView values, const Marker marker, long long* first)
{
  for (Index index = threadIndex(); index < values.size; index += Index{ gridDim.x } * blockThreads)
  {
    double value = 0;
    convertEach(values.slice(index, 1), ScalarType::Float64, &value);
    if (marker.matches(value))
    {
      atomicMin(first, index);
      return;
    }
  }
}

template <class... Parameters, class... Arguments>
void runAndWait(
  const Location& location, Index threads, void (*kernel)(Parameters...), Arguments... arguments)
{
  const cuda::DeviceGuard guard(location.gpu);
  auto* const stream = static_cast<cudaStream_t>(location.stream);
  kernel<<<static_cast<unsigned>(divideUp(threads, blockThreads)), blockThreads, 0, stream>>>(
    arguments...);
  cuda::check(cudaGetLastError(), "reading an array");
  cuda::check(cudaStreamSynchronize(stream), "reading an array");
}

} // namespace

void packOnCuda(const StridedView& view, Index width, const Array& to)
{
  withWord(view.type,
    [&](auto zero)
    {
      using Word = decltype(zero);
      runAndWait(view.location, to.size, pack<Word>, view, width, to.size, to.as<Word>());
    });
}

Index findOnCuda(const ArrayView& values, const Marker& marker)
{
  long long first = values.size;
  const std::shared_ptr<void> found = cuda::allocateOn(values.location, sizeof first);
  cuda::copyAndWait(values.location, found.get(), &first, sizeof first);
  runAndWait(values.location, MiB, findFirst, values, marker, static_cast<long long*>(found.get()));
  cuda::copyAndWait(values.location, &first, found.get(), sizeof first);
  return first;
}

} // namespace halvix
