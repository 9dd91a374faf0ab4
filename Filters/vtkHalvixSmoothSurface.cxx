// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixSmoothSurface.h"

#include "Surfaces/Pieces.h"

#include "halvix/Surfaces/SurfaceSmoother.h"

#include <vtkObjectFactory.h>

using namespace halvix;
using namespace halvix::filters;

struct vtkHalvixSmoothSurface::vtkInternals
{
  SurfaceSmoother Kernels;
};

vtkStandardNewMacro(vtkHalvixSmoothSurface);

vtkHalvixSmoothSurface::vtkHalvixSmoothSurface()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixSmoothSurface::~vtkHalvixSmoothSurface() = default;

void vtkHalvixSmoothSurface::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Iterations: " << this->Iterations << "\n";
  os << indent << "PassBand: " << this->PassBand << "\n";
  os << indent << "SmoothBorders: " << this->SmoothBorders << "\n";
}

void vtkHalvixSmoothSurface::Execute(vtkHalvixUpdate& update)
{
  SurfaceSmoothingParameters parameters;
  parameters.stitchBorders = this->GetStitchBorders();
  parameters.iterations = this->Iterations;
  parameters.passBand = this->PassBand;
  parameters.smoothBorders = this->SmoothBorders;
  const SurfacePieces input(update);
  fillSurfaceOutput(
    update, this->Internals->Kernels.run(update.execution, input.pieces, parameters));
}
