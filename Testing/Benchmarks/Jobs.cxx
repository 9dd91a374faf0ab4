// SPDX-License-Identifier: BSD-3-Clause
// The whole jobs that take more than one filter, or a table, from host memory to their result.
#include "Gyroid.h"
#include "Harness.h"
#include "Support/ScanDatasets.h"
#include "Swarms.h"
#include "Trace.h"

#include "vtkHalvixClusters.h"
#include "vtkHalvixDecimate.h"
#include "vtkHalvixDenoise.h"
#include "vtkHalvixGradient.h"
#include "vtkHalvixOutliers.h"
#include "vtkHalvixPointNormals.h"
#include "vtkHalvixSmoothSurface.h"
#include "vtkHalvixSurfaceParts.h"

#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkTable.h>

#include <numeric>

namespace halvix::benchmarks
{
namespace
{

/// Filters in a row on the GPU. Each one's ms in the last run are a counter.
class Chain
{
public:
  Chain(benchmark::State& state, std::vector<vtkSmartPointer<vtkHalvixFilter>> filters)
    : state_(state)
    , filters_(std::move(filters))
  {
    for (std::size_t link = 0; link < filters_.size(); ++link)
    {
      filters_[link]->SetBackendToCUDA();
      if (link > 0)
      {
        filters_[link]->SetInputConnection(filters_[link - 1]->GetOutputPort());
      }
    }
  }

  /// A run takes each of the inputs in turn, and reads the first anew. `note` follows each.
  void time(
    const std::vector<vtkSmartPointer<vtkDataObject>>& inputs,
    const std::function<void(std::size_t)>& note = [](std::size_t) {}) const
  {
    const auto run = [&](int /*step*/)
    {
      double total = 0;
      filters_[0]->Modified();
      for (std::size_t input = 0; input < inputs.size(); ++input)
      {
        filters_[0]->SetInputDataObject(inputs[input]);
        for (const auto& filter : filters_)
        {
          const double seconds = secondsFor([&] { filter->Update(); });
          benchmark::Counter& own = state_.counters[filter->GetClassName()];
          own = (input > 0 ? own.value : 0) + 1e3 * seconds;
          total += seconds;
        }
        note(input);
      }
      return total;
    };
    state_.counters["first"] = 1e3 * run(0);
    reportMedian(state_, 5, run);
    const benchmark::UserCounters steps = state_.counters;
    trace([&] { run(0); }, state_.counters);
    for (const auto& [name, untraced] : steps)
    {
      state_.counters[name] = untraced;
    }
  }

  [[nodiscard]] vtkDataObject& outputOf(std::size_t link) const
  {
    return *filters_[link]->GetOutputDataObject(0);
  }
  [[nodiscard]] double countOf(std::size_t link, int elements) const
  {
    return static_cast<double>(outputOf(link).GetNumberOfElements(elements));
  }

