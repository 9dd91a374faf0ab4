// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace halvix
{

class Communicator;
class Handover;

enum class Backend
{
  Auto,
  Cuda,
  Cpu
};

/// Where and how an algorithm runs. For a given backend, no setting here changes the result.
struct Execution
{
  /// Auto follows the variable HALVIX_BACKEND, or else picks the faster backend. Cuda never falls
  /// back to the CPU.
  Backend backend = Backend::Auto;

  /// GPU ordinals. If empty, the visible GPUs are divided among the node's ranks.
  std::vector<int> devices;

  /// The number of parts of the work, which go to the devices round-robin. 0 is automatic.
  int partitions = 0;

  /// Bytes that the algorithm may hold on each device. With 0, the free memory is the limit.
  Index memoryLimit = 0;

  /// Keep the input, and what was derived from it, on the device between runs.
  bool keepOnDevice = true;

  /// The caller's promise that runs with the same non-zero version have the very same input.
  std::uint64_t inputVersion = 0;

  /// This process's rank among the processes that see and select the same GPUs, and their number.
  int nodeRank = 0;
  int nodeRanks = 1;

  /// The largest number of other processes, beyond `nodeRanks`, that may use any one of this
  /// process's GPUs. Memory is left for them.
  int otherSharers = 0;

  /// Called on the caller's thread with the fraction done. Returning false aborts the run.
  std::function<bool(double)> progress;

  /// The ranks that solve the problem together, for a distributed algorithm. Null for one process.
  Communicator* communicator = nullptr;

  /// Leave a copy of the output in the GPUs' cache, for another algorithm, if there is room.
  bool handsOver = false;

  /// Report::handover of the run that produced the input. The caller promises that the input has
  /// not changed since.
  std::weak_ptr<const Handover> handover;

  /// Where the output's arrays go. With an input or an output on a GPU, Auto takes that GPU.
  Location output{};

  /// Runs share cached copies of arrays (see ArrayView::version) only if they agree in this number.
  std::uint64_t datasetVersion = 0;

  /// Whether a later run could use what this one leaves on the devices.
  [[nodiscard]] bool keepsInput() const { return keepOnDevice && inputVersion != 0; }
};

struct PhaseTime
{
  std::string name;
  double seconds = 0;
};

/// How a run went.
struct Report
{
  Backend backend = Backend::Cpu;
  int partitions = 0;

  /// "CUDA" or "CPU", then the devices, the partitions and, after a fallback, its reason.
  std::string summary;

  /// Why the run used that backend, in a sentence.
  std::string reason;

  /// What the user should be told.
  std::vector<std::string> warnings;

  std::vector<PhaseTime> phases;

  /// Whether the input was still on the device from an earlier run.
  bool reusedInput = false;

  /// The most memory that was held on any one device.
  Index peakDeviceBytes = 0;

  /// The output that Execution::handsOver left on the GPUs. It expires when the algorithm runs
  /// again or is released.
  std::weak_ptr<const Handover> handover;

  /// Whether input came from another algorithm's copy on a GPU, and not from the host.
  bool tookOver = false;
};

} // namespace halvix
