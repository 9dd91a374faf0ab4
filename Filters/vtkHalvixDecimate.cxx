// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixDecimate.h"

#include "Surfaces/Pieces.h"

#include "halvix/Surfaces/Decimator.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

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

int vtkHalvixDecimate::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  // The output has no ghost cells, and a request for them must not change it.
  inputVector[0]->GetInformationObject(0)->Set(
    vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), 0);
  return this->Superclass::RequestUpdateExtent(request, inputVector, outputVector);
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
  fillSurfaceOutput(
    update, this->Internals->Kernels.run(update.execution, input.pieces, parameters));
}
