// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/BoxTree.h"

#include <numeric>
#include <tuple>

namespace halvix
{
namespace
{

using Order = std::vector<int>::iterator;

void sortAlong(int axis, const std::vector<Box>& boxes, Order begin, Order end)
{
  std::sort(begin, end,
    [&](int left, int right)
    {
      return std::tuple(boxes[left].low[axis], boxes[left].high[axis], left) <
        std::tuple(boxes[right].low[axis], boxes[right].high[axis], right);
    });
}

/// Sorts two or more boxes, and returns where to split them: near the middle, and if possible at a
/// plane that cuts no box.
Order split(const std::vector<Box>& boxes, Order begin, Order end)
{
  const Index count = end - begin;
  int bestAxis = 0;
  Index best = count / 2;
  std::pair<Index, Index> leastCost(count, count);
  for (int axis = 0; axis < 3; ++axis)
  {
    sortAlong(axis, boxes, begin, end);
    double reached = -infinity;
    Index firstApart = 0;
    for (Index place = 1; place < count; ++place)
    {
      reached = std::max(reached, boxes[begin[place - 1]].high[axis]);
      // The boxes from `place` up to `firstApart` overlap the earlier ones on this axis.
      firstApart = std::max(firstApart, place);
      while (firstApart < count && boxes[begin[firstApart]].low[axis] < reached)
      {
        ++firstApart;
      }
      const std::pair cost(firstApart - place, std::abs(2 * place - count));
      if (cost < leastCost && 4 * std::min(place, count - place) >= count - 3)
      {
        std::tie(leastCost, bestAxis, best) = std::tuple(cost, axis, place);
      }
    }
  }
  sortAlong(bestAxis, boxes, begin, end);
  return begin + best;
}

} // namespace

BoxTree::BoxTree(const std::vector<Box>& boxes)
{
  std::vector<int> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::pair<Order, Order>> pending(
    boxes.empty() ? 0 : 1, { order.begin(), order.end() });
  while (!pending.empty())
  {
    const auto [begin, end] = pending.back();
    pending.pop_back();
    const Index leaves = end - begin;
    Box hull = emptyBounds();
    std::for_each(begin, end, [&](int block) { merge(hull, boxes[block]); });
    nodes_.push_back({ Region<double>::of(hull), static_cast<int>(nodes_.size() + 2 * leaves - 1),
      leaves == 1 ? *begin : -1 });
    if (leaves > 1)
    {
      const auto middle = split(boxes, begin, end);
      pending.insert(pending.end(), { { middle, end }, { begin, middle } });
    }
  }
}

std::optional<int> BoxTree::overlapping(int block, const Box& box) const
{
  const auto overlaps = [&](const Region<double>& region)
  {
    const auto on = [&](int axis) {
      return std::max(region.low[axis], box.low[axis]) <
        std::min(region.high[axis], box.high[axis]);
    };
    return on(0) && on(1) && on(2);
  };
  std::optional<int> found;
  const BoxSearch<double> search{ nodes_.data(), static_cast<int>(nodes_.size()) };
  search.query(
    0, search.count, overlaps, [&](int other) { found = found || other == block ? found : other; });
  return found;
}

} // namespace halvix
