// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Device/Parallel.h"

#include <numeric>

namespace halvix::particles
{
namespace
{

Index lengthOf(const BlockSpan& span)
{
  return span.owned + span.ghosts;
}

/// Calls `work(block, begin, end)` on the host's cores, for ranges that tile `countOf(block)`.
template <class CountOf, class Work>
void forEachRange(const Cloud& cloud, const CountOf& countOf, const Work& work)
{
  parallelFor(cloud.blocks().size(), 1,
    [&](Index block, Index /*end*/)
    {
      parallelFor(countOf(cloud.spans()[block]), lightGrain,
        [&](Index begin, Index end)
        {
          cloud.blocks().team().progress().advance();
          work(block, begin, end);
        });
    });
}

/// Owner indices of owned particles are implied, so the host fills them in without a download.
void linkOwned(const Cloud& cloud, std::vector<HostParticles>& blocks)
{
  forEachRange(
    cloud, [](const BlockSpan& span) { return span.owned; },
    [&](Index local, Index begin, Index end)
    {
      const HostParticles& block = blocks[local];
      std::fill_n(block.ownerBlocks.as<std::int32_t>() + begin, end - begin, block.number);
      std::iota(
        block.ownerIndices.as<Index>() + begin, block.ownerIndices.as<Index>() + end, begin);
      std::fill_n(block.images.as<std::int32_t>() + 3 * begin, 3 * (end - begin), 0);
    });
}

void linkGhosts(const Cloud& cloud, const std::vector<Array>& links, const ImageRange& range,
  std::vector<HostParticles>& blocks)
{
  forEachRange(
    cloud, [](const BlockSpan& span) { return span.ghosts; },
    [&](Index local, Index begin, Index end)
    {
      const HostParticles& block = blocks[local];
      for (Index ghost = begin; ghost < end; ++ghost)
      {
        const Link& link = links[local].as<Link>()[ghost];
        const Index point = block.owned + ghost;
        block.ownerBlocks.as<std::int32_t>()[point] = link.block;
        block.ownerIndices.as<Index>()[point] = link.index;
        const Image image = range.decode(link.image);
        std::copy(image.begin(), image.end(), block.images.as<std::int32_t>() + 3 * point);
      }
    });
}

/// An array for each of the rank's blocks, sized for its owned particles and ghosts. In host memory
/// they share one allocation.
std::vector<Array> allocateFor(
  const Cloud& cloud, const ParticleProperty& property, bool isDownloaded)
{
  Team& team = cloud.blocks().team();
  std::vector<Array> arrays(cloud.spans().size());
  std::vector<Array*> all;
  for (const BlockSpan& span : cloud.spans())
  {
    all.push_back(
      &(arrays[all.size()] = { nullptr, property.type, lengthOf(span) * property.components }));
  }
  isDownloaded&& team.outputsToGpu()
    ? team.allocateOutput(all)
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
  std::vector<Array> links;
  for (const BlockSpan& span : cloud.spans())
  {
    links.push_back({ nullptr, ScalarType::UInt8, span.ghosts * bytesOf<Link> });
  }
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
  std::vector<HostParticles> blocks(cloud.blocks().size());
  Index particles = 0;
  for (int local = 0; local < cloud.blocks().size(); ++local)
  {
    HostParticles& block = blocks[local];
    block.number = cloud.blocks().numberOf(local);
    block.box = decomposition ? decomposition->boxOf(block.number) : Box{};
    block.owned = cloud.spans()[local].owned;
    block.ghosts = cloud.spans()[local].ghosts;
    particles += block.owned + block.ghosts;
  }
  constexpr Index linkBytes = 4 * bytesOf<std::int32_t> + bytesOf<Index>;
  requirePooledMemory(particles * (cloud.particleBytes() + linkBytes));

  const std::vector<Array> links = plan ? downloadLinks(cloud, *plan) : std::vector<Array>();
  const auto fillLinks = [&]
  {
    for (const auto& [member, property] :
      { std::pair(&HostParticles::ownerBlocks, ParticleProperty{ ScalarType::Int32, 1 }),
        { &HostParticles::ownerIndices, { ScalarType::Int64, 1 } },
        { &HostParticles::images, { ScalarType::Int32, 3 } } })
    {
      auto block = blocks.begin();
      for (const Array& array : allocateFor(cloud, property, false))
      {
        *block++.*member = array;
      }
    }
    linkOwned(cloud, blocks);
    if (plan)
    {
      linkGhosts(cloud, links, plan->range(), blocks);
    }
  };
  auto block = blocks.begin();
  for (const std::vector<Array>& columns : downloadColumns(cloud, fillLinks))
  {
    block->positions = columns.front();
    block->properties.assign(columns.begin() + 1, columns.end());
    cloud.blocks().team().deliver({ &block->ownerBlocks, &block->ownerIndices, &block->images });
    ++block;
  }
  return blocks;
}

} // namespace halvix::particles
