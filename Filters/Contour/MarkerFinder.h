// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Update.h"
#include "Request.h"

#include <set>

namespace halvix::filters
{

/// Finds the no-data marker in the blocks to contour, once for each input.
class MarkerFinder
{
public:
  /// Sets the blocks' markers, and warns of one that matches nothing or that was not given. All
  /// ranks call this.
  void find(vtkHalvixUpdate& update, const std::vector<Block*>& blocks,
    const ContourSettings& settings, std::set<std::string>& warnings);

private:
  InputVersion searched_;
  std::vector<std::optional<double>> markers_;
  bool matchesAny_ = false;
  std::optional<double> likely_;
};

/// The least and the greatest value that stand for data, or nothing if all of them do. All
/// ranks call this.
std::optional<std::array<double, 2>> rangeWithoutNoData(vtkDataObject* input,
  const ArrayChoice& choice, const ContourSettings& settings, bool hasInfinity,
  const Collectives& ranks);

} // namespace halvix::filters
