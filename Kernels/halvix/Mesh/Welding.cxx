// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/Welding.h"

#include "halvix/Primitives/Host/MergeSort.h"
#include "halvix/Primitives/Launch.h"

#include <tuple>

namespace halvix::mesh
{
namespace
{

std::vector<Offer> offerBorders(const LocalMesh& mesh)
{
  Partition& partition = *mesh.partition;
  const Buffer<Local> starts = partition.allocateZeros<Local>(mesh.pointCount + 1);
  OfferBorders kernel{ mesh.positionView(), mesh.edgeView(), partition.address(starts), nullptr };
  launch(partition, mesh.pointCount, kernel);
  exclusiveSum(partition, starts);
  const Index count = static_cast<Slot>(partition.readLast(starts));
  requireHostMemory(3 * count * bytesOf<Offer>);
  const Buffer<Offer> offers = partition.allocate<Offer>(count);
  kernel.offers = partition.address(offers);
  launch(partition, count > 0 ? mesh.pointCount : 0, kernel);
  const std::shared_ptr<Offer> made = onHost(partition, offers);
  return { made.get(), made.get() + count };
}

struct Bounds
{
  Vector low{ HUGE_VAL, HUGE_VAL, HUGE_VAL };
  Vector high{ -HUGE_VAL, -HUGE_VAL, -HUGE_VAL };

  void merge(const Bounds& other)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      low[axis] = other.low[axis] < low[axis] ? other.low[axis] : low[axis];
      high[axis] = other.high[axis] > high[axis] ? other.high[axis] : high[axis];
    }
  }

  [[nodiscard]] bool meets(const Bounds& other) const
  {
    return low.x <= other.high.x && low.y <= other.high.y && low.z <= other.high.z &&
      other.low.x <= high.x && other.low.y <= high.y && other.low.z <= high.z;
  }
};

Bounds boundsOf(const HostPiece& piece)
{
  const std::vector<Bounds> parts = mapRanges(piece.pointCount, lightGrain,
    [&](Index begin, Index end)
    {
      Bounds part;
      for (Index point = begin; point < end; ++point)
      {
        part.merge({ piece.positions[point], piece.positions[point] });
      }
      return part;
    });
  Bounds all;
  std::for_each(parts.begin(), parts.end(), [&](const Bounds& part) { all.merge(part); });
  return all;
}

/// The cells are known to be well-formed by now.
std::vector<bool> pointsOfSkippedCells(const PolyMesh& piece, const HostPiece& host)
{
  std::vector<bool> isUsed(host.pointCount);
  const std::uint8_t* flags = piece.skippedCells.bytes;
  for (const CellView& cells : host.cells)
  {
    for (Index cell = 0; flags && cell < cells.count; ++cell)
    {
      const Index end = (*flags++ & piece.skippedCells.mask) != 0 ? cells.begin(cell + 1) : 0;
      for (Index corner = cells.begin(cell); corner < end; ++corner)
      {
        isUsed[cells.connectivity[corner]] = true;
      }
    }
  }
  return isUsed;
}

/// The offers that follow from global ids and ghost cells, of the points within `others`.
std::vector<Offer> offerOverlap(const PolyMesh& piece, const HostPiece& host,
  const std::vector<Bounds>& others, const std::uint8_t* traits, Index first, Progress& progress)
{
  const std::vector<bool> isInGhosts = pointsOfSkippedCells(piece, host);
  const HostView ids(piece.globalIds);
  std::vector<std::vector<Offer>> lists(divideUp(host.pointCount, lightGrain));
  parallelFor(others.empty() ? 0 : host.pointCount, lightGrain,
    [&](Index begin, Index end)
    {
      progress.advance();
      for (Index point = begin; point < end; ++point)
      {
        const Bounds place{ host.positions[point], host.positions[point] };
        const auto meetsIt = [&](const Bounds& other) { return other.meets(place); };
        if (std::none_of(others.begin(), others.end(), meetsIt))
        {
          continue;
        }
        Index id = 0;
        if (ids.size > 0)
        {
          convert(ids.slice(point, 1), ScalarType::Int64, &id);
        }
        const auto offer = [&](Offer::Reason reason)
        {
          lists[begin / lightGrain].push_back(
            { place.low, static_cast<std::uint64_t>(id), first + point, 0, reason });
        };
        if ((traits[point] & OnFace) != 0)
        {
          offer(ids.size > 0      ? Offer::GlobalId
              : isInGhosts[point] ? Offer::BesideGhosts
                                  : Offer::Inner);
        }
        else if (isInGhosts[point])
        {
          offer(Offer::Ghost);
        }
      }
    });
  return joined(std::move(lists));
}

