// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Output.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Smoothing/Upload.h"

namespace halvix::smoothing
{
namespace
{

Array allocated(ScalarType type, Index size)
{
  Array array{ nullptr, type, size };
  allocateArrays({ &array });
  return array;
}

Array converted(const ArrayView& given, ScalarType type, Progress& progress)
{
  const HostView values(given);
  Array array = allocated(type, values.size);
  parallelFor(values.size, lightGrain,
    [&](Index begin, Index end)
    {
      progress.advance();
      convert(values.slice(begin, end - begin), type, array.as<std::byte>() + begin * sizeOf(type));
    });
  return array;
}

/// Moves `end` towards `start` until it is at most `limit` away, even after rounding.
template <class Real>
Triple<Real> clampDisplacement(const Triple<Real>& start, const Triple<Real>& end, double limit)
{
  const Vector displacement = vectorOf(end) - vectorOf(start);
  if (squaredLength(displacement) <= limit * limit)
  {
    return end;
  }
  constexpr double justShort = 1 - 8 * std::numeric_limits<double>::epsilon();
  const double fraction =
    justShort * limit / std::hypot(displacement.x, displacement.y, displacement.z);
  const auto moved = [](Real from, double by)
  {
    const auto to = static_cast<Real>(from + by);
    return std::abs(static_cast<double>(to) - from) > std::abs(by) ? std::nextafter(to, from) : to;
  };
  return { moved(start.x, fraction * displacement.x), moved(start.y, fraction * displacement.y),
    moved(start.z, fraction * displacement.z) };
}

template <class Real>
void compareRange(
  const HostView& input, double limit, const SmoothedPoints& smoothed, Index begin, Index end)
{
  std::vector<Triple<Real>> starts(end - begin);
  convert(input.slice(3 * begin, 3 * (end - begin)), scalarTypeOf<Real>(), starts.data());
  auto* const points = smoothed.positions.as<Triple<Real>>();
  auto* const displacements = smoothed.displacements.as<Triple<Real>>();
  for (Index index = begin; index < end; ++index)
  {
    const Triple<Real>& start = starts[index - begin];
    Triple<Real>& point = points[index];
    const bool tookPart = isFinite(start);
    if (!tookPart)
    {
      point = start;
    }
    else if (limit > 0)
    {
      point = clampDisplacement(start, point, limit);
    }
    if (displacements)
    {
      displacements[index] = tookPart
        ? Triple<Real>{ point.x - start.x, point.y - start.y, point.z - start.z }
        : Triple<Real>{};
    }
  }
}

} // namespace

template <class Real>
std::vector<SmoothedPoints> download(const Subdomains& subdomains,
  PerSubdomain<Triple<Real>> points, const std::vector<PointSource>& sources, bool isFinal)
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

  std::vector<SmoothedPoints> smoothed(sources.size());
  Index first = 0;
  for (std::size_t index = 0; index < sources.size(); ++index)
  {
    const ArrayView& input = sources[index].positions;
    const Array own = all.slice(std::exchange(first, first + input.size), input.size);
    const ScalarType type = floatingTypeFor(input.type);
    smoothed[index].positions =
      type == all.type ? own : converted(own, type, subdomains.team().progress());
  }
  return smoothed;
}

std::vector<SmoothedPoints> copyInput(const std::vector<PointSource>& sources, Progress& progress)
{
  std::vector<SmoothedPoints> copies;
  for (const PointSource& source : sources)
  {
    copies.emplace_back().positions =
      converted(source.positions, floatingTypeFor(source.positions.type), progress);
  }
  return copies;
}

void compareWithInput(const PointSource& source, const SmoothingParameters& parameters,
  SmoothedPoints& smoothed, Progress& progress)
{
  if (parameters.generateDisplacements)
  {
    smoothed.displacements = allocated(smoothed.positions.type, smoothed.positions.size);
  }
  const HostView input(source.positions);
  parallelFor(source.count(), 4 * KiB,
    [&](Index begin, Index end)
    {
      progress.advance();
      withReal(smoothed.positions.type,
        [&](auto zero) {
          compareRange<decltype(zero)>(input, parameters.maximumDisplacement, smoothed, begin, end);
        });
    });
}

template std::vector<SmoothedPoints> download(
  const Subdomains&, PerSubdomain<Triple<float>>, const std::vector<PointSource>&, bool);
template std::vector<SmoothedPoints> download(
  const Subdomains&, PerSubdomain<Triple<double>>, const std::vector<PointSource>&, bool);

} // namespace halvix::smoothing
