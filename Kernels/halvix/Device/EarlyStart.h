// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <functional>

/// Starts CUDA on a background thread, while updates run on the CPU.
namespace halvix::early_start
{

/// True on the main thread, which alone is sure to notice an exit before CUDA's exit handlers run.
bool isAllowedOnThisThread();

/// Only a process's first call does anything. Errors are left for the first real use to find.
void begin(std::function<void()> start);

/// The expected wait for CUDA's start if a GPU were used now, or else 0. Makes no CUDA call.
double secondsLeft();

} // namespace halvix::early_start
