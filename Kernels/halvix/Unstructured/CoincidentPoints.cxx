// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/CoincidentPoints.h"

#include "halvix/Core/Errors.h"
#include "halvix/Mesh/Welding.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Primitives/NoData.h"
#include "halvix/Unstructured/HostMesh.h"

#include <oneapi/tbb/parallel_sort.h>

namespace halvix::unstructured
{
namespace
{

struct Twin
{
  /// The position's bits and the global id.
  std::array<std::uint64_t, 4> key;

  double value;
  Local point;

  /// It shares a cell with another at its place, so an edge has collapsed and nothing is split.
  bool isTied = false;

  bool operator<(const Twin& other) const
  {
    return std::tie(key, value, point) < std::tie(other.key, other.value, other.point);
  }
};

/// Those of the points that satisfy `isTaken(point, position)` and coincide with another of them.
template <class IsTaken>
std::vector<Twin> twinsAmong(const UnstructuredMesh& mesh, const IsTaken& isTaken)
{
  mesh::HostCopies copies;
  const mesh::Triples positions = copies.triplesOf(mesh.points);
  const HostView ids(mesh.globalIds);
  std::vector<Twin> taken = collectOnHost<Twin>(mesh.pointCount(),
    [&](Index point, std::vector<Twin>& list)
    {
      if (isTaken(point, positions[point]) && isFinite(positions[point]))
      {
        const Vector at = mesh::withoutResidues(positions[point]);
        list.push_back({ { bitsOf(at.x), bitsOf(at.y), bitsOf(at.z),
                           mesh.globalIds.size > 0 ? bitsOf(ids.at(point)) : 0 },
          0, static_cast<Local>(point) });
      }
    });
  onHostThreads([&] { tbb::parallel_sort(taken); });
  const auto count = static_cast<Index>(taken.size());
  return collectOnHost<Twin>(count,
    [&](Index at, std::vector<Twin>& list)
    {
      if ((at > 0 && taken[at - 1].key == taken[at].key) ||
        (at + 1 < count && taken[at + 1].key == taken[at].key))
      {
        list.push_back(taken[at]);
      }
    });
}

/// `twins` are sorted.
void markTied(const MeshView& view, std::vector<Twin>& twins)
{
  std::vector<Local> places(view.pointCount, -1);
  forEachOnHost(static_cast<Index>(twins.size()),
    [&](Index at) { places[twins[at].point] = static_cast<Local>(at); });
  const std::vector<Local> tied = collectOnHost<Local>(view.cells.count,
    [&](Index cell, std::vector<Local>& list)
    {
      thread_local std::vector<Local> own;
      own.clear();
      const PointList points = view.pointsOf(cell);
      for (int corner = 0; corner < points.size; ++corner)
      {
        own.insert(own.end(), places[points[corner]] >= 0 ? 1 : 0, places[points[corner]]);
      }
      std::sort(own.begin(), own.end());
      for (std::size_t at = 1; at < own.size(); ++at)
      {
        if (own[at - 1] != own[at] && twins[own[at - 1]].key == twins[own[at]].key)
        {
          list.insert(list.end(), { own[at - 1], own[at] });
        }
      }
    });
  std::for_each(tied.begin(), tied.end(), [&](Local at) { twins[at].isTied = true; });
}

std::vector<Twin> twinsIn(const UnstructuredMesh& mesh)
{
  // Sorting all points would take longer than the contour. A sample that goes by position has both
  // of a pair or neither, and the seams of a decomposed mesh are far too large for it to miss.
  const std::uint64_t share = ~std::uint64_t{} / std::max<Index>(1, mesh.pointCount() / (32 * KiB));
  const auto isSampled = [&](Index /*point*/, const Vector& at) {
    return mixBits(bitsOf(at.x + 0.7548776662466927 * at.y + 0.5698402909980532 * at.z)) <= share;
  };
  if (twinsAmong(mesh, isSampled).empty())
  {
    return {};
  }
  const HostMesh whole(mesh);
  whole.checkCells();
  const std::vector<std::uint32_t> dimensions = whole.dimensionsAtPoints();
  std::vector<Twin> twins =
    twinsAmong(mesh, [&](Index point, const Vector& /*at*/) { return dimensions[point] > 0; });
  markTied(whole.view, twins);
  return twins;
}

/// Each pair is a point, and the one that stands for it.
using Merges = std::vector<std::pair<Local, Local>>;

UnstructuredMesh merged(UnstructuredMesh mesh, const Merges& merges)
{
  if (merges.empty())
  {
    return mesh;
  }
  std::vector<Local> numbers(mesh.pointCount());
  std::iota(numbers.begin(), numbers.end(), 0);
  for (const auto& [point, representative] : merges)
  {
    numbers[point] = representative;
  }
  const auto numberOf = [&](Index point)
  { return point >= 0 && point < mesh.pointCount() ? numbers[point] : -1; };
  const HostMesh whole(mesh);
  const MeshView& view = whole.view;
  const Array corners = tabulateOnHost<Local>(
    view.connectivitySize, [&](Index at) { return numberOf(view.cells.connectivity[at]); });
  const Array stream =
    tabulateOnHost<Local>(view.streamSize, [&](Index at) { return view.faceStream[at]; });
  const Array locations = tabulateOnHost<Index>(view.streamSize > 0 ? view.cells.count : 0,
    [&](Index cell)
    {
      if (view.givenType(cell) == CellType::Polyhedron)
      {
        view.forEachListedFace(cell,
          [&](const PointList& face)
          {
            for (int corner = 0; corner < face.size; ++corner)
            {
              stream.as<Local>()[face.first + corner] = numberOf(face[corner]);
            }
          });
      }
      return view.faceLocations[cell];
    });
  mesh.cells.connectivity = corners;
  mesh.faceStream = stream;
  mesh.faceLocations = locations;
  mesh.memory = std::make_shared<std::vector<std::shared_ptr<const void>>>(
    std::vector<std::shared_ptr<const void>>{
      mesh.memory, corners.memory, stream.memory, locations.memory });
  return mesh;
}

/// What is kept of one mesh.
struct Coincidences
{
  explicit Coincidences(const UnstructuredMesh& mesh)
    : given(mesh)
    , result(mesh)
  {
  }

