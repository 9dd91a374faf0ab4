// SPDX-License-Identifier: BSD-3-Clause
#include "Gyroid.h"
#include "Scene.h"

#include "halvix/Core/Extent.h"
#include "halvix/Primitives/HostLists.h"
#include "vtkHalvixContour.h"
#include "vtkHalvixGradient.h"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>

#include <numeric>
#include <random>

namespace halvix::benchmarks
{
namespace
{

/// The cubes of a lattice as an unstructured grid, with the gyroid of two periods or with a flow.
struct LatticeMesh
{
  int type;
  Index size;
  bool isShuffled = false;
  bool hasFlow = false;

  [[nodiscard]] vtkSmartPointer<vtkUnstructuredGrid> dataset() const
  {
    const std::vector<Local> numbers = orderOf(size * size * size);
    auto mesh = vtkSmartPointer<vtkUnstructuredGrid>::New();
    addPoints(*mesh, numbers);
    type == VTK_POLYHEDRON ? addPolyhedra(*mesh) : addCells(*mesh, numbers);
    return mesh;
  }

private:
  [[nodiscard]] std::vector<Local> orderOf(Index count) const
  {
    std::vector<Local> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), isShuffled ? order.end() : order.begin(), std::mt19937(1));
    return order;
  }

  /// `corner` has a bit for each axis.
  [[nodiscard]] Index pointOf(Index cube, int corner) const
  {
    const Place place = Extent{ { size - 1, size - 1, size - 1 } }.placeOf(cube);
    return place[0] + corner % 2 +
      size * (place[1] + corner / 2 % 2 + size * (place[2] + corner / 4));
  }

  void addPoints(vtkUnstructuredGrid& mesh, const std::vector<Local>& numbers) const
  {
    const auto count = static_cast<Index>(numbers.size());
    const auto angleOf = [&](Index at)
    { return 4 * M_PI * static_cast<double>(at) / static_cast<double>(size - 1); };
    const auto sines = tabulated(size, [&](Index at) { return std::sin(angleOf(at)); });
    const auto cosines = tabulated(size, [&](Index at) { return std::cos(angleOf(at)); });
    const vtkNew<vtkPoints> points;
    points->SetNumberOfPoints(count);
    const vtkNew<vtkFloatArray> values;
    values->SetName(hasFlow ? "flow" : "gyroid");
    values->SetNumberOfComponents(hasFlow ? 3 : 1);
    values->SetNumberOfTuples(count);
    forEachOnHost(count,
      [&](Index point)
      {
        const auto [i, j, k] = Extent{ { size, size, size } }.placeOf(point);
        points->SetPoint(
          numbers[point], static_cast<double>(i), static_cast<double>(j), static_cast<double>(k));
        const std::array terms{ sines[i] * cosines[j], sines[j] * cosines[k],
          sines[k] * cosines[i] };
        hasFlow
          ? values->SetTuple(numbers[point], terms.data())
          : values->SetValue(numbers[point], static_cast<float>(terms[0] + terms[1] + terms[2]));
      });
    mesh.SetPoints(points);
    mesh.GetPointData()->SetScalars(values);
  }

  void addCells(vtkUnstructuredGrid& mesh, const std::vector<Local>& numbers) const
  {
    const std::vector<int> corners = type == VTK_HEXAHEDRON
      ? std::vector{ 0, 1, 3, 2, 4, 5, 7, 6 }
      : std::vector{ 0, 1, 3, 7, 0, 3, 2, 7, 0, 2, 6, 7, 0, 6, 4, 7, 0, 4, 5, 7, 0, 5, 1, 7 };
    const Index width = type == VTK_HEXAHEDRON ? 8 : 4;
    const Index inCube = static_cast<Index>(corners.size()) / width;
    const std::vector<Local> order = orderOf(inCube * (size - 1) * (size - 1) * (size - 1));
    const auto count = static_cast<Index>(order.size());
    const vtkNew<vtkIdTypeArray> offsets;
    const vtkNew<vtkIdTypeArray> connectivity;
    offsets->SetNumberOfValues(count + 1);
    connectivity->SetNumberOfValues(count * width);
    forEachOnHost(count + 1, [&](Index cell) { offsets->SetValue(cell, cell * width); });
    forEachOnHost(count * width,
      [&](Index at)
      {
        const Index cell = order[at / width];
        connectivity->SetValue(
          at, numbers[pointOf(cell / inCube, corners[cell % inCube * width + at % width])]);
      });
    const vtkNew<vtkCellArray> cells;
    cells->SetData(offsets, connectivity);
    mesh.SetCells(type, cells);
  }

