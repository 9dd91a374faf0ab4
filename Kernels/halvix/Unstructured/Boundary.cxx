// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/Boundary.h"

#include "halvix/Mesh/Welding.h"
#include "halvix/Primitives/Launch.h"

namespace halvix::unstructured
{
namespace
{

std::vector<FaceOfCell> boundaryOf(Chunk& chunk, bool endsAtGhosts)
{
  Partition& partition = *chunk.partition;
  const Index cells = chunk.view().cells.count;
  const mesh::ListsView links = chunk.links();
  const Buffer<Local> starts = partition.allocateZeros<Local>(cells + 1);
  FindBoundary kernel{ chunk.view(), links, chunk.submesh.own, endsAtGhosts,
    partition.address(starts), nullptr };
  launch(partition, cells, kernel);
  exclusiveSum(partition, starts);
  const Buffer<FaceOfCell> found = partition.allocate<FaceOfCell>(partition.readLast(starts));
  kernel.faces = partition.address(found);
  launch(partition, found ? cells : 0, kernel);
  std::vector<FaceOfCell> faces = partition.read(found);
  for (FaceOfCell& face : faces)
  {
    face.cell = chunk.submesh.cellInWhole(face.cell);
  }
  return faces;
}

/// A face whose points are all shared.
struct SharedFace
{
  /// The least of the points' numbers, and a hash of all that no order changes.
  std::array<std::uint64_t, 2> key;

  /// Tells a neighbour from a copy of the same cell.
  std::uint64_t hashOfCell;

  bool isGhost;
  bool isOuter;
  std::size_t mesh;
  std::size_t place;
};

std::optional<std::array<std::uint64_t, 2>> keyOf(
  const MeshView& view, const FaceOfCell& face, const SharedPoints& shared, std::size_t mesh)
{
  Index least = std::numeric_limits<Index>::max();
  std::uint64_t hash = 0;
  visitFace(view, face,
    [&](const auto& points)
    {
      for (int corner = 0; corner < points.size; ++corner)
      {
        const Index number = shared.numberOf(mesh, points[corner]);
        least = std::min(least, number);
        // A collapsed face has a point twice, and need not have the same one twice on both sides.
        hash += cornerAt(points, points[corner]) == corner ? mixBits(number + 1) : 0;
      }
    });
  return least < 0 ? std::nullopt
                   : std::optional(std::array{ static_cast<std::uint64_t>(least), hash });
}

/// Takes out the faces between two meshes. A ghost's face stays if its original does.
void removeSeams(const Collectives& ranks, const MeshSet& meshes, const SharedPoints& shared,
  std::vector<std::vector<FaceOfCell>>& boundaries)
{
  std::vector<SharedFace> faces;
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh)
  {
    const MeshView& view = meshes[mesh].view;
    for (std::size_t place = 0; place < boundaries[mesh].size(); ++place)
    {
      FaceOfCell& face = boundaries[mesh][place];
      const bool isGhost = view.has(face.cell, GhostCell);
      if (const auto key = keyOf(view, face, shared, mesh))
      {
        faces.push_back({ *key, mesh::hashOf(view.centerOf(view.pointsOf(face.cell))), isGhost,
          false, mesh, place });
      }
      else if (isGhost)
      {
        face.face = -1;
      }
    }
  }
  mergeByKey(ranks, faces,
    [](const std::vector<SharedFace*>& alike)
    {
      bool hasOriginal = false;
      bool isOneCell = true;
      for (const SharedFace* const one : alike)
      {
        hasOriginal = hasOriginal || !one->isGhost;
        isOneCell = isOneCell && one->hashOfCell == alike[0]->hashOfCell;
      }
      std::for_each(alike.begin(), alike.end(),
        [&](SharedFace* one) { one->isOuter = hasOriginal && isOneCell; });
    });
  for (const SharedFace& face : faces)
  {
    Local& number = boundaries[face.mesh][face.place].face;
    number = face.isOuter ? number : -1;
  }
  for (std::vector<FaceOfCell>& list : boundaries)
  {
    list.erase(std::remove_if(
                 list.begin(), list.end(), [](const FaceOfCell& face) { return face.face < 0; }),
      list.end());
  }
}

} // namespace

std::vector<std::vector<FaceOfCell>> findBoundaries(
  Team& team, MeshSet& meshes, const SharedPoints& shared)
{
  const auto found = meshes.map(
    team, 0.2, [&](Chunk& chunk) { return boundaryOf(chunk, !shared.of(chunk.mesh).empty()); });
  std::vector<std::vector<FaceOfCell>> boundaries(meshes.size());
  for (std::size_t index = 0; index < found.size(); ++index)
  {
    std::vector<FaceOfCell>& list = boundaries[meshes.chunks()[index].mesh];
    list.insert(list.end(), found[index].begin(), found[index].end());
  }
  for (std::vector<FaceOfCell>& list : boundaries)
  {
    std::sort(list.begin(), list.end(),
      [](const FaceOfCell& a, const FaceOfCell& b)
      { return std::tie(a.cell, a.face) < std::tie(b.cell, b.face); });
  }
  removeSeams(team.ranks(), meshes, shared, boundaries);
  return boundaries;
}

} // namespace halvix::unstructured
