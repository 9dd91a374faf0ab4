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

/// The dataset's extent if Halvix's kernels can contour it, or else nothing. They take images,
/// rectilinear grids and curvilinear grids with two or three dimensions.
std::optional<Extent> kernelExtentOf(vtkDataObject& dataset);

/// The bounding extent of the pipeline's whole extent and all ranks' pieces, or nothing if `piece`
/// is nothing. All ranks must call this.
std::optional<Extent> wholeExtent(
  const std::optional<Extent>& piece, vtkInformation& inputInformation, const Collectives& ranks);

/// The grids to pass to Contour::run, and the owners of the memory that they point into.
struct GridInput
{
  std::vector<Grid> grids;
  std::vector<std::shared_ptr<void>> arrays;

  /// kernelExtentOf() must accept the block's dataset. Throws BadInput.
  void add(const Block& block, const ContourSettings& settings, Progress& progress);
};

/// Appends the numbers that identify which values GridInput::add reads from the block.
void appendFingerprint(
  const Block& block, const ContourSettings& settings, Fingerprint& fingerprint);

} // namespace halvix::filters
