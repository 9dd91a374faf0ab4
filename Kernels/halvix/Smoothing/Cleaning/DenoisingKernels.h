// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Smoothing/Cleaning/Covariance.h"
#include "halvix/Smoothing/Cleaning/Neighborhoods.h"
#include "halvix/Smoothing/Cleaning/Patch.h"

// The weights' constants were tuned on the surfaces of docs/scans.md.

namespace halvix::cleaning
{

constexpr int patchNeighbors = 48;

/// One row's sites as offsets from its own, in a unit of the caller's.
template <class Real>
class Surroundings
{
public:
  HALVIX_PORTABLE Surroundings(const Neighborhoods<Real>& around, Index row, Real perUnit)
    : around_(around)
    , row_(row)
    , own_(around.rows.vertexOf(row))
    , origin_(around.sites[own_].position())
    , perUnit_(perUnit)
  {
  }

  [[nodiscard]] HALVIX_PORTABLE Local own() const { return own_; }

  /// The distance to the last of the `count` nearest.
  [[nodiscard]] HALVIX_PORTABLE float radiusOf(int count) const
  {
    return std::sqrt(fusedSquare(offsetTo(around_.rows.lastIn(row_, count))));
  }

  /// False for an empty row, and for one whose size is out of all proportion to the unit.
  [[nodiscard]] HALVIX_PORTABLE bool isUsable() const
  {
    return radiusOf(12) > 1e-12F && radiusOf(patchNeighbors) < 1e12F;
  }

  /// Calls `visit(site, offset)` for the own site and its `count` nearest.
  template <class Visit>
  HALVIX_PORTABLE void forEach(int count, const Visit& visit) const
  {
    visit(own_, Offset{});
    around_.rows.forEachIn(row_, count, [&](Local site) { visit(site, offsetTo(site)); });
  }

  [[nodiscard]] HALVIX_PORTABLE PrincipalAxes<float> axesOf(int count) const
  {
    const float perRadius = 1 / radiusOf(count);
    Covariance<float> covariance;
    forEach(
      count, [&](Local /*site*/, const Offset& offset) { covariance.add(offset * perRadius); });
    return covariance.principalAxes();
  }

  /// A patch through the own site and its `count` nearest, which all weigh the same.
  [[nodiscard]] HALVIX_PORTABLE Patch plainPatch(int count, bool isRound) const
  {
    PatchFit fit(axesOf(count).axes[0], radiusOf(count), isRound);
    forEach(count, [&](Local /*site*/, const Offset& offset) { fit.add(offset, 1); });
    return fit.solve(6);
  }

private:
  [[nodiscard]] HALVIX_PORTABLE Offset offsetTo(Local site) const
  {
    return inFloats((Site<Real>(around_.sites[site]).position() - origin_) * perUnit_);
  }

  const Neighborhoods<Real>& around_;
  Index row_;
  Local own_;
  Triple<Real> origin_;
  Real perUnit_;
};

/// What one neighbourhood says about the noise.
struct NoiseSample
{
  /// The residuals of a round patch of 12 neighbours and of a plain one of all, and the radius of
  /// all.
  double fineResidual;
  double residual;
  double radius;

  /// The residual over the radius.
  double thickness;

  /// By what fraction the second neighbour is further than the first.
  double tie;

  /// The distance to the first neighbour, over the radius.
  double nearest;

  /// 1 if the neighbours lie along a line.
  Index isLine;
};

/// For each row: lists a sample if its site is among one in `stride`.
template <class Real>
struct SampleNoise
{
  Neighborhoods<Real> around;
  std::uint32_t stride;
  NoiseSample* samples;
  Index capacity;
  Local* count;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Site<Real> site = around.sites[around.rows.vertexOf(row)];
    if (hashOf(site) % stride != 0)
    {
      return;
    }
    const Real unit = largestComponentOf(around.farthestIn(row).position() - site.position());
    const Surroundings<Real> near(around, row, 1 / unit);
    if (const Local place = near.isUsable() ? atomic::increment(count) : -1;
        place >= 0 && place < capacity)
    {
      const Patch fine = near.plainPatch(12, true);
      const Patch whole = near.plainPatch(patchNeighbors, false);
      const double length = unit;
      samples[place] = { length * fine.radius * fine.thickness,
        length * whole.radius * whole.thickness, length * whole.radius, whole.thickness,
        near.radiusOf(2) / std::max(near.radiusOf(1), 1e-12F) - 1, near.radiusOf(1) / whole.radius,
        near.axesOf(patchNeighbors).isLine() };
    }
  }
};

/// Where a site has got to, in units of the noise. It starts as zeros.
struct alignas(8) Estimate
{
  Offset move;

  /// After the first round, zeros mean that the site lies on no surface.
  Offset normal;
};

/// For each point: sets its site's bit if it is pinned.
struct MarkPinned
{
  const std::uint8_t* pinned;
  const Local* siteOfPoint;
  std::uint32_t* marks;

  HALVIX_PORTABLE void operator()(Index point) const
  {
    if (const Local site = siteOfPoint[point]; pinned[point] && site >= 0)
    {
      atomic::setBits(marks + site / marksPerWord, 1U << site % marksPerWord);
    }
  }
};

