// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Scans.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

namespace halvix::test
{

/// A copy of the points, with no cells.
template <class Dataset = vtkPolyData, class Real>
vtkSmartPointer<Dataset> datasetOf(const Scan<Real>& scan)
{
  const vtkNew<vtkPoints> points;
  points->SetDataType(sizeof(Real) == 4 ? VTK_FLOAT : VTK_DOUBLE);
  points->SetNumberOfPoints(static_cast<Index>(scan.size()));
  Real* const coordinates = vtkAOSDataArrayTemplate<Real>::FastDownCast(points->GetData())->Begin();
  std::copy(scan.begin(), scan.end(), reinterpret_cast<std::array<Real, 3>*>(coordinates));
  auto dataset = vtkSmartPointer<Dataset>::New();
  dataset->SetPoints(points);
  return dataset;
}

inline Scan<double> scanIn(vtkDataSet& dataset)
{
  Scan<double> scan(dataset.GetNumberOfPoints());
  for (Index point = 0; point < dataset.GetNumberOfPoints(); ++point)
  {
    dataset.GetPoint(point, scan[point].data());
  }
  return scan;
}

} // namespace halvix::test
