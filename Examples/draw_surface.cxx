// SPDX-License-Identifier: BSD-3-Clause
// Draws a contour with Halvix's mapper, and says how the triangles reached OpenGL.
#include <vtkHalvixContour.h>
#include <vtkHalvixSurfaceMapper.h>

#include <vtkActor.h>
#include <vtkNew.h>
#include <vtkRTAnalyticSource.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>

#include <iostream>

int main()
{
  vtkNew<vtkRTAnalyticSource> volume;
  vtkNew<vtkHalvixContour> contour;
  contour->SetInputConnection(volume->GetOutputPort());
  contour->SetValue(0, 150);

  vtkNew<vtkHalvixSurfaceMapper> mapper;
  mapper->SetInputConnection(contour->GetOutputPort());
  vtkNew<vtkActor> actor;
  actor->SetMapper(mapper);

  vtkNew<vtkRenderer> renderer;
  renderer->AddActor(actor);
  vtkNew<vtkRenderWindow> window;
  window->AddRenderer(renderer);
  window->Render();
  std::cout << mapper->GetReport() << "\n";
}
