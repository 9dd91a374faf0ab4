// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/Samples.h"

#include "halvix/Device/CopySegment.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Primitives/NoData.h"

#include <atomic>

namespace halvix::unstructured
{

Samples::Samples(const ArrayView& given, int width, bool areOnCells,
  std::optional<double> missingValue, const Flags& hidden)
  : values(given)
  , components(width)
  , onCells(areOnCells)
{
  static std::atomic<std::uint64_t> made{ 0 };
  serial = ++made;
  if (!missingValue && !hidden.bytes)
  {
    return;
  }
  const HostView onHost(given);
  const double marker = markerAsStored(missingValue.value_or(NAN), given.type);
  const Array copy = withScalarType(given.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      return tabulateOnHost<FloatingFor<T>>(given.size,
        [&, from = static_cast<const T*>(onHost.data)](Index at)
        {
          const auto value = static_cast<double>(from[at * onHost.stride]);
          return value == marker || (hidden.bytes && isSet(hidden, at / width)) ? NAN : value;
        });
    });
  values = copy;
  memory_ = copy.memory;
}

Samples::Samples(const Array& given, int width, bool areOnCells, const Flags& hidden)
  : Samples(ArrayView(given), width, areOnCells, {}, hidden)
{
  memory_ = memory_ ? memory_ : given.memory;
}

} // namespace halvix::unstructured
