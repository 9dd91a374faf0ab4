// SPDX-License-Identifier: BSD-3-Clause
#include "Harness.h"
#include "Scene.h"
#include "Trace.h"

#include <vtkAbstractArray.h>
#include <vtkDataArray.h>
#include <vtkDataSetAttributes.h>
#include <vtkLogger.h>
#include <vtkPassThrough.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <regex>

namespace halvix::benchmarks
{
namespace
{

using benchmark::State;

constexpr int timedRuns = 5;
constexpr int keptRuns = 9;

/// A scene's input, or its twin. Only one scene's are in memory at a time.
vtkDataObject& inputOf(const Scene& scene, bool twin = false)
{
  static std::pair<std::string, std::map<bool, Input>> current;
  if (current.first != scene.name)
  {
    current = { scene.name, {} };
  }
  Input& input = current.second[twin];
  input = input.data ? input : scene.input();
  return *input.data;
}

std::string reportOf(vtkDataObject& output)
{
  return output.GetFieldData()->GetAbstractArray("HalvixBackend")->GetVariantValue(0).ToString();
}

/// A scene's filter at work.
class Run
{
public:
  Run(const Scene& scene, int backend, int partitions = 0)
    : filter(scene.filter())
    , scene_(scene)
  {
    filter->SetBackend(backend);
    filter->SetPartitions(partitions);
    filter->SetInputDataObject(&inputOf(scene));
  }

  /// These return an update's seconds.
  double turned(int step) const
  {
    scene_.turn(*filter, step);
    filter->vtkAlgorithm::Modified();
    return secondsFor([&] { filter->Update(); });
  }

  double onNewInput(int step) const
  {
    filter->SetInputDataObject(&inputOf(scene_, scene_.alternates && step % 2 == 1));
    filter->Modified();
    return turned(step);
  }

  void conclude(State& state) const
  {
    vtkDataObject& output = *filter->GetOutputDataObject(0);
    if (filter->GetErrorCode() != 0 || !scene_.inspect(inputOf(scene_), output, state.counters))
    {
      state.SkipWithError("The result is wrong.");
      return;
    }
    state.counters["peak"] = static_cast<double>(filter->GetPeakDeviceBytes());
    state.SetLabel(reportOf(output));
  }

