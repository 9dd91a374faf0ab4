// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Surfaces/Decimation/Quadric.h"
#include "halvix/Surfaces/Decimation/Tolerance.h"

/// The geometry of a decimation: what a collapse costs, and whether it is allowed.
namespace halvix::surfaces
{

/// The collapse that a point proposes for one of its edges.
struct Proposal
{
  static constexpr Local none = -1;

  Local other = none;
  float cost = HUGE_VALF;

  /// Whether it comes before the other in the order of costs.
  [[nodiscard]] HALVIX_PORTABLE bool precedes(const Proposal& rival) const
  {
    return cost < rival.cost || (cost == rival.cost && other < rival.other);
  }
};

template <class Real>
struct Geometry
{
  using Position = Triple<Real>;

  /// They are scaled by a power of two, so that the input's longest edge is about 1.
  Position* positions;

  /// Each has its point as the origin.
  Quadric<Real>* quadrics;

  /// The sum of the input's normals around each point, and around those that have merged into it.
  Position* facings;

  struct Placement
  {
    Position position;
    float cost;
  };

  /// Where the ends of an edge would merge. `kept` does not have the earlier role.
  [[nodiscard]] HALVIX_PORTABLE Placement place(Local kept, Local gone, bool staysPut) const
  {
    const Position edge = positions[gone] - positions[kept];
    const Quadric<Real> sum = quadrics[kept] + quadrics[gone].about(edge * -1);
    const Real noise =
      8 * std::numeric_limits<Real>::epsilon() * sum.weight() * squaredLength(edge);
    Position position = positions[kept];
    Real cost = sum.constant;
    // An end is exact, as at the corner of a cube, so it wins unless another place is better.
    if (!staysPut && cost > noise)
    {
      const Position half = edge * Real{ 0.5 };
      const Position best = positions[kept] + (half + sum.about(half).lowestPoint());
      const Real atBest = sum.at(best - positions[kept]);
      const Real atGone = sum.at(edge);
      if (std::min(atGone, atBest + noise) < cost)
      {
        position = atGone <= atBest + noise ? positions[gone] : best;
        cost = atGone <= atBest + noise ? atGone : atBest;
      }
    }
    // What costs nothing goes first, and the small before the large, to keep the triangles even.
    return { position, static_cast<float>(cost <= 2 * noise ? noise / 1024 : cost) };
  }

  /// Whether no triangle turns by more than about 75 degrees, leans further than that from the
  /// input around it, or becomes a needle.
  [[nodiscard]] HALVIX_PORTABLE bool keepsShape(
    const Triangles& triangles, Local kept, Local gone, const Position& to) const
  {
    bool keeps = true;
    triangles.forEachAround(kept, gone,
      [&](const Wedge& wedge, Local end, bool stays)
      {
        if (const Position from = positions[end];
            keeps && stays && (from.x != to.x || from.y != to.y || from.z != to.z))
        {
          const Position next = positions[wedge.next];
          keeps = mayMove(next - from, next - to, positions[wedge.previous] - next,
            facings[kept] + facings[gone] + facings[wedge.next] + facings[wedge.previous]);
        }
      });
    return keeps;
  }

  /// The edges are from the moving point's two positions to the next point, and from there on.
  [[nodiscard]] static HALVIX_PORTABLE bool mayMove(
    const Position& before, const Position& after, const Position& base, const Position& facing)
  {
    const Position oldNormal = cross(before, base);
    const Position newNormal = cross(after, base);
    const Real oldArea = std::sqrt(squaredLength(oldNormal));
    const Real newArea = std::sqrt(squaredLength(newNormal));
    const Real oldSize = squaredLength(before) + squaredLength(base);
    const Real newSize = squaredLength(after) + squaredLength(base);
    const bool hadNormal = oldArea > Real{ 1e-5 } * oldSize;
    const bool turns = hadNormal && dot(oldNormal, newNormal) <= oldArea * newArea / 4;
    const bool thins = newArea < Real{ 2e-3 } * newSize && newArea * oldSize < oldArea * newSize;

    // At a sharp edge a triangle leans from the start, and may stay as it is.
    const Real length = std::sqrt(squaredLength(facing));
    const Real oldLean = hadNormal ? dot(oldNormal, facing) / oldArea : length / 4;
    const bool leans =
      dot(newNormal, facing) < newArea * std::min(length / 4, oldLean - length / 100);
    return !turns && !thins && !leans;
  }
};

/// For each point: makes its quadric from its triangles and features, and gives it its role.
template <class Real>
struct StartPoints
{
  Triangles triangles;
  Geometry<Real> geometry;

  /// Otherwise a seam may take any course within the surface.
  bool seamsKeepShape;

  /// The feature edges at a point, as each of their triangles sees them.
  struct Features
  {
    float count = 0;
    int lastFan = 0;
    Triple<Real> lastEdge{};
    bool isMixed = false;

    /// A texture's seam can end within the surface, in a point that both of its sides use.
    bool isSlit = false;

    HALVIX_PORTABLE void add(const Triple<Real>& edge, int fan)
    {
      count += 1.0F / static_cast<float>(fan);
      isMixed = isMixed || (lastFan != 0 && lastFan != fan);
      isSlit = fan == 1 && squaredLength(edge) > 0 && squaredLength(edge - lastEdge) == 0;
      lastFan = fan;
      lastEdge = edge;
    }

