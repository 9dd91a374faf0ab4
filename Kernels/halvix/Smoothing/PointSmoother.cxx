// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/PointSmoother.h"

#include "halvix/Comm/Subdomains.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Runtime/Executor.h"
#include "halvix/Smoothing/EllipticGabriel.h"
#include "halvix/Smoothing/Stepper.h"
#include "halvix/Smoothing/Steps.h"
#include "halvix/Smoothing/Transfers.h"

namespace halvix
{
namespace
{

using namespace smoothing;

/// What is kept between runs.
template <class Real>
struct Prepared
{
  spatial::SiteCloud<Real> cloud;
  std::optional<spatial::NeighborGraph> graph{};
  int neighbors = 0;
  double ellipseRatio = 0;
};

/// The rates are those of docs/performance.md, rounded.
Workload workloadOf(const std::vector<PointSource>& sources, const SmoothingParameters& parameters)
{
  const Index count = sourceStartsOf(sources).back();
  if (parameters.iterations == 0 && !parameters.generateGraph)
  {
    return { { 0, 1, 0 }, 1 };
  }
  const auto points = static_cast<double>(count);
  const double searches = points * (parameters.neighbors + 10);
  const double steps = 2 * points * parameters.iterations;
  return { { (searches * 75e-9 + steps * 32e-9) / hostThreads() +
               std::min(steps * 6e-9, parameters.iterations * 400e-6),
             2e-3 + searches * 0.1e-9 + steps * 0.03e-9 + parameters.iterations * 10e-6,
             points * 1e-9 },
    count, 3e-3, points * 160,
    2.0 * parameters.iterations * secondsOfExchange(64 * std::sqrt(points)) };
}

template <class Real>
void connectSites(Prepared<Real>& prepared, const SmoothingParameters& parameters)
{
  const Subdomains& subdomains = prepared.cloud.subdomains();
  prepared.graph.reset();
  // Checks for the least memory that smoothing will need, so that no search is made in vain.
  const Index siteBytes =
    2 * bytesOf<Site<Real>> + std::min(parameters.neighbors, 2) * bytesOf<Local>;
  const auto bytesOn = [&](int local)
  { return prepared.cloud.tree(local).sites.size() * siteBytes; };
  requireRoom(subdomains, tabulated(subdomains.size(), bytesOn), waysToFit);
  prepared.graph.emplace(spatial::connect(prepared.cloud, parameters.neighbors,
    EllipticGabriel{ parameters.ellipseRatio * parameters.ellipseRatio }, 0.43));
  prepared.neighbors = parameters.neighbors;
  prepared.ellipseRatio = parameters.ellipseRatio;
}

template <class Real>
std::vector<SmoothedPoints> smooth(
  Team& team, const std::vector<PointSource>& sources, const SmoothingParameters& parameters)
{
  const auto prepared =
    team.reuseOrBuild<Prepared<Real>>([](const Prepared<Real>& /*old*/) { return true; },
      [&] {
        return std::make_unique<Prepared<Real>>(Prepared<Real>{ sortPoints<Real>(team, sources) });
      });
  // The graph may change, and an abort must not leave it half done.
  team.forgetAll();
  if (!team.ranks().all(prepared->neighbors == parameters.neighbors &&
        prepared->ellipseRatio == parameters.ellipseRatio))
  {
    connectSites(*prepared, parameters);
  }
  const spatial::SiteCloud<Real>& cloud = prepared->cloud;

  team.beginPhase("steps");
  Stepper<Real> stepper(cloud, *prepared->graph,
    uploadFlags(cloud.subdomains(), sources, mapped(sources, &PointSource::pinned)));
  stepper.iterate(parameters, 0.48);
  // An amplification explains any unusual motion, so its warning replaces the others.
  const std::optional<std::string> amplified = amplificationWarning(parameters);
  team.warnOnFirstRank(
    amplified ? std::vector{ *amplified } : warningsOf(stepper.review(parameters), cloud.bounds()));
  auto points = stepper.finish();
  team.beginPhase("download");
  const bool needsInput =
    !cloud.allAreFinite() || parameters.maximumDisplacement > 0 || parameters.generateDisplacements;
  const bool isFinal = !needsInput && !parameters.generateGraph;
  std::vector<SmoothedPoints> smoothed =
    splitBySource(download(cloud.subdomains(), std::move(points), scalarTypeOf<Real>(), isFinal),
      sources, team.progress());
  if (needsInput)
  {
    compareWithInput(sources, { parameters.maximumDisplacement, parameters.generateDisplacements },
      smoothed, team.progress());
  }
  if (parameters.generateGraph)
  {
    team.beginPhase("lines");
    addLines(cloud, *prepared->graph, sources, smoothed);
  }
  team.keep(prepared);
  return smoothed;
}

std::vector<SmoothedPoints> drive(
  Team& team, const std::vector<PointSource>& sources, const SmoothingParameters& parameters)
{
  if (team.ranks().all(parameters.iterations == 0 && !parameters.generateGraph))
  {
    team.noteInputRead();
    std::vector<SmoothedPoints> copies = copyInput(sources, team.progress());
    if (parameters.generateDisplacements)
    {
      compareWithInput(sources,
        { parameters.maximumDisplacement, parameters.generateDisplacements }, copies,
        team.progress());
    }
    return copies;
  }
  return fitInFloats(team, sources) ? smooth<float>(team, sources, parameters)
                                    : smooth<double>(team, sources, parameters);
}

} // namespace

SmoothingResult PointSmoother::run(const Execution& execution,
  const std::vector<PointSource>& sources, const SmoothingParameters& parameters)
{
  validate(sources);
  validate(parameters);
  SmoothingResult result;
  Workload workload = workloadOf(sources, parameters);
  for (const auto& [positions, pinned] : sources)
  {
    workload.noteInputs({ positions, pinned });
  }
  result.report = executor().run(execution, workload,
    [&](Team& team)
    {
      result.sources = drive(team, sources, parameters);
      for (SmoothedPoints& own : result.sources)
      {
        team.deliver({ &own.positions, &own.displacements, &own.edges, &own.farEnds });
      }
    });
  return result;
}

} // namespace halvix
