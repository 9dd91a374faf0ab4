#pragma once

#include <functional>

/// Starts CUDA on a thread of its own, while the CPU does the updates.
namespace halvix::early_start
{

/// Only a process's first call does anything. Errors are left for the first real use to find.
void begin(std::function<void()> start);

/// Whether using a GPU now would not wait for CUDA's start. Makes no CUDA call.
bool isOver();

} // namespace halvix::early_start
