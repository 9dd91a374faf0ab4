// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Update.h"
#include "Request.h"

#include <set>

namespace halvix::filters
{

/// Finds the no-data marker in the blocks to contour. The result is cached between updates.
class MarkerFinder
{
public:
  /// Sets each Block::marker. Warns if the user's MissingValue matches no sample, or if the data
  /// seems to contain a marker that the user did not give. All ranks must call this.
  void find(vtkHalvixUpdate& update, std::vector<Block>& blocks, const ContourSettings& settings,
    std::set<std::string>& warnings);

private:
  InputVersion searched_;
  std::vector<std::optional<double>> markers_;
  bool matchesAny_ = false;
  std::optional<double> likely_;
};

/// The range of the chosen component without its no-data samples. Returns nothing if there are no
/// such samples, or no others. All ranks must call this.
std::optional<std::array<double, 2>> rangeWithoutNoData(vtkDataObject* input,
  const ArrayChoice& choice, const ContourSettings& settings, bool hasInfinity,
  const Collectives& ranks);

} // namespace halvix::filters
