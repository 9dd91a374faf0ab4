// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Vector.h"

#include <algorithm>

namespace halvix::cleaning
{

using Offset = Triple<float>;

HALVIX_PORTABLE float squareOf(float value)
{
  return value * value;
}

HALVIX_PORTABLE float fusedDot(const Offset& a, const Offset& b)
{
  return std::fma(a.z, b.z, std::fma(a.y, b.y, a.x * b.x));
}

/// `a * factor + b`.
HALVIX_PORTABLE Offset fusedSum(const Offset& a, float factor, const Offset& b)
{
  return { std::fma(a.x, factor, b.x), std::fma(a.y, factor, b.y), std::fma(a.z, factor, b.z) };
}

/// Zeros stay zeros.
HALVIX_PORTABLE Offset normalized(const Offset& vector)
{
  return vector * (1 / std::sqrt(fusedSquare(vector) + 1e-30F));
}

/// A piece of a quadric, as heights z over a plane through its site, in units of its radius:
/// z = c0 + c1 x + c2 y + c3 (xx + b zz) + c4 xy + c5 (yy + b zz). With b = 1 the patch is round,
/// and can follow a pipe exactly. Otherwise b = 0.
struct alignas(16) Patch
{
  Offset normal{};

  /// The patch's weight, from 0 to 1.
  float quality = 0;

  /// The x axis, over the radius.
  Offset along{};

  /// The residual of the fit, over the radius.
  float thickness = 0;
  float coefficients[6] = {};
  float radius = 0;
  float perRadius = 0;

  struct Projection
  {
    Offset normal;

    /// The way to the patch along `normal`.
    float gap;

    /// From the patch's site within its plane, in radii.
    float squaredDistance;
  };

  [[nodiscard]] HALVIX_PORTABLE Projection project(const Offset& point, bool isRound) const
  {
    const float* const c = coefficients;
    const Offset across = cross(normal, along);
    const float x = fusedDot(point, along);
    const float y = fusedDot(point, across);
    const float z = fusedDot(point, normal) * perRadius;
    const float bend = isRound ? (c[3] + c[5]) * z : 0;
    const float ofX = std::fma(c[4], y, std::fma(c[3], x, c[1]));
    const float ofY = std::fma(c[5], y, c[2]);
    const float slopeX = std::fma(c[3], x, ofX);
    const float slopeY = std::fma(c[4], x, std::fma(c[5], y, ofY));
    const Offset gradient = fusedSum(
      along, -radius * slopeX, fusedSum(across, -radius * slopeY, normal * (1 - 2 * bend)));
    const float shrinking = 1 / std::sqrt(fusedSquare(gradient) + 1e-12F);
    const float height = std::fma(bend - 1, z, std::fma(ofY, y, std::fma(ofX, x, c[0])));
    return { gradient * shrinking, height * shrinking * radius, std::fma(x, x, y * y) };
  }
};

/// Fits a patch to weighted points, by least squares.
class PatchFit
{
public:
  HALVIX_PORTABLE PatchFit(const Offset& normal, float radius, bool isRound)
    : isRound_(isRound)
  {
    patch_.normal = normal;
    patch_.radius = radius;
    patch_.perRadius = 1 / radius;
    const Offset aside = std::abs(normal.x) < 0.6F ? Offset{ 1, 0, 0 } : Offset{ 0, 1, 0 };
    patch_.along = normalized(cross(normal, aside)) * patch_.perRadius;
    across_ = cross(normal, patch_.along);
  }

  HALVIX_PORTABLE void add(const Offset& point, float weight)
  {
    const float x = fusedDot(point, patch_.along);
    const float y = fusedDot(point, across_);
    const float z = fusedDot(point, patch_.normal) * patch_.perRadius;
    const float bend = isRound_ ? z * z : 0;
    const float values[columns] = { 1, x, y, std::fma(x, x, bend), x * y, std::fma(y, y, bend), z };
    HALVIX_UNROLL
    for (int row = 0; row < columns; ++row)
    {
      const float weighted = weight * values[row];
      HALVIX_UNROLL
      for (int column = row; column < columns; ++column)
      {
        sums_[row][column] = std::fma(weighted, values[column], sums_[row][column]);
      }
    }
  }

  /// Call this once. The thickness allows for `fitted` coefficients.
  HALVIX_PORTABLE Patch solve(float fitted)
  {
    // It keeps points on a line solvable. A hundred times as much would flatten the patches.
    constexpr float ridge = 2e-4F;
    const float freedom = sums_[0][0] - fitted;
    float perPivot[terms];
    HALVIX_UNROLL
    for (int pivot = 0; pivot < terms; ++pivot)
    {
      perPivot[pivot] = 1 / (std::max(sums_[pivot][pivot], 0.0F) + ridge);
      HALVIX_UNROLL
      for (int row = pivot + 1; row < columns; ++row)
      {
        HALVIX_UNROLL
        for (int column = row; column < columns; ++column)
        {
          sums_[row][column] -= sums_[pivot][row] * perPivot[pivot] * sums_[pivot][column];
        }
      }
    }
    HALVIX_UNROLL
    for (int row = terms - 1; row >= 0; --row)
    {
      HALVIX_UNROLL
      for (int column = row + 1; column < terms; ++column)
      {
        sums_[row][terms] -= sums_[row][column] * patch_.coefficients[column];
      }
      patch_.coefficients[row] = sums_[row][terms] * perPivot[row];
    }
    patch_.thickness = std::sqrt(std::max(sums_[terms][terms], 0.0F) / std::max(freedom, 1e-20F));
    return patch_;
  }

private:
  static constexpr int terms = 6;
  static constexpr int columns = terms + 1;

  Patch patch_;
  Offset across_{};
  bool isRound_;

  /// The upper triangle of the normal equations, with the heights in the last column.
  float sums_[columns][columns] = {};
};

} // namespace halvix::cleaning
