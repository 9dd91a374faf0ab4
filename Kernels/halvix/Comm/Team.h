// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Collectives.h"
#include "halvix/Core/Execution.h"
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/GpuChoice.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Partition.h"

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <vector>

namespace halvix
{

/// The partitions that one algorithm instance works with, assigned round-robin to its devices, and
/// the data that the instance keeps on them between runs.
class Team
{
public:
  explicit Team(TeamShape shape);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  [[nodiscard]] const TeamShape& shape() const { return shape_; }
  [[nodiscard]] bool onHost() const { return shape_.gpus.empty(); }
  [[nodiscard]] int size() const { return shape_.partitions; }
  [[nodiscard]] Partition& operator[](int index) const { return *partitions_[index]; }
  [[nodiscard]] const std::vector<std::shared_ptr<Device>>& devices() const { return devices_; }

  /// The kind of host memory that results should be downloaded to.
  [[nodiscard]] Pages outputPages() const { return onHost() ? Pages::Ordinary : Pages::Locked; }

  /// Readies the partitions for a run that reports to `progress`.
  void beginRun(Progress& progress, const Execution& execution = {});
  void endRun() noexcept;

  /// Names the step that begins now and lasts until the next, for the Report and for NVTX.
  HALVIX_EXPORT void beginPhase(const char* name);

  /// What the Report of this run will warn of.
  [[nodiscard]] std::vector<std::string>& warnings() { return warnings_; }

  /// Adds warnings that are the same on all ranks, so that only rank 0 reports them.
  void warnOnFirstRank(const std::vector<std::string>& shared)
  {
    warnings_.insert(
      warnings_.end(), shared.begin(), ranks_.rank() == 0 ? shared.end() : shared.begin());
  }

  /// Whether kernels can fill the output where the caller wants it, and that is on a GPU.
  [[nodiscard]] bool outputsToGpu() const { return output_.onGpu() && !onHost(); }

  /// Allocates arrays for a DownloadQueue to fill. If it writes their final values, they go where
  /// the caller wants them, or else also into the cache. If not, they are in host memory.
  HALVIX_EXPORT void allocateOutput(const std::vector<Array*>& arrays, bool isFinal = true);

  /// Moves the arrays that the host has finished to the caller's GPU, if the output goes there.
  HALVIX_EXPORT void deliver(const std::vector<Array*>& arrays) const;

  /// Records what `work` queues on the GPUs. See Replay.
  [[nodiscard]] std::function<void(Index)> record(const std::function<void()>& work) const
  {
    return cuda::recordGraph(partitions_, work);
  }

  [[nodiscard]] const RunState& run() const { return run_; }
  [[nodiscard]] Progress& progress() const { return *run_.progress; }
  [[nodiscard]] const Collectives& ranks() const { return ranks_; }

  /// Calls `work` for all partitions, on several threads. No call may wait for another, since they
  /// may run in turn. The first failure stops the other calls, and is rethrown.
  HALVIX_EXPORT void forEach(const std::function<void(Partition&)>& work);

  /// Like forEach(), but a device's partitions take turns, so that each can use all of its memory.
  void forEachInTurn(const std::function<void(Partition&)>& work)
  {
    runOnThreads(static_cast<int>(devices_.size()), work);
  }

  /// What an earlier run has kept under `key`, or null if that is nothing or is of another type.
  /// Entries last until the input, the team, or this process's place among the ranks changes.
  template <class T>
  [[nodiscard]] std::shared_ptr<T> kept(Index key = 0) const
  {
    const auto entry = kept_.find(key);
    const auto* const value =
      entry == kept_.end() ? nullptr : std::any_cast<std::shared_ptr<T>>(&entry->second);
    return value ? *value : nullptr;
  }

  template <class T>
  void keep(std::shared_ptr<T> value, Index key = 0)
  {
    kept_[key] = std::move(value);
  }

  /// Returns the kept entry if `suits(entry)` holds on every rank. Otherwise it frees the entry,
  /// and keeps and returns the shared pointer that `build()` makes from the input. All ranks call
  /// this.
  template <class T, class Suits, class Build>
  std::shared_ptr<T> reuseOrBuild(const Suits& suits, const Build& build, Index key = 0)
  {
    if (std::shared_ptr<T> value = kept<T>(key); ranks_.all(value && suits(*value)))
    {
      return value;
    }
    kept_.erase(key);
    noteInputRead();
    keep<T>(build(), key);
    return kept<T>(key);
  }

  [[nodiscard]] bool keepsData() const { return !kept_.empty(); }

  /// An algorithm calls this if it reads the input although data was kept. See Report::reusedInput.
  void noteInputRead() { inputRead_ = true; }
  [[nodiscard]] bool inputWasRead() const { return inputRead_; }

  /// The most that any one device has held in this run.
  [[nodiscard]] Index peakDeviceBytes() const;

  /// Releases the kept data to the devices' pools.
  void forgetAll() { kept_.clear(); }

  /// Waits for all partitions, ignoring errors.
  void drain() noexcept;

  /// Evicts the last output from the cache, and returns the pools' idle memory to the system.
  void trim();

  /// Whether peer-to-peer copies were requested, but turned off because a test copy failed.
  [[nodiscard]] bool directCopyFailed() const { return directCopyFailed_; }

private:
  void assemble(bool copiesDirectly);
  bool peerCopiesWork();
  void endPhase() noexcept;

  /// Thread t takes partitions t, t + threads, and so on.
  HALVIX_EXPORT void runOnThreads(int threads, const std::function<void(Partition&)>& work);

  TeamShape shape_;
  RunState run_;
  Collectives ranks_;
  std::vector<std::shared_ptr<Device>> devices_;
  std::vector<std::unique_ptr<Partition>> partitions_;
  std::map<Index, std::any> kept_;
  std::vector<std::string> warnings_;
  bool inputRead_ = false;
  bool directCopyFailed_ = false;
  std::optional<Stopwatch> phase_;
  bool handsOver_ = false;
  Location output_;
};

} // namespace halvix
