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

/// What one side knows of a point, and allows for it.
struct SeamProposal
{
  static constexpr int mostLinks = 12;

  /// Its neighbours that are on a seam too. If there are more than fit, the count is higher.
  Local links[mostLinks] = {};
  int linkCount = 0;

  /// Its two neighbours along the seam, and the cost of going to each.
  Local ends[2] = {};
  float costs[2] = { HUGE_VALF, HUGE_VALF };

  HALVIX_PORTABLE void addLink(Local point)
  {
    if (linkCount <= mostLinks && !hasLink(point) && linkCount++ < mostLinks)
    {
      links[linkCount - 1] = point;
    }
  }

  [[nodiscard]] HALVIX_PORTABLE bool hasLink(Local point) const
  {
    bool has = false;
    for (int link = 0; link < linkCount && link < mostLinks; ++link)
    {
      has = has || links[link] == point;
    }
    return has;
  }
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
          proposal.ends[borders++ % 2] = other;
        }
        isPlain = fan.count == 1 || !fan.isFeature();
        if (triangles.roles[other] == OnSeam)
        {
          proposal.addLink(other);
        }
      });
    for (int side = 0; side < 2 && isPlain && borders == 2; ++side)
    {
      if (const Local kept = proposal.ends[side]; rules.isAllowed({ kept, point, true }))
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
  /// One side's part in a collapse. Its points are representatives, unless they are numbers among
  /// the points of all ranks.
  struct Half
  {
    Index gone;
    Index kept;
    Index beyond;
    Index goneNumber;
    Index keptNumber;
    float cost;

    /// The other points of seams whose edges move to `kept`, and whether it has such an edge here.
    int movedCount = 0;
    std::array<Index, 4> moved{};
    std::array<bool, 4> isThere{};
  };

  /// A collapse that both sides allow.
  struct Candidate
  {
    std::array<Half, 2> halves;
    float cost;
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
  /// An edge between points of seams, from one representative to another.
  using Link = std::array<Index, 2>;

  [[nodiscard]] std::vector<Link> gatherLinks(const std::vector<SeamProposal>& proposals) const;
  [[nodiscard]] std::optional<Half> halfOf(
    const std::vector<SeamProposal>& proposals, Index index, int side) const;

  /// The index of one of points(), or -1.
  [[nodiscard]] Index indexOf(Local point) const;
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
