// SPDX-License-Identifier: BSD-3-Clause
#include "Harness.h"

#include <algorithm>

namespace halvix::benchmarks
{

void add(const std::string& scene, const std::string& trial,
  const std::function<void(benchmark::State&)>& body)
{
  benchmark::RegisterBenchmark((scene + "/" + trial).c_str(), body)
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);
}

void reportMedian(benchmark::State& state, int runs, const std::function<double(int)>& update)
{
  std::vector<double> seconds;
  for (int step = runs - 1; step >= 0; --step)
  {
    seconds.push_back(update(step));
  }
  while (state.KeepRunning())
  {
    state.SetIterationTime(medianOf(seconds));
  }
}

} // namespace halvix::benchmarks
