// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <functional>

/// Starts CUDA on a thread of its own, while the CPU does the updates.
namespace halvix::early_start
{

/// Only the main thread is sure to see the process's end before CUDA's exit handlers do.
bool isAllowedOnThisThread();

/// Only a process's first call does anything. Errors are left for the first real use to find.
void begin(std::function<void()> start);

/// How long using a GPU now is expected to wait for CUDA's start: 0 once that is over. Makes no
/// CUDA call.
double secondsLeft();

} // namespace halvix::early_start
