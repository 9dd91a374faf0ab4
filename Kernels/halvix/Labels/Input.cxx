// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Labels/Steps.h"

#include "halvix/Device/CopySegment.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/NoData.h"

#include <cstring>
#include <utility>

namespace halvix::labels
{
namespace
{

Extent widened(Extent extent, Index below, Index above)
{
  for (int axis = 0; axis < 3 && !extent.empty(); ++axis)
  {
    extent = extent.between(axis, extent.first[axis] - below, extent.end(axis) + above);
  }
  return extent;
}

/// Values and hidden flags for the voxels of an extent.
struct Store
{
  Extent extent;
  std::byte* values;
  std::uint8_t* hidden;
};

/// Steps through a message, which has for each box its values and then its flags.
Store nextStore(std::vector<std::byte>& message, Index& at, const Extent& box, ScalarType type)
{
  const Index first = std::exchange(at, at + box.samples() * (sizeOf(type) + 1));
  message.resize(std::max<std::size_t>(message.size(), at));
  return { box, message.data() + first,
    reinterpret_cast<std::uint8_t*>(message.data() + at - box.samples()) };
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

/// The voxels that a piece needs.
Extent needOf(const Piece& piece, Index halo)
{
  return piece.owned.empty() ? Extent{} : overlap(widened(piece.share(), halo, halo), piece.whole);
}

Store storeOf(ImageInput& input)
{
  return { input.image.extent, input.copiedLabels.as<std::byte>(), input.copiedHidden.data() };
}

/// A piece that needs other voxels than it has gets room for a copy.
void place(
  const LabelImage& given, const Piece& piece, const Piece& model, Index halo, ImageInput& input)
{
  input.whole = piece.whole;
  input.owned = piece.share();
  const Extent held = needOf(piece, halo);
  input.image = { held, given.labels, given.hidden, model.origin, model.steps };
  if (held != piece.inWhole(given.extent) || held != input.owned || held.empty())
  {
    input.copiedLabels = { nullptr, model.type, held.samples() };
    allocateArrays({ &input.copiedLabels });
    input.copiedHidden.resize(held.samples());
    input.image.labels = input.copiedLabels;
  }
}

void viewCopiedFlags(ImageInput& input)
{
  if (std::vector<std::uint8_t>& hidden = input.copiedHidden; !hidden.empty())
  {
    hidden.resize(std::count(hidden.begin(), hidden.end(), 1) > 0 ? hidden.size() : 0);
    input.image.hidden = { hidden.empty() ? nullptr : hidden.data() };
  }
}

/// Fills the copies, each from all the pieces of its whole.
void fillCopies(const Collectives& ranks, const std::vector<LabelImage>& images,
  const Layout& layout, Index halo, std::deque<ImageInput>& inputs)
{
  const auto boxFor = [&](const Piece& from, const Piece& to)
  { return from.model == to.model ? overlap(from.share(), needOf(to, halo)) : Extent{}; };
  const auto inputOf = [&](const Piece& piece) -> ImageInput&
  { return inputs[&piece - &layout.pieces[layout.first]]; };
  std::vector<std::vector<std::byte>> messages(ranks.size());
  std::vector<Index> written(ranks.size());
  for (std::size_t index = 0; index < images.size(); ++index)
  {
    const Piece& from = layout.pieces[layout.first + index];
    std::optional<HostView> values;
    for (const Piece& to : layout.pieces)
    {
      const Extent box = boxFor(from, to);
      const bool isHere = to.rank == ranks.rank();
      if (!box.empty() && !(isHere && inputOf(to).copiedHidden.empty()))
      {
        copyVoxels(box, from.inWhole(images[index].extent),
          values ? *values : values.emplace(images[index].labels), images[index].hidden,
          isHere ? storeOf(inputOf(to))
                 : nextStore(messages[to.rank], written[to.rank], box, from.type));
      }
    }
  }
  messages = ranks.alone() ? messages : ranks.allToAll(messages);
  std::vector<Index> read(ranks.size());
  for (const Piece& from : layout.pieces)
  {
    for (std::size_t index = 0; from.rank != ranks.rank() && index < images.size(); ++index)
    {
      if (const Extent box = boxFor(from, layout.pieces[layout.first + index]); !box.empty())
      {
        const Store sent = nextStore(messages[from.rank], read[from.rank], box, from.type);
        copyVoxels(box, box, { sent.values, from.type, box.samples() }, { sent.hidden },
          storeOf(inputs[index]));
      }
    }
  }
  std::for_each(inputs.begin(), inputs.end(), viewCopiedFlags);
}

void cutIntoSlabs(Team& team, Index halo, ImageInput& input)
{
  const LabelImage& image = input.image;
  Extent& owned = input.owned;
  if (owned.empty())
  {
    return;
  }
  // The faces beyond the last voxels go with those.
  for (int axis = 0; axis < 3; ++axis)
  {
    owned.size[axis] += owned.end(axis) == input.whole.end(axis) ? 1 : 0;
  }
  const Extent cells = widened(image.extent, 0, 1);
  const Index planes = std::min(owned.end(2) + 1, cells.end(2)) - owned.first[2];
  const Index count = std::min<Index>(team.size(), planes);
  for (int index = 0; index < count; ++index)
  {
    const Index begin = owned.first[2] + planes * index / count;
    const Index end = owned.first[2] + planes * (index + 1) / count;
    SlabInput& slab = input.slabs.emplace_back(SlabInput{ &team[index],
      cells.between(2, begin, end), overlap(cells, cells.between(2, begin - halo, end + halo)),
      overlap(image.extent, cells.between(2, begin - halo - 1, end + halo)) });
    const Index first = image.extent.numberOf(slab.voxels.first);
    const Index size = slab.voxels.samples();
    slab.arrays = team[index].mirror({ image.labels.slice(first, size),
      image.hidden.bytes ? ArrayView::of(image.hidden.bytes + first, size) : ArrayView{} });
  }
}

} // namespace

std::deque<ImageInput> inputsOf(
  Team& team, const std::vector<LabelImage>& images, const Layout& layout, Index halo)
{
  std::deque<ImageInput> inputs(images.size());
  for (std::size_t index = 0; index < images.size(); ++index)
  {
    const Piece& piece = layout.pieces[layout.first + index];
    place(images[index], piece, layout.pieces[piece.model], halo, inputs[index]);
  }
  fillCopies(team.ranks(), images, layout, halo, inputs);
  for (ImageInput& input : inputs)
  {
    cutIntoSlabs(team, halo, input);
  }
  return inputs;
}

} // namespace halvix::labels
