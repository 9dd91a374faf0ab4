// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Steps.h"

#include "halvix/Device/Parallel.h"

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
void compareRange(const HostView& input, const Comparison& comparison,
  const SmoothedPoints& smoothed, Index begin, Index end)
{
  const double limit = comparison.maximumDisplacement;
  std::vector<Triple<Real>> starts(end - begin);
  convert(input.slice(3 * begin, 3 * (end - begin)), scalarTypeOf<Real>(), starts.data());
  auto* const points = smoothed.positions.as<Triple<Real>>();
  auto* const displacements = smoothed.displacements.as<Triple<Real>>();
  for (Index index = begin; index < end; ++index)
  {
    const Triple<Real>& start = starts[index - begin];
    Triple<Real>& point = points[index];
    const bool tookPart = isFinite(start) && !(comparison.restoresNan && std::isnan(point.x));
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

std::vector<SmoothedPoints> splitBySource(
  const Array& positions, const std::vector<PointSource>& sources, Progress& progress)
{
  std::vector<SmoothedPoints> smoothed;
  Index first = 0;
  for (const auto& [input, pinned] : sources)
  {
    const Array own = positions.slice(std::exchange(first, first + input.size), input.size);
    const ScalarType type = floatingTypeFor(input.type);
    smoothed.emplace_back().positions = type == own.type ? own : converted(own, type, progress);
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

void compareWithInput(const std::vector<PointSource>& sources, const Comparison& comparison,
  std::vector<SmoothedPoints>& smoothed, Progress& progress)
{
  for (std::size_t index = 0; index < sources.size(); ++index)
  {
    SmoothedPoints& own = smoothed[index];
    if (comparison.generateDisplacements)
    {
      own.displacements = allocated(own.positions.type, own.positions.size);
    }
    const HostView input(sources[index].positions);
    const auto compare =
      own.positions.type == ScalarType::Float32 ? compareRange<float> : compareRange<double>;
    parallelFor(sources[index].count(), 4 * KiB,
      [&](Index begin, Index end)
      {
        progress.advance();
        compare(input, comparison, own, begin, end);
      });
  }
}

} // namespace halvix::smoothing
