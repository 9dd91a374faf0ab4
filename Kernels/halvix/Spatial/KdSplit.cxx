// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/KdSplit.h"

namespace halvix::spatial
{
namespace
{

using Sample = std::vector<Vector>::iterator;

struct Cell
{
  int firstSubdomain;
  int endSubdomain;
  Sample first;
  Sample end;
};

/// Cuts across the axis on which the samples spread most, ignoring outliers at either end.
Cut cutOf(const Cell& cell)
{
  const Index count = cell.end - cell.first;
  if (count == 0)
  {
    return { infinity, 0 };
  }
  const auto ranked = [&](int axis, Index rank)
  {
    std::nth_element(cell.first, cell.first + rank, cell.end,
      [axis](const Vector& one, const Vector& other)
      { return along(axis, one) < along(axis, other); });
    return along(axis, cell.first[rank]);
  };
  const Index tail = count / 16;
  const auto spread = [&](int axis) { return ranked(axis, count - 1 - tail) - ranked(axis, tail); };
  const int axis = longestAxisOf({ {}, { spread(0), spread(1), spread(2) } });
  const int below = middleOf(cell.firstSubdomain, cell.endSubdomain) - cell.firstSubdomain;
  return { ranked(axis, count * below / (cell.endSubdomain - cell.firstSubdomain)), axis };
}

} // namespace

KdSplit divideSpace(std::vector<Vector> samples, int subdomains)
{
  KdSplit split{ std::vector<Cut>(subdomains - 1), std::vector(subdomains, everywhere) };
  for (std::vector<Cell> stack{ { 0, subdomains, samples.begin(), samples.end() } };
       !stack.empty();)
  {
    const Cell cell = stack.back();
    stack.pop_back();
    if (cell.endSubdomain - cell.firstSubdomain == 1)
    {
      continue;
    }
    const int middle = middleOf(cell.firstSubdomain, cell.endSubdomain);
    const Cut cut = split.cuts[middle - 1] = cutOf(cell);
    Box& below = split.boxes[cell.firstSubdomain];
    Box& above = split.boxes[middle] = below;
    below.high[cut.axis] = std::min(below.high[cut.axis], cut.position);
    above.low[cut.axis] = cut.position;
    const auto firstAbove = std::partition(cell.first, cell.end,
      [&](const Vector& sample)
      { return along(static_cast<int>(cut.axis), sample) < cut.position; });
    stack.push_back({ cell.firstSubdomain, middle, cell.first, firstAbove });
    stack.push_back({ middle, cell.endSubdomain, firstAbove, cell.end });
  }
  return split;
}

} // namespace halvix::spatial
