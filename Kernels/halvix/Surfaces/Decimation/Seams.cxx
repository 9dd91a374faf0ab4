// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/Decimation/Seams.h"

#include <map>
#include <tuple>
#include <unordered_set>

namespace halvix::surfaces
{
namespace
{

/// Whether both sides together would have an edge twice, or one that a third side has.
bool doublesAnEdge(
  const std::array<Seams::Half, 2>& halves, const std::vector<std::array<Index, 2>>& links)
{
  const auto countOf = [&](Index other)
  {
    const auto [first, last] =
      std::equal_range(links.begin(), links.end(), std::array{ halves[0].kept, other });
    return last - first;
  };
  std::map<Index, std::pair<int, int>> movedAndThere;
  for (const Seams::Half& half : halves)
  {
    for (int link = 0; link < half.movedCount; ++link)
    {
      auto& [moved, there] = movedAndThere[half.moved[link]];
      ++moved;
      there += half.isThere[link];
    }
  }
  const auto isDoubled = [&](const auto& entry)
  {
    const auto [moved, there] = entry.second;
    return countOf(entry.first) != there || (moved > 1 && entry.first != halves[0].beyond);
  };
  return countOf(halves[0].kept) > 0 ||
    std::any_of(movedAndThere.begin(), movedAndThere.end(), isDoubled);
}

} // namespace

Seams::Seams(
  const Collectives& ranks, const std::vector<Index>& firstNumbers, std::vector<SeamPoint> points)
  : ranks_(ranks)
  , first_(firstNumbers[ranks.rank()])
  , end_(firstNumbers[ranks.rank() + 1])
  , points_(std::move(points))
  , total_(ranks.sum(static_cast<Index>(points_.size())))
{
}

Index Seams::indexOf(Local point) const
{
  const auto found = std::partition_point(
    points_.begin(), points_.end(), [&](const SeamPoint& other) { return other.point < point; });
  return found != points_.end() && found->point == point ? found - points_.begin() : -1;
}

Index Seams::representativeOf(Local point) const
{
  // Both sides use the same point at the end of a slit.
  const Index index = indexOf(point);
  return index < 0 ? first_ + point : points_[index].representative;
}

bool Seams::hasTwoSides(Index representative) const
{
  const auto [first, last] = std::equal_range(sides_.begin(), sides_.end(), representative);
  return last - first == 2;
}

/// The links of all ranks, sorted. A point with too many to list has one to itself.
std::vector<Seams::Link> Seams::gatherLinks(const std::vector<SeamProposal>& proposals) const
{
  std::vector<Link> links;
  for (std::size_t index = 0; index < points_.size(); ++index)
  {
    const Index own = points_[index].representative;
    for (int link = 0; link < proposals[index].linkCount; ++link)
    {
      links.push_back({ own,
        link < SeamProposal::mostLinks ? representativeOf(proposals[index].links[link]) : own });
    }
  }
  links = ranks_.concatenate(links);
  std::sort(links.begin(), links.end());
  return links;
}

std::optional<Seams::Half> Seams::halfOf(
  const std::vector<SeamProposal>& proposals, Index index, int side) const
{
  const SeamProposal& own = proposals[index];
  const Local kept = own.ends[side];
  const Index keptIndex = own.costs[side] < HUGE_VALF ? indexOf(kept) : -1;
  Half half{ points_[index].representative, representativeOf(kept),
    representativeOf(own.ends[1 - side]), first_ + points_[index].point, first_ + kept,
    own.costs[side] };
  if (keptIndex < 0 || own.linkCount > static_cast<int>(half.moved.size()) + 1 ||
    !hasTwoSides(half.gone))
  {
    return std::nullopt;
  }
  for (int link = 0; link < own.linkCount; ++link)
  {
    if (const Local other = own.links[link]; other != kept)
    {
      half.moved[half.movedCount] = representativeOf(other);
      half.isThere[half.movedCount++] = proposals[keptIndex].hasLink(other);
    }
  }
  return half;
}

std::vector<Seams::Candidate> Seams::agreeOn(const std::vector<SeamProposal>& proposals)
{
  if (sides_.empty())
  {
    sides_ = ranks_.concatenate(mapped(points_, &SeamPoint::representative));
    std::sort(sides_.begin(), sides_.end());
  }
  std::vector<Half> halves;
  for (Index index = 0; index < static_cast<Index>(points_.size()); ++index)
  {
    for (const int side : { 0, 1 })
    {
      if (const std::optional<Half> half = halfOf(proposals, index, side))
      {
        halves.push_back(*half);
      }
    }
  }
  halves = ranks_.concatenate(halves);
  const std::vector<Link> links = gatherLinks(proposals);
  const auto keyOf = [](const Half& half) { return std::tie(half.gone, half.kept, half.beyond); };
  std::stable_sort(halves.begin(), halves.end(),
    [&](const Half& one, const Half& other) { return keyOf(one) < keyOf(other); });
  std::vector<Candidate> candidates;
  for (std::size_t index = 1; index < halves.size(); ++index)
  {
    const Half& one = halves[index - 1];
    const Half& other = halves[index];
    if (keyOf(one) == keyOf(other) && one.goneNumber != other.goneNumber &&
      one.keptNumber != other.keptNumber && !doublesAnEdge({ one, other }, links))
    {
      candidates.push_back({ { one, other }, one.cost + other.cost });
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
    std::vector touched{ next.halves[0].gone, next.halves[0].kept, next.halves[0].beyond };
    for (const Half& half : next.halves)
    {
      touched.insert(touched.end(), half.moved.begin(), half.moved.begin() + half.movedCount);
    }
    if (std::any_of(
          touched.begin(), touched.end(), [&](Index point) { return taken.count(point) > 0; }))
    {
      continue;
    }
    taken.insert(touched.begin(), touched.end());
    --wanted;
    total_ -= 2;
    for (const Half& half : next.halves)
    {
      if (half.goneNumber >= first_ && half.goneNumber < end_)
      {
        own.push_back({ static_cast<Local>(half.keptNumber - first_),
          static_cast<Local>(half.goneNumber - first_), true });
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
