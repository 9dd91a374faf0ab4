// SPDX-License-Identifier: BSD-3-Clause
// Halvix Contour in a VTK pipeline.

#include <vtkFieldData.h>
#include <vtkHalvixContour.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkRTAnalyticSource.h>

#include <iostream>

int main()
{
  const vtkNew<vtkRTAnalyticSource> wavelet;
  const vtkNew<vtkHalvixContour> contour;
  contour->SetInputConnection(wavelet->GetOutputPort());
  contour->SetValue(0, 157);
  contour->Update();
  if (contour->GetErrorCode() != 0)
  {
    return 1;
  }

  vtkPolyData* surface = contour->GetOutput();
  vtkAbstractArray* report = surface->GetFieldData()->GetAbstractArray("HalvixBackend");
  std::cout << surface->GetNumberOfCells() << " triangles on "
            << report->GetVariantValue(0).ToString() << "\n";
}
