// SPDX-License-Identifier: BSD-3-Clause
#include "TriangleBatch.h"

#include "ColorCoordinates.h"
#include "Picking.h"

#include "Common/Arrays.h"
#include "Common/Outputs.h"

#include "halvix/Core/Errors.h"
#include "halvix/Mesh/Cells.h"

#include <vtkActor.h>
#include <vtkBoundingBox.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkLogger.h>
#include <vtkOpenGLCellToVTKCellMap.h>
#include <vtkOpenGLVertexBufferObjectGroup.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkScalarsToColors.h>
#include <vtkUnsignedCharArray.h>

#include <limits>

namespace halvix::rendering
{
namespace
{

/// The vertex buffers of a batch by the names of the shaders' inputs, with a way to replace one.
class ReplaceableBuffers : public vtkOpenGLVertexBufferObjectGroup
{
public:
  vtkTypeMacro(ReplaceableBuffers, vtkOpenGLVertexBufferObjectGroup);
  static ReplaceableBuffers* New() { VTK_STANDARD_NEW_BODY(ReplaceableBuffers); }

  /// Returns whether the shaders have this input.
  bool replace(const char* name, VertexBuffer& replacement, Index vertices)
  {
    const auto found = this->UsedVBOs.find(name);
    if (found == this->UsedVBOs.end())
    {
      return false;
    }
    replacement.describeLike(*found->second, vertices);
    replacement.Register(this);
    std::exchange(found->second, &replacement)->UnRegister(this);
    this->Modified();
    return true;
  }

  [[nodiscard]] bool areAllReplaced() const
  {
    return std::all_of(this->UsedVBOs.begin(), this->UsedVBOs.end(),
      [](const auto& named) { return VertexBuffer::SafeDownCast(named.second); });
  }
};

void leaveToVtkIf(bool condition, const char* reason)
{
  if (condition)
  {
    throw Error(reason);
  }
}

bool hasOnlyTriangles(vtkPolyData& surface)
{
  vtkCellArray& polygons = *surface.GetPolys();
  if (polygons.GetNumberOfCells() != surface.GetNumberOfCells() ||
    polygons.GetNumberOfConnectivityIds() != 3 * polygons.GetNumberOfCells())
  {
    return false;
  }
  if (!polygons.GetOffsetsArray()->HasStandardMemoryLayout())
  {
    return polygons.IsHomogeneous() == 3;
  }
  return hasRegularOffsets(filters::viewValues(*polygons.GetOffsetsArray()).view, 3);
}

/// One triangle that spans the bounds of all the surfaces, with the point arrays of the first.
vtkSmartPointer<vtkPolyData> standInFor(const TriangleBuffers::Surfaces& surfaces)
{
  vtkBoundingBox box;
  for (const PlacedSurface& placed : surfaces)
  {
    filters::fillBoundsCache(*placed.surface->GetPoints());
    box.AddBounds(placed.surface->GetPoints()->GetBounds());
  }
  const vtkNew<vtkPoints> corners;
  corners->SetDataTypeToDouble();
  corners->InsertNextPoint(box.GetMinPoint());
  corners->InsertNextPoint(box.GetMaxPoint());
  corners->InsertNextPoint(box.GetBound(0), box.GetBound(3), box.GetBound(4));
  const vtkNew<vtkCellArray> triangle;
  triangle->InsertNextCell({ 0, 1, 2 });

  auto standIn = vtkSmartPointer<vtkPolyData>::New();
  standIn->SetPoints(corners);
  standIn->SetPolys(triangle);
  vtkPointData& model = *surfaces.front().surface->GetPointData();
  vtkPointData& arrays = *standIn->GetPointData();
  for (int index = 0; index < model.GetNumberOfArrays(); ++index)
  {
    // All are kept, since the array to colour by may be chosen by its number.
    vtkAbstractArray& array = *model.GetAbstractArray(index);
    const auto sample = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(array.GetDataType()));
    sample->SetName(array.GetName());
    sample->SetNumberOfComponents(array.GetNumberOfComponents());
    sample->SetNumberOfTuples(3);
    if (auto* const numbers = vtkDataArray::SafeDownCast(sample))
    {
      numbers->Fill(1);
    }
    arrays.AddArray(sample);
  }
  std::array<int, vtkDataSetAttributes::NUM_ATTRIBUTES> holders{};
  model.GetAttributeIndices(holders.data());
  for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
  {
    arrays.SetActiveAttribute(holders.at(role), role);
  }
  return standIn;
}

/// Without the array of ids that a mapper was told of, an id is the place in the surface itself.
/// VTK passes the mapper's own pointer for that name.
const char* unlessMissing(const char* name, const char* nameOfIds, vtkFieldData& arrays)
{
  return name == nameOfIds && name && !arrays.HasArray(name) ? nullptr : name;
}

} // namespace

