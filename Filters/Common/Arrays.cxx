// SPDX-License-Identifier: BSD-3-Clause
#include "Arrays.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"

#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkTypeInt32Array.h>
#include <vtkTypeInt64Array.h>

#include <cstdlib>
#include <mutex>
#include <unordered_map>

namespace halvix::filters
{
namespace
{

/// Keeps adopted memory alive. VTK's free function receives only an address, so this maps each
/// address to the shared_ptr that owns it.
class DeleterRegistry
{
public:
  static void add(const std::shared_ptr<void>& memory)
  {
    const std::lock_guard lock(instance().mutex_);
    instance().owners_.emplace(memory.get(), memory);
  }

  static void release(void* address)
  {
    std::unique_lock lock(instance().mutex_);
    const auto entry = instance().owners_.extract(address);
    lock.unlock();
    if (!entry)
    {
      // VTK has reallocated the array with malloc, but kept this free function.
      std::free(address);
    }
  }

private:
  /// Never destroyed: arrays may be freed after static destructors have run.
  static DeleterRegistry& instance()
  {
    static auto* const registry = new DeleterRegistry();
    return *registry;
  }

  std::mutex mutex_;
  std::unordered_multimap<void*, std::shared_ptr<void>> owners_;
};

/// Views `width` components from `first` on: in place for an AOS array of T, else through a copy.
template <class T, class Array>
HeldView viewAs(Array& array, int first, int width)
{
  const Index tuples = array.GetNumberOfTuples();
  if constexpr (std::is_same_v<Array, vtkAOSDataArrayTemplate<T>>)
  {
    const Index stride = array.GetNumberOfComponents() / width;
    const vtkSmartPointer<vtkDataArray> owner = &array;
    ArrayView view = ArrayView::of(array.GetPointer(first), tuples * width, stride);
    view.version = array.GetMTime();
    return { view, std::make_shared<vtkSmartPointer<vtkDataArray>>(owner) };
  }
  else
  {
    const std::shared_ptr<void> copy = acquireHostMemory(tuples * width * bytesOf<T>);
    T* const values = static_cast<T*>(copy.get());
    parallelFor(tuples, lightGrain,
      [&](Index begin, Index end)
      {
        for (Index tuple = begin; tuple < end; ++tuple)
        {
          for (int component = 0; component < width; ++component)
          {
            values[tuple * width + component] =
              static_cast<T>(array.GetTypedComponent(tuple, first + component));
          }
        }
      });
    return { ArrayView::of(values, tuples * width), copy };
  }
}

} // namespace

HeldView viewComponent(vtkDataArray& array, int component)
{
  HeldView held;
  withTypedArray(
    array, [&](auto& typed) { held = viewAs<ValueOf<decltype(typed)>>(typed, component, 1); });
  return held;
}

HeldView viewValues(vtkDataArray& array)
{
  HeldView held;
  withTypedArray(array,
    [&](auto& typed)
    { held = viewAs<ValueOf<decltype(typed)>>(typed, 0, typed.GetNumberOfComponents()); });
  return held;
}

HeldView viewAsFloating(vtkDataArray& array)
{
  HeldView held;
  withTypedArray(array,
    [&](auto& typed)
    {
      using T = std::conditional_t<std::is_same_v<ValueOf<decltype(typed)>, float>, float, double>;
      held = viewAs<T>(typed, 0, typed.GetNumberOfComponents());
    });
  return held;
}

vtkSmartPointer<vtkAbstractArray> newArray(int vtkType)
{
  switch (vtkType)
  {
    case VTK_FLOAT:
      return vtkSmartPointer<vtkFloatArray>::New();
    case VTK_DOUBLE:
      return vtkSmartPointer<vtkDoubleArray>::New();
    default:
      return vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(vtkType));
  }
}

