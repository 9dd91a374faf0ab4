// SPDX-License-Identifier: BSD-3-Clause
#include "Subjects.h"

#include "Datasets.h"
#include "Meshes.h"
#include "Support/ScanDatasets.h"
#include "World.h"

#include "vtkHalvixClusters.h"
#include "vtkHalvixContour.h"
#include "vtkHalvixDecimate.h"
#include "vtkHalvixDenoise.h"
#include "vtkHalvixEffectiveConductivity.h"
#include "vtkHalvixFieldRelaxation.h"
#include "vtkHalvixFillHoles.h"
#include "vtkHalvixGhostExchange.h"
#include "vtkHalvixGradient.h"
#include "vtkHalvixLabelSurfaces.h"
#include "vtkHalvixNeighbors.h"
#include "vtkHalvixOutliers.h"
#include "vtkHalvixParticleGhosts.h"
#include "vtkHalvixParticlesToGrid.h"
#include "vtkHalvixPointNormals.h"
#include "vtkHalvixPointSmoother.h"
#include "vtkHalvixSmoothSurface.h"
#include "vtkHalvixSurfaceParts.h"

#include <vtkCellData.h>
#include <vtkCompositeDataSet.h>
#include <vtkIdList.h>
#include <vtkPointData.h>

namespace halvix::test
{
namespace
{

/// Whole numbers from 0 to 100, which every type holds.
double scrambled(Index place, unsigned seed)
{
  return static_cast<double>(((place * 7 + seed) * 2654435761 >> 13) % 101);
}

void addPointArrays(vtkDataSet& dataset, Index firstPoint, unsigned seed)
{
  const auto value = [&](Index point, int component)
  { return scrambled(firstPoint + point, seed + component); };
  const Index count = dataset.GetNumberOfPoints();
  dataset.GetPointData()->SetScalars(arrayOf("value", VTK_FLOAT, count, 1, value));
  dataset.GetPointData()->AddArray(arrayOf("other", VTK_DOUBLE, count, 3, value));
}

vtkSmartPointer<vtkDataSet> slabOfImage(unsigned seed)
{
  const World world;
  const int side = 8 + static_cast<int>(seed % 5);
  const int layers = std::max(12, world.ranks);
  const int first = layers * world.rank / world.ranks;
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetExtent(0, side - 1, 0, side - 1, first, layers * (world.rank + 1) / world.ranks);
  addPointArrays(*image, Index{ first } * side * side, seed);
  return image;
}

vtkSmartPointer<vtkDataSet> shareOfCloud(unsigned seed)
{
  const World world;
  const Index count = 200 + 30 * (seed % 7);
  const Scan<float> all = cubeScan<float>(count, 1, seed);
  const Index first = count * world.rank / world.ranks;
  const auto cloud = datasetOf(
    Scan<float>(all.begin() + first, all.begin() + count * (world.rank + 1) / world.ranks));
  addPointArrays(*cloud, first, seed);
  return cloud;
}

/// This rank's band of a rough tube.
vtkSmartPointer<vtkDataSet> bandOfTube(unsigned seed)
{
  const World world;
  const Index round = 12 + seed % 5;
  const Index rings = std::max(18, 6 * world.ranks);
  const Index first = round * (rings * world.rank / world.ranks);
  const Index count = round * (rings * (world.rank + 1) / world.ranks + 1) - first;
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> triangles;
  for (Index point = 0; point < count; ++point)
  {
    const Index ring = (first + point) / round;
    const double angle = 2 * M_PI * static_cast<double>(point % round) / static_cast<double>(round);
    const double radius = 30 + scrambled(first + point, seed) / 50;
    points->InsertNextPoint(
      40 + radius * std::cos(angle), 40 + radius * std::sin(angle), 4 * static_cast<double>(ring));
    if (const Index next = point - point % round + (point + 1) % round; point + round < count)
    {
      triangles->InsertNextCell({ point, next, next + round });
      triangles->InsertNextCell({ point, next + round, point + round });
    }
  }
  auto band = vtkSmartPointer<vtkPolyData>::New();
  band->SetPoints(points);
  band->SetPolys(triangles);
  addPointArrays(*band, first, seed);
  return band;
}

vtkSmartPointer<vtkHalvixFilter> filterFor(Job job)
{
  switch (job)
  {
    case Job::Gradient:
      return vtkSmartPointer<vtkHalvixGradient>::New();
    case Job::Contour:
    case Job::MeshContour:
      return vtkSmartPointer<vtkHalvixContour>::New();
    case Job::Labels:
      return vtkSmartPointer<vtkHalvixLabelSurfaces>::New();
    case Job::Holes:
      return vtkSmartPointer<vtkHalvixFillHoles>::New();
    case Job::Conduction:
      return vtkSmartPointer<vtkHalvixEffectiveConductivity>::New();
    case Job::Smoother:
      return vtkSmartPointer<vtkHalvixPointSmoother>::New();
    case Job::Outliers:
      return vtkSmartPointer<vtkHalvixOutliers>::New();
    case Job::Normals:
      return vtkSmartPointer<vtkHalvixPointNormals>::New();
    case Job::Denoise:
      return vtkSmartPointer<vtkHalvixDenoise>::New();
    case Job::Ghosts:
      return vtkSmartPointer<vtkHalvixParticleGhosts>::New();
    case Job::Exchange:
      return vtkSmartPointer<vtkHalvixGhostExchange>::New();
    case Job::Grid:
      return vtkSmartPointer<vtkHalvixParticlesToGrid>::New();
    case Job::Neighbors:
      return vtkSmartPointer<vtkHalvixNeighbors>::New();
    case Job::Clusters:
      return vtkSmartPointer<vtkHalvixClusters>::New();
    case Job::Parts:
      return vtkSmartPointer<vtkHalvixSurfaceParts>::New();
    case Job::Fairing:
      return vtkSmartPointer<vtkHalvixSmoothSurface>::New();
    case Job::Decimation:
      return vtkSmartPointer<vtkHalvixDecimate>::New();
    default:
      return vtkSmartPointer<vtkHalvixFieldRelaxation>::New();
  }
}

void varySolver(vtkHalvixFilter* filter, Job job, unsigned seed)
{
  const int step = static_cast<int>(seed % 3);
  if (auto* const holes = vtkHalvixFillHoles::SafeDownCast(filter))
  {
    holes->UseMissingValueOn();
    holes->SetMissingValue(50 + step);
    holes->SetMethod(seed % 4 == 3 ? vtkHalvixFillHoles::BIHARMONIC : vtkHalvixFillHoles::HARMONIC);
    holes->SetMaximumHoleSize(seed % 2 == 0 ? 0 : 1000);
  }
  if (auto* const conduction = vtkHalvixEffectiveConductivity::SafeDownCast(filter))
  {
    conduction->SetAxis(step);
    conduction->SetTolerance(0.05);
  }
  if (auto* const neighbors = vtkHalvixNeighbors::SafeDownCast(filter))
  {
    neighbors->SetNearest(3 * step);
    neighbors->SetBins(5 + step);
  }
  if (auto* const clusters = vtkHalvixClusters::SafeDownCast(filter))
  {
    clusters->SetLinkingLength(0.06 + 0.01 * step);
    clusters->SetMinimumSize(1 + step);
  }
  if (auto* const relaxation = vtkHalvixFieldRelaxation::SafeDownCast(filter))
  {
    job == Job::Jacobi ? relaxation->SetMethodToJacobi() : relaxation->SetMethodToMultigrid();
    relaxation->SetTolerance(0);
    relaxation->SetMaximumIterations(job == Job::Jacobi ? 9 + step : 1 + step);
    relaxation->SetKeepOpenGaps(seed % 2 == 0);
  }
}

void varyCleaner(vtkHalvixFilter* filter, unsigned seed)
{
  const int step = static_cast<int>(seed % 3);
  if (auto* const outliers = vtkHalvixOutliers::SafeDownCast(filter))
  {
    outliers->SetNeighbors(8 + 4 * step);
    outliers->SetDeviations(1.5);
    outliers->SetRemove(seed % 2 == 0);
  }
  if (auto* const normals = vtkHalvixPointNormals::SafeDownCast(filter))
  {
    normals->SetNeighbors(seed % 2 == 0 ? 10 : 20);
    normals->SetOrientation(step);
  }
  if (auto* const denoise = vtkHalvixDenoise::SafeDownCast(filter))
  {
    denoise->SetNoise(0.06 + 0.01 * step);
    denoise->SetMaximumDisplacement(seed % 4 == 3 ? 0.01 : 0);
    denoise->SetGenerateDisplacement(seed % 2 == 1);
  }
}

void appendArrays(vtkFieldData& arrays, Snapshot& values)
{
  for (int index = 0; index < arrays.GetNumberOfArrays(); ++index)
  {
    vtkDataArray* const array = arrays.GetArray(index);
    for (Index value = 0; array && value < array->GetNumberOfValues(); ++value)
    {
      const int width = array->GetNumberOfComponents();
      values.push_back(array->GetComponent(value / width, static_cast<int>(value % width)));
    }
  }
}

} // namespace

const char* nameOf(Job job)
{
  return std::array{ "Contour", "Labels", "Holes", "Conduction", "Multigrid", "Jacobi", "Smoother",
    "Outliers", "Normals", "Denoise", "Ghosts", "Exchange", "Grid", "Neighbors", "Clusters",
    "MeshContour", "Gradient", "Parts", "Fairing", "Decimation" }
    .at(static_cast<std::size_t>(job));
}

bool takesImages(Job job)
{
  return job <= Job::Jacobi;
}

bool takesScans(Job job)
{
  return job >= Job::Smoother && job <= Job::Denoise;
}

bool takesMeshes(Job job)
{
  return job == Job::MeshContour || job == Job::Gradient;
}

bool takesSurfaces(Job job)
{
  return job >= Job::Parts;
}

vtkSmartPointer<vtkDataSet> inputFor(Job job, unsigned seed)
{
  if (takesMeshes(job))
  {
    return unstructuredFrom(slabOfImage(seed));
  }
  if (takesSurfaces(job))
  {
    return bandOfTube(seed);
  }
  if (job != Job::Exchange)
  {
    return takesImages(job) ? slabOfImage(seed) : shareOfCloud(seed);
  }
  const Subject ghosts(Job::Ghosts, Backend::Cpu);
  vtkHalvixParticleGhosts::SafeDownCast(ghosts.filter)->SetBlocksPerProcess(1);
  ghosts.update(shareOfCloud(seed));
  auto linked = vtkSmartPointer<vtkPolyData>::New();
  linked->DeepCopy(&ghosts.output());
  return linked;
}

Snapshot snapshotOf(vtkDataObject& data)
{
  Snapshot values;
  const vtkNew<vtkIdList> corners;
  for (vtkDataSet* const dataset : vtkCompositeDataSet::GetDataSets(&data))
  {
    for (const auto& point : scanIn(*dataset))
    {
      values.insert(values.end(), point.begin(), point.end());
    }
    for (Index cell = 0; dataset->IsA("vtkPolyData") && cell < dataset->GetNumberOfCells(); ++cell)
    {
      dataset->GetCellPoints(cell, corners);
      values.insert(values.end(), corners->begin(), corners->end());
    }
    appendArrays(*dataset->GetPointData(), values);
    appendArrays(*dataset->GetCellData(), values);
  }
  return values;
}

testing::AssertionResult agree(const Snapshot& found, const Snapshot& expected, double tolerance)
{
  const auto [one, other] =
    std::mismatch(found.begin(), found.end(), expected.begin(), expected.end(),
      [&](double left, double right)
      {
        return std::abs(left - right) <= tolerance * std::max(1.0, std::abs(right)) ||
          (std::isnan(left) && std::isnan(right));
      });
  if (one == found.end() && other == expected.end())
  {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "Of " << found.size() << " and " << expected.size()
                                     << " values, number " << one - found.begin() << " differs.";
}

Subject::Subject(Job job, Backend backend)
  : filter(filterFor(job))
  , errors(*filter, vtkCommand::ErrorEvent)
  , warnings(*filter, vtkCommand::WarningEvent)
  , job_(job)
  , backend_(backend)
{
  reset();
}

void Subject::reset() const
{
  filter->SetBackend(static_cast<int>(backend_));
  filter->SetPartitions(2);
  filter->SetMemoryLimit(0);
  filter->ClearDevices();
  filter->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "");
  if (auto* const contour = vtkHalvixContour::SafeDownCast(filter))
  {
    contour->SetComponent(0);
  }
  if (auto* const relaxation = vtkHalvixFieldRelaxation::SafeDownCast(filter))
  {
    relaxation->SetEquationToDiffusion();
    relaxation->SetFixedToAutomatic();
    relaxation->SetWeight(1);
    relaxation->SetDecompositionToAutomatic();
  }
  if (auto* const smoother = vtkHalvixPointSmoother::SafeDownCast(filter))
  {
    smoother->SetLambda(0.6);
    smoother->SetMu(-0.61);
    smoother->SetEllipseRatio(0.7);
    smoother->SetWeights(vtkHalvixPointSmoother::GAUSSIAN);
    smoother->SetMaximumDisplacement(0.1);
  }
  if (auto* const ghosts = vtkHalvixParticleGhosts::SafeDownCast(filter))
  {
    ghosts->SetDecomposition(vtkHalvixParticleGhosts::BALANCED);
    ghosts->SetOutsideParticles(vtkHalvixParticleGhosts::OUTSIDE_ERROR);
  }
  vary(0);
}

void Subject::vary(unsigned seed) const
{
  const int step = static_cast<int>(seed % 3);
  if (auto* const contour = vtkHalvixContour::SafeDownCast(filter))
  {
    contour->GenerateValues(2 + step, 30.5, 70.5);
    contour->SetCloseBorders(seed % 2 == 0);
    contour->SetGenerateGlobalIds(seed % 2 == 0);
  }
  if (auto* const labels = vtkHalvixLabelSurfaces::SafeDownCast(filter))
  {
    labels->SetIterations(2 - step);
    labels->SetBackground(seed % 2 == 0 ? 0 : 50);
  }
  varySolver(filter, job_, seed);
  varyCleaner(filter, seed);
  if (auto* const smoother = vtkHalvixPointSmoother::SafeDownCast(filter))
  {
    smoother->SetIterations(1 + step);
    smoother->SetNeighbors(seed % 4 == 3 ? 20 : 10);
    smoother->SetGenerateGraph(seed % 2 == 0);
    smoother->SetGenerateDisplacement(seed % 2 == 0);
  }
  if (auto* const particles = vtkHalvixParticleFilter::SafeDownCast(filter))
  {
    particles->UseBoxOn();
    particles->SetBox(0, 1, 0, 1, 0, 1);
    particles->SetPeriodic(1, 0, seed % 4 == 3);
  }
  if (auto* const ghosts = vtkHalvixParticleGhosts::SafeDownCast(filter))
  {
    ghosts->SetGhostWidth(0.1 + 0.05 * step);
    ghosts->SetBlocksPerProcess(seed % 5 == 4 ? 1 : 3);
  }
  if (auto* const exchange = vtkHalvixGhostExchange::SafeDownCast(filter))
  {
    exchange->SetOperation(vtkHalvixGhostExchange::MAXIMUM - step);
    exchange->SetRemoveGhosts(seed % 2 == 0);
  }
  if (auto* const grid = vtkHalvixParticlesToGrid::SafeDownCast(filter))
  {
    grid->SetDimensions(5 + step, 6, 7);
    grid->SetRadius(0.25);
    grid->SetSpacing(0);
    grid->SetWeighting(vtkHalvixParticlesToGrid::MASS);
  }
  if (auto* const parts = vtkHalvixSurfaceParts::SafeDownCast(filter))
  {
    parts->SetKeepLargest(step);
    parts->SetMinimumArea(seed % 2);
  }
  if (auto* const fairing = vtkHalvixSmoothSurface::SafeDownCast(filter))
  {
    fairing->SetIterations(5 + step);
    fairing->SetPassBand(seed % 2 == 0 ? 0.1 : 0.2);
  }
  if (auto* const decimate = vtkHalvixDecimate::SafeDownCast(filter))
  {
    decimate->SetTargetReduction(0.04 + 0.02 * step);
    decimate->SetMaximumError(seed % 2 == 0 ? 0 : 5);
  }
}

Snapshot Subject::update() const
{
  // The filter's own Modified would drop what it keeps.
  filter->vtkAlgorithm::Modified();
  const World world;
  filter->UpdatePiece(world.rank, world.ranks, 0);
  return snapshotOf(output());
}

Snapshot Subject::update(vtkDataObject* input) const
{
  filter->SetInputDataObject(input);
  filter->Modified();
  return update();
}

std::string Subject::report() const
{
  vtkAbstractArray* const label = output().GetFieldData()->GetAbstractArray("HalvixBackend");
  return label ? label->GetVariantValue(0).ToString() : std::string();
}

} // namespace halvix::test
