// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Contour.h"

#include "halvix/Contour/Checks.h"
#include "halvix/Contour/GridBlocks.h"
#include "halvix/Contour/Steps.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Runtime/Executor.h"

#include <algorithm>

namespace halvix
{
namespace
{

using contour::Job;
using contour::Layout;

Job prepare(const std::vector<Grid>& grids, const ContourParameters& parameters)
{
  contour::requireFinite(parameters.isovalues);
  Job job{ parameters, {} };
  job.layouts.reserve(grids.size());
  for (const Grid& grid : grids)
  {
    job.groups += job.layouts.emplace_back(grid, parameters).lattice.groups();
    if (parameters.globalIds)
    {
      globalIdCount(grid, job.levels());
    }
  }
  return job;
}

/// Estimates the run's cost on each backend, with rounded rates from docs/performance.md.
Workload workloadOf(const Job& job)
{
  const auto threads = static_cast<double>(hostThreads());
  const auto levels = static_cast<double>(job.levels());
  Workload workload{ { 100e-6, 300e-6, 0 }, 0 };
  for (const Layout& layout : job.layouts)
  {
    const contour::Lattice& lattice = layout.lattice;
    workload.noteInputs({ layout.grid.values, layout.points });
    const auto samples = static_cast<double>(lattice.samples);
    const double read = samples * static_cast<double>(sizeOf(layout.grid.values.type));
    const double vertices = 5 * std::pow(samples, 1 - 1.0 / lattice.dimensions());
    workload.cost.onCpu +=
      levels * (read / std::min(4e9 * threads, 100e9) + vertices * 270e-9 / threads);
    workload.cost.onGpu += levels * (read / 2.5e12 + vertices * 1e-9 + 10e-6);
    const double inputBytes = samples * static_cast<double>(layout.inputBytesPerSample());
    workload.cost.upload += inputBytes / 45e9;
    workload.deviceBytes += inputBytes + samples / 4;
    workload.mostPartitions += divideUp(lattice.groups(), lattice.reach());
  }
  return workload;
}

std::vector<Surface> drive(Team& team, const Job& job)
{
  std::optional<contour::Plan> plan =
    team.keepsData() ? std::nullopt : std::optional(makePlan(team, job));
  std::vector<Surface> surfaces = plan && plan->isStreamed
    ? contourStreamed(team, job, *plan)
    : contourResident(team, job, std::move(plan));
  for (Surface& surface : surfaces)
  {
    team.deliver(contour::emittedArrays(surface));
    team.deliver({ &surface.offsets, &surface.scalars, &surface.globalIds });
  }
  return surfaces;
}

/// The solids of the isovalues are nested, so their caps overlap if the second largest has any.
bool capsOverlap(const Job& job)
{
  std::vector<double> isovalues = job.parameters.isovalues;
  if (isovalues.size() < 2)
  {
    return false;
  }
  std::sort(isovalues.begin(), isovalues.end());
  const bool insideOut = job.parameters.insideOut;
  const double second = isovalues[insideOut ? isovalues.size() - 2 : 1];
  Progress progress;
  return std::any_of(job.layouts.begin(), job.layouts.end(),
    [&](const Layout& layout)
    { return contour::Caps(layout, second, insideOut, progress).counts().primitives > 0; });
}

} // namespace

Index globalIdCount(const Grid& grid, Index isovalues)
{
  Index count = 4 * isovalues;
  for (const Index size : grid.whole.value_or(grid.extent).size)
  {
    if (__builtin_mul_overflow(count, size, &count))
    {
      throw BadInput(text("GenerateGlobalIds cannot number ", isovalues,
        " isovalues on a grid this large. Use fewer at a time."));
    }
  }
  return count;
}

ContourResult Contour::run(
  const Execution& execution, const std::vector<Grid>& grids, const ContourParameters& parameters)
{
  const bool joins = parameters.joinBlocks && !grids.empty() && !grids.front().halo;
  Execution settings = execution;
  JoinedBlocks joined;
  if (joins)
  {
    Progress progress;
    const auto blocks = mapped(grids, [](const Grid& grid) { return GridBlock{ grid }; });
    progress.supervise(execution.progress, [&] { joined = joinBlocks(blocks, {}, progress); });
    // The copies end with this run, so no later one may take them for its input.
    settings.inputVersion = 0;
  }
  const Job job = prepare(joins ? joined.grids : grids, parameters);
  ContourResult result;
  result.report = executor().run(
    settings, workloadOf(job), [&](Team& team) { result.surfaces = drive(team, job); });
  std::vector<std::string>& warnings = result.report.warnings;
  warnings.insert(warnings.end(), joined.warnings.begin(), joined.warnings.end());
  if (parameters.avoidSamples && !job.layouts.empty())
  {
    contour::warnOfMerging("grid",
      !std::all_of(
        job.layouts.begin(), job.layouts.end(), std::mem_fn(&Layout::floatsResolveMargins)),
      parameters.closeBorders && capsOverlap(job), warnings);
  }
  return result;
}

} // namespace halvix
