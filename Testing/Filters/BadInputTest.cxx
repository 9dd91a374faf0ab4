// SPDX-License-Identifier: BSD-3-Clause
#include "Datasets.h"
#include "Subjects.h"
#include "Support/ScanDatasets.h"

#include "halvix/Core/Progress.h"
#include "vtkHalvixContour.h"
#include "vtkHalvixDecimate.h"
#include "vtkHalvixDenoise.h"
#include "vtkHalvixEffectiveConductivity.h"
#include "vtkHalvixFieldRelaxation.h"
#include "vtkHalvixFillHoles.h"
#include "vtkHalvixGhostExchange.h"
#include "vtkHalvixLabelSurfaces.h"
#include "vtkHalvixNeighbors.h"
#include "vtkHalvixOutliers.h"
#include "vtkHalvixParticleGhosts.h"
#include "vtkHalvixParticlesToGrid.h"
#include "vtkHalvixPointNormals.h"
#include "vtkHalvixPointSmoother.h"
#include "vtkHalvixSmoothSurface.h"
#include "vtkHalvixSurfaceParts.h"

#include <vtkBitArray.h>
#include <vtkCellData.h>
#include <vtkDataObjectTypes.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointData.h>
#include <vtkStringArray.h>
#include <vtkTable.h>
#include <vtkVariantArray.h>

#include <sys/resource.h>

#include <fstream>
#include <map>

