#include "Floors.h"
#include "Scenes.h"

#include "vtkHalvixContour.h"

#include <benchmark/benchmark.h>
#include <vtkCompositeDataSet.h>
#include <vtkContourFilter.h>
#include <vtkFlyingEdges3D.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkSMPTools.h>
#include <vtkStringArray.h>

#include <unistd.h>

#include <chrono>
#include <functional>
#include <optional>

/// Each benchmark is named "scene/what". report.py turns their results into tables.
namespace halvix::benchmarks
{
namespace
{

constexpr int timedRuns = 7;
constexpr int timedPeerRuns = 5;

/// One scene's data. Only one is in memory at a time.
class Stage
{
public:
  static Stage& of(const Scene& scene)
  {
    static std::optional<Stage> current;
    if (!current || current->scene.name != scene.name)
    {
      current.emplace(scene);
    }
    return *current;
  }

  explicit Stage(Scene shown)
    : scene(std::move(shown))
  {
    vtkNew<vtkFlyingEdges3D> reference;
    reference->SetInputData(image);
    reference->ComputeNormalsOff();
    reference->SetValue(0, scene.isovalue(0));
    reference->Update();
    points = reference->GetOutput()->GetNumberOfPoints();
    triangles = reference->GetOutput()->GetNumberOfCells();
  }

  /// Even and odd runs get different arrays, each larger than any cache.
  vtkDataObject* datasetForRun(int run)
  {
    if (run % 2 == 1 && !twin_)
    {
      twin_ = scene.datasetFrom(*scene.image());
    }
    return run % 2 == 1 ? twin_ : dataset;
  }

  [[nodiscard]] std::size_t volumeBytes() const
  {
    return image->GetNumberOfPoints() * image->GetScalarSize();
  }

  Scene scene;
  vtkSmartPointer<vtkImageData> image = scene.image();
  vtkSmartPointer<vtkDataObject> dataset = scene.datasetFrom(*image);
  vtkIdType points = 0;
  vtkIdType triangles = 0;

private:
  vtkSmartPointer<vtkDataObject> twin_;
};

struct Trial
{
  bool newVolume = false;
  int backend = vtkHalvixFilter::CUDA;
  int partitions = 0;

