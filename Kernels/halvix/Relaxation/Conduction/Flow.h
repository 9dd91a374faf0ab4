// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Conduction/FlowKernels.h"
#include "halvix/Relaxation/Conduction/Material.h"
#include "halvix/Relaxation/Multigrid/Hierarchy.h"

namespace halvix::relaxation
{

/// The steady flow through a material along one of the solver's axes. All ranks make the same
/// calls.
class Flow
{
public:
  /// Solves it. `progress` is that step's share of the run.
  Flow(const Job& job, const Material& material, const Metric& metric, int axis, double progress);

  /// Gives the result its potential and its flux.
  void writeFields(const Tiling& tiling, const Frame& axes);

  AxialConduction result;

private:
  [[nodiscard]] Voxels voxelsOn(int local) const;

  /// Returns whether any region touches both faces.
  bool findRegions();
  void iterate(Hierarchy& hierarchy, const PerSubdomain<std::uint8_t>& held, double progress);
  [[nodiscard]] double rangeOfFlux(const Hierarchy& hierarchy) const;

  const Job& job_;
  const Material& material_;
  const Metric& metric_;
  const Nodes& nodes_;
  const Subdomains& subdomains_;
  int axis_;
  Lattice links_;
  PerSubdomain<std::uint8_t> reached_;
  PerSubdomain<double> solution_;
  double power_ = 0;
};

} // namespace halvix::relaxation
