// SPDX-License-Identifier: BSD-3-Clause
#include "TriangleBuffers.h"

#include "Common/Arrays.h"

#include <vtkCellArray.h>
#include <vtkLogger.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

#include <algorithm>
#include <functional>

namespace halvix::rendering
{
namespace
{

void append(filters::Fingerprint& fingerprint, vtkAbstractArray& array)
{
  fingerprint.insert(
    fingerprint.end(), { array.GetMTime(), static_cast<std::uint64_t>(array.GetNumberOfValues()) });
}

} // namespace

void VertexBuffer::describeLike(vtkOpenGLVertexBufferObject& model, Index vertices)
{
  this->SetDataType(model.GetDataType());
  this->Stride = model.GetStride();
  this->NumberOfComponents = model.GetNumberOfComponents();
  this->NumberOfTuples = vertices;
  this->CoordShiftAndScaleEnabled = model.GetCoordShiftAndScaleEnabled();
  this->Shift = model.GetShift();
  this->Scale = model.GetScale();
}

TriangleBuffers::TriangleBuffers()
  : points_{ { *points, traffic } }
  , normals_{ { *normals, traffic } }
  , colors_{ { *colors, traffic } }
  , indices_{ { *indices, traffic } }
{
}

void TriangleBuffers::writePoints(const Surfaces& surfaces, std::uint64_t scope)
{
  vtkLogScopeF(TRACE, "Halvix: points for OpenGL");
  GlConversion conversion;
  if (points->GetCoordShiftAndScaleEnabled())
  {
    std::copy_n(points->GetShift().begin(), 3, conversion.shift.begin());
    std::copy_n(points->GetScale().begin(), 3, conversion.scale.begin());
  }
  filters::Fingerprint settings;
  for (int axis = 0; axis < 3; ++axis)
  {
    const std::hash<double> hash;
    settings.insert(settings.end(), { hash(conversion.shift[axis]), hash(conversion.scale[axis]) });
  }
  std::vector<Source> sources;
  for (const PlacedSurface& placed : surfaces)
  {
    sources.push_back(
      { placed.surface->GetPoints()->GetData(), 3 * placed.firstVertex, conversion });
  }
  write(points_, sources, scope, settings);
}

void TriangleBuffers::writeNormals(const Surfaces& surfaces, std::uint64_t scope)
{
  vtkLogScopeF(TRACE, "Halvix: normals for OpenGL");
  std::vector<Source> sources;
  for (const PlacedSurface& placed : surfaces)
  {
    sources.push_back({ placed.surface->GetPointData()->GetNormals(), 3 * placed.firstVertex, {} });
  }
  write(normals_, sources, scope, {});
}

void TriangleBuffers::writeIndices(const Surfaces& surfaces, std::uint64_t scope)
{
  vtkLogScopeF(TRACE, "Halvix: indices for OpenGL");
  filters::Fingerprint settings;
  std::vector<Source> sources;
  for (const PlacedSurface& placed : surfaces)
  {
    vtkCellArray& triangles = *placed.surface->GetPolys();
    const auto firstVertex = static_cast<std::uint32_t>(placed.firstVertex);
    settings.insert(settings.end(), { triangles.GetMTime(), firstVertex });
    sources.push_back(
      { triangles.GetConnectivityArray(), placed.firstIndex, { true, firstVertex } });
  }
  write(indices_, sources, scope, settings);
  indices->IndexCount = surfaces.back().endIndex;
}

void TriangleBuffers::write(Contents& contents, const std::vector<Source>& sources,
  std::uint64_t scope, filters::Fingerprint settings)
{
  settings.push_back(scope);
  for (const Source& source : sources)
  {
    append(settings, *source.array);
  }
  if (settings == contents.sources)
  {
    return;
  }
  filters::Held held;
  std::vector<GlSegment> segments;
  segments.reserve(sources.size());
  for (const auto& [array, firstValue, conversion] : sources)
  {
    segments.push_back({ hold(filters::viewValues(*array), held), firstValue, conversion });
  }
  contents.buffer.reserve(segments.back().firstValue + segments.back().values.size);
  contents.reasonForUpload = contents.buffer.write(segments, scope);
  contents.sources = std::move(settings);
}

void TriangleBuffers::writeColors(const Surfaces& surfaces, std::uint64_t scope,
  filters::Fingerprint settings,
  const std::function<void(const PlacedSurface&, GlBuffer&)>& writeBlock)
{
  vtkLogScopeF(TRACE, "Halvix: colours for OpenGL");
  settings.insert(settings.end(), { scope, colors->GetStride() });
  for (const PlacedSurface& placed : surfaces)
  {
    append(settings, *placed.scalars);
  }
  if (settings == colors_.sources)
  {
    return;
  }
  colors_.buffer.reserve(surfaces.back().endVertex * colors->GetStride() / glValueBytes);
  for (const PlacedSurface& placed : surfaces)
  {
    writeBlock(placed, colors_.buffer);
  }
  colors_.sources = std::move(settings);
}

void TriangleBuffers::release()
{
  for (Contents* const contents : { &points_, &normals_, &colors_, &indices_ })
  {
    contents->buffer.release();
    contents->sources.clear();
  }
}

std::string TriangleBuffers::reasonForUpload(bool withNormals) const
{
  for (const Contents* contents : { &points_, &indices_ })
  {
    if (!contents->reasonForUpload.empty())
    {
      return contents->reasonForUpload;
    }
  }
  return withNormals ? normals_.reasonForUpload : "";
}

} // namespace halvix::rendering
