// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/Components.h"
#include "halvix/Spatial/PeriodicCell.h"
#include "halvix/Spatial/SiteTree.h"

namespace halvix::particles
{

/// Adds items to their labels' totals. Each backend has its own loop, which merges many items of
/// one label before it makes an atomic operation. A Counter has `labelOf(item)`, `totalsOf(item,
/// label)` and the atomic `addTo(label, totals)`. Its Totals start as `{}`, and it can
/// `merge(totals, other)`.
template <class Counter>
struct SumByLabel
{
  Counter counter;
};

template <class Position>
HALVIX_PORTABLE bool isBefore(const Position& one, const Position& other)
{
  return one.x != other.x ? one.x < other.x : one.y != other.y ? one.y < other.y : one.z < other.z;
}

/// What orders the clusters. The size is negated in all parts of a cluster but its first.
template <class Real>
struct ClusterKey
{
  Index size;
  Triple<Real> least;
  Local label;
};

struct ByFallingSize
{
  template <class Real>
  HALVIX_PORTABLE bool operator()(const ClusterKey<Real>& one, const ClusterKey<Real>& other) const
  {
    return one.size != other.size ? one.size > other.size : isBefore(one.least, other.least);
  }
};

/// Counts sites into keys that start as zeros. Until FinishKeys, a key's `label` is 1 + its least
/// site.
template <class Real>
struct CountMembers
{
  struct Totals
  {
    Index size = 0;
    Local least = 0;
  };

  const spatial::Site<Real>* sites;
  const Local* labels;
  ClusterKey<Real>* keys;

  [[nodiscard]] HALVIX_PORTABLE Local labelOf(Index site) const { return labels[site]; }
  [[nodiscard]] HALVIX_PORTABLE Totals totalsOf(Index site, Local /*label*/) const
  {
    return { sites[site].tag, static_cast<Local>(site + 1) };
  }

  [[nodiscard]] HALVIX_PORTABLE bool isLess(Local one, Local other) const
  {
    return one > 0 && (other == 0 || isBefore(sites[one - 1], sites[other - 1]));
  }

  HALVIX_PORTABLE void merge(Totals& totals, const Totals& other) const
  {
    totals = { totals.size + other.size,
      isLess(other.least, totals.least) ? other.least : totals.least };
  }

  HALVIX_PORTABLE void addTo(Local label, const Totals& totals) const
  {
    atomic::add(&keys[label].size, totals.size);
    for (Local seen = atomic::load(&keys[label].label); isLess(totals.least, seen);)
    {
      const Local found = atomic::compareAndSwap(&keys[label].label, seen, totals.least);
      seen = found == seen ? totals.least : found;
    }
  }
};

template <class Real>
struct FinishKeys
{
  const spatial::Site<Real>* sites;
  ClusterKey<Real>* keys;

  HALVIX_PORTABLE void operator()(Index label) const
  {
    constexpr Real none = std::numeric_limits<Real>::infinity();
    ClusterKey<Real>& key = keys[label];
    key.least = key.label > 0 ? sites[key.label - 1].position() : Triple<Real>{ none, none, none };
    key.label = static_cast<Local>(label);
  }
};

/// What the sums of a cluster need to know beforehand.
struct Spread
{
  static constexpr int slices = 32;

  /// A cluster that spans nine tenths of the period leaves so many empty slices. With fewer, it is
  /// taken to wind round the cell.
  static constexpr int leastGap = 2;

  /// For each periodic axis, a bit for each slice of the cell in which the cluster has a particle.
  /// FindCuts replaces that by the slice in which the cluster begins.
  std::array<std::uint32_t, 3> occupied{};

  /// The biased exponent of the largest mass, plus 1, or 0 if there is no mass.
  std::int32_t heaviest = 0;

  HALVIX_PORTABLE void merge(const Spread& other)
  {
    occupied = { occupied[0] | other.occupied[0], occupied[1] | other.occupied[1],
      occupied[2] | other.occupied[2] };
    heaviest = std::max(heaviest, other.heaviest);
  }
};

/// The mass, and the moments about the least point, in fixed point.
struct Moments
{
  std::array<Index, 4> sums{};

  HALVIX_PORTABLE void merge(const Moments& other)
  {
    sums = { sums[0] + other.sums[0], sums[1] + other.sums[1], sums[2] + other.sums[2],
      sums[3] + other.sums[3] };
  }
};

/// The cell and the units in which the clusters are summed.
struct ClusterFrame
{
  Periods periods;
  Shear shear;
  Point slicesPerLength;
  double linkingLength;

  /// The longest side of all particles' bounds, and twice the sum of the periodic edges.
  double span;
  double shifts;

