// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Smoothing/Cleaning/Covariance.h"
#include "halvix/Smoothing/Cleaning/Neighborhoods.h"

namespace halvix::cleaning
{

/// What the orientation needs of a site.
struct alignas(16) WeightedNormal
{
  /// Its length, from 0.01 to 1, says how clearly the neighbours form a plane.
  Triple<float> normal;

  /// A hash of the position, which breaks ties in the same way on any subdomain.
  std::uint32_t hash;
};

/// Why a normal is unsure.
enum Doubt : Local
{
  NoDoubt,

  /// The neighbours lie along a line.
  OnLine,

  /// The plane nearly holds the direction that is to choose its side.
  EdgeOn
};

/// For each row: fits a plane to the site and its neighbours.
template <class Real>
struct FitPlanes
{
  Neighborhoods<Real> around;

  /// Normals point to `target`, or with `isDirection` along it.
  Vector target;
  bool isDirection;

  Triple<Real>* normals;
  Real* curvatures;
  Local* doubts;

  /// Both are optional.
  WeightedNormal* weighted;
  Real* radii;

  HALVIX_PORTABLE void operator()(Index row) const
  {
    const Local own = around.rows.vertexOf(row);
    const Site<Real> site = around.sites[own];
    const Site<Real> farthest = around.farthestIn(row);
    const LocalFrame<Real> frame(site, farthest);
    Covariance<Real> covariance;
    covariance.add({});
    around.forEachIn(
      row, [&](Local other) { covariance.add(frame.offsetTo(around.sites[other])); });
    const PrincipalAxes<Real> found = covariance.principalAxes();
    const Real least = std::max<Real>(found.variances[0], 0);
    const Real total = least + found.variances[1] + found.variances[2] + Real{ 1e-20F };

    const Vector way = isDirection ? target : target - vectorOf(site);
    const double along = dot(vectorOf(found.axes[0]), way);
    const Real side = along < 0 ? -1 : 1;
    const Triple<Real> normal = found.axes[0] * (side / std::sqrt(squaredLength(found.axes[0])));
    normals[own] = normal;
    curvatures[own] = least / total;
    doubts[own] = found.isLine()                               ? OnLine
      : !weighted && 100 * along * along <= squaredLength(way) ? EdgeOn
                                                               : NoDoubt;
    if (weighted)
    {
      const Real clarity =
        (found.variances[1] - least) / (found.variances[1] + least + total / 1000);
      weighted[own] = { inFloats(normal * std::max(clarity, Real{ 0.01F })), hashOf(site) };
      radii[own] = frame.trueLength(std::sqrt(squaredLength(frame.offsetTo(farthest))));
    }
  }
};

} // namespace halvix::cleaning
