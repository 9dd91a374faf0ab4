// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Multigrid/CoarseningKernels.h"
#include "halvix/Relaxation/SystemKernels.h"

/// The kernels of a cycle. Each is launched over all nodes of a subdomain, unless noted otherwise.
namespace halvix::relaxation
{

/// The weights of two Jacobi sweeps that together damp the upper part of the spectrum most: one
/// over the roots of the Chebyshev polynomial for 0.4 to 2.
constexpr double lightSweep = 0.5664;
constexpr double heavySweep = 1.5765;

/// A level's residual, and the result of a first sweep from a zero guess, which reads no neighbour.
struct Residuals
{
  const float* inverseDiagonal;
  double* values;
  double* firstSweep;
  double firstWeight = lightSweep;

  HALVIX_PORTABLE void set(Index node, double residual) const
  {
    values[node] = residual;
    if (inverseDiagonal)
    {
      firstSweep[node] = firstWeight * inverseDiagonal[node] * residual;
    }
  }
};

template <class Operator>
struct Smooth
{
  Operator matrix;
  Residuals residuals;
  double weight;
  const double* from;
  double* to;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    if (matrix.solves(node))
    {
      to[node] = from[node] +
        weight * residuals.inverseDiagonal[node] *
          (residuals.values[node] - multiply(matrix, node, from));
    }
  }
};

/// Computes left = residuals - matrix * correction. `left` may use the array `residuals`.
template <class Operator>
struct UpdateResidual
{
  Operator matrix;
  const double* residuals;
  const double* correction;
  Residuals left;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    if (matrix.solves(node))
    {
      left.set(node, residuals[node] - multiply(matrix, node, correction));
    }
  }
};

/// Launched over the aggregates.
struct Restrict
{
  Members members;
  const double* fine;
  Residuals coarse;

  HALVIX_PORTABLE void operator()(Index aggregate) const
  {
    double sum = 0;
    for (Local member = members.first[aggregate]; member != noNode; member = members.next[member])
    {
      sum += fine[member];
    }
    coarse.set(aggregate, sum);
  }
};

/// Does the first sweep for residuals that were gathered from other subdomains.
struct BeginSweeps
{
  Residuals residuals;

  HALVIX_PORTABLE void operator()(Index node) const { residuals.set(node, residuals.values[node]); }
};

struct ApplyInverse
{
  Index nodes;
  const double* inverse;
  const double* residuals;
  double* solution;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    // Four sums, so that the additions need not wait for each other.
    std::array<double, 4> sums{};
    const double* const row = inverse + node * nodes;
    Index column = 0;
    for (; column + 4 <= nodes; column += 4)
    {
      for (int part = 0; part < 4; ++part)
      {
        sums[part] += row[column + part] * residuals[column + part];
      }
    }
    for (; column < nodes; ++column)
    {
      sums[0] += row[column] * residuals[column];
    }
    solution[node] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
};

/// Inner products of the residual r, the cycle's correction z and the last step p, with matrix A.
struct Products
{
  double zAz = 0;
  double pAz = 0;
  double pAp = 0;
  double zr = 0;
  double pr = 0;
  double largestCorrection = 0;

  HALVIX_PORTABLE void merge(const Products& other)
  {
    zAz += other.zAz;
    pAz += other.pAz;
    pAp += other.pAp;
    zr += other.zr;
    pr += other.pr;
    largestCorrection = std::max(largestCorrection, other.largestCorrection);
  }

  /// The multiples of z and p that minimise the error's A-norm: a flexible conjugate gradient step.
  [[nodiscard]] HALVIX_PORTABLE std::array<double, 2> bestStep() const
  {
    const double determinant = zAz * pAp - pAz * pAz;
    if (determinant > 1e-12 * zAz * pAp && pAp > 0)
    {
      return { (zr * pAp - pr * pAz) / determinant, (pr * zAz - zr * pAz) / determinant };
    }
    return { zAz > 0 ? zr / zAz : 0, 0 };
  }
};

/// `lastStep` is null before the first step.
template <class Operator>
struct FindProducts
{
  using Value = Products;

  Operator matrix;
  const double* residuals;
  const double* correction;
  const double* lastStep;

  HALVIX_PORTABLE void operator()(Index node, Products& products) const
  {
    if (!matrix.solves(node))
    {
      return;
    }
    const double z = correction[node];
    const double p = lastStep ? lastStep[node] : 0;
    double Az = matrix.rowSum(node) * z;
    double Ap = matrix.rowSum(node) * p;
    matrix.forEachLink(node,
      [&](Local other, double weight)
      {
        Az += weight * (z - correction[other]);
        Ap += lastStep ? weight * (p - lastStep[other]) : 0;
      });
    const double r = residuals[node];
    products.merge({ z * Az, p * Az, p * Ap, z * r, p * r, std::abs(z) });
  }
};

/// Ghost nodes take the step too, which saves an exchange. On the finest level the step is added to
/// `solution`, and kept in `step`. On a coarse level `solution` is null, and `step` sums the steps.
template <class Operator>
struct TakeStep
{
  Operator matrix;
  const Products* products;
  const double* correction;
  bool isFirst;
  double* step;
  double* solution;
  double solutionScale;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    if (matrix.carries(node))
    {
      const std::array<double, 2> multiples = products->bestStep();
      const double last = isFirst ? 0 : step[node];
      const double next = multiples[0] * correction[node] + multiples[1] * last;
      step[node] = solution ? next : last + next;
      if (solution)
      {
        solution[node] += next * solutionScale;
      }
    }
  }
};

struct ResidualStats
{
  double squaredChanges = 0;
  Range values;

  HALVIX_PORTABLE void merge(const ResidualStats& other)
  {
    squaredChanges += other.squaredChanges;
    values.merge(other.values);
  }
};

/// Recomputes the residual from the solution, since an updated residual would drift by rounding.
struct FindResidual
{
  using Value = ResidualStats;

  GridOperator matrix;
  Reals sources;
  double sourceScale;
  double unit;
  const double* solution;
  Residuals residuals;

  HALVIX_PORTABLE void operator()(Index node, ResidualStats& stats) const
  {
    if (matrix.solves(node))
    {
      const double source = sources ? sources[node] * sourceScale : 0;
      const double residual = (source - multiply(matrix, node, solution)) * unit;
      residuals.set(node, residual);
      const double change = residual * residuals.inverseDiagonal[node];
      stats.squaredChanges += change * change;
      stats.values.add(solution[node]);
    }
  }
};

} // namespace halvix::relaxation
