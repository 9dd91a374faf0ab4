// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Cloud.h"

#include "halvix/Comm/Subdomains.h"
#include "halvix/Primitives/Lists.h"

#include <numeric>

namespace halvix::particles
{
namespace
{

/// Ghost counts fluctuate, and one block that outgrows its slots forces a copy of its subdomain.
Index withHeadroom(Index ghosts)
{
  return ghosts + ghosts / 8 + 2 * Arrangement::alignment;
}

void launchMoves(const Cloud& cloud, const Column& column, int subdomain, const ScatterMap& to)
{
  if (cloud.blockTable(subdomain).gapless)
  {
    return moveItems(cloud.subdomains()[subdomain], cloud.items()[subdomain], column.itemBytes(),
      cloud.address(column, subdomain), nullptr, to);
  }
  Batch batch;
  for (int block = cloud.blocks().begin(subdomain); block < cloud.blocks().end(subdomain); ++block)
  {
    const BlockSpan& span = cloud.spans()[block];
    addMove(batch, span.owned, column.itemBytes(), cloud.address(column, subdomain, span.firstSlot),
      nullptr, to.from(span.firstItem));
  }
  batch.launch(cloud.subdomains()[subdomain]);
}

} // namespace

Arrangement::Arrangement(
  const Blocks& blocks, const std::vector<Index>& owned, const std::vector<Index>& room)
{
  for (int subdomain = 0; subdomain < blocks.subdomains().size(); ++subdomain)
  {
    Index slot = 0;
    Index item = 0;
    for (int block = blocks.begin(subdomain); block < blocks.end(subdomain); ++block)
    {
      const Index length = roundUp(owned[block] + room[block], alignment);
      spans.push_back({ subdomain, slot, item, owned[block], 0, length - owned[block] });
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
  return std::accumulate(properties.begin(), properties.end(), Index{},
    [](Index sum, const ParticleProperty& property) { return sum + property.bytes(); });
}

Cloud::Cloud(
  Blocks blocks, const std::vector<ParticleProperty>& properties, Arrangement arrangement)
  : blocks_(std::move(blocks))
  , arrangement_(arrangement)
{
  const Index bytes = bytesOfAll(properties);
  requireRoom(subdomains(), mapped(slots(), [&](Index count) { return count * bytes; }), waysToFit);
  columns = mapped(properties, [&](const auto& property) { return allocate(property, slots()); });
  adopt(std::move(arrangement));
}

BlockTable Cloud::blockTable(int subdomain) const
{
  return { subdomains().address(blockStarts_, subdomain),
    static_cast<int>(blockStarts_[subdomain].size()), gapless_[subdomain],
    static_cast<float>(blockStarts_[subdomain].size()) /
      static_cast<float>(std::max<Index>(items()[subdomain], 1)) };
}

Component Cloud::component(const Column& column, int subdomain, int number) const
{
  const auto [type, components] = column.property;
  return { address(column, subdomain) + number * sizeOf(type), type, components };
}

Column Cloud::allocate(const ParticleProperty& property, const std::vector<Index>& slots) const
{
  const auto bytes = mapped(slots, [&](Index count) { return count * property.bytes(); });
  return { property, subdomains().allocate<std::byte>(bytes) };
}

void Cloud::dropGhosts()
{
  for (BlockSpan& span : arrangement_.spans)
  {
    span.ghosts = 0;
  }
}

void Cloud::adopt(Arrangement arrangement)
{
  arrangement_ = std::move(arrangement);
  blockStarts_.clear();
  gapless_.assign(subdomains().size(), true);
  for (int subdomain = 0; subdomain < subdomains().size(); ++subdomain)
  {
    std::vector<BlockStart> starts;
    for (int block = blocks_.begin(subdomain); block < blocks_.end(subdomain); ++block)
    {
      if (const BlockSpan& span = spans()[block]; span.owned > 0)
      {
        starts.push_back({ static_cast<Slot>(span.firstItem), static_cast<Slot>(span.firstSlot),
          blocks_.numberOf(block) });
        gapless_[subdomain] = gapless_[subdomain] && span.firstItem == span.firstSlot;
      }
    }
    blockStarts_.push_back(subdomains()[subdomain].copyOf(starts));
  }
}

void Cloud::requireRoomFor(const Arrangement& next, const std::vector<Index>& inTransit) const
{
  Index widest = 0;
  for (const Column& column : columns)
  {
    widest = std::max(widest, column.itemBytes());
  }
  const auto bytesOn = [&](int subdomain)
  {
    const Index growth = std::max<Index>(0, next.slots[subdomain] - slots()[subdomain]);
    return growth * particleBytes() + inTransit[subdomain] * widest;
  };
  requireRoom(subdomains(), tabulated(subdomains().size(), bytesOn), waysToFit);
}

void Cloud::relocate(CommunicationPlan& plan)
{
  const std::vector<Index>& owned = plan.arrivals();
  const std::vector<Index> room = lastGhosts_.empty()
    ? mapped(owned, [](Index count) { return count / 8; })
    : mapped(lastGhosts_, withHeadroom);
  Arrangement next(blocks_, owned, room);

  // A subdomain that sends many particles packs all of them, even those that stay, so that it can
  // free a column's old buffer before it allocates the new one.
  std::vector<bool> direct;
  std::vector<Index> inTransit;
  for (int subdomain = 0; subdomain < subdomains().size(); ++subdomain)
  {
    direct.push_back(plan.departures(subdomain) <= items()[subdomain] / 8);
    inTransit.push_back(
      direct.back() ? slots()[subdomain] + plan.departures(subdomain) : items()[subdomain]);
  }
  plan.address(mapped(next.spans, &BlockSpan::firstSlot), next.slots, direct, gapless_);
  requireRoomFor(next, inTransit);

  intact_ = false;
  for (Column& column : columns)
  {
    const Index itemBytes = column.itemBytes();
    Transfer transfer(plan, itemBytes);
    for (int subdomain = 0; subdomain < subdomains().size(); ++subdomain)
    {
      Partition& partition = subdomains()[subdomain];
      const Index bytes = next.slots[subdomain] * itemBytes;
      Buffer<std::byte> moved = partition.allocate<std::byte>(direct[subdomain] ? bytes : 0);
      launchMoves(*this, column, subdomain, transfer.scatterMap(subdomain, moved));
      column.values[subdomain] = std::move(moved);
      if (!direct[subdomain])
      {
        column.values[subdomain] = partition.allocate<std::byte>(bytes);
      }
    }
    transfer.send(column.values);
    transfer.finish();
  }
  adopt(std::move(next));
  intact_ = true;
}

void Cloud::moveInto(const Arrangement& next, int subdomain, const Cloud* appended)
{
  Partition& partition = subdomains()[subdomain];
  for (std::size_t index = 0; index < columns.size(); ++index)
  {
    const Index itemBytes = columns[index].itemBytes();
    Buffer<std::byte> moved = partition.allocate<std::byte>(next.slots[subdomain] * itemBytes);
    Batch batch;
    for (int block = blocks_.begin(subdomain); block < blocks_.end(subdomain); ++block)
    {
      Index slot = next.spans[block].firstSlot;
      for (const Cloud* from : { static_cast<const Cloud*>(this), appended })
      {
        if (from)
        {
          const BlockSpan& span = from->spans()[block];
          addMove(batch, span.owned, itemBytes,
            from->address(from->columns[index], subdomain, span.firstSlot), nullptr,
            { partition.address(moved) + slot * itemBytes });
          slot += span.owned;
        }
      }
    }
    batch.launch(partition);
    columns[index].values[subdomain] = std::move(moved);
  }
}

void Cloud::append(const Cloud& other)
{
  Arrangement next(blocks_,
    tabulated(
      blocks_.size(), [&](int block) { return spans()[block].owned + other.spans()[block].owned; }),
    std::vector<Index>(blocks_.size()));
  requireRoomFor(next, slots());
  intact_ = false;
  for (int subdomain = 0; subdomain < subdomains().size(); ++subdomain)
  {
    moveInto(next, subdomain, &other);
  }
  adopt(std::move(next));
  intact_ = true;
}

void Cloud::makeGhosts(const std::vector<Index>& counts)
{
  std::vector<bool> mustGrow(subdomains().size());
  for (int block = 0; block < blocks_.size(); ++block)
  {
    const BlockSpan& span = spans()[block];
    mustGrow[span.subdomain] = mustGrow[span.subdomain] || counts[block] > span.room;
  }
  const auto roomOf = [&](int block) {
    return mustGrow[spans()[block].subdomain] ? withHeadroom(counts[block]) : spans()[block].room;
  };
  Arrangement next(blocks_, mapped(spans(), &BlockSpan::owned), tabulated(blocks_.size(), roomOf));
  const std::vector<Index> inTransit = tabulated(subdomains().size(),
    [&](int subdomain) { return mustGrow[subdomain] ? slots()[subdomain] : 0; });
  requireRoomFor(next, inTransit);

  intact_ = false;
  for (int subdomain = 0; subdomain < subdomains().size(); ++subdomain)
  {
    if (mustGrow[subdomain])
    {
      moveInto(next, subdomain, nullptr);
    }
  }
  if (std::find(mustGrow.begin(), mustGrow.end(), true) != mustGrow.end())
  {
    adopt(std::move(next));
  }
  for (int block = 0; block < blocks_.size(); ++block)
  {
    arrangement_.spans[block].ghosts = counts[block];
  }
  lastGhosts_ = counts;
  intact_ = true;
}

void Cloud::permute(const PerSubdomain<Slot>& order)
{
  requireRoomFor(arrangement_, slots());
  intact_ = false;
  for (Column& column : columns)
  {
    const Index itemBytes = column.itemBytes();
    for (int subdomain = 0; subdomain < subdomains().size(); ++subdomain)
    {
      Partition& partition = subdomains()[subdomain];
      Buffer<std::byte> moved = partition.allocate<std::byte>(slots()[subdomain] * itemBytes);
      const auto movedAt = [&](Index slot) { return partition.address(moved) + slot * itemBytes; };
      Batch batch;
      for (int block = blocks_.begin(subdomain); block < blocks_.end(subdomain); ++block)
      {
        const BlockSpan& span = spans()[block];
        addMove(batch, span.owned, itemBytes,
          address(column, subdomain, span.firstSlot - span.firstItem),
          subdomains().address(order, subdomain) + span.firstItem, { movedAt(span.firstSlot) });
        addMove(batch, span.ghosts, itemBytes, address(column, subdomain, span.firstGhost()),
          nullptr, { movedAt(span.firstGhost()) });
      }
      batch.launch(partition);
      column.values[subdomain] = std::move(moved);
    }
  }
  intact_ = true;
}

} // namespace halvix::particles
