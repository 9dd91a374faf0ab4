// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Launch.h"

namespace halvix
{

// A histogram kernel reduces into a table of unsigned integers that start at 0. The kernel has
// `HALVIX_PORTABLE void operator()(Index, const Histogram&) const`, and declares in `static
// constexpr Histogram::Rule rule` whether it calls add() or max(). The result does not depend on
// the order of the calls.

/// On the host each thread has its own table. On a GPU many threads share one.
struct Histogram
{
  using Entry = std::uint64_t;

  enum class Rule
  {
    Add,
    Max
  };

  Entry* entries;

  HALVIX_PORTABLE void add(Index entry, Entry amount) const
  {
#ifdef __CUDA_ARCH__
    atomicAdd(reinterpret_cast<unsigned long long*>(entries + entry), amount);
#else
    entries[entry] += amount;
#endif
  }

  HALVIX_PORTABLE void max(Index entry, Entry value) const
  {
#ifdef __CUDA_ARCH__
    if (*static_cast<volatile Entry*>(entries + entry) < value)
    {
      atomicMax(reinterpret_cast<unsigned long long*>(entries + entry), value);
    }
#else
    entries[entry] = std::max(entries[entry], value);
#endif
  }
};

/// For each table: accumulates an equal range of the indices. Instantiate with HALVIX_LONE_KERNEL.
template <class Kernel>
struct FillHistograms
{
  Kernel kernel;
  Index count;
  Index tables;
  Index entries;
  Histogram::Entry* firstTable;

  HALVIX_PORTABLE void operator()(Index table) const
  {
    const Histogram histogram{ firstTable + table * entries };
    const Index end = count * (table + 1) / tables;
    for (Index index = count * table / tables; index < end; ++index)
    {
      kernel(index, histogram);
    }
  }
};

template <class Kernel>
constexpr Index hostGrain(const FillHistograms<Kernel>& /*kernel*/)
{
  return 1;
}

} // namespace halvix
