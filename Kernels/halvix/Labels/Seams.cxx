// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/Steps.h"

#include "halvix/Device/CopySegment.h"

namespace halvix::labels
{
namespace
{

/// Asks whether a voxel of a piece has this label.
struct Probe
{
  Index piece;
  Place voxel;
  Index label;
};

/// Reads single labels of this rank's images. One on a GPU is fetched when it is first needed.
class LabelReader
{
public:
  LabelReader(const std::vector<LabelImage>& images, const LabelParameters& parameters)
    : images_(images)
    , parameters_(parameters)
    , views_(images.size())
  {
  }

  Index at(Index index, const Place& voxel)
  {
    const LabelImage& image = images_[index];
    const HostView& values = views_[index] ? *views_[index] : views_[index].emplace(image.labels);
    std::array<Local, 2> faults{};
    return Voxels{ image.extent, values.data, values.type, values.stride, image.hidden,
      parameters_.labels.data(), static_cast<Index>(parameters_.labels.size()),
      parameters_.background, faults.data() }
      .labelAt(voxel);
  }

private:
  const std::vector<LabelImage>& images_;
  const LabelParameters& parameters_;
  std::vector<std::optional<HostView>> views_;
};

Place voxelAt(const Piece& piece, const Vector& position)
{
  const Vector indices = piece.indicesAt(position);
  const auto along = [&](int axis) -> Index
  { return std::llround(std::clamp(indices[axis], -0x1p40, 0x1p40)); };
  return { along(0), along(1), along(2) };
}

/// The centres of the eight voxels that lie diagonally beyond its corners.
std::array<Vector, 8> cornersAround(const Piece& piece)
{
  std::array<Vector, 8> corners{};
  for (int corner = 0; corner < 8; ++corner)
  {
    const auto along = [&](int axis)
    { return (corner >> axis & 1) != 0 ? piece.owned.end(axis) : piece.owned.first[axis] - 1; };
    corners[corner] = piece.positionOf({ along(0), along(1), along(2) });
  }
  return corners;
}

bool mayTouch(const std::array<Vector, 2>& one, const std::array<Vector, 2>& other)
{
  const auto along = [&](int axis)
  { return one[0][axis] <= other[1][axis] && other[0][axis] <= one[1][axis]; };
  return along(0) && along(1) && along(2);
}

std::array<Vector, 2> boundsAround(const Piece& piece)
{
  const std::array<Vector, 8> corners = cornersAround(piece);
  std::array<Vector, 2> bounds{ corners[0], corners[0] };
  for (const Vector& corner : corners)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      bounds[0][axis] = std::min(bounds[0][axis], corner[axis]);
      bounds[1][axis] = std::max(bounds[1][axis], corner[axis]);
    }
  }
  return bounds;
}

/// Calls `visit(inner, beyond)` for each voxel on the border of a piece's whole whose outer
/// neighbour lies in a voxel of the other piece.
template <class Visit>
void forEachContact(const Piece& piece, const Piece& other, const Visit& visit)
{
  Extent near;
  for (const Vector& corner : cornersAround(other))
  {
    near = hull(near, { { 1, 1, 1 }, voxelAt(piece, corner) });
  }
  for (int way = 0; way < 6; ++way)
  {
    const int axis = way / 2;
    const int step = way % 2 * 2 - 1;
    const Index plane = step < 0 ? piece.owned.first[axis] - 1 : piece.owned.end(axis);
    const Extent layer = overlap(piece.owned.between(axis, plane, plane + 1), near);
    const bool isInWhole = piece.whole.contains(piece.inWhole(layer).first);
    for (Index voxel = 0; !isInWhole && voxel < layer.samples(); ++voxel)
    {
      const Place beyond = voxelAt(other, piece.positionOf(layer.placeOf(voxel)));
      if (other.owned.contains(beyond))
      {
        visit(moved(layer.placeOf(voxel), axis, -step), beyond);
      }
    }
  }
}

} // namespace

bool labelsCrossSeams(const Collectives& ranks, const std::vector<LabelImage>& images,
  const Layout& layout, const LabelParameters& parameters)
{
  const std::vector<Piece>& pieces = layout.pieces;
  if (std::all_of(pieces.begin(), pieces.end(),
        [&](const Piece& piece) { return piece.model == pieces.front().model; }))
  {
    return false;
  }
  const auto bounds = mapped(pieces, boundsAround);
  LabelReader reader(images, parameters);
  std::vector<std::vector<Probe>> probes(ranks.size());
  for (Index image = 0; image < static_cast<Index>(images.size()); ++image)
  {
    const Piece& piece = pieces[layout.first + image];
    for (Index other = 0; !piece.owned.empty() && other < static_cast<Index>(pieces.size());
         ++other)
    {
      if (pieces[other].model == piece.model || pieces[other].owned.empty() ||
        !mayTouch(bounds[layout.first + image], bounds[other]))
      {
        continue;
      }
      forEachContact(piece, pieces[other],
        [&](const Place& inner, const Place& beyond)
        {
          if (const Index label = reader.at(image, inner); label != parameters.background)
          {
            probes[pieces[other].rank].push_back({ other, beyond, label });
          }
        });
    }
  }
  const std::vector<Probe> arrived = joined(ranks.allToAll(probes));
  return ranks.any(std::any_of(arrived.begin(), arrived.end(),
    [&](const Probe& probe)
    { return reader.at(probe.piece - layout.first, probe.voxel) == probe.label; }));
}

} // namespace halvix::labels
