// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Contour.h"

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
  for (const double isovalue : parameters.isovalues)
  {
    if (!std::isfinite(isovalue))
    {
      throw BadInput(text("Isosurfaces holds ", isovalue, ". Give finite values."));
    }
  }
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
  const Job job = prepare(grids, parameters);
  ContourResult result;
  result.report = executor().run(
    execution, workloadOf(job), [&](Team& team) { result.surfaces = drive(team, job); });
  return result;
}

} // namespace halvix
