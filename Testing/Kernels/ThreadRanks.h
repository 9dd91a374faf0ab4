// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Communicator.h"
#include "halvix/Core/Execution.h"

#include <gtest/gtest.h>

#include <condition_variable>
#include <cstring>
#include <functional>
#include <mutex>
#include <thread>

namespace halvix::test
{

/// Ranks as threads of one process, so that Kernels can be tested across ranks without MPI.
class ThreadRanks
{
public:
  /// Calls `work` for each rank. If it throws on one, the calls of the others throw Aborted.
  static void run(int ranks, const std::function<void(Communicator&)>& work)
  {
    ThreadRanks world(ranks);
    std::vector<std::thread> threads;
    threads.reserve(ranks);
    for (int rank = 0; rank < ranks; ++rank)
    {
      threads.emplace_back([&, rank] { world.runRank(rank, work); });
    }
    for (std::thread& thread : threads)
    {
      thread.join();
    }
    if (world.failure_)
    {
      std::rethrow_exception(world.failure_);
    }
  }

private:
  /// What a rank brings to a call.
  struct Offer
  {
    std::vector<std::pair<int, std::vector<std::byte>>> parcels;
    bool restarts = false;
  };

  class Rank final : public Communicator
  {
  public:
    Rank(ThreadRanks& world, int rank)
      : world_(world)
      , rank_(rank)
    {
    }

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return static_cast<int>(world_.offers_.size()); }

    std::vector<std::vector<std::byte>> allGather(const std::vector<std::byte>& own) override
    {
      std::vector<std::vector<std::byte>> all;
      for (const Offer& offer : meet({ { { -1, own } } }))
      {
        all.push_back(offer.parcels.at(0).second);
      }
      return all;
    }

    void exchange(const std::vector<Message>& sends, const std::vector<Message>& receives) override
    {
      Offer own;
      for (const Message& message : sends)
      {
        const auto* const first = static_cast<const std::byte*>(message.data);
        own.parcels.emplace_back(message.rank, std::vector(first, first + message.bytes));
      }
      std::vector<Offer> offers = meet(std::move(own));
      for (const Message& message : receives)
      {
        auto& parcels = offers[message.rank].parcels;
        const auto parcel = std::find_if(
          parcels.begin(), parcels.end(), [&](const auto& sent) { return sent.first == rank_; });
        ASSERT_TRUE(parcel != parcels.end() && Index(parcel->second.size()) == message.bytes);
        std::memcpy(message.data, parcel->second.data(), message.bytes);
        parcels.erase(parcel);
      }
    }

    void restart() override { meet({ {}, true }); }

  private:
    std::vector<Offer> meet(Offer own)
    {
      EXPECT_EQ(std::this_thread::get_id(), thread_) << "MPI allows only the caller's thread.";
      return world_.meet(rank_, std::move(own));
    }

    ThreadRanks& world_;
    int rank_;
    std::thread::id thread_ = std::this_thread::get_id();
  };

  explicit ThreadRanks(int ranks)
    : offers_(ranks)
  {
  }

  void runRank(int rank, const std::function<void(Communicator&)>& work)
  {
    try
    {
      Rank communicator(*this, rank);
      work(communicator);
    }
    catch (...)
    {
      const std::lock_guard lock(mutex_);
      failure_ = failure_ ? failure_ : std::current_exception();
      changed_.notify_all();
    }
  }

  std::vector<Offer> meet(int rank, Offer own)
  {
    std::unique_lock lock(mutex_);
    const bool restarts = own.restarts;
    const Index meeting = meetings_;
    offers_[rank] = std::move(own);
    if (++arrived_ == offers_.size())
    {
      arrived_ = 0;
      agreed_ = offers_;
      ++meetings_;
      changed_.notify_all();
    }
    changed_.wait(lock, [&] { return meetings_ != meeting || failure_; });
    if (meetings_ == meeting)
    {
      throw Aborted();
    }
    if (!restarts && std::any_of(agreed_.begin(), agreed_.end(), std::mem_fn(&Offer::restarts)))
    {
      throw Restarted();
    }
    return agreed_;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Offer> offers_;
  std::vector<Offer> agreed_;
  std::size_t arrived_ = 0;
  Index meetings_ = 0;
  std::exception_ptr failure_;
};

/// Calls `work(execution, rank)` on each rank, with its communicator in the execution.
inline void onRanks(
  int ranks, const Execution& execution, const std::function<void(Execution, int)>& work)
{
  ThreadRanks::run(ranks,
    [&](Communicator& communicator)
    {
      Execution own = execution;
      own.communicator = &communicator;
      work(own, communicator.rank());
    });
}

/// The same, for work that returns a list. They are joined in the ranks' order.
template <class Work>
auto fromRanks(int ranks, const Execution& execution, const Work& work)
{
  std::vector<decltype(work(execution, 0))> lists(ranks);
  onRanks(ranks, execution, [&](const Execution& own, int rank) { lists[rank] = work(own, rank); });
  for (int rank = 1; rank < ranks; ++rank)
  {
    lists[0].insert(lists[0].end(), lists[rank].begin(), lists[rank].end());
  }
  return lists[0];
}

} // namespace halvix::test
