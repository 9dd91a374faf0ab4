// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Support/Systems.h"

namespace halvix::test
{

/// docs/fields.md for one component, written out plainly in double, with nothing of Halvix's.
class PlainRelaxation
{
public:
  PlainRelaxation(const System<double>& system, const RelaxationParameters& parameters);

  /// The field after this many sweeps.
  [[nodiscard]] std::vector<double> swept(Index sweeps) const;

  /// By Gaussian elimination. Regions with no fixed sample keep their mean.
  [[nodiscard]] std::vector<double> solved() const;

  /// The 2-norm of the residual over the diagonal, relative to that of the first guess.
  [[nodiscard]] double residualOf(const std::vector<double>& values) const;

  /// The regions with no fixed sample, but some known one.
  std::vector<std::vector<Index>> floating;
  std::vector<std::uint8_t> filled;
  Index stranded = 0;

private:
  struct Equation
  {
    Index sample = 0;
    double diagonal = 0;
    double source = 0;
    std::vector<std::pair<Index, double>> neighbours{};
  };

  /// -1 beyond the grid. `side` is -1 or 1.
  [[nodiscard]] Index neighbourOf(Index sample, int axis, int side) const;
  [[nodiscard]] std::vector<Index> neighboursOf(Index sample) const;
  [[nodiscard]] bool onBorder(Index sample) const;
  [[nodiscard]] std::vector<std::vector<Index>> regionsOf(std::vector<bool> members) const;
  [[nodiscard]] Equation equationOf(Index sample) const;
  [[nodiscard]] static double changeIn(const Equation& equation, const std::vector<double>& values);

  void chooseFixed();
  void dropOpenGaps();
  void judgeFreeRegions();

  const System<double>& system_;
  RelaxationParameters parameters_;
  std::vector<bool> inside_;
  std::vector<bool> missing_;
  std::vector<bool> fixed_;
  std::vector<double> guess_;
  std::vector<Equation> equations_;
};

} // namespace halvix::test
