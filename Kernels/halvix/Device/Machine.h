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

  /// The GPUs whose memory it reaches directly. Copies to the others pass through the host.
  std::vector<int> peers;
};

/// What Halvix sees. The texts are for people, and their wording may change.
struct Machine
{
  /// The CUDA Toolkit and the architectures that the library was compiled for.
  std::string build;

  std::string cpu;

  /// Empty if there is none.
  std::string driver;

  std::vector<Gpu> gpus;
  std::string whyNoGpu;

  /// There is a driver that should work and does not, which makes Auto warn.
  bool gpuIsUnusable = false;
};

/// The library's, such as "0.2.0".
HALVIX_EXPORT std::string version();

/// Starts no CUDA context, and reports a failing driver in the result.
HALVIX_EXPORT Machine describeMachine();

} // namespace halvix