  [[nodiscard]] HALVIX_PORTABLE Triple<int> slicesOf(const Vector& point) const
  {
    const Vector upright = shear.isTilted ? shear.upright(point) : point;
    const auto slice = [&](int axis)
    {
      return static_cast<int>(
        std::min(std::max((upright[axis] - shear.origin[axis]) * slicesPerLength[axis], 0.0),
          Spread::slices - 1.0));
    };
    return { slice(0), slice(1), slice(2) };
  }

  /// The image of a point that makes its cluster one piece.
  [[nodiscard]] HALVIX_PORTABLE Vector unwrapped(const Vector& point, const Spread& cuts) const
  {
    const Triple<int> slices = periods.any() ? slicesOf(point) : Triple<int>{};
    const auto isBeforeCut = [&](int axis)
    { return slices[axis] < static_cast<int>(cuts.occupied[axis]); };
    return point + periods.shiftBy(isBeforeCut(0), isBeforeCut(1), isBeforeCut(2));
  }

  [[nodiscard]] HALVIX_PORTABLE Vector wrapped(const Vector& point) const
  {
    const Vector upright = shear.isTilted ? shear.upright(point) : point;
    const auto steps = [&](int axis)
    {
      return periods.lengths[axis] > 0
        ? -std::floor((upright[axis] - shear.origin[axis]) / periods.lengths[axis])
        : 0;
    };
    return point + periods.shiftBy(steps(0), steps(1), steps(2));
  }

  /// No coordinate of a cluster is further from its least point's.
  [[nodiscard]] HALVIX_PORTABLE double extentOf(Index size) const
  {
    return std::min(static_cast<double>(size) * linkingLength, span + linkingLength) + shifts;
  }

  /// The exponent of the fixed point's unit of mass.
  [[nodiscard]] HALVIX_PORTABLE static int unitOf(Index size, const Spread& spread)
  {
    return (spread.heaviest > 0 ? spread.heaviest - 1023 : 1) + highestBit(size) + 1 - 62;
  }
};

/// A subdomain's sites or, where they have masses, its points.
template <class Real>
struct Members
{
  const spatial::Site<Real>* sites;
  const Local* labels;
  const Local* siteOfPoint;
  const double* masses;
  ClusterFrame frame;

  [[nodiscard]] HALVIX_PORTABLE Index siteOf(Index item) const
  {
    return masses ? siteOfPoint[item] : item;
  }
  [[nodiscard]] HALVIX_PORTABLE Local labelOf(Index item) const
  {
    return siteOf(item) == spatial::noSite ? noComponent : labels[siteOf(item)];
  }
  [[nodiscard]] HALVIX_PORTABLE Vector positionOf(Index item) const
  {
    return vectorOf(sites[siteOf(item)]);
  }
  [[nodiscard]] HALVIX_PORTABLE double massOf(Index item) const
  {
    return !masses ? 1 : std::isfinite(masses[item]) ? masses[item] : 0;
  }

  template <class Totals>
  HALVIX_PORTABLE static void merge(Totals& totals, const Totals& other)
  {
    totals.merge(other);
  }
};

template <class Real>
struct CountSpreads : Members<Real>
{
  using Totals = Spread;

  Spread* spreads;

  /// Counts the masses that are not finite.
  Index* unknownMasses;

  [[nodiscard]] HALVIX_PORTABLE Spread totalsOf(Index item, Local /*label*/) const
  {
    atomic::add(unknownMasses, this->masses && !std::isfinite(this->masses[item]));
    const Triple<int> slices = this->frame.slicesOf(this->positionOf(item));
    const double mass = this->masses ? std::abs(this->massOf(item)) : 0;
    return { { 1U << slices.x, 1U << slices.y, 1U << slices.z },
      mass > 0 ? static_cast<int>(bitsOf(mass) >> 52) + 1 : 0 };
  }

  HALVIX_PORTABLE void addTo(Local label, const Spread& totals) const
  {
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      if (this->frame.periods.lengths[axis] > 0)
      {
        atomic::setBits(&spreads[label].occupied[axis], totals.occupied[axis]);
      }
    }
    if (totals.heaviest > 0)
    {
      atomic::max(&spreads[label].heaviest, totals.heaviest);
    }
  }
};

/// A cluster begins after the longest stretch of empty slices, counted round the period.
template <class Real>
struct FindCuts
{
  const ClusterKey<Real>* keys;
  Spread* spreads;

  /// How many slices a link can cross, along each axis.
  Point reach;

  /// Counts the clusters of at least `minimumSize` whose cut a link may cross.
  Index* doubtful;
  Index minimumSize;

