// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Steps.h"

#include "halvix/Smoothing/Transfers.h"

namespace halvix::smoothing
{
namespace
{

/// Measures the input itself, since flushing tiny coordinates to 0 can leave the sites no extent.
double exactSpanOf(const std::vector<PointSource>& sources)
{
  Box bounds = emptyBounds();
  for (const PointSource& source : sources)
  {
    const HostView positions(source.positions);
    for (Index first = 0; first < positions.size; first += 3)
    {
      const Vector point{ positions.at(first), positions.at(first + 1), positions.at(first + 2) };
      if (isFinite(point))
      {
        include(bounds, point);
      }
    }
  }
  return longestSideOf(bounds);
}

} // namespace

bool fitInFloats(const Team& team, const std::vector<PointSource>& sources)
{
  const auto fits = [](const PointSource& source)
  { return source.count() == 0 || floatingTypeFor(source.positions.type) == ScalarType::Float32; };
  return team.ranks().all(std::all_of(sources.begin(), sources.end(), fits));
}

template <class Real>
spatial::SiteCloud<Real> sortPoints(
  Team& team, const std::vector<PointSource>& sources, const std::vector<ArrayView>& ghostFlags)
{
  team.beginPhase("upload");
  const Blocks blocks(team, team.size());
  const Subdomains& subdomains = blocks.subdomains();
  const std::vector<Index> starts = subdomainStartsOf(subdomains, sources);
  // This omits the sort, whose size on several ranks is known only after redistribution.
  const auto bytesOn = [&](int local)
  { return (starts[local + 1] - starts[local]) * bytesOf<spatial::Site<Real>> * 3 / 2; };
  requireRoom(subdomains, tabulated(team.size(), bytesOn), waysToFit);
  auto points = upload<Triple<Real>>(
    subdomains, sources, mapped(sources, &PointSource::positions), scalarTypeOf<Real>(), 0.02);
  spatial::SiteCloud<Real> cloud(
    blocks, std::move(points), uploadFlags(subdomains, sources, ghostFlags));
  const double span = longestSideOf(cloud.bounds());
  validateSpan(span > 0 || !ghostFlags.empty() ? span : exactSpanOf(sources));
  team.progress().advance(0.05);
  return cloud;
}

template spatial::SiteCloud<float> sortPoints(
  Team&, const std::vector<PointSource>&, const std::vector<ArrayView>&);
template spatial::SiteCloud<double> sortPoints(
  Team&, const std::vector<PointSource>&, const std::vector<ArrayView>&);

} // namespace halvix::smoothing
