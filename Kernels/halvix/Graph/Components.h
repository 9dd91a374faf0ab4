// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/HaloPlan.h"
#include "halvix/Comm/ScatterKernels.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Launch.h"
#include "halvix/Primitives/Lists.h"

#include <algorithm>
#include <functional>
#include <vector>

namespace halvix
{

/// The parent and the label of an element that belongs to no component.
constexpr Local noComponent = -1;

/// Disjoint sets that any number of threads may unite at once, with no lock (Jaiganesh and
/// Burtscher, 2018). A parent's index is never above its child's, so a set's root is its first
/// member, whatever the threads' timing. A root is its own parent.
struct UnionFind
{
  Local* parents;

  [[nodiscard]] HALVIX_PORTABLE Local rootOf(Local at) const
  {
    for (Local parent = atomic::load(parents + at); parent != at;)
    {
      const Local grandparent = atomic::load(parents + parent);
      if (grandparent != parent)
      {
        atomic::store(parents + at, grandparent);
      }
      at = parent;
      parent = grandparent;
    }
    return at;
  }

  HALVIX_PORTABLE void unite(Local one, Local other) const
  {
    for (one = rootOf(one), other = rootOf(other); one != other;)
    {
      const Local later = std::max(one, other);
      one = std::min(one, other);
      const Local parent = atomic::compareAndSwap(parents + later, later, one);
      other = parent == later ? one : parent;
    }
  }
};

/// For each chunk of a subdomain's elements: adds them to their labels' totals. To save atomic
/// operations, a thread updates the totals once for each run of elements with the same label.
///
/// `counter(element, label, totals)` adds one element, and must skip ghosts. A Counter::Totals
/// starts as zero bytes, and has an atomic `addTo(Totals&)` whose result is the same in any order.
template <class Counter>
struct SumComponents
{
  static constexpr Index chunkSize = 128;

  Counter counter;
  Index elements;
  const Local* labels;
  typename Counter::Totals* totals;

  HALVIX_PORTABLE void operator()(Index chunk) const
  {
    Local label = noComponent;
    typename Counter::Totals run;
    for (Index at = chunk * chunkSize; at < std::min((chunk + 1) * chunkSize, elements); ++at)
    {
      if (labels[at] == noComponent)
      {
        continue;
      }
      if (labels[at] != label && label != noComponent)
      {
        run.addTo(totals[label]);
        run = {};
      }
      label = labels[at];
      counter(at, label, run);
    }
    if (label != noComponent)
    {
      run.addTo(totals[label]);
    }
  }
};

template <class Counter>
constexpr Index hostGrain(const SumComponents<Counter>& /*kernel*/)
{
  return 64;
}

/// The connected components of a graph that spans subdomains and ranks. All ranks make the same
/// calls.
///
/// A part is a set of elements that are connected within one subdomain, ghosts included. Its label
/// is its index there. On the host, a rank numbers its parts by subdomain and then by label. A
/// ghost joins its part to its owner's, and ranks only ever exchange the parts that are so joined.
class Components
{
public:
  /// `unite(local, sets)` launches kernels that give each of the subdomain's `sizes[local]`
  /// elements a parent (itself, an earlier neighbour or noComponent), and then unite neighbours. A
  /// ghost has a component if and only if its owner has. `halo` must outlive this object.
  Components(HaloPlan& halo, const std::vector<Index>& sizes,
    const std::function<void(int local, const UnionFind& sets)>& unite);

  /// Each element's label.
  [[nodiscard]] const Local* labelsOn(int local) const
  {
    return subdomains_->address(labels_, local);
  }

  [[nodiscard]] Index partCount() const { return firstParts_.back(); }

  /// True for one part of each component, among the parts of all ranks.
  [[nodiscard]] bool isFirst(Index part) const { return isFirst_[part]; }

  /// For each part, the totals of its whole component. `counterOn(local)` returns a subdomain's
  /// Counter. Instantiate `SumComponents<Counter>` with HALVIX_LONE_KERNEL.
  template <class CounterOn>
  [[nodiscard]] auto totals(const CounterOn& counterOn) const
  {
    std::vector<typename decltype(counterOn(0))::Totals> byPart(partCount());
    sumInto(byPart.data(), counterOn);
    return byPart;
  }

