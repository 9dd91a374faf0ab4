// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/BlockArrays.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Primitives/NoData.h"

#include <algorithm>
#include <map>

namespace halvix::contour
{
namespace
{

// Averaging cells reaches one layer into the next block, and central differences one more.
constexpr Index haloLayers = 2;

// Values that differ by less than this part of those around them are the same but for rounding.
constexpr double valueTolerance = 1e-4;

/// The part of another block that lies in a block's halo or on its border.
struct HaloPart
{
  Index sender;
  Extent samples;
  BlockArrays arrays;
};

/// How a block disagrees with its neighbours on the samples that they share.
struct Disagreement
{
  Index group = 0;
  bool inPositions = false;
  double inValues = 0;
};

/// What the blocks of a group have in common.
struct BlockGroup
{
  Extent whole;
  std::optional<double> missingValue;
  Index samplesBefore = 0;
};

std::map<Index, BlockGroup> groupsOf(const std::vector<BlockOutline>& blocks)
{
  std::map<Index, BlockGroup> groups;
  for (const BlockOutline& block : blocks)
  {
    BlockGroup& group = groups[block.group];
    group.whole = hull(group.whole, block.extent);
    // Only the blocks that hold the marker may know of it.
    group.missingValue = group.missingValue ? group.missingValue : block.missingValue;
  }
  Index samples = 0;
  for (auto& [first, group] : groups)
  {
    group.samplesBefore = std::exchange(samples, samples + group.whole.samples());
  }
  return groups;
}

bool differInPositions(
  const BlockArrays& own, const BlockArrays& other, const Extent& shared, double tolerance)
{
  for (Index index = 0; index < shared.samples(); ++index)
  {
    const Place place = shared.placeOf(index);
    for (const int role : { BlockArrays::X, BlockArrays::Y, BlockArrays::Z })
    {
      if (fabs(own.at(role, place) - other.at(role, place)) > tolerance)
      {
        return true;
      }
    }
  }
  return false;
}

/// The greatest difference on the shared samples, or 0 if rounding explains it.
double differenceInValues(
  const BlockArrays& own, const HaloPart& part, const Extent& shared, const Marker& marker)
{
  const auto dataAt = [&](const BlockArrays& arrays, const Place& place)
  {
    const double value = arrays.at(BlockArrays::Values, place);
    const bool isData =
      isFinite(value) && !marker.matches(value) && arrays.at(BlockArrays::SampleFlags, place) == 0;
    return isData ? value : NAN;
  };
  double difference = 0;
  for (Index index = 0; index < shared.samples(); ++index)
  {
    const Place place = shared.placeOf(index);
    difference = fmax(difference, fabs(dataAt(own, place) - dataAt(part.arrays, place)));
  }
  double largest = 0;
  for (Index index = 0; difference > valueTolerance * largest && index < part.samples.samples();
       ++index)
  {
    largest = fmax(largest, fabs(dataAt(part.arrays, part.samples.placeOf(index))));
  }
  return difference > valueTolerance * largest ? difference : 0;
}

class Joiner
{
public:
  Joiner(const std::vector<GridBlock>& sources, const Collectives& ranks, Progress& progress)
    : sources_(sources)
    , ranks_(ranks)
    , progress_(progress)
    , arrangement_(sources, ranks)
    , blocks_(arrangement_.blocks())
    , groups_(groupsOf(blocks_))
    , own_(sources.size())
  {
    for (Index block = 0; block < static_cast<Index>(blocks_.size()); ++block)
    {
      if (isOwn(block))
      {
        own_[blocks_[block].index].block = block;
      }
    }
  }

  JoinedBlocks join()
  {
    const Arrangement::Pairs pairs = arrangement_.neighbors(haloLayers);
    exchangeHalos(pairs);
    const double difference = dropGroupsThatDiffer();
    JoinedBlocks joined{ std::vector<Grid>(own_.size()), {} };
    forEachOwn([&](Index index) { joined.grids[index] = gridOf(own_[index], sources_[index]); });

    if (arrangement_.unjoinedContacts() > 0)
    {
      joined.warnings.push_back(text("JoinBlocks cannot join ", arrangement_.unjoinedContacts(),
        " of the pairs of blocks that touch. They overlap, close a ring, or differ in their "
        "samples, in the directions of their axes or in their types. Resample the dataset to an "
        "image to get one surface."));
    }
    else if (pairs.empty() && !blocks_.empty())
    {
      joined.warnings.push_back(warningOfNothingToJoin());
    }
    if (difference > 0)
    {
      joined.warnings.push_back(text("The values of two blocks differ by up to ", difference,
        " on points that they share, and JoinBlocks takes those of one. If they are means of a "
        "cell array, set ContourBy to that cell array."));
    }
    return joined;
  }

private:
  struct OwnBlock
  {
    Index block = 0;
    std::vector<std::shared_ptr<void>> memory;

