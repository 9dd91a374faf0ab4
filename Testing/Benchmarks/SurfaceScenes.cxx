// SPDX-License-Identifier: BSD-3-Clause
#include "Gyroid.h"
#include "Scene.h"

#include "halvix/Primitives/Bits.h"
#include "vtkHalvixDecimate.h"
#include "vtkHalvixSmoothSurface.h"
#include "vtkHalvixSurfaceParts.h"

#include <vtkPointData.h>
#include <vtkPolyData.h>

namespace halvix::benchmarks
{
namespace
{

/// A copy in ordinary memory, of which no GPU has anything.
Input surfaceOf(vtkDataObject* volume, double isovalue)
{
  const auto contour = contourAt(isovalue);
  contour->SetInputDataObject(volume);
  contour->Update();
  auto surface = vtkSmartPointer<vtkPolyData>::New();
  surface->DeepCopy(contour->GetOutputDataObject(0));
  return { surface };
}

Input gyroidSurface(int size)
{
  return surfaceOf(Gyroid{ Gyroid::Floats, size, 1 }.dataset(), 0.3);
}

/// White noise, of which a tenth is inside. That gives about a million parts.
Input noiseSurface()
{
  const vtkNew<vtkImageData> image;
  image->SetDimensions(242, 242, 242);
  image->AllocateScalars(VTK_FLOAT, 1);
  vtkDataArray& values = *image->GetPointData()->GetScalars();
  for (Index sample = 0; sample < values.GetNumberOfTuples(); ++sample)
  {
    values.SetTuple1(sample, static_cast<double>(mixBits(sample) % 100));
  }
  return surfaceOf(image, 89.5);
}

double cellsOf(vtkDataObject& data)
{
  return static_cast<double>(data.GetNumberOfElements(vtkDataObject::CELL));
}

template <class Filter>
Scene surfaceScene(const std::string& name, const std::function<Input()>& input,
  const std::function<void(Filter&, int)>& turn,
  const std::function<bool(vtkPolyData&, vtkPolyData&, benchmark::UserCounters&)>& inspect)
{
  return { name, input, vtkSmartPointer<Filter>::New,
    [=](vtkHalvixFilter& filter, int step) { turn(*Filter::SafeDownCast(&filter), step); },
    [=](vtkDataObject& given, vtkDataObject& made, benchmark::UserCounters& counters)
    {
      vtkPolyData& surface = *vtkPolyData::SafeDownCast(&given);
      counters["triangles"] = cellsOf(given);
      counters["up"] = 12 * (cellsOf(given) + static_cast<double>(surface.GetNumberOfPoints()));
      return inspect(surface, *vtkPolyData::SafeDownCast(&made), counters);
    } };
}

Scene partsScene(const std::string& name, const std::function<Input()>& input)
{
  return surfaceScene<vtkHalvixSurfaceParts>(
    name, input, [](auto& filter, int step) { filter.SetMinimumArea(1e-9 * step); },
    [](vtkPolyData& given, vtkPolyData& made, benchmark::UserCounters& counters)
    {
      counters["result"] = made.GetPointData()->GetArray("PartId")->GetRange()[1] + 1;
      counters["down"] = counters["up"] / 3;
      return cellsOf(made) == cellsOf(given);
    });
}

Scene smoothingScene(int size)
{
  return surfaceScene<vtkHalvixSmoothSurface>(
    text("smooth gyroid ", size), [=] { return gyroidSurface(size); },
    [](auto& filter, int step) { filter.SetPassBand(0.1 + 1e-3 * step); },
    [](vtkPolyData& given, vtkPolyData& made, benchmark::UserCounters& counters)
    {
      double moved = 0;
      for (Index point = 0; point < given.GetNumberOfPoints(); ++point)
      {
        moved += std::abs(made.GetPoint(point)[0] - given.GetPoint(point)[0]);
      }
      counters["moved"] = moved /= static_cast<double>(given.GetNumberOfPoints());
      counters["down"] = 24 * static_cast<double>(given.GetNumberOfPoints());
      return moved > 0 && moved < given.GetLength() / 1000;
    });
}

Scene decimationScene(int size)
{
  return surfaceScene<vtkHalvixDecimate>(
    text("decimate gyroid ", size), [=] { return gyroidSurface(size); },
    [](auto& filter, int step) { filter.SetTargetReduction(0.9 - 1e-4 * step); },
    [](vtkPolyData& given, vtkPolyData& made, benchmark::UserCounters& counters)
    {
      counters["result"] = cellsOf(made);
      counters["down"] = 50 * cellsOf(made);
      return std::abs(cellsOf(made) - cellsOf(given) / 10) < 3;
    });
}

} // namespace

std::vector<Scene> surfaceScenes()
{
  return { partsScene("parts of gyroid 1024", [] { return gyroidSurface(1024); }),
    partsScene("parts of noise 242", noiseSurface), smoothingScene(1024), decimationScene(512),
    decimationScene(1024) };
}

} // namespace halvix::benchmarks
