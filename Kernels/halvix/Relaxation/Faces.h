// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Metric.h"
#include "halvix/Relaxation/Tile.h"

namespace halvix::relaxation
{

/// A tile's finite volumes. These kernels are launched over its padded box.
struct TileMetric
{
  Tile tile;
  Extent whole;
  MetricView metric;

  /// A sample of a halo, which may lie across a period, within the whole extent.
  [[nodiscard]] HALVIX_PORTABLE Place wrapped(Place place) const
  {
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      place[axis] += place[axis] < 0      ? whole.size[axis]
        : place[axis] >= whole.size[axis] ? -whole.size[axis]
                                          : 0;
    }
    return place;
  }
};

/// Turns a source for each unit of volume into one for each sample.
struct WeighByVolume : TileMetric
{
  void* source;
  bool inDouble;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    storeReal(source, inDouble, at,
      Reals{ source, inDouble }[at] * metric.volumeOf(wrapped(tile.padded.placeOf(at))));
  }
};

/// The conductance from each sample to the next along each axis, which is 0 unless both are inside.
struct WriteConductances : TileMetric
{
  const std::uint8_t* states;
  Reals resistivities;
  double leastResistivity;

  /// Those along each axis in turn.
  void* faces;
  bool inDouble;

  /// Stores resistances, for multigrid. Otherwise a minus sign along the first axis marks a sample
  /// that is not solved, which spares Jacobi the states.
  bool inverts;

  HALVIX_PORTABLE void operator()(Index at) const
  {
    const Place place = tile.padded.placeOf(at);
    const Place inWhole = wrapped(place);
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      const Index next = at + tile.stride(axis);
      double conductance = 0;
      if (place[axis] + 1 < tile.padded.end(axis) && states[at] != state::outside &&
        states[next] != state::outside)
      {
        conductance = metric.weightOf(inWhole, 2 * axis + 1, inWhole) *
          (resistivities ? 2 * leastResistivity / (resistivities[at] + resistivities[next]) : 1);
      }
      if (axis < tile.dimensions)
      {
        const bool isMarked = axis == 0 && (states[at] & state::links) == 0;
        storeReal(faces, inDouble, axis * tile.padded.samples() + at,
          inverts ? 1 / conductance : (isMarked ? -conductance : conductance));
      }
    }
  }
};

} // namespace halvix::relaxation