  /// Limits the device's memory to this part of the volume.
  int limitDivisor = 0;
};

double secondsToUpdate(vtkAlgorithm& filter)
{
  const auto start = std::chrono::steady_clock::now();
  filter.Update();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Runs `update(step)` with steps that count down to 0, and reports their median.
void reportMedian(benchmark::State& state, int runs, const std::function<double(int)>& update)
{
  std::vector<double> seconds;
  for (int step = runs - 1; step >= 0; --step)
  {
    seconds.push_back(update(step));
  }
  std::sort(seconds.begin(), seconds.end());
  while (state.KeepRunning())
  {
    state.SetIterationTime(seconds[seconds.size() / 2]);
  }
  state.counters["least_ms"] = 1e3 * seconds.front();
  state.counters["most_ms"] = 1e3 * seconds.back();
}

void checkSurface(benchmark::State& state, const Stage& stage, vtkAlgorithm& filter, double slack)
{
  const vtkIdType triangles =
    filter.GetOutputDataObject(0)->GetNumberOfElements(vtkDataObject::CELL);
  state.counters["triangles"] = static_cast<double>(triangles);
  if (std::abs(static_cast<double>(triangles - stage.triangles)) >
    slack * static_cast<double>(stage.triangles))
  {
    state.SkipWithError("The surface differs from that of Flying Edges.");
  }
}

void timeHalvix(benchmark::State& state, const Scene& scene, const Trial& trial, bool firstOnly)
{
  Stage& stage = Stage::of(scene);
  vtkNew<vtkHalvixContour> filter;
  filter->SetBackend(trial.backend);
  filter->SetPartitions(trial.partitions);
  filter->SetMemoryLimit(
    trial.limitDivisor > 0 ? static_cast<int>(stage.volumeBytes() / trial.limitDivisor >> 20) : 0);
  filter->ComputeScalarsOff();
  filter->SetInputDataObject(stage.dataset);
  const auto update = [&](int step)
  {
    if (trial.newVolume)
    {
      filter->SetInputDataObject(stage.datasetForRun(step));
    }
    filter->SetValue(0, scene.isovalue(step));
    return secondsToUpdate(*filter);
  };
  if (!firstOnly)
  {
    update(timedRuns);
  }
  reportMedian(state, firstOnly ? 1 : timedRuns, update);
  state.counters["device_bytes"] = static_cast<double>(filter->GetPeakDeviceBytes());
  state.counters["volume_bytes"] = static_cast<double>(stage.volumeBytes());
  vtkAbstractArray* label =
    filter->GetOutputDataObject(0)->GetFieldData()->GetAbstractArray("HalvixBackend");
  state.SetLabel(label ? label->GetVariantValue(0).ToString() : "failed");
  checkSurface(state, stage, *filter, 0);
}

template <class Peer>
void timePeer(benchmark::State& state, const Scene& scene)
{
  const Stage& stage = Stage::of(scene);
  vtkNew<Peer> filter;
  filter->ComputeNormalsOn();
  filter->ComputeScalarsOff();
  filter->SetInputDataObject(stage.dataset);
  reportMedian(state, timedPeerRuns,
    [&](int step)
    {
      filter->SetValue(0, scene.isovalue(step));
      return secondsToUpdate(*filter);
    });
  // Contour drops triangles whose corners round to one point.
  checkSurface(state, stage, *filter, 1e-3);
}

void add(const Scene& scene, const char* what, const std::function<void(benchmark::State&)>& body)
{
  benchmark::RegisterBenchmark((scene.name + "/" + what).c_str(), body)
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);
}

void addHalvix(const Scene& scene, const char* what, const Trial& trial, bool firstOnly = false)
{
  add(scene, what, [=](benchmark::State& state) { timeHalvix(state, scene, trial, firstOnly); });
}

void addGpuTrials([[maybe_unused]] const Scene& scene)
{
#if HALVIX_WITH_CUDA
  addHalvix(scene, "first", {}, true);
  addHalvix(scene, "isovalue", {});
  addHalvix(scene, "volume", { true });
  if (scene.kind == Scene::Floats && scene.size == 1024)
  {
    addHalvix(scene, "isovalue in 4", { false, vtkHalvixFilter::CUDA, 4 });
    addHalvix(scene, "volume in 4", { true, vtkHalvixFilter::CUDA, 4 });
    addHalvix(scene, "streamed", { true, vtkHalvixFilter::CUDA, 0, 8 });
  }
  if (scene.kind != Scene::Floats && scene.kind != Scene::Shorts)
  {
    return;
  }
  add(scene, "isovalue floor",
    [=](benchmark::State& state)
    {
      const Stage& stage = Stage::of(scene);
      const std::size_t surfaceBytes = 24 * stage.points + 12 * stage.triangles;
      state.counters["surface_bytes"] = static_cast<double>(surfaceBytes);
      reportMedian(state, timedPeerRuns,
        [&](int) { return floors::readAndDownload(stage.volumeBytes(), surfaceBytes); });
    });
  add(scene, "volume floor",
    [=](benchmark::State& state)
    {
      const Stage& stage = Stage::of(scene);
      reportMedian(state, timedPeerRuns,
        [&](int)
        { return floors::stagedUpload(stage.image->GetScalarPointer(), stage.volumeBytes()); });
    });
#endif
}

void addScene(const Scene& scene, bool withGpu)
{
  // Two copies of the volume, and as much again for Flying Edges.
  if (16 * std::pow(scene.size, 3) >
    static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)))
  {
    return;
  }
  if (withGpu)
  {
    addGpuTrials(scene);
  }
  addHalvix(scene, "cpu", { true, vtkHalvixFilter::CPU });
  if (scene.kind == Scene::Floats || scene.kind == Scene::Shorts)
  {
    add(scene, "flying edges",
      [=](benchmark::State& state) { timePeer<vtkFlyingEdges3D>(state, scene); });
  }
  else
  {
    add(
      scene, "contour", [=](benchmark::State& state) { timePeer<vtkContourFilter>(state, scene); });
  }
}

} // namespace
} // namespace halvix::benchmarks

int main(int argc, char** argv)
{
  using halvix::benchmarks::Scene;
  benchmark::Initialize(&argc, argv);
  const auto given = [&](const std::string& flag)
  { return std::count(argv, argv + argc, flag) > 0; };
  // Asking CUDA whether there is a GPU would take part of its start out of the first update.
  const bool withGpu = !given("--cpu-only");
  if (given("--phases"))
  {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_TRACE);
  }
  if (!vtkSMPTools::SetBackend("STDThread"))
  {
    return 1;
  }
  for (const Scene& scene : { Scene{ "gyroid 256 x 1", Scene::Floats, 256, 1 },
         Scene{ "gyroid 512 x 8", Scene::Floats, 512, 8 },
         Scene{ "gyroid 1024 x 1", Scene::Floats, 1024, 1 },
         Scene{ "gyroid 1024 x 1, 16-bit", Scene::Shorts, 1024, 1 },
         Scene{ "rectilinear 384", Scene::Rectilinear, 384, 1 },
         Scene{ "curvilinear 384", Scene::Curvilinear, 384, 1 },
         Scene{ "image 384, two more arrays", Scene::TwoMoreArrays, 384, 1 },
         Scene{ "512 blocks of 64", Scene::Blocks, 505, 1 } })
  {
    halvix::benchmarks::addScene(scene, withGpu);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}
