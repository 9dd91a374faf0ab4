// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Lists.h"

#include <deque>
#include <numeric>

namespace halvix::particles
{
namespace
{

/// Fills in the owner and the periodic image of a block's particles, given its ghosts' links.
void writeLinks(
  const HostParticles& block, const Link* links, const ImageRange& range, Progress& progress)
{
  parallelFor(block.owned + block.ghosts, lightGrain,
    [&](Index begin, Index end)
    {
      progress.advance();
      auto* const ownerBlocks = block.ownerBlocks.as<std::int32_t>();
      auto* const ownerIndices = block.ownerIndices.as<Index>();
      auto* const images = block.images.as<std::int32_t>();
      // The links of owned particles are implied, so they were not downloaded.
      const Index firstGhost = std::clamp(block.owned, begin, end);
      std::fill(ownerBlocks + begin, ownerBlocks + firstGhost, block.number);
      std::iota(ownerIndices + begin, ownerIndices + firstGhost, begin);
      std::fill(images + 3 * begin, images + 3 * firstGhost, 0);
      for (Index point = firstGhost; point < end; ++point)
      {
        const Link& link = links[point - block.owned];
        ownerBlocks[point] = link.block;
        ownerIndices[point] = link.index;
        const Image image = range.decode(link.image);
        std::copy(image.begin(), image.end(), images + 3 * point);
      }
    });
}

/// An array for each of the rank's blocks, sized for its owned particles and ghosts. In host memory
/// they share one allocation.
std::vector<Array> allocateFor(
  const Cloud& cloud, const ParticleProperty& property, bool isDownloaded)
{
  Team& team = cloud.blocks().team();
  std::vector<Array> arrays = mapped(cloud.spans(),
    [&](const BlockSpan& span) {
      return Array{ nullptr, property.type, (span.owned + span.ghosts) * property.components };
    });
  (isDownloaded && team.outputsToGpu())
    ? team.allocateOutput(mapped(arrays, [](Array& array) { return &array; }))
    : allocateTogether(arrays, isDownloaded ? team.outputPages() : Pages::Ordinary);
  return arrays;
}

/// Downloads each block's values, from its first slot or from its first ghost on, into the arrays
/// that `allocate(column)` returns. Otherwise as downloadColumns().
template <class Allocate>
std::vector<std::vector<Array>> copyOut(
  const Cloud& cloud, const std::vector<Column>& columns, bool onlyGhosts, const Allocate& allocate,
  const std::function<void()>& meanwhile = [] {})
{
  std::vector<std::vector<Array>> byBlock(cloud.spans().size());
  std::deque<DownloadQueue> queues;
  for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
  {
    queues.emplace_back(cloud.subdomains()[subdomain]);
  }
  for (const Column& column : columns)
  {
    const std::vector<Array> arrays = allocate(column);
    for (std::size_t block = 0; block < arrays.size(); ++block)
    {
      const BlockSpan& span = cloud.spans()[block];
      const Index first = onlyGhosts ? span.firstGhost() : span.firstSlot;
      // The cloud may change later, so the cache gets no share of it.
      void* const source =
        arrays[block].size > 0 ? cloud.address(column, span.subdomain, first) : nullptr;
      queues[span.subdomain].add(arrays[block], { std::shared_ptr<void>(), source });
      byBlock[block].push_back(arrays[block]);
    }
    std::for_each(queues.begin(), queues.end(), std::mem_fn(&DownloadQueue::send));
  }
  meanwhile();
  std::for_each(queues.begin(), queues.end(), std::mem_fn(&DownloadQueue::finish));
  return byBlock;
}

std::vector<Array> downloadLinks(const Cloud& cloud, const GhostPlan& plan)
{
  std::vector<Array> links = mapped(cloud.spans(),
    [](const BlockSpan& span) {
      return Array{ nullptr, ScalarType::UInt8, span.ghosts * bytesOf<Link> };
    });
  allocateTogether(links, cloud.blocks().team().outputPages());
  std::vector<Column> columns;
  columns.push_back(plan.links(cloud));
  copyOut(cloud, columns, true, [&](const Column& /*column*/) { return links; });
  return links;
}

} // namespace

std::vector<std::vector<Array>> downloadColumns(
  const Cloud& cloud, const std::function<void()>& meanwhile)
{
  const auto allocate = [&](const Column& column)
  { return allocateFor(cloud, column.property, true); };
  auto byBlock = copyOut(cloud, cloud.columns, false, allocate, meanwhile);
  for (std::vector<Array>& arrays : byBlock)
  {
    for (Array& array : arrays)
    {
      cloud.blocks().team().deliver({ &array });
    }
  }
  return byBlock;
}

std::vector<HostParticles> download(
  const Cloud& cloud, const Decomposition* decomposition, const GhostPlan* plan)
{
  const Index particles = std::accumulate(cloud.spans().begin(), cloud.spans().end(), Index{},
    [](Index sum, const BlockSpan& span) { return sum + span.owned + span.ghosts; });
  constexpr Index linkBytes = 4 * bytesOf<std::int32_t> + bytesOf<Index>;
  requirePooledMemory(particles * (cloud.particleBytes() + linkBytes));

  Team& team = cloud.blocks().team();
  std::vector<HostParticles> blocks(cloud.blocks().size());
  const std::vector<Array> links =
    plan ? downloadLinks(cloud, *plan) : std::vector<Array>(blocks.size());
  const auto describeBlocks = [&]
  {
    const std::vector<Array> owners = allocateFor(cloud, { ScalarType::Int32, 1 }, false);
    const std::vector<Array> indices = allocateFor(cloud, { ScalarType::Int64, 1 }, false);
    const std::vector<Array> images = allocateFor(cloud, { ScalarType::Int32, 3 }, false);
    parallelFor(cloud.blocks().size(), 1,
      [&](Index local, Index /*end*/)
      {
        const int number = cloud.blocks().numberOf(static_cast<int>(local));
        const BlockSpan& span = cloud.spans()[local];
        blocks[local] = { number, decomposition ? decomposition->boxOf(number) : Box{}, span.owned,
          span.ghosts, {}, {}, owners[local], indices[local], images[local] };
        writeLinks(blocks[local], links[local].as<Link>(), plan ? plan->range() : ImageRange{},
          team.progress());
      });
  };
  auto block = blocks.begin();
  for (const std::vector<Array>& columns : downloadColumns(cloud, describeBlocks))
  {
    block->positions = columns.front();
    block->properties.assign(columns.begin() + 1, columns.end());
    team.deliver({ &block->ownerBlocks, &block->ownerIndices, &block->images });
    ++block;
  }
  return blocks;
}

} // namespace halvix::particles
