// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/Normals.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Bits.h"
#include "halvix/Primitives/PartitionPoint.h"
#include "halvix/Primitives/SerialSort.h"
#include "halvix/Surfaces/Decimation/Proposals.h"

/// The bookkeeping of a decimation: which collapses go together, and what is left after them.
namespace halvix::surfaces
{

/// A reduction over triangles: the greatest extent of an edge along an axis.
struct FindLongestEdge
{
  struct Value
  {
    double length = 0;

    HALVIX_PORTABLE void merge(const Value& other) { length = std::max(length, other.length); }
  };

  mesh::FaceView faces;
  mesh::Triples positions;

  HALVIX_PORTABLE void operator()(Index face, Value& value) const
  {
    faces.forEachTriangle(face, positions,
      [&](const Vector& a, const Vector& b, const Vector& c)
      { value.merge({ std::max(mesh::largestOf(b - a), mesh::largestOf(c - a)) }); });
  }
};

/// For each point. It may write in place.
struct ScalePoints
{
  mesh::Triples from;
  mesh::Triples to;
  double factor;

  HALVIX_PORTABLE void operator()(Index point) const { to.set(point, from[point] * factor); }
};

struct IsTriangle
{
  mesh::FaceView faces;

  HALVIX_PORTABLE bool operator()(Index face) const
  {
    const Local* const own = faces.points + faces.begin(face);
    return faces.begin(face + 1) - faces.begin(face) == 3 && own[0] != own[1] && own[1] != own[2] &&
      own[2] != own[0];
  }
};

/// For each of the kept faces, which are triangles. Null cells are the faces' own numbers.
struct TakeTriangles
{
  mesh::FaceView faces;
  const Local* cells;
  const Slot* kept;
  Local* keptPoints;
  Local* keptCells;

  /// Optional: the new number of each kept face.
  Local* numbers;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    for (int corner = 0; corner < 3; ++corner)
    {
      keptPoints[3 * index + corner] = faces.points[faces.begin(kept[index]) + corner];
    }
    keptCells[index] = cells ? cells[kept[index]] : static_cast<Local>(kept[index]);
    if (numbers)
    {
      numbers[kept[index]] = static_cast<Local>(index);
    }
  }
};

/// For each point: sorts its corners, so that the threads' timing changes no sum over them.
struct SortCorners
{
  mesh::ListsView corners;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    sortNumbersSerially<12>(corners[point].first, corners[point].size());
  }
};

struct HasCorners
{
  mesh::ListsView corners;

  HALVIX_PORTABLE bool operator()(Index point) const { return corners[point].size() > 0; }
};

/// For each sample: the cost of one of `count` proposals.
struct SampleCosts
{
  const Proposal* proposals;
  Index count;
  bool takesAll;
  float* costs;

  HALVIX_PORTABLE void operator()(Index sample) const
  {
    costs[sample] = proposals[takesAll ? sample : mixBits(sample + count) % count].cost;
  }
};

/// Luby's method picks collapses that share no triangle. Each bids for its two ends, and wins if no
/// end that it touches has a higher bid. Those that lose bid again, unless they touch a winner.
struct Auction
{
  enum State : std::uint8_t
  {
    Out,
    Bidding,
    Won
  };

  static constexpr std::uint64_t sold = ~std::uint64_t{};

  Triangles triangles;
  const Slot* left;
  const Proposal* proposals;
  float highestCost;
  int round;
  int pass;
  State* states;
  std::uint64_t* bids;

  /// A later pass outbids an earlier one, and a much cheaper collapse a dearer one. Beyond that, a
  /// random order gives many more winners than the order of the costs would.
  [[nodiscard]] HALVIX_PORTABLE std::uint64_t bidOf(Index index) const
  {
    const std::uint64_t rank = 2 * pass + 2 + (proposals[index].cost <= highestCost / 4);
    const std::uint64_t chance = mixBits(left[index] + (std::uint64_t{ 1 } << 32) * round) >> 36;
    return rank << 60 | chance << 32 | left[index];
  }

  [[nodiscard]] HALVIX_PORTABLE std::uint64_t highestBidNear(Index index) const
  {
    std::uint64_t highest = 0;
    triangles.forEachNear(static_cast<Local>(left[index]), proposals[index].other,
      [&](Local point) { highest = std::max(highest, atomic::load(bids + point)); });
    return highest;
  }

  HALVIX_PORTABLE void enter(Index index, std::uint64_t bid) const
  {
    atomic::max(bids + left[index], bid);
    atomic::max(bids + proposals[index].other, bid);
  }
};

/// For each proposal.
struct Bid
{
  Auction auction;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    Auction::State& state = auction.states[index];
    if (auction.pass == 0)
    {
      const Proposal own = auction.proposals[index];
      state = own.other != Proposal::none && own.cost <= auction.highestCost ? Auction::Bidding
                                                                             : Auction::Out;
    }
    else if (state == Auction::Bidding && auction.highestBidNear(index) == Auction::sold)
    {
      state = Auction::Out;
    }
    if (state == Auction::Bidding)
    {
      auction.enter(index, auction.bidOf(index));
    }
  }
};

/// For each proposal. Whoever sees a winner's mark here would have lost to its bid as well.
struct Award
{
  Auction auction;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    if (auction.states[index] == Auction::Bidding &&
      auction.highestBidNear(index) == auction.bidOf(index))
    {
      auction.states[index] = Auction::Won;
      auction.enter(index, Auction::sold);
    }
  }
};

struct HasWon
{
  const Auction::State* states;

  HALVIX_PORTABLE bool operator()(Index index) const { return states[index] == Auction::Won; }
};

/// For each of the winners: lists its ends.
struct ListWinners
{
  Auction auction;
  const Slot* winners;
  Ends* collapses;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    collapses[index] = auction.triangles.endsOf(
      static_cast<Local>(auction.left[winners[index]]), auction.proposals[winners[index]].other);
  }
};

/// For each collapse that was decided before the auction: keeps the others away from it.
struct Reserve
{
  const Ends* collapses;
  std::uint64_t* bids;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    bids[collapses[index].kept] = bids[collapses[index].gone] = Auction::sold;
  }
};

/// For each input point: bids to be the source of the point that it has ended in. The nearest wins.
struct OfferSources
{
  mesh::Triples before;
  mesh::Triples after;
  double scale;
  const Local* heirs;
  std::uint64_t* bids;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    Index heir = point;
    while (heirs[heir] >= 0)
    {
      heir = heirs[heir];
    }
    const auto distance = static_cast<float>(squaredLength((before[point] - after[heir]) * scale));
    // A point that has not moved is its own source, so that seams keep their global ids.
    const std::uint64_t rank = std::uint64_t{ bitsOf(distance) } + (heir != point);
    atomic::max(bids + heir, ~(rank << 32 | point));
  }
};

/// For each point: its source, or -1 if it has no triangle.
struct ChooseSources
{
  mesh::ListsView corners;
  const std::uint64_t* bids;
  Local* sources;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    sources[point] = corners[point].size() > 0 ? static_cast<Local>(~bids[point]) : -1;
  }
};

/// For each of some cells: the first of `count` triangles that comes from it or a later one.
struct FindFirstTriangles
{
  const Local* cells;
  Index count;
  Index* firsts;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    firsts[index] = partitionPoint(count, [&](Index at) { return cells[at] < firsts[index]; });
  }
};

} // namespace halvix::surfaces
