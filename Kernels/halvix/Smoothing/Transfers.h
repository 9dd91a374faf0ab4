// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Device/DownloadQueue.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Primitives/Vector.h"
#include "halvix/Smoothing/PointSmoother.h"

/// Moves points to and from the subdomains. A rank's sources are concatenated, and divided evenly.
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
  ArrayView PointSource::*array, ScalarType type, double progress)
{
  const Index width = bytesOf<T> / sizeOf(type);
  std::vector<ArrayView> arrays;
  for (const PointSource& source : sources)
  {
    arrays.push_back(source.*array);
    arrays.back().size = source.count() * width;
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

/// Returns no buffers if no rank has a `pinned` array. All ranks call this.
inline PerSubdomain<std::uint8_t> uploadPins(
  const Subdomains& subdomains, const std::vector<PointSource>& sources)
{
  if (subdomains.ranks().all(std::none_of(sources.begin(), sources.end(),
        [](const PointSource& source) { return source.pinned.data; })))
  {
    return {};
  }
  return upload<std::uint8_t>(subdomains, sources, &PointSource::pinned, ScalarType::UInt8, 0);
}

/// Unless `isFinal` is set, the points go to host memory, for the steps that follow there.
template <class Real>
Array download(const Subdomains& subdomains, PerSubdomain<Triple<Real>> points,
  const std::vector<PointSource>& sources, bool isFinal)
{
  const std::vector<Index> subdomainStarts = subdomainStartsOf(subdomains, sources);
  Array all{ nullptr, scalarTypeOf<Real>(), 3 * subdomainStarts.back() };
  subdomains.team().allocateOutput({ &all }, isFinal);
  subdomains.team().forEach(
    [&](Partition& partition)
    {
      const Buffer<Triple<Real>>& own = points[partition.index()];
      DownloadQueue downloads(partition);
      downloads.add(
        all.slice(3 * subdomainStarts[partition.index()], 3 * own.size()), partition.share(own));
      downloads.send();
      downloads.finish();
    });
  return all;
}

} // namespace halvix::smoothing
