// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <benchmark/benchmark.h>

#include <functional>

namespace halvix::benchmarks
{

/// Counts what a GPU does during some work, in ms and bytes. Without CUPTI it counts nothing.
///
/// "halo bytes" and "halo copies" are between partitions. "kernels" is the time in which any kernel
/// runs, and "kernel NAME" that of one kind. "link" is the time of copies to or from the host, and
/// "busy" that of either. "calls" is the time of all the host's threads to launch all that and to
/// build graphs, and "call NAME" that in one of CUDA's functions.
void trace(const std::function<void()>& work, benchmark::UserCounters& counters);

} // namespace halvix::benchmarks
