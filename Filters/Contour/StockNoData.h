// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Request.h"

#include <map>
#include <string>
#include <vector>

class vtkDataSet;
class vtkPointData;

/// Keeps samples without data from being blended by VTK's own filters.
namespace halvix::filters
{

/// The name of the contoured array inside VTK's filters, since the original may have no name.
constexpr const char* valuesName = "HalvixContourValues";

/// Replaces markers, and hidden or masked samples of the contoured array, with NaN. VTK's filters
/// would interpolate those as if they were data, but they propagate NaN.
void replaceNoDataWithNan(vtkDataSet& input, const Block& block, const ContourSettings& settings);

/// Corrects interpolation along edges with one end masked by vtkValidPointMask. It sets the masked
/// values to 0, so that dividing an interpolated value by the interpolated mask gives the valid
/// end's value.
class MaskedAverages
{
public:
  explicit MaskedAverages(vtkDataSet& input);
  void restoreIn(vtkPointData& arrays) const;

private:
  /// By the array's name. An edge with both ends masked gets it back.
  std::map<std::string, std::vector<double>> fillValues_;
};

} // namespace halvix::filters
