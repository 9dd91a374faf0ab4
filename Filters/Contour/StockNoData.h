// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Request.h"

#include <string>
#include <vector>

class vtkDataSet;
class vtkPointData;

/// Keeps samples without data from being blended by VTK's own filters.
namespace halvix::filters
{

/// The chosen values go by this name inside VTK's filters, since they may have none of their own.
constexpr const char* valuesName = "HalvixContourValues";

/// VTK's filters blend markers and masked values, but carry NaN along.
void spellNoDataAsNan(vtkDataSet& input, const Block& block, const ContourSettings& settings);

/// Masked values are 0, so an interpolated one over the interpolated mask is that of the valid end.
class MaskedAverages
{
public:
  explicit MaskedAverages(vtkDataSet& input);
  void restoreIn(vtkPointData& arrays) const;

private:
  std::vector<std::string> names_;
};

} // namespace halvix::filters
