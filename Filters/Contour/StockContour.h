// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Request.h"

#include "halvix/Core/Execution.h"

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include <string>
#include <vector>

/// VTK's own filters, for the datasets that Halvix has no kernels for.
namespace halvix::filters
{

struct StockResult
{
  vtkSmartPointer<vtkPolyData> surface;

  /// The summary for the run's report. It names the VTK filter that was used.
  std::string summary;
};

/// Throws BadInput for a dataset that VTK cannot contour, and Aborted if `progress` returns false.
StockResult contourWithVtk(
  const Block& block, const ContourSettings& settings, const std::function<bool(double)>& progress);

/// The warning for the options that VTK's filter ignores on this block, or an empty string.
std::string lostOptionsWarning(const Block& block, const ContourSettings& settings);

} // namespace halvix::filters
