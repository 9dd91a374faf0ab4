// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "TriangleBuffers.h"
#include "VtkBatch.h"

#include <vtkOpenGLRenderWindow.h>
#include <vtkWeakPointer.h>

namespace halvix::rendering
{

/// A batch that draws from buffers of its own wherever its blocks are plain triangles.
///
/// VTK first builds its buffers for a stand-in: one triangle with the blocks' bounds and kinds of
/// arrays. That settles the shaders' inputs, the colour texture, and the shift and scale of the
/// points, just as the blocks would have. Each of those buffers is then replaced by a full one.
class TriangleBatch : public VtkBatch
{
public:
  vtkTypeMacro(TriangleBatch, VtkBatch);
  static TriangleBatch* New() { VTK_STANDARD_NEW_BODY(TriangleBatch); }

  void ReleaseGraphicsResources(vtkWindow* window) override;
  void ProcessCompositePixelBuffers(vtkHardwareSelector* selector, vtkProp* prop, Block* block,
    std::vector<unsigned int>& pixels) override;

protected:
  TriangleBatch();
  ~TriangleBatch() override;

  void BuildBufferObjects(vtkRenderer* renderer, vtkActor* actor) override;
  void AddPointIdsToSelectionPrimitives(vtkPolyData* surface, const char* arrayName,
    unsigned int rank, unsigned int block, vtkIdType id) override;
  void AddCellIdsToSelectionPrimitives(vtkPolyData* surface, const char* arrayName,
    unsigned int rank, unsigned int block, vtkIdType id) override;

private:
  using Surfaces = TriangleBuffers::Surfaces;

  /// These three throw Error, with the reason, for what must be left to VTK.
  void requirePlainLook(vtkActor& actor) const;
  Surfaces placeBlocks();
  void fillBuffers(const Surfaces& surfaces, std::uint64_t scope);

  void fillColors(const Surfaces& surfaces, std::uint64_t scope);
  void drawFromOwnBuffers(bool own);
  void releaseOwnBuffers();

  TriangleBuffers buffers_;
  vtkWeakPointer<vtkOpenGLRenderWindow> window_;

  /// VTK's buffer for the triangles' indices, while ours is in its place.
  vtkOpenGLIndexBufferObject* stockIndices_ = nullptr;
};

} // namespace halvix::rendering
