// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Steps.h"

#include "halvix/Primitives/Lists.h"

#include <list>
#include <numeric>

namespace halvix::particles
{

Index countOf(const std::vector<ParticleSource>& sources)
{
  return std::accumulate(sources.begin(), sources.end(), Index{},
    [](Index sum, const ParticleSource& source) { return sum + source.count; });
}

Workload withInputs(Workload workload, const std::vector<ParticleSource>& sources)
{
  for (const ParticleSource& source : sources)
  {
    workload.noteInputs({ source.positions });
    workload.noteInputs(source.properties);
  }
  return workload;
}

Cloud upload(const Blocks& blocks, const ParticleLayout& layout, const ParticleDomain& domain,
  const std::vector<ParticleSource>& sources, double progress, bool removesSkipped)
{
  // Whole multiples of the alignment leave no gaps between the blocks.
  const Index count = countOf(sources);
  const Index perBlock = roundUp(divideUp(count, blocks.size()), Arrangement::alignment);
  const std::vector<Index> owned = tabulated(blocks.size(),
    [&](int block) { return std::clamp<Index>(count - block * perBlock, 0, perBlock); });
  Cloud cloud(blocks, columnsOf(layout), { blocks, owned, std::vector<Index>(blocks.size()) });
  cloud.shear = cellOf(domain, layout.dimensions).shear();

  const auto fillFrom = [&](const Column& column, double progressWeight, const auto& viewOf)
  {
    const auto [type, width] = column.property;
    std::vector<ArrayView> arrays;
    for (const ParticleSource& source : sources)
    {
      arrays.push_back(viewOf(source));
      arrays.back().size = source.count * width;
    }
    for (int subdomain = 0; subdomain < cloud.subdomains().size(); ++subdomain)
    {
      cloud.subdomains()[subdomain].upload(cloud.address(column, subdomain),
        cloud.slots()[subdomain] * column.itemBytes(),
        segmentsOf(arrays, blocks.begin(subdomain) * perBlock * width,
          cloud.items()[subdomain] * width, type),
        progressWeight / cloud.subdomains().size());
    }
  };
  for (std::size_t index = 0; index < cloud.columns.size(); ++index)
  {
    const Column& column = cloud.columns[index];
    fillFrom(column,
      progress * static_cast<double>(column.itemBytes()) /
        static_cast<double>(cloud.particleBytes()),
      [&](const ParticleSource& source)
      { return index == 0 ? source.positions : source.properties[index - 1]; });
  }

  const auto skips = [](const ParticleSource& source) { return source.skipped.bytes != nullptr; };
  if (!cloud.subdomains().ranks().all(std::none_of(sources.begin(), sources.end(), skips)))
  {
    const Column flags = cloud.allocate({ ScalarType::UInt8, 1 }, cloud.slots());
    // Sources may have different masks, so each mask is applied before the flags are uploaded.
    std::list<std::vector<std::uint8_t>> masked;
    fillFrom(flags, 0,
      [&](const ParticleSource& source)
      {
        const std::uint8_t* const bytes = source.skipped.bytes;
        for (std::uint8_t& flag : masked.emplace_back(bytes, bytes ? bytes + source.count : bytes))
        {
          flag &= source.skipped.mask;
        }
        return ArrayView::of(masked.back().empty() ? nullptr : masked.back().data(), source.count);
      });
    if (removesSkipped)
    {
      removeFlagged(cloud, flags);
    }
    for (int subdomain = 0; !removesSkipped && subdomain < cloud.subdomains().size(); ++subdomain)
    {
      launch(cloud.subdomains()[subdomain], cloud.items()[subdomain],
        UnplaceFlagged{ cloud.component(flags, subdomain, 0),
          cloud.address(cloud.columns[0], subdomain), cloud.columns[0].itemBytes() });
    }
  }
  return cloud;
}

} // namespace halvix::particles
