// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Arrays.h"

#include <vtkAlgorithm.h>

#include <functional>
#include <optional>

/// For the datasets that a filter hands to one of VTK's own.
namespace halvix::filters
{

using ProgressCallback = std::function<bool(double)>;

/// Updates a VTK filter, forwards its progress, and aborts it if `progress` returns false.
void updateStock(vtkAlgorithm& filter, const ProgressCallback& progress);

/// Throws BadInput if a cell has an invalid point id, since VTK's filters would read out of bounds.
void requireCellsWithinPoints(vtkDataObject& dataset);

/// Makes polyhedra of a working copy's convex point sets. VTK differentiates those wrongly, and
/// from ParaView 5.13 on it reads out of bounds in them.
void replaceConvexPointSets(vtkDataObject& copy);

/// The array itself, or a copy with NaN in place of the marker and at the hidden tuples.
vtkSmartPointer<vtkDataArray> withNanForNoData(
  vtkDataArray& array, std::optional<double> missingValue, const Flags& hidden, Index tuples);

} // namespace halvix::filters
