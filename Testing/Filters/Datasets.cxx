// SPDX-License-Identifier: BSD-3-Clause
#include "Datasets.h"

#include <vtkCellData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkVersion.h>

#include <cmath>
#include <random>

namespace halvix::test
{
namespace
{

template <class Dataset>
vtkSmartPointer<Dataset> withArraysOf(vtkImageData& image)
{
  auto grid = vtkSmartPointer<Dataset>::New();
  grid->SetExtent(image.GetExtent());
  grid->GetPointData()->ShallowCopy(image.GetPointData());
  grid->GetCellData()->ShallowCopy(image.GetCellData());
  return grid;
}

} // namespace

vtkSmartPointer<vtkDataArray> arrayOf(const char* name, int type, Index tuples, int components,
  const std::function<double(Index, int)>& value)
{
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetNumberOfTuples(tuples);
  for (Index tuple = 0; tuple < tuples; ++tuple)
  {
    for (int component = 0; component < components; ++component)
    {
      array->SetComponent(tuple, component, value(tuple, component));
    }
  }
  return array;
}

void initializeLevels(vtkUniformGridAMR& amr, int levels)
{
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
  amr.Initialize(std::vector<unsigned>(levels, 1));
#else
  amr.Initialize(levels, std::vector<int>(levels, 1).data());
#endif
}

vtkSmartPointer<vtkImageData> imageOf(const Shape& shape, const ValueAtIndex& value, int type)
{
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(
    static_cast<int>(shape[0]), static_cast<int>(shape[1]), static_cast<int>(shape[2]));
  image->GetPointData()->SetScalars(arrayOf("value", type, samplesIn(shape), 1,
    [&](Index tuple, int /*component*/) { return std::apply(value, indexOf(tuple, shape)); }));
  return image;
}

vtkSmartPointer<vtkImageData> noiseImage(const Shape& shape, unsigned seed, int type)
{
  std::mt19937 random(seed);
  return imageOf(
    shape, [&](Index, Index, Index) { return random() % 101; }, type);
}

void sample(vtkDataSet& dataset, const std::function<double(const Vector&)>& value)
{
  dataset.GetPointData()->SetScalars(arrayOf("value", VTK_DOUBLE, dataset.GetNumberOfPoints(), 1,
    [&](Index point, int /*component*/) { return value(Vector(dataset.GetPoint(point))); }));
}

vtkSmartPointer<vtkRectilinearGrid> rectilinearFrom(vtkImageData& image, const Vector& signs)
{
  const auto planes = [&](int axis)
  {
    return arrayOf(nullptr, VTK_FLOAT, image.GetDimensions()[axis], 1,
      [&](Index index, int /*component*/)
      { return signs[axis] * (static_cast<double>(index) + 0.4 * std::sin(index + axis)); });
  };
  auto grid = withArraysOf<vtkRectilinearGrid>(image);
  grid->SetXCoordinates(planes(0));
  grid->SetYCoordinates(planes(1));
  grid->SetZCoordinates(planes(2));
  return grid;
}

vtkSmartPointer<vtkStructuredGrid> curvilinearFrom(vtkImageData& image, const Vector& signs)
{
  vtkNew<vtkPoints> points;
  points->SetData(arrayOf(nullptr, VTK_FLOAT, image.GetNumberOfPoints(), 3,
    [&](Index point, int axis)
    {
      const Vector straight(image.GetPoint(point));
      return signs[axis] * (straight[axis] + 0.7 * std::sin(0.4 * straight[(axis + 1) % 3]));
    }));
  auto grid = withArraysOf<vtkStructuredGrid>(image);
  grid->SetPoints(points);
  return grid;
}

} // namespace halvix::test
