// SPDX-License-Identifier: BSD-3-Clause
#include "Scene.h"

#include "halvix/Core/Extent.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Bits.h"
#include "vtkHalvixLabelSurfaces.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

namespace halvix::benchmarks
{
namespace
{

/// Fills an image cube by cube. `ruleFor(cube)` returns the function that labels a place there.
template <class Label, class RuleFor>
Input labelsInCubes(const Extent& voxels, int type, Index side, const RuleFor& ruleFor)
{
  const auto image = vtkSmartPointer<vtkImageData>::New();
  const auto& size = voxels.size;
  image->SetDimensions(
    static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]));
  image->AllocateScalars(type, 1);
  auto* const labels = static_cast<Label*>(image->GetScalarPointer());
  const Extent cubes{ { size[0] / side, size[1] / side, size[2] / side } };
  parallelFor(cubes.samples(), 1,
    [&](Index number, Index /*end*/)
    {
      const Place at = cubes.placeOf(number);
      const Extent cube{ { side, side, side }, { side * at[0], side * at[1], side * at[2] } };
      const auto labelAt = ruleFor(cube);
      for (Index voxel = 0; voxel < cube.samples(); ++voxel)
      {
        const Place place = cube.placeOf(voxel);
        labels[voxels.numberOf(place)] = static_cast<Label>(labelAt(place));
      }
    });
  return { image };
}

Index squaredDistance(const Place& one, const Place& other)
{
  const Place by{ one[0] - other[0], one[1] - other[1], one[2] - other[2] };
  return by[0] * by[0] + by[1] * by[1] + by[2] * by[2];
}

/// The nearest of 1000 seeds, and the first of equally near ones, within a border of background.
Input grains(Index size)
{
  constexpr Index side = 16;
  std::vector<Place> seeds(1000);
  for (std::size_t number = 0; number < 3 * seeds.size(); ++number)
  {
    seeds[number / 3][number % 3] = static_cast<Index>(mixBits(number + 1) % size);
  }
  const Extent inner{ { size - 2, size - 2, size - 2 }, { 1, 1, 1 } };
  return labelsInCubes<std::uint16_t>({ { size, size, size } }, VTK_UNSIGNED_SHORT, side,
    [&](const Extent& cube)
    {
      const Place middle{ cube.first[0] + side / 2, cube.first[1] + side / 2,
        cube.first[2] + side / 2 };
      std::vector<double> distances;
      distances.reserve(seeds.size());
      for (const Place& seed : seeds)
      {
        distances.push_back(std::sqrt(static_cast<double>(squaredDistance(seed, middle))));
      }
      const double reach = *std::min_element(distances.begin(), distances.end()) + 1.75 * side;
      std::vector<Index> candidates;
      for (Index seed = 0; seed < static_cast<Index>(seeds.size()); ++seed)
      {
        candidates.insert(candidates.end(), distances[seed] < reach ? 1 : 0, seed);
      }
      return [&, candidates](const Place& place)
      {
        std::pair nearest{ std::numeric_limits<Index>::max(), Index{} };
        for (const Index seed : candidates)
        {
          nearest = std::min(nearest, { squaredDistance(seeds[seed], place), seed });
        }
        return inner.contains(place) ? nearest.second + 1 : 0;
      };
    });
}

/// 100,000 cubes, whose labels reach 2^40 and repeat with these periods. No two neighbours are
/// alike, so the triangles do not depend on the periods.
Input labelledCubes(const Place& periods)
{
  constexpr Index side = 6;
  const Extent tile{ periods };
  return labelsInCubes<Index>({ { 50 * side, 50 * side, 40 * side } }, VTK_LONG_LONG, side,
    [&](const Extent& cube)
    {
      const Index number = tile.numberOf({ cube.first[0] / side % periods[0],
        cube.first[1] / side % periods[1], cube.first[2] / side % periods[2] });
      const Index label = (Index{ 1 } << 40) / tile.samples() * (number + 1);
      return [=](const Place& /*place*/) { return label; };
    });
}

double bytesIn(vtkDataArray* array)
{
  return static_cast<double>(array->GetNumberOfValues() * array->GetDataTypeSize());
}

/// The surfaces must be smoothed, and enclose the labelled voxels.
bool inspectLabels(vtkDataObject& input, vtkDataObject& output, benchmark::UserCounters& counters)
{
  vtkDataArray* const labels = vtkImageData::SafeDownCast(&input)->GetPointData()->GetScalars();
  vtkPolyData& surface = *vtkPolyData::SafeDownCast(&output);
  vtkDataArray* const points = surface.GetPoints()->GetData();
  vtkDataArray* const corners = surface.GetPolys()->GetConnectivityArray();
  vtkDataArray* const sides = surface.GetCellData()->GetArray("BoundaryLabels");
  counters["result"] = static_cast<double>(surface.GetNumberOfCells());
  counters["up"] = bytesIn(labels);
  counters["down"] = bytesIn(points) + bytesIn(corners) + bytesIn(sides);
  double volume = 0;
  for (Index triangle = 0; triangle < surface.GetNumberOfCells(); ++triangle)
  {
    if (sides->GetComponent(triangle, 1) == 0)
    {
      std::array<std::array<double, 3>, 3> at{};
      for (int corner = 0; corner < 3; ++corner)
      {
        points->GetTuple(
          static_cast<Index>(corners->GetComponent(3 * triangle + corner, 0)), at[corner].data());
      }
      volume += vtkMath::Determinant3x3(at[0].data(), at[1].data(), at[2].data()) / 6;
    }
  }
  double voxels = 0;
  for (Index voxel = 0; voxel < labels->GetNumberOfTuples(); ++voxel)
  {
    voxels += labels->GetComponent(voxel, 0) != 0 ? 1 : 0;
  }
  return std::abs(volume - voxels) > 1 && std::abs(volume / voxels - 1) < 0.01;
}

Scene labelScene(const std::string& name, const std::function<Input()>& input)
{
  // No setting leaves the work the same, and the filter keeps nothing but its input.
  return { name, input, vtkSmartPointer<vtkHalvixLabelSurfaces>::New,
    [](vtkHalvixFilter& /*filter*/, int /*step*/) {}, inspectLabels, {}, true };
}

} // namespace

std::vector<Scene> labelScenes()
{
  return { labelScene("grains 512", [] { return grains(512); }),
    labelScene("cubes of 100 labels",
      [] {
        return labelledCubes({ 5, 5, 4 });
      }),
    labelScene("cubes of 100000 labels",
      [] {
        return labelledCubes({ 50, 50, 40 });
      }) };
}

} // namespace halvix::benchmarks
