// SPDX-License-Identifier: BSD-3-Clause
#include "vtkHalvixSurfaceMapper.h"

#include "Batch/TriangleBatch.h"

#include "Common/Outputs.h"

#include <vtkBoundingBox.h>
#include <vtkCompositeDataDisplayAttributes.h>
#include <vtkDataObjectTree.h>
#include <vtkDataObjectTreeRange.h>
#include <vtkMath.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>

#include <utility>
#include <vector>

namespace
{

/// VTK would visit every cell to leave out unused points, which takes longer than drawing them.
vtkBoundingBox visibleBounds(vtkDataObject* input, vtkCompositeDataDisplayAttributes* attributes)
{
  vtkBoundingBox box;
  for (std::vector open{ std::pair(input, true) }; !open.empty();)
  {
    auto [node, isVisible] = open.back();
    open.pop_back();
    if (attributes && attributes->HasBlockVisibility(node))
    {
      isVisible = attributes->GetBlockVisibility(node);
    }
    if (auto* const tree = vtkDataObjectTree::SafeDownCast(node))
    {
      for (vtkDataObject* child : vtk::Range(tree, vtk::DataObjectTreeOptions::SkipEmptyNodes))
      {
        open.emplace_back(child, isVisible);
      }
    }
    else if (auto* const surface = vtkPolyData::SafeDownCast(node);
             isVisible && surface && surface->GetNumberOfCells() > 0 && surface->GetPoints())
    {
      halvix::filters::fillBoundsCache(*surface->GetPoints());
      box.AddBounds(surface->GetPoints()->GetBounds());
    }
  }
  return box;
}

#if HALVIX_VTK_HAS_DELEGATORS
class TriangleDelegator : public vtkOpenGLCompositePolyDataMapperDelegator
{
public:
  vtkTypeMacro(TriangleDelegator, vtkOpenGLCompositePolyDataMapperDelegator);
  static TriangleDelegator* New() { VTK_STANDARD_NEW_BODY(TriangleDelegator); }

private:
  TriangleDelegator()
  {
    this->GLDelegate = halvix::rendering::TriangleBatch::New();
    this->Delegate = vtk::TakeSmartPointer(this->GLDelegate);
  }
};
#endif

} // namespace

vtkStandardNewMacro(vtkHalvixSurfaceMapper);

vtkHalvixSurfaceMapper::vtkHalvixSurfaceMapper() = default;
vtkHalvixSurfaceMapper::~vtkHalvixSurfaceMapper() = default;

void vtkHalvixSurfaceMapper::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Report: " << this->Report << "\n";
  os << indent << "BytesCopiedOnGpu: " << this->BytesCopiedOnGpu << "\n";
  os << indent << "BytesUploaded: " << this->BytesUploaded << "\n";
}

void vtkHalvixSurfaceMapper::SetOriginal(vtkDataObject* original)
{
  // The picture does not depend on it, so this is no modification.
  this->Original = original;
}

vtkDataObject* vtkHalvixSurfaceMapper::GetOriginal()
{
  if (this->Original || this->GetNumberOfInputConnections(0) == 0)
  {
    return this->Original;
  }
  return this->GetInputDataObject(0, 0);
}

void vtkHalvixSurfaceMapper::RecordFilling(
  const std::string& report, vtkTypeInt64 copied, vtkTypeInt64 uploaded)
{
  this->Report = report;
  this->BytesCopiedOnGpu += copied;
  this->BytesUploaded += uploaded;
}

void vtkHalvixSurfaceMapper::ComputeBounds()
{
  vtkDataObject* const input = this->GetInputDataObject(0, 0);
  if (input && input->GetMTime() < this->BoundsMTime && this->GetMTime() < this->BoundsMTime)
  {
    return;
  }
  vtkMath::UninitializeBounds(this->Bounds);
  if (const vtkBoundingBox box = visibleBounds(input, this->CompositeAttributes); box.IsValid())
  {
    box.GetBounds(this->Bounds);
  }
  this->BoundsMTime.Modified();
}

#if HALVIX_VTK_HAS_DELEGATORS
vtkCompositePolyDataMapperDelegator* vtkHalvixSurfaceMapper::CreateADelegator()
{
  return TriangleDelegator::New();
}
#else
vtkCompositeMapperHelper2* vtkHalvixSurfaceMapper::CreateHelper()
{
  return halvix::rendering::TriangleBatch::New();
}
#endif
