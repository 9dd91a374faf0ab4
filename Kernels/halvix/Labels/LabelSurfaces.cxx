// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/LabelSurfaces.h"

#include "halvix/Core/Choices.h"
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
  // More would push so many points against their cubes' walls that the steps come back.
  require(parameters.iterations >= 0 && parameters.iterations <= 100, "Iterations",
    parameters.iterations, "0 to 100");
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
    if (parameters.areUnsigned && voxels > 0 && image.labels.type != ScalarType::UInt64)
    {
      throw BadInput("Labels or Background has a number of 2^63 or more, and the image is not of "
                     "unsigned 64-bit integers. Give a number that it can hold.");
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
    return Array{ nullptr, indexType(isWide), size };
  };
  const bool isWide = parameters.wideConnectivity || 6 * quads > std::numeric_limits<Local>::max();
  const bool hasWideLabels = input.image.labels.type > ScalarType::Int32 ||
    parameters.background != static_cast<Local>(parameters.background);
  return { { nullptr, pointTypeOf(input), 3 * vertices }, integers(isWide, 2 * quads + 1),
    integers(isWide, 6 * quads), integers(hasWideLabels, 4 * quads) };
}

/// A label's sums in one whole.
struct WholeRow
{
  Index model;
  Row row;
};

/// What this rank's images add to the table and to the warnings.
struct Findings
{
  std::vector<WholeRow> rows;
  bool hasHugeValues = false;
};

/// Sums are exact within a whole, so that its pieces give the same bits. The table is in the
/// world's units, and in the order of signed numbers.
std::vector<LabelRow> tableOf(std::vector<WholeRow> rows, const Layout& layout, Index background)
{
  rows = merged(
    std::move(rows),
    [&](const WholeRow& own) { return std::pair(own.model, own.row.label(background)); },
    [](WholeRow& sum, const WholeRow& other) { sum.row.add(other.row); });
  const auto unitsOf = mapped(layout.pieces,
    [](const Piece& piece)
    {
      const Placement placement = piece.placement();
      return std::pair(unitOf(placement), std::abs(volumeOf(placement, unitOf(placement))));
    });
  const auto measured = [&](const WholeRow& own)
  {
    const auto [unit, voxel] = unitsOf[own.model];
    return LabelRow{ own.row.label(background), own.row.voxels,
      static_cast<double>(own.row.volume) / Row::one * voxel * unit * unit * unit,
      static_cast<double>(own.row.area) / Row::one * unit * unit };
  };
  return merged(
    mapped(rows, measured), [](const LabelRow& row) { return row.label; },
    [](LabelRow& sum, const LabelRow& row) {
      sum = { row.label, sum.voxels + row.voxels, sum.volume + row.volume, sum.area + row.area };
    });
}

/// Whether the labels must be read as UInt64. Throws BadInput if no type holds them all.
bool needUnsigned(
  const std::vector<WholeRow>& rows, const Layout& layout, const LabelParameters& parameters)
{
  bool hasHuge = parameters.areUnsigned;
  bool hasNegative = false;
  for (const WholeRow& own : rows)
  {
    if (own.row.label(parameters.background) < 0)
    {
      (layout.pieces[own.model].type == ScalarType::UInt64 ? hasHuge : hasNegative) = true;
    }
  }
  if (hasHuge && hasNegative)
  {
    throw BadInput("One block has negative labels and another has labels of 2^63 or more, and no "
                   "type holds both. Take these blocks one at a time.");
  }
  return hasHuge;
}

/// `share` is the image's part of the progress.
void extract(Team& team, const ImageInput& input, Index model, const LabelParameters& parameters,
  double share, LabelSurface& surface, Findings& findings)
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
  for (const Slab& slab : slabs)
  {
    findings.hasHugeValues = findings.hasHugeValues || slab.hasHugeValues();
    for (const Row& row : slab.rows())
    {
      findings.rows.push_back({ model, row });
    }
  }
  std::for_each(slabs.begin(), slabs.end(), std::mem_fn(&Slab::finish));
  team.deliver(
    { &surface.points, &surface.offsets, &surface.connectivity, &surface.boundaryLabels });
}

