// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/SlabSet.h"

#include <vector>

namespace halvix::contour
{

/// Contours input that fits on the devices, and keeps it there for later runs. Pass `plan` only if
/// the input is not on the devices yet.
std::vector<Surface> contourResident(Team& team, const Job& job, std::optional<Plan> plan);

/// Contours input that does not fit. Each slab is uploaded while the previous one is contoured.
std::vector<Surface> contourStreamed(Team& team, const Job& job, const Plan& plan);

/// The fraction of a run's progress that each step accounts for.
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

  /// The fraction for surveying, or for emitting, one isovalue.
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
