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

/// Runs one algorithm instance: picks the backend, owns the Team, handles fallback and reports.
class Executor
{
public:
  /// Calls `driver`, the algorithm's host code, on another thread. If a GPU that Auto chose fails
  /// on any rank, all ranks call `driver` again.
  HALVIX_EXPORT Report run(
    Execution execution, const Workload& workload, const std::function<void(Team&)>& driver);

  /// Frees all that is held on devices.
  void release()
  {
    trimmer_.cancel();
    team_.reset();
  }

private:
  /// Why Auto is not using the GPU. Auto retries the GPU once the input or the settings change.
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
  std::pair<int, int> lastRankAndSize_{ 0, 1 };
  AutoPolicy policy_;
  std::optional<Fallback> fallback_;

  /// Trims `team_` from another thread between runs. It is declared last, to be destroyed first.
  IdleTimer trimmer_;
};

/// A Team whose data stays on its devices between calls, so it cannot fall back to the CPU later.
struct LastingTeam
{
  std::unique_ptr<Team> team;
  Report report;
};

/// With Backend::Auto, the team uses the GPUs whenever they are usable.
LastingTeam makeLastingTeam(Execution execution, Index mostPartitions);

} // namespace halvix
