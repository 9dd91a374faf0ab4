// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Arrays.h"

#include "halvix/Mesh/Interpolation.h"

/// Carries VTK's arrays over to new points and cells, on the host's cores.
namespace halvix::filters
{

/// Runs `step` on the host while reporting to `callback`. The step calls Progress::advance so that
/// it can be aborted. A small step runs unsupervised, since starting a thread would take longer.
inline void runWatched(const std::function<bool(double)>& callback, Index elements,
  const std::function<void(Progress&)>& step)
{
  constexpr Index fewElements = 500'000;
  Progress progress;
  if (elements <= fewElements)
  {
    step(progress);
    return;
  }
  progress.supervise(callback, [&] { step(progress); });
}

inline vtkDataArray* asNumbers(vtkAbstractArray& array)
{
  return array.GetDataType() == VTK_BIT ? nullptr : vtkDataArray::SafeDownCast(&array);
}

/// An array like `from`, with `count` tuples. Each value is `valueAt(typed, tuple, component)`,
/// where `typed` is `from` cast to its concrete class.
template <class ValueAt>
vtkSmartPointer<vtkAbstractArray> gatherNumbers(
  vtkDataArray& from, Index count, Progress& progress, const ValueAt& valueAt)
{
  auto result = emptyLike(from);
  withTypedArray(from,
    [&](auto& typed)
    {
      adoptInto(*asNumbers(*result),
        gatherTuples(count, from.GetNumberOfComponents(), progress,
          [&](Index tuple, int component) { return valueAt(typed, tuple, component); }));
    });
  return result;
}

/// Tuple t of the result is tuple `sourceOf(t)` of `from`.
template <class SourceOf>
vtkSmartPointer<vtkAbstractArray> pick(
  vtkAbstractArray& from, Index count, Progress& progress, const SourceOf& sourceOf)
{
  if (vtkDataArray* numbers = asNumbers(from))
  {
    return gatherNumbers(*numbers, count, progress,
      [&](auto& typed, Index tuple, int component)
      { return typed.GetTypedComponent(sourceOf(tuple), component); });
  }
  auto result = emptyLike(from);
  result->SetNumberOfTuples(count);
  for (Index tuple = 0; tuple < count; ++tuple)
  {
    progress.advance();
    result->SetTuple(tuple, sourceOf(tuple), &from);
  }
  return result;
}

} // namespace halvix::filters
