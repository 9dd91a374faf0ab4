// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Core/Choices.h"
#include "halvix/Smoothing/Cleaning/NoiseEstimate.h"
#include "halvix/Smoothing/Cleaning/Scan.h"

namespace halvix
{
namespace cleaning
{
namespace
{

/// The same samples on all ranks, in no particular order.
template <class Real>
std::vector<NoiseSample> sampleNoiseOf(const Scan<Real>& scan)
{
  constexpr Index wanted = 8 * KiB;
  const Subdomains& subdomains = scan.subdomains();
  const Index sites = scan.cloud().siteCount();
  if (sites <= patchNeighbors)
  {
    return {};
  }
  const auto listed = subdomains.allocateZeros<NoiseSample>(tabulated(
    subdomains.size(), [&](int local) { return std::min(scan.ownCount(local), 2 * wanted); }));
  const auto counts = subdomains.allocateZeros<Local>(std::vector<Index>(subdomains.size(), 1));
  scan.forEachRow(patchNeighbors,
    [&](int local, const Neighborhoods<Real>& around)
    {
      return SampleNoise<Real>{ around, static_cast<std::uint32_t>(divideUp(sites, wanted)),
        subdomains.address(listed, local), listed[local].size(),
        subdomains.address(counts, local) };
    });
  const auto samplesOn = [&](int local)
  {
    std::vector<NoiseSample> own = subdomains[local].read(listed[local]);
    own.resize(std::min<Index>(listed[local].size(), subdomains[local].readLast(counts[local])));
    return own;
  };
  return subdomains.ranks().concatenate(joined(tabulated(subdomains.size(), samplesOn)));
}

template <class Real>
PerSubdomain<std::uint32_t> pinnedSitesOf(
  const Scan<Real>& scan, const std::vector<PointSource>& sources)
{
  const Subdomains& subdomains = scan.subdomains();
  auto marks = subdomains.allocateZeros<std::uint32_t>(
    mapped(scan.sizes(), [](Index sites) { return divideUp(sites, marksPerWord); }));
  const auto pinned = scan.cloud().toOwners(
    smoothing::uploadFlags(subdomains, sources, mapped(sources, &PointSource::pinned)));
  for (int local = 0; local < static_cast<int>(pinned.size()); ++local)
  {
    const Buffer<Local>& siteOfPoint = scan.cloud().tree(local).siteOfPoint;
    launch(subdomains[local], siteOfPoint.size(),
      MarkPinned{ subdomains.address(pinned, local), subdomains[local].address(siteOfPoint),
        subdomains.address(marks, local) });
  }
  return marks;
}

template <class Real>
PerSubdomain<Estimate> runRounds(
  Scan<Real>& scan, const DenoisingPlan& plan, const PerSubdomain<std::uint32_t>& pinned)
{
  const Subdomains& subdomains = scan.subdomains();
  auto estimates = subdomains.allocateZeros<Estimate>(scan.sizes());
  const auto patches = scan.template allocate<Patch>();
  for (int number = 0; number < plan.rounds; ++number)
  {
    const auto roundOn = [&](int local, const Neighborhoods<Real>& around) -> Round<Real>
    {
      return { around, static_cast<Real>(1 / plan.noise), number == 0, plan.isThin,
        subdomains.address(estimates, local), subdomains.address(patches, local) };
    };
    scan.forEachRow(patchNeighbors,
      [&](int local, const Neighborhoods<Real>& around)
      { return FitPatches<Real>{ roundOn(local, around) }; });
    scan.exchange(patches);
    scan.forEachRow(patchNeighbors,
      [&](int local, const Neighborhoods<Real>& around)
      {
        return ProjectSites<Real>{ roundOn(local, around), plan.thicknessOfVolume,
          subdomains.address(pinned, local) };
      });
    scan.exchange(estimates);
    // Waiting for each round lets a GPU's run report its progress, and be aborted.
    subdomains.finish(Stream::Compute);
    subdomains.team().progress().advance(0.55 / plan.rounds);
  }
  return estimates;
}

template <class Real>
std::vector<std::string> denoiseScan(Scan<Real>& scan, const std::vector<PointSource>& sources,
  const DenoisingParameters& parameters, DenoisingResult& result)
{
  const Subdomains& subdomains = scan.subdomains();
  Team& team = subdomains.team();
  team.beginPhase("noise");
  const DenoisingPlan plan =
    planDenoising(sampleNoiseOf(scan), scan.cloud().siteCount(), parameters.noise);
  result.noise = plan.noise;

  team.beginPhase("patches");
  PerSubdomain<Estimate> estimates = plan.rounds > 0
    ? runRounds(scan, plan, pinnedSitesOf(scan, sources))
    : PerSubdomain<Estimate>();

  team.beginPhase("download");
  auto positions = scan.template allocate<Triple<Real>>();
  scan.forEachSite(
    [&](int local)
    {
      return MoveSites<Real>{ scan.sitesOn(local), subdomains.address(estimates, local),
        static_cast<Real>(std::min<double>(plan.noise, std::numeric_limits<Real>::max())),
        subdomains.address(positions, local) };
    });
  estimates.clear();
  const bool needsInput = subdomains.ranks().any(!scan.cloud().allAreFinite()) ||
    parameters.maximumDisplacement > 0 || parameters.generateDisplacements;
  const Triple<Real> unplaced{ NAN, NAN, NAN };
  result.sources = smoothing::splitBySource(
    download(subdomains, scan.toPoints(std::move(positions), unplaced, unplaced),
      scalarTypeOf<Real>(), !needsInput),
    sources, team.progress());
  if (needsInput)
  {
    smoothing::compareWithInput(sources,
      { parameters.maximumDisplacement, parameters.generateDisplacements, true }, result.sources,
      team.progress());
  }
  for (SmoothedPoints& own : result.sources)
  {
    team.deliver({ &own.positions, &own.displacements });
  }
  return joined<std::string>({ scan.warnings(), plan.warnings });
}

} // namespace
} // namespace cleaning

DenoisingResult ScanCleaner::denoise(const Execution& execution,
  const std::vector<ScanSource>& sources, const DenoisingParameters& parameters)
{
  require(parameters.noise >= 0 && std::isfinite(parameters.noise), "Noise", parameters.noise,
    "a length, or 0 to estimate it");
  require(parameters.maximumDisplacement >= 0, "MaximumDisplacement",
    parameters.maximumDisplacement, "a distance, or 0 for no limit");
  DenoisingResult result;
  result.report = cleaning::runStep(executor(), execution, sources,
    { cleaning::patchNeighbors, 20, 0.35 },
    [&](auto& scan)
    { return cleaning::denoiseScan(scan, cleaning::pointSourcesOf(sources), parameters, result); });
  return result;
}

} // namespace halvix
