// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Multigrid/Operators.h"

#include <cmath>

/// One pass of pairwise aggregation (Notay, 2010; Napov and Notay, 2012), in the order of launch.
/// Each is over all nodes of a subdomain, unless it says otherwise.
namespace halvix::relaxation
{

constexpr Local noNode = -1;

/// In place of a mate: the node is in no aggregate of this subdomain.
constexpr Local leftOut = -2;

/// A place with the bits of its three indices interleaved. The smaller the exclusive or of two
/// codes, the smaller the aligned box that holds both places.
using PlaceCode = std::uint64_t;

HALVIX_PORTABLE PlaceCode spreadBits(PlaceCode bits)
{
  bits &= 0x1FFFFF;
  bits = (bits | bits << 32) & 0x1F00000000FFFF;
  bits = (bits | bits << 16) & 0x1F0000FF0000FF;
  bits = (bits | bits << 8) & 0x100F00F00F00F00F;
  bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
  return (bits | bits << 2) & 0x1249249249249249;
}

struct CodePlaces
{
  Extent padded;
  PlaceCode* codes;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Place place = padded.placeOf(node);
    codes[node] = spreadBits(place[0]) | spreadBits(place[1]) << 1 | spreadBits(place[2]) << 2;
  }
};

/// What a pass knows of each node.
struct Pairing
{
  const PlaceCode* codes;

  /// The sum of the smoother's diagonal over the level's nodes that it stands for.
  float* bulks;

  Local* mates;
  Local* choices;

  /// Limits on the cost of a pair: the smoother has to remove the error between its two nodes, and
  /// takes about that many sweeps for it.
  float goodCost;
  float bearableCost;

  [[nodiscard]] HALVIX_PORTABLE float costOf(Index one, Index other, double weight) const
  {
    return 1 / ((1 / bulks[one] + 1 / bulks[other]) * static_cast<float>(weight));
  }
};

/// A level's first pass also finds the diagonal, and leaves out the nodes that are tied so tightly
/// to fixed values that the smoother alone settles them.
template <class Operator>
struct BeginPairing
{
  static constexpr double tightLeak = 0.6;

  Operator matrix;
  Pairing pairing;
  float* inverseDiagonal;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    bool takesPart = matrix.solves(node);
    if (takesPart && inverseDiagonal)
    {
      double leak = matrix.leak(node);
      double diagonal = leak;
      matrix.forEachLink(node,
        [&](Local other, double weight)
        {
          diagonal += weight;
          leak += matrix.carries(other) ? 0 : weight;
        });
      pairing.bulks[node] = static_cast<float>(diagonal);
      inverseDiagonal[node] = static_cast<float>(diagonal > 0 ? 1 / diagonal : 0);
      takesPart = leak < tightLeak * diagonal;
    }
    pairing.mates[node] = takesPart ? noNode : leftOut;
  }
};

/// Among good partners it takes the nearest by place, so that a uniform image falls into boxes.
template <class Operator>
struct ChoosePartners
{
  Operator matrix;
  Pairing pairing;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    if (pairing.mates[node] != noNode)
    {
      return;
    }
    constexpr PlaceCode notGood = PlaceCode{ 1 } << 63;
    PlaceCode best = ~PlaceCode{};
    Local choice = noNode;
    matrix.forEachLink(node,
      [&](Local other, double weight)
      {
        if (pairing.mates[other] == noNode)
        {
          const float cost = pairing.costOf(node, other, weight);
          const PlaceCode rank =
            (pairing.codes[node] ^ pairing.codes[other]) | (cost <= pairing.goodCost ? 0 : notGood);
          if (cost <= pairing.bearableCost && rank < best)
          {
            best = rank;
            choice = other;
          }
        }
      });
    pairing.choices[node] = choice;
  }
};

struct ShakeHands
{
  Pairing pairing;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    if (pairing.mates[node] == noNode)
    {
      const Local choice = pairing.choices[node];
      pairing.mates[node] = choice != noNode && pairing.choices[choice] == node ? choice : noNode;
    }
  }
};

/// A node left over joins a pair that outweighs it, or stays alone. Else a good conductor's many
/// poor neighbours would have to wait their turn. It has one index more than the subdomain has
/// nodes, so that a scan of `leads` ends with the number of aggregates.
template <class Operator>
struct JoinPairs
{
  Operator matrix;
  Pairing pairing;
  Index nodes;
  Local* leads;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Local mate = node < nodes ? pairing.mates[node] : leftOut;
    Local choice = noNode;
    if (mate == noNode)
    {
      const float bulk = pairing.bulks[node];
      double strongest = bulk / pairing.bearableCost;
      matrix.forEachLink(node,
        [&](Local other, double weight)
        {
          const Local itsMate = pairing.mates[other];
          if (itsMate >= 0 && weight > strongest &&
            bulk <= pairing.bulks[other] + pairing.bulks[itsMate])
          {
            strongest = weight;
            choice = other;
          }
        });
      pairing.choices[node] = choice;
    }
    leads[node] = mate > node || (mate == noNode && choice == noNode);
  }
};

