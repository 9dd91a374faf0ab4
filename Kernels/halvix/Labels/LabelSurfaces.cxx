// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/LabelSurfaces.h"

#include "halvix/Labels/Steps.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Mesh/WindowedSinc.h"
#include "halvix/Runtime/Executor.h"

namespace halvix
{
namespace labels
{
namespace
{

void validate(const std::vector<LabelImage>& images, const LabelParameters& parameters)
{
  if (parameters.iterations < 0 || parameters.iterations > 1000)
  {
    throw BadInput(text("Iterations is ", parameters.iterations, ". Use 0 to 1000."));
  }
  if (parameters.arePieces && images.size() != 1)
  {
    throw BadInput(text("A rank gives ", images.size(), " pieces. Give one, which may be empty."));
  }
  for (const LabelImage& image : images)
  {
    const auto& size = image.extent.size;
    const double voxels =
      static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
    if (std::min({ size[0], size[1], size[2] }) < 0 ||
      voxels != static_cast<double>(image.labels ? image.labels.size : 0) ||
      (image.owned && !image.owned->empty() && overlap(*image.owned, image.extent) != *image.owned))
    {
      throw BadInput(text("The image has ", image.labels.size, " labels for ", size[0], " x ",
        size[1], " x ", size[2], " voxels. Correct its extent."));
    }
    const Placement placement = placementOf(image);
    if (!isFinite(placement.origin) || !(std::abs(volumeOf(placement, unitOf(placement))) > 0))
    {
      throw BadInput("The voxels have no volume, or no finite position. Correct the image's "
                     "spacing, direction and origin.");
    }
  }
}

Workload workloadOf(const std::vector<LabelImage>& images, int iterations)
{
  Workload workload;
  double voxels = 0;
  workload.mostPartitions = 1;
  for (const LabelImage& image : images)
  {
    voxels += static_cast<double>(image.labels.size);
    workload.cost.upload += static_cast<double>(image.labels.packedBytes()) / 45e9;
    workload.deviceBytes += static_cast<double>(image.labels.packedBytes());
    workload.mostPartitions = std::max(workload.mostPartitions, image.extent.size[2]);
    workload.noteInputs({ image.labels });
  }
  // These suppose a node for every tenth voxel.
  workload.cost.onCpu = voxels * (28 + 0.9 * iterations) * 1e-9 / hostThreads();
  workload.cost.onGpu =
    1e-3 * static_cast<double>(images.size()) + voxels * (0.12 + 0.0015 * iterations) * 1e-9;
  workload.deviceBytes += 8 * voxels;
  return workload;
}

/// Sorts the rows by their key, and adds up those that have the same.
template <class T, class KeyOf, class Add>
std::vector<T> merged(std::vector<T> rows, const KeyOf& keyOf, const Add& add)
{
  const auto isBefore = [&](const T& one, const T& other) { return keyOf(one) < keyOf(other); };
  if (!std::is_sorted(rows.begin(), rows.end(), isBefore))
  {
    std::stable_sort(rows.begin(), rows.end(), isBefore);
  }
  std::size_t count = 0;
  for (const T& row : rows)
  {
    if (count == 0 || isBefore(rows[count - 1], row))
    {
      rows[count++] = row;
    }
    else
    {
      add(rows[count - 1], row);
    }
  }
  rows.resize(count);
  return rows;
}

/// Floats must tell a thousandth of the shortest step apart.
ScalarType pointTypeOf(const ImageInput& input)
{
  const Placement placement = placementOf(input.image);
  const auto lengthOf = [](const Vector& vector)
  { return std::hypot(vector.x, vector.y, vector.z); };
  double farthest = lengthOf(placement.origin);
  double shortest = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index reach =
      std::max(std::abs(input.whole.first[axis]), std::abs(input.whole.end(axis)));
    farthest += lengthOf(placement.steps[axis]) * static_cast<double>(reach + 1);
    shortest = std::min(shortest, lengthOf(placement.steps[axis]));
  }
  const bool suffices =
    FLT_EPSILON * farthest < shortest / 1000 && shortest > 1e-30 && farthest < 1e30;
  return suffices ? ScalarType::Float32 : ScalarType::Float64;
}

LabelSurface describeSurface(
  const ImageInput& input, const std::deque<Slab>& slabs, const LabelParameters& parameters)
{
  Index vertices = 0;
  Index quads = 0;
  for (const Slab& slab : slabs)
  {
    vertices += slab.vertexCount();
    quads += slab.quadCount();
  }
  const auto integers = [](bool isWide, Index size) {
    return Array{ nullptr, isWide ? ScalarType::Int64 : ScalarType::Int32, size };
  };
  const bool isWide = parameters.wideConnectivity || 6 * quads > std::numeric_limits<Local>::max();
  const bool hasWideLabels = input.image.labels.type > ScalarType::Int32 ||
    parameters.background != static_cast<Local>(parameters.background);
  return { { nullptr, pointTypeOf(input), 3 * vertices }, integers(isWide, 2 * quads + 1),
    integers(isWide, 6 * quads), integers(hasWideLabels, 4 * quads) };
}

/// The rows of the whole image, in the world's units.
std::vector<LabelRow> tableOf(Team& team, const ImageInput& input, const std::deque<Slab>& slabs,
  const LabelParameters& parameters)
{
  std::vector<Row> rows = joined(mapped(slabs, &Slab::rows));
  if (parameters.arePieces && !team.ranks().alone())
  {
    rows = team.ranks().concatenate(rows);
  }
  rows = merged(
    std::move(rows), [&](const Row& row) { return row.label(parameters.background); },
    std::mem_fn(&Row::add));
  const Placement placement = placementOf(input.image);
  const double unit = unitOf(placement);
  const double voxel = std::abs(volumeOf(placement, unit));
  return mapped(rows,
    [&](const Row& row)
    {
      return LabelRow{ row.label(parameters.background), row.voxels,
        static_cast<double>(row.volume) / Row::one * voxel * unit * unit * unit,
        static_cast<double>(row.area) / Row::one * unit * unit };
    });
}

/// Returns the image's rows. `share` is its part of the progress.
std::vector<LabelRow> extract(Team& team, const ImageInput& input,
  const LabelParameters& parameters, double share, LabelSurface& surface)
{
  team.beginPhase("faces");
  std::deque<Slab> slabs;
  for (const SlabInput& slab : input.slabs)
  {
    slabs.emplace_back(input, slab, parameters);
  }
  team.beginPhase("smooth");
  constexpr double passBand = 0.01;
  const std::vector<double> coefficients = parameters.iterations > 0
    ? mesh::windowedSinc(parameters.iterations, passBand)
    : std::vector<double>();
  for (Slab& slab : slabs)
  {
    slab.smooth(coefficients, 0.8 * share / static_cast<double>(slabs.size()));
  }

  team.beginPhase("output");
  surface = describeSurface(input, slabs, parameters);
  team.allocateOutput({ &surface.points, &surface.connectivity, &surface.boundaryLabels });
  Index vertices = 0;
  Index quads = 0;
  for (Slab& slab : slabs)
  {
    slab.emitTriangles(surface, vertices, quads);
    vertices += slab.vertexCount();
    quads += slab.quadCount();
  }
  for (Slab& slab : slabs)
  {
    slab.send(surface);
  }
  allocateArrays({ &surface.offsets });
  fillRegularOffsets(surface.offsets, 3);
  std::vector<LabelRow> table = tableOf(team, input, slabs, parameters);
  std::for_each(slabs.begin(), slabs.end(), std::mem_fn(&Slab::finish));
  team.deliver(
    { &surface.points, &surface.offsets, &surface.connectivity, &surface.boundaryLabels });
  return table;
}

std::vector<std::string> warningsOf(
  const std::vector<LabelRow>& table, const LabelParameters& parameters, bool hasVoxels)
{
  if (!hasVoxels || parameters.labels.empty())
  {
    return {};
  }
  std::vector<Index> absent;
  const auto found = mapped(table, &LabelRow::label);
  std::set_difference(parameters.labels.begin(), parameters.labels.end(), found.begin(),
    found.end(), std::back_inserter(absent));
  if (absent.empty())
  {
    return {};
  }
  return { text("Labels lists ", absent[0],
    absent.size() > 1 ? text(" and ", absent.size() - 1, " more") : "",
    ", for which there is no surface. List only labels that the image has, other than "
    "Background.") };
}

/// What is kept between runs.
struct Inputs
{
  Index halo;
  bool arePieces;
  std::deque<ImageInput> images{};
};

} // namespace
} // namespace labels

