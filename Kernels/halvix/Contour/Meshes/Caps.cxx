// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Meshes/CellKernels.h"
#include "halvix/Contour/Meshes/Steps.h"
#include "halvix/Primitives/HostLists.h"

namespace halvix::mesh_contour
{
namespace
{

/// A triangle, or in a flat mesh a segment.
struct Cap
{
  std::array<Crossing, 3> corners;
  Local cell;
};

/// Cuts the inside out of a mesh's outer faces.
class Capper
{
public:
  Capper(const MeshView& mesh, const ArrayView& values, double isovalue, bool insideOut)
    : mesh_(mesh)
    , insideOut_(insideOut)
  {
    withScalarType(values.type,
      [&](auto zero)
      {
        const contour::Level<decltype(zero)> level(isovalue);
        const auto at = [values](Local point)
        { return static_cast<const decltype(zero)*>(values.data)[point * values.stride]; };
        sideOf_ = [=](Local point)
        {
          const bool isGap =
            !isFinite(static_cast<double>(at(point))) || !isFinite(mesh.positions[point]);
          return isGap ? Gap : level.isInside(at(point)) ? Above : Below;
        };
        weightOf = [=](Crossing edge) {
          return edge.below == edge.above ? 0 : level.weightBetween(at(edge.below), at(edge.above));
        };
      });
  }

  void add(const unstructured::FaceOfCell& face, std::vector<Cap>& caps) const
  {
    const unstructured::PointList points = mesh_.pointsOf(face.cell);
    int sides = 0;
    for (int corner = 0; corner < points.size; ++corner)
    {
      sides |= sideOf_(points[corner]);
    }
    if (sides < Gap && (sides & (insideOut_ ? Below : Above)) != 0 &&
      !mesh_.has(face.cell, unstructured::HiddenCell))
    {
      unstructured::visitFace(
        mesh_, face, [&](const auto& corners) { addFace(corners, face.cell, caps); });
    }
  }

  std::function<double(Crossing)> weightOf;

private:
  [[nodiscard]] bool isAbove(Local point) const { return sideOf_(point) == Above; }

  /// The face's inside corners and its crossings, in order. A side of a flat cell is not closed.
  template <class Face>
  [[nodiscard]] std::vector<Crossing> outlineOf(const Face& face) const
  {
    std::vector<Crossing> outline;
    for (int corner = 0; corner < face.size; ++corner)
    {
      const Local from = face[corner];
      const Local to = face[(corner + 1) % face.size];
      if (isAbove(from) != insideOut_)
      {
        outline.push_back({ from, from });
      }
      if (isAbove(from) != isAbove(to) && (face.size > 2 || corner == 0))
      {
        outline.push_back(isAbove(to) ? Crossing{ from, to } : Crossing{ to, from });
      }
    }
    return outline;
  }

  template <class Face>
  void addFace(const Face& face, Local cell, std::vector<Cap>& caps) const
  {
    const std::vector<Crossing> outline = outlineOf(face);
    if (mesh_.dimension == 2)
    {
      if (outline.size() == 2 && outline[0] != outline[1])
      {
        caps.push_back({ { outline[0], outline[1], outline[1] }, cell });
      }
      return;
    }
    const bool isReversed = !outline.empty() && turnsInwards(face, cell);
    const auto addFan = [&](const std::vector<Crossing>& polygon)
    {
      for (std::size_t corner = 2; corner < polygon.size(); ++corner)
      {
        const Crossing& one = polygon[isReversed ? corner : corner - 1];
        const Crossing& other = polygon[isReversed ? corner - 1 : corner];
        if (one != other && one != polygon[0] && other != polygon[0])
        {
          caps.push_back({ { polygon[0], one, other }, cell });
        }
      }
    };
    // The corners below the isovalue hang together, whereas each run above it is cut off.
    if (insideOut_ ||
      std::all_of(
        outline.begin(), outline.end(), [](Crossing edge) { return edge.below == edge.above; }))
    {
      addFan(outline);
      return;
    }
    forEachRun(
      face, [&](Local point) { return isAbove(point); },
      [&](Crossing entry, Crossing exit, int first, int count)
      {
        std::vector polygon{ entry };
        for (int corner = first; corner < first + count; ++corner)
        {
          polygon.push_back({ face[corner % face.size], face[corner % face.size] });
        }
        polygon.push_back(exit);
        addFan(polygon);
      });
  }

