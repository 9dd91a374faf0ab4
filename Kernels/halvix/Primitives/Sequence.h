// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Launch.h"

namespace halvix
{

/// The multiples of `step`, or the constant `value` if `step` is 0.
struct Sequence
{
  double value = 0;
  Index step = 0;
  void* to = nullptr;
  ScalarType type = ScalarType::Int32;

  HALVIX_PORTABLE void operator()(Index index) const { write(index, index + 1); }

  HALVIX_PORTABLE void write(Index begin, Index end) const
  {
    withScalarType(type,
      [own = *this, begin, end](auto zero)
      {
        using T = decltype(zero);
        for (Index index = begin; index < end; ++index)
        {
          static_cast<T*>(own.to)[index] =
            own.step == 0 ? static_cast<T>(own.value) : static_cast<T>(index * own.step);
        }
      });
  }
};

/// Fills an output array. The host fills its own memory, which is quicker than a download and needs
/// no partition.
inline void fillSequence(Partition* partition, const Array& array, Sequence sequence)
{
  sequence.type = array.type;
  if (!array.location.onGpu())
  {
    sequence.to = array.memory.get();
    parallelFor(
      array.size, lightGrain, [&](Index begin, Index end) { sequence.write(begin, end); });
    return;
  }
  DownloadQueue downloads(*partition);
  downloads.open(array.bytes(), 1);
  sequence.to = downloads.stage(array);
  launch(*partition, array.size, sequence);
  downloads.send();
  downloads.finish();
}

} // namespace halvix
