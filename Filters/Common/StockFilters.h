// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Arrays.h"

#include <vtkAlgorithm.h>

#include <functional>
#include <optional>
#include <set>

/// For the datasets that a filter hands to one of VTK's own.
namespace halvix::filters
{

using ProgressCallback = std::function<bool(double)>;

/// Updates a VTK filter, forwards its progress, and aborts it if `progress` returns false.
void updateStock(vtkAlgorithm& filter, const ProgressCallback& progress);

/// Throws BadInput if a cell has an invalid point id, since VTK's filters would read out of bounds.
void requireCellsWithinPoints(vtkDataObject& dataset);

/// Replaces a working copy's cells of these types by their convex hulls, as polyhedra of triangles.
void replaceByHulls(vtkDataObject& copy, const std::set<int>& types);

/// The array itself, or a copy with NaN in place of the marker and at the hidden tuples.
vtkSmartPointer<vtkDataArray> withNanForNoData(
  vtkDataArray& array, std::optional<double> missingValue, const Flags& hidden, Index tuples);

} // namespace halvix::filters
