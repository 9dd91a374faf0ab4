// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/SurfaceParts.h"

#include "halvix/Core/Choices.h"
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
  std::int32_t hasDoubles;

  [[nodiscard]] auto tieBreaker() const
  {
    return std::tie(leastPoint.x, leastPoint.y, leastPoint.z, firstNumber);
  }
};

/// Stands for a part in a sort, which then seldom has to look at the part itself.
struct Ranked
{
  double area;
  const Part* part;

  bool operator<(const Ranked& other) const
  {
    return area != other.area ? area > other.area : part->tieBreaker() < other.part->tieBreaker();
  }
};

/// Noise can have millions of parts.
template <class Work>
void forEachPart(Index count, const Work& work)
{
  parallelFor(count, 4 * KiB,
    [&](Index begin, Index end)
    {
      for (Index part = begin; part < end; ++part)
      {
        work(part);
      }
    });
}

template <class CounterOn>
auto totalsOf(const mesh::SplitMesh& mesh, const Components& components, const CounterOn& counterOn,
  const PerSubdomain<Local>& itemLabels = {})
{
  PooledList<typename decltype(counterOn(0))::Totals> totals(components.partCount(),
    components.partCount() < 16 * KiB ? Pages::Ordinary : mesh.subdomains().team().outputPages());
  components.sumInto(totals.data(), counterOn, itemLabels);
  return totals;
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

PooledList<MeasureFaces::Totals> sumFaces(const mesh::SplitMesh& mesh, const Components& components,
  const PooledList<SurveyPoints::Totals>& surveys)
{
  const auto tables = components.tabulate([&](Index part) { return frameOf(surveys[part]); });
  return totalsOf(
    mesh, components,
    [&](int local)
    {
      return MeasureFaces{ mesh[local].faceView(), mesh[local].positionView(),
        mesh.subdomains().address(tables, local) };
    },
    labelFaces(mesh, components));
}

/// For each of this rank's parts in the sense of Components, the whole part that it belongs to.
PooledList<Part> measure(const mesh::SplitMesh& mesh, const Components& components)
{
  const auto surveys = totalsOf(mesh, components,
    [&](int local)
    {
      const mesh::Submesh& sub = mesh[local];
      return SurveyPoints{ sub.positionView(), sub.edgeView().traits, sub.own,
        mesh.firstNumber() + sub.firstInRank };
    });
  const auto sums = sumFaces(mesh, components, surveys);
  PooledList<Part> parts(components.partCount());
  forEachPart(parts.size(),
    [&](Index index)
    {
      const Frame frame = frameOf(surveys[index]);
      const auto& [area, volume, moments, polygons] = sums[index];
      const double side = 1 / frame.scale;
      const Vector moment{ moments[0].value(), moments[1].value(), moments[2].value() };
      const bool isClosed = polygons > 0 && (surveys[index].traits & mesh::OnOpenEdge) == 0;
      const bool isOriented = (surveys[index].traits & mesh::OnUnbalancedEdge) == 0;
      const bool hasDoubles = (surveys[index].traits & mesh::OnDoubledFace) != 0;
      parts[index] = { area.value() / 2 * side * side,
        isClosed && isOriented && !hasDoubles ? volume.value() / 6 * side * side * side
                                              : std::nan(""),
        frame.center + moment * (area.value() > 0 ? side / (3 * area.value()) : 0),
        { -surveys[index].low[0].value(), 0, 0 }, -surveys[index].firstNumber.value(), isClosed,
        hasDoubles };
    });
  for (const int axis : { 1, 2 })
  {
    const auto tables = components.tabulate([&](Index part) { return parts[part].leastPoint; });
    const PooledList<Greatest> least = totalsOf(mesh, components,
      [&](int local)
      {
        return FindLeastPoint{ mesh[local].positionView(), mesh.subdomains().address(tables, local),
          axis };
      });
    forEachPart(
      parts.size(), [&](Index part) { parts[part].leastPoint[axis] = -least[part].value(); });
  }
  return parts;
}

/// What is kept between runs, so that another choice of parts only repeats the extraction.
struct Census
{
  std::shared_ptr<mesh::SplitMesh> mesh;
  Components components;
  PooledList<Part> own;

  /// The parts of all ranks, unless those are the own ones, and their order.
  std::vector<Part> gathered;
  PooledList<Ranked> order{ 0 };

  Census(Team& team, std::shared_ptr<mesh::SplitMesh> split)
    : mesh(std::move(split))
    , components(componentsOf(*mesh))
    , own(measure(*mesh, components))
  {
    const bool isWhole = team.ranks().alone() && team.size() == 1;
    for (Index part = 0; !isWhole && part < own.size(); ++part)
    {
      if (components.isFirst(part))
      {
        gathered.push_back(own[part]);
      }
    }
    gathered = team.ranks().concatenate(gathered);
    const Part* const all = isWhole ? own.data() : gathered.data();
    order = PooledList<Ranked>(isWhole ? own.size() : static_cast<Index>(gathered.size()));
    forEachPart(order.size(), [&](Index part) { order[part] = { all[part].area, all + part }; });
    sortOnHost(order, std::less<>(), team.progress());
  }
};

PartTable tableOf(const Census& census, Index rows)
{
  PartTable table{ { nullptr, ScalarType::Float64, rows }, { nullptr, ScalarType::Float64, rows },
    { nullptr, ScalarType::UInt8, rows }, { nullptr, ScalarType::Float64, 3 * rows } };
  allocateArrays({ &table.areas, &table.volumes, &table.closed, &table.centers });
  forEachPart(rows,
    [&](Index row)
    {
      const Part& part = *census.order[row].part;
      table.areas.as<double>()[row] = part.area;
      table.volumes.as<double>()[row] = part.volume;
      table.closed.as<std::uint8_t>()[row] = static_cast<std::uint8_t>(part.isClosed);
      table.centers.as<Vector>()[row] = part.center;
    });
  return table;
}

PerSubdomain<Local> numberPoints(const Census& census, Index kept)
{
  const PooledList<Local> numbers(census.own.size());
  forEachPart(numbers.size(),
    [&, first = census.order.data()](Index part)
    {
      const Ranked own{ census.own[part].area, &census.own[part] };
      const Index number = std::lower_bound(first, first + kept, own) - first;
      numbers[part] = static_cast<Local>(number < kept ? number : -1);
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
      mesh::Extraction from{ piece.positions, piece.pointCount, piece.cells };
      from.labels = labels.get() + firsts[index];
      from.labelsAreParts = true;
      from.mayKeepCells = mayKeepCells;
      return mesh::extract(team, mesh.host(), from, pieces[index]);
    });
}

std::vector<std::string> warningsOf(
  const Census& census, const PartTable& table, double minimumArea)
{
  std::vector<std::string> warnings = census.mesh->warnings;
  if (table.areas.size == 0 && census.order.size() > 0)
  {
    warnings.push_back(text("MinimumArea is ", minimumArea, ", and the largest part has the area ",
      census.order[0].area, ", so nothing is left. Lower MinimumArea."));
  }
  Index mixed = 0;
  Index doubled = 0;
  for (Index row = 0; row < table.volumes.size; ++row)
  {
    if (std::isnan(table.volumes.as<double>()[row]))
    {
      const Part& part = *census.order[row].part;
      doubled += part.hasDoubles;
      mixed += part.isClosed && !part.hasDoubles;
    }
  }
  if (doubled > 0)
  {
    warnings.push_back(text(doubled, doubled == 1 ? " part has" : " parts have",
      " the same polygon more than once, so the area counts it again and the volume is NaN. To "
      "remove the copies, put Clean to Grid, Clean Cells to Grid and Extract Surface before this "
      "filter."));
  }
  if (mixed > 0)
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
  require(parameters.keepLargest >= 0, "KeepLargest", parameters.keepLargest,
    "a number of parts, or 0 for all");
  require(parameters.minimumArea >= 0, "MinimumArea", parameters.minimumArea, "0 or more");
  PartsResult result;
  runOnMesh(executor(), execution, pieces, { 80e-9, 0.45e-9, 28 }, mesh::mostPoints, result,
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
      const Ranked* const first = census->order.data();
      const auto isLarge = [&](const Ranked& part) { return part.area >= parameters.minimumArea; };
      Index kept = std::partition_point(first, first + census->order.size(), isLarge) - first;
      kept = parameters.keepLargest > 0 ? std::min(kept, parameters.keepLargest) : kept;
      team.progress().advance(0.5);

      team.beginPhase("extract");
      result.pieces = extractParts(
        team, *census->mesh, pieces, numberPoints(*census, kept), !parameters.alwaysExtracts);
      result.table = tableOf(*census, kept);
      passOnUnchanged(*census->mesh, pieces, result);
      return warningsOf(*census, result.table, parameters.minimumArea);
    });
  return result;
}

} // namespace halvix
