// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Cleaning/Scan.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Smoothing/Review.h"

namespace halvix::cleaning
{

/// The rates are those of docs/performance.md, rounded.
Workload workloadOf(const std::vector<ScanSource>& sources, const StepCost& cost)
{
  smoothing::validate(pointSourcesOf(sources));
  for (const ScanSource& source : sources)
  {
    if (const ArrayView& flags = source.ghostFlags;
        flags && (flags.size != source.count() || flags.type != ScalarType::UInt8))
    {
      throw BadInput(text("There are ", flags.size, " ghost flags for ", source.count(),
        " points. Give one unsigned byte for each point."));
    }
  }
  const Index count = smoothing::sourceStartsOf(pointSourcesOf(sources)).back();
  const auto points = static_cast<double>(count);
  const double searches = points * (cost.neighbors + 10);
  const double visits = points * cost.neighbors * cost.passes;
  Workload workload{ { (searches * 75e-9 + visits * 8e-9) / hostThreads(),
                       2e-3 + searches * 0.1e-9 + visits * 0.02e-9, points * 1e-9 },
    std::max<Index>(count, 1), 3e-3, points * (100 + 3 * cost.neighbors),
    cost.passes * secondsOfExchange(256 * std::sqrt(points)) };
  for (const ScanSource& source : sources)
  {
    workload.noteInputs({ source.positions, source.pinned, source.ghostFlags });
  }
  return workload;
}

template <class Real>
Scan<Real>::Scan(spatial::SiteCloud<Real> cloud, std::vector<std::uint64_t> versions)
  : cloud_(std::move(cloud))
  , versions_(std::move(versions))
  , ownerlessGhosts_(countPoints(spatial::ownerlessGhost))
{
}

template <class Real>
std::shared_ptr<Scan<Real>> Scan<Real>::of(Team& team, const Execution& execution,
  const std::vector<ScanSource>& sources, int neighbors, double progress)
{
  const std::vector<std::uint64_t> versions = team.ranks().allGather(execution.inputVersion);
  auto scan = team.reuseOrBuild<Scan>([&](const Scan& old) { return old.versions_ == versions; },
    [&]
    {
      return std::make_shared<Scan>(smoothing::sortPoints<Real>(team, pointSourcesOf(sources),
                                      mapped(sources, &ScanSource::ghostFlags)),
        versions);
    });
  if (team.ranks().any(scan->neighbors_ < neighbors))
  {
    // An abort must not leave a graph half done.
    team.forgetAll();
    scan->connect(neighbors, progress);
    team.keep(scan);
  }
  return scan;
}

template <class Real>
void Scan<Real>::connect(int neighbors, double progress)
{
  graph_.reset();
  sites_.clear();
  // Checks for the least memory that the graph takes, so that no search is made in vain.
  const auto bytesOn = [&](int local)
  {
    return ownCount(local) * std::min<Index>(neighbors, cloud_.siteCount()) *
      bytesOf<EllpackSlice::Narrow>;
  };
  requireRoom(subdomains(), tabulated(subdomains().size(), bytesOn), smoothing::waysToFit);
  graph_.emplace(spatial::connect(cloud_, neighbors, spatial::KeepNearest{}, progress));
  neighbors_ = neighbors;
  if (!graph_->halo)
  {
    graph_->halo.emplace(subdomains(), std::vector<Routes>(1));
    return;
  }
  sites_ = allocate<Site<Real>>();
  for (int local = 0; local < subdomains().size(); ++local)
  {
    subdomains()[local].copyInto(sites_[local], cloud_.tree(local).sites);
  }
  exchange(sites_);
}

template <class Real>
Index Scan<Real>::countPoints(Local kind) const
{
  if (subdomains().ranks().all(cloud_.allAreFinite()))
  {
    return 0;
  }
  AllReduce<Count> total(subdomains());
  for (int local = 0; local < subdomains().size(); ++local)
  {
    const Buffer<Local>& siteOfPoint = cloud_.tree(local).siteOfPoint;
    total.reduce(
      local, siteOfPoint.size(), CountEqual{ subdomains()[local].address(siteOfPoint), kind });
  }
  return total.read().value;
}

template <class Real>
Index Scan<Real>::countRoundedSites() const
{
  if (longestSideOf(cloud_.bounds()) >= magnitudeOf(cloud_.bounds()))
  {
    return 0;
  }
  const auto flags = allocate<Local>();
  forEachRow(4,
    [&](int local, const Neighborhoods<Real>& around) {
      return FlagRounded<Real>{ around, subdomains().address(flags, local) };
    });
  return reduceSites(
    [&](int local) {
      return CountEqual{ subdomains().address(flags, local), 1 };
    })
    .value;
}

template <class Real>
std::vector<std::string> Scan<Real>::warnings() const
{
  std::vector<std::string> warnings;
  const Box bounds = cloud_.bounds();
  if (const double width = smoothing::widthInXy(bounds);
      width > 0 && smoothing::mayBeInDegrees(bounds) && sideOf(bounds, 2) > 100 * width)
  {
    warnings.push_back(text("The cloud spans ", width, " in X and Y, against ", sideOf(bounds, 2),
      " in Z, so neighbours are chosen by height alone. If X and Y are degrees, project them "
      "first, "
      "or scale them to the unit of Z with Transform."));
  }
  if (2 * countRoundedSites() > cloud_.siteCount())
  {
    warnings.push_back(text("The coordinates reach ", magnitudeOf(bounds), ", where ",
      sizeof(Real) == 4 ? "floats" : "doubles",
      " are about as coarse as the points' spacing, so the shape is lost to rounding. Read the "
      "scan "
      "in double precision, or export it nearer to the origin."));
  }
  if (ownerlessGhosts_ > 0)
  {
    warnings.push_back(text(ownerlessGhosts_,
      " ghost points have no owner at their position, and so get no result. If they are periodic "
      "images, apply this filter before the ghosts are made."));
  }
  return warnings;
}

template class Scan<float>;
template class Scan<double>;

} // namespace halvix::cleaning
