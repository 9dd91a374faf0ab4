// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Selection.h"
#include "halvix/Spatial/Nearest.h"
#include "halvix/Spatial/SitePoints.h"

#include <cmath>

namespace halvix::neighbors
{

using spatial::Nearest;
using spatial::PointsBySite;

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

/// For each site: tags it with its point, or with -1 if it has several.
template <class Real>
struct TagWithPoints
{
  PointsBySite sorted;
  spatial::Site<Real>* sites;

  HALVIX_PORTABLE void operator()(Index site) const
  {
    sites[site].tag =
      sites[site].tag == 1 ? static_cast<Local>(sorted.points[sorted.starts[site]]) : -1;
  }
};

/// For each of `places`: lists the points of the sites that were found around its own.
template <class Real>
struct WriteNeighbors
{
  PointsBySite sorted;
  const Slot* places;
  Rows<Real> rows;

  [[nodiscard]] HALVIX_PORTABLE Slot pointOf(Index row) const { return sorted.points[places[row]]; }

  /// Calls `visit(place, site, distance)`. No rounding puts a distance below the one before.
  template <class Visit>
  HALVIX_PORTABLE static void forEachFound(Nearest<Real>& nearest, const Visit& visit)
  {
    Real distance = 0;
    for (int place = 0; place < nearest.size(); ++place)
    {
      const spatial::Site<Real> site = nearest.at(place);
      distance = std::max(distance, nearest.probe().distanceTo(site.position()));
      visit(place, site, distance);
    }
  }

  HALVIX_PORTABLE void operator()(Index row, Local self, Nearest<Real>& nearest) const
  {
    const Slot point = pointOf(row);
    int column = 0;
    const auto list = [&](Local site, Real distance)
    {
      for (Slot at = sorted.starts[site]; at < sorted.starts[site + 1] && column < rows.width; ++at)
      {
        if (sorted.points[at] != point)
        {
          rows.set(point, column++, sorted.points[at], distance);
        }
      }
    };
    list(self, 0);
    forEachFound(nearest,
      [&](int place, const spatial::Site<Real>& site, Real distance)
      {
        site.tag >= 0 && column < rows.width ? rows.set(point, column++, site.tag, distance)
                                             : list(nearest.site(place), distance);
      });
    rows.padFrom(point, column);
  }
};

template <class Real>
using ListNeighbors = spatial::Search<Real, WriteNeighbors<Real>>;

} // namespace halvix::neighbors

/// Instantiates all kernels for the backend whose Launch header was included.
#define HALVIX_NEIGHBOR_LIST_KERNELS                                                               \
  HALVIX_LONE_KERNEL(Mark<neighbors::IsSought>)                                                    \
  HALVIX_LONE_KERNEL(neighbors::PadUnplaced<float>)                                                \
  HALVIX_LONE_KERNEL(neighbors::PadUnplaced<double>)                                               \
  HALVIX_LONE_KERNEL(neighbors::TagWithPoints<float>)                                              \
  HALVIX_LONE_KERNEL(neighbors::TagWithPoints<double>)                                             \
  HALVIX_LONE_KERNEL(neighbors::ListNeighbors<float>)                                              \
  HALVIX_LONE_KERNEL(neighbors::ListNeighbors<double>)
