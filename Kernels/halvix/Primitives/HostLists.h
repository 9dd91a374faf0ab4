// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Launch.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Primitives/Slot.h"

// Long lists that the host's cores make, for the steps that need no partition.
namespace halvix
{

/// Calls `visit(index)` for each index below `count`, in parallel.
template <class Visit>
void forEachOnHost(Index count, const Visit& visit)
{
  parallelFor(count, 8 * KiB,
    [&](Index begin, Index end)
    {
      for (Index index = begin; index < end; ++index)
      {
        visit(index);
      }
    });
}

/// The array of `valueOf(index)`, converted to T.
template <class T, class ValueOf>
Array tabulateOnHost(Index count, const ValueOf& valueOf)
{
  Array values = hostArrayOf(scalarTypeOf<T>(), count);
  forEachOnHost(
    count, [&, to = values.as<T>()](Index index) { to[index] = static_cast<T>(valueOf(index)); });
  return values;
}

/// The Int64 offsets of `count` lists with the lengths `sizeOf(index)`.
template <class SizeOf>
Array offsetsOnHost(Index count, const SizeOf& sizeOf)
{
  Array offsets = tabulateOnHost<Index>(
    count + 1, [&](Index index) -> Index { return index < count ? sizeOf(index) : 0; });
  exclusiveSumOnHost(offsets.as<Index>(), offsets.size);
  return offsets;
}

/// The concatenation of what `append(index, list)` adds to a list for each index.
template <class T, class Append>
std::vector<T> collectOnHost(Index count, const Append& append)
{
  return joined(mapRanges(count, 16 * KiB,
    [&](Index begin, Index end)
    {
      std::vector<T> list;
      for (Index index = begin; index < end; ++index)
      {
        append(index, list);
      }
      return list;
    }));
}

/// The indices that satisfy `holds`, in ascending order.
template <class Holds>
std::vector<Local> selectOnHost(Index count, const Holds& holds)
{
  return collectOnHost<Local>(count,
    [&](Index index, std::vector<Local>& list)
    {
      if (holds(index))
      {
        list.push_back(static_cast<Local>(index));
      }
    });
}

/// The listed tuples of an array in host memory. An empty array stays empty.
inline Array pickOnHost(const ArrayView& values, Index width, const std::vector<Local>& tuples)
{
  const auto count = static_cast<Index>(values.size > 0 ? tuples.size() : 0);
  return withScalarType(values.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      Array picked = hostArrayOf(values.type, count * width);
      forEachOnHost(count,
        [&, from = static_cast<const T*>(values.data), to = picked.as<T>()](Index tuple)
        {
          for (Index part = 0; part < width; ++part)
          {
            to[tuple * width + part] = from[(tuples[tuple] * width + part) * values.stride];
          }
        });
      return picked;
    });
}

/// Packed arrays of one type in host memory, end to end.
inline Array joinOnHost(const std::vector<Array>& arrays)
{
  if (arrays.size() == 1)
  {
    return arrays[0];
  }
  Array all{ nullptr, arrays[0].type, 0 };
  const auto firsts =
    mapped(arrays, [&](const Array& array) { return (all.size += array.size) - array.size; });
  allocateArrays({ &all });
  parallelFor(static_cast<Index>(arrays.size()), 1,
    [&](Index index, Index /*end*/)
    {
      std::copy_n(arrays[index].as<std::byte>(), arrays[index].bytes(),
        all.as<std::byte>() + firsts[index] * sizeOf(all.type));
    });
  return all;
}

} // namespace halvix