void LabelImage::ownAllBut(const Extent& points, const Flags& ghostCells, bool onCells)
{
  const Extent ownPoints = ownedExtent(points, ghostCells);
  owned = onCells && !ownPoints.empty() ? cellsOf(ownPoints) : ownPoints;
  sharesLastPlanes = !onCells;
}

LabelResult LabelSurfaces::run(const Execution& execution, const std::vector<LabelImage>& images,
  const LabelParameters& parameters)
{
  using namespace labels;
  validate(images, parameters);
  LabelParameters settings = parameters;
  std::sort(settings.labels.begin(), settings.labels.end());
  settings.labels.erase(
    std::unique(settings.labels.begin(), settings.labels.end()), settings.labels.end());
  // Each iteration reaches one cell further, and a node looks at the faces around it.
  const Index halo = settings.iterations + 4;

  LabelResult result;
  std::vector<std::string> warnings;
  result.report = executor().run(execution, workloadOf(images, settings.iterations),
    [&](Team& team)
    {
      const bool isPiece = settings.arePieces && !team.ranks().alone();
      const auto inputs = team.reuseOrBuild<Inputs>([&](const Inputs& kept)
        { return kept.halo >= halo && kept.arePieces == isPiece; },
        [&]
        {
          team.beginPhase("upload");
          auto made = std::make_shared<Inputs>(Inputs{ halo, isPiece });
          for (const LabelImage& image : images)
          {
            made->images.emplace_back(team, image, isPiece, halo);
          }
          return made;
        });
      result.surfaces.assign(images.size(), {});
      std::vector<LabelRow> rows = joined(tabulated(images.size(),
        [&](std::size_t index)
        {
          return extract(team, inputs->images[index], settings,
            1 / static_cast<double>(images.size()), result.surfaces[index]);
        }));
      result.table = merged(
        settings.arePieces || team.ranks().alone() ? std::move(rows)
                                                   : team.ranks().concatenate(rows),
        [](const LabelRow& row) { return row.label; },
        [](LabelRow& sum, const LabelRow& row) {
          sum = { row.label, sum.voxels + row.voxels, sum.volume + row.volume,
            sum.area + row.area };
        });
      const bool hasVoxels = team.ranks().any(std::any_of(images.begin(), images.end(),
        [](const LabelImage& image) { return !image.extent.empty(); }));
      warnings = warningsOf(result.table, settings, hasVoxels && team.ranks().rank() == 0);
    });
  result.report.warnings.insert(result.report.warnings.end(), warnings.begin(), warnings.end());
  return result;
}

} // namespace halvix
