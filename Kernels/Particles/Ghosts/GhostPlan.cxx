#include "halvix/Particles/Ghosts/GhostPlan.h"

#include "halvix/Particles/Validation.h"

namespace halvix::particles
{

GhostPlan::GhostPlan(Cloud& cloud, const Decomposition& decomposition, double width)
  : GhostPlan(cloud,
      findImages(cloud, decomposition.space, decomposition.tree, { "GhostWidth", width },
        &decomposition.reaches))
{
}

GhostPlan::GhostPlan(Cloud& cloud, Images images)
  : images_(std::move(images))
  , shipment_(cloud.blocks(), std::move(images_.labels))
{
  cloud.makeGhosts(shipment_.arrivals());
  std::vector<Index> firstGhosts;
  firstGhosts.reserve(cloud.spans().size());
  for (const Span& span : cloud.spans())
  {
    firstGhosts.push_back(span.firstGhost());
  }
  shipment_.address(firstGhosts, cloud.slots(), std::vector(cloud.shards().size(), true));
  images_.findSlots(cloud);
}

void GhostPlan::begin(const Cloud& cloud, const std::vector<bool>& chosen)
{
  for (std::size_t index = 0; index < chosen.size(); ++index)
  {
    if (const Column& column = cloud.columns[index]; chosen[index])
    {
      Transfer& transfer = underWay_.emplace_back(shipment_, column.itemBytes());
      images_.pack(cloud, column, transfer, column.values);
      transfer.send(column.values);
    }
  }
}

void GhostPlan::beginFirst(const Cloud& cloud, const std::vector<bool>& chosen)
{
  std::vector<Batch> clearing(cloud.shards().size());
  for (std::size_t index = 0; index < chosen.size(); ++index)
  {
    const Column& column = cloud.columns[index];
    for (const Span& span : cloud.spans())
    {
      addMove(clearing[span.shard], chosen[index] ? 0 : span.ghosts, column.itemBytes(), nullptr,
        nullptr, { cloud.address(column, span.shard, span.firstGhost()) });
    }
  }
  for (int shard = 0; shard < cloud.shards().size(); ++shard)
  {
    clearing[shard].launch(cloud.shards()[shard]);
  }
  begin(cloud, chosen);
}

void GhostPlan::wait()
{
  for (Transfer& transfer : std::exchange(underWay_, {}))
  {
    transfer.finish();
  }
}

void GhostPlan::scatter(const Cloud& cloud, const Column& column, Merge merge) const
{
  Transfer transfer(shipment_, column.itemBytes());
  transfer.sendBack(column.values);
  transfer.finish();
  const Pieces& shards = cloud.shards();
  for (int shard = 0; shard < shards.size(); ++shard)
  {
    const Index entries = shipment_.items(shard);
    withScalarType(column.property.type,
      [&](auto zero)
      {
        launch(shards[shard], entries,
          MergeGhosts<decltype(zero)>{ shards.address(slots(), shard), entries,
            transfer.berths(shard, column.values[shard]), column.property.components, merge });
      });
  }
}

Column GhostPlan::links(const Cloud& cloud) const
{
  Column links = cloud.allocate({ ScalarType::UInt8, bytesOf<Link> }, cloud.slots());
  Transfer transfer(shipment_, links.itemBytes());
  const Pieces& shards = cloud.shards();
  for (int shard = 0; shard < shards.size(); ++shard)
  {
    launch(shards[shard], shipment_.items(shard),
      WriteLinks{ cloud.rows(shard), shards.address(slots(), shard),
        shards.address(images_.codes, shard), transfer.berths(shard, links.values[shard]) });
  }
  transfer.send(links.values);
  transfer.finish();
  return links;
}

std::vector<bool> chosenColumns(
  const ParticleLayout& layout, bool positions, const std::optional<std::vector<int>>& properties)
{
  std::vector<bool> chosen(layout.properties.size() + 1, !properties);
  chosen[0] = positions;
  for (const int property : properties.value_or(std::vector<int>()))
  {
    requireProperty(layout, property);
    chosen[columnOf(property)] = true;
  }
  return chosen;
}

} // namespace halvix::particles
