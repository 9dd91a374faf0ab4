// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Update.h"
#include "ImageProblem.h"

namespace halvix::filters
{

/// Warns when missing samples (holes) may go unfilled or unnoticed. All ranks make the same calls.
class HoleFinder
{
public:
  /// Sets `parameters.missingValue` to the no-data marker as the fields store it. Warns of a marker
  /// that matches nothing, and of samples that look like holes but will not be filled.
  void prepare(vtkHalvixUpdate& update, const Images& images, const RelaxationArrays& arrays,
    RelaxationParameters& parameters);

  /// Warns if holes were expected, but an image had none, so that its known values were replaced.
  void review(vtkHalvixUpdate& update, const std::vector<RelaxedField>& fields, bool isShared);

private:
  bool expectsHoles_ = false;
  bool isAutomatic_ = false;

  /// Whether holes were filled in any time step so far, in which case later steps should have some.
  bool hasFilledSteps_ = false;
};

} // namespace halvix::filters
