// SPDX-License-Identifier: BSD-3-Clause
#include "Gyroid.h"

#include <vtkFloatArray.h>
#include <vtkMath.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkRectilinearGrid.h>
#include <vtkSMPTools.h>
#include <vtkStructuredGrid.h>

#include <cmath>

namespace halvix::benchmarks
{
namespace
{

constexpr double shortsPerUnit = 20000;
constexpr int blockSize = 64;

/// Calls `visit(sample, i, j, k)` on all cores.
template <class Visit>
void forEachSample(vtkIdType size, const Visit& visit)
{
  vtkSMPTools::For(0, size * size,
    [&](vtkIdType begin, vtkIdType end)
    {
      for (vtkIdType row = begin; row < end; ++row)
      {
        for (vtkIdType i = 0, j = row % size, k = row / size; i < size; ++i)
        {
          visit(row * size + i, i, j, k);
        }
      }
    });
}

vtkSmartPointer<vtkDataObject> rectilinearFrom(vtkImageData& image, int size)
{
  vtkNew<vtkFloatArray> planes;
  for (int index = 0; index < size; ++index)
  {
    planes->InsertNextValue(static_cast<float>(index + 1e-3 * index * index));
  }
  auto grid = vtkSmartPointer<vtkRectilinearGrid>::New();
  grid->SetExtent(image.GetExtent());
  grid->SetXCoordinates(planes);
  grid->SetYCoordinates(planes);
  grid->SetZCoordinates(planes);
  grid->GetPointData()->ShallowCopy(image.GetPointData());
  return grid;
}

vtkSmartPointer<vtkDataObject> curvilinearFrom(vtkImageData& image, int size)
{
  vtkNew<vtkPoints> points;
  points->SetNumberOfPoints(image.GetNumberOfPoints());
  const auto bent = [](vtkIdType along, vtkIdType across)
  { return static_cast<double>(along) + 1e-3 * static_cast<double>(across * across); };
  forEachSample(size,
    [&](vtkIdType sample, vtkIdType i, vtkIdType j, vtkIdType k)
    { points->SetPoint(sample, bent(i, j), bent(j, k), bent(k, i)); });
  auto grid = vtkSmartPointer<vtkStructuredGrid>::New();
  grid->SetExtent(image.GetExtent());
  grid->SetPoints(points);
  grid->GetPointData()->ShallowCopy(image.GetPointData());
  return grid;
}

/// Neighbours share a plane of samples.
vtkSmartPointer<vtkDataObject> blocksFrom(vtkImageData& image, int size)
{
  const int step = blockSize - 1;
  const int across = size / step;
  auto blocks = vtkSmartPointer<vtkMultiBlockDataSet>::New();
  for (int index = 0; index < across * across * across; ++index)
  {
    const int i = index % across * step;
    const int j = index / across % across * step;
    const int k = index / across / across * step;
    vtkNew<vtkImageData> block;
    block->SetExtent(i, i + step, j, j + step, k, k + step);
    block->AllocateScalars(VTK_FLOAT, 1);
    block->CopyAndCastFrom(&image, block->GetExtent());
    block->GetPointData()->GetScalars()->SetName("gyroid");
    blocks->SetBlock(index, block);
  }
  return blocks;
}

} // namespace

vtkSmartPointer<vtkImageData> Gyroid::image() const
{
  std::vector<double> sine(size);
  std::vector<double> cosine(size);
  for (int index = 0; index < size; ++index)
  {
    sine[index] = std::sin(2 * vtkMath::Pi() * periods * index / (size - 1));
    cosine[index] = std::cos(2 * vtkMath::Pi() * periods * index / (size - 1));
  }
  auto result = vtkSmartPointer<vtkImageData>::New();
  result->SetDimensions(size, size, size);
  result->AllocateScalars(kind == Shorts ? VTK_SHORT : VTK_FLOAT, 1);
  result->GetPointData()->GetScalars()->SetName("gyroid");
  forEachSample(size,
    [&, values = result->GetScalarPointer()](
      vtkIdType sample, vtkIdType i, vtkIdType j, vtkIdType k)
    {
      const double value = sine[i] * cosine[j] + sine[j] * cosine[k] + sine[k] * cosine[i];
      if (kind == Shorts)
      {
        static_cast<short*>(values)[sample] = static_cast<short>(value * shortsPerUnit);
      }
      else
      {
        static_cast<float*>(values)[sample] = static_cast<float>(value);
      }
    });
  return result;
}

vtkSmartPointer<vtkDataObject> Gyroid::dataset() const
{
  const vtkSmartPointer<vtkImageData> values = this->image();
  vtkImageData& image = *values;
  switch (kind)
  {
    case Rectilinear:
      return rectilinearFrom(image, size);
    case Curvilinear:
      return curvilinearFrom(image, size);
    case Blocks:
      return blocksFrom(image, size);
    case TwoMoreArrays:
      for (const char* arrayName : { "pressure", "temperature" })
      {
        vtkNew<vtkFloatArray> array;
        array->DeepCopy(image.GetPointData()->GetScalars());
        array->SetName(arrayName);
        image.GetPointData()->AddArray(array);
      }
      break;
    default:
      break;
  }
  return &image;
}

double Gyroid::isovalue(int step) const
{
  const double value = 0.3 + 1e-3 * step;
  return kind == Shorts ? std::round(value * shortsPerUnit) + 0.5 : value;
}

} // namespace halvix::benchmarks