std::vector<std::string> warningsOf(
  const LabelResult& result, const LabelParameters& parameters, bool hasVoxels)
{
  if (!hasVoxels || parameters.labels.empty())
  {
    return {};
  }
  std::vector<Index> absent;
  const auto found = mapped(result.table, &LabelRow::label);
  std::set_difference(parameters.labels.begin(), parameters.labels.end(), found.begin(),
    found.end(), std::back_inserter(absent));
  if (absent.empty())
  {
    return {};
  }
  return { text("Labels lists ", result.nameOf(absent[0]),
    absent.size() > 1 ? text(" and ", absent.size() - 1, " more") : "",
    ", for which there is no surface. List only labels that the image has, other than "
    "Background.") };
}

/// What is kept between runs.
struct Inputs
{
  Index halo;
  int ranks;
  Layout layout;
  std::deque<ImageInput> images{};
};

} // namespace
} // namespace labels

void LabelImage::ownAllBut(const Extent& points, const Flags& ghostCells, bool onCells)
{
  const Extent ownPoints = ownedExtent(points, ghostCells);
  owned = onCells && !ownPoints.empty() ? cellsOf(ownPoints) : ownPoints;
  sharesLastPlanes = !onCells;
  flatAxes = 0;
  for (int axis = 0; axis < 3 && onCells; ++axis)
  {
    flatAxes |= points.size[axis] == 1 ? 1U << axis : 0;
  }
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
  result.report = executor().run(execution, workloadOf(images, settings.iterations),
    [&](Team& team)
    {
      const Collectives& ranks = team.ranks();
      const auto inputs = team.reuseOrBuild<Inputs>([&](const Inputs& kept)
        { return kept.halo >= halo && kept.ranks == ranks.size(); },
        [&]
        {
          team.beginPhase("upload");
          auto made = std::make_shared<Inputs>(Inputs{ halo, ranks.size(), { ranks, images } });
          made->images = inputsOf(team, images, made->layout, halo);
          return made;
        });
      const Layout& layout = inputs->layout;
      result.surfaces.assign(images.size(), {});
      result.wholes = tabulated(images.size(),
        [&](std::size_t index) { return layout.pieces[layout.first + index].model; });
      Findings findings;
      for (std::size_t index = 0; index < images.size(); ++index)
      {
        extract(team, inputs->images[index], result.wholes[index], settings,
          1 / static_cast<double>(images.size()), result.surfaces[index], findings);
      }
      std::vector<WholeRow> rows =
        ranks.alone() ? std::move(findings.rows) : ranks.concatenate(findings.rows);
      result.areUnsigned = needUnsigned(rows, layout, settings);
      result.table = tableOf(std::move(rows), layout, settings.background);
      std::vector<std::string> warnings = warningsOf(result, settings,
        std::any_of(layout.pieces.begin(), layout.pieces.end(),
          [](const Piece& piece) { return !piece.owned.empty(); }));
      if (ranks.any(findings.hasHugeValues))
      {
        warnings.emplace_back(
          "The labels hold values beyond 9.2e18 in size, such as a marker for no data. These are "
          "too large for labels, and count as background. If they are meant as labels, renumber "
          "them, and otherwise replace them by NaN.");
      }
      if (labelsCrossSeams(ranks, images, layout, settings))
      {
        warnings.emplace_back(
          "A label continues from one block into another. Each block is closed by itself, so the "
          "label has walls there, which add to its area, and voxels that both have count twice. "
          "Make the blocks the partitions of one dataset that fill a box, with one spacing and "
          "type, or resample them to one image.");
      }
      team.warnOnFirstRank(warnings);
    });
  if (result.areUnsigned)
  {
    std::stable_partition(
      result.table.begin(), result.table.end(), [](const LabelRow& row) { return row.label >= 0; });
    for (LabelSurface& surface : result.surfaces)
    {
      ScalarType& type = surface.boundaryLabels.type;
      type = type == ScalarType::Int64 ? ScalarType::UInt64 : type;
    }
  }
  return result;
}

} // namespace halvix
