// SPDX-License-Identifier: BSD-3-Clause
// Every Halvix filter in one VTK pipeline: from a noisy scan of a sphere to a closed surface.

#include <vtkHalvixContour.h>
#include <vtkHalvixFieldRelaxation.h>
#include <vtkHalvixGhostExchange.h>
#include <vtkHalvixParticleGhosts.h>
#include <vtkHalvixParticlesToGrid.h>
#include <vtkHalvixPointSmoother.h>

#include <vtkFieldData.h>
#include <vtkMath.h>
#include <vtkNew.h>
#include <vtkPolyData.h>

#include <iostream>
#include <random>

namespace
{

vtkSmartPointer<vtkPolyData> scanOfSphere()
{
  std::mt19937 random;
  std::normal_distribution<double> normal;
  const vtkNew<vtkPoints> points;
  for (int index = 0; index < 20'000; ++index)
  {
    double place[3] = { normal(random), normal(random), normal(random) };
    vtkMath::MultiplyScalar(place, (1 + 0.01 * normal(random)) / vtkMath::Norm(place));
    points->InsertNextPoint(place);
  }
  auto scan = vtkSmartPointer<vtkPolyData>::New();
  scan->SetPoints(points);
  return scan;
}

} // namespace

int main()
{
  const vtkNew<vtkHalvixPointSmoother> smoother;
  smoother->SetInputDataObject(scanOfSphere());

  const vtkNew<vtkHalvixParticleGhosts> ghosts;
  ghosts->SetInputConnection(smoother->GetOutputPort());
  ghosts->SetBlocksPerProcess(4);
  ghosts->SetGhostWidth(0.1);

  const vtkNew<vtkHalvixGhostExchange> owned;
  owned->SetInputConnection(ghosts->GetOutputPort());
  owned->RemoveGhostsOn();

  const vtkNew<vtkHalvixParticlesToGrid> grid;
  grid->SetInputConnection(owned->GetOutputPort());
  grid->SetDimensions(48, 48, 48);
  grid->SetRadius(0.2);

  const vtkNew<vtkHalvixFieldRelaxation> blurred;
  blurred->SetInputConnection(grid->GetOutputPort());
  blurred->SetMethodToJacobi();
  blurred->SetTolerance(0);
  blurred->SetMaximumIterations(4);

  const vtkNew<vtkHalvixContour> contour;
  contour->SetInputConnection(blurred->GetOutputPort());
  contour->SetValue(0, 2000);
  contour->Update();

  // The shell has two sides, and each closed side has V - F / 2 = 2.
  vtkPolyData* surface = contour->GetOutput();
  const vtkIdType sides = (surface->GetNumberOfPoints() - surface->GetNumberOfCells() / 2) / 2;
  if (contour->GetErrorCode() != 0 || sides != 2)
  {
    return 1;
  }
  vtkAbstractArray* report = surface->GetFieldData()->GetAbstractArray("HalvixBackend");
  std::cout << "A shell of " << surface->GetNumberOfCells() << " triangles on "
            << report->GetVariantValue(0).ToString() << "\n";
}