std::vector<Offer> offerOverlaps(const LocalMesh& mesh, const std::vector<PolyMesh>& pieces,
  const Collectives& ranks, Index firstPiece)
{
  const auto hosts = mapped(pieces, [](const PolyMesh& piece) { return HostPiece(piece); });
  const std::vector<Bounds> bounds = ranks.concatenate(mapped(hosts, boundsOf));
  const std::shared_ptr<std::uint8_t> traits = onHost(*mesh.partition, mesh.traits);
  const std::vector<Index> firsts = firstPointsOf(pieces);
  return joined(tabulated(pieces.size(),
    [&](std::size_t index)
    {
      const Bounds& own = bounds[firstPiece + index];
      std::vector<Bounds> others;
      std::copy_if(bounds.begin(), bounds.end(), std::back_inserter(others),
        [&](const Bounds& other) { return &other != &own && other.meets(own); });
      return offerOverlap(pieces[index], hosts[index], others, traits.get() + firsts[index],
        firsts[index], *mesh.partition->run().progress);
    }));
}

/// A Weld on its way to the point's rank.
struct Verdict
{
  Index number;
  Index representative;
  Index firstInPiece;
  Index isOnSeam;
};

/// Decides which of the points at one position are one. It keeps its memory for the next position.
class Matcher
{
public:
  explicit Matcher(bool stitchBorders)
    : stitchBorders_(stitchBorders)
  {
  }

  /// The offers are sorted by reason, link and number.
  void match(const Offer* first, const Offer* last, std::vector<Verdict>& verdicts)
  {
    const Offer* const ghosts =
      std::find_if(first, last, [](const Offer& offer) { return offer.reason == Offer::Ghost; });
    points_.clear();
    std::transform(first, ghosts, std::back_inserter(points_),
      [](const Offer& offer) {
        return Point{ offer.number, offer.piece };
      });
    std::sort(points_.begin(), points_.end());
    points_.erase(std::unique(points_.begin(), points_.end()), points_.end());
    leaders_.resize(points_.size());
    std::iota(leaders_.begin(), leaders_.end(), 0);
    forEachLink(first, ghosts, Offer::GlobalId, [&](auto... link) { uniteIds(link...); });
    byIds_.resize(points_.size());
    for (Index index = 0; index < static_cast<Index>(points_.size()); ++index)
    {
      byIds_[index] = leaderOf(index);
    }
    forEachLink(first, ghosts, Offer::BorderEdge, [&](auto... link) { uniteBorders(link...); });
    uniteIfUnambiguous(first, ghosts);
    uniteAroundSpecks(first, ghosts);
    report(verdicts);
    for (const Offer* ghost = ghosts; ghost < last && first < ghosts; ++ghost)
    {
      const Offer* const twin = std::partition_point(first, ghosts,
        [&](const Offer& offer)
        { return std::tie(offer.reason, offer.link) < std::tuple(Offer::GlobalId, ghost->link); });
      const Index owner = points_[leaderOf(indexOf(twin < ghosts ? *twin : *first))].first;
      verdicts.push_back({ ghost->number, owner, ghost->number, false });
    }
  }

private:
  /// A number and its piece.
  using Point = std::pair<Index, std::int32_t>;

  /// Telling sheets apart takes quadratic time.
  static constexpr Index mostSheets = 256;

  [[nodiscard]] Index indexOf(const Offer& offer) const
  {
    return std::lower_bound(points_.begin(), points_.end(), Point{ offer.number, offer.piece }) -
      points_.begin();
  }

