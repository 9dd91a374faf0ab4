// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/ArrayChoice.h"

#include "halvix/Contour/Contour.h"
#include "halvix/Core/Progress.h"

#include <vtkDataArray.h>
#include <vtkDataObject.h>

#include <optional>

class vtkIncrementalPointLocator;

/// What to contour and how, for both Halvix's kernels and VTK's own filters.
namespace halvix::filters
{

/// One dataset to contour, with the array chosen in it.
struct Block
{
  vtkDataObject* dataset;
  vtkDataArray* array;
  bool onCells;

  /// The dataset's index in leavesOf(input).
  std::size_t leaf = 0;

  /// The no-data value exactly as the array stores it, or nothing if the array does not contain it.
  std::optional<double> marker{};
};

/// The filter's properties.
struct ContourSettings
{
  ContourParameters parameters;
  int component = 0;
  std::optional<double> missingValue;
  bool interpolateAttributes = true;

  /// For VTK's filter only.
  bool generateTriangles = true;
  vtkIncrementalPointLocator* locator = nullptr;
};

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

} // namespace halvix::filters
