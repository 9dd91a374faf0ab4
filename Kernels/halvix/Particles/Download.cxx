// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Lists.h"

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

/// A download queue on each subdomain.
class Downloads
{
public:
  explicit Downloads(const Cloud& cloud)
    : cloud_(cloud)
  {
    for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
    {
      queues_.emplace_back(cloud.subdomains()[subdomain]);
    }
  }

  /// Starts to copy each block's values, from its first slot or from its first ghost on.
  void start(const Column& column, const std::vector<Array>& arrays, bool onlyGhosts = false)
  {
    for (std::size_t block = 0; block < arrays.size(); ++block)
    {
      const BlockSpan& span = cloud_.spans()[block];
      const Index first = onlyGhosts ? span.firstGhost() : span.firstSlot;
      // The cloud may change later, so the cache gets no share of it.
      void* const source =
        arrays[block].size > 0 ? cloud_.address(column, span.subdomain, first) : nullptr;
      queues_[span.subdomain].add(arrays[block], { std::shared_ptr<void>(), source });
    }
    std::for_each(queues_.begin(), queues_.end(), std::mem_fn(&DownloadQueue::send));
  }

  void finish()
  {
    std::for_each(queues_.begin(), queues_.end(), std::mem_fn(&DownloadQueue::finish));
  }

private:
  const Cloud& cloud_;
  std::deque<DownloadQueue> queues_;
};

std::vector<Array> downloadLinks(const Cloud& cloud, const GhostPlan& plan)
{
  std::vector<Array> links = mapped(cloud.spans(),
    [](const BlockSpan& span) {
      return Array{ nullptr, ScalarType::UInt8, span.ghosts * bytesOf<Link> };
    });
  allocateTogether(links, cloud.blocks().team().outputPages());
  const Column column = plan.links(cloud);
  Downloads downloads(cloud);
  downloads.start(column, links, true);
  downloads.finish();
  return links;
}

} // namespace

std::vector<std::vector<Array>> downloadColumns(
  const Cloud& cloud, const std::function<void()>& meanwhile)
{
  std::vector<std::vector<Array>> byBlock(cloud.spans().size());
  Downloads downloads(cloud);
  for (const Column& column : cloud.columns)
  {
    const std::vector<Array> arrays = allocateFor(cloud, column.property, true);
    downloads.start(column, arrays);
    for (std::size_t block = 0; block < arrays.size(); ++block)
    {
      byBlock[block].push_back(arrays[block]);
    }
  }
  meanwhile();
  downloads.finish();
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
  Index particles = 0;
  for (const BlockSpan& span : cloud.spans())
  {
    particles += span.owned + span.ghosts;
  }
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
