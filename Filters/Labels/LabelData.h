// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/NoData.h"
#include "../Common/Update.h"

#include "halvix/Labels/LabelSurfaces.h"

class vtkPolyData;
class vtkTable;

/// Label maps on their way to the Kernels library, and their surfaces on the way back.
namespace halvix::filters
{

/// An image for each of the input's leaves. One without the array is empty.
struct LabelImages
{
  /// Keeps the images while the input is the same, since kept data may view their copies. Also
  /// readies the update's execution. Throws BadInput.
  void read(vtkHalvixUpdate& update, const ArrayChoice& choice);

  std::vector<LabelImage> images;
  Held held;
};

vtkSmartPointer<vtkPolyData> polyDataOf(const LabelSurface& surface);

/// Gives the update's output, which is a multiblock, a named block for each label.
void fillLabelBlocks(vtkHalvixUpdate& update, const LabelResult& result);

void fillLabelTable(const std::vector<LabelRow>& rows, bool areUnsigned, vtkTable& table);

} // namespace halvix::filters
