// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Grid/Lattice.h"
#include "halvix/Particles/ParticlesToGrid.h"
#include "halvix/Particles/Spline.h"
#include "halvix/Particles/SubdomainView.h"
#include "halvix/Primitives/PartitionPoint.h"

namespace halvix::particles
{

/// The number of values that one pass over a sample's neighbours sums.
constexpr int channelsPerPass = 4;

/// Four values that one load fetches.
template <class Real>
struct alignas(4 * sizeof(Real)) Quad
{
  Real values[4];
};

template <class Real>
struct CellKeys
{
  Positions<Real> positions;
  Lattice lattice;
  Component radii;
  Slot* keys;

  HALVIX_PORTABLE void operator()(Index slot) const
  {
    const Triple<Real> point = positions.at(slot);
    int number = 0;
    while (number + 1 < lattice.listCount && radii.at(slot) <= lattice.lists[number + 1].radius)
    {
      ++number;
    }
    const CellList& list = lattice.lists[number];
    keys[slot] = static_cast<Slot>(list.firstCell +
      list.cells.numberOf(
        { list.cellOf(0, point[0]), list.cellOf(1, point[1]), list.cellOf(2, point[2]) }));
  }
};

/// Gathers, in sorted order, what turns a squared distance in the lattice's radius into one in the
/// particle's own.
template <class Real>
struct GatherNarrowings
{
  Component radii;
  double radius;
  const Slot* order;
  Real* narrowings;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const double ratio = radius / radii.at(order[index]);
    narrowings[index] = static_cast<Real>(ratio * ratio);
  }
};

/// Finds the index of each cell's first sorted particle. An extra last entry holds the count.
struct FindCellStarts
{
  const Slot* keys;
  Slot count;
  Slot* starts;

  HALVIX_PORTABLE void operator()(Index cell) const
  {
    starts[cell] = partitionPoint(count, [&](Slot at) { return keys[at] < cell; });
  }
};

/// The largest mass and value are scaled to these powers of two, so sums of products fit a float.
constexpr int scaledMassExponent = 40;
constexpr int scaledValueExponent = 60;

/// A number that each particle contributes to the sums. It is 0 for a value that is not valid.
struct Summand
{
  Component values;

  /// An optional mask, whose zeros mark values that are not valid.
  Component valid;

  double scale;

  /// Used in place of `values` if there is no array.
  double constant;

  /// If true, at() gives 1 in place of a valid value.
  bool counts = false;

  [[nodiscard]] HALVIX_PORTABLE double at(Index slot) const
  {
    const double value = values.first ? values.at(slot) : constant;
    const bool isValid = std::isfinite(value) && (!valid.first || valid.at(slot) != 0);
    return !isValid ? 0 : counts ? 1 : value * scale;
  }
};

/// Gathers four summands in sorted order.
template <class Real>
struct MakeQuads
{
  std::array<Summand, 4> summands;
  const Slot* order;
  Quad<Real>* quads;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    Quad<Real> quad{};
    HALVIX_UNROLL
    for (int lane = 0; lane < 4; ++lane)
    {
      quad.values[lane] = static_cast<Real>(summands[lane].at(order[index]));
    }
    quads[index] = quad;
  }
};

/// Replaces each cell's particles by one, at their centre of mass, with their total mass and their
/// mass-weighted mean values.
template <class Real>
struct MergeCells
{
  const Slot* cellStarts;
  const Quad<Real>* bodies;

  /// The values to merge, or null to merge the positions and masses in `bodies`.
  const Quad<Real>* values;

  Quad<Real>* merged;

  HALVIX_PORTABLE void operator()(Index cell) const
  {
    const Quad<Real>* const quads = values ? values : bodies;
    double mass = 0;
    double sums[4] = {};
    for (Slot particle = cellStarts[cell]; particle < cellStarts[cell + 1]; ++particle)
    {
      const double weight = bodies[particle].values[3];
      mass += weight;
      HALVIX_UNROLL
      for (int lane = 0; lane < 4; ++lane)
      {
        sums[lane] += weight * quads[particle].values[lane];
      }
    }
    Quad<Real> quad{};
    HALVIX_UNROLL
    for (int lane = 0; lane < 4; ++lane)
    {
      quad.values[lane] = static_cast<Real>(mass > 0 ? sums[lane] / mass : 0);
    }
    quad.values[3] = values ? quad.values[3] : static_cast<Real>(mass);
    merged[cell] = quad;
  }
};

/// One component of an output, from the first sample of a launch on.
struct Channel
{
  /// Null if there is no output to write.
  void* first;

