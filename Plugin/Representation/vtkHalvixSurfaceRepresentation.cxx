// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixSurfaceRepresentation.h"

#include "vtkHalvixGeometryFilter.h"
#include "vtkHalvixSurfaceMapper.h"

#include "Common/Leaves.h"
#include "Common/Outputs.h"

#include <vtkCellData.h>
#include <vtkCommand.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPVLODActor.h>
#include <vtkPVPostFilter.h>
#include <vtkPVRenderView.h>
#include <vtkPVVersion.h>
#include <vtkPolyData.h>

#include <utility>

namespace
{

/// VTK has no setter for the bounds of the cells, but a derived class can reach the members.
struct CellBoundsCache : vtkPolyData
{
  /// Takes the bounds of all points, as the mapper does.
  static void fill(vtkPolyData& surface)
  {
    if (surface.GetPoints() && surface.GetNumberOfCells() > 0)
    {
      halvix::filters::fillBoundsCache(*surface.GetPoints());
      surface.GetPoints()->GetBounds(surface.*&CellBoundsCache::CellsBounds);
      (surface.*&CellBoundsCache::CellsBoundsTime).Modified();
    }
  }
};

void fillCaches(vtkPolyData& surface)
{
  CellBoundsCache::fill(surface);
  // ParaView 5.11 keeps ranges with the arrays, so only new arrays lack them. Later versions keep
  // them with the dataset, and a shallow copy loses them.
  constexpr bool keepsRanges = PARAVIEW_VERSION_MAJOR == 5 && PARAVIEW_VERSION_MINOR == 11;
  if (!keepsRanges || surface.GetCellData()->HasArray("vtkOriginalCellIds"))
  {
    halvix::filters::fillRangeCaches(surface);
  }
}

/// The output that the input is a shallow copy of, or null on a process that has no input.
vtkDataObject* originalInputOf(vtkAlgorithm& representation)
{
  if (representation.GetNumberOfInputConnections(0) == 0)
  {
    return nullptr;
  }
  vtkAlgorithm* const postFilter =
    vtkPVPostFilter::SafeDownCast(representation.GetInputAlgorithm());
  return (postFilter ? *postFilter : representation).GetInputDataObject(0, 0);
}

} // namespace

vtkStandardNewMacro(vtkHalvixSurfaceRepresentation);

vtkHalvixSurfaceRepresentation::vtkHalvixSurfaceRepresentation()
{
  std::exchange(this->GeometryFilter, vtkHalvixGeometryFilter::New())->Delete();
  this->GeometryFilter->AddObserver(vtkCommand::ProgressEvent,
    static_cast<vtkGeometryRepresentation*>(this),
    &vtkHalvixSurfaceRepresentation::HandleGeometryRepresentationProgress);

  auto* const mapper = vtkHalvixSurfaceMapper::New();
  mapper->SetProcessIdArrayName("vtkProcessId");
  mapper->SetCompositeIdArrayName("vtkCompositeIndex");
  this->StockMapper.TakeReference(std::exchange(this->Mapper, mapper));
  this->vtkGeometryRepresentation::SetArrayIdNames(nullptr, nullptr);
  this->vtkGeometryRepresentationWithFaces::SetupDefaults();
}

vtkHalvixSurfaceRepresentation::~vtkHalvixSurfaceRepresentation() = default;

int vtkHalvixSurfaceRepresentation::RequestData(
  vtkInformation* request, vtkInformationVector** inputVector, vtkInformationVector* outputVector)
{
  const int result = this->Superclass::RequestData(request, inputVector, outputVector);
  vtkDataObject* const geometry = this->MultiBlockMaker->GetOutputDataObject(0);
  for (vtkPolyData* const surface : halvix::filters::leavesOf<vtkPolyData>(geometry))
  {
    fillCaches(*surface);
  }
  vtkHalvixSurfaceMapper::SafeDownCast(this->Mapper)->SetOriginal(originalInputOf(*this));
  return result;
}

int vtkHalvixSurfaceRepresentation::ProcessViewRequest(
  vtkInformationRequestKey* request, vtkInformation* inInfo, vtkInformation* outInfo)
{
  // This must not depend on the data, since the client and all ranks have to decide alike.
  if (request == vtkPVView::REQUEST_UPDATE_LOD())
  {
    this->UsesOutlineForLOD = inInfo->Has(vtkPVRenderView::USE_OUTLINE_FOR_LOD());
  }
  const bool asked =
    std::exchange(this->SuppressLOD, this->SuppressLOD || !this->UsesOutlineForLOD);
  const int result = this->Superclass::ProcessViewRequest(request, inInfo, outInfo);
  this->SuppressLOD = asked;
  if (result && request == vtkPVView::REQUEST_RENDER())
  {
    this->ChooseMapper();
  }
  return result;
}

void vtkHalvixSurfaceRepresentation::ChooseMapper()
{
  auto* const view = vtkPVRenderView::SafeDownCast(this->GetView());
  const bool isTraced = view && view->GetEnableOSPRay();
  auto* const stock = vtkHalvixSurfaceMapperBase::SafeDownCast(this->StockMapper);
  if (isTraced)
  {
    stock->ShallowCopy(this->Mapper);
    stock->SetCompositeDataDisplayAttributes(
      vtkHalvixSurfaceMapper::SafeDownCast(this->Mapper)->GetCompositeDataDisplayAttributes());
  }
  else
  {
    stock->RemoveAllInputConnections(0);
  }
  this->Actor->SetMapper(isTraced ? stock : this->Mapper);
}
