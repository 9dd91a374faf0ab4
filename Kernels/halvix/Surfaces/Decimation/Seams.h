// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Mesh/SplitMesh.h"
#include "halvix/Surfaces/Decimation/Proposals.h"

/// Where pieces or the charts of a texture meet, each side has points of its own. An edge of such a
/// seam collapses on both sides at once, into one of its ends.
namespace halvix::surfaces
{

struct SeamPoint
{
  Local point;

  /// The same for all sides, as in mesh::Weld.
  Index representative;
};

/// What one side allows for a point: its two neighbours on the seam, and the cost of going to each.
struct SeamProposal
{
  Local neighbors[2] = {};
  float costs[2] = { HUGE_VALF, HUGE_VALF };
};

/// For each point of a seam.
template <class Real>
struct ProposeOnSeams
{
  Propose<Real> rules;
  const SeamPoint* points;
  SeamProposal* proposals;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Triangles& triangles = rules.triangles;
    const Local point = points[index].point;
    SeamProposal proposal;
    int borders = 0;
    bool isPlain = triangles.corners[point].size() <= rules.mostTriangles;
    triangles.forEachNeighbor(point,
      [&](Local other)
      {
        const Triangles::Fan fan = isPlain ? triangles.fanAt(point, other) : Triangles::Fan{};
        if (fan.count == 1)
        {
          proposal.neighbors[borders++ % 2] = other;
        }
        // An edge across to the seam might come to exist on both sides.
        isPlain = fan.count == 1 || (!fan.isFeature() && triangles.roles[other] != OnSeam);
      });
    for (int side = 0; side < 2 && isPlain && borders == 2; ++side)
    {
      if (const Local kept = proposal.neighbors[side]; rules.isAllowed({ kept, point, true }))
      {
        proposal.costs[side] = rules.geometry.place(kept, point, true).cost;
      }
    }
    proposals[index] = proposal;
  }
};

/// The seams of a rank's pieces. All ranks make the same calls.
class Seams
{
public:
  /// A collapse that both sides allow. The points are representatives.
  struct Candidate
  {
    Index gone;
    Index kept;
    Index beyond;
    float cost;

    /// The ends on each side, by their numbers among the points of all ranks.
    std::array<Index, 2> goneOn;
    std::array<Index, 2> keptOn;
  };

  /// `points` are in ascending order.
  Seams(const Collectives& ranks, const std::vector<Index>& firstNumbers,
    std::vector<SeamPoint> points);

  /// Those of this rank that are left, and the number of those on all ranks.
  [[nodiscard]] const std::vector<SeamPoint>& points() const { return points_; }
  [[nodiscard]] Index total() const { return total_; }

  /// The candidates of all ranks by ascending cost, given a proposal for each of points().
  [[nodiscard]] std::vector<Candidate> agreeOn(const std::vector<SeamProposal>& proposals);

  /// Takes up to `wanted` candidates that share no point, and lowers it by their number. Returns
  /// this rank's sides of them.
  std::vector<Ends> choose(
    const std::vector<Candidate>& candidates, float highestCost, Index& wanted);

private:
  [[nodiscard]] Index representativeOf(Local point) const;
  [[nodiscard]] bool hasTwoSides(Index representative) const;

  Collectives ranks_;
  Index first_;
  Index end_;
  std::vector<SeamPoint> points_;
  Index total_;

  /// The representatives of all ranks' points, sorted. They are gathered when first needed.
  std::vector<Index> sides_;
};

} // namespace halvix::surfaces
