// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Primitives/Strided.h"

#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Launch.h"

#include <algorithm>

namespace halvix
{
namespace
{

using Indices = StridedView::Indices;

template <class Word>
void packTile(
  const StridedView view, const Indices shape, const Indices first, const Indices end, Word* to)
{
  for (Index i = first[0]; i < end[0]; ++i)
  {
    for (Index j = first[1]; j < end[1]; ++j)
    {
      for (Index k = first[2]; k < end[2]; ++k)
      {
        Word* const row = to + ((i * shape[1] + j) * shape[2] + k) * shape[3];
        for (Index l = first[3]; l < end[3]; ++l)
        {
          row[l] = view.wordAt<Word>({ i, j, k, l });
        }
      }
    }
  }
}

/// Copies tile by tile, so that a transposed array's cache lines are each read only once.
void packOnHost(const StridedView& view, Index width, const Array& to)
{
  constexpr Index side = 32;
  const Indices shape{ view.shape[0], view.shape[1], view.shape[2], width };
  Index tiles = 1;
  for (const Index size : shape)
  {
    tiles *= divideUp(size, side);
  }
  parallelFor(tiles, divideUp(lightGrain * tiles, to.size),
    [&](Index tile, Index endTile)
    {
      for (; tile < endTile; ++tile)
      {
        Indices first{};
        Indices end{};
        Index rest = tile;
        for (int axis = StridedView::axes - 1; axis >= 0; rest /= divideUp(shape[axis--], side))
        {
          first[axis] = rest % divideUp(shape[axis], side) * side;
          end[axis] = std::min(first[axis] + side, shape[axis]);
        }
        withWord(view.type,
          [&](auto zero) { packTile(view, shape, first, end, to.as<decltype(zero)>()); });
      }
    });
}

} // namespace

Array packed(const StridedView& view, Index width)
{
  Array copy{ nullptr, view.type, view.shape[0] * view.shape[1] * view.shape[2] * width,
    view.location };
  if (copy.size == 0)
  {
    return copy;
  }
  if (!view.location.onGpu())
  {
    copy.memory = acquireHostMemory(copy.bytes());
    packOnHost(view, width, copy);
    return copy;
  }
  copy.memory = cuda::allocateOn(view.location, copy.bytes());
  if constexpr (builtWithCuda)
  {
    packOnCuda(view, width, copy);
  }
  return copy;
}

} // namespace halvix
