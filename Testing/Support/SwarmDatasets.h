// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Support/Swarms.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>

namespace halvix::test
{

/// The particles from `first` up to `end` as points without cells, on the swarm's own memory.
template <class Real>
vtkSmartPointer<vtkPolyData> polyDataOf(Swarm<Real>& swarm, Index first, Index end)
{
  const auto arrayOn = [&](auto& values, int components, const char* name)
  {
    using T = typename std::remove_reference_t<decltype(values)>::value_type;
    auto array =
      vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtkTypeTraits<T>::VTK_TYPE_ID));
    array->SetName(name);
    array->SetNumberOfComponents(components);
    array->SetVoidArray(values.data() + first * components, (end - first) * components, 1);
    return array;
  };
  const vtkNew<vtkPoints> points;
  points->SetData(arrayOn(swarm.positions, 3, "Points"));
  auto data = vtkSmartPointer<vtkPolyData>::New();
  data->SetPoints(points);
  data->GetPointData()->SetVectors(arrayOn(swarm.velocities, 3, "Velocity"));
  data->GetPointData()->SetScalars(arrayOn(swarm.masses, 1, "Mass"));
  data->GetPointData()->AddArray(arrayOn(swarm.ids, 1, "Id"));
  return data;
}

template <class Real>
vtkSmartPointer<vtkPolyData> polyDataOf(Swarm<Real>& swarm)
{
  return polyDataOf(swarm, 0, swarm.size());
}

} // namespace halvix::test
