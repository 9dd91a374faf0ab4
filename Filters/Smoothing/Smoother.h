// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/ArrayChoice.h"
#include "../Common/Update.h"

#include "halvix/Smoothing/PointSmoother.h"

namespace halvix::filters
{

/// Smooths the point sets of an input as one cloud.
class Smoother
{
public:
  void run(vtkHalvixUpdate& update, const std::optional<ArrayChoice>& pinned,
    const SmoothingParameters& parameters);

private:
  PointSmoother smoother_;
};

/// Whether a leaf keeps its own type instead of becoming poly data. Any point set does, unless the
/// output must hold the graph's lines: then only an unstructured grid does.
bool keepsItsType(vtkDataObject* leaf, bool withGraph);

} // namespace halvix::filters
