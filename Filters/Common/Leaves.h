// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <vtkCompositeDataSet.h>
#include <vtkFieldData.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>

#include <functional>
#include <string>
#include <vector>

/// Lets a filter treat a plain dataset and a composite one alike.
namespace halvix::filters
{

/// This rank's datasets of this class: the blocks of a composite input, or the input itself.
template <class Leaf = vtkDataObject>
std::vector<Leaf*> leavesOf(vtkDataObject* input)
{
  return vtkCompositeDataSet::GetDataSets<Leaf>(input);
}

/// For each leaf, a number that stands for its path in the tree, so that it is the same on all
/// ranks. The partitions of a partitioned dataset are the pieces of one block.
std::vector<Index> blockNumbersOf(vtkDataObject* input);

/// Whether it has points, cells, rows or vertices.
HALVIX_EXPORT bool hasElements(vtkDataObject& leaf);

/// Whether it is a composite dataset whose leaves may be of any type.
bool holdsAnyLeaf(vtkDataObject* data);

/// The type of an output with poly data in place of each of the input's leaves.
HALVIX_EXPORT int polyDataTypeFor(vtkDataObject* input);

/// Like vtkDataObjectAlgorithm::SetOutputDataObject, for an output of the input's class. A type id
/// would not do, since a plain vtkPointSet reports that of an abstract class.
HALVIX_EXPORT bool provideOutputLike(vtkDataObject& input, vtkInformation* outputInformation);

using ResultOfLeaf = std::function<vtkSmartPointer<vtkDataObject>(vtkDataObject&, std::size_t)>;

/// Gives `output` the structure of `input`, with `resultOf(leaf, index)` in place of each leaf.
/// `index` is the leaf's place in leavesOf(input).
HALVIX_EXPORT void fillOutput(
  vtkDataObject* input, vtkDataObject& output, const ResultOfLeaf& resultOf);

/// Gives a result the field data of its input leaf, and calls labelWithBackend on it.
void finishLeaf(vtkDataObject& leaf, vtkDataObject& result, const std::string& summary);

/// For a result computed from the whole input: adds the field arrays of the input and of its first
/// leaf, except those that the result already has.
void passOtherFieldData(vtkDataObject* input, vtkDataObject& result);

/// Sets the field-data string HalvixBackend.
HALVIX_EXPORT void labelWithBackend(vtkDataObject& output, const std::string& summary);

template <class DataObject>
vtkSmartPointer<DataObject> shallowCopyOf(DataObject& leaf)
{
  auto copy = vtk::TakeSmartPointer(leaf.NewInstance());
  copy->ShallowCopy(&leaf);
  return copy;
}

template <class Array, class Value = typename Array::ValueType>
void setFieldData(vtkDataObject& output, const char* name, const std::vector<Value>& values)
{
  const vtkNew<Array> array;
  array->SetName(name);
  for (const Value& value : values)
  {
    array->InsertNextValue(value);
  }
  output.GetFieldData()->AddArray(array);
}

} // namespace halvix::filters
