// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Selection.h"

namespace halvix
{

/// Labels split into chunks, and a table with an entry for each bin and chunk. A chunk has several
/// times more labels than there are bins, so the table is much smaller than the labels.
struct BinChunks
{
  Slot* labels;
  Index count;
  Index length;
  Index chunks;
  Slot bins;
  Slot* table;

  [[nodiscard]] HALVIX_PORTABLE Slot& entry(Slot bin, Index chunk) const
  {
    return table[bin * chunks + chunk];
  }

  [[nodiscard]] HALVIX_PORTABLE Index end(Index chunk) const
  {
    return std::min(count, (chunk + 1) * length);
  }
};

// The two passes of a stable counting sort, for each chunk. Each backend has its own loops.

/// Counts each chunk's labels into the table, which must start as zeros.
struct CountBins : BinChunks
{
};

/// A GPU writes scattered words at a fraction of its speed. With no more than so many bins it sorts
/// each tile of items by bin, so that neighbouring threads write neighbouring places. A chunk is
/// then one tile.
constexpr int tileItems = 4096;
constexpr int mostTiledBins = 1024;

/// After a scan of the table, replaces each label by its item's sorted index plus its bin's shift.
struct PlaceInBins : BinChunks
{
  const Slot* shifts;

  /// Items in bins from this one on are dropped: their place is `nowhere`.
  Slot keptBins;

  int labelBits;
};

/// The same, but each tile's places are sorted by bin. `inTile` receives for each place the index
/// of its item within the tile. Only a GPU runs it.
struct PlaceInTiles : PlaceInBins
{
  std::uint16_t* inTile;
};

struct ReadFirstsOfBins
{
  BinChunks chunks;
  Slot* firsts;

  HALVIX_PORTABLE void operator()(Index bin) const
  {
    firsts[bin] = chunks.entry(static_cast<Slot>(bin), 0);
  }
};

/// Where a subdomain's items go. A place below `firstPacked` is an index into `array`. Any other
/// place, less `firstPacked`, is an index into the send buffer `packed`.
struct ScatterMap
{
  std::byte* array;
  std::byte* packed = nullptr;
  Slot firstPacked = nowhere;

  /// If null, each item's place is its index.
  const Slot* places = nullptr;

  /// See PlaceInTiles. Only MoveItems and MoveTiles read it.
  const std::uint16_t* inTile = nullptr;

  [[nodiscard]] HALVIX_PORTABLE Slot placeOf(Index item) const
  {
    return places ? places[item] : static_cast<Slot>(item);
  }

  template <class T>
  [[nodiscard]] HALVIX_PORTABLE T* at(Slot place, int width) const
  {
    const bool stays = place < firstPacked;
    return reinterpret_cast<T*>(stays ? array : packed) +
      Index{ stays ? place : place - firstPacked } * width;
  }

  /// The map for the items from `first` on. If `inTile` is set, `first` must be 0.
  [[nodiscard]] ScatterMap from(Index first) const
  {
    return { array, packed, firstPacked, places + first, inTile };
  }
};

/// Copies each item's words to its target.
template <class Word>
struct MoveItems
{
  /// If null, zeros are written.
  const Word* from;

  /// Each item's index in `from`. If null, the items are read in order.
  const Slot* sources;

  ScatterMap to;
  int words;

  [[nodiscard]] HALVIX_PORTABLE Word read(Index item, int word) const
  {
    item = to.inTile ? (item & -Index{ tileItems }) + to.inTile[item] : item;
    return from ? from[(sources ? Index{ sources[item] } : item) * words + word] : Word{};
  }

  HALVIX_PORTABLE void operator()(Index item) const
  {
    const Slot place = to.placeOf(item);
    for (int word = 0; place != nowhere && word < words; ++word)
    {
      to.at<Word>(place, words)[word] = read(item, word);
    }
  }
};

/// A GPU's MoveItems for sorted tiles whose words fit its shared memory: up to three for each item.
struct MoveTiles : MoveItems<std::uint32_t>
{
};

/// The reverse of MoveItems: gathers each item's words from its place in a ScatterMap.
struct FetchItems
{
  ScatterMap from;
  std::uint32_t* to;
  int words;

  HALVIX_PORTABLE void operator()(Index item) const
  {
    const std::uint32_t* const target = from.at<std::uint32_t>(from.placeOf(item), words);
    for (int word = 0; word < words; ++word)
    {
      to[item * words + word] = target[word];
    }
  }
};

/// Adds a MoveItems with the widest words that divide an item.
HALVIX_EXPORT void addMove(Batch& batch, Index items, Index itemBytes, const std::byte* from,
  const Slot* sources, const ScatterMap& to);

/// Like addMove(), for a move that is launched alone.
HALVIX_EXPORT void moveItems(Partition& partition, Index items, Index itemBytes, const void* from,
  const Slot* sources, const ScatterMap& to);

/// Selects the listed elements whose flag has a bit of `mask`.
struct HasFlag
{
  const Local* elements;
  const std::uint8_t* flags;
  std::uint8_t mask;

  HALVIX_PORTABLE bool operator()(Index index) const { return flags[elements[index]] & mask; }
};

#define HALVIX_SCATTER_KERNELS                                                                     \
  HALVIX_LONE_KERNEL(CountBins)                                                                    \
  HALVIX_LONE_KERNEL(PlaceInBins)                                                                  \
  HALVIX_LONE_KERNEL(ReadFirstsOfBins)                                                             \
  HALVIX_LONE_KERNEL(Mark<HasFlag>)                                                                \
  HALVIX_LONE_KERNEL(FetchItems)                                                                   \
  HALVIX_KERNEL(MoveItems<std::uint8_t>)                                                           \
  HALVIX_KERNEL(MoveItems<std::uint32_t>)                                                          \
  HALVIX_KERNEL(MoveItems<std::uint64_t>)

} // namespace halvix
