// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkFieldData.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkSmartPointer.h>

#include <string>
#include <vector>

/// Conversions between VTK's arrays and those of the Kernels library.
namespace halvix::filters
{

/// A view for the Kernels library, and the owner of its memory: the VTK array or a copy.
struct HeldView
{
  ArrayView view;
  std::shared_ptr<void> owner;
};

/// The owners of views that are still in use.
using Held = std::vector<std::shared_ptr<void>>;

inline ArrayView hold(const HeldView& values, Held& held)
{
  held.push_back(values.owner);
  return values.view;
}

/// Views one component, in place for an AOS array and through a copy for any other layout.
HeldView viewComponent(vtkDataArray& array, int component);

/// All components, packed, in the array's own type. Bits become bytes.
HeldView viewValues(vtkDataArray& array);

/// All components, packed, as floats or doubles.
HeldView viewAsFloating(vtkDataArray& array);

/// An empty array. Floats and doubles come as vtkFloatArray and vtkDoubleArray, where some versions
/// of vtkAbstractArray::CreateArray give a subclass.
vtkSmartPointer<vtkAbstractArray> newArray(int vtkType);

/// Wraps `values` in a VTK array without copying. The memory returns to its pool when VTK frees it.
vtkSmartPointer<vtkDataArray> adopt(const HostArray& values, int components, const char* name);

/// Like adopt(), but uses the caller's empty array, which must have the right value type.
void adoptInto(vtkDataArray& array, const HostArray& values);

/// `array "name"`, for messages.
std::string nameForUser(vtkAbstractArray& array);

/// Throws BadInput, naming the property that chose the array, unless it holds numbers.
vtkDataArray& requireNumbers(const char* property, vtkAbstractArray& array);

/// VTK_FLOAT if a float holds every value of the VTK type `type` exactly, else VTK_DOUBLE.
int floatingVtkTypeFor(int type);

/// Throws BadInput unless the array has a tuple for each of `count` points or cells.
void requireTuples(vtkAbstractArray& array, Index count, const char* elements);
void requireTuplesInAll(vtkFieldData& arrays, Index count, const char* elements);

/// Copies the array into the AOS layout. Bits become bytes.
vtkSmartPointer<vtkDataArray> plainCopy(vtkDataArray& array);

template <class Array>
using ValueOf = typename std::remove_reference_t<Array>::ValueType;

template <class T, class Work>
bool tryTypedArray(vtkDataArray& array, const Work& work)
{
  if (auto* interleaved = vtkArrayDownCast<vtkAOSDataArrayTemplate<T>>(&array))
  {
    work(*interleaved);
    return true;
  }
  if (auto* separate = vtkArrayDownCast<vtkSOADataArrayTemplate<T>>(&array))
  {
    work(*separate);
    return true;
  }
  return false;
}

/// Calls `work` with the array cast to its concrete class, whose GetTypedComponent is inline and
/// thread-safe. An array that is neither AOS nor SOA is copied first.
template <class Work>
void withTypedArray(vtkDataArray& array, const Work& work)
{
  const auto tryOn = [&](vtkDataArray& candidate)
  {
    switch (candidate.GetDataType())
    {
      vtkTemplateMacro(return tryTypedArray<VTK_TT>(candidate, work));
      default:
        return false;
    }
  };
  if (!tryOn(array))
  {
    tryOn(*plainCopy(array));
  }
}

} // namespace halvix::filters
