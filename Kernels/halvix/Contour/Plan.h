// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Team.h"
#include "halvix/Contour/Job.h"
#include "halvix/Contour/SurveyKernels.h"

#include <vector>

namespace halvix::contour
{

/// A range of one grid's groups. A slab gives the vertices and cells that start in it.
///
/// Its cells use vertices just past its end, so it numbers those too. All slabs number in the same
/// order, so they agree on seam vertices without exchanging anything.
struct SlabRange
{
  SlabRange(Index gridIndex, const Lattice& lattice, Index beginGroup, Index endGroup);

  Index grid;
  Index begin;
  Index end;
  Index numberedEnd;

  /// The groups that bit planes cover. They reach past the grid's ends, where they hold zeros.
  Index planeBegin;
  Index planeEnd;

  /// The samples that the slab reads.
  Index heldBegin;
  Index heldEnd;

  [[nodiscard]] Index groups() const { return end - begin; }
  [[nodiscard]] Index planeWords() const { return (planeEnd - planeBegin) * groupWords; }
  [[nodiscard]] Marks marks() const;

  /// Of the least and the greatest value of each word.
  [[nodiscard]] Index rangeBytes(ScalarType type) const { return planeWords() * 2 * sizeOf(type); }
};

/// How the grids are dealt to the partitions, within each device's memory.
struct Plan
{
  /// Each partition's slabs. Taken in order, they tile the grids.
  std::vector<std::vector<SlabRange>> shares;

  /// Whether the slabs pass through the devices one by one, instead of staying there.
  bool streams = false;

  /// How many isovalues' surveys fit at once.
  Index keptSurveys = 1;

  /// The size that a partition's output is cut to.
  Index largestRoundBytes = 0;
};

/// A round is written while this many are on their way to the host.
constexpr Index roundsInFlight = 2;

/// Throws OutOfDeviceMemory if not even the thinnest slabs fit.
Plan makePlan(const Team& team, const Job& job);

} // namespace halvix::contour
