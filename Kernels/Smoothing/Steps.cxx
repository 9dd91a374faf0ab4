#include "halvix/Smoothing/Steps.h"

#include "halvix/Smoothing/Review.h"
#include "halvix/Smoothing/StepKernels.h"

#include <numeric>

namespace halvix::smoothing
{
namespace
{

using neighbors::Graph;
using neighbors::SiteCloud;

/// Far from zero, floats are too coarse for small steps. Subtracting this is exact, since it is
/// within a factor of two of every coordinate.
template <class Real>
Point<Real> originOf(const neighbors::Box& bounds)
{
  const auto between = [](double lower, double upper)
  {
    const bool isFar = upper <= 2 * lower || lower >= 2 * upper;
    return static_cast<Real>(isFar && lower <= upper ? lower / 2 + upper / 2 : 0);
  };
  return { between(bounds.lower.x, bounds.upper.x), between(bounds.lower.y, bounds.upper.y),
    between(bounds.lower.z, bounds.upper.z) };
}

template <class Real>
class Stepper
{
public:
  Stepper(const SiteCloud<Real>& cloud, Graph& graph, Spread<std::uint8_t> pinned)
    : cloud_(cloud)
    , pieces_(cloud.pieces())
    , graph_(graph)
    , origin_(originOf<Real>(cloud.bounds()))
    , scale_(static_cast<Real>(
        std::min<double>(1 / cloud.bounds().longestSide(), std::numeric_limits<Real>::max())))
  {
    pinned = pinned.empty() ? std::move(pinned) : cloud.toOwners(std::move(pinned));
    from_ = pieces_.allocate<Site<Real>>(graph.sizes);
    for (int local = 0; local < pieces_.size(); ++local)
    {
      Partition& partition = pieces_[local];
      const neighbors::SiteTree<Real>& tree = cloud.tree(local);
      const std::uint8_t* const flags = pieces_.address(pinned, local);
      const auto bits =
        partition.allocateZeros<std::uint32_t>(flags ? divideUp(tree.sites.size(), 32) : 0);
      launch(partition, bits ? tree.siteOfPoint.size() : 0,
        PinSites{ flags, partition.address(tree.siteOfPoint), partition.address(bits) });
      launch(partition, tree.sites.size(),
        StartSites<Real>{ partition.address(tree.sites), partition.address(bits), origin_,
          pieces_.address(from_, local) });
    }
    to_ = pieces_.allocate<Site<Real>>(graph.sizes);
  }

  ~Stepper()
  {
    // After an error the halo's copies may still be under way.
    if (!to_.empty())
    {
      pieces_.drain();
    }
  }

  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  template <Weight kind>
  void step(double factor)
  {
    const auto move = [&](const std::vector<neighbors::Rows>& rows)
    {
      for (int local = 0; local < pieces_.size(); ++local)
      {
        launch(pieces_[local], rows[local].count,
          Step<Real, kind>{ rows[local].viewOn(pieces_[local]), pieces_.address(from_, local),
            pieces_.address(to_, local), static_cast<Real>(factor), scale_ });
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

  /// Waits for the steps before the last call, so that the devices never have much queued up.
  void keepPace()
  {
    marks_.resize(pieces_.size());
    for (int local = 0; local < pieces_.size(); ++local)
    {
      if (const Event last = std::exchange(marks_[local], pieces_[local].record(Lane::Compute)))
      {
        pieces_[local].finish(last);
      }
    }
  }

  std::vector<std::string> review(const SmoothingParameters& parameters)
  {
    for (int local = 0; local < pieces_.size(); ++local)
    {
      const Buffer<Site<Real>>& sites = cloud_.tree(local).sites;
      launch(pieces_[local], sites.size(),
        StartSites<Real>{
          pieces_[local].address(sites), nullptr, origin_, pieces_.address(to_, local) });
    }
    return smoothing::review(cloud_, graph_, to_, from_, parameters);
  }

  Spread<Point<Real>> finish()
  {
    to_.clear();
    Spread<Point<Real>> points;
    for (int local = 0; local < pieces_.size(); ++local)
    {
      Partition& partition = pieces_[local];
      const Buffer<Local>& siteOfPoint = cloud_.tree(local).siteOfPoint;
      points.push_back(partition.allocate<Point<Real>>(siteOfPoint.size()));
      launch(partition, siteOfPoint.size(),
        ReadPoints<Real>{ pieces_.address(from_, local), partition.address(siteOfPoint), origin_,
          pieces_.address(points, local) });
    }
    from_.clear();
    pieces_.finish(Lane::Compute);
    return cloud_.fromOwners(std::move(points));
  }

private:
  const SiteCloud<Real>& cloud_;
  const Pieces& pieces_;
  Graph& graph_;
  Point<Real> origin_;
  Real scale_;
  Spread<Site<Real>> from_;
  Spread<Site<Real>> to_;
  std::vector<Event> marks_;
};

} // namespace

template <class Real>
Spread<Point<Real>> takeSteps(const SiteCloud<Real>& cloud, Graph& graph,
  Spread<std::uint8_t> pinned, const SmoothingParameters& parameters, double progress,
  std::vector<std::string>& warnings)
{
  Stepper<Real> stepper(cloud, graph, std::move(pinned));
  const Index sites = std::accumulate(graph.sizes.begin(), graph.sizes.end(), Index{ 1 });
  const Index iterationsQueued = divideUp(64 * MiB, sites);
  for (int iteration = 1; iteration <= parameters.iterations; ++iteration)
  {
    if (parameters.weights == SmoothingWeights::Gaussian)
    {
      stepper.template step<Weight::Gaussian>(parameters.lambda);
      stepper.template step<Weight::Gaussian>(parameters.mu);
    }
    else
    {
      stepper.template step<Weight::Even>(parameters.lambda);
      stepper.template step<Weight::Inverse>(parameters.mu);
    }
    if (iteration % iterationsQueued == 0)
    {
      stepper.keepPace();
    }
    cloud.pieces().team().progress().advance(progress / parameters.iterations);
  }
  warnings = stepper.review(parameters);
  return stepper.finish();
}

template Spread<Point<float>> takeSteps(const SiteCloud<float>&, Graph&, Spread<std::uint8_t>,
  const SmoothingParameters&, double, std::vector<std::string>&);
template Spread<Point<double>> takeSteps(const SiteCloud<double>&, Graph&, Spread<std::uint8_t>,
  const SmoothingParameters&, double, std::vector<std::string>&);

} // namespace halvix::smoothing
