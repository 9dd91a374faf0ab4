// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Job.h"
#include "halvix/Relaxation/Tile.h"

#include <vector>

namespace halvix::relaxation
{

/// A problem cut into tiles, with each sample owned by one tile, and their halo exchange plan.
class Tiling
{
public:
  /// All ranks call this. Halos are `wantedDepth` deep, a power of two, unless a tile is thinner.
  Tiling(Team& team, const Job& job, Index wantedDepth);

  /// The own extents of all ranks' tiles, by subdomain number.
  std::vector<Extent> everywhere;
  Subdomains subdomains;
  Index depth;

  /// This rank's tiles.
  std::vector<Tile> tiles;
  HaloPlan halo;

  /// Allocates an array on each tile's padded box.
  template <class T>
  [[nodiscard]] PerSubdomain<T> allocate(Index perSample = 1) const
  {
    return subdomains.allocate<T>(paddedSizes(perSample));
  }

  [[nodiscard]] std::vector<Index> paddedSizes(Index perSample = 1) const;

private:
  Tiling(Team& team, const Job& job, Index wantedDepth, const std::vector<Extent>& own);
};

/// The part of `extent` outside `hole`, as at most six boxes.
std::vector<Extent> subtract(Extent extent, const Extent& hole);

/// How many samples of `box` at a time follow each other in an array on `held`.
inline Index consecutiveSamples(const Extent& box, const Extent& held)
{
  const bool hasWholeRows = box.size[0] == held.size[0];
  return hasWholeRows && box.size[1] == held.size[1]
    ? box.samples()
    : box.size[0] * (hasWholeRows ? box.size[1] : 1);
}

inline bool isConsecutive(const Extent& box, const Extent& held)
{
  return consecutiveSamples(box, held) == box.samples();
}

/// Calls `visit` with the first sample of each row.
template <class Visit>
void forEachRow(const Extent& extent, const Visit& visit)
{
  for (Index k = extent.first[2]; k < extent.end(2) && !extent.empty(); ++k)
  {
    for (Index j = extent.first[1]; j < extent.end(1); ++j)
    {
      visit(Place{ extent.first[0], j, k });
    }
  }
}

} // namespace halvix::relaxation
