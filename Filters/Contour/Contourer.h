// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Update.h"
#include "GridInput.h"
#include "MarkerFinder.h"

#include <set>

namespace halvix::filters
{

/// Implements vtkHalvixContour's update: sends each block to Halvix's kernels or to VTK's filter.
class Contourer
{
public:
  void run(vtkHalvixUpdate& update, ArrayChoice choice, ContourSettings settings);

private:
  using Results = std::vector<vtkSmartPointer<vtkDataObject>>;

  /// Each block, with its index in leavesOf(input).
  using Blocks = std::vector<std::pair<Block, std::size_t>>;

  void readGrids(vtkHalvixUpdate& update, const Blocks& blocks, const ContourSettings& settings);
  void runKernels(
    vtkHalvixUpdate& update, const Blocks& blocks, ContourSettings& settings, Results& results);
  std::string runVtk(vtkHalvixUpdate& update, const Blocks& blocks, const ContourSettings& settings,
    Results& results);

  Contour kernels_;
  MarkerFinder markers_;
  std::optional<GridInput> input_;

  /// The warnings of the latest update, which the next update does not repeat.
  std::set<std::string> warnings_;
};

} // namespace halvix::filters
