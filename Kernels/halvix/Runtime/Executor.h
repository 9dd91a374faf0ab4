// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Team.h"
#include "halvix/Core/Errors.h"
#include "halvix/Device/IdleTimer.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace halvix
{

/// Runs one algorithm instance: picks the backend, holds the team, falls back and reports.
class Executor
{
public:
  /// Calls `driver` on another thread, and again if Auto's GPU fails, on this rank or another.
  Report run(
    const Execution& execution, const Workload& workload, const std::function<void(Team&)>& driver);

  /// Frees all that is held on devices.
  void release()
  {
    trimmer_.cancel();
    team_.reset();
  }

private:
  /// Why Auto is not using the GPU. It tries again once the input or the settings change.
  struct Fallback
  {
    std::string reason;
    std::uint64_t inputVersion;
    TeamShape request;
  };

  Report runAuto(
    const Execution& execution, const Workload& workload, const std::function<void(Team&)>& driver);
  Report runOn(Backend backend, const Execution& execution, const Workload& workload,
    const std::function<void(Team&)>& driver);
  Report attemptOn(Backend backend, const Execution& execution, const Workload& workload,
    const std::function<void(Team&)>& driver);

  HostPoolUser poolUser_;
  std::unique_ptr<Team> team_;
  std::uint64_t lastInputVersion_ = 0;
  /// The last run's rank, and its number of ranks.
  std::pair<int, int> lastPlace_{ 0, 1 };
  AutoPolicy policy_;
  std::optional<Fallback> fallback_;

  /// Between runs it trims the team from another thread, so it is destroyed before the team.
  IdleTimer trimmer_;
};

/// Partitions for data that stays on them from call to call, and so cannot fall back later.
struct LastingTeam
{
  std::unique_ptr<Team> team;
  Report report;
};

/// Auto takes the GPUs if it can use them.
LastingTeam makeLastingTeam(const Execution& execution, Index mostPartitions);

} // namespace halvix
