// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Vector.h"

#include <limits>

namespace halvix::cleaning
{

/// The eigenvectors of a covariance and its eigenvalues, least first.
template <class Real>
struct PrincipalAxes
{
  Triple<Real> axes[3] = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } };
  Real variances[3];

  /// Whether the offsets lie along a line, even a noisy one, and so fix no plane.
  [[nodiscard]] HALVIX_PORTABLE bool isLine() const { return 12 * variances[1] <= variances[2]; }
};

/// The weighted moments of some offsets, which must be of about unit size.
template <class Real>
class Covariance
{
public:
  HALVIX_PORTABLE void add(const Triple<Real>& offset, Real weight = 1)
  {
    const Triple<Real> weighted = offset * weight;
    weight_ += weight;
    sum_ = sum_ + weighted;
    squares_ = { std::fma(weighted.x, offset.x, squares_.x),
      std::fma(weighted.y, offset.y, squares_.y), std::fma(weighted.z, offset.z, squares_.z) };
    products_ = { std::fma(weighted.y, offset.z, products_.x),
      std::fma(weighted.z, offset.x, products_.y), std::fma(weighted.x, offset.y, products_.z) };
  }

  /// By Jacobi's rotations, which keep the axes orthonormal however degenerate the offsets are.
  [[nodiscard]] HALVIX_PORTABLE PrincipalAxes<Real> principalAxes() const
  {
    const Real share = 1 / weight_;
    const Triple<Real> mean = sum_ * share;
    PrincipalAxes<Real> found;
    // Entry i couples the two other axes.
    Real couplings[3];
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      found.variances[axis] = squares_[axis] * share - mean[axis] * mean[axis];
      couplings[axis] = products_[axis] * share - mean[(axis + 1) % 3] * mean[(axis + 2) % 3];
    }
    const Real negligible = std::numeric_limits<Real>::epsilon() / 8 *
      std::abs(found.variances[0] + found.variances[1] + found.variances[2]);
    bool hasRotated = true;
    for (int sweep = 0; sweep < 8 && hasRotated; ++sweep)
    {
      hasRotated = false;
      HALVIX_UNROLL
      for (int axis = 0; axis < 3; ++axis)
      {
        if (std::abs(couplings[axis]) > negligible)
        {
          rotateAbout(axis, found, couplings);
          hasRotated = true;
        }
      }
    }
    order(found, 0, 2);
    order(found, 0, 1);
    order(found, 1, 2);
    return found;
  }

private:
  HALVIX_PORTABLE static void rotateAbout(
    int axis, PrincipalAxes<Real>& found, Real (&couplings)[3])
  {
    const int one = (axis + 1) % 3;
    const int other = (axis + 2) % 3;
    const Real cotangent = (found.variances[other] - found.variances[one]) / (2 * couplings[axis]);
    const Real tangent =
      1 / (cotangent + std::copysign(std::sqrt(cotangent * cotangent + 1), cotangent));
    const Real cosine = 1 / std::sqrt(tangent * tangent + 1);
    const Real sine = tangent * cosine;
    found.variances[one] -= tangent * couplings[axis];
    found.variances[other] += tangent * couplings[axis];
    const Real withOne = couplings[other];
    couplings[other] = cosine * withOne - sine * couplings[one];
    couplings[one] = sine * withOne + cosine * couplings[one];
    couplings[axis] = 0;
    const Triple<Real> first = found.axes[one];
    found.axes[one] = first * cosine - found.axes[other] * sine;
    found.axes[other] = first * sine + found.axes[other] * cosine;
  }

  /// Of equal variances the later axis comes first, so that a lone point's normal is z.
  HALVIX_PORTABLE static void order(PrincipalAxes<Real>& found, int first, int second)
  {
    if (found.variances[second] < found.variances[first] ||
      (found.variances[second] == found.variances[first] && second - first == 2))
    {
      const Real variance = found.variances[first];
      const Triple<Real> axis = found.axes[first];
      found.variances[first] = found.variances[second];
      found.axes[first] = found.axes[second];
      found.variances[second] = variance;
      found.axes[second] = axis;
    }
  }

  Real weight_ = 0;
  Triple<Real> sum_{};
  Triple<Real> squares_{};
  Triple<Real> products_{};
};

} // namespace halvix::cleaning
