// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixParticleAnalysis.h"

#include "Common/Leaves.h"

#include <vtkDataSet.h>
#include <vtkInformationVector.h>
#include <vtkTable.h>

vtkHalvixParticleAnalysis::vtkHalvixParticleAnalysis()
{
  this->SetNumberOfOutputPorts(2);
}

vtkHalvixParticleAnalysis::~vtkHalvixParticleAnalysis() = default;

vtkDataSet* vtkHalvixParticleAnalysis::GetOutput()
{
  return vtkDataSet::SafeDownCast(this->GetOutputDataObject(0));
}

vtkTable* vtkHalvixParticleAnalysis::GetTable()
{
  return vtkTable::SafeDownCast(this->GetOutputDataObject(1));
}

int vtkHalvixParticleAnalysis::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return ProvideOutput(outputVector, vtkDataObject::GetData(inputVector[0]), VTK_POLY_DATA);
}

int vtkHalvixParticleAnalysis::RequestInformation(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  // A grid keeps the extent that its source has announced.
  vtkDataObject* const output = vtkDataObject::GetData(outputVector);
  return (output && output->GetExtentType() == VTK_3D_EXTENT) ||
    this->Superclass::RequestInformation(request, inputVector, outputVector);
}