vtkSmartPointer<vtkDataArray> adopt(const HostArray& values, int components, const char* name)
{
  vtkSmartPointer<vtkDataArray> array;
  // vtkCellArray::SetData accepts these two classes without copying.
  if (values.type == ScalarType::Int32)
  {
    array = vtkSmartPointer<vtkTypeInt32Array>::New();
  }
  else if (values.type == ScalarType::Int64)
  {
    array = vtkSmartPointer<vtkTypeInt64Array>::New();
  }
  else
  {
    array = vtkDataArray::SafeDownCast(newArray(withScalarType(
      values.type, [](auto zero) -> int { return vtkTypeTraits<decltype(zero)>::VTK_TYPE_ID; })));
  }
  array->SetName(name);
  array->SetNumberOfComponents(components);
  adoptInto(*array, values);
  return array;
}

void adoptInto(vtkDataArray& array, const HostArray& values)
{
  if (values.size > 0)
  {
    DeleterRegistry::add(values.memory);
    array.SetVoidArray(
      values.memory.get(), values.size, 0, vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
    array.SetArrayFreeFunction(&DeleterRegistry::release);
  }
}

std::string nameOf(vtkAbstractArray& array)
{
  return array.GetName() ? array.GetName() : "";
}

std::string nameForUser(vtkAbstractArray& array)
{
  return array.GetName() ? text("array \"", array.GetName(), "\"") : "array without a name";
}

vtkDataArray& requireNumbers(const char* property, vtkAbstractArray& array)
{
  auto* numbers = vtkDataArray::SafeDownCast(&array);
  if (!numbers)
  {
    throw BadInput(text(property, " is the ", nameForUser(array), ", which holds ",
      array.GetDataTypeAsString(), " values. Choose a numeric array."));
  }
  return *numbers;
}

int floatingVtkTypeFor(int type)
{
  switch (type)
  {
    vtkTemplateMacro(return vtkTypeTraits<FloatingFor<VTK_TT>>::VTK_TYPE_ID); // NOLINT
    default:
      return VTK_FLOAT;
  }
}

void requireTuples(vtkAbstractArray& array, Index count, const char* elements)
{
  if (array.GetNumberOfTuples() < count)
  {
    throw BadInput(text("The ", nameForUser(array), " has ", array.GetNumberOfTuples(),
      " tuples for ", count, " ", elements, ". Correct or remove it."));
  }
}

Index requireTuples(vtkAbstractArray& array, vtkDataObject& dataset, bool onCells)
{
  const Index count =
    dataset.GetNumberOfElements(onCells ? vtkDataObject::CELL : vtkDataObject::POINT);
  requireTuples(array, count, onCells ? "cells" : "points");
  return count;
}

vtkSmartPointer<vtkDataArray> plainCopy(vtkDataArray& array)
{
  const int type = array.GetDataType() == VTK_BIT ? VTK_UNSIGNED_CHAR : array.GetDataType();
  auto copy = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
  requireHostMemory(array.GetNumberOfValues() * copy->GetDataTypeSize());
  copy->DeepCopy(&array);
  return copy;
}

vtkSmartPointer<vtkAbstractArray> emptyLike(vtkAbstractArray& model)
{
  auto array = newArray(model.GetDataType());
  array->SetName(model.GetName());
  array->SetNumberOfComponents(model.GetNumberOfComponents());
  array->CopyComponentNames(&model);
  return array;
}

vtkDataSetAttributes* attributesOf(vtkDataObject& dataset, bool onCells)
{
  return dataset.GetAttributes(onCells ? vtkDataObject::CELL : vtkDataObject::POINT);
}

unsigned rolesOf(vtkDataSetAttributes& data, const vtkAbstractArray* array)
{
  unsigned roles = 0;
  for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
  {
    roles |= data.GetAbstractAttribute(role) == array ? 1U << role : 0;
  }
  return roles;
}

void addWithRoles(vtkDataSetAttributes& data, vtkAbstractArray* array, unsigned roles)
{
  const int place = data.AddArray(array);
  for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
  {
    if ((roles >> role & 1U) != 0 && !data.GetAbstractAttribute(role))
    {
      data.SetActiveAttribute(place, role);
    }
  }
}

} // namespace halvix::filters
