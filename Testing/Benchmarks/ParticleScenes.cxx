// SPDX-License-Identifier: BSD-3-Clause
#include "Harness.h"
#include "Swarms.h"
#include "Trace.h"

#include "halvix/Particles/ParticleSet.h"
#include "vtkHalvixGhostExchange.h"
#include "vtkHalvixParticleGhosts.h"
#include "vtkHalvixParticlesToGrid.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>

#include <numeric>

namespace halvix::benchmarks
{
namespace
{

using Ghosts = vtkHalvixParticleGhosts;

constexpr double particleBytes = 36;
constexpr double ghostShare = 0.1;
constexpr Index usualCount = 64'000'000;

Input swarmOf(Index count, bool clustered = false)
{
  const auto swarm = std::make_shared<Swarm>(
    clustered ? test::clusteredSwarm<float>(count, 1) : test::uniformSwarm<float>(count, 1));
  return { test::polyDataOf(*swarm), swarm };
}

/// The width that gives cubic blocks that many ghosts for each owned particle.
double widthFor(int blocks, double share = ghostShare)
{
  return (std::cbrt(1 + share) - 1) / 2 / std::cbrt(blocks);
}

bool areAllThere(Index count, Index idSum, Index ghosts, double share)
{
  return idSum == count * (count - 1) / 2 &&
    (share == 0 ||
      std::abs(static_cast<double>(ghosts) / static_cast<double>(count) / share - 1) < 0.02);
}

Scene ghostScene(const std::string& name, Index count, int blocks, bool clustered = false)
{
  return { text(name, ", ", blocks, " blocks"), [=] { return swarmOf(count, clustered); },
    [=]
    {
      auto filter = inPeriodicCube<Ghosts>();
      filter->SetBlocksPerProcess(blocks);
      return filter;
    },
    [=](vtkHalvixFilter& filter, int step)
    { Ghosts::SafeDownCast(&filter)->SetGhostWidth(widthFor(blocks) * (1 - 1e-3 * step)); },
    [=](vtkDataObject& /*input*/, vtkDataObject& output, benchmark::UserCounters& counters)
    {
      Index idSum = 0;
      for (vtkDataSet* const block : vtkCompositeDataSet::GetDataSets(&output))
      {
        const auto owned =
          static_cast<Index>(block->GetFieldData()->GetArray("ParticleCounts")->GetTuple1(0));
        const auto* const ids =
          static_cast<const Index*>(block->GetPointData()->GetArray("Id")->GetVoidPointer(0));
        idSum = std::accumulate(ids, ids + owned, idSum);
      }
      const Index all = output.GetNumberOfElements(vtkDataObject::POINT);
      counters["up"] = static_cast<double>(count) * particleBytes;
      counters["down"] = static_cast<double>(all) * particleBytes;
      return areAllThere(count, idSum, all - count, clustered ? 0 : ghostShare);
    } };
}

Scene exchangeScene(const std::string& name, Index count)
{
  Scene scene = ghostScene(name, count, 8);
  scene.input = [making = scene]
  {
    const Input swarm = making.input();
    const vtkSmartPointer<vtkHalvixFilter> ghosts = making.filter();
    making.turn(*ghosts, 0);
    ghosts->SetBackendToCPU();
    ghosts->SetInputDataObject(swarm.data);
    ghosts->Update();
    return Input{ ghosts->GetOutputDataObject(0) };
  };
  scene.name = name + ", refreshed";
  scene.filter = vtkSmartPointer<vtkHalvixGhostExchange>::New;
  scene.turn = [](vtkHalvixFilter& /*filter*/, int /*step*/) {};
  scene.inspect = [ofGhosts = scene.inspect](
                    vtkDataObject& input, vtkDataObject& output, benchmark::UserCounters& counters)
  {
    const bool isRight = ofGhosts(input, output, counters);
    counters["up"] = counters["down"];
    return isRight;
  };
  return scene;
}

Scene gridScene(const std::string& name, Index count, int side)
{
  const double radius = 2.56 / side;
  const auto inspect =
    [=](vtkDataObject& /*input*/, vtkDataObject& output, benchmark::UserCounters& counters)
  {
    // No face is in reach of these samples, so the peer must agree.
    vtkDataArray& velocity = *output.GetAttributes(vtkDataObject::POINT)->GetArray("Velocity");
    for (Index place = 8; place < side - 8; place += 7)
    {
      counters["result"] += std::abs(velocity.GetComponent(place * (1 + side + side * side), 1));
    }
    counters["up"] = 28 * static_cast<double>(count);
    counters["down"] = 21 * std::pow(side, 3);
    return counters["result"] > 0;
  };
  return { text(name, " onto ", side, "^3"), [=] { return repeatableSwarmOf(count); },
    [=]
    {
      auto filter = inPeriodicCube<vtkHalvixParticlesToGrid>();
      filter->SetDimensions(side, side, side);
      return filter;
    },
    [=](vtkHalvixFilter& filter, int step)
    { vtkHalvixParticlesToGrid::SafeDownCast(&filter)->SetRadius(radius * (1 - 1e-3 * step)); },
    inspect, [=] { return contourAt(1.9 * static_cast<double>(count)); } };
}

/// Migrating and gathering from random order is the time. The other steps are counters.
void timeParticleSet(benchmark::State& state, int blocks, int partitions)
{
  static const Swarm swarm = test::uniformSwarm<float>(usualCount, 1);
  Execution execution;
  execution.backend = Backend::Cuda;
  execution.partitions = partitions;
  ParticleDistribution distribution;
  distribution.domain = { test::unitCube, { true, true, true } };
  distribution.decomposition = ParticleDistribution::Decomposition::Uniform;
  distribution.blocksPerProcess = blocks;
  ParticleSet set(execution, swarm.layout(), distribution);
  const auto timed = [&](const auto& work)
  {
    set.finish();
    return secondsFor([&] { work(), set.finish(); });
  };
  const auto step = [&] { set.migrate(), set.gatherGhosts(widthFor(blocks)); };
  const auto fromRandomOrder = [&](int /*step*/)
  {
    set.load({ swarm.source() });
    return timed(step);
  };
  const auto medianMilliseconds = [&](const auto& work)
  {
    std::vector<double> times(7);
    std::generate(times.begin(), times.end(), [&] { return 1e3 * timed(work); });
    return medianOf(times);
  };
  fromRandomOrder(0);
  reportMedian(state, 7, fromRandomOrder);
  state.counters["from their blocks"] = medianMilliseconds(step);
  state.counters["refresh"] = medianMilliseconds([&] { set.refreshGhosts(); });
  trace([&] { fromRandomOrder(0); }, state.counters);

  Index ghosts = 0;
  for (int block = 0; block < blocks; ++block)
  {
    ghosts += set.block(block).ghosts;
  }
  state.counters["up"] = usualCount * particleBytes;
  state.counters["peak"] = static_cast<double>(set.report().peakDeviceBytes);
  if (!areAllThere(
        usualCount, static_cast<Index>(set.reduce(Swarm::Id, Merge::Sum)[0]), ghosts, ghostShare))
  {
    state.SkipWithError("Particles or ghosts are missing.");
  }
}

} // namespace

std::vector<Scene> particleScenes()
{
  std::vector<Scene> scenes{ ghostScene("box 64 M", usualCount, 8),
    ghostScene("box 64 M", usualCount, 512), ghostScene("clusters 10 M", 10'000'000, 60, true),
    exchangeScene("box 8 M", 8'000'000), gridScene("box 8 M", 8'000'000, 256) };
  for (const int side : sidesForAuto)
  {
    const std::string name = text("box ", side, "^3");
    const Index count = Index{ side } * side * side;
    scenes.insert(scenes.end(),
      { ghostScene(name, count, 8), exchangeScene(name, count), gridScene(name, count, side) });
  }
  return scenes;
}

void addParticleSetTrials()
{
  for (const auto& [blocks, partitions] : { std::pair(8, 1), { 8, 8 }, { 512, 1 }, { 4096, 1 } })
  {
    add("ParticleSet", text(blocks, " blocks in ", partitions),
      [blocks = blocks, partitions = partitions](benchmark::State& state)
      { timeParticleSet(state, blocks, partitions); });
  }
}

} // namespace halvix::benchmarks
