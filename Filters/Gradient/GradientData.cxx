// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include "../Common/Grids.h"
#include "../Common/NoData.h"
#include "../Common/StockFilters.h"

#include <vtkGradientFilter.h>

namespace halvix::filters
{

void findMarkers(vtkHalvixUpdate& update, std::vector<Block>& blocks, std::optional<double> given)
{
  Index total = 0;
  std::for_each(blocks.begin(), blocks.end(),
    [&](const Block& block) { total += block.array->GetNumberOfValues(); });
  bool matchesAny = false;
  std::optional<double> likely;
  for (Block& block : blocks)
  {
    requireTuples(*block.array, *block.dataset, block.onCells);
    if (given)
    {
      const HeldView values = viewValues(*block.array);
      block.marker = Marker(given, values.view.type).findIn(values.view);
    }
    matchesAny = matchesAny || block.marker;
    if (!block.marker && !likely && block.array->HasStandardMemoryLayout())
    {
      Held held;
      const Flags hidden = block.onCells ? hiddenCellsOf(*block.dataset, held)
                                         : hiddenPointsOf(*block.dataset, block.array, held);
      const ArrayView values = hold(viewComponent(*block.array, 0), held);
      likely =
        likelyMarkerIn(values.slice(0, requireTuples(*block.array, *block.dataset, block.onCells)),
          hidden, strideForMarkers(total, 4 * MiB));
    }
  }
  if (update.ranks.allLack(!blocks.empty(), matchesAny) && given && std::isfinite(*given))
  {
    update.warnOnFirstRank({ warningOfUnmatchedMarker(*given) });
  }
  if (likely)
  {
    update.warnings.push_back(warningOfLikelyMarker(*likely));
  }
}

GridField gridFieldOf(const Block& block, Held& held)
{
  GridField field{ {}, block.array->GetNumberOfComponents(), block.onCells };
  Grid& grid = field.grid;
  grid.extent = extentOf(*block.dataset).value_or(Extent{});
  grid.geometry = geometryOf(*block.dataset, held);
  grid.values = hold(viewValues(*block.array), held);
  grid.missingValue = block.marker;
  grid.hiddenSamples = block.onCells ? hiddenCellsOf(*block.dataset, held)
                                     : hiddenPointsOf(*block.dataset, block.array, held);
  return field;
}

vtkSmartPointer<vtkDataObject> withDerivatives(
  const Block& block, const Derivatives& derivatives, const DerivativeNames& names)
{
  auto output = shallowCopyOf(*block.dataset);
  const std::array arrays{ derivatives.gradient, derivatives.divergence, derivatives.vorticity,
    derivatives.qCriterion };
  const std::array components{ 3 * block.array->GetNumberOfComponents(), 1, 3, 1 };
  for (std::size_t index = 0; index < names.size(); ++index)
  {
    if (!names[index].empty())
    {
      attributesOf(*output, block.onCells)
        ->AddArray(adopt(arrays[index], components[index], names[index].c_str()));
    }
  }
  return output;
}

vtkSmartPointer<vtkDataObject> differentiateWithVtk(
  vtkHalvixUpdate& update, const Block& block, const DerivativeNames& names)
{
  if (!vtkDataSet::SafeDownCast(block.dataset))
  {
    throw BadInput(text("A ", block.dataset->GetClassName(),
      " has no gradient here. Use ParaView's Gradient, or convert it to an unstructured grid."));
  }
  requireCellsWithinPoints(*block.dataset);
  Held held;
  const Flags hidden = block.onCells ? hiddenCellsOf(*block.dataset, held)
                                     : hiddenPointsOf(*block.dataset, block.array, held);
  const vtkSmartPointer<vtkDataArray> values = plainCopy(*withNanForNoData(*block.array,
    block.marker, hidden, requireTuples(*block.array, *block.dataset, block.onCells)));
  values->SetName("HalvixValues");
  const auto bare = vtk::TakeSmartPointer(vtkDataSet::SafeDownCast(block.dataset)->NewInstance());
  bare->CopyStructure(vtkDataSet::SafeDownCast(block.dataset));
  // VTK's gradient is wrong in these, but for polyhedra of triangles.
  replaceByHulls(*bare, { VTK_CONVEX_POINT_SET, VTK_POLYHEDRON });
  attributesOf(*bare, block.onCells)->AddArray(values);

  const vtkNew<vtkGradientFilter> filter;
  filter->SetInputData(bare);
  filter->SetInputScalars(block.onCells ? vtkDataObject::FIELD_ASSOCIATION_CELLS
                                        : vtkDataObject::FIELD_ASSOCIATION_POINTS,
    values->GetName());
  filter->SetContributingCellOption(vtkGradientFilter::DataSetMax);
  filter->SetReplacementValueOption(vtkGradientFilter::NaN);
  filter->SetComputeGradient(!names[0].empty());
  filter->SetResultArrayName(names[0].c_str());
  filter->SetComputeDivergence(!names[1].empty());
  filter->SetDivergenceArrayName(names[1].c_str());
  filter->SetComputeVorticity(!names[2].empty());
  filter->SetVorticityArrayName(names[2].c_str());
  filter->SetComputeQCriterion(!names[3].empty());
  filter->SetQCriterionArrayName(names[3].c_str());
  updateStock(*filter, update.execution.progress);

  auto output = shallowCopyOf(*block.dataset);
  for (const std::string& name : names)
  {
    if (vtkDataArray* const made = name.empty()
        ? nullptr
        : attributesOf(*filter->GetOutput(), block.onCells)->GetArray(name.c_str()))
    {
      attributesOf(*output, block.onCells)->AddArray(made);
    }
  }
  return output;
}

} // namespace halvix::filters
