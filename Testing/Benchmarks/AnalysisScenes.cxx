// SPDX-License-Identifier: BSD-3-Clause
#include "Harness.h"

#include "Support/Scans.h"
#include "Swarms.h"
#include "Trace.h"
#include "halvix/Neighbors/NearestNeighbors.h"
#include "halvix/Particles/ParticleClusters.h"
#include "halvix/Particles/ParticleSet.h"
#include "vtkHalvixClusters.h"
#include "vtkHalvixNeighbors.h"
#include "vtkHalvixParticlesToGrid.h"

#include <vtkCallbackCommand.h>
#include <vtkFloatArray.h>

namespace halvix::benchmarks
{
namespace
{

/// The radius that holds fifty of so many particles in the unit cube.
double radiusOfFifty(Index count)
{
  return std::cbrt(50 / (4 * M_PI / 3) / static_cast<double>(count));
}

double sumOf(vtkDataObject& output, const char* name)
{
  vtkDataArray& values = *output.GetAttributes(vtkDataObject::POINT)->GetArray(name);
  double sum = 0;
  for (Index point = 0; point < values.GetNumberOfTuples(); ++point)
  {
    sum += values.GetComponent(point, 0);
  }
  return sum;
}

Scene neighborScene(Index count)
{
  return { text("box ", count / million, " M, neighbours"),
    [=] { return repeatableSwarmOf(count); },
    []
    {
      auto filter = inPeriodicCube<vtkHalvixNeighbors>();
      filter->SetBins(50);
      return filter;
    },
    [=](vtkHalvixFilter& filter, int step) {
      vtkHalvixNeighbors::SafeDownCast(&filter)->SetRadius(
        radiusOfFifty(count) * (1 - 1e-3 * step));
    },
    [=](vtkDataObject& /*input*/, vtkDataObject& output, benchmark::UserCounters& counters)
    {
      counters["up"] = counters["down"] = 12 * static_cast<double>(count);
      counters["result"] = sumOf(output, "NeighborCount");
      return std::abs(counters["result"] / static_cast<double>(count) - 50) < 0.1;
    } };
}

Scene clusterScene(Index count)
{
  return { text("box ", count / million, " M, clusters"), [=] { return repeatableSwarmOf(count); },
    inPeriodicCube<vtkHalvixClusters>,
    [=](vtkHalvixFilter& filter, int step)
    {
      vtkHalvixClusters::SafeDownCast(&filter)->SetLinkingLength(
        0.7 / std::cbrt(count) * (1 - 1e-3 * step));
    },
    [=](vtkDataObject& /*input*/, vtkDataObject& output, benchmark::UserCounters& counters)
    {
      counters["result"] =
        output.GetAttributes(vtkDataObject::POINT)->GetArray("ClusterId")->GetRange()[1] + 1;
      counters["up"] = 12 * static_cast<double>(count);
      counters["down"] = 16 * static_cast<double>(count) + 40 * counters["result"];
      return counters["result"] > 0.3 * static_cast<double>(count);
    } };
}

/// The radii are spread evenly in their logarithm over a factor of 100, and reach as many samples
/// in all as "box 8 M onto 256^3" does.
Scene radiiScene()
{
  constexpr Index count = 8 * million;
  const auto input = []
  {
    Input swarm = repeatableSwarmOf(count);
    const double largest = 2.56 / 256 * std::cbrt(3 * std::log(100));
    const vtkNew<vtkFloatArray> radii;
    radii->SetName("Radii");
    for (Index particle = 0; particle < count; ++particle)
    {
      radii->InsertNextValue(
        static_cast<float>(largest * std::pow(0.01, test::noiseOf(6 * count + particle))));
    }
    swarm.data->GetAttributes(vtkDataObject::POINT)->AddArray(radii);
    return swarm;
  };
  const auto filter = []
  {
    auto made = inPeriodicCube<vtkHalvixParticlesToGrid>();
    made->SetDimensions(256, 256, 256);
    made->SetInputArrayToProcess(vtkHalvixParticlesToGrid::RADIUS_ARRAY, 0, 0,
      vtkDataObject::FIELD_ASSOCIATION_POINTS, "Radii");
    made->AllArraysOff();
    made->AddArray("Velocity");
    made->AddArray("Mass");
    made->AddObserver(vtkCommand::WarningEvent, vtkNew<vtkCallbackCommand>());
    return made;
  };
  return { "box 8 M onto 256^3, own radii", input, filter,
    [](vtkHalvixFilter& turned, int /*step*/) { turned.Modified(); },
    [](vtkDataObject& /*input*/, vtkDataObject& output, benchmark::UserCounters& counters)
    {
      counters["up"] = 32.0 * count;
      counters["down"] = 21 * std::pow(256, 3);
      return std::abs(sumOf(output, "Density") / std::pow(256, 3) / count - 1) < 0.1;
    } };
}

/// Times `work(execution, positions)`, from the GPU's memory to the GPU's memory. It returns a
/// report.
template <class Positions, class Work>
void addOnDevice(const std::string& name, const Positions& positionsOf, const Work& work)
{
  add(name, "device",
    [=](benchmark::State& state)
    {
      const std::vector<float> positions = positionsOf();
      const auto size = static_cast<Index>(positions.size());
      Execution execution;
      execution.backend = Backend::Cuda;
      execution.partitions = 1;
      ParticleSet holder(execution, {}, {});
      holder.load({ { size / 3, ArrayView::of(positions.data(), size), {}, {} } });
      ArrayView there = ArrayView::of(static_cast<const float*>(holder.block(0).positions), size);
      there.location.gpu = execution.output.gpu = holder.block(0).device;
      auto run = work(state.counters);
      Report report;
      const auto update = [&](int /*step*/)
      { return secondsFor([&] { report = run(execution, there); }); };
      update(0);
      reportMedian(state, 5, update);
      state.counters["peak"] = static_cast<double>(report.peakDeviceBytes);
      state.counters["points"] = static_cast<double>(size) / 3;
      trace([&] { update(0); }, state.counters);
    });
}

auto clustersAt(double length, bool isPeriodic)
{
  return [=](benchmark::UserCounters& counters)
  {
    return [=, &counters, algorithm = std::make_shared<ParticleClusters>()](
             const Execution& execution, const ArrayView& positions)
    {
      const ParticleDomain domain =
        isPeriodic ? ParticleDomain{ test::unitCube, { true, true, true } } : ParticleDomain{};
      const ClusterResult result = algorithm->run(
        execution, {}, { { positions.size / 3, positions, {}, {} } }, { domain, length });
      counters["result"] = static_cast<double>(result.masses.size);
      return result.report;
    };
  };
}

auto nearestForty()
{
  return [](benchmark::UserCounters& /*counters*/)
  {
    return [algorithm = std::make_shared<NearestNeighbors>()](
             const Execution& execution, const ArrayView& positions)
    { return algorithm->run(execution, positions, 40).report; };
  };
}

std::vector<float> flat(const test::Scan<float>& scan)
{
  return { scan.front().data(), scan.front().data() + 3 * scan.size() };
}

std::vector<float> noiseInCube(Index count)
{
  return test::sampled<float>(
    { { 3, count, 1 } }, [](const Place& at) { return test::noiseOf(3 * at[1] + at[0]); });
}

} // namespace

std::vector<Scene> analysisScenes()
{
  return { neighborScene(8 * million), clusterScene(8 * million), radiiScene() };
}

void addDeviceTrials()
{
  const auto sphere = [] { return flat(test::sphereScan<float>(10 * million)); };
  const auto clumps = [] { return flat(test::clusterScan<float>(10 * million)); };
  addOnDevice(
    "box 64 M, clusters", [] { return noiseInCube(64 * million); }, clustersAt(0.7 / 400, true));
  // The mean spacing in the core of the widest clump is 0.0054.
  addOnDevice("clusters 10 M, clusters", clumps, clustersAt(0.006, false));
  addOnDevice("sphere 10 M, 40 nearest", sphere, nearestForty());
  addOnDevice("clusters 10 M, 40 nearest", clumps, nearestForty());
}

} // namespace halvix::benchmarks
