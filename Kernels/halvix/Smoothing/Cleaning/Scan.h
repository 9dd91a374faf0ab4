// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/AllReduce.h"
#include "halvix/Runtime/Executor.h"
#include "halvix/Smoothing/Cleaning/Neighborhoods.h"
#include "halvix/Smoothing/ScanCleaner.h"
#include "halvix/Smoothing/Steps.h"
#include "halvix/Smoothing/Transfers.h"

namespace halvix::cleaning
{

/// A cloud and its graph of nearest neighbours, which are kept between runs. All ranks make the
/// same calls.
template <class Real>
class Scan
{
public:
  /// The kept scan or a new one, with at least that many neighbours for each site. `progress` is
  /// the search's fraction of the whole run.
  static std::shared_ptr<Scan> of(Team& team, const Execution& execution,
    const std::vector<ScanSource>& sources, int neighbors, double progress);

  Scan(spatial::SiteCloud<Real> cloud, std::vector<std::uint64_t> versions);

  [[nodiscard]] const spatial::SiteCloud<Real>& cloud() const { return cloud_; }
  [[nodiscard]] const Subdomains& subdomains() const { return cloud_.subdomains(); }
  [[nodiscard]] HaloPlan& halo() { return *graph_->halo; }

  /// For each subdomain, the number of its own sites and its ghosts.
  [[nodiscard]] const std::vector<Index>& sizes() const { return graph_->sizes; }
  [[nodiscard]] Index ownCount(int local) const { return cloud_.tree(local).sites.size(); }
  [[nodiscard]] const Site<Real>* sitesOn(int local) const
  {
    return subdomains()[local].address(sites_.empty() ? cloud_.tree(local).sites : sites_[local]);
  }

  /// Warnings about the input, which are the same on all ranks.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// The number of points on all ranks that have this in place of a site.
  [[nodiscard]] Index countPoints(Local kind) const;

  /// A value for each own site and ghost.
  template <class T>
  [[nodiscard]] PerSubdomain<T> allocate() const
  {
    return subdomains().template allocate<T>(sizes());
  }

  /// Gives the ghosts their owners' values.
  template <class T>
  void exchange(const PerSubdomain<T>& values)
  {
    if (subdomains().total() > 1)
    {
      halo().exchange(values);
    }
  }

  /// Launches `kernelOn(local, neighborhoods)` for the rows of all sites. A site near another
  /// subdomain comes twice, first with an empty row.
  template <class KernelOn>
  void forEachRow(int neighbors, const KernelOn& kernelOn) const
  {
    for (int local = 0; local < subdomains().size(); ++local)
    {
      Partition& partition = subdomains()[local];
      for (const SlicedEllpack* const rows : { &graph_->inner[local], &graph_->border[local] })
      {
        launch(partition, rows->count,
          kernelOn(
            local, Neighborhoods<Real>{ rows->viewOn(partition), sitesOn(local), neighbors }));
      }
    }
  }

  /// Launches `kernelOn(local)` for all own sites.
  template <class KernelOn>
  void forEachSite(const KernelOn& kernelOn) const
  {
    for (int local = 0; local < subdomains().size(); ++local)
    {
      launch(subdomains()[local], ownCount(local), kernelOn(local));
    }
  }

  /// The same for a reduction, over all ranks.
  template <class KernelOn>
  [[nodiscard]] auto reduceSites(const KernelOn& kernelOn) const
  {
    AllReduce<typename decltype(kernelOn(0))::Value> total(subdomains());
    for (int local = 0; local < subdomains().size(); ++local)
    {
      total.reduce(local, ownCount(local), kernelOn(local));
    }
    return total.read();
  }

  /// The values of the input's points, on the subdomains where those started.
  template <class T>
  [[nodiscard]] PerSubdomain<T> toPoints(
    PerSubdomain<T> bySite, const T& absent, const T& notFinite) const
  {
    PerSubdomain<T> byPoint;
    for (int local = 0; local < subdomains().size(); ++local)
    {
      Partition& partition = subdomains()[local];
      const Buffer<Local>& siteOfPoint = cloud_.tree(local).siteOfPoint;
      byPoint.push_back(partition.allocate<T>(siteOfPoint.size()));
      launch(partition, siteOfPoint.size(),
        SpreadToPoints<T>{ partition.address(bySite[local]), partition.address(siteOfPoint), absent,
          notFinite, partition.address(byPoint.back()) });
    }
    bySite.clear();
    return cloud_.fromOwners(std::move(byPoint));
  }

private:
  void connect(int neighbors, double progress);
  [[nodiscard]] Index countRoundedSites() const;

  spatial::SiteCloud<Real> cloud_;

  /// Each rank's version of the input. Ranks that share scans between callers may differ in which
  /// they pick.
  std::vector<std::uint64_t> versions_;
  Index ownerlessGhosts_ = 0;
  std::optional<spatial::NeighborGraph> graph_;
  int neighbors_ = 0;

  /// The own sites and the ghosts, if there are several subdomains.
  PerSubdomain<Site<Real>> sites_;
};

inline std::vector<PointSource> pointSourcesOf(const std::vector<ScanSource>& sources)
{
  return { sources.begin(), sources.end() };
}

/// What a step costs for each point.
struct StepCost
{
  int neighbors;

  /// The visits of each neighbour, after the search.
  double passes;

  /// The search's fraction of the whole run.
  double searchShare;
};

/// Throws BadInput if the sources are malformed.
Workload workloadOf(const std::vector<ScanSource>& sources, const StepCost& cost);

/// Has the executor call `step(scan)`, which returns warnings that are the same on all ranks.
template <class Step>
Report runStep(Executor& executor, const Execution& execution,
  const std::vector<ScanSource>& sources, const StepCost& cost, const Step& step)
{
  return executor.run(execution, workloadOf(sources, cost),
    [&](Team& team)
    {
      team.warnOnFirstRank(
        withReal(realType(!smoothing::fitInFloats(team, pointSourcesOf(sources))),
          [&](auto zero)
          {
            return step(*Scan<decltype(zero)>::of(
              team, execution, sources, cost.neighbors, cost.searchShare));
          }));
    });
}

} // namespace halvix::cleaning
