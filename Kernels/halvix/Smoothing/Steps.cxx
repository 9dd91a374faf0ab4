// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Steps.h"

#include "halvix/Comm/Replay.h"
#include "halvix/Smoothing/Review.h"
#include "halvix/Smoothing/StepKernels.h"

#include <numeric>

namespace halvix::smoothing
{
namespace
{

using spatial::NeighborGraph;
using spatial::SiteCloud;

/// Far from zero, floats are too coarse for small steps, so smoothing subtracts this origin. That
/// is exact, since on each axis the origin is 0 or within a factor of two of every coordinate.
template <class Real>
Triple<Real> originOf(const Box& bounds)
{
  const auto between = [](double lower, double upper)
  {
    const bool isFar = upper <= 2 * lower || lower >= 2 * upper;
    return static_cast<Real>(isFar && lower <= upper ? lower / 2 + upper / 2 : 0);
  };
  return { between(bounds.low[0], bounds.high[0]), between(bounds.low[1], bounds.high[1]),
    between(bounds.low[2], bounds.high[2]) };
}

template <class Real>
class Stepper
{
public:
  Stepper(const SiteCloud<Real>& cloud, NeighborGraph& graph, PerSubdomain<std::uint8_t> pinned)
    : cloud_(cloud)
    , subdomains_(cloud.subdomains())
    , graph_(graph)
    , origin_(originOf<Real>(cloud.bounds()))
    , scale_(static_cast<Real>(
        std::min<double>(1 / longestSideOf(cloud.bounds()), std::numeric_limits<Real>::max())))
  {
    pinned = pinned.empty() ? std::move(pinned) : cloud.toOwners(std::move(pinned));
    from_ = subdomains_.allocate<Site<Real>>(graph.sizes);
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      Partition& partition = subdomains_[local];
      const spatial::SiteTree<Real>& tree = cloud.tree(local);
      const std::uint8_t* const flags = subdomains_.address(pinned, local);
      const auto bits =
        partition.allocateZeros<std::uint32_t>(flags ? divideUp(tree.sites.size(), 32) : 0);
      launch(partition, bits ? tree.siteOfPoint.size() : 0,
        PinSites{ flags, partition.address(tree.siteOfPoint), partition.address(bits) });
      launch(partition, tree.sites.size(),
        StartSites<Real>{ partition.address(tree.sites), partition.address(bits), origin_,
          subdomains_.address(from_, local) });
    }
    to_ = subdomains_.allocate<Site<Real>>(graph.sizes);
  }

  ~Stepper()
  {
    // After an error the halo's copies may still be under way.
    if (!to_.empty())
    {
      subdomains_.drain();
    }
  }

  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  void iterate(const SmoothingParameters& parameters, double progress)
  {
    const Index sites = std::accumulate(graph_.sizes.begin(), graph_.sizes.end(), Index{ 1 });
    const Index iterationsQueued =
      subdomains_.team().onHost() ? 1 : std::min<Index>(divideUp(64 * MiB, sites), 256);
    Replay repeat(subdomains_,
      [&]
      {
        if (parameters.weights == SmoothingWeights::Gaussian)
        {
          step<Weight::Gaussian>(parameters.lambda);
          step<Weight::Gaussian>(parameters.mu);
        }
        else
        {
          step<Weight::Even>(parameters.lambda);
          step<Weight::Inverse>(parameters.mu);
        }
      });
    for (Index done = 0; done < parameters.iterations; done += iterationsQueued)
    {
      const Index count = std::min(iterationsQueued, parameters.iterations - done);
      repeat(count);
      throttle();
      subdomains_.team().progress().advance(
        progress * static_cast<double>(count) / parameters.iterations);
    }
  }

  std::vector<std::string> review(const SmoothingParameters& parameters)
  {
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      const Buffer<Site<Real>>& sites = cloud_.tree(local).sites;
      launch(subdomains_[local], sites.size(),
        StartSites<Real>{
          subdomains_[local].address(sites), nullptr, origin_, subdomains_.address(to_, local) });
    }
    return smoothing::review(cloud_, graph_, to_, from_, parameters);
  }

  PerSubdomain<Triple<Real>> finish()
  {
    to_.clear();
    PerSubdomain<Triple<Real>> points;
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      Partition& partition = subdomains_[local];
      const Buffer<Local>& siteOfPoint = cloud_.tree(local).siteOfPoint;
      points.push_back(partition.allocate<Triple<Real>>(siteOfPoint.size()));
      launch(partition, siteOfPoint.size(),
        ReadPoints<Real>{ subdomains_.address(from_, local), partition.address(siteOfPoint),
          origin_, subdomains_.address(points, local) });
    }
    from_.clear();
    subdomains_.finish(Stream::Compute);
    return cloud_.fromOwners(std::move(points));
  }

private:
  template <Weight kind>
  void step(double factor)
  {
    const auto move = [&](const std::vector<SlicedEllpack>& rows)
    {
      for (int local = 0; local < subdomains_.size(); ++local)
      {
        launch(subdomains_[local], rows[local].count,
          Step<Real, kind>{ rows[local].viewOn(subdomains_[local]),
            subdomains_.address(from_, local), subdomains_.address(to_, local),
            static_cast<Real>(factor), scale_ });
      }
    };
    if (graph_.halo)
    {
      graph_.halo->start(from_);
    }
    move(graph_.inner);
    if (graph_.halo)
    {
      graph_.halo->finish(from_);
      move(graph_.border);
    }
    std::swap(from_, to_);
  }

  /// Waits for the steps queued before the previous call, which bounds the devices' queues.
  void throttle()
  {
    events_.resize(subdomains_.size());
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      if (const Event last =
            std::exchange(events_[local], subdomains_[local].record(Stream::Compute)))
      {
        subdomains_[local].finish(last);
      }
    }
  }

  const SiteCloud<Real>& cloud_;
  const Subdomains& subdomains_;
  NeighborGraph& graph_;
  Triple<Real> origin_;
  Real scale_;
  PerSubdomain<Site<Real>> from_;
  PerSubdomain<Site<Real>> to_;
  std::vector<Event> events_;
};

} // namespace

template <class Real>
PerSubdomain<Triple<Real>> takeSteps(const SiteCloud<Real>& cloud, NeighborGraph& graph,
  PerSubdomain<std::uint8_t> pinned, const SmoothingParameters& parameters, double progress,
  std::vector<std::string>& warnings)
{
  Stepper<Real> stepper(cloud, graph, std::move(pinned));
  stepper.iterate(parameters, progress);
  warnings = stepper.review(parameters);
  return stepper.finish();
}

template PerSubdomain<Triple<float>> takeSteps(const SiteCloud<float>&, NeighborGraph&,
  PerSubdomain<std::uint8_t>, const SmoothingParameters&, double, std::vector<std::string>&);
template PerSubdomain<Triple<double>> takeSteps(const SiteCloud<double>&, NeighborGraph&,
  PerSubdomain<std::uint8_t>, const SmoothingParameters&, double, std::vector<std::string>&);

} // namespace halvix::smoothing
