// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixScanFilter.h"

#include "Scans/Steps.h"

#include <vtkInformationVector.h>
#include <vtkPointSet.h>

using namespace halvix;
using namespace halvix::filters;

struct vtkHalvixScanFilter::vtkInternals
{
  SharedCleaner Cleaner;
};

vtkHalvixScanFilter::vtkHalvixScanFilter()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkHalvixScanFilter::~vtkHalvixScanFilter() = default;

vtkPointSet* vtkHalvixScanFilter::GetOutput()
{
  return vtkPointSet::SafeDownCast(this->GetOutputDataObject(0));
}

int vtkHalvixScanFilter::RequestDataObject(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  vtkDataObject* const input = vtkDataObject::GetData(inputVector[0]);
  return ProvideOutput(outputVector, vtkPointSet::SafeDownCast(input), polyDataTypeFor(input));
}

int vtkHalvixScanFilter::RequestUpdateExtent(vtkInformation* /*request*/,
  vtkInformationVector** inputVector, vtkInformationVector* /*outputVector*/)
{
  this->RequestOwnPieceOfWhole(inputVector[0]->GetInformationObject(0));
  return 1;
}

std::shared_ptr<ScanCleaner> vtkHalvixScanFilter::AcquireCleaner(vtkHalvixUpdate& update)
{
  update.leaveLaterPiecesEmpty();
  update.execution.communicator = &update.communicator;
  return this->Internals->Cleaner.acquire(update);
}
