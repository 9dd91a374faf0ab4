// SPDX-License-Identifier: BSD-3-Clause
#include "Scene.h"
#include "Support/Systems.h"

#include "vtkHalvixFieldRelaxation.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkImageData.h>
#include <vtkPointData.h>

namespace halvix::benchmarks
{
namespace
{

using Relaxing = vtkHalvixFieldRelaxation;

template <class Real>
Input imageOf(const std::string& kind, int size, int dimensions)
{
  const auto system =
    std::make_shared<test::System<Real>>(kind == "wave" ? test::wave<Real>(size, dimensions)
        : kind == "holes"                               ? test::holes<Real>(size, dimensions)
        : kind == "diagonals" ? test::diagonals<Real>(test::cube(size, dimensions), dimensions)
                              : test::inclusions<Real>(size, dimensions, kind == "noise" ? 1 : 8));
  const vtkNew<vtkImageData> image;
  image->SetDimensions(size, size, dimensions == 3 ? size : 1);
  for (const auto& [name, values] :
    { std::pair("field", &system->field), { "source", &system->source },
      { "conductivity", &system->conductivity }, { "coefficients", &system->coefficients } })
  {
    if (!values->empty())
    {
      const vtkNew<vtkAOSDataArrayTemplate<Real>> array;
      array->SetName(name);
      array->SetNumberOfComponents(static_cast<int>(values->size() / system->samples()));
      array->SetArray(values->data(), static_cast<vtkIdType>(values->size()), 1);
      image->GetPointData()->AddArray(array);
    }
  }
  image->GetPointData()->SetActiveScalars("field");
  return { image.Get(), system };
}

/// Far from the border, each sweep shrinks each of the wave's two terms by a known factor.
bool hasDecayed(vtkImageData& input, vtkImageData& output, int sweeps)
{
  const int size = input.GetDimensions()[0];
  const bool isFlat = input.GetDimensions()[2] == 1;
  const double step = 2 * M_PI / size;
  const double first = (std::cos(2 * step) + std::cos(step) + (isFlat ? 0 : 1)) / (isFlat ? 2 : 3);
  const double second = isFlat ? (1 + std::cos(step)) / 2 : (1 + 2 * std::cos(step)) / 3;
  const double expected =
    M_SQRT1_2 * (std::pow(first, sweeps) + (isFlat ? 1 : -1) * std::pow(second, sweeps));
  const auto errorIn = [&](vtkImageData& image)
  {
    return std::abs(
      image.GetScalarComponentAsDouble(3 * size / 8, 3 * size / 8, isFlat ? 0 : size / 2, 0) -
      expected);
  };
  return errorIn(output) < 0.1 * errorIn(input);
}

/// With no sweeps, it is multigrid's.
template <class Real = float>
Scene systemScene(const std::string& kind, int size, int dimensions, int sweeps = 0)
{
  const auto filter = [=]
  {
    auto made = vtkSmartPointer<Relaxing>::New();
    const auto choose = [&](int index, const char* name)
    { made->SetInputArrayToProcess(index, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, name); };
    if (kind == "diagonals")
    {
      made->SetEquation(Relaxing::STENCIL);
      choose(Relaxing::SOURCE_ARRAY, "source");
      choose(Relaxing::COEFFICIENTS_ARRAY, "coefficients");
    }
    else if (kind == "inclusions" || kind == "noise")
    {
      choose(Relaxing::CONDUCTIVITY_ARRAY, "conductivity");
    }
    if (sweeps > 0)
    {
      made->SetMethodToJacobi();
      made->SetTolerance(0);
      made->SetMaximumIterations(sweeps);
    }
    return made;
  };
  const auto turn = [=](vtkHalvixFilter& turned, int step)
  {
    Relaxing& relaxing = *Relaxing::SafeDownCast(&turned);
    sweeps > 0 ? relaxing.SetWeight(1 - 1e-3 * step)
               : relaxing.SetTolerance(1e-6 * (1 + 1e-3 * step));
  };
  const auto inspect =
    [=](vtkDataObject& input, vtkDataObject& output, benchmark::UserCounters& counters)
  {
    vtkImageData& image = *vtkImageData::SafeDownCast(&input);
    const auto figure = [&](const char* name)
    { return output.GetFieldData()->GetArray(name)->GetTuple1(0); };
    for (int index = 0; index < image.GetPointData()->GetNumberOfArrays(); ++index)
    {
      counters["up"] += static_cast<double>(
        image.GetPointData()->GetArray(index)->GetNumberOfValues() * bytesOf<Real>);
    }
    const auto* const field = static_cast<const Real*>(image.GetScalarPointer());
    counters["result"] = static_cast<double>(std::count_if(
      field, field + image.GetNumberOfPoints(), [](Real value) { return std::isnan(value); }));
    counters["samples"] = static_cast<double>(image.GetNumberOfPoints());
    counters["down"] = counters["samples"] * bytesOf<Real>;
    counters["passes"] = figure("Iterations");
    if (sweeps > 0 && kind == "wave")
    {
      return hasDecayed(image, *vtkImageData::SafeDownCast(&output), sweeps);
    }
    counters["residual"] = figure("Residual");
    const double bound = kind == "diagonals" && sweeps >= 1000 ? 0.02 : 0.2;
    return sweeps > 0 ? figure("Residual") < bound : figure("Converged") == 1;
  };
  return { text(kind, " ", size, "^", dimensions, sizeof(Real) == 8 ? ", double" : "",
             sweeps > 0 ? text(", ", sweeps, " sweeps") : ""),
    [=] { return imageOf<Real>(kind, size, dimensions); }, filter, turn, inspect,
    [] { return contourAt(1.2); } };
}

} // namespace

std::vector<Scene> relaxationScenes()
{
  std::vector<Scene> scenes{ systemScene("holes", 256, 2), systemScene("holes", 1024, 2),
    systemScene("holes", 4096, 2) };
  for (const char* kind : { "holes", "inclusions", "noise" })
  {
    scenes.insert(scenes.end(), { systemScene(kind, 8192, 2), systemScene(kind, 512, 3) });
  }
  for (const int sweeps : { 1000, 32 })
  {
    scenes.insert(scenes.end(),
      { systemScene("diagonals", 8192, 2, sweeps),
        systemScene<double>("diagonals", 8192, 2, sweeps), systemScene("wave", 8192, 2, sweeps),
        systemScene<double>("wave", 8192, 2, sweeps), systemScene("diagonals", 512, 3, sweeps),
        systemScene("wave", 512, 3, sweeps), systemScene("inclusions", 512, 3, sweeps) });
  }
  for (const int side : sidesForAuto)
  {
    scenes.insert(
      scenes.end(), { systemScene("holes", side, 3), systemScene("wave", side, 3, 1000) });
  }
  return scenes;
}

} // namespace halvix::benchmarks
