// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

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

/// Where and how an algorithm runs. On one backend, none of it changes the result.
struct Execution
{
  /// Auto follows the variable HALVIX_BACKEND, or else takes the quicker. Cuda never falls back.
  Backend backend = Backend::Auto;

  /// GPU ordinals. Empty: this process's share of the visible ones.
  std::vector<int> devices;

  /// Pieces to split the work into, dealt round the devices. 0 chooses.
  int partitions = 0;

  /// Bytes that the algorithm may hold on each device. 0 follows what is free.
  Index memoryLimit = 0;

  /// Keep the input, and what was derived from it, on the device between runs.
  bool keepOnDevice = true;

  /// The caller's promise that runs with the same non-zero version have the very same input.
  std::uint64_t inputVersion = 0;

  /// This process's place among those that see the same GPUs, and name the same ones.
  int nodeRank = 0;
  int nodeRanks = 1;

  /// The most further processes that may use any one of its GPUs. Memory is left for them.
  int otherSharers = 0;

  /// Called on the caller's thread with the fraction done. Returning false aborts the run.
  std::function<bool(double)> progress;

  /// The ranks that share the problem, for an algorithm that spans them. Null: this one is alone.
  Communicator* communicator = nullptr;

  /// Leave the output on the GPUs too, for another algorithm, if there is room to spare.
  bool handsOver = false;

  /// From the report of the run that made the input. The caller promises that nothing has changed
  /// the input since, and that its maker is left alone during this run.
  std::weak_ptr<const Handover> handover;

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

  /// Why it ran on that backend, in a sentence.
  std::string reason;

  /// What the user should be told.
  std::vector<std::string> warnings;

  std::vector<PhaseTime> phases;

  /// Whether the input was still on the device from an earlier run.
  bool reusedInput = false;

  /// The most memory that was held on any one device.
  Index peakDeviceBytes = 0;

  /// What `handsOver` has left. It lasts until the algorithm runs again or is released.
  std::weak_ptr<const Handover> handover;

  /// Whether input came from a handover, and not from the host.
  bool tookOver = false;
};

} // namespace halvix