  void conclude(double result, bool isRight) const
  {
    state_.counters["result"] = result;
    if (!isRight)
    {
      state_.SkipWithError("The result is wrong.");
    }
  }

private:
  benchmark::State& state_;
  std::vector<vtkSmartPointer<vtkHalvixFilter>> filters_;
};

/// A volume's largest part, smoothed and reduced to a tenth.
void timePart(benchmark::State& state)
{
  const auto parts = vtkSmartPointer<vtkHalvixSurfaceParts>::New();
  parts->SetKeepLargest(1);
  const Chain chain(state,
    { contourAt(0.3), parts, vtkSmartPointer<vtkHalvixSmoothSurface>::New(),
      vtkSmartPointer<vtkHalvixDecimate>::New() });
  chain.time({ Gyroid{ Gyroid::Floats, 1024, 1 }.dataset() });
  const double left = chain.countOf(3, vtkDataObject::CELL);
  chain.conclude(
    left, left > 9e5 && std::abs(left - chain.countOf(1, vtkDataObject::CELL) / 10) < 3);
}

/// The surfaces of the Q-criterion of ten flows on one mesh.
void timeVortices(benchmark::State& state)
{
  const auto mesh = flowMeshOf(128);
  std::vector<vtkSmartPointer<vtkDataObject>> steps;
  for (int step = 0; step < 10; ++step)
  {
    const vtkNew<vtkFloatArray> flow;
    flow->DeepCopy(mesh->GetAttributes(vtkDataObject::POINT)->GetScalars());
    // With its components moved on by one, the flow has vortices.
    for (float* speeds = flow->Begin(); speeds < flow->End(); speeds += 3)
    {
      std::rotate(speeds, speeds + 1, speeds + 3);
      std::transform(speeds, speeds + 3, speeds,
        [&](float speed) { return speed * (1 + static_cast<float>(step) / 32); });
    }
    steps.push_back(vtk::TakeSmartPointer(mesh->NewInstance()));
    steps.back()->ShallowCopy(mesh);
    steps.back()->GetAttributes(vtkDataObject::POINT)->SetScalars(flow);
  }
  const auto gradient = vtkSmartPointer<vtkHalvixGradient>::New();
  gradient->ComputeGradientOff();
  gradient->ComputeQCriterionOn();
  const auto contour = contourAt(0.001);
  contour->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "Q Criterion");
  const Chain chain(state, { gradient, contour });
  double triangles = 0;
  chain.time(steps,
    [&](std::size_t step)
    {
      triangles = (step > 0 ? triangles : 0) + chain.countOf(1, vtkDataObject::CELL);
      if (step + 1 == steps.size())
      {
        // The next run must not find the mesh on the GPU.
        vtkPointSet::SafeDownCast(mesh)->GetPoints()->GetData()->Modified();
      }
    });
  chain.conclude(triangles, triangles > 1e6);
}

/// A scan without its outliers and its noise, with normals that face the scanner.
void timeCleaning(benchmark::State& state)
{
  const auto normals = vtkSmartPointer<vtkHalvixPointNormals>::New();
  normals->SetOrientationToViewpoint();
  const Chain chain(state,
    { vtkSmartPointer<vtkHalvixOutliers>::New(), vtkSmartPointer<vtkHalvixDenoise>::New(),
      normals });
  chain.time({ test::datasetOf(test::sphereScan<float>(4 * million)) });
  vtkDataSet& clean = *vtkDataSet::SafeDownCast(&chain.outputOf(2));
  double facing = 0;
  for (Index point = 0; point < clean.GetNumberOfPoints(); ++point)
  {
    const double* const normal = clean.GetPointData()->GetNormals()->GetTuple(point);
    facing += std::inner_product(normal, normal + 3, clean.GetPoint(point), 0.0) < -0.98 ? 1 : 0;
  }
  chain.conclude(
    chain.countOf(2, vtkDataObject::POINT), facing > 0.99 * chain.countOf(2, vtkDataObject::POINT));
}

/// The table of the clusters of 20 particles or more.
void timeHalos(benchmark::State& state)
{
  constexpr Index count = 64 * million;
  const Input swarm = repeatableSwarmOf(count);
  const auto clusters = inPeriodicCube<vtkHalvixClusters>();
  clusters->SetLinkingLength(0.7 / std::cbrt(count));
  clusters->SetMinimumSize(20);
  const Chain chain(state, { clusters });
  chain.time({ swarm.data });
  const auto halos = static_cast<double>(clusters->GetTable()->GetNumberOfRows());
  chain.conclude(halos, halos > 1000);
}

} // namespace

void addJobTrials()
{
  add("part of gyroid 1024", "gpu", timePart);
  add("vortices of hexahedra 128", "gpu", timeVortices);
  add("cleaning sphere 4 M", "gpu", timeCleaning);
  add("halos of box 64 M", "gpu", timeHalos);
}

} // namespace halvix::benchmarks
