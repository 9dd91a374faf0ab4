// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Selection.h"
#include "halvix/Spatial/Nearest.h"

#include <cmath>

namespace halvix::neighbors
{

using spatial::Nearest;

/// For each point: its key and its value for the sort by site. Points without a site come last.
struct PairWithSite
{
  const Local* siteOfPoint;
  Slot siteCount;
  Slot* sites;
  Slot* points;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    sites[point] =
      siteOfPoint[point] == spatial::noSite ? siteCount : static_cast<Slot>(siteOfPoint[point]);
    points[point] = static_cast<Slot>(point);
  }
};

/// For each place in the sorted points, and one more: whether a site's points start there.
struct StartsSite
{
  const Slot* sites;
  Index count;

  HALVIX_PORTABLE bool operator()(Index place) const
  {
    return place == 0 || place == count || sites[place] != sites[place - 1];
  }
};

/// The points, sorted by site and then by index. Those of site s begin at `starts[s]`.
struct PointsBySite
{
  const Slot* points;
  const Slot* sites;
  const Slot* starts;
};

/// The output's rows of the points from `first` up to `end`.
template <class Real>
struct Rows
{
  Index first;
  Index end;
  int width;
  Index* indices;
  Real* distances;

  HALVIX_PORTABLE void set(Index point, int column, Index other, Real distance) const
  {
    indices[(point - first) * width + column] = other;
    distances[(point - first) * width + column] = distance;
  }

  HALVIX_PORTABLE void padFrom(Index point, int column) const
  {
    for (; column < width; ++column)
    {
      set(point, column, -1, std::numeric_limits<Real>::infinity());
    }
  }
};

/// For each place in the sorted points: whether its point is finite and in [first, end).
struct IsSought
{
  PointsBySite sorted;
  Slot siteCount;
  Index first;
  Index end;

  HALVIX_PORTABLE bool operator()(Index place) const
  {
    return sorted.sites[place] < siteCount && sorted.points[place] >= first &&
      sorted.points[place] < end;
  }
};

/// For each row: fills it if its point is not finite.
template <class Real>
struct PadUnplaced
{
  const Local* siteOfPoint;
  Rows<Real> rows;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    if (siteOfPoint[rows.first + row] == spatial::noSite)
    {
      rows.padFrom(rows.first + row, 0);
    }
  }
};

/// For each of `places`: searches around the point's site, and lists the points of the sites found.
template <class Real>
struct ListNeighbors
{
  spatial::SearchTrees<Real> trees;
  int neighbors;
  PointsBySite sorted;
  const Slot* places;
  Rows<Real> rows;

  [[nodiscard]] HALVIX_PORTABLE Local siteOf(Index row) const
  {
    return static_cast<Local>(sorted.sites[places[row]]);
  }

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Vector position = vectorOf(trees.own.sites[siteOf(row)]);
    Nearest<Real> nearest(trees, position, neighbors);
    nearest.searchAround(siteOf(row));
    write(row, position, nearest);
  }

  HALVIX_PORTABLE void write(Index row, const Vector& /*position*/, Nearest<Real>& nearest) const
  {
    const Slot point = sorted.points[places[row]];
    int column = 0;
    // The point's own site comes first, for the points that coincide with it.
    for (int found = -1; found < nearest.size() && column < neighbors; ++found)
    {
      const Local site = found < 0 ? siteOf(row) : nearest.site(found);
      const auto distance =
        static_cast<Real>(found < 0 ? 0 : std::sqrt(squaredLength(nearest.offset(found))));
      for (Slot at = sorted.starts[site]; at < sorted.starts[site + 1] && column < neighbors; ++at)
      {
        if (sorted.points[at] != point)
        {
          rows.set(point, column++, sorted.points[at], distance);
        }
      }
    }
    rows.padFrom(point, column);
  }
};

} // namespace halvix::neighbors

/// Instantiates all kernels for the backend whose Launch header was included.
#define HALVIX_NEIGHBOR_LIST_KERNELS                                                               \
  HALVIX_LONE_KERNEL(neighbors::PairWithSite)                                                      \
  HALVIX_LONE_KERNEL(Mark<neighbors::StartsSite>)                                                  \
  HALVIX_LONE_KERNEL(Mark<neighbors::IsSought>)                                                    \
  HALVIX_LONE_KERNEL(neighbors::PadUnplaced<float>)                                                \
  HALVIX_LONE_KERNEL(neighbors::PadUnplaced<double>)                                               \
  HALVIX_LONE_KERNEL(neighbors::ListNeighbors<float>)                                              \
  HALVIX_LONE_KERNEL(neighbors::ListNeighbors<double>)
