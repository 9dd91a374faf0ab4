// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Extent.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Bits.h"
#include "halvix/Primitives/Slot.h"
#include "halvix/Primitives/Vector.h"

/// A cell lies between the centres of eight voxels, and has the indices of the last of them. A face
/// lies between two voxels with different labels, and has the indices of the second. The net has a
/// node in each cell that has a face, and a quadrilateral for each face.
namespace halvix::labels
{

using Word = std::uint64_t;

HALVIX_PORTABLE Place moved(Place place, int axis, Index by)
{
  return { place[0] + (axis == 0 ? by : 0), place[1] + (axis == 1 ? by : 0),
    place[2] + (axis == 2 ? by : 0) };
}

/// The voxels that a partition has. All others are background.
struct Voxels
{
  Extent extent;
  const void* values;
  ScalarType type;
  Index stride;
  Flags hidden;

  /// In ascending order, or none for all.
  const Index* kept;
  Index keptCount;
  Index background;

  /// The first is set if a value is no whole number, and the second if one is too large.
  Local* faults;

  [[nodiscard]] HALVIX_PORTABLE bool isHidden(Index voxel) const
  {
    return hidden.bytes && (hidden.bytes[voxel] & hidden.mask) != 0;
  }

  /// Whether values with different bits are different labels.
  [[nodiscard]] HALVIX_PORTABLE bool arePlain() const
  {
    return type != ScalarType::Float32 && type != ScalarType::Float64 && !hidden.bytes &&
      keptCount == 0;
  }

  [[nodiscard]] HALVIX_PORTABLE Index labelAt(const Place& place) const
  {
    if (!extent.contains(place) || isHidden(extent.numberOf(place)))
    {
      return background;
    }
    const Index label = withScalarType(type,
      [&](auto zero) {
        return labelOf(static_cast<const decltype(zero)*>(values)[extent.numberOf(place) * stride]);
      });
    Index first = 0;
    for (Index count = keptCount; count > 1; count -= count / 2)
    {
      first += kept[first + count / 2] <= label ? count / 2 : 0;
    }
    return keptCount == 0 || kept[first] == label ? label : background;
  }

  template <class T>
  [[nodiscard]] HALVIX_PORTABLE Index labelOf(T value) const
  {
    if constexpr (std::is_floating_point_v<T>)
    {
      const bool fits = std::abs(value) < T{ 0x1p63 };
      if (isFinite(value) && !(fits && value == std::floor(value)))
      {
        atomic::store(faults + (fits ? 0 : 1), 1);
      }
      return fits ? static_cast<Index>(value) : background;
    }
    else
    {
      return static_cast<Index>(+value);
    }
  }
};

/// The bits below one, which may lie outside the word.
HALVIX_PORTABLE Word bitsBelow(Index bit)
{
  return bit <= 0 ? 0 : bit >= 64 ? ~Word{} : (Word{ 1 } << bit) - 1;
}

/// The bits of 64 cells in a row.
struct NetWord
{
  Word nodes;

  /// The nodes of the owned faces, which are the output's points.
  Word vertices;
};

/// A slab of cells, and their bits.
struct Net
{
  Extent cells;

  /// The faces that this rank outputs.
  Extent owned;

  /// Three for each word, one along each axis.
  Word* faces;
  NetWord* words;

  /// The number of nodes, vertices and owned faces before each word.
  Index* firstNodes;
  Index* firstVertices;
  Index* firstQuads;

  [[nodiscard]] HALVIX_PORTABLE Extent rows() const
  {
    return { { divideUp(cells.size[0], Index{ 64 }), cells.size[1], cells.size[2] },
      { 0, cells.first[1], cells.first[2] } };
  }

  /// A cell's bit is its word's number times 64, plus its place in that word.
  [[nodiscard]] HALVIX_PORTABLE Index bitsPerStep(int axis) const
  {
    return axis == 0 ? 1 : 64 * rows().size[0] * (axis == 1 ? 1 : cells.size[1]);
  }

  [[nodiscard]] HALVIX_PORTABLE Place cellOf(Index bit) const
  {
    const Place word = rows().placeOf(bit >> 6);
    return { cells.first[0] + 64 * word[0] + (bit & 63), word[1], word[2] };
  }

  /// The faces of a word, given by its place among rows().
  [[nodiscard]] HALVIX_PORTABLE Word facesOf(int axis, const Place& word, bool onlyOwned) const
  {
    if (!rows().contains(word) ||
      (onlyOwned && !owned.contains({ owned.first[0], word[1], word[2] })))
    {
      return 0;
    }
    const Index first = cells.first[0] + 64 * word[0];
    return faces[3 * rows().numberOf(word) + axis] &
      (onlyOwned ? bitsBelow(owned.end(0) - first) & ~bitsBelow(owned.first[0] - first) : ~Word{});
  }

  [[nodiscard]] HALVIX_PORTABLE Index nodeAt(Index bit) const
  {
    return firstNodes[bit >> 6] +
      countBits(words[bit >> 6].nodes & ((Word{ 1 } << (bit & 63)) - 1));
  }

