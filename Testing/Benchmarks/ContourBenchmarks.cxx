#include "Floors.h"
#include "Harness.h"
#include "Scenes.h"

#include "vtkHalvixContour.h"

#include <vtkCompositeDataSet.h>
#include <vtkContourFilter.h>
#include <vtkFlyingEdges3D.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>

#include <functional>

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
    return *static_cast<Stage*>(staged(scene.name, [&] { return std::make_shared<Stage>(scene); }));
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

void addHalvix(const Scene& scene, const char* what, const Trial& trial, bool firstOnly = false)
{
  add(
    scene.name, what, [=](benchmark::State& state) { timeHalvix(state, scene, trial, firstOnly); });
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
  add(scene.name, "isovalue floor",
    [=](benchmark::State& state)
    {
      const Stage& stage = Stage::of(scene);
      const std::size_t surfaceBytes = 24 * stage.points + 12 * stage.triangles;
      state.counters["surface_bytes"] = static_cast<double>(surfaceBytes);
      reportMedian(state, timedPeerRuns,
        [&](int) { return floors::readAndDownload(stage.volumeBytes(), surfaceBytes); });
    });
  add(scene.name, "volume floor",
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
  if (!hostHas(16 * std::pow(scene.size, 3)))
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
    add(scene.name, "flying edges",
      [=](benchmark::State& state) { timePeer<vtkFlyingEdges3D>(state, scene); });
  }
  else
  {
    add(scene.name, "contour",
      [=](benchmark::State& state) { timePeer<vtkContourFilter>(state, scene); });
  }
}

} // namespace

void addContourBenchmarks(bool withGpu)
{
  for (const Scene& scene : { Scene{ "gyroid 256 x 1", Scene::Floats, 256, 1 },
         Scene{ "gyroid 512 x 8", Scene::Floats, 512, 8 },
         Scene{ "gyroid 1024 x 1", Scene::Floats, 1024, 1 },
         Scene{ "gyroid 1024 x 1, 16-bit", Scene::Shorts, 1024, 1 },
         Scene{ "rectilinear 384", Scene::Rectilinear, 384, 1 },
         Scene{ "curvilinear 384", Scene::Curvilinear, 384, 1 },
         Scene{ "image 384, two more arrays", Scene::TwoMoreArrays, 384, 1 },
         Scene{ "512 blocks of 64", Scene::Blocks, 505, 1 } })
  {
    addScene(scene, withGpu);
  }
}

} // namespace halvix::benchmarks