/// Falls like exp(-4 t) at first, but has a long tail.
HALVIX_PORTABLE float bellOf(float t)
{
  return squareOf(squareOf(1 / (1 + t)));
}

/// What both halves of a round share.
template <class Real>
struct Round
{
  Neighborhoods<Real> around;
  Real perNoise;
  bool isFirst;

  /// Whether the cloud is mostly of parts that are thinner than a whole neighbourhood.
  bool isThin;
  Estimate* estimates;
  Patch* patches;

  /// The first patches are small where the noise is low, so that few of them straddle an edge.
  [[nodiscard]] HALVIX_PORTABLE int neighborsOf(const Surroundings<Real>& near) const
  {
    if (isThin)
    {
      return isFirst ? 14 : 24;
    }
    return isFirst ? static_cast<int>(std::clamp(
                       585 / near.radiusOf(patchNeighbors), 14.0F, float{ patchNeighbors }))
                   : patchNeighbors;
  }
};

/// For each row: fits a patch to where the sites have got to.
template <class Real>
struct FitPatches
{
  Round<Real> round;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Surroundings<Real> near(round.around, row, round.perNoise);
    const Estimate own = round.estimates[near.own()];
    Patch patch;
    if (round.isFirst && near.isUsable())
    {
      patch = near.plainPatch(round.neighborsOf(near), round.isThin);
      // One that misses its points by more than the noise straddles an edge, or is no surface.
      const float roughness = squareOf(patch.thickness * patch.radius);
      patch.quality = squareOf(bellOf(std::max(0.6F * roughness - 1, 0.0F)));
    }
    else if (fusedSquare(own.normal) > 0 && near.isUsable())
    {
      patch = guidedPatch(near, own);
      patch.quality = bellOf(8 * squareOf(patch.thickness * patch.radius));
    }
    round.patches[near.own()] = patch;
  }

  /// Sites that face another way, or lie on another sheet, count less.
  [[nodiscard]] HALVIX_PORTABLE Patch guidedPatch(
    const Surroundings<Real>& near, const Estimate& own) const
  {
    const int count = round.neighborsOf(near);
    PatchFit fit(own.normal, near.radiusOf(count), round.isThin);
    near.forEach(count,
      [&](Local site, const Offset& offset)
      {
        const Estimate other = round.estimates[site];
        const Offset point = offset + other.move;
        const float cosine = fusedDot(own.normal, other.normal);
        // A chord of a smooth surface is square to the sum of the normals at its ends.
        const float gap =
          fusedDot(point - own.move, fusedSum(other.normal, cosine < 0 ? -1 : 1, own.normal));
        fit.add(point, cosine == 0 ? 0 : bellOf(2 * (1 - squareOf(cosine)) + squareOf(gap / 4)));
      });
    return fit.solve(0);
  }
};

/// For each row: moves the site to the weighted mean of its projections onto the patches around it.
template <class Real>
struct ProjectSites
{
  Round<Real> round;

  /// Patches that are this thick on average fill a volume.
  float thicknessOfVolume;

  /// A bit for each site.
  const std::uint32_t* pinned;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Surroundings<Real> near(round.around, row, round.perNoise);
    Estimate own = round.estimates[near.own()];
    if (!near.isUsable() || (!round.isFirst && fusedSquare(own.normal) == 0))
    {
      return;
    }
    const Offset side = round.patches[near.own()].normal;
    Offset step{};
    Offset normal{};
    float support = 0;
    float excess = 0;
    near.forEach(round.neighborsOf(near),
      [&](Local site, const Offset& offset)
      {
        const Patch patch = round.patches[site];
        const Patch::Projection onto = patch.project(own.move - offset, round.isThin);
        // A patch counts if it explains the noisy point, and is near.
        const float miss = squareOf(onto.gap + fusedDot(own.move, onto.normal));
        const float weight =
          patch.quality * bellOf((1 + 0.2F * miss) * (1 + 1.3F * onto.squaredDistance) - 1);
        excess += patch.thickness - thicknessOfVolume;
        // This also leaves out a patch so small and far away that the weight is NaN.
        if (weight > 0)
        {
          support += weight;
          step = fusedSum(onto.normal, weight * onto.gap, step);
          normal = fusedSum(onto.normal, weight * fusedDot(onto.normal, side), normal);
        }
      });
    if (round.isFirst ? support > 1e-4F && excess < 0 : support > 1e-20F)
    {
      const bool isPinned = pinned[near.own() / marksPerWord] >> near.own() % marksPerWord & 1U;
      // Going too far widens the support in fewer rounds.
      own.move =
        isPinned ? own.move : fusedSum(step, (round.isFirst ? 1 : 1.4F) / support, own.move);
      own.normal = normalized(normal * (1 / support));
      round.estimates[near.own()] = own;
    }
  }
};

/// For each site. `estimates` is null if none has moved.
template <class Real>
struct MoveSites
{
  const Site<Real>* sites;
  const Estimate* estimates;
  Real noise;
  Triple<Real>* positions;

  HALVIX_PORTABLE void operator()(Index site) const
  {
    const Offset move = estimates ? estimates[site].move : Offset{};
    positions[site] = sites[site].position() + Triple<Real>{ move.x, move.y, move.z } * noise;
  }
};

} // namespace halvix::cleaning
