// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../vtkHalvixSurfaceMapper.h"

#if HALVIX_VTK_HAS_DELEGATORS
#include <vtkOpenGLBatchedPolyDataMapper.h>
#else
#include <vtkCompositeMapperHelper2.h>
#endif

#include <vector>

namespace halvix::rendering
{

#if HALVIX_VTK_HAS_DELEGATORS
using StockBatch = vtkOpenGLBatchedPolyDataMapper;
using Block = vtkOpenGLBatchedPolyDataMapper::GLBatchElement;
#else
using StockBatch = vtkCompositeMapperHelper2;
using Block = vtkCompositeMapperHelperData;
#endif

vtkPolyData& surfaceOf(const Block& block);

/// VTK's composite mapper draws all blocks that have the same kinds of arrays as one batch, from
/// one set of buffers. VTK 9.3 replaced the class that does so, and this hides the difference.
class VtkBatch : public StockBatch
{
public:
  vtkAbstractTypeMacro(VtkBatch, StockBatch);

protected:
  [[nodiscard]] std::vector<Block*> blocks() const;

  /// Whether the block has settings for its colours that differ from the batch's.
  [[nodiscard]] bool hasOwnColoring(const Block& block) const;

  [[nodiscard]] bool shiftFollowsCamera() const;

  /// Has VTK build the buffers as if `surface` were the only block.
  void buildBuffersOf(vtkPolyData& surface, vtkRenderer* renderer, vtkActor* actor);
};

} // namespace halvix::rendering
