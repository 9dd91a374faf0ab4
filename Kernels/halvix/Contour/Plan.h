// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Team.h"
#include "halvix/Contour/Layout.h"
#include "halvix/Contour/SurveyKernels.h"

#include <vector>

namespace halvix::contour
{

/// A slab is a range of one grid's groups. It produces the vertices and cells that start in it.
///
/// Its cells also use vertices just past `end`, so it numbers the vertices up to `numberedEnd`. All
/// slabs number in the same order, so they agree on shared vertices without communicating.
struct SlabRange
{
  SlabRange(Index gridIndex, const Lattice& lattice, Index beginGroup, Index endGroup);

  Index grid;
  Index begin;
  Index end;
  Index numberedEnd;

  /// The groups that the slab's bit planes cover. Bits beyond the ends of the grid are zero.
  Index planeBegin;
  Index planeEnd;

  /// The samples that the slab reads.
  Index heldBegin;
  Index heldEnd;

  [[nodiscard]] Index groups() const { return end - begin; }
  [[nodiscard]] Index planeWords() const { return (planeEnd - planeBegin) * groupWords; }
  [[nodiscard]] Marks marks() const;

  /// The bytes needed to store the value range of every word.
  [[nodiscard]] Index rangeBytes(ScalarType type) const { return planeWords() * 2 * sizeOf(type); }
};

/// How the grids are split among the partitions, within each device's memory budget.
struct Plan
{
  /// Each partition's slabs. Taken in order, they tile the grids.
  std::vector<std::vector<SlabRange>> slabRanges;

  /// Whether the slabs pass through the devices one by one, instead of staying there.
  bool isStreamed = false;

  /// How many isovalues' surveys fit at once.
  Index keptSurveys = 1;

  /// The limit on the output of one round: one batch of emit kernels and its download.
  Index largestRoundBytes = 0;
};

/// The number of rounds that may be downloading while the next one is written.
constexpr Index roundsInFlight = 2;

/// Throws OutOfDeviceMemory if not even the thinnest slabs fit.
Plan makePlan(const Team& team, const Job& job);

} // namespace halvix::contour
