// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/Layout.h"

#include "halvix/Labels/Steps.h"

#include <map>

namespace halvix::labels
{
namespace
{

using Group = std::vector<Piece*>;

/// From the piece's indices to the model's, if their voxels are of one type and one lattice.
std::optional<Place> shiftBetween(const Piece& piece, const Piece& model)
{
  if (piece.type != model.type || piece.steps != model.steps ||
    piece.sharesLastPlanes != model.sharesLastPlanes)
  {
    return {};
  }
  const Vector offset = model.indicesAt(piece.placement().origin);
  Place shift{};
  for (int axis = 0; axis < 3; ++axis)
  {
    if (!(std::abs(offset[axis]) < 0x1p40 &&
          std::abs(offset[axis] - std::round(offset[axis])) < 1e-3))
    {
      return {};
    }
    shift[axis] = std::llround(offset[axis]);
  }
  return shift;
}

/// When a small image is split among many ranks, some pieces are a single plane of points. VTK
/// gives such a piece cells of a lower dimension, which are not cells of the whole image.
void dropFlatPieces(const Group& block)
{
  for (Piece* const piece : block)
  {
    const auto isThicker = [&](const Piece* other)
    {
      return !other->owned.empty() && other->steps == piece->steps && !other->sharesLastPlanes &&
        other->flatAxes != piece->flatAxes && (other->flatAxes & ~piece->flatAxes) == 0;
    };
    if (piece->flatAxes != 0 && std::any_of(block.begin(), block.end(), isThicker))
    {
      piece->owned = {};
    }
  }
}

/// Whether it only repeats voxels of another piece: as a rank's copy, or as a shared plane.
bool repeats(const Piece& piece, const Piece& other)
{
  const Extent own = piece.share();
  if (overlap(other.share(), own) != own)
  {
    return false;
  }
  const bool isPlane =
    piece.sharesLastPlanes && std::count(own.size.begin(), own.size.end(), 1) > 0;
  return other.share() == own ? other.rank < piece.rank : other.rank != piece.rank || isPlane;
}

void dropRepeats(Group& group)
{
  Group kept;
  for (Piece* const piece : group)
  {
    if (std::any_of(
          group.begin(), group.end(), [&](const Piece* other) { return repeats(*piece, *other); }))
    {
      piece->owned = {};
    }
    else
    {
      kept.push_back(piece);
    }
  }
  group = kept;
}

/// Each piece's voxels, if together they fill the whole once.
std::optional<std::vector<Extent>> sharesOf(
  const Group& group, const Extent& whole, bool sharesLastPlanes)
{
  std::vector<Extent> shares;
  double voxels = 0;
  for (const Piece* const piece : group)
  {
    Extent share = piece->share();
    for (int axis = 0; axis < 3 && sharesLastPlanes; ++axis)
    {
      share.size[axis] -= share.end(axis) < whole.end(axis) ? 1 : 0;
    }
    if (std::any_of(shares.begin(), shares.end(),
          [&](const Extent& taken) { return !overlap(share, taken).empty(); }))
    {
      return {};
    }
    shares.push_back(share);
    voxels += static_cast<double>(share.samples());
  }
  const auto sizeAlong = [&](int axis) { return static_cast<double>(whole.size[axis]); };
  return voxels == sizeAlong(0) * sizeAlong(1) * sizeAlong(2) ? std::optional(shares)
                                                              : std::nullopt;
}

/// Makes one whole of pieces on one lattice, if they fill a box.
void join(const Group& group, Index model)
{
  Extent whole;
  for (const Piece* const piece : group)
  {
    whole = hull(whole, piece->share());
  }
  auto shares = sharesOf(group, whole, group.front()->sharesLastPlanes);
  shares = shares ? shares : sharesOf(group, whole, false);
  for (std::size_t index = 0; index < group.size(); ++index)
  {
    Piece& piece = *group[index];
    if (shares)
    {
      piece.owned.size = (*shares)[index].size;
      piece.model = model;
      piece.whole = whole;
    }
    else
    {
      piece.shift = {};
    }
  }
}

void arrange(const Group& block, const Piece* all)
{
  dropFlatPieces(block);
  std::vector<Group> lattices;
  for (Piece* const piece : block)
  {
    if (piece->owned.empty())
    {
      continue;
    }
    const auto lattice = std::find_if(lattices.begin(), lattices.end(),
      [&](const Group& group) { return shiftBetween(*piece, *group.front()).has_value(); });
    Group& group = lattice == lattices.end() ? lattices.emplace_back() : *lattice;
    group.push_back(piece);
    piece->shift = shiftBetween(*piece, *group.front()).value_or(Place{});
  }
  const auto models = mapped(lattices, [&](const Group& group) { return group.front() - all; });
  for (std::size_t index = 0; index < lattices.size(); ++index)
  {
    dropRepeats(lattices[index]);
    join(lattices[index], models[index]);
  }
  for (Piece* const piece : block)
  {
    // An empty piece's arrays must have the types of the others.
    if (piece->model < 0 && piece->owned.empty() && !lattices.empty())
    {
      piece->model = models.front();
      piece->whole = lattices.front().front()->whole;
    }
  }
}

} // namespace

Placement Piece::placement() const
{
  return placementOf({ {}, {}, {}, origin, steps });
}

Vector Piece::positionOf(const Place& voxel) const
{
  const Placement placement = this->placement();
  return placement.origin +
    placement.along({ static_cast<double>(voxel[0]), static_cast<double>(voxel[1]),
      static_cast<double>(voxel[2]) });
}

Vector Piece::indicesAt(const Vector& position) const
{
  const Placement placement = this->placement();
  const double unit = unitOf(placement);
  const auto step = [&](int axis) { return placement.steps[axis % 3] * (1 / unit); };
  const Vector offset = (position - placement.origin) * (1 / unit);
  const auto along = [&](int axis) { return dot(offset, cross(step(axis + 1), step(axis + 2))); };
  return Vector{ along(0), along(1), along(2) } * (1 / volumeOf(placement, unit));
}

Layout::Layout(const Collectives& ranks, const std::vector<LabelImage>& images)
  : pieces(ranks.concatenate(mapped(images,
      [&](const LabelImage& image)
      {
        return Piece{ ranks.rank(), image.block, image.sharesLastPlanes, image.flatAxes,
          image.labels.type, image.origin, image.steps, image.owned.value_or(image.extent) };
      })))
{
  std::map<Index, Group> blocks;
  for (Piece& piece : pieces)
  {
    first += piece.rank < ranks.rank() ? 1 : 0;
    if (piece.block)
    {
      blocks[*piece.block].push_back(&piece);
    }
  }
  for (const auto& [number, block] : blocks)
  {
    arrange(block, pieces.data());
  }
  for (Piece& piece : pieces)
  {
    if (piece.model < 0)
    {
      piece.model = &piece - pieces.data();
      piece.whole = piece.owned;
    }
  }
}

} // namespace halvix::labels