  vtkSmartPointer<vtkHalvixFilter> filter;

private:
  const Scene& scene_;
};

void countPhases(State& state, const std::function<void()>& updates)
{
  using Phases = std::map<std::string, std::vector<double>>;
  Phases phases;
  const auto note = [](void* to, const vtkLogger::Message& line)
  {
    static const std::regex phase("  ([a-z ]+): (.*) ms");
    if (std::cmatch parts; std::regex_match(line.message, parts, phase))
    {
      (*static_cast<Phases*>(to))[parts[1]].push_back(std::stod(parts[2]));
    }
  };
  vtkLogger::AddCallback("phases", note, &phases, vtkLogger::VERBOSITY_TRACE);
  updates();
  vtkLogger::RemoveCallback("phases");
  for (const auto& [name, times] : phases)
  {
    state.counters["phase " + name] = medianOf(times);
  }
}

/// Logging the phases would show in a GPU's times, so there they are a trial of their own.
void timeUpdates(
  State& state, const Scene& scene, int backend, int partitions, bool keepsInput, bool logsPhases)
{
  const Run run(scene, backend, partitions);
  const auto update = [&](int step)
  { return keepsInput ? run.turned(step) : run.onNewInput(step); };
  state.counters["first"] = 1e3 * run.turned(0);
  const auto timeAll = [&] { reportMedian(state, keepsInput ? keptRuns : timedRuns, update); };
  logsPhases ? countPhases(state, timeAll) : timeAll();
  run.conclude(state);
}

/// Each update has a shallow copy of the input with another array as its scalars, as from a reader
/// that keeps its mesh.
void timeFields(State& state, const Scene& scene, bool isTraced)
{
  const Run run(scene, vtkHalvixFilter::CUDA);
  run.turned(0);
  const auto update = [&](int step)
  {
    const auto next = vtk::TakeSmartPointer(inputOf(scene).NewInstance());
    next->ShallowCopy(&inputOf(scene));
    vtkDataArray* const values =
      inputOf(scene, step % 2 == 1).GetAttributes(vtkDataObject::POINT)->GetScalars();
    values->Modified();
    next->GetAttributes(vtkDataObject::POINT)->SetScalars(values);
    run.filter->SetInputDataObject(next);
    return run.turned(step);
  };
  reportMedian(state, keptRuns, update);
  isTraced ? trace([&] { update(0); }, state.counters) : void();
  run.conclude(state);
}

/// For a fresh process: twenty updates with the knob turned, or as many as begin within
/// HALVIX_BENCH_PATIENCE seconds.
void timeSeries(State& state, const Scene& scene, int backend)
{
  constexpr int updates = 20;
  const char* const seconds = std::getenv("HALVIX_BENCH_PATIENCE");
  const double patience = seconds ? std::stod(seconds) : HUGE_VAL;
  const Run run(scene, backend);
  double total = run.turned(0);
  state.counters["first"] = 1e3 * total;
  int done = 1;
  for (; done < updates && total < patience; ++done)
  {
    total += run.turned(updates - 1 - done);
  }
  state.counters["updates"] = done;
  reportMedian(state, 1, [&](int /*step*/) { return total; });
}

/// The second filter's update, after the first has made a new input for it.
void timeChain(State& state, const Scene& scene, bool direct)
{
  const Run run(scene, vtkHalvixFilter::CUDA);
  const vtkNew<vtkPassThrough> between;
  between->SetInputConnection(run.filter->GetOutputPort());
  const vtkSmartPointer<vtkHalvixFilter> next = scene.next();
  next->SetBackendToCUDA();
  next->SetInputConnection(direct ? run.filter->GetOutputPort() : between->GetOutputPort());
  const auto update = [&](int step)
  {
    run.turned(step);
    return secondsFor([&] { next->Update(); });
  };
  update(timedRuns);
  reportMedian(state, timedRuns, update);
  vtkDataObject& output = *next->GetOutputDataObject(0);
  state.counters["result"] = static_cast<double>(output.GetNumberOfElements(vtkDataObject::POINT));
  if ((reportOf(output).find("handed over") != std::string::npos) != direct)
  {
    state.SkipWithError("The input did not come the way that was meant.");
  }
}

void traceUpdate(State& state, const Scene& scene, int partitions, bool keepsInput)
{
  const Run run(scene, vtkHalvixFilter::CUDA, partitions);
  const auto update = [&](int step)
  { return keepsInput ? run.turned(step) : run.onNewInput(step); };
  run.turned(0);
  // The report takes only the trace from several partitions, and not their time.
  reportMedian(state, partitions > 1 ? 1 : timedRuns, update);
  trace([&] { update(0); }, state.counters);
  run.conclude(state);
}

} // namespace

void addTrials(const Scene& scene)
{
  using Filter = vtkHalvixFilter;
  const auto trial = [&](const std::string& name, auto body, auto... arguments)
  { add(scene.name, name, [=](State& state) { body(state, scene, arguments...); }); };
  trial("gpu", timeUpdates, Filter::CUDA, 0, false, false);
  trial("kept", timeUpdates, Filter::CUDA, 0, true, false);
  trial("field", timeFields, false);
  trial("phases", timeUpdates, Filter::CUDA, 0, false, true);
  trial("kept-phases", timeUpdates, Filter::CUDA, 0, true, true);
  trial("split", timeUpdates, Filter::CUDA, 4, false, false);
  trial("cpu", timeUpdates, Filter::CPU, 0, false, true);
  trial("series auto", timeSeries, Filter::AUTO);
  trial("series cuda", timeSeries, Filter::CUDA);
  trial("series cpu", timeSeries, Filter::CPU);
  for (const int partitions : { 1, 2, 4, 8 })
  {
    trial(text("trace ", partitions), traceUpdate, partitions, false);
  }
  trial("trace kept", traceUpdate, 0, true);
  trial("trace field", timeFields, true);
  if (scene.next)
  {
    trial("chained", timeChain, true);
    trial("apart", timeChain, false);
  }
}

} // namespace halvix::benchmarks
