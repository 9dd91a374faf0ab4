// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/HoleFilling.h"
#include "halvix/Relaxation/Holes/HoleKernels.h"
#include "halvix/Relaxation/Multigrid/Hierarchy.h"
#include "halvix/Relaxation/Sparse/Graphs.h"

namespace halvix::relaxation
{

/// The equations of one set of holes, which serve each component that has it. All ranks make the
/// same calls.
class HoleSystem
{
public:
  /// `words` mark the holes on the tiles.
  HoleSystem(const Tiling& tiling, const Lattice& lattice, const Metric& metric,
    std::vector<Array> words, const HoleParameters& parameters);

  /// The samples of all holes, and of those that are filled.
  const Nodes all;
  [[nodiscard]] const Nodes& filled() const { return selected_ ? *selected_ : all; }

  /// The holes that are filled, and the samples of those that have no known neighbour.
  Index holes = 0;
  Index stranded = 0;

  /// The value of each own node of filled(), in floats or doubles on the host. `progress` is the
  /// solve's share of the run.
  std::vector<Array> solve(const std::function<double(const Place&)>& knownAt,
    const RelaxationParameters& limits, ScalarType type, double progress, Convergence& convergence);

private:
  void selectHoles(const HoleParameters& parameters);

  /// `kernelOn(local, terms)` returns a kernel that calls TermsView::list.
  template <class KernelOn>
  void listTerms(const KernelOn& kernelOn);
  [[nodiscard]] TermsView termsOn(int local) const;

  [[nodiscard]] PerSubdomain<HoleUnits> unitsFor(const PerSubdomain<double>& known) const;
  Convergence iterate(const RelaxationParameters& limits, double progress);

  const Subdomains& subdomains_;
  bool isHarmonic_;
  std::optional<Nodes> selected_;
  std::optional<Components> regions_;
  PerSubdomain<std::uint32_t> firstTerms_;
  PerSubdomain<double> termWeights_;

  /// Those of all this rank's subdomains, end to end.
  std::vector<Index> termSamples_;

  std::optional<Hierarchy> hierarchy_;
  PerSubdomain<double> loads_;
  PerSubdomain<double> solution_;
};

/// The biharmonic equation needs ghosts this deep.
constexpr int biharmonicDepth = 3;

/// The multigrid levels for the biharmonic equation on `nodes`, which must outlive them, as must
/// `holes`: those nodes and the other samples without a value.
Hierarchy biharmonicHierarchy(const Nodes& nodes, const Nodes& holes, const Metric& metric);

} // namespace halvix::relaxation
