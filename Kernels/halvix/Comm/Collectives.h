// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Communicator.h"
#include "halvix/Core/Progress.h"
#include "halvix/Primitives/Lists.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

namespace halvix
{

/// Typed operations among the ranks of a Communicator. All ranks make the same calls in the same
/// order. Without a communicator, the process is alone.
class Collectives
{
public:
  Collectives() = default;

  /// An algorithm runs on a worker thread, but MPI may only be used on the thread that started the
  /// run. So if `progress` is given, it forwards each call to that thread.
  explicit Collectives(Communicator* communicator, Progress* progress = nullptr)
    : communicator_(communicator && communicator->size() > 1 ? communicator : nullptr)
    , progress_(progress)
    , rank_(communicator_ ? communicator_->rank() : 0)
    , size_(communicator_ ? communicator_->size() : 1)
  {
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool alone() const { return size_ == 1; }

  /// Every rank's list, by rank.
  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> allGather(const std::vector<T>& own) const
  {
    return gatherLists(own);
  }

  /// Every rank's value, by rank.
  template <class T>
  [[nodiscard]] std::vector<T> allGather(const T& own) const
  {
    return concatenate(std::vector<T>{ own });
  }

  [[nodiscard]] std::vector<std::string> allGather(const std::string& own) const
  {
    return gatherLists(own);
  }

  /// Every rank's list, end to end.
  template <class T>
  [[nodiscard]] std::vector<T> concatenate(const std::vector<T>& own) const
  {
    return alone() ? own : joined(allGather(own));
  }

  /// Merges the ranks' values in rank order with Value::merge, so that all ranks get the same bits.
  template <class Value>
  [[nodiscard]] Value allReduce(const Value& own) const
  {
    Value total{};
    for (const Value& value : allGather(own))
    {
      total.merge(value);
    }
    return total;
  }

  /// Merges lists of equal length, entry by entry. Each rank merges one slice, so that no rank has
  /// to hold all the lists.
  template <class T, class Merged>
  [[nodiscard]] std::vector<T> allReduce(const std::vector<T>& own, const Merged& merged) const
  {
    const auto cut = [&](int rank) { return own.begin() + own.size() * rank / size_; };
    auto slices = allToAll(
      tabulated(size_, [&](int rank) { return std::vector<T>(cut(rank), cut(rank + 1)); }));
    for (int rank = 1; rank < size_; ++rank)
    {
      std::transform(
        slices[0].begin(), slices[0].end(), slices[rank].begin(), slices[0].begin(), merged);
    }
    return concatenate(slices[0]);
  }

  /// Sends a list to each rank, and returns the one that each sent here.
  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> allToAll(const std::vector<std::vector<T>>& lists) const
  {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto sizes =
      mapped(lists, [](const auto& list) { return static_cast<Index>(list.size()); });
    const std::vector<std::vector<Index>> allSizes = allGather(sizes);
    std::vector<std::vector<T>> arrived(size_);
    std::vector<Communicator::Message> sends;
    std::vector<Communicator::Message> receives;
    for (int rank = 0; rank < size_; ++rank)
    {
      if (rank != rank_ && sizes[rank] > 0)
      {
        sends.push_back({ rank, const_cast<T*>(lists[rank].data()), sizes[rank] * bytesOf<T> });
      }
      if (const Index size = allSizes[rank][rank_]; rank != rank_ && size > 0)
      {
        arrived[rank].resize(size);
        receives.push_back({ rank, arrived[rank].data(), size * bytesOf<T> });
      }
    }
    arrived[rank_] = lists[rank_];
    exchange(sends, receives);
    return arrived;
  }

  /// The largest of each entry, for short lists of one length.
  [[nodiscard]] std::vector<Index> maximum(std::vector<Index> own) const
  {
    for (const std::vector<Index>& other : allGather(own))
    {
      std::transform(own.begin(), own.end(), other.begin(), own.begin(),
        [](Index left, Index right) { return std::max(left, right); });
    }
    return own;
  }

  [[nodiscard]] Index sum(Index own) const
  {
    const std::vector<Index> all = allGather(own);
    return std::accumulate(all.begin(), all.end(), Index{});
  }

  /// Whether a condition holds on some rank, or on every rank.
  [[nodiscard]] bool any(bool own) const { return sum(own) > 0; }
  [[nodiscard]] bool all(bool own) const { return !any(!own); }

  /// Whether some rank has data, but no rank has the part of it that an algorithm needs.
  [[nodiscard]] bool allLack(bool hasData, bool hasWhatIsNeeded) const
  {
    const std::vector<Index> anywhere = maximum({ hasData, hasWhatIsNeeded });
    return anywhere[0] > anywhere[1];
  }

  void exchange(const std::vector<Communicator::Message>& sends,
    const std::vector<Communicator::Message>& receives) const
  {
    onCallerThread([&] { communicator_->exchange(sends, receives); });
  }

  void exchangeWithNeighbors(const std::vector<Communicator::Message>& sends,
    const std::vector<Communicator::Message>& receives, bool isFirst) const
  {
    onCallerThread([&] { communicator_->exchangeWithNeighbors(sends, receives, isFirst); });
  }

  /// Returns when all ranks have got here.
  void barrier() const { exchange({}, {}); }

private:
  /// Does nothing if the process is alone.
  void onCallerThread(const std::function<void()>& call) const
  {
    if (!alone())
    {
      progress_ ? progress_->onCallerThread(call) : call();
    }
  }

  template <class List, class T = typename List::value_type>
  [[nodiscard]] std::vector<List> gatherLists(const List& own) const
  {
    static_assert(std::is_trivially_copyable_v<T>);
    if (alone())
    {
      return { own };
    }
    const auto* const first = reinterpret_cast<const std::byte*>(own.data());
    const std::vector<std::byte> sent(first, first + own.size() * sizeof(T));
    std::vector<std::vector<std::byte>> arrived;
    onCallerThread([&] { arrived = communicator_->allGather(sent); });
    std::vector<List> lists;
    for (const std::vector<std::byte>& bytes : arrived)
    {
      lists.emplace_back().resize(bytes.size() / sizeof(T));
      std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::byte*>(lists.back().data()));
    }
    return lists;
  }

  Communicator* communicator_ = nullptr;
  Progress* progress_ = nullptr;
  int rank_ = 0;
  int size_ = 1;
};

} // namespace halvix
