// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Download.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Primitives/Vector.h"
#include "halvix/Smoothing/PointSmoother.h"

/// Moves points to the subdomains. A rank's sources are concatenated, and divided evenly.
namespace halvix::smoothing
{

/// The index of each source's first point among this rank's points, followed by the total.
inline std::vector<Index> sourceStartsOf(const std::vector<PointSource>& sources)
{
  std::vector<Index> starts{ 0 };
  for (const PointSource& source : sources)
  {
    starts.push_back(starts.back() + source.count());
  }
  return starts;
}

/// The index of each subdomain's first point, followed by the total.
inline std::vector<Index> subdomainStartsOf(
  const Subdomains& subdomains, const std::vector<PointSource>& sources)
{
  const Index count = sourceStartsOf(sources).back();
  return tabulated(
    subdomains.size() + 1, [&](int local) { return count * local / subdomains.size(); });
}

/// Uploads one array of all sources, converted to `type`. Each point has one T.
template <class T>
PerSubdomain<T> upload(const Subdomains& subdomains, const std::vector<PointSource>& sources,
  std::vector<ArrayView> arrays, ScalarType type, double progress)
{
  const Index width = bytesOf<T> / sizeOf(type);
  for (std::size_t index = 0; index < sources.size(); ++index)
  {
    arrays[index].size = sources[index].count() * width;
  }
  const std::vector<Index> subdomainStarts = subdomainStartsOf(subdomains, sources);
  PerSubdomain<T> buffers(subdomains.size());
  subdomains.team().forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const Index count = subdomainStarts[local + 1] - subdomainStarts[local];
      buffers[local] = partition.allocate<T>(count);
      partition.upload(partition.address(buffers[local]), count * bytesOf<T>,
        segmentsOf(arrays, subdomainStarts[local] * width, count * width, type),
        progress / subdomains.size());
    });
  return buffers;
}

/// A byte for each point. `flags` is empty, or has an optional array for each source. Returns no
/// buffers if no rank has an array. All ranks call this.
inline PerSubdomain<std::uint8_t> uploadFlags(const Subdomains& subdomains,
  const std::vector<PointSource>& sources, std::vector<ArrayView> flags)
{
  if (subdomains.ranks().all(
        std::none_of(flags.begin(), flags.end(), [](const ArrayView& own) { return own.data; })))
  {
    return {};
  }
  flags.resize(sources.size());
  return upload<std::uint8_t>(subdomains, sources, flags, ScalarType::UInt8, 0);
}

} // namespace halvix::smoothing
