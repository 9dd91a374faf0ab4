// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/GhostExchange.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Particles/Steps.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Primitives/RadixSort.h"
#include "halvix/Runtime/Executor.h"

#include <map>

namespace halvix
{
namespace
{

using namespace particles;

void requireOriginalOrder(const LinkedParticles& block, Progress& progress)
{
  const auto linkOf = [&](Index point)
  {
    const std::int32_t* const image = block.images + 3 * point;
    return std::tuple(
      block.ownerBlocks[point], block.ownerIndices[point], image[0], image[1], image[2]);
  };
  parallelFor(block.owned + block.ghosts, lightGrain,
    [&](Index begin, Index end)
    {
      progress.advance();
      for (Index point = begin; point < std::min(end, block.owned); ++point)
      {
        if (linkOf(point) != std::tuple(block.ownerBlocks[0], point, 0, 0, 0))
        {
          throw BrokenLinks("the owned ones are not in the order of their OwnerIndex");
        }
      }
      for (Index point = std::max(begin, block.owned + 1); point < end; ++point)
      {
        if (linkOf(point) <= linkOf(point - 1))
        {
          throw BrokenLinks("the ghosts are not in the order of their owners");
        }
      }
    });
}

/// A block that owns particles. `originalNumber` is its number in the ghosts' OwnerBlock values.
struct Owner
{
  Index originalNumber;
  Index number;
  Index owned;
};

/// The owner blocks of all ranks, by original number. Blocks that no ghost names may be missing.
std::map<Index, Owner> ownersOf(const Blocks& blocks, const std::vector<LinkedParticles>& linked)
{
  std::vector<Owner> own;
  for (int local = 0; local < static_cast<int>(linked.size()); ++local)
  {
    if (linked[local].owned > 0)
    {
      own.push_back({ linked[local].ownerBlocks[0], blocks.numberOf(local), linked[local].owned });
    }
  }
  std::map<Index, Owner> owners;
  for (const Owner& owner : blocks.subdomains().ranks().concatenate(own))
  {
    if (!owners.empty() && owner.originalNumber <= owners.rbegin()->first)
    {
      throw BrokenLinks("the blocks are not in the order of their OwnerBlock");
    }
    owners.emplace(owner.originalNumber, owner);
  }
  return owners;
}

/// A request by block `holder` for the values of particle `index` of block `owner`.
struct Request
{
  int owner;
  Slot index;
  Slot holder;
};

/// The requests for this rank's particles, by rank and then in the order of the ghosts.
std::vector<std::vector<Request>> requestsOf(
  const Blocks& blocks, const std::vector<LinkedParticles>& linked)
{
  const std::map<Index, Owner> owners = ownersOf(blocks, linked);
  std::vector<std::vector<Request>> byRank(blocks.subdomains().ranks().size());
  for (int local = 0; local < static_cast<int>(linked.size()); ++local)
  {
    const LinkedParticles& block = linked[local];
    auto owner = owners.end();
    int rank = 0;
    for (Index point = block.owned; point < block.owned + block.ghosts; ++point)
    {
      blocks.team().progress().advance();
      if (owner == owners.end() || owner->first != block.ownerBlocks[point])
      {
        owner = owners.find(block.ownerBlocks[point]);
        const int number = owner == owners.end() ? 0 : static_cast<int>(owner->second.number);
        rank = blocks.subdomains().rankOf(blocks.holderOf(number));
      }
      const Index index = block.ownerIndices[point];
      if (owner == owners.end() || index < 0 || index >= owner->second.owned)
      {
        throw BrokenLinks(
          text("there is no point ", index, " of block ", block.ownerBlocks[point]));
      }
      byRank[rank].push_back({ static_cast<int>(owner->second.number), static_cast<Slot>(index),
        static_cast<Slot>(blocks.numberOf(local)) });
    }
  }
  return blocks.subdomains().ranks().allToAll(byRank);
}

/// Sorts the requests by particle, which gives the entries that findImages() would have made.
Images imagesOf(const Cloud& cloud, const std::vector<std::vector<Request>>& requests)
{
  const Subdomains& subdomains = cloud.subdomains();
  std::vector<std::vector<Slot>> items(subdomains.size());
  std::vector<std::vector<Slot>> labels(subdomains.size());
  for (const std::vector<Request>& ofRank : requests)
  {
    for (const Request& request : ofRank)
    {
      const BlockSpan& span = cloud.spans()[cloud.blocks().localOf(request.owner)];
      items[span.subdomain].push_back(static_cast<Slot>(span.firstItem + request.index));
      labels[span.subdomain].push_back(request.holder);
    }
  }
  Images images;
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    images.sources.push_back(subdomains[subdomain].copyOf(items[subdomain]));
    images.labels.push_back(subdomains[subdomain].copyOf(labels[subdomain]));
    sortPairs(subdomains[subdomain], images.sources.back(), images.labels.back(),
      bitsFor(cloud.items()[subdomain]));
  }
  return images;
}

Cloud uploadLinked(const Blocks& blocks, const std::vector<ExchangedProperty>& properties,
  const std::vector<LinkedParticles>& linked)
{
  const std::vector<Index> owned = mapped(linked, &LinkedParticles::owned);
  const std::vector<Index> ghosts = mapped(linked, &LinkedParticles::ghosts);
  Cloud cloud(blocks, { properties.begin(), properties.end() }, { blocks, owned, ghosts });
  for (std::size_t index = 0; index < properties.size(); ++index)
  {
    for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
    {
      const Column& column = cloud.columns[index];
      std::vector<CopySegment> segments;
      for (int block = blocks.begin(subdomain); block < blocks.end(subdomain); ++block)
      {
        ArrayView values = linked[block].properties[index];
        values.size = (owned[block] + ghosts[block]) * column.property.components;
        segments.push_back(
          { cloud.spans()[block].firstSlot * column.itemBytes(), values, column.property.type });
      }
      cloud.subdomains()[subdomain].upload(cloud.address(column, subdomain),
        cloud.slots()[subdomain] * column.itemBytes(), segments,
        0.5 / static_cast<double>(properties.size() * cloud.subdomains().size()));
    }
  }
  return cloud;
}

std::vector<std::vector<HostArray>> drive(Team& team,
  const std::vector<ExchangedProperty>& properties, const std::vector<LinkedParticles>& linked)
{
  team.beginPhase("links");
  const Blocks blocks(team, static_cast<int>(linked.size()));
  for (const LinkedParticles& block : linked)
  {
    requireOriginalOrder(block, team.progress());
  }
  const std::vector<std::vector<Request>> requests = requestsOf(blocks, linked);
  team.beginPhase("upload");
  Cloud cloud = uploadLinked(blocks, properties, linked);

  team.beginPhase("exchange");
  GhostPlan plan(cloud, imagesOf(cloud, requests));
  for (std::size_t index = 0; index < properties.size(); ++index)
  {
    if (properties[index].merge)
    {
      plan.scatter(cloud, cloud.columns[index], *properties[index].merge);
    }
  }
  plan.begin(cloud, std::vector(properties.size(), true));
  plan.wait();

  team.beginPhase("download");
  return downloadColumns(cloud);
}

} // namespace

