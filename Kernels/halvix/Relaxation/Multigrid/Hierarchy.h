// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/AllReduce.h"
#include "halvix/Comm/Replay.h"
#include "halvix/Relaxation/Multigrid/CycleKernels.h"
#include "halvix/Relaxation/Multigrid/LevelMatrix.h"

#include <deque>
#include <optional>

namespace halvix::relaxation
{

/// Moves vectors between a level and the next coarser one.
struct Transfer
{
  /// Sets the coarse residuals, on each subdomain, from the fine ones. It may change those's
  /// ghosts.
  std::function<void(const PerSubdomain<double>& fine, const std::vector<Residuals>& coarse)> down;

  /// Adds the coarse solution to the fine correction, ghosts included.
  std::function<void(const PerSubdomain<double>& coarse, const PerSubdomain<double>& fine)> up;
};

/// A level that the caller has made.
struct GivenLevel
{
  LevelMatrix matrix;
  PerSubdomain<float> inverseDiagonal{};
  Transfer transfer{};
};

/// The multigrid levels of a matrix, and the cycle on them. All ranks make the same calls.
///
/// A correction that is constant on each aggregate is too small by a factor that depends on the
/// problem. So each coarse level is solved by one or two steps of conjugate gradients, which find
/// that factor: the K-cycle of Notay and Vassilevski (2008).
class Hierarchy
{
public:
  /// `isSplit` says whether any subdomain on any rank has a halo.
  Hierarchy(LevelMatrix image, int dimensions, bool isSplit);

  /// The last level has no unknowns. `sweeps` are the weights of an even number of Jacobi sweeps.
  Hierarchy(std::vector<GivenLevel> levels, const std::vector<double>& sweeps);

  [[nodiscard]] const LevelMatrix& finest() const { return levels_.front().matrix; }

  /// The arrays to which the caller writes the finest level's residual before each step().
  [[nodiscard]] Residuals residualsOn(int subdomain) const
  {
    return levels_.front().residualsOn(subdomain);
  }

  /// Does one iteration, and adds its step times `scale` to `solution`, which is the same each
  /// time. Returns the largest absolute value of the cycle's correction: about the error before the
  /// step.
  double step(const PerSubdomain<double>& solution, double scale);

private:
  struct Level
  {
    explicit Level(LevelMatrix ownMatrix)
      : matrix(std::move(ownMatrix))
    {
    }

    LevelMatrix matrix;

    /// A level is solved in one of three ways: by `steps` cycles through `transfer`, by
    /// gathering it into the next level (`collect`, `distribute`), or directly with `inverse`.
    Transfer transfer;
    std::optional<HaloPlan> collect;
    std::optional<HaloPlan> distribute;
    PerSubdomain<double> inverse;
    int steps = 0;
    std::vector<double> sweeps{ lightSweep, heavySweep };

    PerSubdomain<float> inverseDiagonal;
    PerSubdomain<double> residuals;
    PerSubdomain<double> scratch;
    PerSubdomain<double> correction;
    PerSubdomain<double> solution;
    std::optional<AllReduce<Products>> products;

    [[nodiscard]] Residuals residualsOn(int subdomain) const;
    void allocateVectors();
    void smooth(std::size_t sweep, bool intoCorrection) const;
    void findProducts(bool isFirst);
    void takeStep(bool isFirst, const PerSubdomain<double>& sum, double scale) const;
  };

  void cycle(std::size_t depth);
  void solve(std::size_t depth);

  std::deque<Level> levels_;

  /// One iteration, and the scale that it was recorded with.
  std::optional<Replay> iteration_;
  double scale_ = 0;
};

} // namespace halvix::relaxation
