// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "GlBuffer.h"

#include "Common/InputVersion.h"

#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkOpenGLIndexBufferObject.h>
#include <vtkOpenGLVertexBufferObject.h>

class vtkAbstractArray;
class vtkPolyData;

namespace halvix::rendering
{

/// A block's triangles, and their place in the buffers of its batch.
struct PlacedSurface
{
  vtkPolyData* surface;

  /// The point array that gives the colours, or null.
  vtkAbstractArray* scalars;

  Index firstVertex;
  Index endVertex;
  Index firstIndex;
  Index endIndex;
};

/// A vertex buffer whose layout is set without an upload.
class VertexBuffer : public vtkOpenGLVertexBufferObject
{
public:
  vtkTypeMacro(VertexBuffer, vtkOpenGLVertexBufferObject);
  static VertexBuffer* New() { VTK_STANDARD_NEW_BODY(VertexBuffer); }

  /// Takes the type, components, shift and scale of `model`.
  void describeLike(vtkOpenGLVertexBufferObject& model, Index vertices);
};

/// The points, normals, colours and indices of a batch. Each is written again only if what it was
/// made from has changed, or if the `scope` has: the version of the dataset that the arrays are of.
class TriangleBuffers
{
public:
  using Surfaces = std::vector<PlacedSurface>;

  TriangleBuffers();

  /// These apply the shift and scale that the vertex buffer describes.
  void writePoints(const Surfaces& surfaces, std::uint64_t scope);
  void writeNormals(const Surfaces& surfaces, std::uint64_t scope);

  void writeIndices(const Surfaces& surfaces, std::uint64_t scope);

  /// `settings` is a fingerprint of all that the colours depend on besides the scalars.
  void writeColors(const Surfaces& surfaces, std::uint64_t scope, filters::Fingerprint settings,
    const std::function<void(const PlacedSurface&, GlBuffer&)>& writeBlock);

  void release();

  /// Why points, normals or indices were uploaded, or "" if all were copied on the GPU.
  [[nodiscard]] std::string reasonForUpload(bool withNormals) const;

  vtkNew<VertexBuffer> points;
  vtkNew<VertexBuffer> normals;
  vtkNew<VertexBuffer> colors;
  vtkNew<vtkOpenGLIndexBufferObject> indices;
  Traffic traffic;

private:
  struct Contents
  {
    GlBuffer buffer;
    filters::Fingerprint sources{};
    std::string reasonForUpload{};
  };

  struct Source
  {
    vtkDataArray* array;
    Index firstValue;
    GlConversion conversion;
  };

  static void write(Contents& contents, const std::vector<Source>& sources, std::uint64_t scope,
    filters::Fingerprint settings);

  Contents points_;
  Contents normals_;
  Contents colors_;
  Contents indices_;
};

} // namespace halvix::rendering