  Index leaderOf(Index index)
  {
    while (leaders_[index] != index)
    {
      index = leaders_[index] = leaders_[leaders_[index]];
    }
    return index;
  }

  void unite(Index one, Index other)
  {
    one = leaderOf(one);
    other = leaderOf(other);
    leaders_[std::max(one, other)] = std::min(one, other);
  }

  /// Calls `visit(first, last)` for the offers of each link.
  template <class Visit>
  static void forEachLink(
    const Offer* first, const Offer* last, Offer::Reason reason, const Visit& visit)
  {
    for (const Offer* end = first; first < last; first = end)
    {
      end = std::find_if(first, last,
        [&](const Offer& offer)
        { return offer.reason != first->reason || offer.link != first->link; });
      if (first->reason == reason)
      {
        visit(first, end);
      }
    }
  }

  void uniteIds(const Offer* first, const Offer* last)
  {
    for (const Offer* other = first + 1; other < last && first->piece != last[-1].piece; ++other)
    {
      unite(indexOf(*first), indexOf(*other));
    }
  }

  /// Where sheets lie on each other, global ids have told which border goes with which.
  void uniteBorders(const Offer* first, const Offer* last)
  {
    order_.clear();
    for (const Offer* offer = first; offer < last; ++offer)
    {
      const auto isPartner = [&](const Offer& other)
      { return other.piece != offer->piece && byIds_[indexOf(other)] == byIds_[indexOf(*offer)]; };
      if (last - first > mostSheets || std::none_of(first, last, isPartner))
      {
        order_.push_back(indexOf(*offer));
      }
    }
    if (!order_.empty() &&
      (stitchBorders_ || points_[order_[0]].second != points_[order_.back()].second))
    {
      std::for_each(order_.begin(), order_.end(), [&](Index other) { unite(order_[0], other); });
    }
  }

  /// Pieces may touch in a single point. If none has two there, it is clear which are meant.
  void uniteIfUnambiguous(const Offer* first, const Offer* last)
  {
    order_.clear();
    for (; first < last; ++first)
    {
      if (first->reason == Offer::BorderEdge || first->reason == Offer::BesideGhosts)
      {
        order_.push_back(indexOf(*first));
      }
    }
    std::sort(order_.begin(), order_.end());
    const auto areRivals = [&](Index one, Index other)
    { return points_[one].second == points_[other].second && leaderOf(one) != leaderOf(other); };
    if (std::adjacent_find(order_.begin(), order_.end(), areRivals) == order_.end())
    {
      std::for_each(order_.begin(), order_.end(), [&](Index other) { unite(order_[0], other); });
    }
  }

  /// A loose face that is a single point has no edge to tell where it belongs, so all borders there
  /// become one.
  void uniteAroundSpecks(const Offer* first, const Offer* last)
  {
    const bool hasSpeck = stitchBorders_ && first < last && first->reason == Offer::BorderEdge &&
      first->link == OfferBorders::noLink;
    for (const Offer* other = first; hasSpeck && other < last && other->reason == Offer::BorderEdge;
         ++other)
    {
      unite(indexOf(*first), indexOf(*other));
    }
  }

  void report(std::vector<Verdict>& verdicts)
  {
    order_.resize(points_.size());
    for (Index index = 0; index < static_cast<Index>(order_.size()); ++index)
    {
      order_[index] = index;
      leaders_[index] = leaderOf(index);
    }
    std::sort(order_.begin(), order_.end(),
      [&](Index one, Index other)
      { return std::pair(leaders_[one], one) < std::pair(leaders_[other], other); });
    for (auto first = order_.begin(), end = first; first < order_.end(); first = end)
    {
      end = std::find_if(first, order_.end(), [&](Index one) { return leaders_[one] != *first; });
      Point inPiece = points_[*first];
      for (auto member = first; member < end && end - first > 1; ++member)
      {
        inPiece = points_[*member].second == inPiece.second ? inPiece : points_[*member];
        verdicts.push_back({ points_[*member].first, points_[*first].first, inPiece.first,
          points_[*first].second != points_[end[-1]].second });
      }
    }
  }

