#include "Floors.h"
#include "Harness.h"
#include "Support/Systems.h"

#include "halvix/Runtime/Progress.h"
#include "vtkHalvixFieldRelaxation.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>

#include <cstring>

namespace halvix::benchmarks
{
namespace
{

using Filter = vtkHalvixFieldRelaxation;
using test::System;

constexpr int timedRuns = 5;
constexpr int sweepsOnGpu = 1000;
constexpr int sweepsOnCpu = 128;

template <class Real>
struct Scene
{
  std::string name;
  std::function<System<Real>()> make;

  [[nodiscard]] System<Real>& system() const
  {
    return *static_cast<System<Real>*>(
      staged(name, [&] { return std::make_shared<System<Real>>(make()); }));
  }
};

/// On the system's own memory.
template <class Real>
void show(System<Real>& system, Filter& filter)
{
  vtkNew<vtkImageData> image;
  const auto& size = system.extent.size;
  image->SetDimensions(
    static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]));
  for (const auto& [index, values] :
    { std::pair(Filter::FIELD_ARRAY, &system.field), { Filter::SOURCE_ARRAY, &system.source },
      { Filter::CONDUCTIVITY_ARRAY, &system.conductivity },
      { Filter::COEFFICIENTS_ARRAY, &system.coefficients } })
  {
    if (!values->empty())
    {
      vtkNew<vtkAOSDataArrayTemplate<Real>> array;
      array->SetName(std::to_string(index).c_str());
      array->SetNumberOfComponents(static_cast<int>(values->size() / system.samples()));
      array->SetArray(values->data(), static_cast<vtkIdType>(values->size()), 1);
      image->GetPointData()->AddArray(array);
      filter.SetInputArrayToProcess(
        index, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, array->GetName());
    }
  }
  filter.SetEquation(system.coefficients.empty() ? Filter::DIFFUSION : Filter::STENCIL);
  filter.SetInputDataObject(image);
}

/// The whole filter, reading its input anew each time.
template <class Real>
void timeFilter(
  benchmark::State& state, System<Real>& system, int backend, int partitions, int sweeps)
{
  vtkNew<Filter> filter;
  show(system, *filter);
  filter->SetBackend(backend);
  filter->SetPartitions(partitions);
  if (sweeps > 0)
  {
    filter->SetMethodToJacobi();
    filter->SetTolerance(0);
    filter->SetMaximumIterations(sweeps);
  }
  filter->Update();
  reportMedian(state, timedRuns,
    [&](int /*step*/)
    {
      filter->Modified();
      return secondsToUpdate(*filter);
    });
  vtkFieldData& figures = *filter->GetOutput()->GetFieldData();
  if (filter->GetErrorCode() != 0 ||
    (sweeps == 0 && figures.GetArray("Converged")->GetTuple1(0) != 1))
  {
    state.SkipWithError("It did not converge.");
    return;
  }
  state.SetLabel(figures.GetAbstractArray("HalvixBackend")->GetVariantValue(0).ToString());
  state.counters["passes"] = figures.GetArray("Iterations")->GetTuple1(0);
  state.counters["missing"] = static_cast<double>(std::count_if(
    system.field.begin(), system.field.end(), [](Real value) { return std::isnan(value); }));
  state.counters["bytes_each"] =
    static_cast<double>(filter->GetPeakDeviceBytes()) / static_cast<double>(system.samples());
}

/// Far from the border, each sweep shrinks each of the wave's two terms by a known factor. The
/// other scenes must have got most of the way.
template <class Real>
bool isPlausible(const System<Real>& system, const RelaxedField& field, int sweeps)
{
  if (!system.conductivity.empty() || !system.coefficients.empty())
  {
    return field.convergence.residual < (system.coefficients.empty() ? 0.2 : 0.02);
  }
  const Index size = system.extent.size[0];
  const bool isFlat = system.extent.size[2] == 1;
  const Place place{ 3 * size / 8, 3 * size / 8, isFlat ? 0 : size / 2 };
  const double step = 2 * M_PI / static_cast<double>(size);
  const double first = (std::cos(2 * step) + std::cos(step) + (isFlat ? 0 : 1)) / (isFlat ? 2 : 3);
  const double second = isFlat ? (1 + std::cos(step)) / 2 : (1 + 2 * std::cos(step)) / 3;
  const double expected =
    M_SQRT1_2 * (std::pow(first, sweeps) + (isFlat ? 1 : -1) * std::pow(second, sweeps));
  const Index sample = system.extent.numberOf(place);
  return std::abs(field.values.as<Real>()[sample] - expected) <
    0.1 * std::abs(system.field[sample] - expected);
}

/// The sweeps alone, with their checks of the residual.
template <class Real>
void timeSweeps(
  benchmark::State& state, const System<Real>& system, Backend backend, int partitions)
{
  const bool isStencil = !system.coefficients.empty();
  const int sweeps = backend == Backend::Cuda ? sweepsOnGpu : sweepsOnCpu;
  RelaxationParameters parameters;
  parameters.equation = static_cast<RelaxationParameters::Equation>(isStencil);
  parameters.method = RelaxationParameters::Method::Jacobi;
  parameters.maximumIterations = sweeps;
  parameters.tolerance = 0;
  Execution execution;
  execution.backend = backend;
  execution.partitions = partitions;
  execution.inputVersion = 1;
  Relaxation relaxation;
  RelaxationResult result;
  reportMedian(state, timedRuns,
    [&](int /*step*/)
    {
      result = {};
      result = relaxation.run(execution, { system.problem() }, parameters);
      const std::vector<PhaseTime>& phases = result.report.phases;
      return std::find_if(
        phases.begin(), phases.end(), [](const PhaseTime& phase) { return phase.name == "sweeps"; })
        ->seconds;
    });
  const auto samples = static_cast<double>(system.samples());
  const std::size_t moved = 2 * system.field.size() + system.source.size() +
    system.conductivity.size() + system.coefficients.size();
  state.SetLabel(result.report.summary);
  state.counters["count"] = samples * sweeps;
  state.counters["bytes_a_sweep"] = static_cast<double>(moved * sizeof(Real)) / samples;
  state.counters["bytes_each"] = static_cast<double>(result.report.peakDeviceBytes) / samples;
  if (!isPlausible(system, result.fields[0], sweeps))
  {
    state.SkipWithError("The sweeps gave a wrong field.");
  }
}