    /// Set if it has neighbours. Their parts are in the order of the blocks.
    std::optional<BlockArrays> arrays;
    std::vector<HaloPart> halo;
  };

  [[nodiscard]] bool isOwn(Index block) const { return blocks_[block].rank == ranks_.rank(); }

  void forEachOwn(const std::function<void(Index)>& work) const
  {
    parallelFor(static_cast<Index>(own_.size()), 1,
      [&](Index index, Index /*end*/)
      {
        progress_.advance();
        work(index);
      });
  }

  const BlockArrays& arraysOf(Index block)
  {
    const Index index = blocks_[block].index;
    OwnBlock& own = own_[index];
    return own.arrays ? *own.arrays
                      : own.arrays.emplace(blocks_[block], sources_[index], own.memory);
  }

  /// Views the neighbours on this rank, and sends one message to each other rank that has any.
  void exchangeHalos(const Arrangement::Pairs& pairs)
  {
    const auto partOf = [&](Index receiver, Index sender)
    { return overlap(grown(blocks_[receiver].extent, haloLayers), blocks_[sender].owned); };
    std::vector<std::vector<std::byte>> messages(ranks_.size());
    for (const auto& [receiver, sender] : pairs)
    {
      progress_.advance();
      if (isOwn(sender) && !isOwn(receiver))
      {
        const Extent samples = partOf(receiver, sender);
        std::vector<std::byte>& message = messages[blocks_[receiver].rank];
        const std::size_t start = message.size();
        message.resize(start + BlockArrays::packedBytes(blocks_[sender], samples));
        BlockArrays(blocks_[sender], samples, &message[start]).copyFrom(arraysOf(sender), samples);
      }
    }
    arrived_ = ranks_.allToAll(messages);
    std::vector<std::byte*> next = mapped(arrived_, [](auto& message) { return message.data(); });
    for (const auto& [receiver, sender] : pairs)
    {
      if (!isOwn(receiver))
      {
        continue;
      }
      progress_.advance();
      arraysOf(receiver);
      const BlockOutline& from = blocks_[sender];
      const Extent samples = partOf(receiver, sender);
      own_[blocks_[receiver].index].halo.push_back({ sender, samples,
        isOwn(sender) ? arraysOf(sender) : BlockArrays(from, samples, next[from.rank]) });
      next[from.rank] += isOwn(sender) ? 0 : BlockArrays::packedBytes(from, samples);
    }
  }

  [[nodiscard]] Disagreement compareWithHalo(const OwnBlock& own) const
  {
    const BlockOutline& block = blocks_[own.block];
    const Marker marker(groups_.at(block.group).missingValue, block.valueType);
    Disagreement found{ block.group };
    for (const HaloPart& part : own.halo)
    {
      const Extent shared = overlap(block.owned, part.samples);
      const double tolerance = std::max(block.tolerance, blocks_[part.sender].tolerance);
      found.inPositions = found.inPositions ||
        (block.kind != BlockOutline::Kind::Uniform &&
          differInPositions(*own.arrays, part.arrays, shared, tolerance));
      if (!block.onCells)
      {
        found.inValues =
          std::max(found.inValues, differenceInValues(*own.arrays, part, shared, marker));
      }
    }
    return found;
  }

  /// Blocks may share their corners and yet not the points between those. Such a group is left
  /// unjoined. Returns the greatest difference between the values of the other groups' blocks.
  double dropGroupsThatDiffer()
  {
    std::vector<Disagreement> found(own_.size());
    forEachOwn([&](Index index) { found[index] = compareWithHalo(own_[index]); });
    std::map<Index, Disagreement> ofGroups;
    for (const Disagreement& one : ranks_.concatenate(found))
    {
      Disagreement& all = ofGroups[one.group];
      all = { one.group, all.inPositions || one.inPositions, std::max(all.inValues, one.inValues) };
    }
    for (OwnBlock& own : own_)
    {
      if (ofGroups[blocks_[own.block].group].inPositions)
      {
        own.halo.clear();
      }
    }
    double difference = 0;
    for (const auto& [group, all] : ofGroups)
    {
      if (all.inPositions)
      {
        arrangement_.dissolve(group);
      }
      difference = std::max(difference, all.inPositions ? 0 : all.inValues);
    }
    groups_ = groupsOf(blocks_);
    return difference;
  }

