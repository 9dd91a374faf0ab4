// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Upload.h"

namespace halvix::smoothing
{
namespace
{

/// Uploads one array of all sources, concatenated and divided evenly among the subdomains.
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

} // namespace

std::vector<Index> sourceStartsOf(const std::vector<PointSource>& sources)
{
  std::vector<Index> starts{ 0 };
  for (const PointSource& source : sources)
  {
    starts.push_back(starts.back() + source.count());
  }
  return starts;
}

std::vector<Index> subdomainStartsOf(
  const Subdomains& subdomains, const std::vector<PointSource>& sources)
{
  const Index count = sourceStartsOf(sources).back();
  std::vector<Index> subdomainStarts;
  for (int local = 0; local <= subdomains.size(); ++local)
  {
    subdomainStarts.push_back(count * local / subdomains.size());
  }
  return subdomainStarts;
}

template <class Real>
PerSubdomain<Triple<Real>> uploadPoints(
  const Subdomains& subdomains, const std::vector<PointSource>& sources, double progress)
{
  return upload<Triple<Real>>(
    subdomains, sources, &PointSource::positions, scalarTypeOf<Real>(), progress);
}

PerSubdomain<std::uint8_t> uploadPins(
  const Subdomains& subdomains, const std::vector<PointSource>& sources)
{
  if (subdomains.ranks().all(std::none_of(sources.begin(), sources.end(),
        [](const PointSource& source) { return source.pinned.data; })))
  {
    return {};
  }
  return upload<std::uint8_t>(subdomains, sources, &PointSource::pinned, ScalarType::UInt8, 0);
}

template PerSubdomain<Triple<float>> uploadPoints(
  const Subdomains&, const std::vector<PointSource>&, double);
template PerSubdomain<Triple<double>> uploadPoints(
  const Subdomains&, const std::vector<PointSource>&, double);

} // namespace halvix::smoothing
