// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/ParticlesToGrid.h"
#include "halvix/Particles/SubdomainView.h"

namespace halvix::particles
{

/// The whole grid, and the cell list's geometry. It is the same on all ranks, so that a sample's
/// terms are summed in the same order however the grid is cut.
struct Lattice
{
  Extent whole;
  Point origin{};
  Point spacing{ 1, 1, 1 };
  double radius = 0;

  /// One over the radius, or 0 on a flat axis, so that distances ignore that axis.
  Point perRadius{};

  /// The factor that makes the smoothing kernel integrate to 1.
  double normalisation = 1;

  /// A little more than the radius, to cover rounding.
  double searchRadius = 0;

  Point cellOrigin{};
  Point perCell{};

  /// An estimate of the number of particles within the radius of a sample.
  double neighbours = 0;

  /// Whether the cells are so small that each cell's particles are merged into one.
  bool mergesCells = false;

  /// Whether the particles are coplanar but GridParameters::mayBeFlat forced a 3D grid.
  bool isThickened = false;

  [[nodiscard]] HALVIX_PORTABLE double sample(int axis, Index place) const
  {
    return origin[axis] + static_cast<double>(place) * spacing[axis];
  }

  /// The index of the cell that holds a coordinate, clamped to `cells`.
  [[nodiscard]] HALVIX_PORTABLE int cellOf(int axis, double coordinate, const Extent& cells) const
  {
    const double cell = (coordinate - cellOrigin[axis]) * perCell[axis];
    return static_cast<int>(std::min(std::max(static_cast<double>(cells.first[axis]), cell),
      static_cast<double>(cells.end(axis) - 1)));
  }

  /// The bounding box of `samples`, which is infinite on a flat axis.
  [[nodiscard]] Box boundsOf(const Extent& samples) const;

  /// The cells within the search radius of `samples`.
  [[nodiscard]] Extent cellsFor(const Extent& samples) const;
};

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
  Extent cells;
  Slot* keys;

  HALVIX_PORTABLE void operator()(Index slot) const
  {
    const Triple<Real> point = positions.at(slot);
    keys[slot] = static_cast<Slot>(cells.numberOf({ lattice.cellOf(0, point[0], cells),
      lattice.cellOf(1, point[1], cells), lattice.cellOf(2, point[2], cells) }));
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
    Slot low = 0;
    for (Slot high = count; low < high;)
    {
      const Slot middle = low + (high - low) / 2;
      const bool isBefore = keys[middle] < cell;
      low = isBefore ? middle + 1 : low;
      high = isBefore ? high : middle;
    }
    starts[cell] = low;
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

/// The cubic spline, given a squared distance below 1 in units of the radius. It is 1 at 0.
template <class Real>
HALVIX_PORTABLE Real spline(Real squared)
{
  const Real distance = std::sqrt(squared);
  const Real rest = 1 - distance;
  return distance < Real(0.5) ? 1 - 6 * squared * rest : 2 * rest * rest * rest;
}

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

  [[nodiscard]] HALVIX_PORTABLE double weight() const { return of(channelsPerPass); }
  [[nodiscard]] HALVIX_PORTABLE double of(int lane) const { return earlier_[lane] + recent_[lane]; }

private:
  Real recent_[channelsPerPass + 1] = {};
  double earlier_[channelsPerPass + 1] = {};
  Slot terms_ = 0;
};

/// Each sample gathers from the rows of cells within the search radius, in cell order. This needs
/// no atomics, and gives the same bits however the grid is cut.
template <class Real>
struct SumSamples
{
  Lattice lattice;
  Extent samples;
  Index firstSample;
  Extent cells;
  const Slot* cellStarts;

  /// `bodies` holds positions and masses. `values` holds this pass's values, and may be null.
  const Quad<Real>* bodies;
  const Quad<Real>* values;

  std::array<Channel, channelsPerPass> averages;

  /// Only the first pass writes these two outputs.
  Channel density;
  std::int8_t* reached;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Place place = samples.placeOf(firstSample + index);
    const Point centre{ lattice.sample(0, place[0]), lattice.sample(1, place[1]),
      lattice.sample(2, place[2]) };
    // The centre is split in two, so that differences in Real stay accurate far from the origin.
    Triple<Real> coarse{};
    Triple<Real> fine{};
    Triple<Real> perRadius{};
    std::array<int, 3> first{};
    std::array<int, 3> last{};
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      coarse[axis] = static_cast<Real>(centre[axis]);
      fine[axis] = static_cast<Real>(centre[axis] - coarse[axis]);
      perRadius[axis] = static_cast<Real>(lattice.perRadius[axis]);
      first[axis] = lattice.cellOf(axis, centre[axis] - lattice.searchRadius, cells);
      last[axis] = lattice.cellOf(axis, centre[axis] + lattice.searchRadius, cells);
    }

    Sums<Real> sums;
    for (int layer = first[2]; layer <= last[2]; ++layer)
    {
      for (int row = first[1]; row <= last[1]; ++row)
      {
        const Slot* const starts = cellStarts + cells.numberOf({ first[0], row, layer });
        const Slot end = starts[last[0] - first[0] + 1];
        for (Slot particle = starts[0]; particle < end; ++particle)
        {
          const Quad<Real> body = bodies[particle];
          const auto apart = [&](int axis)
          { return (body.values[axis] - coarse[axis] - fine[axis]) * perRadius[axis]; };
          const Real squared = apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2);
          if (squared < 1)
          {
            sums.add(body.values[3] * spline(squared), values ? values[particle] : Quad<Real>{});
          }
        }
      }
    }
    store(index, sums);
  }

  HALVIX_PORTABLE void store(Index index, const Sums<Real>& sums) const
  {
    const double weight = sums.weight();
    density.store(index, weight * density.unscale * lattice.normalisation);
    if (reached)
    {
      reached[index] = weight != 0 ? 1 : 0;
    }
    HALVIX_UNROLL
    for (int lane = 0; lane < channelsPerPass; ++lane)
    {
      const Channel& average = averages[lane];
      const double ownWeight = average.hasOwnWeight ? sums.of(lane + 1) : weight;
      const double mean = ownWeight != 0 ? sums.of(lane) / ownWeight : double{ NAN };
      average.store(index, weight != 0 ? mean * average.unscale : 0);
    }
  }
};

} // namespace halvix::particles