  /// Replaces the block's arrays with copies that have the halo around them.
  void addHalo(const OwnBlock& own, GridBlock& padded, BlockHalo& halo) const
  {
    const BlockOutline& block = blocks_[own.block];
    Grid& grid = padded.grid;
    grid.extent = block.extent;
    for (const HaloPart& part : own.halo)
    {
      grid.extent = hull(grid.extent, part.samples);
    }
    halo.memory.push_back(acquireHostMemory(BlockArrays::packedBytes(block, grid.extent)));
    const BlockArrays all(block, grid.extent, static_cast<std::byte*>(halo.memory.back().get()));
    all.markAllAbsent();
    all.copyFrom(*own.arrays, block.extent);

    // Of the blocks that own a sample the first is copied last, so that all have the same bits.
    const auto copyParts = [&](bool earlier)
    {
      for (auto part = own.halo.rbegin(); part != own.halo.rend(); ++part)
      {
        if ((part->sender < own.block) == earlier)
        {
          all.copyFrom(part->arrays, part->samples);
        }
      }
    };
    copyParts(false);
    for (const HaloPart& part : own.halo)
    {
      if (const Extent shared = overlap(block.owned, part.samples); !shared.empty())
      {
        all.copyFrom(*own.arrays, shared);
      }
    }
    copyParts(true);
    all.skipAllCellsBut(*own.arrays);

    const auto bytesOfRole = [&](int role)
    { return static_cast<const std::uint8_t*>(all[role].data); };
    const std::uint8_t* const hidden = bytesOfRole(BlockArrays::SampleFlags);
    const bool hidesAny = std::count(hidden, hidden + grid.extent.samples(), 1) > 0;
    grid.hiddenSamples = { hidesAny ? hidden : nullptr };
    grid.skippedCells = { bytesOfRole(BlockArrays::CellFlags), BlockHalo::skipped };
    padded.hiddenCells = { bytesOfRole(BlockArrays::CellFlags), BlockHalo::hidden };
    (block.onCells ? padded.cellValues : grid.values) = all[BlockArrays::Values];
    grid.geometry = geometryOf(block, all);
  }

  [[nodiscard]] decltype(Grid::geometry) geometryOf(
    const BlockOutline& block, const BlockArrays& all) const
  {
    const ArrayView& x = all[BlockArrays::X];
    if (block.kind == BlockOutline::Kind::Curvilinear)
    {
      return CurvilinearGeometry{ { x.data, x.type, 3 * x.size } };
    }
    if (block.kind == BlockOutline::Kind::Rectilinear)
    {
      return RectilinearGeometry{ { x, all[BlockArrays::Y], all[BlockArrays::Z] } };
    }
    // With one origin for all, a vertex on a seam has the same bits in each block.
    return blocks_[block.group].uniform;
  }

  [[nodiscard]] Grid gridOf(const OwnBlock& own, GridBlock source) const
  {
    const BlockOutline& block = blocks_[own.block];
    const BlockGroup& group = groups_.at(block.group);
    const auto halo =
      std::make_shared<BlockHalo>(BlockHalo{ block.extent, group.samplesBefore, {} });
    if (!own.halo.empty())
    {
      addHalo(own, source, *halo);
    }
    Grid& grid = source.grid;
    grid.whole = group.whole;
    grid.missingValue = block.onCells ? std::nullopt : group.missingValue;
    grid.halo = halo;
    if (block.onCells)
    {
      const HostArray means = averageCellsToSamples(source.cellValues, source.hiddenCells,
        group.missingValue.value_or(NAN), grid.extent.size, progress_);
      grid.values = means;
      halo->memory.push_back(means.memory);
    }
    return grid;
  }

  const std::vector<GridBlock>& sources_;
  const Collectives& ranks_;
  Progress& progress_;
  Arrangement arrangement_;
  const std::vector<BlockOutline>& blocks_;
  std::map<Index, BlockGroup> groups_;

  /// In the order of `sources_`.
  std::vector<OwnBlock> own_;
  std::vector<std::vector<std::byte>> arrived_;
};

} // namespace
} // namespace halvix::contour

namespace halvix
{

JoinedBlocks joinBlocks(
  const std::vector<GridBlock>& blocks, const Collectives& ranks, Progress& progress)
{
  return contour::Joiner(blocks, ranks, progress).join();
}

std::string warningOfNothingToJoin()
{
  return "JoinBlocks has no effect, since the input has no two blocks that continue each other. "
         "Leave it off.";
}

} // namespace halvix
