// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Transport.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Histogram.h"
#include "halvix/Primitives/Launch.h"

#include <algorithm>

namespace halvix
{

/// Merges `count` values into the first, in the order in which the host would.
template <class Value>
struct MergeValues
{
  Value* values;
  int count;

  HALVIX_PORTABLE void operator()(Index /*only*/) const
  {
    Value total{};
    for (int index = 0; index < count; ++index)
    {
      total.merge(values[index]);
    }
    values[0] = total;
  }
};

/// A reduction over all subdomains of a problem, on all ranks. Each subdomain's partial result
/// stays on its device until the host asks for it.
template <class Value>
class AllReduce
{
public:
  explicit AllReduce(Subdomains subdomains)
    : subdomains_(std::move(subdomains))
    , staged_(acquireHostMemory(
        (subdomains_.size() + 1) * bytesOf<Value>, subdomains_.team().outputPages()))
  {
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      Partition& partition = subdomains_[local];
      const Index scratch =
        std::max<Index>(subdomains_.size(), partition.onHost() ? 0 : mostReducingBlocks);
      // initcheck judges the copies of a CUDA graph before its kernels have written their sources.
      values_.push_back(partition.allocateZeros<Value>(1 + scratch));
      arrivals_.push_back(partition.allocateZeros<unsigned>(1));
    }
  }

  ~AllReduce()
  {
    if (copying_)
    {
      subdomains_.drain();
    }
  }

  AllReduce(const AllReduce&) = delete;
  AllReduce& operator=(const AllReduce&) = delete;

  /// Computes a subdomain's partial result.
  template <class Kernel>
  void reduce(int local, Index count, const Kernel& kernel)
  {
    Partition& partition = subdomains_[local];
    if (partition.onHost())
    {
      *address(local) = reduceOnHost(partition, Task<Kernel>{ kernel, count });
    }
    else if constexpr (builtWithCuda)
    {
      reduceOnCuda(partition, Task<Kernel>{ kernel, count }, address(local),
        subdomains_.address(arrivals_, local));
    }
  }

  /// Where a subdomain's kernels read its partial result, or the total after share().
  [[nodiscard]] Value* address(int local) const { return subdomains_.address(values_, local); }

  /// Waits for the kernels so far, and merges the partial results of all ranks.
  Value read() { return subdomains_.ranks().allReduce(download(subdomains_.size())); }

  /// Replaces each subdomain's partial result by the total. Within a process that needs no wait on
  /// the host, so it can be part of a Replay. MergeValues<Value> must be instantiated.
  void share()
  {
    if (!subdomains_.ranks().alone())
    {
      const Value total = read();
      staged()[subdomains_.size()] = total;
      copying_ = true;
      for (int local = 0; local < subdomains_.size(); ++local)
      {
        subdomains_[local].copyFromHost(
          Stream::Compute, address(local), staged() + subdomains_.size(), bytesOf<Value>);
      }
    }
    else if (subdomains_.size() > 1)
    {
      copyWithFirst(true);
      launch(subdomains_[0], 1, MergeValues<Value>{ address(0), subdomains_.size() });
      copyWithFirst(false);
    }
  }

  /// The total after share().
  Value shared()
  {
    return subdomains_.ranks().alone() ? download(1) : staged()[subdomains_.size()];
  }

private:
  [[nodiscard]] Value* staged() const { return static_cast<Value*>(staged_.get()); }

  /// Merges the values of this rank's first `count` subdomains.
  Value download(int count)
  {
    copying_ = true;
    for (int local = 0; local < count; ++local)
    {
      subdomains_[local].copyToHost(
        Stream::Compute, staged() + local, address(local), bytesOf<Value>);
    }
    subdomains_.finish(Stream::Compute);
    copying_ = false;
    Value total{};
    std::for_each(staged(), staged() + count, [&](const Value& part) { total.merge(part); });
    return total;
  }

  void copyWithFirst(bool gathers)
  {
    std::vector<Transport::Copy> copies;
    for (int local = 1; local < subdomains_.size(); ++local)
    {
      copies.push_back(
        gathers ? Transport::Copy{ local, 0, 0, local, 1 } : Transport::Copy{ 0, local, 0, 0, 1 });
    }
    Transport transport(subdomains_, std::move(copies), Transport::Reach::AllRanks);
    transport.start(subdomains_.addresses(values_), subdomains_.addresses(values_), bytesOf<Value>);
    transport.finish();
  }

  Subdomains subdomains_;
  PerSubdomain<Value> values_;
  PerSubdomain<unsigned> arrivals_;
  std::shared_ptr<void> staged_;
  bool copying_ = false;
};

/// The histogram over all subdomains of all ranks. `taskOf(local)` returns a subdomain's Task.
template <class TaskOf>
std::vector<Histogram::Entry> allReduceHistogram(
  const Subdomains& subdomains, Index entries, const TaskOf& taskOf)
{
  using Kernel = decltype(taskOf(0).kernel);
  const auto merged = [](Histogram::Entry left, Histogram::Entry right)
  { return Kernel::rule == Histogram::Rule::Add ? left + right : std::max(left, right); };

  PerSubdomain<Histogram::Entry> tables;
  for (int local = 0; local < subdomains.size(); ++local)
  {
    Partition& partition = subdomains[local];
    const auto [kernel, count] = taskOf(local);
    // Another copy of the table pays for its merging only if it has far more items than entries.
    const Index worthwhile = divideUp(count, std::max(lightGrain, 4 * entries));
    const Index most = partition.onHost() ? std::max(4 * Index{ hostThreads() }, count >> 22) : 1;
    const Index copies = std::min(worthwhile, most);
    tables.push_back(partition.allocateZeros<Histogram::Entry>(copies * entries));
    launch(partition, copies,
      FillHistograms<Kernel>{ kernel, count, copies, entries, subdomains.address(tables, local) });
  }
  std::vector<Histogram::Entry> total(entries);
  for (int local = 0; local < subdomains.size(); ++local)
  {
    const std::vector<Histogram::Entry> copies = subdomains[local].read(tables[local]);
    for (auto copy = copies.begin(); copy != copies.end(); copy += entries)
    {
      std::transform(total.begin(), total.end(), copy, total.begin(), merged);
    }
  }
  return subdomains.ranks().allReduce(total, merged);
}

} // namespace halvix
