// SPDX-License-Identifier: BSD-3-Clause
#include "Pieces.h"

#include "../Common/CellArrays.h"
#include "../Common/Gather.h"
#include "../Common/NoData.h"

#include "halvix/Core/Errors.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

namespace halvix::filters
{
namespace
{

/// Many readers and filters name the normals without marking them as such.
vtkDataArray* normalsOf(vtkDataSetAttributes& arrays)
{
  vtkDataArray* const normals =
    arrays.GetNormals() ? arrays.GetNormals() : arrays.GetArray("Normals");
  return normals && normals->GetNumberOfComponents() == 3 &&
      isFloatingVtkType(normals->GetDataType())
    ? normals
    : nullptr;
}

PolyMesh pieceOf(vtkDataObject& leaf, Held& held)
{
  auto* const data = vtkPolyData::SafeDownCast(&leaf);
  if (!hasElements(leaf))
  {
    return {};
  }
  if (!data)
  {
    throw BadInput(text("The input is or holds a ", leaf.GetClassName(),
      ", and this filter takes polygonal data. Put Extract Surface before this filter."));
  }
  PolyMesh piece;
  piece.points =
    data->GetPoints() ? hold(viewValues(*data->GetPoints()->GetData()), held) : ArrayView{};
  for (int kind = 0; kind < cellKinds; ++kind)
  {
    piece.cells[kind] = cellListOf(cellArraysOf(*data)[kind], held);
  }
  for (const bool onCells : { false, true })
  {
    for (vtkAbstractArray* const array : arraysOf(attributesOf(leaf, onCells)))
    {
      requireTuples(*array, leaf, onCells);
    }
  }
  const auto viewOf = [&](vtkDataArray* array, Index values)
  { return array ? hold(viewValues(*array), held).slice(0, values) : ArrayView{}; };
  const Index cells = piece.cellCount();
  piece.skippedCells =
    emptyIfNoneSet({ ghostFlagsOf(leaf, true, cells, held),
                     vtkDataSetAttributes::DUPLICATECELL | vtkDataSetAttributes::HIDDENCELL },
      cells);
  piece.hiddenPoints = hiddenPointsOf(leaf, nullptr, held);
  piece.globalIds = viewOf(data->GetPointData()->GetGlobalIds(), piece.pointCount());
  piece.pointNormals = viewOf(normalsOf(*data->GetPointData()), piece.points.size);
  piece.cellNormals = viewOf(normalsOf(*data->GetCellData()), 3 * cells);
  if (vtkDataArray* const texture = data->GetPointData()->GetTCoords())
  {
    piece.textureCoordinates =
      viewOf(texture, piece.pointCount() * texture->GetNumberOfComponents());
  }
  return piece;
}

/// Gives `to` the arrays of `from`. Without sources it shares them.
void carry(vtkDataSetAttributes& from, vtkDataSetAttributes& to, const Array* sources,
  const Array& normals, const Array& parts, Progress& progress)
{
  for (vtkAbstractArray* const array : arraysOf(&from))
  {
    vtkSmartPointer<vtkAbstractArray> carried = array;
    if (array == normalsOf(from) && normals.size > 0)
    {
      carried = adopt(normals, 3, array->GetName());
      if (array->GetDataType() == VTK_DOUBLE)
      {
        const auto narrow = std::exchange(carried, emptyLike(*array));
        carried->DeepCopy(narrow);
      }
    }
    else if (sources)
    {
      carried = pick(*array, sources->size, progress,
        [places = sources->as<std::int32_t>()](Index tuple) { return places[tuple]; });
    }
    addWithRoles(to, carried, rolesOf(from, array));
  }
  if (parts.type == ScalarType::Int32)
  {
    to.SetActiveAttribute(to.AddArray(adopt(parts, 1, "PartId")), vtkDataSetAttributes::SCALARS);
  }
}

vtkSmartPointer<vtkPolyData> surfaceOf(
  vtkPolyData& input, const MeshOutput& made, Progress& progress)
{
  auto output = vtkSmartPointer<vtkPolyData>::New();
  std::array<vtkSmartPointer<vtkCellArray>, cellKinds> cells;
  for (int kind = 0; kind < cellKinds; ++kind)
  {
    if (made.keepsCells && cellArraysOf(input)[kind]->GetNumberOfCells() > 0)
    {
      cells[kind] = cellArraysOf(input)[kind];
    }
    else if (made.offsets[kind].size > 0)
    {
      cells[kind] = vtkSmartPointer<vtkCellArray>::New();
      cells[kind]->SetData(
        adopt(made.offsets[kind], 1, nullptr), adopt(made.connectivity[kind], 1, nullptr));
    }
  }
  output->SetVerts(cells[VertexCells]);
  output->SetLines(cells[LineCells]);
  output->SetPolys(cells[PolygonCells]);
  output->SetStrips(cells[StripCells]);
  vtkSmartPointer<vtkPoints> points = input.GetPoints();
  if (points && (made.points.size > 0 || !made.keepsCells))
  {
    points = vtkSmartPointer<vtkPoints>::New();
    points->SetData(adopt(made.points, 3, input.GetPoints()->GetData()->GetName()));
  }
  output->SetPoints(points);
  carry(*input.GetPointData(), *output->GetPointData(),
    made.keepsCells ? nullptr : &made.pointSources, made.pointNormals, made.pointParts, progress);
  carry(*input.GetCellData(), *output->GetCellData(), made.keepsCells ? nullptr : &made.cellSources,
    made.cellNormals, made.cellParts, progress);
  return output;
}

} // namespace

SurfacePieces::SurfacePieces(vtkHalvixUpdate& update)
{
  update.leaveLaterPiecesEmpty();
  bool hasPoints = false;
  bool hasCells = false;
  for (vtkDataObject* const leaf : leavesOf(update.input))
  {
    const PolyMesh& piece = pieces.emplace_back(pieceOf(*leaf, held));
    hasPoints = hasPoints || piece.pointCount() > 0;
    hasCells = hasCells || piece.cellCount() > 0;
  }
  if (update.ranks.allLack(hasPoints, hasCells))
  {
    throw BadInput("The input has points but no cells, and this filter takes a surface. For points "
                   "without a mesh, use Halvix Point Smoother.");
  }
  update.identifyInput();
  update.execution.communicator = &update.communicator;
}

bool hasPartIds(vtkDataObject& leaf, bool onCells)
{
  vtkFieldData* const arrays = attributesOf(leaf, onCells);
  return arrays && arrays->HasArray("PartId");
}

bool hasOwnPartIds(vtkDataObject& leaf)
{
  return leaf.GetFieldData()->HasArray("HalvixBackend") && hasPartIds(leaf, false) &&
    hasPartIds(leaf, true);
}

void SurfacePieces::addLabels(vtkHalvixUpdate& update)
{
  auto piece = pieces.begin();
  for (vtkDataObject* const leaf : leavesOf(update.input))
  {
    for (vtkDataArray* const array : arraysOf<vtkDataArray>(attributesOf(*leaf, true)))
    {
      // These two never change across an edge of the surface.
      const bool isKnown = (nameOf(*array) == "PartId" && hasOwnPartIds(*leaf)) ||
        nameOf(*array) == vtkDataSetAttributes::GhostArrayName();
      if (!isKnown &&
        (!isFloatingVtkType(array->GetDataType()) || array->GetNumberOfComponents() == 1))
      {
        piece->cellLabels.push_back(
          hold(viewValues(*array), held)
            .slice(0, piece->cellCount() * array->GetNumberOfComponents()));
      }
    }
    ++piece;
  }
}

void fillSurfaceOutput(vtkHalvixUpdate& update, const MeshResult& result)
{
  update.report = result.report;
  Index carried = 0;
  for (const MeshOutput& made : result.pieces)
  {
    carried += made.pointSources.size + made.cellSources.size;
  }
  runWatched([&](double /*fraction*/) { return update.execution.progress(1); }, carried,
    [&](Progress& progress)
    {
      fillOutput(update.input, *update.output,
        [&](vtkDataObject& leaf, std::size_t index)
        {
          auto* const given = vtkPolyData::SafeDownCast(&leaf);
          auto surface = given ? surfaceOf(*given, result.pieces[index], progress)
                               : vtkSmartPointer<vtkPolyData>::New();
          finishLeaf(leaf, *surface, update.report.summary);
          return surface;
        });
    });
}

} // namespace halvix::filters
