// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Communicator.h"

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

class vtkMultiProcessController;

namespace halvix::filters
{

struct Failure
{
  bool aborted = false;
  std::string message;
};

/// The Communicator of one update, on VTK's controller. Its ranks fail together.
///
/// Every call starts with an agreement, which is a reduction that asks whether any rank has failed.
/// A rank that fails joins one agreement, wherever the others have got to, so none is left waiting.
///
/// A repeated halo exchange has no agreement. In its place each rank asks only its neighbours
/// whether they are heading for one. If any is, the rank heads there too, and so the news spreads
/// by one neighbour for each exchange.
class HALVIX_EXPORT ControllerCommunicator final : public Communicator
{
public:
  /// Without a controller, this process is alone.
  explicit ControllerCommunicator(vtkMultiProcessController* controller);

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  /// Runs `work` on every rank. If it throws on any, all return that failure.
  std::optional<Failure> together(const std::function<void()>& work);

  /// The rest may only be called from that work, by all ranks in the same order.
  std::vector<std::vector<std::byte>> allGather(const std::vector<std::byte>& own) override;
  void exchange(const std::vector<Message>& sends, const std::vector<Message>& receives) override;
  void exchangeWithNeighbors(
    const std::vector<Message>& sends, const std::vector<Message>& receives, bool isFirst) override;
  void restart() override { stopIfAnyFailed(true); }

private:
  /// The gravest failure of any rank, if there is one. If there is none, but another rank restarts,
  /// it throws Restarted.
  std::optional<Failure> agree(const std::optional<Failure>& own, bool restarts = false);

  void stopIfAnyFailed(bool restarts = false);

  /// Tells each neighbour whether this rank is heading for an agreement, and returns those that
  /// are.
  std::set<int> pollNeighbors(bool isHeadingForAgreement);

  /// Sends and receives, without the ranks that are `absent`.
  void transfer(const std::vector<Message>& sends, const std::vector<Message>& receives,
    const std::set<int>& absent = {});

  vtkMultiProcessController* controller_;

  /// The partners of all halo exchanges so far. Two ranks are in each other's set, or neither is.
  std::set<int> neighbors_;
  int rank_ = 0;
  int size_ = 1;
};

} // namespace halvix::filters
