#pragma once

#include "halvix/Runtime/Exchange/Pieces.h"
#include "halvix/Runtime/Primitives/Launch.h"

#include <algorithm>

namespace halvix
{

// A reduction is a kernel with `HALVIX_PORTABLE void operator()(Index, Value&) const`, which adds
// one index to a Value. A Value starts as Value{}, and has `merge(const Value&)`. The order of
// merging depends on the count alone, so the same call gives the same bits.

constexpr Index mostReducingBlocks = 2048;

template <class Kernel>
typename Kernel::Value reduceOnHost(Partition& partition, const Task<Kernel>& task);

/// The total goes to values[0]. The rest of `values` and `arrivals` are scratch, the latter zero.
template <class Kernel>
void reduceOnCuda(Partition& partition, const Task<Kernel>& task, typename Kernel::Value* values,
  unsigned* arrivals);

/// The result of a reduction over the pieces of a problem. Each piece's share stays on its device
/// until the host asks for it.
template <class Value>
class Total
{
public:
  explicit Total(Pieces pieces)
    : pieces_(std::move(pieces))
    , fetched_(pieces_.size())
  {
    for (int local = 0; local < pieces_.size(); ++local)
    {
      Partition& partition = pieces_[local];
      values_.push_back(partition.allocate<Value>(partition.onHost() ? 1 : 1 + mostReducingBlocks));
      arrivals_.push_back(partition.allocateZeros<unsigned>(1));
    }
  }

  ~Total()
  {
    if (copying_)
    {
      pieces_.drain();
    }
  }

  Total(const Total&) = delete;
  Total& operator=(const Total&) = delete;

  /// Sets a piece's share.
  template <class Kernel>
  void reduce(int local, Index count, const Kernel& kernel)
  {
    Partition& partition = pieces_[local];
    if (partition.onHost())
    {
      *address(local) = reduceOnHost(partition, Task<Kernel>{ kernel, count });
    }
    else if constexpr (builtWithCuda)
    {
      reduceOnCuda(partition, Task<Kernel>{ kernel, count }, address(local),
        pieces_.address(arrivals_, local));
    }
  }

  /// Where a piece's kernels read its share, or the whole after spread().
  [[nodiscard]] Value* address(int local) const { return pieces_.address(values_, local); }

  /// Starts the shares on their way to the host, so that later kernels need not finish first.
  void fetch()
  {
    if (!staged_)
    {
      staged_ =
        acquireHostMemory((pieces_.size() + 1) * bytesOf<Value>, pieces_.team().outputPages());
    }
    copying_ = true;
    for (int local = 0; local < pieces_.size(); ++local)
    {
      pieces_[local].copyToHost(Lane::Compute, staged() + local, address(local), bytesOf<Value>);
      fetched_[local] = pieces_[local].record(Lane::Compute);
    }
  }

  /// Waits for fetch(), and merges the shares of all ranks.
  Value collect()
  {
    Value own{};
    for (int local = 0; local < pieces_.size(); ++local)
    {
      pieces_[local].finish(fetched_[local]);
      own.merge(staged()[local]);
    }
    copying_ = false;
    return pieces_.peers().merge(own);
  }

  Value read()
  {
    fetch();
    return collect();
  }

  /// Gives each piece what read() returned, in place of its share.
  void give(const Value& whole)
  {
    staged()[pieces_.size()] = whole;
    for (int local = 0; local < pieces_.size() && pieces_.total() > 1; ++local)
    {
      copying_ = true;
      pieces_[local].copyFromHost(
        Lane::Compute, address(local), staged() + pieces_.size(), bytesOf<Value>);
    }
  }

  /// Both in one. A single piece has the whole already, and the host need not wait for it.
  void spread()
  {
    if (pieces_.total() > 1)
    {
      give(read());
    }
  }

private:
  [[nodiscard]] Value* staged() const { return static_cast<Value*>(staged_.get()); }

  Pieces pieces_;
  Spread<Value> values_;
  Spread<unsigned> arrivals_;
  std::shared_ptr<void> staged_;
  std::vector<Event> fetched_;
  bool copying_ = false;
};

} // namespace halvix