  /// Returns how many points stay apart from another at their place.
  Index read(const MeshField& field)
  {
    twins = twins ? std::move(twins) : twinsIn(given);
    const std::pair version(field.version, field.values.data);
    if (twins->empty() || (field.version != 0 && version == versionRead))
    {
      return apart;
    }
    const HostView values(field.onCells ? ArrayView{} : field.values);
    for (Twin& twin : *twins)
    {
      twin.value = field.onCells ? 0 : values.at(twin.point);
      twin.value =
        std::isfinite(twin.value) && !isSet(field.hiddenPoints, twin.point) ? twin.value : HUGE_VAL;
    }
    onHostThreads([&] { tbb::parallel_sort(*twins); });
    Merges found;
    apart = 0;
    for (auto first = twins->begin(), twin = first + 1; twin != twins->end(); ++twin)
    {
      // The two sides of a seam may have added the same terms in another order.
      const bool isAlike = !field.onCells && twin->key == first->key &&
        (twin->value == first->value || twin->value - first->value <= 1e-6 * fabs(first->value));
      found.insert(found.end(), isAlike ? 1 : 0, { twin->point, first->point });
      apart += !isAlike && twin->key == first->key && !(twin->isTied && first->isTied);
      first = isAlike ? first : twin;
    }
    if (found != merges)
    {
      result = merged(given, found);
      merges = std::move(found);
    }
    versionRead = version;
    return apart;
  }

  UnstructuredMesh given;
  UnstructuredMesh result;
  std::optional<std::vector<Twin>> twins;
  std::pair<std::uint64_t, const void*> versionRead{};
  Merges merges;
  Index apart = 0;
};

std::vector<MeshField> readAll(Team& team, std::vector<MeshField> fields, bool takesPointArrays,
  std::vector<std::string>& warnings)
{
  using All = std::vector<Coincidences>;
  constexpr Index besideTheInput = 1;
  const auto all = team.reuseOrBuild<All>(
    [&](const All& kept)
    {
      return std::equal(kept.begin(), kept.end(), fields.begin(), fields.end(),
        [](const Coincidences& one, const MeshField& field)
        { return viewTheSame(one.given, field.mesh); });
    },
    [&]
    {
      return std::make_shared<All>(
        mapped(fields, [](const MeshField& field) { return Coincidences(field.mesh); }));
    },
    besideTheInput);
  Index apart = 0;
  for (std::size_t mesh = 0; mesh < fields.size(); ++mesh)
  {
    if (takesPointArrays || fields[mesh].onCells)
    {
      team.progress().advance();
      apart += (*all)[mesh].read(fields[mesh]);
      fields[mesh].mesh = (*all)[mesh].result;
    }
  }
  if (apart > 0)
  {
    warnings.push_back(text("The mesh is split at ", apart,
      " points, which lie on other points and have their own values. If it is one body, such as a "
      "decomposed case that one process has read, put Clean to Grid before this filter. If the "
      "split is meant, as at a baffle, distinct global point ids say so."));
  }
  return fields;
}

} // namespace

std::vector<MeshField> withPointsMerged(
  Team& team, std::vector<MeshField> fields, std::vector<std::string>& warnings)
{
  return readAll(team, std::move(fields), true, warnings);
}

void warnOfCoincidentPoints(
  Team& team, const std::vector<MeshField>& fields, std::vector<std::string>& warnings)
{
  readAll(team, fields, false, warnings);
}

} // namespace halvix::unstructured