  [[nodiscard]] HALVIX_PORTABLE Index vertexAt(Index bit) const
  {
    return firstVertices[bit >> 6] +
      countBits(words[bit >> 6].vertices & ((Word{ 1 } << (bit & 63)) - 1));
  }
};

/// A word's voxels, and those before them along an axis.
struct Pairs
{
  /// The numbers that the voxels of bit 0 have, or would have.
  Index own;
  Index other;

  /// The bits for which both voxels exist.
  Word held;
};

/// For each word: finds its faces. `Bits` is as wide as a value. Values with the same bits have the
/// same label, so only the few others are looked at. Each backend has its own loop to compare them.
template <class Bits>
struct FindFaces
{
  Voxels voxels;
  Net net;

  [[nodiscard]] HALVIX_PORTABLE Pairs pairsOf(const Place& first, int axis) const
  {
    const Extent& held = voxels.extent;
    const Place before = moved(first, axis, -1);
    const bool hasRows = held.contains({ held.first[0], first[1], first[2] }) &&
      held.contains({ held.first[0], before[1], before[2] });
    return { held.numberOf(first), held.numberOf(before),
      hasRows ? bitsBelow(held.end(0) - first[0]) & ~bitsBelow(held.first[0] - before[0]) : 0 };
  }

  [[nodiscard]] HALVIX_PORTABLE bool differ(const Pairs& pairs, int bit) const
  {
    const auto* const values = static_cast<const Bits*>(voxels.values);
    const Index own = pairs.own + bit;
    const Index other = pairs.other + bit;
    return (pairs.held >> bit & 1) != 0 &&
      (values[own * voxels.stride] != values[other * voxels.stride] ||
        voxels.isHidden(own) != voxels.isHidden(other));
  }

  /// `differing` has the bits of the pairs that differ.
  HALVIX_PORTABLE void store(
    Index word, const Place& first, int axis, const Pairs& pairs, Word differing) const
  {
    Word faces = voxels.arePlain() ? differing : 0;
    const Word unpaired = bitsBelow(net.cells.end(0) - first[0]) & ~pairs.held;
    for (Word bits = unpaired | (differing & ~faces); bits != 0; bits &= bits - 1)
    {
      const Place place = moved(first, 0, lowestBit(bits));
      const bool differs = voxels.labelAt(place) != voxels.labelAt(moved(place, axis, -1));
      faces |= Word{ differs } << lowestBit(bits);
    }
    net.faces[3 * word + axis] = faces;
  }
};

/// For each word: finds and counts its nodes and vertices, and counts its owned faces.
struct CountNet
{
  Net net;

  HALVIX_PORTABLE void operator()(Index word) const
  {
    const Place place = net.rows().placeOf(word);
    net.firstNodes[word] = countBits(net.words[word].nodes = cellsWithFaces(place, false));
    net.firstVertices[word] = countBits(net.words[word].vertices = cellsWithFaces(place, true));
    net.firstQuads[word] = countBits(net.facesOf(0, place, true)) +
      countBits(net.facesOf(1, place, true)) + countBits(net.facesOf(2, place, true));
  }

  [[nodiscard]] HALVIX_PORTABLE Word cellsWithFaces(const Place& word, bool onlyOwned) const
  {
    const auto pair = [&](int axis, const Place& at, int across) {
      return net.facesOf(axis, at, onlyOwned) | net.facesOf(axis, moved(at, across, -1), onlyOwned);
    };
    const auto sideways = [&](const Place& at) { return pair(1, at, 2) | pair(2, at, 1); };
    const Word own = sideways(word);
    return pair(0, word, 1) | pair(0, moved(word, 2, -1), 1) | own | own << 1 |
      sideways(moved(word, 0, -1)) >> 63;
  }
};

struct Counts
{
  Index nodes;
  Index vertices;
  Index quads;
};

/// For each plane, and for the end of the last: takes the counts before it.
struct CountPlanes
{
  Net net;
  Counts* counts;

  HALVIX_PORTABLE void operator()(Index plane) const
  {
    const Index word = plane * net.bitsPerStep(2) / 64;
    counts[plane] = { net.firstNodes[word], net.firstVertices[word], net.firstQuads[word] };
  }
};

/// For each word from `firstWord` on: lists 4 times the bit of each owned face, plus its axis.
struct ListQuads
{
  Net net;
  Index firstWord;
  Index* codes;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Index word = firstWord + index;
    const Place place = net.rows().placeOf(word);
    Index* next = codes + (net.firstQuads[word] - net.firstQuads[firstWord]);
    for (int axis = 0; axis < 3; ++axis)
    {
      for (Word bits = net.facesOf(axis, place, true); bits != 0; bits &= bits - 1)
      {
        *next++ = 4 * (64 * word + lowestBit(bits)) + axis;
      }
    }
  }
};

} // namespace halvix::labels
