// SPDX-License-Identifier: BSD-3-Clause
#include "Outputs.h"

#include "Arrays.h"
#include "Leaves.h"
#include "Pipeline.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/HostPool.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include <cmath>

namespace halvix::filters
{
namespace
{

void addArraysLike(vtkImageData& model, vtkImageData& image)
{
  for (const bool onCells : { false, true })
  {
    vtkDataSetAttributes& from = *attributesOf(model, onCells);
    for (vtkDataArray* const array : arraysOf<vtkDataArray>(&from))
    {
      if (array != from.GetGhostArray())
      {
        const auto like =
          vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(array->GetDataType()));
        like->SetName(array->GetName());
        like->SetNumberOfComponents(array->GetNumberOfComponents());
        addWithRoles(*attributesOf(image, onCells), like, rolesOf(from, array));
      }
    }
  }
}

/// An empty array like the announced point scalars, or null. It may have no name.
vtkSmartPointer<vtkDataArray> announcedScalars(vtkInformation& outputInformation)
{
  vtkInformation* const announced = vtkDataObject::GetActiveFieldInformation(
    &outputInformation, vtkDataObject::FIELD_ASSOCIATION_POINTS, vtkDataSetAttributes::SCALARS);
  if (!announced || !vtkImageData::HasScalarType(&outputInformation))
  {
    return nullptr;
  }
  auto scalars = vtk::TakeSmartPointer(
    vtkDataArray::CreateDataArray(vtkImageData::GetScalarType(&outputInformation)));
  scalars->SetName(announced->Get(vtkDataObject::FIELD_NAME()));
  scalars->SetNumberOfComponents(vtkImageData::GetNumberOfScalarComponents(&outputInformation));
  return scalars;
}

void setAnnouncedScalars(vtkInformation& outputInformation, vtkPointData& arrays)
{
  const auto scalars = announcedScalars(outputInformation);
  if (!scalars)
  {
    return;
  }
  if (vtkDataArray* const known = arrays.GetScalars())
  {
    scalars->SetName(known->GetName());
    scalars->SetNumberOfComponents(known->GetNumberOfComponents());
  }
  else if (!scalars->GetName())
  {
    // Some writers cannot take an array without a name.
    scalars->SetName("ImageScalars");
  }
  arrays.SetScalars(scalars);
}

void hideAll(vtkDataSetAttributes& data, Index count, unsigned char flag)
{
  const std::vector arrays = arraysOf<vtkDataArray>(&data);
  Index sampleBytes = 1;
  for (vtkDataArray* const array : arrays)
  {
    sampleBytes += Index{ array->GetDataTypeSize() } * array->GetNumberOfComponents();
  }
  requireHostMemory(count * sampleBytes);
  for (vtkDataArray* const array : arrays)
  {
    array->SetNumberOfTuples(count);
    // Vectors get 0, since NaN makes stream tracers read out of bounds. Integers get 0 too.
    const bool isScalar = array->GetNumberOfComponents() == 1 || array == data.GetScalars();
    array->Fill(isScalar && isFloatingVtkType(array->GetDataType()) ? NAN : 0);
  }
  const vtkNew<vtkUnsignedCharArray> ghosts;
  ghosts->SetName(vtkDataSetAttributes::GhostArrayName());
  ghosts->SetNumberOfTuples(count);
  ghosts->FillValue(flag);
  data.AddArray(ghosts);
}

} // namespace

void forgetOldBounds(vtkDataObject& output)
{
  for (vtkPointSet* const set : leavesOf<vtkPointSet>(&output))
  {
    if (!set->GetPoints())
    {
      set->SetPoints(vtkNew<vtkPoints>());
    }
  }
}

void removeEmptyArrays(vtkDataObject& output)
{
  for (vtkPointSet* const set : leavesOf<vtkPointSet>(&output))
  {
    if (!hasElements(*set))
    {
      set->GetPointData()->Initialize();
      set->GetCellData()->Initialize();
    }
  }
}

void addEmptyStructure(vtkDataObject* input, vtkDataObject& output)
{
  if (auto* const mesh = vtkUnstructuredGrid::SafeDownCast(&output))
  {
    // The XDMF writer crashes on a mesh without lists of points and cells.
    mesh->SetPoints(vtkNew<vtkPoints>());
    mesh->AllocateExact(0, 0);
  }
  else if (auto* const partitions = vtkPartitionedDataSet::SafeDownCast(&output))
  {
    partitions->SetPartition(0, vtkNew<vtkPolyData>());
  }
  else if (holdsAnyLeaf(&output) && vtkCompositeDataSet::SafeDownCast(input))
  {
    fillOutput(input, output,
      [](vtkDataObject& /*leaf*/, std::size_t /*index*/)
      { return vtkSmartPointer<vtkPolyData>::New(); });
  }
  else if (auto* const blocks = vtkMultiBlockDataSet::SafeDownCast(&output))
  {
    blocks->SetBlock(0, vtkNew<vtkPolyData>());
  }
  forgetOldBounds(output);
}

void addAnnouncedScalars(vtkImageData& image, vtkInformation& outputInformation)
{
  const auto scalars = hasElements(image) ? nullptr : announcedScalars(outputInformation);
  if (scalars && scalars->GetName() && !image.GetPointData()->HasArray(scalars->GetName()))
  {
    // Imaging filters ask even an empty array for its memory.
    scalars->SetNumberOfTuples(1);
    scalars->Reset();
    image.GetPointData()->AddArray(scalars);
    image.GetPointData()->SetActiveScalars(scalars->GetName());
  }
}

vtkSmartPointer<vtkImageData> arraysOfImage(vtkDataObject* data)
{
  auto* const image = vtkImageData::SafeDownCast(data);
  if (!image || !hasElements(*image))
  {
    return nullptr;
  }
  auto model = vtkSmartPointer<vtkImageData>::New();
  addArraysLike(*image, *model);
  return model;
}

void fillWithHiddenSamples(
  vtkImageData& image, vtkInformation& outputInformation, vtkImageData* model)
{
  const PieceRequest request(outputInformation);
  const std::optional<Extent> whole = extentFrom(request.announced.data());
  if (!whole)
  {
    return;
  }
  image.SetExtent(toVtkExtent(request.of(*whole, true)).data());
  if (const std::string gridError = gridErrorOf(image); !gridError.empty())
  {
    throw OutOfHostMemory(gridError);
  }
  image.CopyInformationFromPipeline(&outputInformation);
  if (model)
  {
    addArraysLike(*model, image);
  }
  if (!model || model->GetPointData()->GetScalars())
  {
    setAnnouncedScalars(outputInformation, *image.GetPointData());
  }
  hideAll(*image.GetPointData(), image.GetNumberOfPoints(), vtkDataSetAttributes::HIDDENPOINT);
  hideAll(*image.GetCellData(), image.GetNumberOfCells(), vtkDataSetAttributes::HIDDENCELL);
  request.markAsPiece(image);
}

} // namespace halvix::filters
