// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/SlabSet.h"

#include <vector>

namespace halvix::contour
{

/// For input that fits on the devices, and is kept there. `plan` is needed unless it already is.
std::vector<Surface> contourResident(Team& team, const Job& job, std::optional<Plan> plan);

/// For input that does not fit: each slab is uploaded while the one before it is contoured.
std::vector<Surface> contourStreamed(Team& team, const Job& job, const Plan& plan);

/// What each step is weights in the progress of a run.
class ProgressWeights
{
public:
  ProgressWeights(const Team& team, const Job& job)
    : groups_(static_cast<double>(std::max<Index>(job.groups, 1)))
    , upload_(team.onHost() ? 0 : 0.6)
    , pass_((1 - upload_) / 2 / static_cast<double>(std::max<Index>(job.levels(), 1)))
  {
  }

  [[nodiscard]] double uploadOf(const SlabSet& slabSet) const { return upload_ * partOf(slabSet); }

  /// Surveying or emitting one isovalue.
  [[nodiscard]] double passOver(const SlabSet& slabSet) const { return pass_ * partOf(slabSet); }

private:
  [[nodiscard]] double partOf(const SlabSet& slabSet) const
  {
    return static_cast<double>(slabSet.ownGroups()) / groups_;
  }

  double groups_;
  double upload_;
  double pass_;
};

} // namespace halvix::contour
