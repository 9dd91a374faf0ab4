// SPDX-License-Identifier: BSD-3-Clause
#include "Gyroid.h"
#include "Scene.h"

#include "vtkHalvixContour.h"
#include "vtkHalvixPointSmoother.h"

#include <cmath>

namespace halvix::benchmarks
{
namespace
{

Scene sceneOf(
  const std::string& name, const Gyroid& gyroid, int limitInMiB = 0, bool normals = true)
{
  Scene scene{ name, [=] { return Input{ gyroid.dataset() }; },
    [=]
    {
      auto filter = contourAt(0);
      filter->SetMemoryLimit(limitInMiB);
      vtkHalvixContour::SafeDownCast(filter)->SetComputeNormals(normals);
      return filter;
    },
    [=](vtkHalvixFilter& filter, int step)
    { vtkHalvixContour::SafeDownCast(&filter)->SetValue(0, gyroid.isovalue(step)); },
    [=](vtkDataObject& input, vtkDataObject& output, benchmark::UserCounters& counters)
    {
      const auto count = [](vtkDataObject& data, int what)
      { return static_cast<double>(data.GetNumberOfElements(what)); };
      counters["result"] = count(output, vtkDataObject::CELL);
      counters["up"] = count(input, vtkDataObject::POINT) * gyroid.bytesOfASample();
      counters["down"] =
        (normals ? 24 : 12) * count(output, vtkDataObject::POINT) + 12 * counters["result"];
      return counters["result"] > 0;
    } };
  scene.next = vtkSmartPointer<vtkHalvixPointSmoother>::New;
  scene.alternates = true;
  return scene;
}

} // namespace

vtkSmartPointer<vtkHalvixFilter> contourAt(double isovalue)
{
  auto filter = vtkSmartPointer<vtkHalvixContour>::New();
  filter->ComputeScalarsOff();
  filter->SetValue(0, isovalue);
  return filter;
}

std::vector<Scene> contourScenes()
{
  std::vector<Scene> scenes{ sceneOf("gyroid 512 x 8", { Gyroid::Floats, 512, 8 }),
    sceneOf("gyroid 1024 x 1, 16-bit", { Gyroid::Shorts, 1024, 1 }),
    sceneOf("gyroid 1024 x 1, in 512 MiB", { Gyroid::Floats, 1024, 1 }, 512),
    sceneOf("gyroid 800 x 1, no normals", { Gyroid::Floats, 800, 1 }, 0, false),
    sceneOf("rectilinear 384", { Gyroid::Rectilinear, 384, 1 }),
    sceneOf("curvilinear 384", { Gyroid::Curvilinear, 384, 1 }),
    sceneOf("gyroid 384, two more arrays", { Gyroid::TwoMoreArrays, 384, 1 }),
    sceneOf("512 blocks of 64^3", { Gyroid::Blocks, 505, 1 }) };
  for (int size = 32; size <= 1024; size *= 2)
  {
    scenes.push_back(sceneOf(text("gyroid ", size, " x 1"), { Gyroid::Floats, size, 1 }));
  }
  return scenes;
}

} // namespace halvix::benchmarks
