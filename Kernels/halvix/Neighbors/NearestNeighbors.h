// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Runtime/Algorithm.h"

namespace halvix
{

/// A row of `count` values for each point, nearest first. A row ends in -1 and infinity if there
/// are too few other finite points, and holds nothing else if its own point is not finite.
struct NeighborLists
{
  /// Int64.
  Array indices;

  /// Float if that holds the positions exactly, else double. A float is right to two units in the
  /// last place.
  Array distances;
  Report report;
};

/// The exact nearest other points of each point. Equal distances are ordered by x, y, z and then
/// index, so the result is the same, bit for bit, for every Execution. It runs in one process. The
/// partitions share out the rows, and each holds the tree of all points.
class HALVIX_EXPORT NearestNeighbors : public Algorithm
{
public:
  /// `positions` holds x, y and z of each point in turn, of any type. `count` is 1 to 128.
  NeighborLists run(const Execution& execution, const ArrayView& positions, int count);
};

} // namespace halvix
