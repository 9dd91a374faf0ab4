// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/SurfaceParts.h"

#include "halvix/Mesh/Extraction.h"
#include "halvix/Primitives/Host/MergeSort.h"
#include "halvix/Surfaces/PartKernels.h"
#include "halvix/Surfaces/Steps.h"

#include <tuple>

namespace halvix
{
namespace surfaces
{
namespace
{

struct Part
{
  double area;
  double volume;
  Vector center;
  Vector leastPoint;
  double firstNumber;
  std::int32_t isClosed;
  std::int32_t isOriented;

  [[nodiscard]] auto key() const
  {
    return std::tuple(-area, leastPoint.x, leastPoint.y, leastPoint.z, firstNumber);
  }

  bool operator<(const Part& other) const { return key() < other.key(); }
};

template <class ValueOf>
auto tabulatedInParallel(std::size_t count, const ValueOf& valueOf)
{
  std::vector<decltype(valueOf(Index{}))> values(count);
  parallelFor(static_cast<Index>(count), 4 * KiB,
    [&](Index begin, Index end)
    {
      for (Index index = begin; index < end; ++index)
      {
        values[index] = valueOf(index);
      }
    });
  return values;
}

Components componentsOf(mesh::SplitMesh& mesh)
{
  return { mesh.halo(), tabulated(mesh.size(), [&](int local) { return mesh[local].pointCount; }),
    [&](int local, const UnionFind& sets)
    {
      const mesh::Submesh& sub = mesh[local];
      launch(*sub.partition, sub.pointCount, StartParts{ sub.edgeView(), sub.own, sets });
      launch(*sub.partition, sub.faceCount, UniteCorners{ sub.faceView(), sets });
    } };
}

Frame frameOf(const SurveyPoints::Totals& survey)
{
  Frame frame{};
  double side = DBL_MIN;
  for (int axis = 0; axis < 3; ++axis)
  {
    frame.center[axis] = survey.high[axis].value() / 2 - survey.low[axis].value() / 2;
    side = std::max(side, survey.high[axis].value() + survey.low[axis].value());
  }
  frame.scale = std::ldexp(0.5, -std::ilogb(std::min(side, DBL_MAX / 4)));
  return frame;
}

std::vector<MeasureFaces::Totals> sumFaces(
  const mesh::SplitMesh& mesh, const Components& components, const std::vector<Frame>& frames)
{
  const auto tables = components.tabulate([&](Index part) { return frames[part]; });
  const PerSubdomain<Local> faceLabels = tabulated(mesh.size(),
    [&](int local)
    {
      const mesh::Submesh& sub = mesh[local];
      Buffer<Local> labels = sub.partition->allocate<Local>(sub.faceCount);
      launch(*sub.partition, sub.faceCount,
        LabelFaces{
          sub.faceView(), sub.own, components.labelsOn(local), sub.partition->address(labels) });
      return labels;
    });
  return components.totals(
    [&](int local)
    {
      return MeasureFaces{ mesh[local].faceView(), mesh[local].positionView(),
        mesh.subdomains().address(tables, local) };
    },
    faceLabels);
}

/// For each of this rank's parts in the sense of Components, the whole part that it belongs to.
std::vector<Part> measure(const mesh::SplitMesh& mesh, const Components& components)
{
  const auto surveys = components.totals(
    [&](int local)
    {
      const mesh::Submesh& sub = mesh[local];
      return SurveyPoints{ sub.positionView(), sub.edgeView().traits, sub.own,
        mesh.firstNumber() + sub.firstInRank };
    });
  const auto frames =
    tabulatedInParallel(surveys.size(), [&](Index part) { return frameOf(surveys[part]); });
  const auto sums = sumFaces(mesh, components, frames);
  std::vector<Part> parts = tabulatedInParallel(surveys.size(),
    [&](Index index)
    {
      const auto& [area, volume, moments, polygons] = sums[index];
      const double side = 1 / frames[index].scale;
      const Vector moment{ moments[0].value(), moments[1].value(), moments[2].value() };
      const bool isClosed = polygons > 0 && (surveys[index].traits & mesh::OnOpenEdge) == 0;
      const bool isOriented = (surveys[index].traits & mesh::OnUnbalancedEdge) == 0;
      return Part{ area.value() / 2 * side * side,
        isClosed && isOriented ? volume.value() / 6 * side * side * side : std::nan(""),
        frames[index].center + moment * (area.value() > 0 ? side / (3 * area.value()) : 0),
        { -surveys[index].low[0].value(), 0, 0 }, -surveys[index].firstNumber.value(), isClosed,
        isOriented };
    });
  for (const int axis : { 1, 2 })
  {
    const auto tables = components.tabulate([&](Index part) { return parts[part].leastPoint; });
    const std::vector<Greatest> least = components.totals(
      [&](int local)
      {
        return FindLeastPoint{ mesh[local].positionView(), mesh.subdomains().address(tables, local),
          axis };
      });
    for (std::size_t part = 0; part < parts.size(); ++part)
    {
      parts[part].leastPoint[axis] = -least[part].value();
    }
  }
  return parts;
}

/// What is kept between runs, so that another choice of parts only repeats the extraction.
struct Census
{
  std::shared_ptr<mesh::SplitMesh> mesh;
  Components components;
  std::vector<Part> own;