    [[nodiscard]] HALVIX_PORTABLE Role role() const
    {
      if (isMixed || std::abs(count - 2) >= 0.5F)
      {
        return lastFan == 0 ? Free : Corner;
      }
      return isSlit ? OnSeam : OnFeature;
    }
  };

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const auto point = static_cast<Local>(index);
    const mesh::Span<Local> corners = triangles.corners[point];
    const bool isOnSeam = triangles.roles[point] == OnSeam;
    Quadric<Real> quadric;
    Triple<Real> facing{};
    Features features;
    for (const Local corner : corners)
    {
      const Wedge wedge = triangles.wedgeAt(corner);
      const auto edgeTo = [&](Local other)
      { return geometry.positions[other] - geometry.positions[point]; };
      const Triple<Real> normal = cross(edgeTo(wedge.next), edgeTo(wedge.previous));
      quadric.addPlane(normal, std::sqrt(squaredLength(normal)));
      facing = facing + normal;
      for (int side = 0; side < 2; ++side)
      {
        const Local other = side == 0 ? wedge.next : wedge.previous;
        if (const Triangles::Fan fan = triangles.fanAt(point, other); fan.isFeature())
        {
          const Triple<Real> edge = edgeTo(other);
          const bool isLoose = isOnSeam && fan.count == 1 && !seamsKeepShape;
          quadric.addPlane(cross(edge, normal), isLoose ? 0 : 4 * squaredLength(edge));
          features.add(edge, fan.count);
        }
      }
    }
    geometry.quadrics[point] = quadric;
    geometry.facings[point] = facing;
    triangles.roles[point] = isOnSeam ? OnSeam : features.role();
  }
};

/// For each point that is left: proposes the cheapest allowed collapse of an edge to a later point.
template <class Real>
struct Propose
{
  Triangles triangles;
  Geometry<Real> geometry;
  Tolerance<Real> tolerance;
  const Slot* left;
  Proposal* proposals;

  /// The checks take quadratic time. A point with more triangles waits until those around it have
  /// merged, and no collapse makes one with over half as many.
  static constexpr Local mostTriangles = 48;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const auto point = static_cast<Local>(left[index]);
    Proposal refused{ Proposal::none, -HUGE_VALF };
    Proposal best;
    while (triangles.corners[point].size() <= mostTriangles)
    {
      best = cheapestAfter(point, refused);
      if (best.other == Proposal::none || isAllowed(triangles.endsOf(point, best.other)))
      {
        break;
      }
      refused = best;
    }
    proposals[index] = best;
  }

  [[nodiscard]] HALVIX_PORTABLE Proposal cheapestAfter(Local point, const Proposal& refused) const
  {
    Proposal best;
    // Around a free point, each neighbour is the next point of one triangle.
    const int sides = triangles.roles[point] == Free ? 1 : 2;
    for (const Local corner : triangles.corners[point])
    {
      const Wedge wedge = triangles.wedgeAt(corner);
      for (int side = 0; side < sides; ++side)
      {
        if (const Local other = side == 0 ? wedge.next : wedge.previous; other > point)
        {
          if (const Ends ends = triangles.endsOf(point, other); triangles.roles[ends.gone] < Corner)
          {
            const Proposal next{ other, geometry.place(ends.kept, ends.gone, ends.staysPut).cost };
            best = refused.precedes(next) && next.precedes(best) ? next : best;
          }
        }
      }
    }
    return best;
  }

  [[nodiscard]] HALVIX_PORTABLE bool isAllowed(const Ends& ends) const
  {
    const auto [kept, gone, staysPut] = ends;
    const Local one = triangles.corners[kept].size();
    const Local other = triangles.corners[gone].size();
    if (std::max(one, other) > mostTriangles ||
      one + other - 4 > std::max(mostTriangles / 2, std::max(one, other)) ||
      (triangles.roles[gone] != Free && !triangles.fanAt(kept, gone).isFeature()) ||
      !triangles.mayMerge(kept, gone))
    {
      return false;
    }
    const Triple<Real> to = geometry.place(kept, gone, staysPut).position;
    return geometry.keepsShape(triangles, kept, gone, to) &&
      (!tolerance.samples || tolerance.allows({ kept, gone, to }));
  }
};

/// For each collapse: carries it out. Its triangles then name a point twice.
template <class Real>
struct Collapse
{
  Triangles triangles;
  Geometry<Real> geometry;
  const Ends* collapses;

  /// The point that each has merged into.
  Local* heirs;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const auto [kept, gone, staysPut] = collapses[index];
    const Triple<Real> to = geometry.place(kept, gone, staysPut).position;
    geometry.quadrics[kept] = geometry.quadrics[kept].about(to - geometry.positions[kept]) +
      geometry.quadrics[gone].about(to - geometry.positions[gone]);
    geometry.facings[kept] = geometry.facings[kept] + geometry.facings[gone];
    geometry.positions[kept] = to;
    heirs[gone] = kept;
    for (const Local corner : triangles.corners[gone])
    {
      triangles.points[corner] = kept;
    }
  }
};

} // namespace halvix::surfaces
