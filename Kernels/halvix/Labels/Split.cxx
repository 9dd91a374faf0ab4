// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/LabelSurfaces.h"

#include "halvix/Device/CopySegment.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Mesh/Views.h"

#include <map>
#include <tuple>

namespace halvix
{
namespace labels
{
namespace
{

/// A surface in host memory.
struct HostSurface
{
  explicit HostSurface(const LabelSurface& surface)
    : views{ HostView(surface.points), HostView(surface.connectivity),
      HostView(surface.boundaryLabels) }
    , points{ const_cast<void*>(views[0].data), views[0].type == ScalarType::Float64 }
    , corners{ const_cast<void*>(views[1].data), views[1].type == ScalarType::Int64 }
    , sides{ const_cast<void*>(views[2].data), views[2].type != ScalarType::Int32 }
  {
  }

  std::array<HostView, 3> views;
  mesh::Triples points;
  mesh::Indices corners;
  mesh::Indices sides;
};

/// A place in a surface's array of boundary labels or of points.
using Source = std::pair<std::size_t, Index>;

/// For each point of the pieces of one whole, the first of them that lies at the same place. The
/// list is empty for a surface that has no other piece here.
std::vector<std::vector<Source>> firstsOf(
  const std::vector<HostSurface>& surfaces, const std::vector<Index>& wholes)
{
  std::map<Index, int> pieces;
  for (std::size_t surface = 0; surface < wholes.size(); ++surface)
  {
    pieces[wholes[surface]] += surfaces[surface].views[0].size > 0 ? 1 : 0;
  }
  std::vector<std::vector<Source>> firsts(surfaces.size());
  std::vector<std::pair<std::tuple<Index, double, double, double>, Source>> places;
  for (std::size_t surface = 0; surface < wholes.size(); ++surface)
  {
    firsts[surface].resize(pieces[wholes[surface]] > 1 ? surfaces[surface].views[0].size / 3 : 0);
    for (Index point = 0; point < static_cast<Index>(firsts[surface].size()); ++point)
    {
      const Vector at = surfaces[surface].points[point];
      places.push_back({ { wholes[surface], at.z, at.y, at.x }, { surface, point } });
    }
  }
  std::sort(places.begin(), places.end());
  for (std::size_t index = 0, first = 0; index < places.size(); ++index)
  {
    first = places[index].first == places[first].first ? first : index;
    firsts[places[index].second.first][places[index].second.second] = places[first].second;
  }
  return firsts;
}

LabelSurface surfaceOf(const std::vector<HostSurface>& surfaces,
  const std::vector<std::vector<Source>>& firsts, const std::vector<Source>& sides,
  LabelSurface made)
{
  std::vector<Source> corners;
  for (const auto& [surface, side] : sides)
  {
    // A label in front of a triangle sees it from behind.
    for (const Index corner : { Index{}, 1 + side % 2, 2 - side % 2 })
    {
      const Index point = surfaces[surface].corners[side / 2 * 3 + corner];
      corners.push_back(firsts[surface].empty() ? Source(surface, point) : firsts[surface][point]);
    }
  }
  std::vector<Source> points = corners;
  std::sort(points.begin(), points.end());
  points.erase(std::unique(points.begin(), points.end()), points.end());
  const auto triangles = static_cast<Index>(sides.size());
  made.points.size = 3 * static_cast<Index>(points.size());
  made.offsets.size = triangles + 1;
  made.connectivity.size = 3 * triangles;
  made.boundaryLabels.size = 2 * triangles;
  allocateArrays({ &made.points, &made.offsets, &made.connectivity, &made.boundaryLabels });
  fillRegularOffsets(made.offsets, 3);
  const HostSurface to(made);
  for (Index point = 0; point < made.points.size / 3; ++point)
  {
    to.points.set(point, surfaces[points[point].first].points[points[point].second]);
  }
  for (Index corner = 0; corner < 3 * triangles; ++corner)
  {
    to.corners.set(
      corner, std::lower_bound(points.begin(), points.end(), corners[corner]) - points.begin());
  }
  for (Index triangle = 0; triangle < triangles; ++triangle)
  {
    const auto& [surface, side] = sides[triangle];
    to.sides.set(2 * triangle, surfaces[surface].sides[side]);
    to.sides.set(2 * triangle + 1, surfaces[surface].sides[side ^ 1]);
  }
  return made;
}

} // namespace
} // namespace labels

std::vector<LabelSurface> splitByLabel(const LabelResult& result)
{
  using namespace labels;
  // It has the widest of the surfaces' types.
  LabelSurface model{ {}, { nullptr, ScalarType::Int32 }, { nullptr, ScalarType::Int32 },
    { nullptr, ScalarType::Int32 } };
  std::vector<HostSurface> surfaces;
  std::vector<std::vector<Source>> sides(result.table.size());
  for (const LabelSurface& surface : result.surfaces)
  {
    requireHostMemory(100 * surface.boundaryLabels.size);
    for (const auto member : { &LabelSurface::points, &LabelSurface::offsets,
           &LabelSurface::connectivity, &LabelSurface::boundaryLabels })
    {
      (model.*member).type = std::max((model.*member).type, (surface.*member).type);
    }
    const HostSurface& host = surfaces.emplace_back(surface);
    for (Index side = 0; side < surface.boundaryLabels.size; ++side)
    {
      const Index label = host.sides[side];
      const auto row = std::partition_point(result.table.begin(), result.table.end(),
        [&](const LabelRow& other) { return result.isBefore(other.label, label); });
      if (row != result.table.end() && row->label == label)
      {
        sides[row - result.table.begin()].emplace_back(surfaces.size() - 1, side);
      }
    }
  }
  const std::vector<std::vector<Source>> firsts = firstsOf(surfaces, result.wholes);
  std::vector<LabelSurface> split(sides.size());
  parallelFor(static_cast<Index>(sides.size()), 1,
    [&](Index row, Index /*end*/) { split[row] = surfaceOf(surfaces, firsts, sides[row], model); });
  return split;
}

} // namespace halvix
