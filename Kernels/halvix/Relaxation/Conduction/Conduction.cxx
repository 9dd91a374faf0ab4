// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Conduction.h"

#include "halvix/Core/Choices.h"
#include "halvix/Relaxation/Conduction/Flow.h"
#include "halvix/Runtime/Executor.h"

#include <set>

namespace halvix
{
namespace relaxation
{
namespace
{

using Axis = ConductionParameters::Axis;

void validateLabels(const ConductionParameters& parameters)
{
  if (parameters.labels.size() != parameters.conductivities.size())
  {
    throw BadInput(
      text("Labels has ", parameters.labels.size(), " entries, and Conductivities has ",
        parameters.conductivities.size(), ". Give one conductivity for each label."));
  }
  std::set<double> seen;
  for (std::size_t index = 0; index < parameters.labels.size(); ++index)
  {
    const double label = parameters.labels[index];
    const double conductivity = parameters.conductivities[index];
    if (!std::isfinite(label) || !seen.insert(label).second)
    {
      throw BadInput(text("Labels has ", label, std::isfinite(label) ? " twice" : "",
        ". Give each label once, as a finite number."));
    }
    if (!(conductivity >= 0) || std::isinf(conductivity))
    {
      throw BadInput(text("Conductivities has ", conductivity, " for the label ", label,
        ". Give a finite value that is not negative."));
    }
  }
}

RelaxationParameters limitsOf(const ConductionParameters& conduction)
{
  requireChoice("Axis", conduction.axis, { "X", "Y", "Z", "All" });
  requireChoice("Sides", conduction.sides, { "Insulated", "Periodic" });
  validateLabels(conduction);
  require(conduction.tolerance > 0 && conduction.tolerance < 1, "Tolerance", conduction.tolerance,
    "a small positive value, such as 1e-5");
  RelaxationParameters parameters;
  parameters.periodic.fill(conduction.sides == ConductionParameters::Sides::Periodic);
  parameters.tolerance = conduction.tolerance;
  parameters.maximumIterations = 500;
  return parameters;
}

RelaxationProblem imageOf(const ConductionProblem& sample)
{
  RelaxationProblem problem;
  problem.extent = sample.extent;
  problem.owned = sample.owned;
  problem.spacing = sample.spacing;
  problem.field = { sample.material };
  return problem;
}

Workload workloadOfSamples(const std::vector<ConductionProblem>& problems, Axis axis)
{
  Workload workload{ { 0, 500e-6, 0 }, 0 };
  const double solves = axis == Axis::All ? 3 : 1;
  for (const ConductionProblem& problem : problems)
  {
    // About a third of a porous sample conducts.
    const double nodes = static_cast<double>(problem.extent.samples()) / 3;
    workload.noteInputs({ problem.material });
    workload.cost.onCpu += solves * nodes * (3e-6 / hostThreads() + 20e-9);
    workload.cost.onGpu += solves * (nodes * 8e-9 + std::min(std::sqrt(nodes), 500.0) * 30e-6);
    workload.exchangeSeconds += solves * 30e-3;
    workload.deviceBytes += 170 * nodes;
    workload.mostPartitions = std::max(workload.mostPartitions, problem.extent.samples());
  }
  return workload;
}

/// In the solver's numbering.
std::vector<int> axesToSolve(const Job& job, Axis chosen)
{
  std::vector<int> axes;
  for (int axis = 0; axis < 3 && job.whole.size[axis] > 1; ++axis)
  {
    const bool isChosen = chosen == Axis::All || static_cast<int>(chosen) == job.imageAxisOf(axis);
    axes.insert(axes.end(), isChosen ? 1 : 0, axis);
  }
  if (axes.empty())
  {
    throw BadInput(job.whole.samples() == 1
        ? "The sample is a single voxel. Give it at least two along Axis."
        : text("The sample is one voxel thick along ", "XYZ"[static_cast<int>(chosen)],
            ". Set Axis to another, or to All."));
  }
  return axes;
}

Conducted conduct(Team& team, const Job& job, const ConductionProblem& problem,
  const ConductionParameters& parameters, double progress)
{
  const std::vector<int> axes = axesToSolve(job, parameters.axis);
  Conducted result;
  team.beginPhase("read");
  const Tiling tiling(team, job, 1);
  const Material material(job, tiling, problem, parameters, result.warnings);
  const Metric metric(job, tiling.subdomains);
  Frame frame;
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto [x, y, z] = problem.directions[job.imageAxisOf(axis)];
    frame.axis[axis] = Vector{ x, y, z } * (job.schema.spacing[job.imageAxisOf(axis)] < 0 ? -1 : 1);
  }
  for (const int axis : axes)
  {
    Flow flow(job, material, metric, axis, progress / static_cast<double>(axes.size()));
    flow.writeFields(tiling, frame);
    result.axes.push_back(flow.result);
    if (!(flow.result.fluxImbalance <= parameters.tolerance))
    {
      result.warnings.push_back(text("The flux along ", job.nameOfAxis(axis),
        " is out of balance by ", flow.result.fluxImbalance, " after ", flow.result.iterations,
        " iterations, and Tolerance is ", parameters.tolerance,
        ". Behind a strong barrier, rounding limits Flux in this way. The effective conductivity "
        "does not come from Flux, and is far less affected."));
    }
  }
  return result;
}

} // namespace
} // namespace relaxation

ConductionResult Conduction::run(const Execution& execution,
  const std::vector<ConductionProblem>& problems, const ConductionParameters& parameters)
{
  using namespace relaxation;
  const RelaxationParameters limits = limitsOf(parameters);
  for (const ConductionProblem& problem : problems)
  {
    validate(imageOf(problem), limits);
  }
  ConductionResult result;
  const auto drive = [&](Team& team)
  {
    team.noteInputRead();
    const auto solve = [&](const ConductionProblem& problem)
    {
      const RelaxationProblem image = imageOf(problem);
      const Job job(image, limits, team.ranks());
      return job.whole.empty()
        ? Conducted()
        : conduct(team, job, problem, parameters, 1 / static_cast<double>(problems.size()));
    };
    result.samples = mapped(problems, solve);
  };
  result.report = executor().run(execution, workloadOfSamples(problems, parameters.axis), drive);
  return result;
}

} // namespace halvix
