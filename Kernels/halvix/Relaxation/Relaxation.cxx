// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Relaxation.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Relaxation/Steps.h"
#include "halvix/Runtime/Executor.h"

namespace halvix
{
namespace
{

using namespace relaxation;
using Fixed = RelaxationParameters::Fixed;

// The fraction of a problem's progress that the upload accounts for.
constexpr double uploadShare = 0.1;

/// Estimates the run time on each backend, with the rounded rates of docs/performance.md.
Workload workloadOf(
  const std::vector<RelaxationProblem>& problems, const RelaxationParameters& parameters)
{
  const auto threads = static_cast<double>(hostThreads());
  Workload workload{ { 0, 500e-6, 0 }, 0 };
  for (const RelaxationProblem& problem : problems)
  {
    if (problem.extent.empty())
    {
      continue;
    }
    workload.noteInputs(arraysOf(problem));
    const auto samples = static_cast<double>(problem.extent.samples());
    const auto components = static_cast<double>(problem.field.size());
    const auto bytes = static_cast<double>(sizeOf(floatingTypeFor(problem.field[0].type)));
    const double arrays = components +
      static_cast<double>(problem.source.size() + problem.coefficients.size()) +
      (problem.conductivity ? 1 : 0);
    const auto iterations = static_cast<double>(parameters.maximumIterations);
    const Place& size = problem.extent.size;
    const double face = samples / static_cast<double>(*std::max_element(size.begin(), size.end()));
    if (usesMultigrid(parameters))
    {
      const double cycles = parameters.tolerance > 0 ? std::min(iterations, 12.0) : iterations;
      workload.exchangeSeconds += components * 7e-3;
      workload.haloSeconds += components * cycles * 40 * secondsOfExchange(face);
      workload.cost.onCpu += components * (cycles + 4) * samples * (90e-9 / threads + 1e-9);
      workload.cost.onGpu +=
        components * (cycles + 4) * (samples * 0.1e-9 + std::min(std::sqrt(samples), 1e3) * 2e-6);
    }
    else
    {
      const double cost = bytes / 4 * (arrays > components ? 2 : 1);
      // On small images, most of the time goes into halos and into waking threads.
      workload.cost.onCpu += components *
        (samples * (iterations * cost + 50) * 1.3e-9 / threads +
          iterations * std::min(samples * 2e-9, 50e-6));
      workload.cost.onGpu += components * iterations * (samples * cost * 2e-12 + 4e-6);
      const int dimensions = *std::min_element(size.begin(), size.end()) > 1 ? 3 : 2;
      workload.exchangeSeconds += components * 2e-3;
      const double depth = jacobiHaloDepth(dimensions);
      workload.haloSeconds +=
        components * iterations / depth * secondsOfExchange(face * depth * bytes);
    }
    workload.deviceBytes += samples * bytes * (arrays + (usesMultigrid(parameters) ? 17 : 3));
    workload.cost.upload += samples * arrays * bytes / 45e9;
    workload.mostPartitions = std::max(workload.mostPartitions, problem.extent.samples());
  }
  return workload;
}

/// Resolves Fixed::Automatic once for all components. Otherwise a component without holes would get
/// Fixed::Border, and lose its interior values.
Fixed fixedSamplesOf(const Job& job, const std::vector<Survey>& surveys)
{
  if (job.parameters.fixed != Fixed::Automatic)
  {
    return job.parameters.fixed;
  }
  if (job.schema.mask || job.isStencil())
  {
    return job.schema.mask ? Fixed::Mask : Fixed::None;
  }
  const bool anyMissing = std::any_of(surveys.begin(), surveys.end(),
    [](const Survey& survey) { return survey.missingAnywhere > 0; });
  return anyMissing ? Fixed::Known : Fixed::Border;
}

std::string missedToleranceWarning(
  const System& system, const Convergence& convergence, StopReason reason)
{
  const Job& job = system.job;
  std::string advice = "Raise MaximumIterations.";
  if (reason == StopReason::Oscillating)
  {
    advice = "The sweeps swing between two fields. Set Weight below 1.";
  }
  else if (reason == StopReason::RoundingFloor)
  {
    advice = job.usesMultigrid() || job.inDouble()
      ? "That is the rounding floor of double. Raise Tolerance."
      : "That is the rounding floor of float. Raise Tolerance, or give Field in double.";
  }
  else if (job.usesMultigrid() && contrastOf(job, system.survey) > largestSafeContrast)
  {
    advice = text("Conductivity varies by more than double can resolve. ", waysToLowerContrast);
  }
  else if (!job.usesMultigrid() && !job.isStencil())
  {
    advice = "Set Method to Multigrid, or raise MaximumIterations.";
  }
  return text("Not converged: the residual", job.ofComponent(system.component), " is ",
    convergence.residual, " after ", convergence.iterations,
    convergence.iterations == 1 ? " iteration" : " iterations", ", and Tolerance is ",
    job.parameters.tolerance,
    convergence.residual <= job.parameters.tolerance ? ", but the estimated error is too large. "
                                                     : ". ",
    advice);
}

/// Keeps the larger residual at each check. The shorter history is padded with its last residual.
void mergeInto(Convergence& worst, const Convergence& other)
{
  worst.history.resize(std::max(worst.history.size(), other.history.size()), worst.residual);
  for (std::size_t check = 0; check < worst.history.size(); ++check)
  {
    worst.history[check] = std::max(
      worst.history[check], check < other.history.size() ? other.history[check] : other.residual);
  }
  worst.iterations = std::max(worst.iterations, other.iterations);
  worst.residual = std::max(worst.residual, other.residual);
  worst.converged = worst.converged && other.converged;
}

template <class Real>
void conclude(const System& system, const Solution<Real>& solution, RelaxedField& result)
{
  system.tiling.subdomains.team().beginPhase("download");
  const Subdomains& subdomains = system.tiling.subdomains;
  const auto valuesOn = [&](int tile) {
    return Reals{ subdomains.address(solution.values, tile), sizeof(Real) == 8 };
  };
  download(system, tabulated(subdomains.size(), valuesOn), result);
  mergeInto(result.convergence, solution.convergence);
  if (!solution.convergence.converged && system.job.parameters.tolerance > 0)
  {
    result.warnings.push_back(
      missedToleranceWarning(system, solution.convergence, solution.reason));
  }
  if (system.stranded > 0)
  {
    result.warnings.push_back(text(system.stranded, system.stranded == 1 ? " sample" : " samples",
      system.job.ofComponent(system.component), system.stranded == 1 ? " stays" : " stay",
      " missing, with no known value connected. Check Domain and MissingValue."));
  }
}

RelaxedField solve(Team& team, const Job& job, Index number, double progress)
{
  const auto kept = team.reuseOrBuild<Inputs>([&](const Inputs& old) { return old.suit(job); },
    [&]
    {
      team.beginPhase("upload");
      return std::make_shared<Inputs>(team, job, progress * uploadShare);
    },
    number);
  RelaxedField result;
  allocateOutput(job, kept->tiling, result);

  team.beginPhase("classify");
  const int components = job.schema.components;
  const auto surveys =
    tabulated(components, [&](int component) { return surveyOf(job, *kept, component); });
  result.fixed = fixedSamplesOf(job, surveys);
  for (int component = 0; component < components; ++component)
  {
    if (component > 0)
    {
      team.beginPhase("classify");
    }
    System system(job, *kept, component, surveys[component], result.fixed);
    result.replaced += surveys[component].known - system.prescribed.fixedSamples;
    const double share = progress * (1 - uploadShare) / components;
    if (job.usesMultigrid())
    {
      conclude(system, solveByMultigrid(system, share), result);
    }
    else if (job.inDouble())
    {
      conclude(system, solveByJacobi<double>(system, share), result);
    }
    else
    {
      conclude(system, solveByJacobi<float>(system, share), result);
    }
  }
  shareWithRanks(job, kept->tiling, result);
  copyToRepeatedPlanes(job, team.ranks(), result);
  warnOfRepeatedPlanes(job, team.ranks(), result.warnings);
  team.deliver({ &result.values, &result.filled });
  return result;
}

std::vector<RelaxedField> drive(Team& team, const std::vector<RelaxationProblem>& problems,
  const RelaxationParameters& parameters, bool keepsInputs)
{
  std::vector<RelaxedField> fields(problems.size());
  for (std::size_t index = 0; index < problems.size(); ++index)
  {
    const Job job(problems[index], parameters, team.ranks());
    if (!job.whole.empty())
    {
      fields[index] =
        solve(team, job, static_cast<Index>(index), 1 / static_cast<double>(problems.size()));
    }
    if (!keepsInputs)
    {
      team.forgetAll();
    }
  }
  return fields;
}

} // namespace

RelaxationResult Relaxation::run(const Execution& execution,
  const std::vector<RelaxationProblem>& problems, const RelaxationParameters& parameters)
{
  validate(parameters);
  for (const RelaxationProblem& problem : problems)
  {
    validate(problem, parameters);
  }
  RelaxationResult result;
  result.report = executor().run(execution, workloadOf(problems, parameters),
    [&](Team& team) { result.fields = drive(team, problems, parameters, execution.keepsInput()); });
  return result;
}

} // namespace halvix
