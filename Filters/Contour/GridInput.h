// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Arrays.h"
#include "../Common/Update.h"
#include "Request.h"

#include <vector>

namespace halvix::filters
{

/// Whether Halvix's kernels can contour the block. They take images, rectilinear grids and
/// curvilinear grids with two or three dimensions.
bool suitsKernels(const Block& block);

/// Presents such blocks as the grids that Contour::run takes, and keeps them between updates.
class GridInput
{
public:
  /// All ranks must call this. Throws BadInput.
  const std::vector<Grid>& read(
    vtkHalvixUpdate& update, const std::vector<Block>& blocks, const ContourSettings& settings);

private:
  void add(const Block& block, int component, Progress& progress);

  std::vector<Grid> grids_;
  Held held_;
};

} // namespace halvix::filters