TriangleBatch::TriangleBatch()
{
  std::exchange(this->VBOs, ReplaceableBuffers::New())->Delete();
}

TriangleBatch::~TriangleBatch()
{
  releaseOwnBuffers();
}

void TriangleBatch::ReleaseGraphicsResources(vtkWindow* window)
{
  releaseOwnBuffers();
  this->Modified();
  this->Superclass::ReleaseGraphicsResources(window);
}

void TriangleBatch::BuildBufferObjects(vtkRenderer* renderer, vtkActor* actor)
{
  vtkLogScopeF(TRACE, "Halvix: all buffers for OpenGL");
  auto& mapper = *vtkHalvixSurfaceMapper::SafeDownCast(this->Parent);
  std::string report;
  drawFromOwnBuffers(false);
  window_ = vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow());
  try
  {
    requirePlainLook(*actor);
    const Surfaces surfaces = placeBlocks();
    buildBuffersOf(*standInFor(surfaces), renderer, actor);
    fillBuffers(surfaces, filters::versionOf(mapper.GetOriginal()));
    drawFromOwnBuffers(true);
    this->VBOBuildTime.Modified();
    const std::string reason = buffers_.reasonForUpload(this->VBOs->GetVBO("normalMC"));
    report = reason.empty() ? "GPU" : "Upload: " + reason;
  }
  catch (const std::exception& obstacle)
  {
    releaseOwnBuffers();
    this->Superclass::BuildBufferObjects(renderer, actor);
    report = text("VTK: ", obstacle.what());
  }
  const Traffic traffic = std::exchange(buffers_.traffic, {});
  mapper.RecordFilling(report, traffic.copiedOnGpu, traffic.uploaded);
  vtkLog(TRACE, << "vtkHalvixSurfaceMapper: " << report);
}

void TriangleBatch::requirePlainLook(vtkActor& actor) const
{
  vtkProperty& look = *actor.GetProperty();
  leaveToVtkIf(look.GetRepresentation() != VTK_SURFACE || look.GetEdgeVisibility() ||
      look.GetVertexVisibility(),
    "Edges or points are drawn.");
  leaveToVtkIf(actor.GetTexture() || look.GetNumberOfTextures() > 0, "There is a texture.");
  leaveToVtkIf(shiftFollowsCamera(), "The shift of the points follows the camera.");
}

TriangleBatch::Surfaces TriangleBatch::placeBlocks()
{
  Surfaces surfaces;
  Index vertices = 0;
  Index indices = 0;
  for (Block* const block : blocks())
  {
    vtkPolyData& surface = surfaceOf(*block);
    const Index points = surface.GetNumberOfPoints();
    std::fill_n(block->StartIndex, PrimitiveEnd, 0);
    std::fill_n(block->NextIndex, PrimitiveEnd, 0);
    block->StartVertex = block->NextVertex = vertices;
    leaveToVtkIf(hasOwnColoring(*block), "A block has a colouring of its own.");
    if (points == 0 || surface.GetNumberOfCells() == 0)
    {
      continue;
    }
    leaveToVtkIf(!hasOnlyTriangles(surface), "Not all cells are triangles.");
    int isNotOnPoints = 0;
    vtkAbstractArray* const scalars = this->ScalarVisibility
      ? GetAbstractScalars(&surface, this->ScalarMode, this->ArrayAccessMode, this->ArrayId,
          this->ArrayName, isNotOnPoints)
      : nullptr;
    vtkDataArray* const numbers = vtkDataArray::SafeDownCast(scalars);
    vtkDataArray* const normals = surface.GetPointData()->GetNormals();
    leaveToVtkIf(scalars && isNotOnPoints, "The colours are not those of points.");
    leaveToVtkIf(numbers && numbers->GetLookupTable(), "An array has a lookup table of its own.");
    leaveToVtkIf(surface.GetCellData()->GetNormals(), "The cells have normals.");
    leaveToVtkIf((scalars && scalars->GetNumberOfTuples() != points) ||
        (normals && normals->GetNumberOfValues() != 3 * points),
      "An array's length is not the number of points.");

    const PlacedSurface& placed = surfaces.emplace_back(PlacedSurface{ &surface, scalars, vertices,
      vertices + points, indices, indices + 3 * surface.GetNumberOfCells() });
    const PlacedSurface& first = surfaces.front();
    leaveToVtkIf(
      !scalars != !first.scalars || !normals != !first.surface->GetPointData()->GetNormals(),
      "The blocks have different arrays.");
    block->NextVertex = vertices = placed.endVertex;
    block->StartIndex[PrimitiveTris] = indices;
    block->NextIndex[PrimitiveTris] = indices = placed.endIndex;
  }
  leaveToVtkIf(surfaces.empty(), "There are no triangles.");
  leaveToVtkIf(std::max(vertices, indices) > std::numeric_limits<std::int32_t>::max(),
    "There are too many triangles for one buffer.");
  return surfaces;
}

