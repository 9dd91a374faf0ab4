#include "halvix/Particles/Cloud.h"

#include "halvix/Runtime/Memory/RoomCheck.h"

namespace halvix::particles
{
namespace
{

/// Ghosts come and go, and a block without room for them costs its shard a copy of everything.
Index withHeadroom(Index ghosts)
{
  return ghosts + ghosts / 8 + 2 * Arrangement::alignment;
}

void launchMoves(const Cloud& cloud, const Column& column, int shard, const Berths& to)
{
  Batch batch;
  const bool gapless = cloud.rows(shard).gapless;
  addMove(batch, gapless ? cloud.items()[shard] : 0, column.itemBytes(),
    cloud.address(column, shard), nullptr, to);
  for (int block = cloud.blocks().begin(shard); !gapless && block < cloud.blocks().end(shard);
       ++block)
  {
    const Span& span = cloud.spans()[block];
    addMove(batch, span.owned, column.itemBytes(), cloud.address(column, shard, span.firstSlot),
      nullptr, to.from(span.firstItem));
  }
  batch.launch(cloud.shards()[shard]);
}

} // namespace

Arrangement::Arrangement(
  const Blocks& blocks, const std::vector<Index>& owned, const std::vector<Index>& room)
{
  for (int shard = 0; shard < blocks.shards().size(); ++shard)
  {
    Index slot = 0;
    Index item = 0;
    for (int block = blocks.begin(shard); block < blocks.end(shard); ++block)
    {
      const Index length = roundUp(owned[block] + room[block], alignment);
      spans.push_back({ shard, slot, item, owned[block], 0, length - owned[block] });
      slot += length;
      item += owned[block];
    }
    if (slot >= nowhere)
    {
      throw BadInput(
        text("A partition would hold ", slot, " particles and ghosts, and the most is ",
          nowhere - 1, ". Use more blocks, partitions or ranks, or a smaller width."));
    }
    slots.push_back(slot);
    items.push_back(item);
  }
}

std::vector<ParticleProperty> columnsOf(const ParticleLayout& layout)
{
  std::vector<ParticleProperty> columns{ { layout.positionType, layout.dimensions } };
  columns.insert(columns.end(), layout.properties.begin(), layout.properties.end());
  return columns;
}

Index bytesOfAll(const std::vector<ParticleProperty>& properties)
{
  Index bytes = 0;
  for (const ParticleProperty& property : properties)
  {
    bytes += property.bytes();
  }
  return bytes;
}

Cloud::Cloud(
  Blocks blocks, const std::vector<ParticleProperty>& properties, Arrangement arrangement)
  : blocks_(std::move(blocks))
  , arrangement_(arrangement)
{
  for (const ParticleProperty& property : properties)
  {
    columns.push_back({ property, {} });
  }
  std::vector<Index> bytes = slots();
  for (Index& ofShard : bytes)
  {
    ofShard *= particleBytes();
  }
  requireRoom(shards(), bytes, waysToFit);
  for (Column& column : columns)
  {
    column = allocate(column.property, slots());
  }
  adopt(std::move(arrangement));
}

Rows Cloud::rows(int shard) const
{
  return { shards().address(rows_, shard), static_cast<int>(rows_[shard].size()), gapless_[shard] };
}

Component Cloud::component(const Column& column, int shard, int number) const
{
  const auto [type, components] = column.property;
  return { address(column, shard) + number * sizeOf(type), type, components };
}

Column Cloud::allocate(const ParticleProperty& property, std::vector<Index> slots) const
{
  Column column{ property, {} };
  for (Index& count : slots)
  {
    count *= column.itemBytes();
  }
  column.values = shards().allocate<std::byte>(slots);
  return column;
}

std::vector<ParticleProperty> Cloud::properties() const
{
  std::vector<ParticleProperty> all;
  all.reserve(columns.size());
  for (const Column& column : columns)
  {
    all.push_back(column.property);
  }
  return all;
}

bool Cloud::holds(const ParticleLayout& layout) const
{
  return properties() == columnsOf(layout);
}

Index Cloud::particleBytes() const
{
  return bytesOfAll(properties());
}

void Cloud::dropGhosts()
{
  for (Span& span : arrangement_.spans)
  {
    span.ghosts = 0;
  }
}

void Cloud::adopt(Arrangement arrangement)
{
  arrangement_ = std::move(arrangement);
  rows_.clear();
  gapless_.assign(shards().size(), true);
  for (int shard = 0; shard < shards().size(); ++shard)
  {
    std::vector<Row> rows;
    for (int block = blocks_.begin(shard); block < blocks_.end(shard); ++block)
    {
      if (const Span& span = spans()[block]; span.owned > 0)
      {
        rows.push_back({ static_cast<Slot>(span.firstItem), static_cast<Slot>(span.firstSlot),
          blocks_.numberOf(block) });
        gapless_[shard] = gapless_[shard] && span.firstItem == span.firstSlot;
      }
    }
    rows_.push_back(shards()[shard].copyOf(rows));
  }
}

void Cloud::requireRoomFor(const Arrangement& next, const std::vector<Index>& passing) const
{
  Index widest = 0;
  for (const Column& column : columns)
  {
    widest = std::max(widest, column.itemBytes());
  }
  std::vector<Index> bytes;
  bytes.reserve(shards().size());
  for (int shard = 0; shard < shards().size(); ++shard)
  {
    const Index growth = std::max<Index>(0, next.slots[shard] - slots()[shard]);
    bytes.push_back(growth * particleBytes() + passing[shard] * widest);
  }
  requireRoom(shards(), bytes, waysToFit);
}

void Cloud::relocate(Shipment& shipment)
{
  const std::vector<Index>& owned = shipment.arrivals();
  std::vector<Index> room;
  room.reserve(blocks_.size());
  for (int block = 0; block < blocks_.size(); ++block)
  {
    room.push_back(lastGhosts_.empty() ? owned[block] / 8 : withHeadroom(lastGhosts_[block]));
  }
  Arrangement next(blocks_, owned, room);

  // A shard that sends much packs all, so that it can free a column before it allocates the next.
  std::vector<bool> direct;
  std::vector<Index> passing;
  for (int shard = 0; shard < shards().size(); ++shard)
  {
    direct.push_back(shipment.departures(shard) <= items()[shard] / 8);
    passing.push_back(direct.back() ? slots()[shard] + shipment.departures(shard) : items()[shard]);
  }
  std::vector<Index> firstSlots;
  firstSlots.reserve(blocks_.size());
  for (const Span& span : next.spans)
  {
    firstSlots.push_back(span.firstSlot);
  }
  shipment.address(firstSlots, next.slots, direct, gapless_);
  requireRoomFor(next, passing);

  whole_ = false;
  for (Column& column : columns)
  {
    const Index itemBytes = column.itemBytes();
    Transfer transfer(shipment, itemBytes);
    for (int shard = 0; shard < shards().size(); ++shard)
    {
      Partition& partition = shards()[shard];
      const Index bytes = next.slots[shard] * itemBytes;
      Buffer<std::byte> moved = partition.allocate<std::byte>(direct[shard] ? bytes : 0);
      launchMoves(*this, column, shard, transfer.berths(shard, moved));
      column.values[shard] = std::move(moved);
      if (!direct[shard])
      {
        column.values[shard] = partition.allocate<std::byte>(bytes);
      }
    }
    transfer.send(column.values);
    transfer.finish();
  }
  adopt(std::move(next));
  whole_ = true;
}

void Cloud::makeGhosts(const std::vector<Index>& counts)
{
  std::vector<bool> cramped(shards().size());
  for (int block = 0; block < blocks_.size(); ++block)
  {
    const Span& span = spans()[block];
    cramped[span.shard] = cramped[span.shard] || counts[block] > span.room;
  }
  std::vector<Index> owned;
  std::vector<Index> room;
  std::vector<Index> passing(shards().size());
  for (int block = 0; block < blocks_.size(); ++block)
  {
    const Span& span = spans()[block];
    owned.push_back(span.owned);
    room.push_back(cramped[span.shard] ? withHeadroom(counts[block]) : span.room);
    passing[span.shard] = cramped[span.shard] ? slots()[span.shard] : 0;
  }
  Arrangement next(blocks_, owned, room);
  requireRoomFor(next, passing);

  whole_ = false;
  for (int shard = 0; shard < shards().size(); ++shard)
  {
    Partition& partition = shards()[shard];
    for (auto column = columns.begin(); cramped[shard] && column != columns.end(); ++column)
    {
      const Index itemBytes = column->itemBytes();
      Buffer<std::byte> moved = partition.allocate<std::byte>(next.slots[shard] * itemBytes);
      Batch batch;
      for (int block = blocks_.begin(shard); block < blocks_.end(shard); ++block)
      {
        addMove(batch, owned[block], itemBytes, address(*column, shard, spans()[block].firstSlot),
          nullptr, { partition.address(moved) + next.spans[block].firstSlot * itemBytes });
      }
      batch.launch(partition);
      column->values[shard] = std::move(moved);
    }
  }
  if (std::find(cramped.begin(), cramped.end(), true) != cramped.end())
  {
    adopt(std::move(next));
  }
  for (int block = 0; block < blocks_.size(); ++block)
  {
    arrangement_.spans[block].ghosts = counts[block];
  }
  lastGhosts_ = counts;
  whole_ = true;
}

void Cloud::permute(const Spread<Slot>& order)
{
  requireRoomFor(arrangement_, slots());
  whole_ = false;
  for (Column& column : columns)
  {
    const Index itemBytes = column.itemBytes();
    for (int shard = 0; shard < shards().size(); ++shard)
    {
      Partition& partition = shards()[shard];
      Buffer<std::byte> moved = partition.allocate<std::byte>(slots()[shard] * itemBytes);
      const auto movedAt = [&](Index slot) { return partition.address(moved) + slot * itemBytes; };
      Batch batch;
      for (int block = blocks_.begin(shard); block < blocks_.end(shard); ++block)
      {
        const Span& span = spans()[block];
        addMove(batch, span.owned, itemBytes,
          address(column, shard, span.firstSlot - span.firstItem),
          shards().address(order, shard) + span.firstItem, { movedAt(span.firstSlot) });
        addMove(batch, span.ghosts, itemBytes, address(column, shard, span.firstGhost()), nullptr,
          { movedAt(span.firstGhost()) });
      }
      batch.launch(partition);
      column.values[shard] = std::move(moved);
    }
  }
  whole_ = true;
}

} // namespace halvix::particles
