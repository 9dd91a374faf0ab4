// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Multigrid/Operators.h"
#include "halvix/Spatial/ZOrder.h"

#include <cmath>

/// The kernels of one pass of pairwise aggregation (Notay, 2010; Napov and Notay, 2012), in the
/// order of launch. Each is launched over all nodes of a subdomain, unless noted otherwise.
namespace halvix::relaxation
{

constexpr Local noNode = -1;

/// A value of Pairing::mates: the node is in no aggregate of this subdomain.
constexpr Local leftOut = -2;

/// A sample's three indices with their bits interleaved. The smaller the exclusive or of two codes,
/// the smaller the aligned box that holds both samples.
using spatial::MortonCode;

struct FindMortonCodes
{
  Extent padded;
  MortonCode* codes;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Place place = padded.placeOf(node);
    codes[node] = spatial::mortonCodeOf(place[0], place[1], place[2]);
  }
};

/// The data of each node during a pass.
struct Pairing
{
  const MortonCode* codes;

  /// The sum of the smoother's diagonal over the level's nodes that were merged into this node.
  float* diagonalSums;

  Local* mates;
  Local* choices;

  /// Limits on a pair's cost, which is about the number of sweeps that the smoother needs to remove
  /// the error between the pair's two nodes.
  float goodCost;
  float maxCost;

  [[nodiscard]] HALVIX_PORTABLE float costOf(Index one, Index other, double weight) const
  {
    return 1 / ((1 / diagonalSums[one] + 1 / diagonalSums[other]) * static_cast<float>(weight));
  }
};

/// Marks the nodes to be paired. A level's first pass also computes the diagonal, and leaves out
/// nodes that are so diagonally dominant that the smoother alone solves for them.
template <class Operator>
struct BeginPairing
{
  static constexpr double dominanceLimit = 0.6;

  Operator matrix;
  Pairing pairing;
  float* inverseDiagonal;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    bool takesPart = matrix.solves(node);
    if (takesPart && inverseDiagonal)
    {
      double rowSum = matrix.rowSum(node);
      double diagonal = rowSum;
      matrix.forEachLink(node,
        [&](Local other, double weight)
        {
          diagonal += weight;
          rowSum += matrix.carries(other) ? 0 : weight;
        });
      pairing.diagonalSums[node] = static_cast<float>(diagonal);
      inverseDiagonal[node] = static_cast<float>(diagonal > 0 ? 1 / diagonal : 0);
      takesPart = rowSum < dominanceLimit * diagonal;
    }
    pairing.mates[node] = takesPart ? noNode : leftOut;
  }
};

/// Chooses the good partner nearest by Morton code, so that a uniform image coarsens into boxes.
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
    constexpr MortonCode notGood = MortonCode{ 1 } << 63;
    MortonCode best = ~MortonCode{};
    Local choice = noNode;
    matrix.forEachLink(node,
      [&](Local other, double weight)
      {
        if (pairing.mates[other] == noNode)
        {
          const float cost = pairing.costOf(node, other, weight);
          const MortonCode rank =
            (pairing.codes[node] ^ pairing.codes[other]) | (cost <= pairing.goodCost ? 0 : notGood);
          if (cost <= pairing.maxCost && rank < best)
          {
            best = rank;
            choice = other;
          }
        }
      });
    pairing.choices[node] = choice;
  }
};

/// Pairs the nodes that have chosen each other.
struct MatchPartners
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

/// An unmatched node joins a pair whose diagonal sum is at least its own, or stays alone. Otherwise
/// a good conductor would absorb only one of its many poor neighbours in each pass. Launched over
/// the nodes plus one index, so that a scan of `leads` ends with the number of aggregates.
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
      const float diagonalSum = pairing.diagonalSums[node];
      double strongest = diagonalSum / pairing.maxCost;
      matrix.forEachLink(node,
        [&](Local other, double weight)
        {
          const Local itsMate = pairing.mates[other];
          if (itsMate >= 0 && weight > strongest &&
            diagonalSum <= pairing.diagonalSums[other] + pairing.diagonalSums[itsMate])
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

/// Each aggregate's leading node builds the list of members. `aggregates` must start as all noNode.
template <class Operator>
struct ListMembers
{
  Operator matrix;
  Pairing pairing;
  const Local* numbers;
  Local* aggregates;
  Members members;
  MortonCode* coarseCodes;
  float* coarseDiagonalSums;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Local aggregate = numbers[node];
    if (numbers[node + 1] == aggregate)
    {
      return;
    }
    Local* end = members.first + aggregate;
    float diagonalSum = 0;
    const auto append = [&](Local member)
    {
      aggregates[member] = aggregate;
      diagonalSum += pairing.diagonalSums[member];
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
    coarseDiagonalSums[aggregate] = diagonalSum;
  }
};

/// Sums the links of each aggregate's members, which is the Galerkin product. Launched twice over
/// the aggregates plus one index: to count, with `links` null, and after a scan to write.
template <class Operator>
struct MergeLinks
{
  /// An aggregate with more neighbours may get duplicate links, which a later pass merges.
  static constexpr int tableSize = 32;

  Operator matrix;
  Index count;
  const Local* aggregates;
  Members members;
  std::uint32_t* firstLinks;
  Link* links;
  float* rowSums;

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

    double rowSum = 0;
    for (Local member = aggregate < count ? members.first[aggregate] : noNode; member != noNode;
         member = members.next[member])
    {
      rowSum += matrix.rowSum(member);
      matrix.forEachLink(member,
        [&](Local other, double weight)
        {
          const Local neighbour = aggregates[other];
          rowSum += neighbour == noNode ? weight : 0;
          if (neighbour != noNode && neighbour != aggregate)
          {
            add(neighbour, weight);
          }
        });
    }
    flush();
    if (!rowSums)
    {
      firstLinks[aggregate] = written;
    }
    else if (aggregate < count)
    {
      rowSums[aggregate] = static_cast<float>(rowSum);
    }
  }
};

/// Launched over a level's nodes. Maps each node to its aggregate in a later pass.
struct ComposeAggregates
{
  Local* aggregates;
  const Local* later;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    aggregates[node] = aggregates[node] == noNode ? noNode : later[aggregates[node]];
  }
};

/// Launched over a later pass's aggregates. Turns their lists of earlier aggregates into lists of
/// the level's nodes.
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