  /// The parts of all ranks, in order.
  std::vector<Part> all;

  Census(Team& team, std::shared_ptr<mesh::SplitMesh> split)
    : mesh(std::move(split))
    , components(componentsOf(*mesh))
    , own(measure(*mesh, components))
  {
    for (Index part = 0; part < static_cast<Index>(own.size()); ++part)
    {
      if (components.isFirst(part))
      {
        all.push_back(own[part]);
      }
    }
    all = team.ranks().concatenate(all);
    sortOnHost(all, std::less<>(), team.progress());
  }
};

PartTable tableOf(const std::vector<Part>& parts, Index rows)
{
  PartTable table{ { nullptr, ScalarType::Float64, rows }, { nullptr, ScalarType::Float64, rows },
    { nullptr, ScalarType::UInt8, rows }, { nullptr, ScalarType::Float64, 3 * rows } };
  allocateArrays({ &table.areas, &table.volumes, &table.closed, &table.centers });
  for (Index row = 0; row < rows; ++row)
  {
    table.areas.as<double>()[row] = parts[row].area;
    table.volumes.as<double>()[row] = parts[row].volume;
    table.closed.as<std::uint8_t>()[row] = static_cast<std::uint8_t>(parts[row].isClosed);
    table.centers.as<Vector>()[row] = parts[row].center;
  }
  return table;
}

PerSubdomain<Local> numberPoints(const Census& census, Index kept)
{
  const auto numbers = tabulatedInParallel(census.own.size(),
    [&](Index part)
    {
      const Index number =
        std::lower_bound(census.all.begin(), census.all.begin() + kept, census.own[part]) -
        census.all.begin();
      return static_cast<Local>(number < kept ? number : -1);
    });
  const auto tables = census.components.tabulate([&](Index part) { return numbers[part]; });
  return tabulated(census.mesh->size(),
    [&](int local)
    {
      const mesh::Submesh& sub = (*census.mesh)[local];
      Partition& partition = *sub.partition;
      Buffer<Local> parts = partition.allocate<Local>(sub.own.count);
      launch(partition, sub.own.count,
        NumberPoints{ sub.own, partition.address(sub.representatives),
          census.components.labelsOn(local), partition.address(tables[local]),
          partition.address(parts) });
      return parts;
    });
}

std::vector<MeshOutput> extractParts(Team& team, const mesh::SplitMesh& mesh,
  const std::vector<PolyMesh>& pieces, const PerSubdomain<Local>& parts, bool mayKeepCells)
{
  if (mesh.isVerbatim())
  {
    mesh::Extraction from{ mesh[0].positionView(), mesh[0].pointCount };
    from.cells[PolygonCells] = { { mesh[0].faceView().points }, {}, 3, mesh[0].faceCount };
    from.labels = team[0].address(parts[0]);
    from.labelsAreParts = true;
    from.mayKeepCells = mayKeepCells;
    return { mesh::extract(team, team[0], from, pieces[0]) };
  }
  const std::vector<Index> firsts = mesh::firstPointsOf(pieces);
  const auto labels = std::static_pointer_cast<Local>(
    acquireHostMemory(firsts.back() * bytesOf<Local>, team.outputPages()));
  for (int local = 0; local < mesh.size(); ++local)
  {
    mesh[local].partition->readInto(labels.get() + mesh[local].firstInRank, parts[local]);
  }
  return tabulated(pieces.size(),
    [&](std::size_t index)
    {
      const mesh::HostPiece piece(pieces[index]);
      return mesh::extract(team, mesh.host(),
        { piece.positions, piece.pointCount, piece.cells, 0, labels.get() + firsts[index], true,
          mayKeepCells },
        pieces[index]);
    });
}

std::vector<std::string> warningsOf(const Census& census, Index kept, double minimumArea)
{
  std::vector<std::string> warnings = census.mesh->warnings;
  if (kept == 0 && !census.all.empty())
  {
    warnings.push_back(text("MinimumArea is ", minimumArea, ", and the largest part has the area ",
      census.all[0].area, ", so nothing is left. Lower MinimumArea."));
  }
  const auto isMixed = [](const Part& part) { return part.isClosed && !part.isOriented; };
  if (const Index mixed = std::count_if(census.all.begin(), census.all.begin() + kept, isMixed))
  {
    warnings.push_back(text(mixed, mixed == 1 ? " closed part has" : " closed parts have",
      " polygons that face opposite ways, so the volume is NaN. To turn them alike, put ParaView's "
      "filter for surface normals before this one, with Consistency on."));
  }
  return warnings;
}

} // namespace
} // namespace surfaces

PartsResult SurfaceParts::run(const Execution& execution, const std::vector<PolyMesh>& pieces,
  const PartsParameters& parameters)
{
  using namespace surfaces;
  if (parameters.keepLargest < 0)
  {
    throw BadInput(
      text("KeepLargest is ", parameters.keepLargest, ". Give a number of parts, or 0 for all."));
  }
  if (!(parameters.minimumArea >= 0))
  {
    throw BadInput(text("MinimumArea is ", parameters.minimumArea, ". Use 0 or more."));
  }
  PartsResult result;
  runOnMesh(executor(), execution, pieces, { 50e-9, 0.3e-9, 25 }, mesh::mostPoints, result,
    [&](Team& team)
    {
      const auto census = team.reuseOrBuild<Census>([&](const Census& kept)
        { return kept.mesh->stitchesBorders() == parameters.stitchBorders; },
        [&]
        {
          auto mesh = std::make_shared<mesh::SplitMesh>(team, pieces, parameters);
          team.beginPhase("measure");
          return std::make_shared<Census>(team, std::move(mesh));
        });
      const std::vector<Part>& all = census->all;
      const auto isLarge = [&](const Part& part) { return part.area >= parameters.minimumArea; };
      Index kept = std::partition_point(all.begin(), all.end(), isLarge) - all.begin();
      kept = parameters.keepLargest > 0 ? std::min(kept, parameters.keepLargest) : kept;
      team.progress().advance(0.5);

      team.beginPhase("extract");
      result.pieces = extractParts(
        team, *census->mesh, pieces, numberPoints(*census, kept), !parameters.alwaysExtracts);
      result.table = tableOf(all, kept);
      result.stitchedPoints = census->mesh->stitchedPoints;
      passOnUnchanged(*census->mesh, pieces, result);
      return warningsOf(*census, kept, parameters.minimumArea);
    });
  return result;
}

} // namespace halvix
