// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Communicator.h"

#include <functional>
#include <optional>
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

/// The processes that run one update together.
///
/// Every exchange starts by asking whether any rank has failed. A rank that fails answers that
/// question once, wherever the others have got to, so none is left waiting.
class ControllerCommunicator final : public Communicator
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
  void restart() override;

private:
  /// The gravest failure of any rank, if there is one. If there is none, but another rank restarts,
  /// it throws Restarted.
  std::optional<Failure> agree(const std::optional<Failure>& own, bool restarts = false);

  void stopIfAnyFailed(bool restarts = false);

  vtkMultiProcessController* controller_;
  int rank_ = 0;
  int size_ = 1;
};

} // namespace halvix::filters