  bool stitchBorders_;
  std::vector<Point> points_;
  std::vector<Index> leaders_;
  std::vector<Index> byIds_;
  std::vector<Index> order_;
};

std::vector<Verdict> matchAll(std::vector<Offer> offers, bool stitchBorders, Progress& progress)
{
  const auto keyOf = [](const Offer& offer)
  {
    const Vector& at = offer.position;
    return std::tie(at.x, at.y, at.z, offer.reason, offer.link, offer.number);
  };
  sortOnHost(
    offers, [&](const Offer& one, const Offer& other) { return keyOf(one) < keyOf(other); },
    progress);
  constexpr Index grain = KiB;
  const auto count = static_cast<Index>(offers.size());
  std::vector<std::vector<Verdict>> verdicts(divideUp(count, grain));
  const auto continues = [&](Index at)
  { return at > 0 && at < count && coincide(offers[at].position, offers[at - 1].position); };
  parallelFor(count, grain,
    [&](Index begin, Index end)
    {
      progress.advance();
      Matcher matcher(stitchBorders);
      for (Index first = begin; first < end; ++first)
      {
        Index last = first + 1;
        while (!continues(first) && continues(last))
        {
          ++last;
        }
        if (offers[first].number != offers[last - 1].number || last - first > 2)
        {
          matcher.match(&offers[first], offers.data() + last, verdicts[begin / grain]);
        }
      }
    });
  return joined(std::move(verdicts));
}

/// Sends each item to `rankOf(item)`, and returns those that were sent here.
template <class T, class RankOf>
std::vector<T> dealt(const Collectives& ranks, std::vector<T> items, const RankOf& rankOf)
{
  if (ranks.alone())
  {
    return items;
  }
  std::vector<std::vector<T>> lists(ranks.size());
  for (const T& item : std::exchange(items, {}))
  {
    lists[rankOf(item)].push_back(item);
  }
  return joined(ranks.allToAll(lists));
}

} // namespace

std::vector<Weld> findWelds(const LocalMesh& mesh, const std::vector<PolyMesh>& pieces,
  const Collectives& ranks, const std::vector<Index>& firstNumbers, bool stitchBorders)
{
  const std::vector<Index> pieceCounts = ranks.allGather(static_cast<Index>(pieces.size()));
  const bool isOnePiece = std::reduce(pieceCounts.begin(), pieceCounts.end()) < 2;
  if (isOnePiece && !stitchBorders)
  {
    return {};
  }
  const Index firstPiece = std::reduce(pieceCounts.begin(), pieceCounts.begin() + ranks.rank());
  std::vector<Offer> offers = offerBorders(mesh);
  const auto mayOverlap = [](const PolyMesh& piece)
  { return piece.globalIds.size > 0 || piece.skippedCells.bytes; };
  if (!isOnePiece && ranks.any(std::any_of(pieces.begin(), pieces.end(), mayOverlap)))
  {
    offers = joined<Offer>({ std::move(offers), offerOverlaps(mesh, pieces, ranks, firstPiece) });
  }
  const std::vector<Index> firstPoints = firstPointsOf(pieces);
  const Index first = firstNumbers[ranks.rank()];
  for (Offer& offer : offers)
  {
    offer.piece = static_cast<std::int32_t>(firstPiece + rangeOf(firstPoints, offer.number));
    offer.number += first;
    offer.position = withoutResidues(offer.position);
  }

  offers = dealt(ranks, std::move(offers),
    [&](const Offer& offer) { return hashOf(offer.position) % ranks.size(); });
  const std::vector<Verdict> verdicts =
    dealt(ranks, matchAll(std::move(offers), stitchBorders, *mesh.partition->run().progress),
      [&](const Verdict& verdict) { return rangeOf(firstNumbers, verdict.number); });
  return mapped(verdicts,
    [&](const Verdict& verdict)
    {
      return Weld{ verdict.representative, static_cast<Local>(verdict.number - first),
        static_cast<Local>(verdict.firstInPiece - first), verdict.isOnSeam != 0 };
    });
}

} // namespace halvix::mesh
