// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Collectives.h"
#include "halvix/Mesh/LocalMesh.h"
#include "halvix/Primitives/Bits.h"

namespace halvix::mesh
{

/// One of a rank's points that is the same point of the surface as some other. The points of all
/// ranks are numbered in a row, and of those that are welded the first represents the rest.
struct Weld
{
  Index representative;
  Local point;

  /// The first of them in the point's own piece.
  Local firstInPiece;

  /// Whether the faces of several pieces meet there.
  bool isOnSeam;
};

/// Finds which points are one, within this rank's pieces and across all ranks. `mesh` holds the
/// pieces, and is connected. `firstNumbers` has each rank's first point. All ranks call this.
std::vector<Weld> findWelds(const LocalMesh& mesh, const std::vector<PolyMesh>& pieces,
  const Collectives& ranks, const std::vector<Index>& firstNumbers, bool stitchBorders);

/// A point's offer to be welded to others at the same position.
struct Offer
{
  enum Reason : std::int32_t
  {
    /// It is an end of a border edge, and `link` stands for the other end.
    BorderEdge,

    /// `link` is its global id.
    GlobalId,

    /// Both faces and ghost cells use it.
    BesideGhosts,

    /// Only faces use it, but another piece may have a ghost of it.
    Inner,

    /// Only ghost cells use it. It follows its owner, and joins nothing. `link` is any global id.
    Ghost
  };

  Vector position;
  std::uint64_t link;
  Index number;
  std::int32_t piece;
  Reason reason;
};

HALVIX_PORTABLE bool coincide(const Vector& a, const Vector& b)
{
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

/// A source gives sin(0) on one side of a seam, and sin(2 pi) on the other. This also makes -0 0.
HALVIX_PORTABLE Vector withoutResidues(Vector position)
{
  const double least =
    0x1p-40 * std::max(std::max(fabs(position.x), fabs(position.y)), fabs(position.z));
  for (int axis = 0; axis < 3; ++axis)
  {
    position[axis] = fabs(position[axis]) <= least ? 0 : position[axis];
  }
  return position;
}

HALVIX_PORTABLE std::uint64_t hashOf(const Vector& position)
{
  const Vector at = withoutResidues(position);
  return mixBits(bitsOf(at.x) + mixBits(bitsOf(at.y) + mixBits(bitsOf(at.z))));
}

/// For each point: counts its border edges into `starts` or, given `offers`, makes one for each.
struct OfferBorders
{
  Triples positions;
  EdgeView edges;
  Local* starts;
  Offer* offers;

  /// The link of a border that has no length at all.
  static constexpr std::uint64_t noLink = 0;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    if ((edges.traits[point] & OnBorder) == 0)
    {
      return;
    }
    Local count = 0;
    for (const Edge edge : edges[point])
    {
      if (edge.kind() == Edge::Border && offers)
      {
        offers[starts[point] + count] = { positions[point],
          linkOf(static_cast<Local>(point), edge.farEnd()), point, 0, Offer::BorderEdge };
      }
      count += edge.kind() == Edge::Border;
    }
    if (!offers)
    {
      starts[point] = count;
    }
  }

  /// A contour through a sample has several points there, with edges of no length between them. The
  /// number of those edges up to the next other position tells such points apart.
  [[nodiscard]] HALVIX_PORTABLE std::uint64_t linkOf(Local from, Local to) const
  {
    constexpr int mostSteps = 8;
    const Vector start = positions[from];
    for (int steps = 0; steps < mostSteps; ++steps)
    {
      if (!coincide(positions[to], start))
      {
        return hashOf(positions[to]) + steps;
      }
      Local onward = from;
      for (const Edge edge : edges[to])
      {
        onward = edge.kind() == Edge::Border && edge.farEnd() != from ? edge.farEnd() : onward;
      }
      from = to;
      to = onward;
    }
    return noLink;
  }
};

} // namespace halvix::mesh
