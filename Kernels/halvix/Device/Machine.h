// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <string>
#include <vector>

namespace halvix
{

struct Gpu
{
  int ordinal = 0;
  std::string name;

  /// The compute capability: 90 for 9.0.
  int architecture = 0;

  Index bytes = 0;

  /// The GPUs whose memory this one can access directly. Copies to others pass through the host.
  std::vector<int> peers;
};

/// The hardware and software that Halvix finds. The texts are for people, and may be reworded.
struct Machine
{
  /// The CUDA Toolkit and the architectures that the library was compiled for.
  std::string build;

  std::string cpu;

  /// Empty if there is no driver.
  std::string driver;

  std::vector<Gpu> gpus;
  std::string whyNoGpu;

  /// A driver is installed but does not work. Backend::Auto warns of this.
  bool gpuIsUnusable = false;
};

/// The library's version, such as "0.2.0".
HALVIX_EXPORT std::string version();

/// Starts no CUDA context, and reports a failing driver in the result.
HALVIX_EXPORT Machine describeMachine();

} // namespace halvix
