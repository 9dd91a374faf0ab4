// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Basics.h"

#include <vtkSmartPointer.h>

class vtkDataObject;
class vtkImageData;
class vtkInformation;
class vtkPoints;

/// Readies an output, even one without data, for the filters and writers downstream.
namespace halvix::filters
{

/// Computes an output's bounds and array ranges on all cores, and stores them in VTK's own caches.
/// ParaView asks for them after every update, and VTK would take far longer than the update itself.
HALVIX_EXPORT void fillRangeCaches(vtkDataObject& output);

/// The same for the bounds alone, unless the points already know them.
HALVIX_EXPORT void fillBoundsCache(vtkPoints& points);

/// Gives each point set without points an empty vtkPoints. Otherwise VTK keeps its previous bounds.
void forgetOldBounds(vtkDataObject& output);

/// Removes the arrays of empty point sets, since ParaView's Compute Quartiles crashes on them.
void removeEmptyArrays(vtkDataObject& output);

/// Gives an empty composite output the input's structure, or else one leaf, with empty datasets.
/// Some of ParaView's filters hang on a composite dataset without any. A mesh gets empty lists.
void addEmptyStructure(vtkDataObject* input, vtkDataObject& output);

/// Gives an image without samples the scalars that were announced by name, unless it has them.
/// Imaging filters crash if the array that they were given is gone.
void addAnnouncedScalars(vtkImageData& image, vtkInformation& outputInformation);

/// An image with the arrays of `data` but no samples, or null if `data` is no image with samples.
vtkSmartPointer<vtkImageData> arraysOfImage(vtkDataObject* data);

/// Gives an image the extent announced in RequestInformation, since writers and imaging filters
/// read that extent whatever the image holds. It gets the announced scalars and arrays like those
/// of `model`, which may be null. All samples are hidden, and scalars are NaN. Throws
/// OutOfHostMemory.
void fillWithHiddenSamples(
  vtkImageData& image, vtkInformation& outputInformation, vtkImageData* model);

} // namespace halvix::filters