/// Wrong data and wrong settings are named, and the next valid update works.
namespace halvix::test
{
namespace
{

/// Changes a good input or a good filter. `causes` has a part of the error for the jobs that give
/// one. The others must do their work.
struct Spoiler
{
  const char* name;
  std::function<void(vtkHalvixFilter&, vtkDataSet&)> spoil;
  std::map<Job, const char*> causes;
};

template <class Filter, class... Parameters, class... Values>
auto setting(void (Filter::*set)(Parameters...), Values... values)
{
  return [=](vtkHalvixFilter& filter, vtkDataSet& /*input*/)
  {
    if (auto* const own = Filter::SafeDownCast(&filter))
    {
      (own->*set)(values...);
    }
  };
}

std::map<Job, const char*> forAll(const char* cause, const std::vector<Job>& jobs = {})
{
  std::map<Job, const char*> causes;
  for (const Job job : jobs.empty() ? std::vector(allJobs.begin(), allJobs.end()) : jobs)
  {
    causes[job] = cause;
  }
  return causes;
}

const std::vector<Job> relaxing{ Job::Multigrid, Job::Jacobi };
const std::vector<Job> onImages{ Job::Contour, Job::Labels, Job::Holes, Job::Conduction,
  Job::Multigrid, Job::Jacobi };
const std::vector<Job> inBoxes{ Job::Ghosts, Job::Grid, Job::Neighbors, Job::Clusters };

std::vector<Spoiler> wrongSettings()
{
  using Relaxation = vtkHalvixFieldRelaxation;
  using Smoother = vtkHalvixPointSmoother;
  using Ghosts = vtkHalvixParticleGhosts;
  using Grid = vtkHalvixParticlesToGrid;
  const auto box = [](double low, double high)
  {
    return setting<vtkHalvixParticleFilter, double, double, double, double, double, double>(
      &vtkHalvixParticleFilter::SetBox, low, high, 0.0, 1.0, 0.0, 1.0);
  };
  const auto of = [](const char* property, auto spoil, const std::vector<Job>& jobs = {}) {
    return Spoiler{ property, spoil, forAll(property, jobs) };
  };
  return { of("Backend", setting(&vtkHalvixFilter::SetBackend, 7)),
    of("Partitions", setting(&vtkHalvixFilter::SetPartitions, -1)),
    of("MemoryLimit", setting(&vtkHalvixFilter::SetMemoryLimit, -1)),
    of("Devices", setting(&vtkHalvixFilter::AddDevice, -1)),
    of("Isosurfaces", setting(&vtkHalvixContour::SetValue, 0, NAN), { Job::Contour }),
    of("Component", setting(&vtkHalvixContour::SetComponent, INT_MAX), { Job::Contour }),
    of("Iterations", setting(&vtkHalvixLabelSurfaces::SetIterations, INT_MAX), { Job::Labels }),
    of("Background", setting(&vtkHalvixLabelSurfaces::SetBackground, NAN), { Job::Labels }),
    of("Method", setting(&vtkHalvixFillHoles::SetMethod, 2), { Job::Holes }),
    of("MaximumHoleSize", setting(&vtkHalvixFillHoles::SetMaximumHoleSize, -1), { Job::Holes }),
    of("Axis", setting(&vtkHalvixEffectiveConductivity::SetAxis, 4), { Job::Conduction }),
    of("Tolerance", setting(&vtkHalvixEffectiveConductivity::SetTolerance, NAN),
      { Job::Conduction }),
    of("Equation", setting(&Relaxation::SetEquation, -1), relaxing),
    of("Coefficients", setting(&Relaxation::SetEquation, 1), { Job::Jacobi }),
    of("Fixed", setting(&Relaxation::SetFixed, 9), relaxing),
    of("Mask", setting(&Relaxation::SetFixed, 3), relaxing),
    of("Method", setting(&Relaxation::SetMethod, 9), relaxing),
    of("Weight", setting(&Relaxation::SetWeight, NAN), { Job::Jacobi }),
    of("Tolerance", setting(&Relaxation::SetTolerance, NAN), relaxing),
    of("MaximumIterations", setting(&Relaxation::SetMaximumIterations, INT_MIN), relaxing),
    of("Decomposition", setting(&Relaxation::SetDecomposition, 9), relaxing),
    of("Iterations", setting(&Smoother::SetIterations, -1), { Job::Smoother }),
    of("KeepLargest", setting(&vtkHalvixSurfaceParts::SetKeepLargest, -1), { Job::Parts }),
    of("MinimumArea", setting(&vtkHalvixSurfaceParts::SetMinimumArea, NAN), { Job::Parts }),
    of("Iterations", setting(&vtkHalvixSmoothSurface::SetIterations, INT_MAX), { Job::Fairing }),
    of("PassBand", setting(&vtkHalvixSmoothSurface::SetPassBand, NAN), { Job::Fairing }),
    of(
      "TargetReduction", setting(&vtkHalvixDecimate::SetTargetReduction, NAN), { Job::Decimation }),
    of("MaximumError", setting(&vtkHalvixDecimate::SetMaximumError, -1), { Job::Decimation }),
    of("Lambda", setting(&Smoother::SetLambda, NAN), { Job::Smoother }),
    of("Mu", setting(&Smoother::SetMu, INFINITY), { Job::Smoother }),
    of("Neighbors", setting(&Smoother::SetNeighbors, INT_MAX), { Job::Smoother }),
    of("Neighbors", setting(&vtkHalvixOutliers::SetNeighbors, 0), { Job::Outliers }),
    of("Deviations", setting(&vtkHalvixOutliers::SetDeviations, NAN), { Job::Outliers }),
    of("Neighbors", setting(&vtkHalvixPointNormals::SetNeighbors, INT_MIN), { Job::Normals }),
    of("Orientation", setting(&vtkHalvixPointNormals::SetOrientation, 3), { Job::Normals }),
    of("Noise", setting(&vtkHalvixDenoise::SetNoise, -1), { Job::Denoise }),
    of("MaximumDisplacement", setting(&vtkHalvixDenoise::SetMaximumDisplacement, NAN),
      { Job::Denoise }),
    of("EllipseRatio", setting(&Smoother::SetEllipseRatio, NAN), { Job::Smoother }),
    of("Weights", setting(&Smoother::SetWeights, 9), { Job::Smoother }),
    of("MaximumDisplacement", setting(&Smoother::SetMaximumDisplacement, NAN), { Job::Smoother }),
    of("Box", box(NAN, 1), inBoxes), of("Box", box(1, 0), inBoxes),
    of("Box", box(-1e308, 1e308), inBoxes),
    of("UseBox", setting(&vtkHalvixParticleFilter::SetUseBox, false), inBoxes),
    of("GhostWidth", setting(&Ghosts::SetGhostWidth, NAN), { Job::Ghosts }),
    of("GhostWidth", setting(&Ghosts::SetGhostWidth, 1e300), { Job::Ghosts }),
    of("BlocksPerProcess", setting(&Ghosts::SetBlocksPerProcess, 0), { Job::Ghosts }),
    of("BlocksPerProcess", setting(&Ghosts::SetBlocksPerProcess, INT_MAX), { Job::Ghosts }),
    of("Decomposition", setting(&Ghosts::SetDecomposition, 2), { Job::Ghosts }),
    of("OutsideParticles", setting(&Ghosts::SetOutsideParticles, 9), { Job::Ghosts }),
    of("Operation", setting(&vtkHalvixGhostExchange::SetOperation, 9), { Job::Exchange }),
    of("Spacing", setting(&Grid::SetSpacing, -1.0), { Job::Grid }),
    of("Spacing", setting(&Grid::SetSpacing, 1e-30), { Job::Grid }),
    of("Weighting", setting(&Grid::SetWeighting, 2), { Job::Grid }),
    of("Radius", setting(&Grid::SetRadius, NAN), { Job::Grid }),
    of("Radius", setting(&Grid::SetRadius, 1e300), { Job::Grid }),
    of("Dimensions", setting<Grid, int, int, int>(&Grid::SetDimensions, 0, 5, 5), { Job::Grid }),
    of("Dimensions", setting<Grid, int, int, int>(&Grid::SetDimensions, INT_MAX, INT_MAX, INT_MAX),
      { Job::Grid }) };
}

/// Puts an array in the place of "value", and chooses it wherever a filter takes one.
template <class Array>
auto choosing(int components, Index missingTuples = 0)
{
  return [=](vtkHalvixFilter& filter, vtkDataSet& input)
  {
    const vtkNew<Array> array;
    array->SetName("value");
    array->SetNumberOfComponents(components);
    array->SetNumberOfTuples(input.GetNumberOfPoints() - missingTuples);
    for (Index value = 0; value < array->GetNumberOfValues(); ++value)
    {
      array->SetVariantValue(value, static_cast<int>(value % 2));
    }
    input.GetPointData()->RemoveArray("value");
    input.GetPointData()->AddArray(array);
    filter.SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "value");
  };
}

auto withGhostFlags(int type, int components, Index missingTuples)
{
  return [=](vtkHalvixFilter& /*filter*/, vtkDataSet& input)
  {
    input.GetPointData()->AddArray(arrayOf(vtkDataSetAttributes::GhostArrayName(), type,
      input.GetNumberOfPoints() - missingTuples, components, [](Index, int) { return 0; }));
  };
}

template <class Change>
auto ofImage(const Change& change)
{
  return [=](vtkHalvixFilter& /*filter*/, vtkDataSet& input)
  {
    if (auto* const image = vtkImageData::SafeDownCast(&input))
    {
      change(*image);
    }
  };
}

std::vector<Spoiler> wrongData()
{
  const std::vector<Job> choosers{ Job::Contour, Job::Labels, Job::Holes, Job::Conduction,
    Job::Multigrid, Job::Jacobi, Job::Smoother, Job::Denoise, Job::Grid, Job::Clusters,
    Job::MeshContour, Job::Gradient };
  const std::vector<Job> readersOfFlags{ Job::Contour, Job::Labels, Job::Holes, Job::Conduction,
    Job::Multigrid, Job::Jacobi, Job::Outliers, Job::Normals, Job::Denoise, Job::Ghosts,
    Job::Exchange, Job::Grid, Job::Neighbors, Job::Clusters, Job::MeshContour, Job::Gradient,
    Job::Parts, Job::Fairing, Job::Decimation };
  // These two read no array, and pass all on as they are.
  std::vector<Job> readers;
  std::copy_if(allJobs.begin(), allJobs.end(), std::back_inserter(readers),
    [](Job job) { return job != Job::Neighbors && job != Job::Normals; });
  return { { "an absent array",
             [](vtkHalvixFilter& filter, vtkDataSet& /*input*/) {
               filter.SetInputArrayToProcess(
                 0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "absent");
             },
             forAll("\"absent\"", choosers) },
    { "a short array", choosing<vtkAOSDataArrayTemplate<float>>(1, 1),
      forAll("tuples for", readers) },
    { "strings", choosing<vtkStringArray>(1), forAll("\"value\"", choosers) },
    { "short strings", choosing<vtkStringArray>(1, 5), forAll("\"value\"", readers) },
    { "variants", choosing<vtkVariantArray>(1), forAll("\"value\"", choosers) },
    { "bits", choosing<vtkBitArray>(1), {} },
    { "many components", choosing<vtkAOSDataArrayTemplate<short>>(19),
      forAll("\"value\"",
        { Job::Labels, Job::Conduction, Job::Smoother, Job::Denoise, Job::Grid, Job::Clusters }) },
    { "short ghost flags", withGhostFlags(VTK_UNSIGNED_CHAR, 1, 1),
      forAll("vtkGhostType", readersOfFlags) },
    { "ghost flags of floats", withGhostFlags(VTK_FLOAT, 2, 0),
      forAll("vtkGhostType", readersOfFlags) },
    { "no spacing", ofImage([](vtkImageData& image) { image.SetSpacing(1, 0, 1); }),
      forAll("spacing", onImages) },
    { "a spacing of NaN", ofImage([](vtkImageData& image) { image.SetSpacing(NAN, 1, 1); }),
      forAll("spacing", onImages) },
    { "an extent beyond its arrays",
      ofImage([](vtkImageData& image) { image.SetDimensions(3000, 3000, 3000); }),
      forAll("tuples for", onImages) },
    { "an extent beyond counting",
      ofImage([](vtkImageData& image) { image.SetDimensions(1 << 20, 1 << 20, 1 << 20); }),
      forAll("extent", onImages) } };
}

/// Caps the process's memory at so much more than it has, as ulimit -d does.
class MemoryCap
{
public:
  explicit MemoryCap(Index bytes)
  {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmData:";)
    {
    }
    Index used = 0;
    status >> used;
    getrlimit(RLIMIT_DATA, &before_);
    const rlimit capped{ static_cast<rlim_t>(used * KiB + bytes), before_.rlim_max };
    setrlimit(RLIMIT_DATA, &capped);
  }

