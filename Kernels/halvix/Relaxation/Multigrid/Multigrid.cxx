// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/AllReduce.h"
#include "halvix/Relaxation/Multigrid/ErrorMonitor.h"
#include "halvix/Relaxation/Multigrid/Hierarchy.h"
#include "halvix/Relaxation/Steps.h"

namespace halvix::relaxation
{
namespace
{

/// The finest level's matrix, scaled so that no link's weight exceeds 1.
LevelMatrix imageOf(const System& system, double leastResistivity)
{
  Tiling& tiling = system.tiling;
  const std::array<double, 3>& weights = system.job.axisWeights;
  // Corrections are 0 at fixed samples, so around holes most of the halo need not travel.
  LevelMatrix image(2 * system.prescribed.fixedSamples > system.job.whole.samples()
      ? std::make_shared<HaloPlan>(tiling.halo.restrictedTo(system.states, state::free))
      : std::shared_ptr<HaloPlan>(std::shared_ptr<void>(), &tiling.halo));
  image.sizes = tiling.paddedSizes();
  image.codes = tiling.allocate<MortonCode>();
  for (int index = 0; index < tiling.subdomains.size(); ++index)
  {
    const Tile& tile = tiling.tiles[index];
    const std::uint8_t* const states = tiling.subdomains.address(system.states, index);
    image.grids.push_back(system.faces.empty()
        ? GridOperator{ tile, states, system.inputs.reals(system.inputs.resistivity, index),
            { weights[0] * leastResistivity, weights[1] * leastResistivity,
              weights[2] * leastResistivity },
            0 }
        : GridOperator{ tile, states, system.inputs.reals(system.faces, index), { 1, 1, 1 },
            tile.padded.samples() });
    launch(tiling.subdomains[index], tile.padded.samples(),
      FindMortonCodes{ tile.padded, tiling.subdomains.address(image.codes, index) });
  }
  return image;
}

void requireRepresentable(const System& system, double residualNorm, double magnitude)
{
  const Job& job = system.job;
  if (!std::isfinite(residualNorm) ||
    (!job.inDouble() && magnitude > std::numeric_limits<float>::max()))
  {
    throw BadInput(text("The solution", job.ofComponent(system.component),
      " is too large for Field's type. Rescale Field, Source or Conductivity."));
  }
}

/// The maximum principle: without a source, the solution lies within the range of the known values.
void requireWithinGivenValues(const System& system, const Range& values)
{
  const Range& given = system.survey.values;
  const double contrast = contrastOf(system.job, system.survey);
  const double slack = 1e-3 * given.width() + 1e-9 * given.magnitude();
  if (contrast > largestSafeContrast && system.prescribed.sources.magnitude() == 0 &&
    (values.low < given.low - slack || values.high > given.high + slack))
  {
    throw BadInput(text("Conductivity over the spacing squared varies by a factor of ", contrast,
      ", and the solver has lost the value of a region that insulators enclose. ",
      waysToLowerContrast));
  }
}

} // namespace

Solution<double> solveByMultigrid(System& system, double progress)
{
  const Job& job = system.job;
  const Subdomains& subdomains = system.tiling.subdomains;
  const double leastResistivity = system.leastResistivity();

  subdomains.team().beginPhase("coarsen");
  PerSubdomain<double> values = system.pinnedGuess();
  LevelMatrix image = imageOf(system, leastResistivity);
  const std::vector<GridOperator> grids = image.grids;
  const bool isSplit =
    !subdomains.ranks().alone() || subdomains.total() > 1 || job.periodic != std::array<bool, 3>{};
  Hierarchy hierarchy(std::move(image), job.dimensions, isSplit);

  subdomains.team().beginPhase("cycles");
  IterationProgress iterationProgress(subdomains.team(), job.parameters, progress);
  ErrorMonitor monitor(job.parameters);
  AllReduce<ResidualStats> total(subdomains);
  const auto findResidual = [&](double unit)
  {
    for (int tile = 0; tile < subdomains.size(); ++tile)
    {
      total.reduce(tile, values[tile].size(),
        FindResidual{ grids[tile], system.sourceOn(tile), job.stepSquared * leastResistivity, unit,
          subdomains.address(values, tile), hierarchy.residualsOn(tile) });
    }
    ResidualStats stats = total.read();
    stats.values.merge(system.prescribed.values);
    return stats;
  };
  for (double unit = system.unitFor(system.survey.values.magnitude());;
       ++monitor.convergence.iterations)
  {
    ResidualStats stats = findResidual(unit);
    const double magnitude = stats.values.magnitude();
    // Rescale if the values have shrunk far below a poor first guess, or squares would underflow.
    if (system.unitFor(magnitude) > 1e20 * unit)
    {
      unit = system.unitFor(magnitude);
      stats = findResidual(unit);
    }
    const double residualNorm = std::sqrt(stats.squaredChanges) / unit;
    const bool stops = monitor.shouldStop(residualNorm, stats.values);
    requireRepresentable(system, residualNorm, stops ? magnitude : 0);
    if (stops)
    {
      requireWithinGivenValues(system, stats.values);
      system.restoreMeans(values, magnitude);
      return { std::move(values), monitor.convergence, monitor.reason };
    }
    iterationProgress.report(monitor.convergence);
    monitor.noteCorrection(hierarchy.step(values, 1 / unit) / unit);
  }
}

} // namespace halvix::relaxation
