// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Progress.h"

#include <array>
#include <optional>

class vtkAbstractArray;
class vtkDataSet;
class vtkDataSetAttributes;

/// Carries a dataset's other arrays over to a result, on the host's cores. The work follows the
/// result's size, so these arrays never need to cross to a GPU.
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

/// Interpolates all arrays but `skipped` and the ghost flags. Integers round. Strings, bits and ids
/// take the nearer end. A marker at either end gives the marker, and a masked end gives the other.
void interpolatePointArrays(vtkDataSet& dataset, const vtkAbstractArray* skipped,
  std::optional<double> missingValue, const EdgeSources& sources, vtkDataSetAttributes& to,
  Progress& progress);

/// Gives cell c the values of input cell sources[c], in all arrays but the ghost flags.
void copyCellArrays(vtkDataSetAttributes& from, const Index* sources, Index count,
  vtkDataSetAttributes& to, Progress& progress);

/// Whether the functions above would give any array.
bool hasArraysToCarry(vtkDataSetAttributes& from, const vtkAbstractArray* skipped);

} // namespace halvix::filters
