// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Lists.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace halvix::benchmarks
{

/// The benchmark is named "scene/trial".
void add(const std::string& scene, const std::string& trial,
  const std::function<void(benchmark::State&)>& body);

/// Runs `update(step)` with steps that count down to 0, and reports their median.
void reportMedian(benchmark::State& state, int runs, const std::function<double(int)>& update);

template <class Work>
double secondsFor(const Work& work)
{
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace halvix::benchmarks
