// SPDX-License-Identifier: BSD-3-Clause
#include "LabelData.h"

#include "../Common/Outputs.h"

#include "halvix/Core/Errors.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPolyData.h>
#include <vtkTable.h>

namespace halvix::filters
{
namespace
{

void requireImage(vtkDataObject& leaf)
{
  if (hasElements(leaf) && !vtkImageData::SafeDownCast(&leaf))
  {
    throw BadInput(text("The input is or holds a ", leaf.GetClassName(),
      ", and this filter takes images. Put Resample To Image before this filter."));
  }
}

LabelImage labelImageOf(vtkDataObject& leaf, const ArrayChoice::Found& found, Held& held)
{
  auto* const data = vtkImageData::SafeDownCast(&leaf);
  vtkDataArray& array = requireNumbers("LabelArray", *found.array);
  if (array.GetNumberOfComponents() != 1)
  {
    throw BadInput(text("LabelArray is the ", nameForUser(array), ", which has ",
      array.GetNumberOfComponents(), " components. Choose an array with one."));
  }
  const Index count = requireTuples(array, leaf, found.onCells);
  const Extent points = *extentOf(leaf);
  LabelImage image{ found.onCells ? cellsOf(points) : points,
    hold(viewValues(array), held).slice(0, count),
    found.onCells ? hiddenCellsOf(leaf, held) : hiddenPointsOf(leaf, &array, held) };
  image.ownAllBut(points,
    { ghostFlagsOf(leaf, true, cellsOf(points).samples(), held),
      vtkDataSetAttributes::DUPLICATECELL },
    found.onCells);
  std::copy_n(data->GetOrigin(), 3, image.origin.begin());
  for (int axis = 0; axis < 3; ++axis)
  {
    for (int row = 0; row < 3; ++row)
    {
      image.steps[axis][row] =
        data->GetDirectionMatrix()->GetElement(row, axis) * data->GetSpacing()[axis];
      image.origin[row] += found.onCells && points.size[axis] > 1 ? image.steps[axis][row] / 2 : 0;
    }
  }
  return image;
}

template <class T>
void addLabelColumn(
  const std::vector<LabelRow>& rows, T LabelRow::*member, const char* name, vtkTable& table)
{
  Array values{ nullptr, scalarTypeOf<T>(), static_cast<Index>(rows.size()) };
  allocateArrays({ &values });
  std::transform(rows.begin(), rows.end(), values.as<T>(), std::mem_fn(member));
  table.AddColumn(adopt(values, 1, name));
}

} // namespace

void LabelImages::read(vtkHalvixUpdate& update, const ArrayChoice& choice)
{
  update.leaveLaterPiecesEmpty();
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  std::vector<ArrayChoice::Found> arrays;
  bool hasData = false;
  bool hasArray = false;
  for (vtkDataObject* const leaf : leaves)
  {
    requireImage(*leaf);
    arrays.push_back(hasElements(*leaf) ? choice.findIn(*leaf) : ArrayChoice::Found{});
    hasData = hasData || hasElements(*leaf);
    hasArray = hasArray || arrays.back().array;
    update.inputFingerprint.push_back(reinterpret_cast<std::uintptr_t>(arrays.back().array));
  }
  if (update.ranks.allLack(hasData, hasArray))
  {
    throw BadInput(
      text("The input has no ", choice.description(), ". Set LabelArray to an array that it has."));
  }
  arePieces = !update.ranks.any(vtkCompositeDataSet::SafeDownCast(update.input) != nullptr);
  const bool isFlatPiece = arePieces && update.hasFlatPiece();
  update.execution.communicator = &update.communicator;
  if (!update.identifyInput() && update.execution.keepOnDevice && !images.empty())
  {
    return;
  }
  images.clear();
  held.clear();
  std::vector<LabelImage> fresh(arePieces ? 1 : leaves.size());
  for (std::size_t index = 0; index < leaves.size(); ++index)
  {
    if (arrays[index].array && !(isFlatPiece && arrays[index].onCells))
    {
      fresh[index] = labelImageOf(*leaves[index], arrays[index], held);
    }
  }
  images = std::move(fresh);
}

vtkSmartPointer<vtkPolyData> polyDataOf(const LabelSurface& surface)
{
  auto data = vtkSmartPointer<vtkPolyData>::New();
  const vtkNew<vtkPoints> points;
  points->SetData(adopt(surface.points, 3, "Points"));
  data->SetPoints(points);
  if (surface.connectivity.size > 0)
  {
    const vtkNew<vtkCellArray> triangles;
    triangles->SetData(adopt(surface.offsets, 1, nullptr), adopt(surface.connectivity, 1, nullptr));
    data->SetPolys(triangles);
  }
  data->GetCellData()->AddArray(adopt(surface.boundaryLabels, 2, "BoundaryLabels"));
  return data;
}

void fillLabelBlocks(vtkHalvixUpdate& update, const LabelResult& result)
{
  auto& blocks = *vtkMultiBlockDataSet::SafeDownCast(update.output);
  const std::vector<LabelSurface> surfaces = splitByLabel(result);
  blocks.SetNumberOfBlocks(static_cast<unsigned>(surfaces.size()));
  for (unsigned index = 0; index < blocks.GetNumberOfBlocks(); ++index)
  {
    const vtkSmartPointer<vtkPolyData> surface = polyDataOf(surfaces[index]);
    labelWithBackend(*surface, update.report.summary);
    blocks.SetBlock(index, surface);
    blocks.GetMetaData(index)->Set(
      vtkCompositeDataSet::NAME(), text("Label ", result.table[index].label));
  }
  if (surfaces.empty())
  {
    // Overlapping Cells Detector hangs on a dataset without any block.
    addEmptyBlocks(nullptr, blocks);
  }
  labelWithBackend(blocks, update.report.summary);
  passOtherFieldData(update.input, blocks);
}

void fillLabelTable(const std::vector<LabelRow>& rows, vtkTable& table)
{
  addLabelColumn(rows, &LabelRow::label, "Label", table);
  addLabelColumn(rows, &LabelRow::voxels, "Voxels", table);
  addLabelColumn(rows, &LabelRow::volume, "Volume", table);
  addLabelColumn(rows, &LabelRow::area, "Area", table);
}

} // namespace halvix::filters
