#include "Harness.h"

#include <vtkLogger.h>
#include <vtkSMPTools.h>

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <map>

namespace halvix::benchmarks
{

void add(
  const std::string& scene, const char* what, const std::function<void(benchmark::State&)>& body)
{
  benchmark::RegisterBenchmark((scene + "/" + what).c_str(), body)
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);
}

void* staged(const std::string& scene, const std::function<std::shared_ptr<void>()>& make)
{
  static std::pair<std::string, std::shared_ptr<void>> current;
  if (current.first != scene)
  {
    current = {};
    current = { scene, make() };
  }
  return current.second.get();
}

bool hostHas(double bytes)
{
  return bytes <= static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

double secondsToUpdate(vtkAlgorithm& filter)
{
  const auto start = std::chrono::steady_clock::now();
  filter.Update();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void reportMedian(benchmark::State& state, int runs, const std::function<double(int)>& update)
{
  std::vector<double> seconds;
  for (int step = runs - 1; step >= 0; --step)
  {
    seconds.push_back(update(step));
  }
  std::sort(seconds.begin(), seconds.end());
  while (state.KeepRunning())
  {
    state.SetIterationTime(seconds[seconds.size() / 2]);
  }
  state.counters["least_ms"] = 1e3 * seconds.front();
  state.counters["most_ms"] = 1e3 * seconds.back();
}

} // namespace halvix::benchmarks

int main(int argc, char** argv)
{
  benchmark::Initialize(&argc, argv);
  const auto given = [&](const std::string& flag)
  { return std::count(argv, argv + argc, flag) > 0; };
  // Asking CUDA whether there is a GPU would take part of its start out of the first update.
  const bool withGpu = !given("--cpu-only");
  if (given("--phases"))
  {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_TRACE);
  }
  if (!vtkSMPTools::SetBackend("STDThread"))
  {
    return 1;
  }
  using namespace halvix::benchmarks;
  const std::map<std::string, void (*)(bool)> filters{ { "contour", addContourBenchmarks },
    { "particles", addParticleBenchmarks }, { "relaxation", addRelaxationBenchmarks } };
  const bool anyNamed = std::any_of(
    filters.begin(), filters.end(), [&](const auto& filter) { return given(filter.first); });
  for (const auto& [name, addBenchmarks] : filters)
  {
    if (given(name) || !anyNamed)
    {
      addBenchmarks(withGpu);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}
