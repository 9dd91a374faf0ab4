// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/Progress.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/NoData.h"

#include <algorithm>
#include <array>

// Carries a dataset's arrays over to new points and cells, on the host. The cost scales with the
// size of the result, so these arrays are never uploaded to a GPU.

namespace halvix
{

/// Point p lies the fraction weights[p] of the way from input point keys[p] / 4 to the one
/// strides[keys[p] % 4] further on. Given `ends`, those points are ends[2 p] and ends[2 p + 1].
struct EdgePoints
{
  const Index* keys;
  const double* weights;
  std::array<Index, 4> strides;
  const std::int32_t* ends = nullptr;

  [[nodiscard]] Index from(Index point) const { return ends ? ends[2 * point] : keys[point] >> 2; }
  [[nodiscard]] Index to(Index point) const
  {
    return ends ? ends[2 * point + 1] : from(point) + strides[keys[point] & 3];
  }
  [[nodiscard]] Index nearerEnd(Index point) const
  {
    return weights[point] >= 0.5 ? to(point) : from(point);
  }
};

/// Exact at both ends. Integers are rounded.
template <class T>
T interpolate(T from, T to, double weight)
{
  if constexpr (std::is_floating_point_v<T>)
  {
    const bool atAnEnd = weight == 0 || weight == 1 || from == to;
    return atAnEnd ? (weight == 1 ? to : from) : static_cast<T>(from * (1 - weight) + to * weight);
  }
  else
  {
    // Stepping up from the lower end in unsigned arithmetic is right for any 64-bit values too.
    const auto low = static_cast<std::uint64_t>(+std::min(from, to));
    const std::uint64_t span = static_cast<std::uint64_t>(+std::max(from, to)) - low;
    const double step = static_cast<double>(span) * (from < to ? weight : 1 - weight) + 0.5;
    const std::uint64_t rounded =
      low + (step < static_cast<double>(span) ? static_cast<std::uint64_t>(step) : span);
    return static_cast<T>(rounded);
  }
}

/// Interpolates without blending in samples that have no data. If `valid` is 0 at one end of an
/// edge, the other end's value is used. If either end is the marker, so is the result.
struct EdgeInterpolator
{
  EdgePoints edges;
  ArrayView valid;
  Marker marker;

  template <class T>
  T operator()(Index point, T near, T far) const
  {
    double weight = edges.weights[point];
    const auto preferEnd = [&](bool takesNear, bool takesFar) {
      weight = takesNear ? 0 : takesFar ? 1 : weight;
    };
    if (valid)
    {
      preferEnd(valid.at(edges.to(point)) == 0, valid.at(edges.from(point)) == 0);
    }
    if (weight > 0 && weight < 1)
    {
      preferEnd(
        marker.matches(static_cast<double>(near)), marker.matches(static_cast<double>(far)));
    }
    return interpolate(near, far, weight);
  }
};

/// Makes `count` tuples of `width` values, each of which is `valueAt(tuple, component)`. That reads
/// the input in whatever layout it has.
template <class ValueAt>
HostArray gatherTuples(Index count, int width, Progress& progress, const ValueAt& valueAt)
{
  using T = decltype(valueAt(Index{}, 0));
  HostArray values = hostArrayOf(scalarTypeOf<T>(), count * width);
  // The grain is small because reading each tuple is likely a cache miss.
  parallelFor(count, 8 * KiB,
    [&, out = values.as<T>()](Index begin, Index end)
    {
      progress.advance();
      for (Index tuple = begin; tuple < end; ++tuple)
      {
        for (int component = 0; component < width; ++component)
        {
          out[tuple * width + component] = valueAt(tuple, component);
        }
      }
    });
  return values;
}

} // namespace halvix
