// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/InputVersion.h"
#include "Request.h"
#include "halvix/Comm/Collectives.h"

#include <memory>
#include <vector>

class vtkInformation;

namespace halvix::filters
{

/// The extent of a dataset that Halvix's kernels take: an image, a rectilinear or a curvilinear
/// grid with two or three dimensions.
std::optional<Extent> kernelExtentOf(vtkDataObject& dataset);

/// The box around the pipeline's whole extent and all the ranks' pieces.
std::optional<Extent> wholeExtent(
  const std::optional<Extent>& piece, vtkInformation& inputInformation, const Collectives& ranks);

/// Grids for Kernels, and the arrays that they point into.
struct GridInput
{
  std::vector<Grid> grids;
  std::vector<std::shared_ptr<void>> arrays;

  /// The block must have a kernel extent. Throws BadInput.
  void add(const Block& block, const ContourSettings& settings, Progress& progress);
};

/// Adds the marks of what is read from the block.
void appendMarks(const Block& block, const ContourSettings& settings, Marks& marks);

} // namespace halvix::filters
