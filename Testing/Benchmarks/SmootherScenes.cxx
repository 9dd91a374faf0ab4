// SPDX-License-Identifier: BSD-3-Clause
#include "Scene.h"
#include "Support/ScanDatasets.h"

#include "vtkHalvixPointSmoother.h"

namespace halvix::benchmarks
{
namespace
{

/// The root mean square of some points' distances to the unit sphere.
double errorOf(vtkDataObject& data)
{
  constexpr Index samples = 10'000;
  vtkDataSet& points = *vtkDataSet::SafeDownCast(&data);
  double squares = 0;
  for (Index sample = 0; sample < samples; ++sample)
  {
    const double* const at = points.GetPoint(sample * (points.GetNumberOfPoints() / samples));
    squares += std::pow(std::hypot(at[0], at[1], at[2]) - 1, 2);
  }
  return std::sqrt(squares / samples);
}

template <class Real = float>
Scene scanScene(const std::string& name, Index count, bool isSphere = true)
{
  return { name,
    [=]
    {
      return Input{ test::datasetOf(
        isSphere ? test::sphereScan<Real>(count) : test::clusterScan<Real>(count)) };
    },
    vtkSmartPointer<vtkHalvixPointSmoother>::New,
    [](vtkHalvixFilter& filter, int step)
    { vtkHalvixPointSmoother::SafeDownCast(&filter)->SetLambda(0.63 - 1e-4 * step); },
    [=](vtkDataObject& input, vtkDataObject& output, benchmark::UserCounters& counters)
    {
      counters["up"] = counters["down"] = static_cast<double>(count * 3 * bytesOf<Real>);
      return output.GetNumberOfElements(vtkDataObject::POINT) == count &&
        (!isSphere || errorOf(output) < 0.5 * errorOf(input));
    } };
}

} // namespace

std::vector<Scene> smootherScenes()
{
  std::vector<Scene> scenes{ scanScene("sphere 100 k", million / 10),
    scanScene("sphere 1 M", million), scanScene("sphere 10 M", 10 * million),
    scanScene<double>("sphere 10 M, double", 10 * million),
    scanScene("clusters 10 M", 10 * million, false), scanScene("sphere 100 M", 100 * million) };
  for (const Index side : sidesForAuto)
  {
    scenes.push_back(scanScene(text("sphere ", side, "^3"), side * side * side));
  }
  return scenes;
}

} // namespace halvix::benchmarks