  template <class Face>
  [[nodiscard]] bool turnsInwards(const Face& face, Local index) const
  {
    const Cell cell = mesh_[index];
    if (cell.type != CellType::Polyhedron)
    {
      return mesh_.isLeftHanded(cell);
    }
    const int turn = turnOfFaces(mesh_, index);
    return turn == 0 ? mesh_.volumeUnder(face, mesh_.centerOf(cell)) < 0 : turn < 0;
  }

  MeshView mesh_;
  bool insideOut_;
  std::function<Side(Local)> sideOf_;
};

} // namespace

void addCaps(Fragment& fragment, const MeshView& mesh,
  const std::vector<unstructured::FaceOfCell>& boundary, const Samples& samples, double isovalue,
  const ContourParameters& parameters)
{
  const HostView values(samples.values);
  const Capper capper(mesh, values, isovalue, parameters.insideOut);
  const std::vector<Cap> caps = collectOnHost<Cap>(static_cast<Index>(boundary.size()),
    [&](Index face, std::vector<Cap>& list) { capper.add(boundary[face], list); });
  const auto count = static_cast<Index>(caps.size());
  const auto edgeAt = [&](Index corner)
  { return caps[corner / mesh.dimension].corners[corner % mesh.dimension]; };

  // The rims have the surface's vertices, but for those whose triangles have all collapsed.
  const Index earlier = fragment.vertexCount();
  const Crossing* const rim = fragment.edges.as<Crossing>();
  std::vector<Crossing> edges = collectOnHost<Crossing>(count * mesh.dimension,
    [&](Index corner, std::vector<Crossing>& list)
    {
      if (const Crossing edge = edgeAt(corner);
          edge.below == edge.above || !std::binary_search(rim, rim + earlier, edge))
      {
        list.push_back(edge);
      }
    });
  onHostThreads([&] { tbb::parallel_sort(edges); });
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  const auto vertices = static_cast<Index>(edges.size());

  Fragment added;
  added.edges = tabulateOnHost<Local>(2 * vertices,
    [&](Index at) { return at % 2 == 0 ? edges[at / 2].below : edges[at / 2].above; });
  added.weights =
    tabulateOnHost<double>(vertices, [&](Index at) { return capper.weightOf(edges[at]); });
  added.points = withReal(fragment.points.type,
    [&](auto zero)
    {
      return tabulateOnHost<decltype(zero)>(3 * vertices,
        [&](Index at) {
          return positionOn(
            mesh.positions, edges[at / 3], added.weights.as<double>()[at / 3])[at % 3];
        });
    });
  const bool hasNormals = parameters.normals && mesh.dimension == 3;
  added.normals =
    tabulateOnHost<float>(hasNormals ? 3 * vertices : 0, [](Index at) { return at % 3 == 2; });
  added.sources = tabulateOnHost<Local>(count, [&](Index cap) { return caps[cap].cell; });
  added.corners = tabulateOnHost<Local>(count * mesh.dimension,
    [&](Index corner)
    {
      const Crossing edge = edgeAt(corner);
      const auto own = std::lower_bound(edges.begin(), edges.end(), edge);
      return own != edges.end() && *own == edge ? earlier + (own - edges.begin())
                                                : std::lower_bound(rim, rim + earlier, edge) - rim;
    });
  fragment = concatenate({ fragment, added });
  fragment.caps = count;
  if (hasNormals)
  {
    findNormalsOfCaps(fragment, mesh, earlier);
  }
}

} // namespace halvix::mesh_contour
