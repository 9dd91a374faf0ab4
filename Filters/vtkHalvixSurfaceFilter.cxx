// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixSurfaceFilter.h"

#include "Common/Leaves.h"

#include <vtkInformationVector.h>
#include <vtkPolyData.h>

void vtkHalvixSurfaceFilter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "StitchBorders: " << this->StitchBorders << "\n";
}

vtkPolyData* vtkHalvixSurfaceFilter::GetOutput()
{
  return vtkPolyData::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixSurfaceFilter::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  return SetOutputDataObject(
    halvix::filters::polyDataTypeFor(vtkDataObject::GetData(inputVector[0])),
    outputVector->GetInformationObject(0), true);
}

int vtkHalvixSurfaceFilter::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  this->RequestOwnPieceOfWhole(inputVector[0]->GetInformationObject(0));
  return 1;
}
