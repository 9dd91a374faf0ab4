// SPDX-License-Identifier: BSD-3-Clause
#include "VtkBatch.h"

#include <vtkOpenGLVertexBufferObject.h>

#include <utility>

namespace halvix::rendering
{

#if HALVIX_VTK_HAS_DELEGATORS

vtkPolyData& surfaceOf(const Block& block)
{
  return *block.Parent.PolyData;
}

std::vector<Block*> VtkBatch::blocks() const
{
  std::vector<Block*> all;
  for (const auto& [address, block] : this->VTKPolyDataToGLBatchElement)
  {
    all.push_back(block.get());
  }
  return all;
}

bool VtkBatch::hasOwnColoring(const Block& block) const
{
  const BatchElement& own = block.Parent;
  if (own.ScalarVisibility != (this->ScalarVisibility != 0))
  {
    return true;
  }
  return own.ScalarVisibility &&
    (own.ColorMode != this->ColorMode || own.ScalarMode != this->ScalarMode ||
      own.ArrayAccessMode != this->ArrayAccessMode || own.ArrayId != this->ArrayId ||
      own.ArrayName != (this->ArrayName ? this->ArrayName : "") ||
      own.ArrayComponent != this->ArrayComponent ||
      own.InterpolateScalarsBeforeMapping != (this->InterpolateScalarsBeforeMapping != 0) ||
      own.UseLookupTableScalarRange != (this->UseLookupTableScalarRange != 0) ||
      (own.LookupTable && own.LookupTable != this->LookupTable) ||
      own.ScalarRange != vtkVector2d(this->ScalarRange));
}

bool VtkBatch::shiftFollowsCamera() const
{
  return this->ShiftScaleMethod == NEAR_PLANE_SHIFT_SCALE ||
    this->ShiftScaleMethod == FOCAL_POINT_SHIFT_SCALE;
}

void VtkBatch::buildBuffersOf(vtkPolyData& surface, vtkRenderer* renderer, vtkActor* actor)
{
  BatchElement only = blocks().front()->Parent;
  only.PolyData = &surface;
  const unsigned flatIndex = only.FlatIndex;
  auto elements = std::exchange(this->VTKPolyDataToGLBatchElement, {});
  auto addresses = std::exchange(this->FlatIndexToPolyData, {});
  this->AddBatchElement(flatIndex, std::move(only));
  this->StockBatch::BuildBufferObjects(renderer, actor);
  this->VTKPolyDataToGLBatchElement = std::move(elements);
  this->FlatIndexToPolyData = std::move(addresses);
}

#else

vtkPolyData& surfaceOf(const Block& block)
{
  return *block.Data;
}

std::vector<Block*> VtkBatch::blocks() const
{
  std::vector<Block*> all;
  for (const auto& [surface, block] : this->Data)
  {
    all.push_back(block);
  }
  return all;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is not in a later VTK.
bool VtkBatch::hasOwnColoring(const Block& /*block*/) const
{
  return false;
}

bool VtkBatch::shiftFollowsCamera() const
{
  return this->ShiftScaleMethod == vtkOpenGLVertexBufferObject::NEAR_PLANE_SHIFT_SCALE ||
    this->ShiftScaleMethod == vtkOpenGLVertexBufferObject::FOCAL_POINT_SHIFT_SCALE;
}

void VtkBatch::buildBuffersOf(vtkPolyData& surface, vtkRenderer* renderer, vtkActor* actor)
{
  Block only{};
  only.Data = &surface;
  auto real = std::exchange(this->Data, { { &surface, &only } });
  this->StockBatch::BuildBufferObjects(renderer, actor);
  this->Data = std::move(real);
}

#endif

} // namespace halvix::rendering
