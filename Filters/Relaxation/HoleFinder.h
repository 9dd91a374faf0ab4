// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Update.h"
#include "ImageProblem.h"

namespace halvix::filters
{

/// Sees to it that holes are not missed in silence. All ranks make the same calls.
class HoleFinder
{
public:
  /// Sets the marker to what the fields hold of it. Warns of one that matches nothing, and of
  /// samples that look like holes and will not be filled.
  void prepare(vtkHalvixUpdate& update, const std::vector<const ImageProblem*>& images,
    const RelaxationArrays& arrays, RelaxationParameters& parameters);

  /// Warns if holes were expected, none was found, and so measured values were replaced.
  void review(vtkHalvixUpdate& update, const std::vector<RelaxedField>& fields, bool isShared);

private:
  bool expectsHoles_ = false;
  bool isAutomatic_ = false;

  /// Other time steps or blocks show what the filter is being used for.
  bool hasFilledSteps_ = false;
};

} // namespace halvix::filters
