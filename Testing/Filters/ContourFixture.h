// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "FilterFixture.h"
#include "Surfaces.h"

#include "vtkHalvixContour.h"

#include <vtkCallbackCommand.h>
#include <vtkCellData.h>
#include <vtkExecutive.h>
#include <vtkNew.h>
#include <vtkPointData.h>

namespace halvix::test
{

using Output = vtkSmartPointer<vtkPolyData>;

/// Runs any of the contour filters, and returns a result that later updates leave alone.
template <class Filter>
Output surfaceFrom(Filter& filter, vtkDataObject* input, const std::vector<double>& isovalues)
{
  feed(filter, input);
  filter.SetNumberOfContours(static_cast<int>(isovalues.size()));
  for (std::size_t index = 0; index < isovalues.size(); ++index)
  {
    filter.SetValue(static_cast<int>(index), isovalues[index]);
  }
  filter.Update();
  auto surface = Output::New();
  if (filter.GetOutput())
  {
    surface->ShallowCopy(filter.GetOutput());
  }
  return surface;
}

class ContourFixture : public FilterFixture<vtkHalvixContour>
{
protected:
  Output contour(vtkDataObject* input, const std::vector<double>& isovalues)
  {
    return surfaceFrom(*filter, input, isovalues);
  }

  void choose(const char* array, int association = vtkDataObject::FIELD_ASSOCIATION_POINTS)
  {
    filter->SetInputArrayToProcess(0, 0, 0, association, array);
  }

  static const char* backendLabel() { return onGpu() ? "CUDA (" : "CPU ("; }
};

inline std::pair<vtkIdType, vtkIdType> sizeOf(vtkPolyData& surface)
{
  return { surface.GetNumberOfPoints(), surface.GetNumberOfCells() };
}

} // namespace halvix::test