  ~MemoryCap() { setrlimit(RLIMIT_DATA, &before_); }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;

private:
  rlimit before_{};
};

class BadInputs : public EveryFilter
{
protected:
  /// After `spoil`, an update gives an error with `cause`, or none for null. The next valid one
  /// works.
  void expectNamed(const std::function<void(Subject&)>& spoil, const char* cause)
  {
    const vtkSmartPointer<vtkDataSet> good = inputFor(job, 1);
    Subject subject(job, backend);
    const Snapshot expected = subject.update(good);
    spoil(subject);
    const Stopwatch stopwatch;
    subject.filter->Update();
    if (cause)
    {
      EXPECT_LT(stopwatch.seconds(), secondsAllowed());
      EXPECT_THAT(subject.errors.take(), testing::ElementsAre(testing::HasSubstr(cause)));
      EXPECT_THAT(snapshotOf(subject.output()), testing::IsEmpty());
    }
    subject.reset();
    EXPECT_TRUE(agree(subject.update(good), expected));
    EXPECT_THAT(subject.errors.take(), testing::IsEmpty());
  }

  void expectNamed(const Spoiler& spoiler)
  {
    SCOPED_TRACE(spoiler.name);
    const auto cause = spoiler.causes.find(job);
    expectNamed(
      [&](Subject& subject)
      {
        const vtkSmartPointer<vtkDataSet> input = inputFor(job, 2);
        spoiler.spoil(*subject.filter, *input);
        subject.filter->SetInputDataObject(input);
      },
      cause == spoiler.causes.end() ? nullptr : cause->second);
  }
};

TEST_P(BadInputs, WrongSettingsAreNamed)
{
  for (const Spoiler& spoiler : wrongSettings())
  {
    if (spoiler.causes.count(job) > 0)
    {
      expectNamed(spoiler);
    }
  }
  if (backend == Backend::Cuda)
  {
    expectNamed({ "no such GPU", setting(&vtkHalvixFilter::AddDevice, 999), forAll("Devices") });
  }
}

TEST_P(BadInputs, WrongArraysAndGridsAreNamed)
{
  for (const Spoiler& spoiler : wrongData())
  {
    expectNamed(spoiler);
  }
}

TEST_P(BadInputs, ATableIsNamed)
{
  const vtkNew<vtkTable> table;
  table->AddColumn(arrayOf("value", VTK_FLOAT, 5, 1, [](Index row, int) { return row; }));
  expectNamed([&](Subject& subject) { subject.filter->SetInputDataObject(table); }, "vtkTable");
}

TEST_P(BadInputs, AnEmptyObjectOfAnyClassGivesNothingAloneOrAsABlock)
{
  // ParaView 5.11 leaves the extent of an empty vtkExplicitStructuredGrid uninitialised.
  Subject subject(job, backend);
  // Particles To Grid gives its zeros.
  const Index points = job == Job::Grid ? 5 * 6 * 7 : 0;
  for (const char* const name : { "vtkDataObject", "vtkPolyData", "vtkImageData", "vtkUniformGrid",
         "vtkRectilinearGrid", "vtkStructuredGrid", "vtkUnstructuredGrid", "vtkHyperTreeGrid",
         "vtkTable", "vtkMolecule", "vtkTree", "vtkSelection", "vtkMultiBlockDataSet",
         "vtkMultiPieceDataSet", "vtkPartitionedDataSet", "vtkPartitionedDataSetCollection",
         "vtkOverlappingAMR", "vtkNonOverlappingAMR" })
  {
    SCOPED_TRACE(name);
    const auto empty = vtk::TakeSmartPointer(vtkDataObjectTypes::NewDataObject(name));
    subject.update(empty);
    EXPECT_EQ(subject.output().GetNumberOfElements(vtkDataObject::POINT), points);
    const vtkNew<vtkMultiBlockDataSet> blocks;
    blocks->SetNumberOfBlocks(3);
    blocks->SetBlock(1, vtkCompositeDataSet::SafeDownCast(empty) ? nullptr : empty);
    subject.update(blocks);
    EXPECT_EQ(subject.output().GetNumberOfElements(vtkDataObject::POINT), points);
    EXPECT_THAT(subject.errors.take(), testing::Each(testing::HasSubstr("has no cells")));
  }
}

TEST_P(BadInputs, AGridThatIsShortOfPositionsIsNamed)
{
  const vtkNew<vtkRectilinearGrid> rectilinear;
  rectilinear->SetDimensions(2'000'000, 1, 1);
  const vtkNew<vtkRectilinearGrid> bare;
  bare->SetDimensions(3, 3, 3);
  bare->SetXCoordinates(nullptr);
  const vtkNew<vtkStructuredGrid> curvilinear;
  curvilinear->SetDimensions(4, 1, 1);
  Subject subject(job, backend);
  if (auto* const particles = vtkHalvixParticleFilter::SafeDownCast(subject.filter))
  {
    particles->UseBoxOff();
  }
  for (const auto& [grid, cause] :
    { std::pair<vtkDataSet*, const char*>(rectilinear, "1 coordinates along x"),
      { bare, "0 coordinates along x" }, { curvilinear, "but 0 points" } })
  {
    EXPECT_THAT(subject.update(grid), testing::IsEmpty());
    EXPECT_THAT(subject.errors.take(), testing::ElementsAre(testing::HasSubstr(cause)));
  }
}

TEST(BadMeshes, ACellThatNamesAMissingPointIsAnError)
{
  const auto mesh = datasetOf(latticeScan<float>(2, 2, 1));
  sample(*mesh, [](const Vector& point) { return 100 * point[0]; });
  mesh->SetPolys(vtkNew<vtkCellArray>());
  mesh->GetPolys()->InsertNextCell({ 0, 1, 2'000'000'000 });
  Subject subject(Job::Contour, Backend::Cpu);
  EXPECT_THAT(subject.update(mesh), testing::IsEmpty());
  EXPECT_THAT(
    subject.errors.take(), testing::ElementsAre(testing::HasSubstr("Cell 0 names point")));
  vtkHalvixContour::SafeDownCast(subject.filter)->GenerateTrianglesOff();
  EXPECT_THAT(subject.update(mesh), testing::IsEmpty());
  EXPECT_THAT(subject.errors.take(), testing::ElementsAre(testing::HasSubstr("cells name points")));
}

HALVIX_FOR_EVERY_FILTER(BadInputs);

using TooMuch = OnEachBackend;

TEST_P(TooMuch, IsRefusedWithinASecondUnderAMemoryCap)
{
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "The sanitizer needs the address space.";
#endif
  using Grid = vtkHalvixParticlesToGrid;
  using Ghosts = vtkHalvixParticleGhosts;
  const auto hugeImage = [](vtkHalvixFilter& filter, vtkDataSet& /*input*/)
  {
    const vtkNew<vtkImageData> image;
    image->SetDimensions(1000, 1000, 300);
    filter.SetInputDataObject(image);
  };
  const auto manyValues = [](vtkHalvixFilter& filter, vtkDataSet& /*input*/)
  {
    filter.SetInputDataObject(noiseImage({ 64, 64, 64 }, 1));
    vtkHalvixContour::SafeDownCast(&filter)->GenerateValues(100'000, 30, 70);
  };
  const char* const memory = "MiB|GhostWidth";
  const char* const value = "2147483647";
  const std::vector<std::tuple<Job, decltype(Spoiler::spoil), const char*>> requests{
    { Job::Ghosts, setting(&Ghosts::SetGhostWidth, 1e6), memory },
    { Job::Ghosts, setting(&Ghosts::SetGhostWidth, 5e4), memory },
    { Job::Grid, setting<Grid, int, int, int>(&Grid::SetDimensions, 1000, 1000, 300), memory },
    { Job::Grid, setting<Grid, int, int, int>(&Grid::SetDimensions, INT_MAX, 1, 1), memory },
    { Job::Ghosts, hugeImage, memory }, { Job::Grid, hugeImage, memory },
    { Job::Contour, manyValues, memory }, { Job::Neighbors, hugeImage, memory },
    { Job::Clusters, hugeImage, memory },
    { Job::Neighbors, setting(&vtkHalvixNeighbors::SetBins, INT_MAX), value },
    { Job::Neighbors, setting(&vtkHalvixNeighbors::SetNearest, INT_MAX), value },
    { Job::Outliers, setting(&vtkHalvixOutliers::SetNeighbors, INT_MAX), value },
    { Job::Normals, setting(&vtkHalvixPointNormals::SetNeighbors, INT_MAX), value }
  };
  int number = 0;
  for (const auto& [job, ask, cause] : requests)
  {
    SCOPED_TRACE(text("request ", number++));
    Subject subject(job, GetParam());
    const vtkSmartPointer<vtkDataSet> input = inputFor(job, 1);
    const Snapshot expected = subject.update(input);
    const MemoryCap cap(1024 * MiB);
    ask(*subject.filter, *input);
    const Stopwatch stopwatch;
    subject.filter->Update();
    EXPECT_LT(stopwatch.seconds(), secondsAllowed());
    EXPECT_THAT(subject.errors.take(), testing::ElementsAre(testing::ContainsRegex(cause)));
    subject.reset();
    EXPECT_TRUE(agree(subject.update(input), expected));
  }
}

HALVIX_ON_EACH_BACKEND(TooMuch);

} // namespace
} // namespace halvix::test
