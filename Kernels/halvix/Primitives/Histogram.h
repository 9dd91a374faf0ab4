// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Launch.h"

namespace halvix
{

// A histogram is a reduction into a table of whole numbers that start at 0, such as a histogram.
// Its kernel has `HALVIX_PORTABLE void operator()(Index, const Histogram&) const`, and says in
// `static constexpr Histogram::Rule rule` which of the two calls it makes. No order changes the
// result.

/// One thread's table on the host. On a GPU many threads share it.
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

/// For each of several tables: its share of the indices. Instantiate it as a lone kernel.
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
