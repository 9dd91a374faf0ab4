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

/// True of a point set, unless it must become poly data to hold the graph.
bool keepsItsType(vtkDataObject* leaf, bool withGraph);

} // namespace halvix::filters
