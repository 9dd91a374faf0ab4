#pragma once

#include "halvix/Runtime/Exchange/Pieces.h"
#include "halvix/Runtime/Parallel.h"
#include "halvix/Runtime/Primitives/Atomics.h"
#include "halvix/Runtime/Primitives/Launch.h"

namespace halvix
{

// A tally is a reduction into a table of whole numbers that start at 0, such as a histogram. Its
// kernel has `HALVIX_PORTABLE void operator()(Index, const Tally&) const`, and says in
// `static constexpr Tally::Rule rule` which of the two calls it makes. No order changes the result.

/// One thread's table on the host. On a GPU many threads share it.
struct Tally
{
  using Entry = std::uint64_t;

  enum class Rule
  {
    Add,
    Raise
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

  HALVIX_PORTABLE void raise(Index entry, Entry value) const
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
struct Tallying
{
  Kernel kernel;
  Index count;
  Index tables;
  Index entries;
  Tally::Entry* firstTable;

  HALVIX_PORTABLE void operator()(Index table) const
  {
    const Tally tally{ firstTable + table * entries };
    const Index end = count * (table + 1) / tables;
    for (Index index = count * table / tables; index < end; ++index)
    {
      kernel(index, tally);
    }
  }
};

template <class Kernel>
constexpr Index hostGrain(const Tallying<Kernel>& /*kernel*/)
{
  return 1;
}

/// The table of all pieces of all ranks. `taskOf(local)` gives a piece's Task.
template <class TaskOf>
std::vector<Tally::Entry> tally(const Pieces& pieces, Index entries, const TaskOf& taskOf)
{
  using Kernel = decltype(taskOf(0).kernel);
  const auto merged = [](Tally::Entry left, Tally::Entry right)
  { return Kernel::rule == Tally::Rule::Add ? left + right : std::max(left, right); };

  Spread<Tally::Entry> tables;
  for (int local = 0; local < pieces.size(); ++local)
  {
    Partition& partition = pieces[local];
    const auto [kernel, count] = taskOf(local);
    // A table is worth its merging only for many more indices than entries.
    const Index worthwhile = divideUp(count, std::max(lightGrain, 4 * entries));
    const Index most = partition.onHost() ? std::max(4 * Index{ hostThreads() }, count >> 22) : 1;
    const Index copies = std::min(worthwhile, most);
    tables.push_back(partition.allocateZeros<Tally::Entry>(copies * entries));
    launch(partition, copies,
      Tallying<Kernel>{ kernel, count, copies, entries, pieces.address(tables, local) });
  }
  std::vector<Tally::Entry> total(entries);
  for (int local = 0; local < pieces.size(); ++local)
  {
    const std::vector<Tally::Entry> copies = pieces[local].read(tables[local]);
    for (auto copy = copies.begin(); copy != copies.end(); copy += entries)
    {
      std::transform(total.begin(), total.end(), copy, total.begin(), merged);
    }
  }
  return pieces.peers().combine(total, merged);
}

} // namespace halvix
