// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/Decimation/Seams.h"

#include <tuple>
#include <unordered_set>

namespace halvix::surfaces
{

Seams::Seams(
  const Collectives& ranks, const std::vector<Index>& firstNumbers, std::vector<SeamPoint> points)
  : ranks_(ranks)
  , first_(firstNumbers[ranks.rank()])
  , end_(firstNumbers[ranks.rank() + 1])
  , points_(std::move(points))
  , total_(ranks.sum(static_cast<Index>(points_.size())))
{
}

Index Seams::representativeOf(Local point) const
{
  const auto found = std::partition_point(
    points_.begin(), points_.end(), [&](const SeamPoint& other) { return other.point < point; });
  // Both sides use the same point at the end of a slit.
  return found != points_.end() && found->point == point ? found->representative : first_ + point;
}

bool Seams::hasTwoSides(Index representative) const
{
  const auto [first, last] = std::equal_range(sides_.begin(), sides_.end(), representative);
  return last - first == 2;
}

std::vector<Seams::Candidate> Seams::agreeOn(const std::vector<SeamProposal>& proposals)
{
  if (sides_.empty())
  {
    sides_ = ranks_.concatenate(mapped(points_, &SeamPoint::representative));
    std::sort(sides_.begin(), sides_.end());
  }
  std::vector<Candidate> halves;
  for (std::size_t index = 0; index < points_.size(); ++index)
  {
    const auto& [neighbors, costs] = proposals[index];
    for (int side = 0; side < 2 && hasTwoSides(points_[index].representative); ++side)
    {
      const Index kept = representativeOf(neighbors[side]);
      const Index beyond = representativeOf(neighbors[1 - side]);
      // A third side might have the new edge already, if it has both of its ends.
      if (costs[side] < HUGE_VALF && (hasTwoSides(kept) || hasTwoSides(beyond)))
      {
        halves.push_back({ points_[index].representative, kept, beyond, costs[side],
          { first_ + points_[index].point }, { first_ + neighbors[side] } });
      }
    }
  }
  halves = ranks_.concatenate(halves);
  const auto keyOf = [](const Candidate& one) { return std::tie(one.gone, one.kept, one.beyond); };
  std::stable_sort(halves.begin(), halves.end(),
    [&](const Candidate& one, const Candidate& other) { return keyOf(one) < keyOf(other); });
  std::vector<Candidate> candidates;
  for (std::size_t index = 1; index < halves.size(); ++index)
  {
    const Candidate& one = halves[index - 1];
    const Candidate& other = halves[index];
    if (keyOf(one) == keyOf(other) && one.goneOn != other.goneOn && one.keptOn != other.keptOn)
    {
      candidates.push_back({ one.gone, one.kept, one.beyond, one.cost + other.cost,
        { one.goneOn[0], other.goneOn[0] }, { one.keptOn[0], other.keptOn[0] } });
    }
  }
  std::stable_sort(candidates.begin(), candidates.end(),
    [](const Candidate& one, const Candidate& other) { return one.cost < other.cost; });
  return candidates;
}

std::vector<Ends> Seams::choose(
  const std::vector<Candidate>& candidates, float highestCost, Index& wanted)
{
  std::unordered_set<Index> taken;
  std::unordered_set<Local> gone;
  std::vector<Ends> own;
  for (const Candidate& next : candidates)
  {
    if (wanted == 0 || next.cost > highestCost)
    {
      break;
    }
    if (taken.count(next.gone) + taken.count(next.kept) + taken.count(next.beyond) > 0)
    {
      continue;
    }
    taken.insert({ next.gone, next.kept, next.beyond });
    --wanted;
    total_ -= 2;
    for (int side = 0; side < 2; ++side)
    {
      if (next.goneOn[side] >= first_ && next.goneOn[side] < end_)
      {
        own.push_back({ static_cast<Local>(next.keptOn[side] - first_),
          static_cast<Local>(next.goneOn[side] - first_), true });
        gone.insert(own.back().gone);
      }
    }
  }
  points_.erase(std::remove_if(points_.begin(), points_.end(),
                  [&](const SeamPoint& one) { return gone.count(one.point) > 0; }),
    points_.end());
  return own;
}

} // namespace halvix::surfaces
