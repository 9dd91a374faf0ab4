// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/Steps.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/CopySegment.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/NoData.h"

#include <cstring>

namespace halvix::labels
{
namespace
{

/// What every rank knows of a piece.
struct Outline
{
  Extent owned;
  bool sharesLastPlanes;
  ScalarType type;
  Point origin;
  std::array<Point, 3> steps;
};

Extent widened(Extent extent, Index below, Index above)
{
  for (int axis = 0; axis < 3 && !extent.empty(); ++axis)
  {
    extent = extent.between(axis, extent.first[axis] - below, extent.end(axis) + above);
  }
  return extent;
}

/// Leaves the last planes to the next piece, where there is one.
Extent withoutSharedPlanes(Extent owned, bool sharesLastPlanes, const Extent& whole)
{
  for (int axis = 0; axis < 3 && sharesLastPlanes && !owned.empty(); ++axis)
  {
    owned.size[axis] -= owned.end(axis) < whole.end(axis) ? 1 : 0;
  }
  return owned;
}

/// The voxels that each rank owns. A piece that lies within another owns none.
std::vector<Extent> sharesOf(const std::vector<Outline>& pieces, const Extent& whole)
{
  std::vector<Extent> shares;
  for (const Outline& piece : pieces)
  {
    const auto holdsIt = [&](const Outline& other)
    {
      return overlap(other.owned, piece.owned) == piece.owned &&
        (other.owned != piece.owned || &other < &piece);
    };
    const Extent share = std::any_of(pieces.begin(), pieces.end(), holdsIt)
      ? Extent{}
      : withoutSharedPlanes(piece.owned, piece.sharesLastPlanes, whole);
    if (std::any_of(shares.begin(), shares.end(),
          [&](const Extent& taken) { return !overlap(share, taken).empty(); }))
    {
      throw BadInput("The ranks' pieces of the image overlap, and have no ghost cells. Make them "
                     "blocks of a composite dataset.");
    }
    shares.push_back(share);
  }
  return shares;
}

/// Each voxel is its value, and then whether it is hidden.
std::vector<std::byte> packed(const LabelImage& image, const ArrayView& values, const Extent& box)
{
  const Index size = sizeOf(values.type);
  std::vector<std::byte> bytes(box.samples() * (size + 1));
  for (Index index = 0; index < box.samples(); ++index)
  {
    const Index voxel = image.extent.numberOf(box.placeOf(index));
    std::memcpy(&bytes[index * (size + 1)], values.slice(voxel, 1).data, size);
    bytes[index * (size + 1) + size] = std::byte{ isSet(image.hidden, voxel) };
  }
  return bytes;
}

/// Replaces the image by a copy with a halo, and finds the whole. Returns the rank's own voxels.
Extent gatherHalo(Team& team, Index halo, ImageInput& input)
{
  const Collectives& ranks = team.ranks();
  LabelImage& image = input.image;
  const std::vector<Outline> pieces = ranks.allGather(Outline{ image.owned.value_or(image.extent),
    image.sharesLastPlanes, image.labels.type, image.origin, image.steps });
  const Outline* model = &pieces.front();
  for (const Outline& piece : pieces)
  {
    input.whole = hull(input.whole, piece.owned);
    model = model->owned.empty() ? &piece : model;
    if (!piece.owned.empty() &&
      (piece.type != model->type || piece.origin != model->origin || piece.steps != model->steps))
    {
      throw BadInput("The ranks' images differ in their origin, spacing or type of labels, so they "
                     "are not pieces of one. Make them blocks of a composite dataset.");
    }
  }
  const std::vector<Extent> shares = sharesOf(pieces, input.whole);
  const auto needOf = [&](int rank)
  { return overlap(widened(shares[rank], halo, halo), input.whole); };
  const HostView values(image.labels);
  const auto arrived = ranks.allToAll(tabulated(ranks.size(),
    [&](int rank) { return packed(image, values, overlap(shares[ranks.rank()], needOf(rank))); }));

  const Extent held = needOf(ranks.rank());
  const Index size = sizeOf(model->type);
  input.copiedLabels = { nullptr, model->type, held.samples() };
  allocateArrays({ &input.copiedLabels });
  std::fill_n(input.copiedLabels.as<std::byte>(), input.copiedLabels.bytes(), std::byte{});
  input.copiedHidden.assign(held.samples(), 1);
  for (int rank = 0; rank < ranks.size(); ++rank)
  {
    const Extent box = overlap(shares[rank], held);
    parallelFor(box.samples(), lightGrain,
      [&](Index begin, Index end)
      {
        for (Index index = begin; index < end; ++index)
        {
          const Index voxel = held.numberOf(box.placeOf(index));
          const std::byte* const from = &arrived[rank][index * (size + 1)];
          std::memcpy(input.copiedLabels.as<std::byte>() + voxel * size, from, size);
          input.copiedHidden[voxel] = std::to_integer<std::uint8_t>(from[size]);
        }
      });
  }
  const bool hidesAny = std::count(input.copiedHidden.begin(), input.copiedHidden.end(), 1) > 0;
  input.copiedHidden.resize(hidesAny ? held.samples() : 0);
  image = { held, input.copiedLabels, { hidesAny ? input.copiedHidden.data() : nullptr },
    model->origin, model->steps };
  return shares[ranks.rank()];
}

} // namespace

ImageInput::ImageInput(Team& team, const LabelImage& given, bool isPiece, Index halo)
  : image(given)
  , whole(isPiece ? Extent{} : given.extent)
  , owned(isPiece ? gatherHalo(team, halo, *this)
                  : withoutSharedPlanes(given.owned.value_or(whole), given.sharesLastPlanes, whole))
{
  if (owned.empty())
  {
    return;
  }
  // The faces beyond the last voxels go with those.
  for (int axis = 0; axis < 3; ++axis)
  {
    owned.size[axis] += owned.end(axis) == whole.end(axis) ? 1 : 0;
  }
  const Extent cells = widened(image.extent, 0, 1);
  const Index planes = std::min(owned.end(2) + 1, cells.end(2)) - owned.first[2];
  const Index count = std::min<Index>(team.size(), planes);
  for (int index = 0; index < count; ++index)
  {
    const Index begin = owned.first[2] + planes * index / count;
    const Index end = owned.first[2] + planes * (index + 1) / count;
    SlabInput& slab = slabs.emplace_back(SlabInput{ &team[index], cells.between(2, begin, end),
      overlap(cells, cells.between(2, begin - halo, end + halo)),
      overlap(image.extent, cells.between(2, begin - halo - 1, end + halo)) });
    const Index first = image.extent.numberOf(slab.voxels.first);
    const Index size = slab.voxels.samples();
    slab.arrays = team[index].mirror({ image.labels.slice(first, size),
      image.hidden.bytes ? ArrayView::of(image.hidden.bytes + first, size) : ArrayView{} });
  }
}

} // namespace halvix::labels
