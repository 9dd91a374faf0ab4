#include "halvix/Particles/Upload.h"

#include "halvix/Particles/Migration.h"
#include "halvix/Runtime/Pack.h"

#include <cstring>

namespace halvix::particles
{
namespace
{

template <class To, class From>
To converted(From value)
{
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>)
  {
    constexpr auto beyond = static_cast<From>(std::numeric_limits<To>::max());
    return value >= -beyond && value < beyond ? static_cast<To>(value) : To{};
  }
  else
  {
    return static_cast<To>(+value);
  }
}

template <class To>
void convert(const ArrayView& values, To* to)
{
  withScalarType(values.type,
    [&](auto zero)
    {
      const auto* const from = static_cast<const decltype(zero)*>(values.data);
      for (Index index = 0; index < values.size; ++index)
      {
        to[index] = converted<To>(from[index * values.stride]);
      }
    });
}

void write(const ArrayView& values, ScalarType type, std::byte* to)
{
  if (values.type == type)
  {
    pack(values, to);
  }
  else if (type == ScalarType::Int64)
  {
    convert(values, reinterpret_cast<std::int64_t*>(to));
  }
  else
  {
    withReal(type, [&](auto zero) { convert(values, reinterpret_cast<decltype(zero)*>(to)); });
  }
}

/// The sources' values of one column for the particles from `first` on, counted through all.
template <class ViewOf>
std::vector<Stretch> stretchesOf(const std::vector<ParticleSource>& sources, Index first,
  Index count, int components, const ViewOf& viewOf)
{
  std::vector<Stretch> stretches;
  Index start = -first;
  for (const ParticleSource& source : sources)
  {
    const Index begin = std::max<Index>(start, 0);
    const Index end = std::min(start + source.count, count);
    if (const ArrayView values = viewOf(source); values && begin < end)
    {
      stretches.push_back({ begin, end - begin,
        values.slice((begin - start) * components, (end - begin) * components) });
    }
    start += source.count;
  }
  return stretches;
}

} // namespace

void fill(const Cloud& cloud, const Column& column, int shard,
  const std::vector<Stretch>& stretches, double progress)
{
  const ScalarType type = column.property.type;
  const Index components = column.property.components;
  const Index valueBytes = sizeOf(type);
  const auto writeValues = [&](Index begin, Index end, const std::vector<void*>& to)
  {
    const auto at = [&](Index value)
    { return static_cast<std::byte*>(to[0]) + (value - begin) * valueBytes; };
    Index written = begin;
    auto stretch = std::partition_point(stretches.begin(), stretches.end(),
      [&](const Stretch& early) { return (early.firstSlot + early.count) * components <= begin; });
    for (; stretch != stretches.end() && stretch->firstSlot * components < end; ++stretch)
    {
      const Index start = stretch->firstSlot * components;
      const Index first = std::max(start, begin);
      const Index last = std::min(start + stretch->count * components, end);
      if (stretch->values)
      {
        std::memset(at(written), 0, (first - written) * valueBytes);
        write(stretch->values.slice(first - start, last - first), type, at(first));
        written = last;
      }
    }
    std::memset(at(written), 0, (end - written) * valueBytes);
  };
  if (const Index values = cloud.slots()[shard] * components; values > 0)
  {
    cloud.shards()[shard].fill(
      { { { cloud.address(column, shard), valueBytes } }, values, writeValues }, progress);
  }
}

Index countOf(const std::vector<ParticleSource>& sources)
{
  Index count = 0;
  for (const ParticleSource& source : sources)
  {
    count += source.count;
  }
  return count;
}

Cloud upload(const Blocks& blocks, const ParticleLayout& layout,
  const std::vector<ParticleSource>& sources, double progress)
{
  // Whole multiples of the alignment leave no gaps between the blocks.
  const Index count = countOf(sources);
  const Index share = roundUp(divideUp(count, blocks.size()), Arrangement::alignment);
  std::vector<Index> owned;
  owned.reserve(blocks.size());
  for (int block = 0; block < blocks.size(); ++block)
  {
    owned.push_back(std::clamp<Index>(count - block * share, 0, share));
  }
  Cloud cloud(blocks, columnsOf(layout), { blocks, owned, std::vector<Index>(blocks.size()) });

  const auto fillFrom = [&](const Column& column, double worth, const auto& viewOf)
  {
    for (int shard = 0; shard < cloud.shards().size(); ++shard)
    {
      fill(cloud, column, shard,
        stretchesOf(sources, blocks.begin(shard) * share, cloud.items()[shard],
          column.property.components, viewOf),
        worth / cloud.shards().size());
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

  // Sources may differ in their masks, so the flags are made plain first.
  std::vector<std::vector<std::uint8_t>> skipped;
  bool skipsAny = false;
  for (const ParticleSource& source : sources)
  {
    const std::uint8_t* const bytes = source.skipped.bytes;
    skipsAny = skipsAny || bytes;
    for (std::uint8_t& flag : skipped.emplace_back(bytes, bytes ? bytes + source.count : bytes))
    {
      flag &= source.skipped.mask;
    }
  }
  if (!cloud.shards().peers().all(!skipsAny))
  {
    const Column flags = cloud.allocate({ ScalarType::UInt8, 1 }, cloud.slots());
    fillFrom(flags, 0,
      [&](const ParticleSource& source)
      {
        const std::vector<std::uint8_t>& own = skipped[&source - sources.data()];
        return ArrayView::of(own.empty() ? nullptr : own.data(), source.count);
      });
    removeFlagged(cloud, flags);
  }
  return cloud;
}

} // namespace halvix::particles
