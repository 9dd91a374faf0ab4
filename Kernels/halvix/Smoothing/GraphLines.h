// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Spatial/SiteTree.h"

namespace halvix::smoothing
{

// A point's id is its index among the sources of all ranks. A site takes the smallest id of its
// points, and stores the bitwise complement so that an atomic max can find it.

struct NumberPoints
{
  Index first;
  Index* ids;

  HALVIX_PORTABLE void operator()(Index point) const { ids[point] = first + point; }
};

struct AssignSiteIds
{
  const Index* ids;
  const Local* siteOfPoint;
  Index* siteIds;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    if (siteOfPoint[point] != spatial::noSite)
    {
      atomic::max(siteIds + siteOfPoint[point], ~ids[point]);
    }
  }
};

struct Edge
{
  Index from;
  Index to;
};

/// For each row: lists its edges. If `edges` is null, only writes their number to `starts`.
struct ListEdges
{
  EllpackView rows;
  const Index* siteIds;
  Index* starts;
  Edge* edges = nullptr;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    Index next = edges ? starts[row] : 0;
    rows.forEachIn(row,
      [&](Local neighbor)
      {
        if (edges)
        {
          edges[next] = { ~siteIds[rows.vertexOf(row)], ~siteIds[neighbor] };
        }
        ++next;
      });
    if (!edges)
    {
      starts[row] = next;
    }
  }
};

} // namespace halvix::smoothing
