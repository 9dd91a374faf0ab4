// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Runtime/Executor.h"

#include "halvix/Core/Choices.h"
#include "halvix/Core/FaultInjection.h"
#include "halvix/Device/Cache.h"
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/EarlyStart.h"
#include "halvix/Runtime/Algorithm.h"

#include <strings.h>

#include <atomic>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace halvix
{
namespace
{

/// The delay before an idle memory pool is trimmed. Regrowing the pool slows the next update, and a
/// user who is adjusting a parameter seldom pauses this long.
constexpr double idleSeconds = 5;

void validate(const Execution& execution)
{
  require(execution.partitions >= 0, "Partitions", execution.partitions,
    "a positive count, or 0 to choose");
  if (execution.memoryLimit < 0)
  {
    throw BadInput(text("MemoryLimit is ", execution.memoryLimit / MiB,
      " MiB. Give a positive size, or 0 to follow what is free."));
  }
  if (execution.nodeRank < 0 || execution.nodeRank >= execution.nodeRanks)
  {
    throw BadInput(text("nodeRank is ", execution.nodeRank, " of ", execution.nodeRanks,
      ". It must be at least 0 and less than nodeRanks."));
  }
  for (const int gpu : execution.devices)
  {
    if (gpu < 0)
    {
      throw BadInput(text("Devices holds ", gpu, ". GPUs are numbered from 0."));
    }
  }
}

Backend backendFromEnvironment()
{
  const char* name = std::getenv("HALVIX_BACKEND");
  if (!name || !*name || strcasecmp(name, "Auto") == 0)
  {
    return Backend::Auto;
  }
  if (strcasecmp(name, "CUDA") == 0)
  {
    return Backend::Cuda;
  }
  if (strcasecmp(name, "CPU") == 0)
  {
    return Backend::Cpu;
  }
  throw BadInput(text(
    "The variable HALVIX_BACKEND is \"", name, "\". Set it to Auto, CUDA or CPU, or unset it."));
}

Backend backendOf(const Execution& execution)
{
  validate(execution);
  return execution.backend == Backend::Auto ? backendFromEnvironment() : execution.backend;
}

void takeGpuOfArrays(Execution& execution, int inputGpu)
{
  for (const int gpu : { inputGpu, execution.output.gpu })
  {
    requireGpuOfArray(gpu);
    execution.devices =
      gpu != noGpu && execution.devices.empty() ? std::vector{ gpu } : execution.devices;
  }
}

std::string fallbackNote(const std::string& reason)
{
  return "; fell back from the GPU: " + reason;
}

std::string fallbackWarning(const std::string& reason)
{
  return "Running on the CPU instead of the GPU. " + reason;
}

Report describe(const Team& team, bool reusedInput)
{
  Report report;
  report.backend = team.onHost() ? Backend::Cpu : Backend::Cuda;
  report.partitions = team.size();
  report.reusedInput = reusedInput;
  report.handover =
    cache::holdsAnything(team.run().handover->scope) ? team.run().handover : nullptr;
  report.tookOver = team.run().tookOver;
  report.peakDeviceBytes = team.peakDeviceBytes();
  std::string names;
  for (const auto& device : team.devices())
  {
    names += (names.empty() ? "" : ", ") + device->name();
  }
  report.summary = text(team.onHost() ? "CPU" : "CUDA", " (", names, "), ", team.size(),
    team.size() == 1 ? " partition" : " partitions", reusedInput ? ", input kept" : "",
    report.tookOver ? ", input handed over" : "",
    team.directCopyFailed() ? "; copies pass through the host, since a direct one arrived wrong"
                            : "");
  return report;
}

/// Does a process's one-time set-up: the CUDA contexts and the staging buffers for uploads.
void warmUp(TeamShape shape)
{
  shape.partitions = static_cast<int>(shape.gpus.size());
  Progress progress;
  Team team(shape);
  team.beginRun(progress);
  team.forEach([](Partition& partition) { partition.copyOf(std::vector<std::byte>(64 * KiB)); });
}

std::pair<int, int> rankAndSizeOf(const Communicator* ranks)
{
  return ranks ? std::pair(ranks->rank(), ranks->size()) : std::pair(0, 1);
}

/// An unusable GPU affects every filter, so a process warns of it only once.
bool shouldWarnOf(const DeviceError& error)
{
  static std::atomic<bool> toldOfUnusableGpu{ false };
  return !dynamic_cast<const DeviceUnusable*>(&error) || !toldOfUnusableGpu.exchange(true);
}

} // namespace

LastingTeam makeLastingTeam(Execution execution, Index mostPartitions)
{
  takeGpuOfArrays(execution, noGpu);
  const Backend backend = backendOf(execution);
  const auto on = [&](Backend chosen)
  {
    const Workload endless{ { 0, std::numeric_limits<double>::infinity(), 0 }, mostPartitions };
    auto team = std::make_unique<Team>(shapeFor(chosen, execution, endless, HUGE_VAL));
    Report report = describe(*team, false);
    return LastingTeam{ std::move(team), std::move(report) };
  };
  if (backend != Backend::Auto)
  {
    return on(backend);
  }
  try
  {
    return on(Backend::Cuda);
  }
  catch (const NoDevice&)
  {
    return on(Backend::Cpu);
  }
  catch (const DeviceError& error)
  {
    LastingTeam made = on(Backend::Cpu);
    made.report.summary += fallbackNote(error.what());
    made.report.warnings = { fallbackWarning(error.what()) };
    return made;
  }
}

Report Executor::run(
  Execution execution, const Workload& workload, const std::function<void(Team&)>& driver)
{
  takeGpuOfArrays(execution, workload.inputGpu);
  trimmer_.cancel();
  // ParaView renders on the same GPU, so an idle filter returns its scratch memory. The timer
  // starts however the run ends, even after an abort.
  const std::shared_ptr<void> atEnd(nullptr,
    [this](void* /*unused*/)
    {
      if (team_ && !team_->onHost())
      {
        trimmer_.start(idleSeconds, [team = team_.get()] { team->trim(); });
      }
    });
  const Backend backend = backendOf(execution);
  if (backend == Backend::Auto)
  {
    return runAuto(execution, workload, driver);
  }
  Report report = runOn(backend, execution, workload, driver);
  report.reason = execution.backend == backend ? "Backend says so." : "HALVIX_BACKEND says so.";
  return report;
}

Report Executor::runAuto(
  const Execution& execution, const Workload& workload, const std::function<void(Team&)>& driver)
{
  AutoPolicy::Situation situation;
  situation.cudaStart = early_start::secondsLeft();
  situation.canStartEarly = early_start::isAllowedOnThisThread();
  situation.ranOnGpu = team_ && !team_->onHost();
  situation.inputRepeats = execution.keepsInput() && execution.inputVersion == lastInputVersion_;
  situation.inputOnGpu = !execution.handover.expired() ||
    (execution.datasetVersion != 0 && cache::holdsAnything(execution.datasetVersion)) ||
    (situation.inputRepeats && situation.ranOnGpu && team_->keepsData());

  const TeamShape request{ execution.devices, execution.partitions, execution.memoryLimit };
  const bool wouldFailAgain = fallback_ && execution.inputVersion != 0 &&
    fallback_->inputVersion == execution.inputVersion && fallback_->request == request;
  std::vector<std::string> warnings;
  std::string fallback = wouldFailAgain ? fallback_->reason : "";
  const AutoPolicy::Forecast forecast = policy_.forecast(workload.cost, situation);
  const bool hasArraysOnGpu = workload.inputGpu != noGpu || execution.output.onGpu();
  std::string reason = hasArraysOnGpu ? "The caller's arrays are on a GPU." : forecast.inWords();
  try
  {
    if (!wouldFailAgain && (forecast.prefersGpu() || hasArraysOnGpu || faults.autoTakesGpu))
    {
      Report report = runOn(Backend::Cuda, execution, workload, driver);
      report.reason = reason;
      fallback_.reset();
      return report;
    }
    if (forecast.repaysEarlyStart())
    {
      early_start::begin(
        [execution, workload] { warmUp(shapeFor(Backend::Cuda, execution, workload, HUGE_VAL)); });
    }
    if (!execution.devices.empty())
    {
      // Report a wrong ordinal now, instead of when the data first grows large enough for a GPU.
      chosenGpus(execution);
    }
  }
  catch (const NoDevice&)
  {
    // Having no GPU is normal, so there is no warning.
    reason = "There is no GPU.";
  }
  catch (const DeviceError& error)
  {
    if (execution.communicator)
    {
      execution.communicator->restart();
    }
    fallback = error.what();
    if (!fallback_ && shouldWarnOf(error))
    {
      warnings.push_back(fallbackWarning(fallback));
    }
    fallback_ = Fallback{ fallback, execution.inputVersion, request };
  }
  Report report = runOn(Backend::Cpu, execution, workload, driver);
  report.summary += fallback.empty() ? "" : fallbackNote(fallback);
  report.reason = fallback.empty() ? reason : fallback;
  report.warnings.insert(report.warnings.begin(), warnings.begin(), warnings.end());
  return report;
}

Report Executor::runOn(Backend backend, const Execution& execution, const Workload& workload,
  const std::function<void(Team&)>& driver)
{
  for (;;)
  {
    try
    {
      return attemptOn(backend, execution, workload, driver);
    }
    catch (const Restarted&)
    {
      // Another rank fell back to the CPU. Each rank does so at most once, so the loop ends.
    }
  }
}

Report Executor::attemptOn(Backend backend, const Execution& execution, const Workload& workload,
  const std::function<void(Team&)>& driver)
{
  const TeamShape shape = shapeFor(backend, execution, workload, policy_.expectedRuns());
  const bool keeps = execution.keepsInput();
  // The kept data includes parts of other ranks' input, so it is stale if the ranks change.
  const std::pair rankAndSize = rankAndSizeOf(execution.communicator);
  const bool sameRanks = std::exchange(lastRankAndSize_, rankAndSize) == rankAndSize;
  const bool sameInput = keeps && sameRanks && execution.inputVersion == lastInputVersion_;
  const bool sameTeam = team_ && team_->shape() == shape;
  lastInputVersion_ = execution.inputVersion;

  Progress progress;
  bool reusedInput = false;
  const Stopwatch stopwatch;
  const auto work = [&]
  {
    if (!sameTeam)
    {
      team_.reset();
      team_ = std::make_unique<Team>(shape);
      progress.phases().push_back({ "set up", stopwatch.seconds() });
    }
    // Select the GPU once, since doing so in each call would add much to the cost of a launch.
    const std::shared_ptr<void> selected =
      shape.gpus.empty() ? nullptr : cuda::select(shape.gpus[0]);
    team_->beginRun(progress, execution);
    const std::shared_ptr<void> atEnd(nullptr, [&](void* /*unused*/) { team_->endRun(); });
    if (!sameInput)
    {
      team_->forgetAll();
    }
    reusedInput = team_->keepsData();
    driver(*team_);
    reusedInput = reusedInput && !team_->inputWasRead();
    // No rank may return while another could still fall back to the CPU and restart the run.
    team_->ranks().barrier();
    if (!keeps)
    {
      team_->forgetAll();
    }
    if (!execution.keepOnDevice)
    {
      team_->trim();
    }
  };
  try
  {
    progress.supervise(execution.progress, work);
  }
  catch (const Aborted&)
  {
    // Drivers keep only complete data, so the next run can reuse it.
    if (sameInput && sameTeam)
    {
      // A pending copy must not write to memory that the next run has allocated.
      team_->drain();
    }
    else
    {
      team_.reset();
    }
    throw;
  }
  catch (...)
  {
    team_.reset();
    throw;
  }

  if (team_->onHost())
  {
    policy_.recordCpuRun(workload.cost, stopwatch.seconds());
  }
  else
  {
    policy_.recordGpuRun(workload.cost, !reusedInput && !team_->run().tookOver,
      sameTeam ? std::optional(stopwatch.seconds()) : std::nullopt);
  }
  Report report = describe(*team_, reusedInput);
  report.phases = progress.phases();
  report.warnings = team_->warnings();
  return report;
}

Algorithm::Algorithm()
  : executor_(std::make_unique<Executor>())
{
}

Algorithm::~Algorithm() = default;

void Algorithm::release()
{
  executor_->release();
}

} // namespace halvix
