// SPDX-License-Identifier: BSD-3-Clause
#include "Scene.h"
#include "Support/ScanDatasets.h"

#include "vtkHalvixDenoise.h"
#include "vtkHalvixOutliers.h"
#include "vtkHalvixPointNormals.h"
#include "vtkHalvixPointSmoother.h"

#include <vtkPointData.h>

#include <numeric>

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

/// Whether some of a sphere's normals all lie near its radius, on the given side.
bool facesOut(vtkDataObject& data, double side)
{
  vtkDataSet& points = *vtkDataSet::SafeDownCast(&data);
  Index right = 0;
  constexpr Index samples = 10'000;
  for (Index sample = 0; sample < samples; ++sample)
  {
    const Index point = sample * (points.GetNumberOfPoints() / samples);
    const double* const normal = points.GetPointData()->GetNormals()->GetTuple(point);
    right +=
      side * std::inner_product(normal, normal + 3, points.GetPoint(point), 0.0) > 0.7 ? 1 : 0;
  }
  return right > samples * 99 / 100;
}

void addCleaningScenes(
  const std::string& name, Index count, bool isSphere, std::vector<Scene>& scenes)
{
  const auto add = [&](const char* step, auto filter, auto inspect)
  {
    Scene& scene = scenes.emplace_back(scanScene(name + ", " + step, count, isSphere));
    scene.filter = filter;
    scene.turn = [](vtkHalvixFilter& /*filter*/, int /*step*/) {};
    scene.inspect = inspect;
  };
  add("outliers", vtkSmartPointer<vtkHalvixOutliers>::New,
    [=](vtkDataObject& /*input*/, vtkDataObject& output, benchmark::UserCounters& /*counters*/)
    {
      const Index left = output.GetNumberOfElements(vtkDataObject::POINT);
      return left < count && left > count * 9 / 10;
    });
  for (const int orientation :
    { vtkHalvixPointNormals::VIEWPOINT, vtkHalvixPointNormals::CONSISTENT })
  {
    const bool isConsistent = orientation == vtkHalvixPointNormals::CONSISTENT;
    add(
      isConsistent ? "consistent normals" : "normals",
      [=]
      {
        auto normals = vtkSmartPointer<vtkHalvixPointNormals>::New();
        normals->SetOrientation(orientation);
        return normals;
      },
      [=](vtkDataObject& /*input*/, vtkDataObject& output, benchmark::UserCounters& /*counters*/)
      { return !isSphere || facesOut(output, isConsistent ? 1 : -1); });
  }
  add(
    "denoise",
    [=]
    {
      auto denoise = vtkSmartPointer<vtkHalvixDenoise>::New();
      // The clumps are volumes, in which no point would move by default.
      denoise->SetNoise(isSphere ? 0 : 1e-5);
      return denoise;
    },
    [=](vtkDataObject& input, vtkDataObject& output, benchmark::UserCounters& /*counters*/)
    { return !isSphere || errorOf(output) < 0.2 * errorOf(input); });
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
  addCleaningScenes("sphere 1 M", million, true, scenes);
  addCleaningScenes("sphere 10 M", 10 * million, true, scenes);
  addCleaningScenes("clusters 10 M", 10 * million, false, scenes);
  addCleaningScenes("sphere 100 M", 100 * million, true, scenes);
  return scenes;
}

} // namespace halvix::benchmarks
