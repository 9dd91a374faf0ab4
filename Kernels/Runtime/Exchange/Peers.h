#pragma once

#include "halvix/Runtime/Communicator.h"
#include "halvix/Runtime/Progress.h"

#include <algorithm>
#include <type_traits>
#include <vector>

namespace halvix
{

/// The ranks of a run, as its driver sees them. It carries each call over to the caller's thread,
/// the only one that MPI may be used on. By default a process is alone.
class Peers
{
public:
  Peers() = default;

  Peers(Communicator* communicator, Progress& progress)
    : communicator_(communicator && communicator->size() > 1 ? communicator : nullptr)
    , progress_(&progress)
    , rank_(communicator_ ? communicator_->rank() : 0)
    , size_(communicator_ ? communicator_->size() : 1)
  {
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool alone() const { return size_ == 1; }

  /// Every rank's values, by rank.
  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> gather(const std::vector<T>& own) const
  {
    static_assert(std::is_trivially_copyable_v<T>);
    if (alone())
    {
      return { own };
    }
    const auto* const first = reinterpret_cast<const std::byte*>(own.data());
    const std::vector<std::byte> sent(first, first + own.size() * sizeof(T));
    std::vector<std::vector<std::byte>> arrived;
    progress_->onCallerThread([&] { arrived = communicator_->allGather(sent); });
    std::vector<std::vector<T>> values;
    for (const std::vector<std::byte>& bytes : arrived)
    {
      values.emplace_back(bytes.size() / sizeof(T));
      std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::byte*>(values.back().data()));
    }
    return values;
  }

  /// The same, end to end.
  template <class T>
  [[nodiscard]] std::vector<T> concatenate(const std::vector<T>& own) const
  {
    std::vector<T> all;
    for (const std::vector<T>& values : gather(own))
    {
      all.insert(all.end(), values.begin(), values.end());
    }
    return all;
  }

  /// Merges the ranks' values in order, so that all get the same bits.
  template <class Value>
  [[nodiscard]] Value merge(const Value& own) const
  {
    Value total{};
    for (const Value& value : concatenate(std::vector<Value>{ own }))
    {
      total.merge(value);
    }
    return total;
  }

  /// Merges lists of one length, entry by entry. Each rank merges a slice, so that none gets all.
  template <class T, class Merged>
  [[nodiscard]] std::vector<T> combine(const std::vector<T>& own, const Merged& merged) const
  {
    std::vector<std::vector<T>> slices;
    slices.reserve(size_);
    for (int rank = 0; rank < size_; ++rank)
    {
      slices.emplace_back(
        own.begin() + own.size() * rank / size_, own.begin() + own.size() * (rank + 1) / size_);
    }
    slices = allToAll(slices);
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
    std::vector<Index> sizes;
    sizes.reserve(size_);
    for (const std::vector<T>& list : lists)
    {
      sizes.push_back(static_cast<Index>(list.size()));
    }
    const std::vector<std::vector<Index>> allSizes = gather(sizes);
    std::vector<std::vector<T>> arrived(size_);
    std::vector<Communicator::Message> sends;
    std::vector<Communicator::Message> receives;
    for (int rank = 0; rank < size_; ++rank)
    {
      if (rank != rank_)
      {
        arrived[rank].resize(allSizes[rank][rank_]);
        sends.push_back({ rank, const_cast<T*>(lists[rank].data()), sizes[rank] * bytesOf<T> });
        receives.push_back({ rank, arrived[rank].data(), allSizes[rank][rank_] * bytesOf<T> });
      }
    }
    for (auto* messages : { &sends, &receives })
    {
      messages->erase(std::remove_if(messages->begin(), messages->end(),
                        [](const Communicator::Message& message) { return message.bytes == 0; }),
        messages->end());
    }
    arrived[rank_] = lists[rank_];
    exchange(sends, receives);
    return arrived;
  }

  /// Whether it holds on every rank.
  [[nodiscard]] bool all(bool own) const
  {
    const std::vector<char> answers = concatenate(std::vector<char>{ static_cast<char>(own) });
    return std::find(answers.begin(), answers.end(), 0) == answers.end();
  }

  void exchange(const std::vector<Communicator::Message>& sends,
    const std::vector<Communicator::Message>& receives) const
  {
    if (!alone())
    {
      progress_->onCallerThread([&] { communicator_->exchange(sends, receives); });
    }
  }

  /// Returns when all ranks have got here.
  void meet() const { exchange({}, {}); }

private:
  Communicator* communicator_ = nullptr;
  Progress* progress_ = nullptr;
  int rank_ = 0;
  int size_ = 1;
};

} // namespace halvix
