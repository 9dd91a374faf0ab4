// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/Gather.h"
#include "../Common/NoData.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/Interpolation.h"

#include <vtkCellArray.h>
#include <vtkIdTypeArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>

#include <algorithm>

namespace halvix::filters
{
namespace
{

/// All point or cell arrays, except the ghost flags and a contoured point array.
std::vector<vtkAbstractArray*> carriedArrays(const Block& block, bool onCells)
{
  vtkDataSetAttributes* const data = attributesOf(*block.dataset, onCells);
  const vtkAbstractArray* const ghosts =
    data->GetAbstractArray(vtkDataSetAttributes::GhostArrayName());
  const auto isSkipped = [&](const vtkAbstractArray* array)
  { return array == ghosts || (array == block.array && !onCells && !block.onCells); };
  std::vector<vtkAbstractArray*> arrays = arraysOf(data);
  arrays.erase(std::remove_if(arrays.begin(), arrays.end(), isSkipped), arrays.end());
  return arrays;
}

/// Interpolates a point array at the surface's vertices.
vtkSmartPointer<vtkAbstractArray> atVertices(vtkDataObject& dataset, vtkAbstractArray& array,
  const Surface& surface, std::optional<double> missingValue, Progress& progress)
{
  const EdgePoints edges{ surface.edges.as<Index>(), surface.weights.as<double>(),
    surface.edgeStrides, surface.edgeEnds.as<std::int32_t>() };
  vtkDataSetAttributes& all = *attributesOf(dataset, false);
  vtkDataArray* const numbers = asNumbers(array);
  // Blending strings, bits or ids would give nonsense.
  if (!numbers || array.GetDataType() == VTK_ID_TYPE || &array == all.GetGlobalIds() ||
    &array == all.GetPedigreeIds())
  {
    return pick(
      array, surface.vertexCount(), progress, [&](Index point) { return edges.nearerEnd(point); });
  }
  vtkDataArray* const mask = validMaskFor(dataset, array);
  const HeldView valid = mask ? viewValues(*mask) : HeldView{};
  const EdgeInterpolator interpolator{ edges, valid.view,
    Marker(
      missingValue, array.GetDataType() == VTK_FLOAT ? ScalarType::Float32 : ScalarType::Float64) };
  return gatherNumbers(*numbers, surface.vertexCount(), progress,
    [&](auto& typed, Index point, int component)
    {
      return interpolator(point, typed.GetTypedComponent(edges.from(point), component),
        typed.GetTypedComponent(edges.to(point), component));
    });
}

void carryArrays(const Surface& surface, const Block& block, const ContourSettings& settings,
  vtkPolyData& output, Progress& progress)
{
  const auto sourceOf = [cells = surface.cellSources.as<Index>()](Index cell)
  { return cells[cell]; };
  for (const bool onCells : { false, true })
  {
    for (vtkAbstractArray* const array : carriedArrays(block, onCells))
    {
      const auto carried = onCells
        ? pick(*array, surface.cellCount(), progress, sourceOf)
        : atVertices(*block.dataset, *array, surface, settings.missingValue, progress);
      // The input's global ids are not unique in the output, so they lose that role.
      addWithRoles(*attributesOf(output, onCells), carried,
        rolesOf(*attributesOf(*block.dataset, onCells), array) &
          ~(1U << vtkDataSetAttributes::GLOBALIDS));
    }
  }
}

vtkSmartPointer<vtkDataArray> globalIdsOf(const Surface& surface, Index firstGlobalId)
{
  static_assert(sizeof(vtkIdType) == sizeof(Index));
  parallelFor(firstGlobalId > 0 ? surface.globalIds.size : 0, lightGrain,
    [&, ids = surface.globalIds.as<Index>()](Index begin, Index end)
    {
      for (Index vertex = begin; vertex < end; ++vertex)
      {
        ids[vertex] += firstGlobalId;
      }
    });
  auto ids = vtkSmartPointer<vtkIdTypeArray>::New();
  ids->SetName("GlobalIds");
  adoptInto(*ids, surface.globalIds);
  return ids;
}

vtkSmartPointer<vtkPolyData> toPolyData(const Surface& surface, const Block& block,
  const ContourSettings& settings, Index firstGlobalId, Progress& progress)
{
  auto output = vtkSmartPointer<vtkPolyData>::New();
  vtkNew<vtkPoints> points;
  points->SetData(adopt(surface.points, 3, "Points"));
  output->SetPoints(points);

  for (int corners = 1; corners <= surface.cornersPerCell; ++corners)
  {
    const bool isFull = corners == surface.cornersPerCell;
    if (isFull || surface.lowerConnectivity[corners - 1].size > 0)
    {
      vtkNew<vtkCellArray> cells;
      cells->SetData(
        adopt(isFull ? surface.offsets : surface.lowerOffsets[corners - 1], 1, nullptr),
        adopt(surface.connectivityOf(corners), 1, nullptr));
      corners == 1     ? output->SetVerts(cells)
        : corners == 2 ? output->SetLines(cells)
                       : output->SetPolys(cells);
    }
  }

  if (settings.interpolateAttributes)
  {
    carryArrays(surface, block, settings, *output, progress);
  }
  // Unlike SetScalars and the like, this does not remove a carried array that had the same role.
  const auto add = [data = output->GetPointData()](vtkDataArray* array, int role)
  { data->SetActiveAttribute(data->AddArray(array), role); };
  const ContourParameters& wanted = settings.parameters;
  if (wanted.scalars)
  {
    add(adopt(surface.scalars, 1, block.array->GetName()), vtkDataSetAttributes::SCALARS);
  }
  if (wanted.normals && surface.cornersPerCell == 3)
  {
    add(adopt(surface.normals, 3, "Normals"), vtkDataSetAttributes::NORMALS);
  }
  if (wanted.gradients)
  {
    add(adopt(surface.gradients, 3, "Gradients"), vtkDataSetAttributes::VECTORS);
  }
  if (wanted.globalIds)
  {
    add(globalIdsOf(surface, firstGlobalId), vtkDataSetAttributes::GLOBALIDS);
  }
  return output;
}

} // namespace

void requestSources(const Block& block, ContourParameters& parameters)
{
  for (const bool onCells : { false, true })
  {
    for (vtkAbstractArray* const array : arraysOf(attributesOf(*block.dataset, onCells)))
    {
      requireTuples(*array, *block.dataset, onCells);
    }
    (onCells ? parameters.cellSources : parameters.vertexSources) |=
      !carriedArrays(block, onCells).empty();
  }
}

void convertSurfaces(vtkHalvixUpdate& update, const std::vector<Block>& blocks,
  const std::vector<Surface>& made, const ContourSettings& settings,
  const std::vector<Index>& firstIds, bool hasGhosts, Surfaces& surfaces)
{
  Index carried = 0;
  for (const Surface& surface : made)
  {
    carried += surface.weights.size + surface.cellSources.size;
  }
  runWatched([&](double /*fraction*/) { return update.execution.progress(1); }, carried,
    [&](Progress& progress)
    {
      // Convert blocks in parallel: for small ones, making VTK's objects is as slow as contouring.
      parallelFor(static_cast<Index>(blocks.size()), 1,
        [&](Index index, Index /*end*/)
        {
          const Block& block = blocks[index];
          surfaces[block.leaf] =
            toPolyData(made[index], block, settings, firstIds[index], progress);
          if (hasGhosts)
          {
            flagGhosts(made[index], block, *surfaces[block.leaf]);
          }
          finishLeaf(*block.dataset, *surfaces[block.leaf], update.report.summary);
        });
    });
}

} // namespace halvix::filters
