// SPDX-License-Identifier: BSD-3-Clause
#include "Floors.h"
#include "Harness.h"
#include "Scene.h"

#include "halvix/Device/Parallel.h"

#include <vtkSMPTools.h>

#include <cstring>

namespace halvix::benchmarks
{
namespace
{

/// Each moves 1 GiB, but for the sweeps.
void addCeilings()
{
  constexpr Index bytes = 1024 * MiB;
  const auto ceiling = [](const char* name, const std::function<double(char*)>& seconds)
  {
    add("ceilings", name,
      [=](benchmark::State& state)
      {
        std::vector<char> memory(bytes, 1);
        reportMedian(state, 5, [&](int /*step*/) { return seconds(memory.data()); });
      });
  };
  ceiling("host",
    [](char* memory)
    {
      const auto copy = [&](Index begin, Index end)
      { std::memcpy(memory + bytes / 2 + begin, memory + begin, end - begin); };
      return secondsFor([&] { parallelFor(bytes / 2, divideUp(bytes / 2, hostThreads()), copy); });
    });
#if HALVIX_WITH_CUDA
  ceiling("up", [](char* memory) { return floors::stagedUpload(memory, bytes); });
  ceiling("down", [](char* /*memory*/) { return floors::download(bytes); });
  ceiling("device", [](char* /*memory*/) { return floors::deviceCopy(bytes) / 2; });
  ceiling("float sweep", [](char* /*memory*/) { return floors::plainSweep<float>(8192); });
  ceiling("double sweep", [](char* /*memory*/) { return floors::plainSweep<double>(8192); });
#endif
}

} // namespace
} // namespace halvix::benchmarks

int main(int argc, char** argv)
{
  using namespace halvix::benchmarks;
  benchmark::Initialize(&argc, argv);
  if (!vtkSMPTools::SetBackend("STDThread"))
  {
    return 1;
  }
  addCeilings();
  for (const auto& scenes : { contourScenes(), meshScenes(), smootherScenes(), relaxationScenes(),
         particleScenes(), surfaceScenes(), labelScenes(), fieldScenes(), analysisScenes() })
  {
    std::for_each(scenes.begin(), scenes.end(), addTrials);
  }
  addJobTrials();
  addParticleSetTrials();
  addDeviceTrials();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}
