// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Histogram.h"
#include "halvix/Primitives/Reduce.h"

#include <algorithm>

namespace halvix
{

/// The result of a reduction over the subdomains of a problem. Each subdomain's share stays on its
/// device until the host asks for it.
template <class Value>
class AllReduce
{
public:
  explicit AllReduce(Subdomains subdomains)
    : subdomains_(std::move(subdomains))
    , fetched_(subdomains_.size())
  {
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      Partition& partition = subdomains_[local];
      values_.push_back(partition.allocate<Value>(partition.onHost() ? 1 : 1 + mostReducingBlocks));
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

  /// Sets a subdomain's share.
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

  /// Where a subdomain's kernels read its share, or the whole after spread().
  [[nodiscard]] Value* address(int local) const { return subdomains_.address(values_, local); }

  /// Starts the shares on their way to the host, so that later kernels need not finish first.
  void fetch()
  {
    if (!staged_)
    {
      staged_ = acquireHostMemory(
        (subdomains_.size() + 1) * bytesOf<Value>, subdomains_.team().outputPages());
    }
    copying_ = true;
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      subdomains_[local].copyToHost(
        Stream::Compute, staged() + local, address(local), bytesOf<Value>);
      fetched_[local] = subdomains_[local].record(Stream::Compute);
    }
  }

  /// Waits for fetch(), and merges the shares of all ranks.
  Value collect()
  {
    Value own{};
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      subdomains_[local].finish(fetched_[local]);
      own.merge(staged()[local]);
    }
    copying_ = false;
    return subdomains_.ranks().allReduce(own);
  }

  Value read()
  {
    fetch();
    return collect();
  }

  /// Gives each subdomain what read() returned, in place of its share.
  void give(const Value& whole)
  {
    staged()[subdomains_.size()] = whole;
    for (int local = 0; local < subdomains_.size() && subdomains_.total() > 1; ++local)
    {
      copying_ = true;
      subdomains_[local].copyFromHost(
        Stream::Compute, address(local), staged() + subdomains_.size(), bytesOf<Value>);
    }
  }

  /// Both in one. A single subdomain has the whole already, and the host need not wait for it.
  void spread()
  {
    if (subdomains_.total() > 1)
    {
      give(read());
    }
  }

private:
  [[nodiscard]] Value* staged() const { return static_cast<Value*>(staged_.get()); }

  Subdomains subdomains_;
  PerSubdomain<Value> values_;
  PerSubdomain<unsigned> arrivals_;
  std::shared_ptr<void> staged_;
  std::vector<Event> fetched_;
  bool copying_ = false;
};

/// The table of all subdomains of all ranks. `taskOf(local)` gives a subdomain's Task.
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
    // A table is worth its merging only for many more indices than entries.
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
