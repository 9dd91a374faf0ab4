// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Cleaning/Orientation.h"

#include "halvix/Smoothing/Cleaning/OrientationKernels.h"

namespace halvix::cleaning
{
namespace
{

SurfaceFrame frameOf(const SurfaceScale& scale)
{
  const auto sites = static_cast<double>(std::max<Index>(scale.sites, 1));
  const double radius =
    std::exp2(std::max(static_cast<double>(scale.sumOfExponents) / sites, -900.0));
  return { scale.point(), 1 / radius, 1 / (radius * std::sqrt(sites)) };
}

/// The normals of a closed surface sum to nothing, and the flux through it is three times its
/// volume.
bool mustTurn(const SurfaceSums& sums)
{
  const Vector normal{ static_cast<double>(sums.normal[0]), static_cast<double>(sums.normal[1]),
    static_cast<double>(sums.normal[2]) };
  const double length = std::sqrt(squaredLength(normal));
  const double openness = length / static_cast<double>(sums.area + 1);
  const double fullness =
    static_cast<double>(std::abs(sums.flux)) / static_cast<double>(sums.distance + 1);
  // A street between high houses is nearly closed, but opens upwards.
  if (openness < 0.25 && fullness > 2 * openness &&
    std::abs(normal.z) < 0.1 * static_cast<double>(sums.area))
  {
    return sums.flux < 0;
  }
  // An upright wall has no upper side, so it faces along x, or else along y.
  const auto leans = [&](double part) { return std::abs(part) > 0.01 * length; };
  return (leans(normal.z) ? normal.z : leans(normal.x) ? normal.x : normal.y) < 0;
}

} // namespace

template <class Real>
void orientConsistently(Scan<Real>& scan, int neighbors,
  const PerSubdomain<WeightedNormal>& weighted, const PerSubdomain<Real>& radii,
  const PerSubdomain<Triple<Real>>& normals)
{
  const Subdomains& subdomains = scan.subdomains();
  subdomains.team().beginPhase("spanning tree");
  const Spanned spanned = spanSurfaces(scan, neighbors, weighted);

  subdomains.team().beginPhase("sides");
  const Components surfaces(scan.halo(), scan.sizes(),
    [&](int local, const UnionFind& sets)
    {
      launch(subdomains[local], scan.sizes()[local],
        AdoptRoots{ subdomains.address(spanned.labels, local), sets });
    });
  const auto ownOn = [&](int local) -> OrientedSites<Real>
  {
    return { scan.sitesOn(local), subdomains.address(weighted, local),
      subdomains.address(radii, local), subdomains.address(spanned.turns, local),
      scan.ownCount(local) };
  };
  const auto scales =
    surfaces.totals([&](int local) { return MeasureScale<Real>{ ownOn(local) }; });
  const auto frames = surfaces.tabulate([&](Index part) { return frameOf(scales[part]); });
  const auto sums = surfaces.totals(
    [&](int local) {
      return IntegrateSurface<Real>{ ownOn(local), subdomains.address(frames, local) };
    });
  const auto turns =
    surfaces.tabulate([&](Index part) -> std::uint8_t { return mustTurn(sums[part]); });
  scan.forEachSite(
    [&](int local)
    {
      return TurnNormals<Real>{ subdomains.address(spanned.turns, local), surfaces.labelsOn(local),
        subdomains.address(turns, local), subdomains.address(normals, local) };
    });
}

template void orientConsistently(Scan<float>&, int, const PerSubdomain<WeightedNormal>&,
  const PerSubdomain<float>&, const PerSubdomain<Triple<float>>&);
template void orientConsistently(Scan<double>&, int, const PerSubdomain<WeightedNormal>&,
  const PerSubdomain<double>&, const PerSubdomain<Vector>&);

} // namespace halvix::cleaning
