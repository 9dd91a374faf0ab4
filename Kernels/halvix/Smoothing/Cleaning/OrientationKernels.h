// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/Components.h"
#include "halvix/Smoothing/Cleaning/NormalKernels.h"

namespace halvix::cleaning
{

/// For each site: gives it the first site of its tree as its parent.
struct AdoptRoots
{
  const Local* labels;
  UnionFind sets;

  HALVIX_PORTABLE void operator()(Index site) const { sets.parents[site] = labels[site] / 2; }
};

/// A surface's typical radius of a neighbourhood, and one of its points.
struct SurfaceScale
{
  Index sites = 0;
  Index sumOfExponents = 0;

  /// Each has half of a coordinate's bits, below a rank that is the same in all six. So the maxima
  /// come from one site, whatever the order.
  std::uint64_t halves[6] = {};

  HALVIX_PORTABLE void addTo(SurfaceScale& total) const
  {
    atomic::add(&total.sites, sites);
    atomic::add(&total.sumOfExponents, sumOfExponents);
    for (int half = 0; half < 6; ++half)
    {
      atomic::max(total.halves + half, halves[half]);
    }
  }

  [[nodiscard]] Vector point() const
  {
    const auto on = [&](Index axis)
    { return doubleOf(halves[2 * axis] << 32U | (halves[2 * axis + 1] & 0xFFFFFFFFU)); };
    return { on(0), on(1), on(2) };
  }
};

/// Where a surface's sums are measured from, and in what units.
struct SurfaceFrame
{
  Vector origin;
  double perRadius;
  double perSize;
};

/// Integrals over a surface, in fixed point.
struct SurfaceSums
{
  Index area = 0;
  Index normal[3] = {};

  /// Of the offset from the frame's origin: its part along the normal, and its length.
  Index flux = 0;
  Index distance = 0;

  HALVIX_PORTABLE void addTo(SurfaceSums& total) const
  {
    atomic::add(&total.area, area);
    atomic::add(&total.flux, flux);
    atomic::add(&total.distance, distance);
    for (int axis = 0; axis < 3; ++axis)
    {
      atomic::add(total.normal + axis, normal[axis]);
    }
  }
};

/// The own sites of a subdomain, with their normals as the spanning tree turns them.
template <class Real>
struct OrientedSites
{
  const Site<Real>* sites;
  const WeightedNormal* weighted;
  const Real* radii;
  const std::uint8_t* turns;
  Index count;
};

template <class Real>
struct MeasureScale
{
  using Totals = SurfaceScale;

  OrientedSites<Real> own;

  HALVIX_PORTABLE void operator()(Index site, Local /*label*/, SurfaceScale& scale) const
  {
    if (site >= own.count)
    {
      return;
    }
    ++scale.sites;
    scale.sumOfExponents += static_cast<Index>(bitsOf(double{ own.radii[site] }) >> 52U) - 1023;
    // A site that lies in a clear plane is no outlier.
    const WeightedNormal normal = own.weighted[site];
    const std::uint64_t rank =
      (squaredLength(normal.normal) > 0.25F ? 1U << 31U : 0U) | normal.hash >> 1U;
    const Vector position = vectorOf(own.sites[site]);
    HALVIX_UNROLL
    for (int half = 0; half < 6; ++half)
    {
      const std::uint64_t bits =
        bitsOf(position[half / 2]) >> (half % 2 == 0 ? 32U : 0U) & 0xFFFFFFFFU;
      scale.halves[half] = std::max(scale.halves[half], rank << 32U | bits);
    }
  }
};

template <class Real>
struct IntegrateSurface
{
  using Totals = SurfaceSums;

  OrientedSites<Real> own;
  const SurfaceFrame* frames;

  HALVIX_PORTABLE void operator()(Index site, Local label, SurfaceSums& sums) const
  {
    const SurfaceFrame frame = frames[label];
    // Outliers have large radii, and must not outweigh the surface.
    const double radius = site < own.count ? own.radii[site] * frame.perRadius : infinity;
    if (radius > 64)
    {
      return;
    }
    const Vector normal = vectorOf(own.weighted[site].normal) * (own.turns[site] ? -1 : 1);
    const double area = 65536 * std::min(radius * radius, 64.0);
    const double clarity = std::sqrt(squaredLength(normal));
    const Vector offset = (vectorOf(own.sites[site]) - frame.origin) * frame.perSize;
    const double distance = std::sqrt(squaredLength(offset));
    const double shortening = 256 / std::max(distance, 256.0);
    sums.area += static_cast<Index>(area * clarity);
    sums.flux += static_cast<Index>(area * shortening * dot(normal, offset));
    sums.distance += static_cast<Index>(area * shortening * clarity * distance);
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      sums.normal[axis] += static_cast<Index>(area * normal[axis]);
    }
  }
};

/// For each site.
template <class Real>
struct TurnNormals
{
  const std::uint8_t* turns;
  const Local* labels;
  const std::uint8_t* turnsSurface;
  Triple<Real>* normals;

  HALVIX_PORTABLE void operator()(Index site) const
  {
    if (turns[site] != turnsSurface[labels[site]])
    {
      normals[site] = normals[site] * -1;
    }
  }
};

} // namespace halvix::cleaning