ExchangeResult GhostExchange::run(const Execution& execution,
  const std::vector<ExchangedProperty>& properties, const std::vector<LinkedParticles>& blocks)
{
  const std::vector<ParticleProperty> plain(properties.begin(), properties.end());
  for (const ExchangedProperty& property : properties)
  {
    validate(property);
    validate(property.merge.value_or(Merge::Sum));
  }
  Workload workload{ {}, static_cast<Index>(blocks.size()) };
  double bytes = 0;
  for (const LinkedParticles& block : blocks)
  {
    const Index count = block.owned + block.ghosts;
    if (std::min(block.owned, block.ghosts) < 0 ||
      (count > 0 && !(block.ownerBlocks && block.ownerIndices && block.images)))
    {
      throw BadInput("A block has a negative count, or lacks its links. Give all three arrays.");
    }
    validate(block.properties, count, plain);
    workload.noteInputs(block.properties);
    bytes += static_cast<double>(count * bytesOfAll(plain));
  }
  // On a GPU every value crosses PCIe twice though few change, so the CPU is usually faster.
  workload.cost = { bytes / std::min(3e9 * hostThreads(), 25e9), 1e-3 + bytes / 22e9, 0 };
  workload.deviceBytes = 1.5 * bytes;
  ExchangeResult result;
  result.report = executor().run(
    execution, workload, [&](Team& team) { result.blocks = drive(team, properties, blocks); });
  return result;
}

} // namespace halvix
