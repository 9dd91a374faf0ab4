// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Histogram.h"
#include "halvix/Primitives/Reduce.h"

#include <algorithm>

namespace halvix
{

/// A reduction over all subdomains of a problem, on all ranks. Each subdomain's partial result
/// stays on its device until the host asks for it.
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

  /// Where a subdomain's kernels read its partial result, or the total after broadcast().
  [[nodiscard]] Value* address(int local) const { return subdomains_.address(values_, local); }

  /// Starts to download the partial results, so that collect() need not wait for later kernels.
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

  /// Waits for fetch(), and merges the partial results of all ranks.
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

  /// Replaces each subdomain's partial result by the total that read() returned.
  void broadcast(const Value& whole)
  {
    staged()[subdomains_.size()] = whole;
    for (int local = 0; local < subdomains_.size() && subdomains_.total() > 1; ++local)
    {
      copying_ = true;
      subdomains_[local].copyFromHost(
        Stream::Compute, address(local), staged() + subdomains_.size(), bytesOf<Value>);
    }
  }

  /// Calls read() and broadcast(), unless there is one subdomain, which has the total already.
  void readAndBroadcast()
  {
    if (subdomains_.total() > 1)
    {
      broadcast(read());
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
