// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

#include "halvix/Primitives/Lists.h"

namespace halvix::particles
{

GhostPlan::GhostPlan(
  Cloud& cloud, const Decomposition& decomposition, double width, const std::vector<bool>& chosen)
  : GhostPlan(cloud,
      findImages(cloud, decomposition.space, decomposition.tree, { "GhostWidth", width },
        &decomposition.extendedBoxes))
{
  std::vector<Batch> clearing(cloud.subdomains().size());
  for (std::size_t index = 0; index < chosen.size(); ++index)
  {
    if (chosen[index])
    {
      continue;
    }
    const Column& column = cloud.columns[index];
    for (const BlockSpan& span : cloud.spans())
    {
      addMove(clearing[span.subdomain], span.ghosts, column.itemBytes(), nullptr, nullptr,
        { cloud.address(column, span.subdomain, span.firstGhost()) });
    }
  }
  for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
  {
    clearing[subdomain].launch(cloud.subdomains()[subdomain]);
  }
  begin(cloud, chosen);
}

GhostPlan::GhostPlan(Cloud& cloud, Images images)
  : images_(std::move(images))
  , plan_(cloud.blocks(), std::move(images_.labels))
{
  cloud.makeGhosts(plan_.arrivals());
  plan_.address(mapped(cloud.spans(), &BlockSpan::firstGhost), cloud.slots(),
    std::vector(cloud.subdomains().size(), true));
  images_.findSlots(cloud);
}

void GhostPlan::begin(const Cloud& cloud, const std::vector<bool>& chosen)
{
  for (std::size_t index = 0; index < chosen.size(); ++index)
  {
    if (const Column& column = cloud.columns[index]; chosen[index])
    {
      images_.send(cloud, column, underWay_.emplace_back(plan_, column.itemBytes()), column.values);
    }
  }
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
  Transfer transfer(plan_, column.itemBytes());
  transfer.sendBack(column.values);
  transfer.finish();
  const Subdomains& subdomains = cloud.subdomains();
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    const Index entries = plan_.items(subdomain);
    withScalarType(column.property.type,
      [&](auto zero)
      {
        launch(subdomains[subdomain], entries,
          MergeGhosts<decltype(zero)>{ subdomains.address(slots(), subdomain), entries,
            transfer.scatterMap(subdomain, column.values[subdomain]), column.property.components,
            merge });
      });
  }
}

Column GhostPlan::links(const Cloud& cloud) const
{
  Column links = cloud.allocate({ ScalarType::UInt8, bytesOf<Link> }, cloud.slots());
  Transfer transfer(plan_, links.itemBytes());
  const Subdomains& subdomains = cloud.subdomains();
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    launch(subdomains[subdomain], plan_.items(subdomain),
      WriteLinks{ cloud.blockTable(subdomain), subdomains.address(slots(), subdomain),
        subdomains.address(images_.codes, subdomain),
        transfer.scatterMap(subdomain, links.values[subdomain]) });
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