/// Which nodes make up each aggregate, as linked lists, which later passes join end to end.
struct Members
{
  Local* first;
  Local* next;
};

/// Each aggregate's leading node lists the others. `aggregates` starts as noNode throughout.
template <class Operator>
struct ListMembers
{
  Operator matrix;
  Pairing pairing;
  const Local* numbers;
  Local* aggregates;
  Members members;
  PlaceCode* coarseCodes;
  float* coarseBulks;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Local aggregate = numbers[node];
    if (numbers[node + 1] == aggregate)
    {
      return;
    }
    Local* end = members.first + aggregate;
    float bulk = 0;
    const auto append = [&](Local member)
    {
      aggregates[member] = aggregate;
      bulk += pairing.bulks[member];
      *end = member;
      end = members.next + member;
    };
    const auto appendWithFollowers = [&](Local member)
    {
      append(member);
      matrix.forEachLink(member,
        [&](Local other, double /*weight*/)
        {
          if (pairing.mates[other] == noNode && pairing.choices[other] == member &&
            aggregates[other] == noNode)
          {
            append(other);
          }
        });
    };
    appendWithFollowers(static_cast<Local>(node));
    if (pairing.mates[node] >= 0)
    {
      appendWithFollowers(pairing.mates[node]);
    }
    *end = noNode;
    coarseCodes[aggregate] = pairing.codes[node];
    coarseBulks[aggregate] = bulk;
  }
};

/// Over the aggregates, and one more: adds up their members' links, which is the Galerkin product.
/// It is launched twice: to count with `links` null, and after a scan to write.
template <class Operator>
struct MergeLinks
{
  /// An aggregate with more neighbours may get several links to one, which a later pass merges.
  static constexpr int tableSize = 32;

  Operator matrix;
  Index count;
  const Local* aggregates;
  Members members;
  std::uint32_t* firstLinks;
  Link* links;
  float* leaks;

  HALVIX_PORTABLE void operator()(Index aggregate) const
  {
    // In double the sums are exact as a rule, so both ends of a link get the same weight.
    std::array<Local, tableSize> neighbours; // NOLINT: only what is in use is read.
    std::array<double, tableSize> weights;   // NOLINT
    int used = 0;
    std::uint32_t written = 0;
    const auto flush = [&]
    {
      for (int entry = 0; links && entry < used; ++entry)
      {
        links[firstLinks[aggregate] + written + entry] = { neighbours[entry],
          static_cast<float>(weights[entry]) };
      }
      written += used;
      used = 0;
    };
    const auto add = [&](Local neighbour, double weight)
    {
      int entry = 0;
      while (entry < used && neighbours[entry] != neighbour)
      {
        ++entry;
      }
      if (entry == tableSize)
      {
        flush();
        entry = 0;
      }
      neighbours[entry] = neighbour;
      weights[entry] = weight + (entry < used ? weights[entry] : 0);
      used = std::max(used, entry + 1);
    };

    double leak = 0;
    for (Local member = aggregate < count ? members.first[aggregate] : noNode; member != noNode;
         member = members.next[member])
    {
      leak += matrix.leak(member);
      matrix.forEachLink(member,
        [&](Local other, double weight)
        {
          const Local neighbour = aggregates[other];
          leak += neighbour == noNode ? weight : 0;
          if (neighbour != noNode && neighbour != aggregate)
          {
            add(neighbour, weight);
          }
        });
    }
    flush();
    if (!leaks)
    {
      firstLinks[aggregate] = written;
    }
    else if (aggregate < count)
    {
      leaks[aggregate] = static_cast<float>(leak);
    }
  }
};

/// Over a level's nodes: follows each into the aggregate of a later pass.
struct FollowAggregates
{
  Local* aggregates;
  const Local* later;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    aggregates[node] = aggregates[node] == noNode ? noNode : later[aggregates[node]];
  }
};

/// Over a later pass's aggregates: its lists of the earlier aggregates become lists of the level's
/// nodes.
struct JoinLists
{
  Members earlier;
  Members later;

  HALVIX_PORTABLE void operator()(Index aggregate) const
  {
    Local* end = later.first + aggregate;
    for (Local part = *end; part != noNode; part = later.next[part])
    {
      for (*end = earlier.first[part]; *end != noNode;)
      {
        end = earlier.next + *end;
      }
    }
  }
};

} // namespace halvix::relaxation
