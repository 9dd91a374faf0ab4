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
