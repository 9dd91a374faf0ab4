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

/// ParaView averages a cell array that is chosen as a point array, and the reverse, which invents
/// labels. `original` is the leaf as it was before that.
ArrayChoice::Found labelsIn(vtkDataObject& leaf, vtkDataObject& original, const ArrayChoice& choice)
{
  const ArrayChoice::Found found = choice.findIn(leaf);
  if (!found.array || choice.findIn(original).array)
  {
    return found;
  }
  const ArrayChoice::Found origin = originOf(choice, original);
  if (!origin.array || origin.onCells == found.onCells)
  {
    return found;
  }
  if (!choice.on(origin.onCells).findIn(original).array)
  {
    throw BadInput(text("LabelArray would be averaged from the ",
      origin.onCells ? "cells" : "points", ", which invents labels. Choose it among the ",
      origin.onCells ? "cell" : "point", " arrays."));
  }
  return origin;
}

/// Adds the voxels for which a finer level of an AMR dataset stands: refined cells, and the points
/// that have no other cells.
Flags withRefined(const Flags& hidden, vtkDataObject& leaf, bool onCells, Held& held)
{
  const Extent cells = cellsOf(*extentOf(leaf));
  const Flags refined = emptyIfNoneSet(
    { ghostFlagsOf(leaf, true, cells.samples(), held), vtkDataSetAttributes::REFINEDCELL },
    cells.samples());
  if (!refined.bytes)
  {
    return hidden;
  }
  const Extent voxels = onCells ? cells : *extentOf(leaf);
  const auto isHidden = [&](Index voxel)
  {
    const auto [i, j, k] = voxels.placeOf(voxel);
    const Extent around = overlap(cells,
      onCells ? Extent{ { 1, 1, 1 }, { i, j, k } }
              : Extent{ { 2, 2, 2 }, { i - 1, j - 1, k - 1 } });
    bool isRefined = true;
    for (Index cell = 0; isRefined && cell < around.samples(); ++cell)
    {
      isRefined = isSet(refined, cells.numberOf(around.placeOf(cell)));
    }
    return isRefined || isSet(hidden, voxel);
  };
  return { computeValues<std::uint8_t>(voxels.samples(), held, isHidden) };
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
    withRefined(found.onCells ? hiddenCellsOf(leaf, held) : hiddenPointsOf(leaf, &array, held),
      leaf, found.onCells, held) };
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
void addLabelColumn(const std::vector<LabelRow>& rows, T LabelRow::*member, const char* name,
  vtkTable& table, ScalarType type = scalarTypeOf<T>())
{
  Array values{ nullptr, scalarTypeOf<T>(), static_cast<Index>(rows.size()) };
  allocateArrays({ &values });
  std::transform(rows.begin(), rows.end(), values.as<T>(), std::mem_fn(member));
  values.type = type;
  table.AddColumn(adopt(values, 1, name));
}

} // namespace

void LabelImages::read(vtkHalvixUpdate& update, const ArrayChoice& choice)
{
  update.leaveLaterPiecesEmpty();
  const std::vector<vtkDataObject*> leaves = leavesOf(update.input);
  const std::vector<vtkDataObject*> originals = leavesOf(update.originalInput);
  std::vector<ArrayChoice::Found> arrays;
  bool hasData = false;
  bool hasArray = false;
  for (vtkDataObject* const leaf : leaves)
  {
    requireImage(*leaf);
    vtkDataObject& original = originals.size() == leaves.size() ? *originals[arrays.size()] : *leaf;
    arrays.push_back(hasElements(*leaf) ? labelsIn(*leaf, original, choice) : ArrayChoice::Found{});
    hasData = hasData || hasElements(*leaf);
    hasArray = hasArray || arrays.back().array;
    update.inputFingerprint.push_back(reinterpret_cast<std::uintptr_t>(arrays.back().array));
  }
  if (update.ranks.allLack(hasData, hasArray))
  {
    throw BadInput(
      text("The input has no ", choice.description(), ". Set LabelArray to an array that it has."));
  }
  update.execution.communicator = &update.communicator;
  if (!update.identifyInput() && update.execution.keepOnDevice && !images.empty())
  {
    return;
  }
  images.clear();
  held.clear();
  // A rank without data gets an empty piece, from which its output takes the others' types.
  std::vector<LabelImage> fresh(std::max<std::size_t>(1, leaves.size()));
  std::vector<Index> blocks = blockNumbersOf(update.input);
  blocks.resize(fresh.size());
  for (std::size_t index = 0; index < fresh.size(); ++index)
  {
    if (index < leaves.size() && arrays[index].array)
    {
      fresh[index] = labelImageOf(*leaves[index], arrays[index], held);
    }
    fresh[index].block = blocks[index];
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
      vtkCompositeDataSet::NAME(), text("Label ", result.nameOf(result.table[index].label)));
  }
  if (surfaces.empty())
  {
    // Overlapping Cells Detector hangs on a dataset without any block.
    addEmptyStructure(nullptr, blocks);
  }
  labelWithBackend(blocks, update.report.summary);
  passOtherFieldData(update.input, blocks);
}

void fillLabelTable(const std::vector<LabelRow>& rows, bool areUnsigned, vtkTable& table)
{
  addLabelColumn(
    rows, &LabelRow::label, "Label", table, areUnsigned ? ScalarType::UInt64 : ScalarType::Int64);
  addLabelColumn(rows, &LabelRow::voxels, "Voxels", table);
  addLabelColumn(rows, &LabelRow::volume, "Volume", table);
  addLabelColumn(rows, &LabelRow::area, "Area", table);
}

} // namespace halvix::filters