  int stride;
  bool isDouble;

  /// Undoes the summand's scale.
  double unscale = 1;

  /// Whether the next lane sums the weights of the valid values, which is then the divisor.
  bool hasOwnWeight = false;

  HALVIX_PORTABLE void store(Index sample, double value) const
  {
    if (first && isDouble)
    {
      static_cast<double*>(first)[sample * stride] = value;
    }
    else if (first)
    {
      static_cast<float*>(first)[sample * stride] = static_cast<float>(value);
    }
  }
};

/// The weighted values, and then the weights.
using SampleSums = std::array<double, channelsPerPass + 1>;

/// A sample's sums. Terms are added in Real, and flushed to double before rounding errors grow.
template <class Real>
class Sums
{
public:
  HALVIX_PORTABLE void add(Real weight, const Quad<Real>& quad)
  {
    recent_[channelsPerPass] += weight;
    HALVIX_UNROLL
    for (int lane = 0; lane < channelsPerPass; ++lane)
    {
      recent_[lane] += weight * quad.values[lane];
    }
    if (++terms_ % 64 == 0)
    {
      HALVIX_UNROLL
      for (int lane = 0; lane <= channelsPerPass; ++lane)
      {
        earlier_[lane] += recent_[lane];
        recent_[lane] = 0;
      }
    }
  }

  [[nodiscard]] HALVIX_PORTABLE SampleSums total() const
  {
    SampleSums all{};
    HALVIX_UNROLL
    for (int lane = 0; lane <= channelsPerPass; ++lane)
    {
      all[lane] = earlier_[lane] + recent_[lane];
    }
    return all;
  }

private:
  Real recent_[channelsPerPass + 1] = {};
  double earlier_[channelsPerPass + 1] = {};
  Slot terms_ = 0;
};

/// Each sample gathers from the rows of cells within the search radius, in cell order. This needs
/// no atomics, and gives the same bits however the grid is cut. The host has its own loop.
template <class Real>
struct SumSamples
{
  Lattice lattice;
  Extent samples;
  Index firstSample;
  const Slot* cellStarts;

  /// Null if the particles have one radius.
  const Real* narrowings;

  /// `bodies` holds positions and masses. `values` holds this pass's values, and may be null.
  const Quad<Real>* bodies;
  const Quad<Real>* values;

  std::array<Channel, channelsPerPass> averages;

  /// Only the first pass writes these two outputs.
  Channel density;
  std::int8_t* reached;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Vector upright = lattice.sample(samples.placeOf(firstSample + index));
    const Vector centre = lattice.tilted(upright);
    // The centre is split in two, so that differences in Real stay accurate far from the origin.
    const Triple<Real> coarse = rounded<Real>(centre);
    const Triple<Real> fine = rounded<Real>(centre - vectorOf(coarse));
    const Triple<Real> perRadius = rounded<Real>(vectorOf(lattice.perRadius));
    Sums<Real> sums;
    const auto addRow = [&](Slot first, Slot end, auto narrows)
    {
      for (Slot particle = first; particle < end; ++particle)
      {
        const Quad<Real> body = bodies[particle];
        const auto apart = [&](int axis)
        { return (body.values[axis] - coarse[axis] - fine[axis]) * perRadius[axis]; };
        Real squared = apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2);
        if (decltype(narrows)::value)
        {
          squared *= narrowings[particle];
        }
        if (squared < 1)
        {
          sums.add(body.values[3] * spline(squared), values ? values[particle] : Quad<Real>{});
        }
      }
    };
    for (int list = 0; list < lattice.listCount; ++list)
    {
      lattice.lists[list].forEachRowNear(upright, upright, cellStarts,
        [&](Slot first, Slot end) {
          narrowings ? addRow(first, end, std::true_type()) : addRow(first, end, std::false_type());
        });
    }
    store(index, sums.total());
  }

  HALVIX_PORTABLE void store(Index index, const SampleSums& sums) const
  {
    const double weight = sums[channelsPerPass];
    density.store(index, weight * density.unscale * lattice.normalisation);
    if (reached)
    {
      reached[index] = weight != 0 ? 1 : 0;
    }
    HALVIX_UNROLL
    for (int lane = 0; lane < channelsPerPass; ++lane)
    {
      const Channel& average = averages[lane];
      const double ownWeight = average.hasOwnWeight ? sums[lane + 1] : weight;
      const double mean = ownWeight != 0 ? sums[lane] / ownWeight : double{ NAN };
      average.store(index, weight != 0 ? mean * average.unscale : 0);
    }
  }
};

} // namespace halvix::particles
