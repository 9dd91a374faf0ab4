// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/Components.h"
#include "halvix/Spatial/Within.h"

namespace halvix::particles
{

// A run is a stretch of sites in Z-order of which each is linked to the next. In a dense clump runs
// are long, and the search skips each node that lies in a run which is already joined.

/// For each site: 1 if its run ends there and another follows. A scan then numbers the runs.
template <class Real>
struct MarkRunEnds
{
  spatial::TreeView<Real> tree;
  spatial::Balls<Real> balls;
  Local* ends;

  HALVIX_PORTABLE void operator()(Index site) const
  {
    const spatial::Ball<Real> ball = balls.around(tree.sites[site]);
    const spatial::Site<Real> next = tree.sites[std::min<Index>(site + 1, tree.count - 1)];
    ends[site] = ball.holds(next, ball.squaredTo(next)) ? 0 : 1;
  }
};

/// For each own site: unites its run with those of its neighbours. The ghosts' runs follow the own.
template <class Real>
struct LinkRuns
{
  spatial::SearchTrees<Real> trees;
  spatial::Balls<Real> balls;
  const Local* ownRuns;
  const Local* ghostRuns;
  Local firstGhostRun;
  UnionFind sets;
  Index firstSite = 0;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const auto site = static_cast<Local>(firstSite + index);
    const spatial::Site<Real> own = trees.own.sites[site];
    // Earlier sites have found this one.
    link(site, balls.around(own), site + 1);
    balls.forEachShifted(own, [&](const spatial::Ball<double>& ball) { link(site, ball, 0); });
  }

  template <class Arithmetic>
  HALVIX_PORTABLE void link(
    Local site, const spatial::Ball<Arithmetic>& ball, Local firstSought) const
  {
    const Local run = ownRuns[site];
    // Where sites are sparse, looking up a node's run costs more than it saves.
    constexpr int crowd = 4;
    int found = ownRuns[std::max(site - crowd, 0)] == run ? crowd : 0;
    Local joined = run;
    for (int side = 0; side < 2; ++side, firstSought = 0)
    {
      const spatial::TreeView<Real> tree = side == 0 ? trees.own : trees.ghosts;
      const auto runOf = [&](Local other)
      { return side == 0 ? ownRuns[other] : firstGhostRun + ghostRuns[other]; };
      const auto isJoined = [&](Local first, Local end)
      {
        const Local other = runOf(std::max(first, firstSought));
        return other == runOf(end - 1) &&
          (other == run || other == joined || sets.rootOf(other) == sets.rootOf(run));
      };
      tree.forEachLeaf(
        [&](const Region<Real>& box, Local first, Local end) {
          return end > firstSought && ball.meets(box) && !(found >= crowd && isJoined(first, end));
        },
        [&](Local first, Local end)
        {
          ball.scan(tree.sites, std::max(first, firstSought), end,
            [&](Local other, const spatial::Site<Real>& /*position*/, Arithmetic /*squared*/)
            {
              ++found;
              if (const Local its = runOf(other); its != run && its != joined)
              {
                sets.unite(run, joined = its);
              }
            });
        });
    }
  }
};

} // namespace halvix::particles