template <class Real>
void addJacobi(const Scene<Real>& scene, bool withGpu)
{
  using State = benchmark::State;
  if (withGpu)
  {
    add(scene.name, "gpu sweeps",
      [=](State& state) { timeSweeps(state, scene.system(), Backend::Cuda, 1); });
    add(scene.name, "gpu sweeps in 4",
      [=](State& state) { timeSweeps(state, scene.system(), Backend::Cuda, 4); });
    add(scene.name, "gpu",
      [=](State& state) { timeFilter(state, scene.system(), Filter::CUDA, 0, sweepsOnGpu); });
  }
  add(scene.name, "cpu sweeps",
    [=](State& state) { timeSweeps(state, scene.system(), Backend::Cpu, 0); });
}

template <class Real>
void addJacobiIn2d(const std::string& suffix, bool withGpu)
{
  constexpr int size = 8192;
  const Scene<Real> diagonals{ "diagonals 8192^2" + suffix,
    [] { return test::diagonals<Real>(test::cube(size, 2), 2); } };
  addJacobi(diagonals, withGpu);
#if HALVIX_WITH_CUDA
  if (withGpu)
  {
    add(diagonals.name, "plain kernel",
      [](benchmark::State& state)
      {
        state.counters["count"] = size * size;
        reportMedian(state, timedRuns, [](int /*step*/) { return floors::plainSweep<Real>(size); });
      });
  }
#endif
  addJacobi(
    Scene<Real>{ "wave 8192^2" + suffix, [] { return test::wave<Real>(size, 2); } }, withGpu);
}

/// `patch` is that of the inclusions, or 0 for none.
void addMultigrid(const char* kind, Index size, int dimensions, Index patch, bool withGpu)
{
  using State = benchmark::State;
  const Scene<float> scene{ text(kind, " ", size, "^", dimensions),
    [=]
    {
      return patch > 0 ? test::inclusions<float>(size, dimensions, patch)
                       : test::holes<float>(size, dimensions);
    } };
  const double samples = std::pow(size, dimensions);
  if (withGpu)
  {
    add(scene.name, "gpu",
      [=](State& state) { timeFilter(state, scene.system(), Filter::CUDA, 0, 0); });
    add(scene.name, "gpu in 4",
      [=](State& state) { timeFilter(state, scene.system(), Filter::CUDA, 4, 0); });
  }
  if (samples < 2e7)
  {
    add(scene.name, "cpu",
      [=](State& state) { timeFilter(state, scene.system(), Filter::CPU, 0, 0); });
  }
}

/// The count is of the bytes read and written.
void addCopies([[maybe_unused]] bool withGpu)
{
  constexpr Index bytes = 1024 * MiB;
#if HALVIX_WITH_CUDA
  if (withGpu)
  {
    add("copy", "gpu",
      [](benchmark::State& state)
      {
        state.counters["count"] = 2.0 * bytes;
        reportMedian(state, timedRuns, [](int /*step*/) { return floors::deviceCopy(bytes); });
      });
  }
#endif
  add("copy", "cpu",
    [](benchmark::State& state)
    {
      std::vector<char> memory(2 * bytes, 1);
      state.counters["count"] = 2.0 * bytes;
      reportMedian(state, 3 * timedRuns,
        [&](int /*step*/)
        {
          const Stopwatch stopwatch;
          parallelFor(bytes, divideUp(bytes, hostThreads()),
            [&](Index begin, Index end)
            { std::memcpy(&memory[bytes + begin], &memory[begin], end - begin); });
          return stopwatch.seconds();
        });
    });
}

} // namespace

void addRelaxationBenchmarks(bool withGpu)
{
  addCopies(withGpu);
  for (const Index size : { 256, 1024, 4096, 8192 })
  {
    addMultigrid("holes", size, 2, 0, withGpu);
  }
  for (const Index size : { 64, 256, 512 })
  {
    addMultigrid("holes", size, 3, 0, withGpu);
  }
  addMultigrid("inclusions", 256, 2, 8, withGpu);
  for (const auto& [kind, patch] : { std::pair("inclusions", 8), std::pair("noise", 1) })
  {
    addMultigrid(kind, 2048, 2, patch, withGpu);
    addMultigrid(kind, 8192, 2, patch, withGpu);
    addMultigrid(kind, 512, 3, patch, withGpu);
  }
  if (!hostHas(20e9))
  {
    return;
  }
  addJacobiIn2d<float>("", withGpu);
  addJacobiIn2d<double>(", double", withGpu);
  addJacobi(
    Scene<float>{ "diagonals 512^3", [] { return test::diagonals<float>(test::cube(512, 3), 3); } },
    withGpu);
  addJacobi(Scene<float>{ "wave 512^3", [] { return test::wave<float>(512, 3); } }, withGpu);
  addJacobi(
    Scene<float>{ "inclusions 512^3, Jacobi", [] { return test::inclusions<float>(512, 3); } },
    withGpu);
}

} // namespace halvix::benchmarks
