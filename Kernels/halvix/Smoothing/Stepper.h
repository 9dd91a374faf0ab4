// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/AllReduce.h"
#include "halvix/Comm/Replay.h"
#include "halvix/Smoothing/PointSmoother.h"
#include "halvix/Smoothing/Review.h"
#include "halvix/Smoothing/StepKernels.h"
#include "halvix/Spatial/NeighborGraph.h"

#include <numeric>

namespace halvix::smoothing
{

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

/// Moves a cloud's sites along its graph. All ranks make the same calls.
template <class Real>
class Stepper
{
public:
  /// `pinned` has a byte for each point, or is empty on all ranks.
  Stepper(const spatial::SiteCloud<Real>& cloud, spatial::NeighborGraph& graph,
    PerSubdomain<std::uint8_t> pinned)
    : cloud_(cloud)
    , subdomains_(cloud.subdomains())
    , graph_(graph)
    , origin_(originOf<Real>(cloud.bounds()))
    , scale_(std::min<double>(1 / longestSideOf(cloud.bounds()), std::numeric_limits<Real>::max()))
  {
    pinned = cloud.toOwners(std::move(pinned));
    from_ = subdomains_.allocate<Site<Real>>(graph.sizes);
    copyStarts(from_);
    for (int local = 0; local < static_cast<int>(pinned.size()); ++local)
    {
      const Buffer<Local>& siteOfPoint = cloud.tree(local).siteOfPoint;
      launch(subdomains_[local], siteOfPoint.size(),
        PinSites<Real>{ subdomains_.address(pinned, local), subdomains_[local].address(siteOfPoint),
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

  /// Compares where the sites are with where they started. All ranks get the same result.
  Review review(const SmoothingParameters& parameters)
  {
    const auto limit = static_cast<float>(parameters.maximumDisplacement > 0
        ? std::min(parameters.maximumDisplacement * scale_, 1e9)
        : 1e9);
    const auto sideways = static_cast<float>(0.03 * widthInXy(cloud_.bounds()) * scale_);
    const PerSubdomain<Motion> motions = subdomains_.allocate<Motion>(graph_.sizes);
    // On leaving the scope, even by an exception, waits for halo copies that still use the buffers.
    const std::shared_ptr<void> drain(nullptr, [&](void* /*unused*/) { subdomains_.drain(); });
    const auto exchange = [&](const auto& values)
    {
      if (graph_.halo)
      {
        graph_.halo->exchange(values);
      }
    };
    const auto forEachRow = [&](const auto& kernelFor)
    {
      for (int local = 0; local < subdomains_.size(); ++local)
      {
        for (const SlicedEllpack* const rows : { &graph_.inner[local], &graph_.border[local] })
        {
          launch(
            subdomains_[local], rows->count, kernelFor(rows->viewOn(subdomains_[local]), local));
        }
      }
      exchange(motions);
    };
    // The steps have left their result in `from_`, so `to_` is free for the starts.
    copyStarts(to_);
    exchange(to_);
    exchange(from_);
    forEachRow(
      [&](const EllpackView& rows, int local)
      {
        return FindMotions<Real>{ rows, subdomains_.address(to_, local),
          subdomains_.address(from_, local), static_cast<Real>(scale_), limit, sideways,
          subdomains_.address(motions, local) };
      });
    forEachRow(
      [&](const EllpackView& rows, int local) {
        return FindCollapsed{ rows, subdomains_.address(motions, local) };
      });
    AllReduce<Review> total(subdomains_);
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      const SlicedEllpack& inner = graph_.inner[local];
      const SlicedEllpack& border = graph_.border[local];
      total.reduce(local, inner.count + border.count,
        ReviewMotions{ inner.viewOn(subdomains_[local]), border.viewOn(subdomains_[local]),
          inner.count, subdomains_.address(motions, local) });
    }
    return total.read();
  }

  /// Returns the smoothed points, on the subdomains where they started.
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
  void copyStarts(const PerSubdomain<Site<Real>>& to) const
  {
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      const Buffer<Site<Real>>& sites = cloud_.tree(local).sites;
      launch(subdomains_[local], sites.size(),
        StartSites<Real>{
          subdomains_[local].address(sites), origin_, subdomains_.address(to, local) });
    }
  }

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
            static_cast<Real>(factor), static_cast<Real>(scale_) });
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

  const spatial::SiteCloud<Real>& cloud_;
  const Subdomains& subdomains_;
  spatial::NeighborGraph& graph_;
  Triple<Real> origin_;
  double scale_;
  PerSubdomain<Site<Real>> from_;
  PerSubdomain<Site<Real>> to_;
  std::vector<Event> events_;
};

} // namespace halvix::smoothing
