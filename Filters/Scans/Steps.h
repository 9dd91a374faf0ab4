// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/ArrayChoice.h"
#include "../Common/Arrays.h"
#include "../Common/Update.h"

#include "halvix/Smoothing/ScanCleaner.h"

class vtkPointSet;

/// What the filters for scanned points share.
namespace halvix::filters
{

/// One for each of the input's leaves. All ranks call this.
std::vector<PointSource> pointSourcesOf(
  const vtkHalvixUpdate& update, const std::optional<ArrayChoice>& pinned, Held& held);

/// The same, with the flags of ghost and hidden points.
std::vector<ScanSource> scanSourcesOf(
  const vtkHalvixUpdate& update, const std::optional<ArrayChoice>& pinned, Held& held);

/// A shallow copy with the new positions and any displacements.
vtkSmartPointer<vtkDataObject> withMovedPoints(vtkDataObject& leaf, const SmoothedPoints& moved);

/// Fills the output with `resultOf(shallow copy, first)` for each leaf that is a point set. `first`
/// is the number of points in the leaves before it.
void fillFromPointSets(vtkHalvixUpdate& update,
  const std::function<vtkSmartPointer<vtkDataObject>(vtkPointSet&, Index first)>& resultOf);

/// Whether withoutPoints() gives an unstructured grid in place of this kind of dataset.
bool losesItsStructure(vtkDataObject* dataset);

/// The dataset without the flagged points and their cells. A set of vertices only gets smaller.
vtkSmartPointer<vtkPointSet> withoutPoints(
  vtkPointSet& dataset, const ArrayView& isRemoved, Progress& progress);

/// Lets the filters that read the same points share one ScanCleaner, and so one tree. Each filter
/// has one of these.
class SharedCleaner
{
public:
  /// The cleaner that holds the update's points, or else this object's own. No other filter gets it
  /// while the result is held. This sets the update's input version.
  std::shared_ptr<ScanCleaner> acquire(vtkHalvixUpdate& update);

  struct Entry;

private:
  std::shared_ptr<Entry> own_;
  std::optional<std::uint64_t> timeOfModified_;
};

} // namespace halvix::filters
