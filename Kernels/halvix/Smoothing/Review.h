// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Spatial/Sites.h"

/// Detects harmful smoothing. Removing noise moves a point in among its neighbours,
/// whereas a thin part that collapses moves as a whole, with no neighbour behind its points.
namespace halvix::smoothing
{

inline double widthInXy(const Box& bounds)
{
  return std::max(sideOf(bounds, 0), sideOf(bounds, 1));
}

/// How one site moved. Lengths are relative to the longest side of the cloud's bounds.
struct Motion
{
  /// The mean length of the site's edges before smoothing.
  float spacing;
  float distance;

  /// A site is swept if it moved by over a fifth of its spacing, did not just slide within its
  /// surface, and had no neighbour behind its start by as much as half the distance moved. The
  /// loose test allows sliding, and neighbours behind by less than the whole distance.
  bool isSwept;
  bool isLooselySwept;

  bool movedSideways;

  /// Whether the site and most of its neighbours are swept.
  bool isCollapsed;
};

/// Whether a row has neighbours, and at least four fifths of them pass the test.
template <class Test>
HALVIX_PORTABLE bool holdsForMost(const EllpackView& rows, Index row, const Test& test)
{
  int margin = 0;
  bool hasAny = false;
  rows.forEachIn(row,
    [&](Local neighbor)
    {
      margin += test(neighbor) ? 1 : -4;
      hasAny = true;
    });
  return hasAny && margin >= 0;
}

/// For each row. Threads write only isCollapsed and read only isSwept, so they do not race.
struct FindCollapsed
{
  EllpackView rows;
  Motion* motions;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    Motion& own = motions[rows.vertexOf(row)];
    own.isCollapsed =
      own.isSwept && holdsForMost(rows, row, [&](Local site) { return motions[site].isSwept; });
  }
};

/// The second moments of a site's edges.
struct EdgeMoments
{
  float xx = 0;
  float yy = 0;
  float zz = 0;
  float xy = 0;
  float xz = 0;
  float yz = 0;

  HALVIX_PORTABLE void add(const Triple<float>& edge)
  {
    xx += edge.x * edge.x;
    yy += edge.y * edge.y;
    zz += edge.z * edge.z;
    xy += edge.x * edge.y;
    xz += edge.x * edge.z;
    yz += edge.y * edge.z;
  }

  /// Divides by the trace, so that products of the moments do not underflow.
  [[nodiscard]] HALVIX_PORTABLE EdgeMoments normalized() const
  {
    const float unit = 1 / (xx + yy + zz);
    return { xx * unit, yy * unit, zz * unit, xy * unit, xz * unit, yz * unit };
  }

  /// Needs normalized moments. For edges near a line, this is about the second eigenvalue.
  [[nodiscard]] HALVIX_PORTABLE float sumOfMinors() const
  {
    return xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz;
  }

  /// Needs normalized moments. For edges near a plane, this is about the least eigenvalue.
  [[nodiscard]] HALVIX_PORTABLE float thickness() const
  {
    return (xx * (yy * zz - yz * yz) - xy * (xy * zz - 2 * xz * yz) - xz * xz * yy) / sumOfMinors();
  }
};

/// For each row: computes the Motion of its site, except for isCollapsed.
template <class Real>
struct FindMotions
{
  EllpackView rows;
  const spatial::Site<Real>* starts;
  const spatial::Site<Real>* ends;
  Real scale;

  /// The scaled maximum displacement, and the scaled distance in x and y that counts as sideways.
  float limit;
  float sideways;

  Motion* motions;

  [[nodiscard]] HALVIX_PORTABLE Triple<float> between(
    const spatial::Site<Real>& from, const spatial::Site<Real>& to) const
  {
    return { static_cast<float>((to.x - from.x) * scale),
      static_cast<float>((to.y - from.y) * scale), static_cast<float>((to.z - from.z) * scale) };
  }

