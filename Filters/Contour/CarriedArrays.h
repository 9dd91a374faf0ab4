// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Progress.h"

#include <array>
#include <optional>

class vtkAbstractArray;
class vtkDataSet;
class vtkDataSetAttributes;

/// Transfers a dataset's other arrays to a contour, on the CPU. The cost scales with the size of
/// the contour, so these arrays are never uploaded to a GPU.
namespace halvix::filters
{

/// Point p lies the fraction weights[p] of the way from input point keys[p] / 4 to the one
/// strides[keys[p] % 4] further on.
struct EdgeSources
{
  const Index* keys;
  const double* weights;
  std::array<Index, 4> strides;
  Index count;
};

/// Interpolates all point arrays except `skipped` and the ghost flags. Integers are rounded.
/// Strings, bits and ids come from the edge's nearer end. If either end is `missingValue`, so is
/// the result. If vtkValidPointMask masks one end, the other end's value is used.
void interpolatePointArrays(vtkDataSet& dataset, const vtkAbstractArray* skipped,
  std::optional<double> missingValue, const EdgeSources& sources, vtkDataSetAttributes& to,
  Progress& progress);

/// Gives cell c the values of input cell sources[c], in all arrays but the ghost flags.
void copyCellArrays(vtkDataSetAttributes& from, const Index* sources, Index count,
  vtkDataSetAttributes& to, Progress& progress);

/// Whether `from` has any array besides `skipped` and the ghost flags.
bool hasArraysToCarry(vtkDataSetAttributes& from, const vtkAbstractArray* skipped);

} // namespace halvix::filters
