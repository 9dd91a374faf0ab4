// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixDecimate.h"

#include "Surfaces/Pieces.h"

#include "halvix/Surfaces/Decimator.h"

#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

using namespace halvix;
using namespace halvix::filters;

struct vtkHalvixDecimate::vtkInternals
{
  Decimator Kernels;
};

vtkStandardNewMacro(vtkHalvixDecimate);

vtkHalvixDecimate::vtkHalvixDecimate()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixDecimate::~vtkHalvixDecimate() = default;

void vtkHalvixDecimate::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "TargetReduction: " << this->TargetReduction << "\n";
  os << indent << "MaximumError: " << this->MaximumError << "\n";
  os << indent << "KeepLabels: " << this->KeepLabels << "\n";
}

void vtkHalvixDecimate::Execute(vtkHalvixUpdate& update)
{
  DecimationParameters parameters;
  parameters.stitchBorders = this->GetStitchBorders();
  parameters.targetReduction = this->TargetReduction;
  parameters.maximumError = this->MaximumError;
  parameters.keepLabels = this->KeepLabels;
  SurfacePieces input(update);
  input.addLabels(update);
  const MeshResult result =
    this->Internals->Kernels.run(update.execution, input.pieces, parameters);
  fillSurfaceOutput(update, result);
  const std::vector surfaces = leavesOf<vtkPolyData>(update.input);
  const auto hasTexture = [](vtkPolyData* surface)
  { return surface->GetPointData()->GetTCoords(); };
  if (result.stitchedPoints > 0 && std::any_of(surfaces.begin(), surfaces.end(), hasTexture))
  {
    update.warnings.push_back(text(result.stitchedPoints,
      " points were stitched to others at the same position, and share their texture coordinates "
      "now. To keep the texture's seams, turn StitchBorders off."));
  }
}
