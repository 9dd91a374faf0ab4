// SPDX-License-Identifier: BSD-3-Clause
/**
 * @class vtkHalvixSurfaceRepresentation
 * @brief ParaView's Surface, without a serial loop over the points or cells.
 *
 * It replaces the geometry filter and the mapper, and fills VTK's caches of bounds and ranges
 * before ParaView asks for them. It makes no decimated surface for interaction, which would take
 * longer than hundreds of frames. Delivery, compositing and all properties are ParaView's.
 */

#ifndef vtkHalvixSurfaceRepresentation_h
#define vtkHalvixSurfaceRepresentation_h

#include "vtkGeometryRepresentationWithFaces.h"
#include "vtkHalvixRepresentationModule.h" // For the export macro
#include "vtkSmartPointer.h"               // For the mapper

class VTKHALVIXREPRESENTATION_EXPORT vtkHalvixSurfaceRepresentation
  : public vtkGeometryRepresentationWithFaces
{
public:
  static vtkHalvixSurfaceRepresentation* New();
  vtkTypeMacro(vtkHalvixSurfaceRepresentation, vtkGeometryRepresentationWithFaces);

  int ProcessViewRequest(
    vtkInformationRequestKey* request, vtkInformation* inInfo, vtkInformation* outInfo) override;

  vtkHalvixSurfaceRepresentation(const vtkHalvixSurfaceRepresentation&) = delete;
  void operator=(const vtkHalvixSurfaceRepresentation&) = delete;

protected:
  vtkHalvixSurfaceRepresentation();
  ~vtkHalvixSurfaceRepresentation() override;

  int RequestData(vtkInformation* request, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override;

private:
  void ChooseMapper();

  /// ParaView's own mapper. A ray tracer knows mappers by the names of their classes.
  vtkSmartPointer<vtkMapper> StockMapper;

  bool UsesOutlineForLOD = false;
};

#endif