  [[nodiscard]] HALVIX_PORTABLE EdgeMoments momentsOf(
    Index row, const spatial::Site<Real>* sites) const
  {
    EdgeMoments moments;
    rows.forEachIn(row,
      [&](Local neighbor) { moments.add(between(sites[rows.vertexOf(row)], sites[neighbor])); });
    return moments.normalized();
  }

  /// Whether the site only slid within its surface, as unevenly spaced points such as a contour's
  /// do: its edges were planar, and have not become collinear like those of a collapsed strip.
  [[nodiscard]] HALVIX_PORTABLE bool hasSlid(Index row) const
  {
    return momentsOf(row, starts).thickness() < 0.003F &&
      momentsOf(row, ends).sumOfMinors() > 0.05F;
  }

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Local site = rows.vertexOf(row);
    const Triple<float> displacement = between(starts[site], ends[site]);
    const float full = std::sqrt(displacement.x * displacement.x + displacement.y * displacement.y +
      displacement.z * displacement.z);
    float lengths = 0;
    float edges = 0;
    float behind = 0;
    rows.forEachIn(row,
      [&](Local neighbor)
      {
        const Triple<float> edge = between(starts[site], starts[neighbor]);
        lengths += std::sqrt(edge.x * edge.x + edge.y * edge.y + edge.z * edge.z);
        behind = std::max(
          behind, -(edge.x * displacement.x + edge.y * displacement.y + edge.z * displacement.z));
        ++edges;
      });
    const float spacing = edges > 0 ? lengths / edges : 0;
    const float distance = std::min(full, limit);
    const bool hasMoved = distance > 0.2F * spacing;
    const bool isSwept = hasMoved && 2 * behind < distance * full && !hasSlid(row);
    const bool isLooselySwept = hasMoved && behind < distance * full;
    const float distanceInXy =
      std::min(std::sqrt(displacement.x * displacement.x + displacement.y * displacement.y), limit);
    motions[site] = { spacing, distance, isSwept, isLooselySwept, distanceInXy > sideways, false };
  }
};

/// Statistics over the sites that have neighbours.
struct Review
{
  Index sites = 0;
  Index collapsed = 0;
  Index amidCollapsed = 0;
  Index looselyCollapsed = 0;
  Index movedFar = 0;
  Index movedSideways = 0;

  /// The largest distance that a site moved, in units of its neighbours' mean spacing.
  float farthest = 0;

  HALVIX_PORTABLE void merge(const Review& other)
  {
    sites += other.sites;
    collapsed += other.collapsed;
    amidCollapsed += other.amidCollapsed;
    looselyCollapsed += other.looselyCollapsed;
    movedFar += other.movedFar;
    movedSideways += other.movedSideways;
    farthest = std::max(farthest, other.farthest);
  }
};

/// Returns warnings about collapsed parts, and about points that moved by many spacings.
std::vector<std::string> warningsOf(const Review& review, const Box& bounds);

/// A reduction over the inner rows, followed by the border rows.
struct ReviewMotions
{
  using Value = Review;

  static constexpr float manySpacings = 3;

  EllpackView inner;
  EllpackView border;
  Index innerRows;
  const Motion* motions;

  HALVIX_PORTABLE void operator()(Index index, Review& review) const
  {
    const EllpackView rows = index < innerRows ? inner : border;
    const Index row = index < innerRows ? index : index - innerRows;
    float edges = 0;
    float spacings = 0;
    rows.forEachIn(row,
      [&](Local neighbor)
      {
        ++edges;
        spacings += motions[neighbor].spacing;
      });
    if (spacings > 0)
    {
      const Motion own = motions[rows.vertexOf(row)];
      const float distance = own.distance * edges / spacings;
      review.merge({ 1, own.isCollapsed,
        own.isCollapsed &&
          holdsForMost(rows, row, [&](Local site) { return motions[site].isCollapsed; }),
        own.isLooselySwept &&
          holdsForMost(rows, row, [&](Local site) { return motions[site].isLooselySwept; }),
        distance > manySpacings, own.movedSideways, distance });
    }
  }
};

} // namespace halvix::smoothing