void TriangleBatch::fillBuffers(const Surfaces& surfaces, std::uint64_t scope)
{
  auto& inputs = *ReplaceableBuffers::SafeDownCast(this->VBOs);
  const auto replace = [&](const char* name, VertexBuffer& buffer)
  { return inputs.replace(name, buffer, surfaces.back().endVertex); };
  const bool hasPoints = replace("vertexMC", *buffers_.points);
  const bool hasNormals = replace("normalMC", *buffers_.normals);
  // Before VTK had an input for the coordinates of colours, they took the place of a texture's.
  const bool hasColors = this->ColorCoordinates
    ? replace("colorTCoord", *buffers_.colors) || replace("tcoord", *buffers_.colors)
    : replace("scalarColor", *buffers_.colors);
  leaveToVtkIf(!hasPoints || hasColors != (surfaces.front().scalars != nullptr) ||
      this->HaveCellScalars || !inputs.areAllReplaced(),
    "The shaders read more than points, normals and colours.");

  buffers_.writePoints(surfaces, scope);
  if (hasNormals)
  {
    buffers_.writeNormals(surfaces, scope);
  }
  buffers_.writeIndices(surfaces, scope);
  if (hasColors)
  {
    fillColors(surfaces, scope);
  }
}

void TriangleBatch::fillColors(const Surfaces& surfaces, std::uint64_t scope)
{
  vtkScalarsToColors& table = *this->GetLookupTable();
  const bool usesTexture = this->ColorCoordinates;
  const filters::Fingerprint settings{ table.GetMTime(),
    static_cast<std::uint64_t>(this->ColorMode), static_cast<std::uint64_t>(this->ArrayComponent) };
  buffers_.writeColors(surfaces, scope, settings,
    [&](const PlacedSurface& placed, GlBuffer& buffer)
    {
      if (usesTexture)
      {
        vtkDataArray* const numbers = vtkDataArray::SafeDownCast(placed.scalars);
        leaveToVtkIf(!numbers || numbers->GetDataType() == VTK_BIT, "The scalars are no numbers.");
        writeColorCoordinates(*numbers, table, buffer, placed.firstVertex);
        return;
      }
      // Categories and direct colours have many rules, so VTK applies them.
      this->ClearColorArrays();
      const Index count = placed.endVertex - placed.firstVertex;
      vtkUnsignedCharArray* const colors = this->MapScalars(placed.surface, 1.0);
      leaveToVtkIf(!colors || colors->GetNumberOfValues() != count * glValueBytes,
        "The blocks have different arrays.");
      buffer.upload(placed.firstVertex, count, colors->GetPointer(0));
    });
}

void TriangleBatch::drawFromOwnBuffers(bool own)
{
  vtkOpenGLIndexBufferObject*& drawn = this->Primitives[PrimitiveTris].IBO;
  if (own)
  {
    stockIndices_ = std::exchange(drawn, buffers_.indices.Get());
  }
  else if (stockIndices_)
  {
    drawn = std::exchange(stockIndices_, nullptr);
  }
}

void TriangleBatch::releaseOwnBuffers()
{
  drawFromOwnBuffers(false);
  // A window that is being destroyed has made its context current itself.
  vtkOpenGLRenderWindow* const window = std::exchange(window_, nullptr);
  if (window)
  {
    window->PushContext();
  }
  buffers_.release();
  if (window)
  {
    window->PopContext();
  }
}

void TriangleBatch::ProcessCompositePixelBuffers(
  vtkHardwareSelector* selector, vtkProp* prop, Block* block, std::vector<unsigned int>& pixels)
{
  const auto arrayNamed = [&](const char* name)
  { return name ? surfaceOf(*block).GetCellData()->GetArray(name) : nullptr; };
  const CellNumbering numbering{ block->CellCellMap->GetPrimitiveOffsets()[PrimitiveTris],
    arrayNamed(this->CellIdArrayName), arrayNamed(this->CompositeIdArrayName) };
  if (!stockIndices_ || !translateCellPass(*selector, numbering, pixels))
  {
    this->Superclass::ProcessCompositePixelBuffers(selector, prop, block, pixels);
  }
}

void TriangleBatch::AddPointIdsToSelectionPrimitives(
  vtkPolyData* surface, const char* arrayName, unsigned int rank, unsigned int block, vtkIdType id)
{
  this->Superclass::AddPointIdsToSelectionPrimitives(surface,
    unlessMissing(arrayName, this->PointIdArrayName, *surface->GetPointData()), rank, block, id);
}

void TriangleBatch::AddCellIdsToSelectionPrimitives(
  vtkPolyData* surface, const char* arrayName, unsigned int rank, unsigned int block, vtkIdType id)
{
  this->Superclass::AddCellIdsToSelectionPrimitives(surface,
    unlessMissing(arrayName, this->CellIdArrayName, *surface->GetCellData()), rank, block, id);
}

} // namespace halvix::rendering
