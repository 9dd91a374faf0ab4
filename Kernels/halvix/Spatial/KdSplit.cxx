// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/KdSplit.h"

#include "halvix/Core/Extent.h"
#include "halvix/Primitives/Lists.h"

namespace halvix
{
namespace
{

/// Factors `blocks` into counts per axis with the least cut area. Ties favour the first axes.
std::array<Index, 3> countsFor(const Box& box, int blocks)
{
  // The default is for a box that is a single point, where all blocks but the last are empty.
  std::array<Index, 3> best{ blocks, 1, 1 };
  const double longest = longestSideOf(box);
  std::vector<Index> divisors;
  for (int divisor = blocks; divisor > 0; --divisor)
  {
    if (blocks % divisor == 0)
    {
      divisors.push_back(divisor);
    }
  }
  double leastArea = infinity;
  for (const Index first : divisors)
  {
    for (const Index second : divisors)
    {
      const std::array<Index, 3> counts{ first, second, blocks / (first * second) };
      double area = blocks % (first * second) == 0 ? 0 : infinity;
      for (int axis = 0; axis < 3; ++axis)
      {
        area += counts[axis] > 1 ? (counts[axis] - 1.0) * (longest / sideOf(box, axis)) : 0;
      }
      if (area < leastArea * (1 - 1e-9))
      {
        leastArea = area;
        best = counts;
      }
    }
  }
  return best;
}

/// Cuts across the axis on which the samples spread most, ignoring outliers at either end.
Cut<double> cutOf(const KdCell& cell, std::vector<Vector>& samples)
{
  const auto count = static_cast<Index>(samples.size());
  if (count == 0)
  {
    return { cell.box.high[0], 0 };
  }
  const auto ranked = [&](int axis, Index rank)
  {
    std::nth_element(samples.begin(), samples.begin() + rank, samples.end(),
      [axis](const Vector& one, const Vector& other) { return one[axis] < other[axis]; });
    return samples[rank][axis];
  };
  const Index tail = count / 16;
  const auto spread = [&](int axis) { return ranked(axis, count - 1 - tail) - ranked(axis, tail); };
  const int axis = longestAxisOf({ {}, { spread(0), spread(1), spread(2) } });
  return { ranked(axis, count * cell.blocksBelow() / cell.blocks), axis };
}

} // namespace

std::vector<Box> divideEvenly(const Box& extended, const PeriodicCell& space, int blocks)
{
  const Box box = clamped(extended, space.box);
  const Extent grid{ countsFor(box, blocks) };
  const auto cut = [&](int axis, Index number)
  {
    if (number == 0 || number == grid.size[axis])
    {
      return number == 0 ? extended.low[axis] : extended.high[axis];
    }
    const double fraction = static_cast<double>(number) / static_cast<double>(grid.size[axis]);
    return std::min(box.low[axis] + sideOf(box, axis) * fraction, box.high[axis]);
  };
  const auto boxOf = [&](int block) -> Box
  {
    const auto [x, y, z] = grid.placeOf(block);
    return { { cut(0, x), cut(1, y), cut(2, z) }, { cut(0, x + 1), cut(1, y + 1), cut(2, z + 1) } };
  };
  return tabulated(blocks, boxOf);
}

std::vector<Box> kdSplitBySamples(std::vector<Vector> samples, int blocks)
{
  // Each cell's samples are kept under its first block.
  std::vector<std::vector<Vector>> samplesOf(blocks);
  samplesOf[0] = std::move(samples);
  const auto cutCell = [&](const KdCell& cell)
  {
    std::vector<Vector>& own = samplesOf[cell.firstBlock];
    const Cut<double> cut = cutOf(cell, own);
    const auto above = std::partition(own.begin(), own.end(),
      [&](const Vector& sample) { return sample[cut.axis] < cut.position; });
    samplesOf[cell.firstBlock + cell.blocksBelow()].assign(above, own.end());
    own.erase(above, own.end());
    return std::optional(cut);
  };
  return kdSplit<double>({}, blocks,
    [&](const auto& cells, const auto& /*lastCuts*/) { return mapped(cells, cutCell); });
}

} // namespace halvix
