// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixSurfaceMapper
 * @brief Draws points, normals and triangles as they are.
 *
 * This is VTK's mapper for poly data and composite datasets, with a quicker way to fill OpenGL's
 * buffers. What a Halvix filter has left on the GPU that draws is copied there. The rest is
 * converted on all cores and uploaded once. The shaders, and so the picture, are VTK's.
 *
 * VTK fills the buffers itself for other cells than triangles, for wireframes, edges and textures,
 * and for colours or normals on cells. GetReport() says which way was taken.
 *
 * The bounds are those of all points, including any that no cell uses.
 */

#ifndef vtkHalvixSurfaceMapper_h
#define vtkHalvixSurfaceMapper_h

#include "vtkHalvixRenderingModule.h" // For the export macro
#include "vtkVersionMacros.h"         // For the choice of superclass
#include "vtkWeakPointer.h"           // For the original

#include <string> // For the report

#if VTK_MAJOR_VERSION == 9 && VTK_MINOR_VERSION < 3
#define HALVIX_VTK_HAS_DELEGATORS 0
#include "vtkCompositePolyDataMapper2.h"
#define vtkHalvixSurfaceMapperBase vtkCompositePolyDataMapper2
#else
#define HALVIX_VTK_HAS_DELEGATORS 1
#include "vtkCompositePolyDataMapper.h"
#define vtkHalvixSurfaceMapperBase vtkCompositePolyDataMapper
#endif

class VTKHALVIXRENDERING_EXPORT vtkHalvixSurfaceMapper : public vtkHalvixSurfaceMapperBase
{
public:
  static vtkHalvixSurfaceMapper* New();
  vtkTypeMacro(vtkHalvixSurfaceMapper, vtkHalvixSurfaceMapperBase);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /**
   * If the input is a shallow copy of a Halvix filter's output, name that output here, so that its
   * copy on the GPU is found. The mapper does not keep it alive. By default it is the input.
   */
  void SetOriginal(vtkDataObject* original);
  vtkDataObject* GetOriginal();
  ///@}

  /**
   * How the buffers were last filled. It starts with "GPU", "Upload" or "VTK", and the last two are
   * followed by the reason. It is empty before anything was drawn.
   */
  const char* GetReport() const { return this->Report.c_str(); }

  ///@{
  /**
   * The bytes that this mapper has put into OpenGL's buffers so far, from the GPU's own memory and
   * from the host's. They leave out what VTK has uploaded.
   */
  vtkGetMacro(BytesCopiedOnGpu, vtkTypeInt64);
  vtkGetMacro(BytesUploaded, vtkTypeInt64);
  ///@}

#ifndef __VTK_WRAP__
  /**
   * For the mapper's own batches of blocks.
   */
  void RecordFilling(const std::string& report, vtkTypeInt64 copied, vtkTypeInt64 uploaded);
#endif

  vtkHalvixSurfaceMapper(const vtkHalvixSurfaceMapper&) = delete;
  void operator=(const vtkHalvixSurfaceMapper&) = delete;

protected:
  vtkHalvixSurfaceMapper();
  ~vtkHalvixSurfaceMapper() override;

  void ComputeBounds() override;

#if HALVIX_VTK_HAS_DELEGATORS
  vtkCompositePolyDataMapperDelegator* CreateADelegator() override;
#else
  vtkCompositeMapperHelper2* CreateHelper() override;
#endif

private:
  vtkWeakPointer<vtkDataObject> Original;
  std::string Report;
  vtkTypeInt64 BytesCopiedOnGpu = 0;
  vtkTypeInt64 BytesUploaded = 0;
};

#endif
