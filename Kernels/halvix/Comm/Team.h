// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Collectives.h"
#include "halvix/Core/Execution.h"
#include "halvix/Device/GpuChoice.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Partition.h"
#include "halvix/Device/Phase.h"

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace halvix
{

/// The partitions that one algorithm instance works with, dealt round its devices, and the data
/// that it keeps on them between runs.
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
  [[nodiscard]] const std::vector<std::unique_ptr<Device>>& devices() const { return devices_; }

  /// The pages that results should arrive in.
  [[nodiscard]] Pages outputPages() const { return onHost() ? Pages::Ordinary : Pages::Locked; }

  /// Readies the partitions for a run that reports to `progress`.
  void beginRun(Progress& progress, Communicator* communicator, bool handsOver = false,
    const Handover* handedOver = nullptr);

  /// Offers an array that an DownloadQueue is yet to fill to the next algorithm, if the caller
  /// wants that.
  void handOver(const HostArray& array);

  [[nodiscard]] const RunState& run() const { return run_; }
  [[nodiscard]] Progress& progress() const { return *run_.progress; }
  [[nodiscard]] const Collectives& ranks() const { return ranks_; }

  /// Calls `work` for all partitions, on several threads, so it must not wait for another one's
  /// call. The first failure stops the others, and is rethrown.
  void forEach(const std::function<void(Partition&)>& work);

  /// The same, but a device's partitions take turns, so that each can have all of its memory.
  void forEachInTurn(const std::function<void(Partition&)>& work);

  /// What the algorithm keeps, made on first use. It lasts until the input or the team changes.
  template <class T>
  T& kept()
  {
    if (!kept_)
    {
      kept_ = std::make_shared<T>();
    }
    return *static_cast<T*>(kept_.get());
  }

  [[nodiscard]] bool keepsData() const { return kept_ != nullptr; }

  /// A driver says so if it reads the input although data was kept.
  void noteInputRead() { inputRead_ = true; }
  [[nodiscard]] bool inputWasRead() const { return inputRead_; }

  /// The most that any one device has held in this run.
  [[nodiscard]] Index peakDeviceBytes() const;

  /// Frees what is kept into the devices' pools.
  void forget() { kept_.reset(); }

  /// Waits for all partitions, ignoring errors.
  void drain() noexcept;

  /// Returns the pools' idle memory to the system.
  void trim();

  /// Whether direct copies between GPUs were asked for, and given up after a trial.
  [[nodiscard]] bool directCopyFailed() const { return directCopyFailed_; }

private:
  void assemble(bool copiesDirectly);
  bool copiesArrive();

  /// Thread t takes partitions t, t + threads, and so on.
  void spreadOver(int threads, const std::function<void(Partition&)>& work);

  TeamShape shape_;
  RunState run_;
  Collectives ranks_;
  std::vector<std::unique_ptr<Device>> devices_;
  std::vector<std::unique_ptr<Partition>> partitions_;
  std::shared_ptr<void> kept_;
  bool inputRead_ = false;
  bool directCopyFailed_ = false;

  /// Unknown until it is needed, since asking a GPU's driver is slow.
  std::optional<Index> roomToHandOver_ = 0;
};

} // namespace halvix
