#pragma once

#include "halvix/Contour/Plan.h"

#include <vector>

namespace halvix::contour
{

/// For input that fits on the devices, and is kept there. `plan` is needed unless it already is.
std::vector<Surface> contourResident(Team& team, const Job& job, std::optional<Plan> plan);

/// For input that does not fit: each slab is uploaded while the one before it is contoured.
std::vector<Surface> contourStreamed(Team& team, const Job& job, const Plan& plan);

/// What each step is worth, for each group, in the progress of a run.
struct Worth
{
  explicit Worth(const Team& team, const Job& job)
  {
    const auto groups = static_cast<double>(std::max<Index>(job.groups, 1));
    const double uploading = team.onHost() ? 0 : 0.6;
    upload = uploading / groups;
    pass = (1 - uploading) / 2 / groups / static_cast<double>(std::max<Index>(job.levels(), 1));
  }

  double upload;

  /// Surveying or emitting one isovalue.
  double pass;
};

} // namespace halvix::contour
