// SPDX-License-Identifier: BSD-3-Clause
#include "EmptyOutputs.h"

#include "Leaves.h"
#include "Pipeline.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/HostPool.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>

#include <cmath>

namespace halvix::filters
{
namespace
{

void addArraysLike(vtkDataSetAttributes& model, vtkDataSetAttributes& to)
{
  for (int index = 0; index < model.GetNumberOfArrays(); ++index)
  {
    vtkDataArray* const array = model.GetArray(index);
    if (array && array != model.GetGhostArray())
    {
      const auto like = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(array->GetDataType()));
      like->SetName(array->GetName());
      like->SetNumberOfComponents(array->GetNumberOfComponents());
      const int added = to.AddArray(like);
      for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
      {
        if (model.GetAbstractAttribute(role) == array)
        {
          to.SetActiveAttribute(added, role);
        }
      }
    }
  }
}

void setAnnouncedScalars(vtkInformation& outputInformation, vtkPointData& arrays)
{
  vtkInformation* const announced = vtkDataObject::GetActiveFieldInformation(
    &outputInformation, vtkDataObject::FIELD_ASSOCIATION_POINTS, vtkDataSetAttributes::SCALARS);
  if (!announced || !vtkImageData::HasScalarType(&outputInformation))
  {
    return;
  }
  const auto scalars = vtk::TakeSmartPointer(
    vtkDataArray::CreateDataArray(vtkImageData::GetScalarType(&outputInformation)));
  vtkDataArray* const known = arrays.GetScalars();
  const char* const name = announced->Get(vtkDataObject::FIELD_NAME());
  // Some writers cannot take an array without a name.
  scalars->SetName(known ? known->GetName() : name ? name : "ImageScalars");
  scalars->SetNumberOfComponents(known
      ? known->GetNumberOfComponents()
      : vtkImageData::GetNumberOfScalarComponents(&outputInformation));
  arrays.SetScalars(scalars);
}

template <class T>
void fillWith(vtkDataArray& array, T value)
{
  std::fill_n(static_cast<T*>(array.GetVoidPointer(0)), array.GetNumberOfValues(), value);
}

void hideAll(vtkDataSetAttributes& arrays, Index count, unsigned char flag)
{
  Index sampleBytes = 1;
  for (int index = 0; index < arrays.GetNumberOfArrays(); ++index)
  {
    vtkDataArray& array = *arrays.GetArray(index);
    sampleBytes += Index{ array.GetDataTypeSize() } * array.GetNumberOfComponents();
  }
  requireHostMemory(count * sampleBytes);
  const vtkNew<vtkUnsignedCharArray> ghosts;
  ghosts->SetName(vtkDataSetAttributes::GhostArrayName());
  arrays.AddArray(ghosts);
  for (int index = 0; index < arrays.GetNumberOfArrays(); ++index)
  {
    vtkDataArray& array = *arrays.GetArray(index);
    array.SetNumberOfTuples(count);
    // Vectors get 0, since NaN makes stream tracers read out of bounds. Integers get 0 too.
    const bool isNan = array.GetNumberOfComponents() == 1 || &array == arrays.GetScalars();
    switch (array.GetDataType())
    {
      vtkTemplateMacro(
        fillWith<VTK_TT>(array, isNan ? std::numeric_limits<VTK_TT>::quiet_NaN() : 0));
      default:
        array.Fill(0);
    }
  }
  fillWith(*ghosts, flag);
}

} // namespace

void forgetOldBounds(vtkDataObject& output)
{
  for (vtkDataObject* const leaf : leavesOf(&output))
  {
    if (auto* const set = vtkPointSet::SafeDownCast(leaf); set && !set->GetPoints())
    {
      set->SetPoints(vtkNew<vtkPoints>());
    }
  }
}

void removeEmptyArrays(vtkDataObject& output)
{
  for (vtkDataObject* const leaf : leavesOf(&output))
  {
    if (auto* const set = vtkPointSet::SafeDownCast(leaf); set && !hasElements(*set))
    {
      set->GetPointData()->Initialize();
      set->GetCellData()->Initialize();
    }
  }
}

void addEmptyBlocks(vtkDataObject* input, vtkDataObject& output)
{
  if (auto* const partitions = vtkPartitionedDataSet::SafeDownCast(&output))
  {
    partitions->SetPartition(0, vtkNew<vtkPolyData>());
  }
  else if (vtkDataObjectTree::SafeDownCast(&output) && vtkCompositeDataSet::SafeDownCast(input))
  {
    std::vector<vtkSmartPointer<vtkDataObject>> blocks(leavesOf(input).size());
    std::generate(blocks.begin(), blocks.end(), [] { return vtkSmartPointer<vtkPolyData>::New(); });
    fillOutput(input, blocks, &output);
  }
  forgetOldBounds(output);
}

vtkSmartPointer<vtkImageData> arraysOfImage(vtkDataObject* data)
{
  auto* const image = vtkImageData::SafeDownCast(data);
  if (!image || !hasElements(*image))
  {
    return nullptr;
  }
  auto model = vtkSmartPointer<vtkImageData>::New();
  addArraysLike(*image->GetPointData(), *model->GetPointData());
  addArraysLike(*image->GetCellData(), *model->GetCellData());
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
    addArraysLike(*model->GetPointData(), *image.GetPointData());
    addArraysLike(*model->GetCellData(), *image.GetCellData());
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
