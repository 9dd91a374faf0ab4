// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixPointSmoother.h"

#include "Smoothing/Smoother.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointSet.h>

struct vtkHalvixPointSmoother::vtkInternals
{
  halvix::filters::Smoother Smoother;
};

vtkStandardNewMacro(vtkHalvixPointSmoother);

vtkHalvixPointSmoother::vtkHalvixPointSmoother()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixPointSmoother::~vtkHalvixPointSmoother() = default;

void vtkHalvixPointSmoother::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Iterations: " << this->Iterations << "\n";
  os << indent << "Lambda: " << this->Lambda << "\n";
  os << indent << "Mu: " << this->Mu << "\n";
  os << indent << "Neighbors: " << this->Neighbors << "\n";
  os << indent << "EllipseRatio: " << this->EllipseRatio << "\n";
  os << indent << "Weights: " << this->Weights << "\n";
  os << indent << "MaximumDisplacement: " << this->MaximumDisplacement << "\n";
  os << indent << "GenerateDisplacement: " << this->GenerateDisplacement << "\n";
  os << indent << "GenerateGraph: " << this->GenerateGraph << "\n";
}

vtkPointSet* vtkHalvixPointSmoother::GetOutput()
{
  return vtkPointSet::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixPointSmoother::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkDataObject* input = vtkDataObject::GetData(inputVector[0]);
  vtkInformation* output = outputVector->GetInformationObject(0);
  return halvix::filters::keepsItsType(input, this->GenerateGraph)
    ? halvix::filters::provideOutputLike(*input, output)
    : SetOutputDataObject(halvix::filters::polyDataTypeFor(input), output, true);
}

int vtkHalvixPointSmoother::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  this->RequestOwnPieceOfWhole(inputVector[0]->GetInformationObject(0));
  return 1;
}

void vtkHalvixPointSmoother::Execute(vtkHalvixUpdate& update)
{
  static_assert(static_cast<int>(halvix::SmoothingWeights::Regularized) == REGULARIZED);
  halvix::SmoothingParameters parameters;
  parameters.iterations = this->Iterations;
  parameters.lambda = this->Lambda;
  parameters.mu = this->Mu;
  parameters.neighbors = this->Neighbors;
  parameters.ellipseRatio = this->EllipseRatio;
  parameters.weights = static_cast<halvix::SmoothingWeights>(this->Weights);
  parameters.maximumDisplacement = this->MaximumDisplacement;
  parameters.generateDisplacements = this->GenerateDisplacement;
  parameters.generateGraph = this->GenerateGraph;
  update.leaveLaterPiecesEmpty();
  this->Internals->Smoother.run(
    update, halvix::filters::ArrayChoice::ifSet(*this, PINNED_ARRAY), parameters);
}
