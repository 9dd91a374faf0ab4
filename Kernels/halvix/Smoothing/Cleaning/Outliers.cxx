// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Core/Choices.h"
#include "halvix/Smoothing/Cleaning/OutlierKernels.h"
#include "halvix/Smoothing/Cleaning/Scan.h"

namespace halvix
{
namespace cleaning
{
namespace
{

template <class Real>
double thresholdOf(const Scan<Real>& scan, const PerSubdomain<Real>& means, double deviations)
{
  const auto sum = [&](double centre, bool squares)
  {
    return scan.reduceSites(
      [&](int local)
      {
        return SumDeviations<Real>{ scan.sitesOn(local), scan.subdomains().address(means, local),
          centre, squares };
      });
  };
  const auto plain = sum(0, false);
  const auto points = static_cast<double>(plain.points);
  const double mean = plain.sum.value() / std::max(points, 1.0);
  const double deviation = std::sqrt(sum(mean, true).sum.value() / std::max(points - 1, 1.0));
  // Distances that are equal but for rounding, as on a ring, make no outliers.
  const double rounding =
    std::numeric_limits<Real>::epsilon() * (magnitudeOf(scan.cloud().bounds()) + 8 * mean);
  return mean + std::max(deviations * deviation, rounding);
}

template <class Real>
void findOutliersIn(Scan<Real>& scan, const OutlierParameters& parameters, OutlierResult& result)
{
  const Subdomains& subdomains = scan.subdomains();
  subdomains.team().beginPhase("outliers");
  PerSubdomain<Real> means = scan.template allocate<Real>();
  scan.forEachRow(parameters.neighbors,
    [&](int local, const Neighborhoods<Real>& around) {
      return FindMeanDistances<Real>{ around, subdomains.address(means, local) };
    });
  result.threshold = thresholdOf(scan, means, parameters.deviations);
  result.count = scan.countPoints(spatial::noSite);
  result.count += scan
                    .reduceSites(
                      [&](int local)
                      {
                        return CountOutliers<Real>{ scan.sitesOn(local),
                          subdomains.address(means, local), result.threshold };
                      })
                    .value;

  subdomains.team().beginPhase("download");
  means = scan.template toPoints<Real>(std::move(means), NAN, INFINITY);
  auto outliers = subdomains.allocate<std::uint8_t>(mapped(means, &Buffer<Real>::size));
  for (int local = 0; local < subdomains.size(); ++local)
  {
    launch(subdomains[local], means[local].size(),
      FlagOutliers<Real>{
        subdomains.address(means, local), result.threshold, subdomains.address(outliers, local) });
  }
  result.outliers = download(subdomains, std::move(outliers), ScalarType::UInt8);
  if (parameters.generateDistances)
  {
    result.meanDistances = download(subdomains, std::move(means), scalarTypeOf<Real>());
  }
  subdomains.team().deliver({ &result.outliers, &result.meanDistances });
}

/// Scanners store a missing return as the origin. Such points are each other's neighbours, so they
/// stay, and they widen the threshold.
template <class Real>
std::vector<std::string> warningsOfPiles(const Scan<Real>& scan, int neighbors)
{
  std::vector<std::string> warnings = scan.warnings();
  const auto [count, at] =
    scan.reduceSites([&](int local) { return FindLargestPile<Real>{ scan.sitesOn(local) }; });
  if (count > std::max(neighbors, 20))
  {
    warnings.push_back(text(count, " points coincide at ", at.x, ", ", at.y, ", ", at.z,
      ", so none of them is an outlier. If that position marks missing returns, remove those "
      "points first, or make them NaN."));
  }
  return warnings;
}

} // namespace
} // namespace cleaning

OutlierResult ScanCleaner::findOutliers(const Execution& execution,
  const std::vector<ScanSource>& sources, const OutlierParameters& parameters)
{
  spatial::requireNeighbors(parameters.neighbors);
  require(parameters.deviations >= 0 && std::isfinite(parameters.deviations), "Deviations",
    parameters.deviations, "0 or more, such as 2");
  OutlierResult result;
  result.report =
    cleaning::runStep(executor(), execution, sources, { parameters.neighbors, 1, 0.85 },
      [&](auto& scan)
      {
        cleaning::findOutliersIn(scan, parameters, result);
        return cleaning::warningsOfPiles(scan, parameters.neighbors);
      });
  return result;
}

} // namespace halvix
