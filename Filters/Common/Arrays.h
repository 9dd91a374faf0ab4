// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>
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
HALVIX_EXPORT HeldView viewComponent(vtkDataArray& array, int component);

/// All components, packed, in the array's own type. Bits become bytes.
HALVIX_EXPORT HeldView viewValues(vtkDataArray& array);

/// All components, packed, as floats or doubles.
HALVIX_EXPORT HeldView viewAsFloating(vtkDataArray& array);

/// An empty array. Floats and doubles come as vtkFloatArray and vtkDoubleArray, where some versions
/// of vtkAbstractArray::CreateArray give a subclass.
vtkSmartPointer<vtkAbstractArray> newArray(int vtkType);

/// Wraps `values` in a VTK array without copying. The memory returns to its pool when VTK frees it.
HALVIX_EXPORT vtkSmartPointer<vtkDataArray> adopt(
  const HostArray& values, int components, const char* name);

/// Like adopt(), but uses the caller's empty array, which must have the right value type.
void adoptInto(vtkDataArray& array, const HostArray& values);

/// The name, or "" if it has none.
std::string nameOf(vtkAbstractArray& array);

/// `array "name"`, for messages.
HALVIX_EXPORT std::string nameForUser(vtkAbstractArray& array);

/// Throws BadInput, naming the property that chose the array, unless it holds numbers.
HALVIX_EXPORT vtkDataArray& requireNumbers(const char* property, vtkAbstractArray& array);

constexpr bool isFloatingVtkType(int type)
{
  return type == VTK_FLOAT || type == VTK_DOUBLE;
}

/// VTK_FLOAT if a float holds every value of the VTK type `type` exactly, else VTK_DOUBLE.
int floatingVtkTypeFor(int type);

/// Throws BadInput unless the array has a tuple for each of `count` points or cells.
void requireTuples(vtkAbstractArray& array, Index count, const char* elements);

/// The same for the dataset's cells or points. Returns their number.
HALVIX_EXPORT Index requireTuples(vtkAbstractArray& array, vtkDataObject& dataset, bool onCells);

/// Copies the array into the AOS layout. Bits become bytes.
HALVIX_EXPORT vtkSmartPointer<vtkDataArray> plainCopy(vtkDataArray& array);

/// An array with the type, name and components of `model`, but no tuples.
vtkSmartPointer<vtkAbstractArray> emptyLike(vtkAbstractArray& model);

/// The cell arrays or the point arrays. Null for a kind of dataset that has none.
HALVIX_EXPORT vtkDataSetAttributes* attributesOf(vtkDataObject& dataset, bool onCells);

/// Those of the arrays that are of this class. `data` may be null.
template <class Array = vtkAbstractArray>
std::vector<Array*> arraysOf(vtkFieldData* data)
{
  std::vector<Array*> arrays;
  for (int index = 0; data && index < data->GetNumberOfArrays(); ++index)
  {
    if (Array* const array = Array::SafeDownCast(data->GetAbstractArray(index)))
    {
      arrays.push_back(array);
    }
  }
  return arrays;
}

/// A bit for each role (scalars, vectors and so on) that the array has in `data`.
unsigned rolesOf(vtkDataSetAttributes& data, const vtkAbstractArray* array);

/// Adds the array, and gives it those of the roles that are still vacant.
void addWithRoles(vtkDataSetAttributes& data, vtkAbstractArray* array, unsigned roles);

/// Computes `valueAt(index)` for `count` indices on all cores, into memory that `held` then owns.
template <class T, class ValueAt>
const T* computeValues(Index count, Held& held, const ValueAt& valueAt)
{
  T* const values = static_cast<T*>(held.emplace_back(acquireHostMemory(count * bytesOf<T>)).get());
  parallelFor(count, lightGrain,
    [&](Index begin, Index end)
    {
      for (Index index = begin; index < end; ++index)
      {
        values[index] = static_cast<T>(valueAt(index));
      }
    });
  return values;
}

/// The same as an array of its own.
template <class T, class ValueAt>
Array computedArray(Index count, const ValueAt& valueAt)
{
  Held held;
  computeValues<T>(count, held, valueAt);
  return { held[0], scalarTypeOf<T>(), count };
}

/// A VTK array of `valueAt(index)`, in that function's type.
template <class ValueAt, class T = std::invoke_result_t<ValueAt, Index>>
vtkSmartPointer<vtkDataArray> tabulatedArray(Index count, const char* name, const ValueAt& valueAt)
{
  return adopt(computedArray<T>(count, valueAt), 1, name);
}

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
