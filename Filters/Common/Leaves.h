// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <vtkDataObject.h>
#include <vtkFieldData.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>

#include <string>
#include <vector>

/// Lets a filter treat a plain dataset and a composite one alike.
namespace halvix::filters
{

/// This rank's datasets: the blocks of a composite input, or the input itself.
std::vector<vtkDataObject*> leavesOf(vtkDataObject* input);

/// Whether it has points, cells, rows or vertices.
bool hasElements(vtkDataObject& leaf);

/// Makes sure that a port holds the right kind of output: a vtkDataObjectTree for composite input,
/// or else a dataset of type `leafType`.
void provideOutput(vtkDataObject* input, vtkInformation* outputInformation, int leafType);

void provideOutputOfType(vtkInformation* outputInformation, int type);

/// Makes sure that a port holds an output of the input's class. A type id would not do, since a
/// plain vtkPointSet reports that of an abstract class.
void provideOutputLike(vtkDataObject& input, vtkInformation* outputInformation);

/// Gives `output` the structure of `input`, with results[i] in place of leavesOf(input)[i].
void fillOutput(vtkDataObject* input, const std::vector<vtkSmartPointer<vtkDataObject>>& results,
  vtkDataObject* output);

/// Gives a result the field data of its input leaf, and calls labelWithBackend on it.
void finishLeaf(vtkDataObject& leaf, vtkDataObject& result, const std::string& summary);

/// For a result computed from the whole input: adds the field arrays of the input and of its first
/// leaf, except those that the result already has.
void passOtherFieldData(vtkDataObject* input, vtkDataObject& result);

/// Sets the field-data string HalvixBackend.
void labelWithBackend(vtkDataObject& output, const std::string& summary);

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
