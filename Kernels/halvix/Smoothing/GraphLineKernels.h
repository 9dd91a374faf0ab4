// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/SlicedEllpack.h"
#include "halvix/Primitives/Atomics.h"

namespace halvix::smoothing
{

// A point's id counts through the sources of all ranks. A site holds the complement of its first
// point's, which is the greatest of the complements.

struct NumberPoints
{
  Index first;
  Index* ids;

  HALVIX_PORTABLE void operator()(Index point) const { ids[point] = first + point; }
};

struct NameSites
{
  const Index* ids;
  const Local* siteOfPoint;
  Index* names;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    if (siteOfPoint[point] != spatial::noSite)
    {
      atomic::max(names + siteOfPoint[point], ~ids[point]);
    }
  }
};

struct Edge
{
  Index from;
  Index to;
};

/// For each row. Without `edges` it only counts them.
struct ListEdges
{
  EllpackView rows;
  const Index* names;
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
          edges[next] = { ~names[rows.siteOf(row)], ~names[neighbor] };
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