  HALVIX_PORTABLE void operator()(Index label) const
  {
    Spread spread = spreads[label];
    bool isDoubtful = false;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      const std::uint32_t occupied = spread.occupied[axis];
      int last = highestBit(occupied | 1U) - Spread::slices;
      int longest = 0;
      spread.occupied[axis] = 0;
      for (std::uint32_t left = occupied; left != 0; left &= left - 1)
      {
        const int slice = lowestBit(left);
        spread.occupied[axis] = slice - last > longest ? slice : spread.occupied[axis];
        longest = std::max(longest, slice - last);
        last = slice;
      }
      const int gap = longest - 1;
      isDoubtful |= gap >= Spread::leastGap && gap < reach[axis];
    }
    spreads[label] = spread;
    if (isDoubtful && keys[label].size >= minimumSize)
    {
      atomic::add(doubtful, Index{ 1 });
    }
  }
};

template <class Real>
struct CountMoments : Members<Real>
{
  using Totals = Moments;

  const ClusterKey<Real>* keys;
  const Spread* spreads;
  Moments* moments;

  /// A cluster without mass gets the mean of its positions.
  [[nodiscard]] HALVIX_PORTABLE Moments totalsOf(Index item, Local label) const
  {
    const Spread spread = spreads[label];
    const Index size = std::abs(keys[label].size);
    const double mass = !this->masses ? static_cast<double>(this->sites[item].tag)
      : spread.heaviest > 0           ? this->massOf(item)
                                      : 1;
    const double units = std::ldexp(mass, -ClusterFrame::unitOf(size, spread));
    const Vector moment = (this->frame.unwrapped(this->positionOf(item), spread) -
                            this->frame.unwrapped(vectorOf(keys[label].least), spread)) *
      (1 / this->frame.extentOf(size)) * units;
    return { { std::llrint(units), std::llrint(moment.x), std::llrint(moment.y),
      std::llrint(moment.z) } };
  }

  HALVIX_PORTABLE void addTo(Local label, const Moments& totals) const
  {
    HALVIX_UNROLL
    for (int index = 0; index < 4; ++index)
    {
      atomic::add(&moments[label].sums[index], totals.sums[index]);
    }
  }
};

struct MassAndCenter
{
  double mass;
  Vector center;
};

/// For each label: turns its Moments into a MassAndCenter, in place.
template <class Real>
struct FinishMoments
{
  ClusterFrame frame;
  bool hasMasses;

  /// The coordinates on the flat axes, and 0 on the others.
  Vector flat;

  const ClusterKey<Real>* keys;
  const Spread* spreads;
  Moments* moments;

  HALVIX_PORTABLE void operator()(Index label) const
  {
    const Spread spread = spreads[label];
    const Index size = std::abs(keys[label].size);
    const auto sum = [sums = moments[label].sums](int index)
    { return static_cast<double>(sums[index]); };
    const Vector least = vectorOf(keys[label].least);
    const Vector center = size == 1
      ? least
      : frame.wrapped(frame.unwrapped(least, spread) +
          Vector{ sum(1), sum(2), sum(3) } * (frame.extentOf(size) / sum(0)));
    const double mass = hasMasses && spread.heaviest == 0
      ? 0
      : std::ldexp(sum(0), ClusterFrame::unitOf(size, spread));
    const auto bits = [](double value) { return static_cast<Index>(bitsOf(value)); };
    static_assert(sizeof(MassAndCenter) == sizeof(Moments));
    moments[label] = { { bits(mass), bits(center.x + flat.x), bits(center.y + flat.y),
      bits(center.z + flat.z) } };
  }
};

template <class Real>
struct HasRow
{
  const ClusterKey<Real>* keys;
  Index minimumSize;

  HALVIX_PORTABLE bool operator()(Index label) const { return keys[label].size >= minimumSize; }
};

/// For each sorted key: writes its row of the table.
template <class Real>
struct WriteClusterRows
{
  const ClusterKey<Real>* keys;
  const MassAndCenter* byLabel;
  Index* sizes;
  double* masses;
  Vector* centers;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const MassAndCenter found = byLabel[keys[row].label];
    sizes[row] = keys[row].size;
    masses[row] = found.mass;
    centers[row] = found.center;
  }
};

struct alignas(16) IdAndSize
{
  Index id;
  Index size;
};

/// For each label: stores its size, and no id yet.
template <class Real>
struct MeasureLabels
{
  const ClusterKey<Real>* keys;
  IdAndSize* byLabel;

  HALVIX_PORTABLE void operator()(Index label) const
  {
    byLabel[label] = { -1, std::abs(keys[label].size) };
  }
};

/// For each sorted key: stores its id by its label. Without `ids`, a row's id is its number.
template <class Real>
struct NameLabels
{
  const ClusterKey<Real>* keys;
  const Index* ids;
  IdAndSize* byLabel;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    byLabel[keys[row].label].id = ids ? ids[row] : row;
  }
};

struct NameSites
{
  const Local* labels;
  const IdAndSize* byLabel;
  Index* ids;
  Index* sizes;

  HALVIX_PORTABLE void operator()(Index site) const
  {
    const IdAndSize found = byLabel[labels[site]];
    ids[site] = found.id;
    sizes[site] = found.size;
  }
};

} // namespace halvix::particles
