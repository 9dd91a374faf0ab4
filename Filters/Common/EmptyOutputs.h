// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <vtkSmartPointer.h>

class vtkDataObject;
class vtkImageData;
class vtkInformation;

/// Outputs without data that are safe for whatever follows.
namespace halvix::filters
{

/// Gives each point set that has no points an empty list of them, or VTK keeps its last bounds.
void forgetOldBounds(vtkDataObject& output);

/// ParaView's Compute Quartiles crashes on an array without values.
void removeEmptyArrays(vtkDataObject& output);

/// Gives an empty tree the input's blocks, or else one block, all empty. Some of ParaView's filters
/// never end on a tree without any.
void addEmptyBlocks(vtkDataObject* input, vtkDataObject& output);

/// An image with the arrays of `data` but no samples, or null if `data` is no image with samples.
vtkSmartPointer<vtkImageData> arraysOfImage(vtkDataObject* data);

/// Gives an image the extent that was announced, since writers and imaging filters read that much
/// whatever arrives. Its samples are hidden, and NaN in the announced scalars and in arrays like
/// those of `model`, which may be null. Throws OutOfHostMemory.
void fillWithHiddenSamples(
  vtkImageData& image, vtkInformation& outputInformation, vtkImageData* model);

} // namespace halvix::filters