  void addPolyhedra(vtkUnstructuredGrid& mesh) const
  {
    constexpr std::array faces{ 0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 1, 3, 7, 5, 3, 2, 6, 7, 2, 0, 4,
      6 };
    for (Index cube = 0; cube < (size - 1) * (size - 1) * (size - 1); ++cube)
    {
      std::array<vtkIdType, 8> points{};
      std::array<vtkIdType, 30> stream{};
      for (int at = 0; at < 30; ++at)
      {
        points[at % 8] = pointOf(cube, at % 8);
        stream[at] = at % 5 == 0 ? 4 : pointOf(cube, faces[at - at / 5 - 1]);
      }
      mesh.InsertNextCell(VTK_POLYHEDRON, 8, points.data(), 6, stream.data());
    }
  }
};

/// The bytes of the points, the 64-bit cells, the types and the field.
void countInput(vtkDataObject& input, benchmark::UserCounters& counters)
{
  counters["input"] = 1024 * static_cast<double>(input.GetActualMemorySize());
}

Scene contourOf(const std::string& name, const LatticeMesh& mesh)
{
  Scene scene{ name, [=] { return Input{ mesh.dataset() }; }, [] { return contourAt(0); },
    [](vtkHalvixFilter& filter, int step)
    {
      vtkHalvixContour::SafeDownCast(&filter)->SetValue(
        0, Gyroid{ Gyroid::Floats, 0, 0 }.isovalue(step));
    },
    [](vtkDataObject& input, vtkDataObject& output, benchmark::UserCounters& counters)
    {
      countInput(input, counters);
      counters["result"] = static_cast<double>(output.GetNumberOfElements(vtkDataObject::CELL));
      counters["down"] =
        24 * static_cast<double>(output.GetNumberOfElements(vtkDataObject::POINT)) +
        12 * counters["result"];
      return counters["result"] > 0;
    } };
  scene.alternates = true;
  return scene;
}

Scene vorticesOf(const std::string& name, const LatticeMesh& mesh)
{
  Scene scene{ name, [=] { return Input{ mesh.dataset() }; },
    []
    {
      auto filter = vtkSmartPointer<vtkHalvixGradient>::New();
      filter->ComputeGradientOff();
      filter->ComputeQCriterionOn();
      return filter;
    },
    [](vtkHalvixFilter& /*filter*/, int /*step*/) {},
    [](vtkDataObject& input, vtkDataObject& output, benchmark::UserCounters& counters)
    {
      countInput(input, counters);
      auto& found = *vtkFloatArray::SafeDownCast(
        output.GetAttributes(vtkDataObject::POINT)->GetArray("Q Criterion"));
      counters["result"] = std::accumulate(
        found.Begin(), found.End(), 0.0, [](double sum, float q) { return sum + std::abs(q); });
      counters["down"] = 4 * static_cast<double>(found.GetNumberOfValues());
      return counters["result"] > 0;
    } };
  scene.alternates = true;
  return scene;
}

} // namespace

vtkSmartPointer<vtkDataObject> flowMeshOf(Index size)
{
  return LatticeMesh{ VTK_HEXAHEDRON, size, false, true }.dataset();
}

std::vector<Scene> meshScenes()
{
  return { contourOf("tetrahedra 192", { VTK_TETRA, 192 }),
    contourOf("hexahedra 256", { VTK_HEXAHEDRON, 256 }),
    contourOf("tetrahedra 192, shuffled", { VTK_TETRA, 192, true }),
    contourOf("hexahedra 256, shuffled", { VTK_HEXAHEDRON, 256, true }),
    contourOf("polyhedra 128", { VTK_POLYHEDRON, 128 }),
    vorticesOf("Q-criterion of hexahedra 256", { VTK_HEXAHEDRON, 256, false, true }) };
}

} // namespace halvix::benchmarks
