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

/// Values and hidden flags for the voxels of an extent.
struct Store
{
  Extent extent;
  std::byte* values;
  std::uint8_t* hidden;
};

/// A message has the values of a box, and then its flags.
Store storeIn(std::vector<std::byte>& message, const Extent& box, Index valueBytes)
{
  message.resize(box.samples() * (valueBytes + 1));
  return { box, message.data(),
    reinterpret_cast<std::uint8_t*>(message.data() + box.samples() * valueBytes) };
}

/// Copies a box of the voxels of `extent`, row by row.
void copyVoxels(const Extent& box, const Extent& extent, const ArrayView& values,
  const Flags& hidden, const Store& to)
{
  const Extent rows = box.between(0, box.first[0], box.first[0] + 1);
  const Index length = box.size[0];
  const Index size = sizeOf(values.type);
  const Index together = values.stride == 1 ? length : 1;
  parallelFor(box.empty() ? 0 : rows.samples(), lightGrain / (length + 1) + 1,
    [&](Index begin, Index end)
    {
      for (Index row = begin; row < end; ++row)
      {
        const Index source = extent.numberOf(rows.placeOf(row));
        const Index target = to.extent.numberOf(rows.placeOf(row));
        for (Index at = 0; at < length; at += together)
        {
          std::memcpy(to.values + (target + at) * size, values.slice(source + at, together).data,
            together * size);
        }
        for (Index at = 0; at < length; ++at)
        {
          to.hidden[target + at] = isSet(hidden, source + at);
        }
      }
    });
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
  const Index size = sizeOf(model->type);
  auto arrived = ranks.allToAll(tabulated(ranks.size(),
    [&](int rank)
    {
      const Extent box =
        rank == ranks.rank() ? Extent{} : overlap(shares[ranks.rank()], needOf(rank));
      std::vector<std::byte> message;
      copyVoxels(box, image.extent, values, image.hidden, storeIn(message, box, size));
      return message;
    }));

  const Extent held = needOf(ranks.rank());
  input.copiedLabels = { nullptr, model->type, held.samples() };
  allocateArrays({ &input.copiedLabels });
  std::fill_n(input.copiedLabels.as<std::byte>(), input.copiedLabels.bytes(), std::byte{});
  input.copiedHidden.assign(held.samples(), 1);
  const Store copy{ held, input.copiedLabels.as<std::byte>(), input.copiedHidden.data() };
  copyVoxels(shares[ranks.rank()], image.extent, values, image.hidden, copy);
  for (int rank = 0; rank < ranks.size(); ++rank)
  {
    if (rank != ranks.rank())
    {
      const Extent box = overlap(shares[rank], held);
      const Store from = storeIn(arrived[rank], box, size);
      copyVoxels(box, box, { from.values, model->type, box.samples() }, { from.hidden }, copy);
    }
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
