// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Download.h"

#include "halvix/Device/HostPool.h"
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

void linkGhosts(const Cloud& cloud, const std::vector<const Link*>& links, const ImageRange& range,
  std::vector<HostParticles>& blocks)
{
  forEachRange(
    cloud, [](const BlockSpan& span) { return span.ghosts; },
    [&](Index local, Index begin, Index end)
    {
      const HostParticles& block = blocks[local];
      for (Index ghost = begin; ghost < end; ++ghost)
      {
        const Link& link = links[local][ghost];
        const Index point = block.owned + ghost;
        block.ownerBlocks.as<std::int32_t>()[point] = link.block;
        block.ownerIndices.as<Index>()[point] = link.index;
        const Image image = range.decode(link.image);
        std::copy(image.begin(), image.end(), block.images.as<std::int32_t>() + 3 * point);
      }
    });
}

} // namespace

std::vector<HostArray> allocateFor(
  const Cloud& cloud, const ParticleProperty& property, Pages pages)
{
  std::vector<HostArray> arrays;
  for (const BlockSpan& span : cloud.spans())
  {
    arrays.push_back({ nullptr, property.type, lengthOf(span) * property.components });
  }
  allocateTogether(arrays, pages);
  return arrays;
}

Download::Download(const Cloud& cloud)
  : cloud_(cloud)
{
  for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
  {
    Partition& partition = cloud.subdomains()[subdomain];
    partition.wait(Stream::Download, partition.record(Stream::Compute));
  }
}

Download::~Download()
{
  cloud_.subdomains().drain();
}

std::vector<HostArray> Download::start(const Column& column)
{
  std::vector<HostArray> arrays =
    allocateFor(cloud_, column.property, cloud_.blocks().team().outputPages());
  for (std::size_t block = 0; block < arrays.size(); ++block)
  {
    const BlockSpan& span = cloud_.spans()[block];
    destinations_.push_back(arrays[block].memory);
    start(column, span.subdomain, span.firstSlot, lengthOf(span), arrays[block].memory.get());
  }
  return arrays;
}

void Download::start(const Column& column, int subdomain, Index firstSlot, Index count, void* to)
{
  cloud_.blocks().team().progress().advance();
  if (count > 0)
  {
    cloud_.subdomains()[subdomain].copyToHost(Stream::Download, to,
      cloud_.address(column, subdomain, firstSlot), count * column.itemBytes());
  }
}

void Download::finish()
{
  cloud_.subdomains().finish(Stream::Download);
}

std::vector<HostParticles> download(
  const Cloud& cloud, const Decomposition* decomposition, const GhostPlan* plan)
{
  std::vector<HostParticles> blocks(cloud.blocks().size());
  Index ghosts = 0;
  Index particles = 0;
  for (int local = 0; local < cloud.blocks().size(); ++local)
  {
    HostParticles& block = blocks[local];
    block.number = cloud.blocks().numberOf(local);
    block.box = decomposition ? decomposition->boxOf(block.number) : Box{};
    block.owned = cloud.spans()[local].owned;
    block.ghosts = cloud.spans()[local].ghosts;
    ghosts += block.ghosts;
    particles += block.owned + block.ghosts;
  }
  constexpr Index linkBytes = 4 * bytesOf<std::int32_t> + bytesOf<Index>;
  requirePooledMemory(particles * (cloud.particleBytes() + linkBytes));

  const Column linkColumn = plan ? plan->links(cloud) : Column{};
  const std::shared_ptr<void> linkMemory =
    acquireHostMemory(ghosts * bytesOf<Link>, cloud.blocks().team().outputPages());
  Download download(cloud);
  std::vector<const Link*> links;
  auto* nextLink = static_cast<Link*>(linkMemory.get());
  for (const BlockSpan& span : cloud.spans())
  {
    links.push_back(nextLink);
    download.start(linkColumn, span.subdomain, span.firstGhost(), span.ghosts, nextLink);
    nextLink += span.ghosts;
  }
  download.finish();

  const auto deal = [&](const std::vector<HostArray>& arrays, HostArray HostParticles::*member)
  {
    for (std::size_t local = 0; local < blocks.size(); ++local)
    {
      (member ? blocks[local].*member : blocks[local].properties.emplace_back()) = arrays[local];
    }
  };
  for (const Column& column : cloud.columns)
  {
    deal(download.start(column),
      &column == cloud.columns.data() ? &HostParticles::positions : nullptr);
  }
  deal(allocateFor(cloud, { ScalarType::Int32, 1 }, Pages::Ordinary), &HostParticles::ownerBlocks);
  deal(allocateFor(cloud, { ScalarType::Int64, 1 }, Pages::Ordinary), &HostParticles::ownerIndices);
  deal(allocateFor(cloud, { ScalarType::Int32, 3 }, Pages::Ordinary), &HostParticles::images);
  linkOwned(cloud, blocks);
  if (plan)
  {
    linkGhosts(cloud, links, plan->range(), blocks);
  }
  download.finish();
  return blocks;
}

} // namespace halvix::particles