  /// The same into the caller's memory. To count other items than the elements, give their labels.
  template <class Totals, class CounterOn>
  void sumInto(
    Totals* byPart, const CounterOn& counterOn, const PerSubdomain<Local>& itemLabels = {}) const
  {
    using Kernel = SumComponents<decltype(counterOn(0))>;
    for (int local = 0; local < subdomains_->size(); ++local)
    {
      Partition& partition = (*subdomains_)[local];
      const Buffer<Local>& labels = (itemLabels.empty() ? labels_ : itemLabels)[local];
      const Index elements = labels.size() - (itemLabels.empty() ? 1 : 0);
      const auto table =
        partition.allocateZeros<Totals>(firstParts_[local + 1] - firstParts_[local]);
      launch(partition, divideUp(elements, Kernel::chunkSize),
        Kernel{ counterOn(local), elements, partition.address(labels), partition.address(table) });
      partition.readInto(byPart + firstParts_[local], table);
    }
    std::vector<Totals> shared = subdomains_->ranks().concatenate(
      mapped(ownShared_, [&](const Shared& own) { return byPart[own.part]; }));
    for (std::size_t index = 0; index < shared.size(); ++index)
    {
      // This leaves a root as it is, since it precedes the rest of its component.
      std::exchange(shared[index], {}).addTo(shared[roots_[index]]);
    }
    for (const Shared& own : ownShared_)
    {
      byPart[own.part] = shared[own.root];
    }
  }

  [[nodiscard]] Index labelCount(int local) const
  {
    return firstParts_[local + 1] - firstParts_[local];
  }

  /// Gives each part the value of its whole component, in tables by label that stay on the devices.
  /// `merge(total, value)` adds one part's. A part that was merged gets `finish(total, own,
  /// isFirst)`.
  template <class T, class Merge, class Finish>
  void share(const PerSubdomain<T>& byLabel, const Merge& merge, const Finish& finish) const
  {
    PerSubdomain<Slot> labels;
    std::vector<T> own;
    for (int local = 0; local < subdomains_->size(); ++local)
    {
      Partition& partition = (*subdomains_)[local];
      labels.push_back(partition.copyOf(sharedLabelsOn(local)));
      const Buffer<T> packed = partition.allocate<T>(labels[local].size());
      moveItems(partition, packed.size(), bytesOf<T>, partition.address(byLabel[local]),
        partition.address(labels[local]),
        { reinterpret_cast<std::byte*>(partition.address(packed)) });
      own = joined<T>({ std::move(own), partition.read(packed) });
    }
    std::vector<T> shared = subdomains_->ranks().concatenate(own);
    for (std::size_t index = 0; index < shared.size(); ++index)
    {
      if (roots_[index] != static_cast<Local>(index))
      {
        merge(shared[roots_[index]], shared[index]);
      }
    }
    for (Index local = 0, first = 0; local < subdomains_->size(); first += labels[local++].size())
    {
      Partition& partition = (*subdomains_)[static_cast<int>(local)];
      const Buffer<T> packed = partition.tabulate(labels[local].size(),
        [&](Index at)
        {
          return finish(shared[ownShared_[first + at].root], own[first + at],
            isFirst(ownShared_[first + at].part));
        });
      moveItems(partition, packed.size(), bytesOf<T>, partition.address(packed), nullptr,
        { reinterpret_cast<std::byte*>(partition.address(byLabel[local])), nullptr, nowhere,
          partition.address(labels[local]) });
    }
  }

  template <class T, class Merge>
  void share(const PerSubdomain<T>& byLabel, const Merge& merge) const
  {
    share(byLabel, merge, [](const T& total, const T& /*own*/, bool /*isFirst*/) { return total; });
  }

  /// Frees the labels, once the caller has a copy.
  void dropLabels() { labels_.clear(); }

  /// For each subdomain, a table of `valueOf(part)` that kernels index by label.
  template <class ValueOf>
  [[nodiscard]] auto tabulate(const ValueOf& valueOf) const
  {
    const auto tableOn = [&](int local)
    {
      return (*subdomains_)[local].tabulate(firstParts_[local + 1] - firstParts_[local],
        [&](Index label) { return valueOf(firstParts_[local] + label); });
    };
    return tabulated(subdomains_->size(), tableOn);
  }

private:
  /// One of this rank's parts that a ghost joins to another, and its entry of roots_.
  struct Shared
  {
    Index part;
    Local root;
  };

  void join(HaloPlan& halo);
  [[nodiscard]] HALVIX_EXPORT std::vector<Slot> sharedLabelsOn(int local) const;

  const Subdomains* subdomains_;
  PerSubdomain<Local> labels_;
  std::vector<Index> firstParts_{ 0 };
  std::vector<bool> isFirst_;
  std::vector<Shared> ownShared_;

  /// For the shared parts of all ranks, in order: the first of them in the same component.
  std::vector<Local> roots_;
};

/// For each element, and one more so that a scan of `isRoot` ends with the number of roots.
struct MarkRoots
{
  UnionFind sets;
  Index elements;
  Local* isRoot;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    isRoot[at] = at < elements && sets.parents[at] == at;
  }
};

/// For each element: copies its root's label.
struct SpreadLabels
{
  UnionFind sets;
  Local* labels;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    if (const Local parent = atomic::load(sets.parents + at); parent != at)
    {
      labels[at] = parent == noComponent ? noComponent : labels[sets.rootOf(parent)];
    }
  }
};

} // namespace halvix
