// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "ArrayChoice.h"
#include "Arrays.h"

#include "halvix/Primitives/NoData.h"

struct vtkHalvixUpdate;

/// Samples without data: hidden ones, those that vtkValidPointMask marks, and those that hold a
/// marker, which is a value such as -9999 that stands for "no data".
namespace halvix::filters
{

constexpr const char* validMaskName = "vtkValidPointMask";

/// Records in the field data that vtkValidPointMask applies only to these point arrays.
void setMaskedArrays(vtkDataObject& dataset, const std::vector<std::string>& names);

/// The dataset's vtkValidPointMask if it applies to this point array, or else null. The mask of
/// Particles To Grid applies to the averages listed by setMaskedArrays. Any other mask applies to
/// arrays that hold 0, NaN or one fill value where the mask is 0.
vtkDataArray* validMaskFor(vtkDataObject& dataset, vtkAbstractArray& array);

/// Records that vtkValidPointMask, if there is one, no longer applies to the array `name`.
void unmask(vtkDataObject& dataset, const std::string& name);

/// The points that are hidden, or at which `array` is masked. The array may be null.
Flags hiddenPointsOf(vtkDataObject& dataset, vtkAbstractArray* array, Held& held);

/// The cells that are flagged as hidden or, on a structured grid, have a hidden corner.
Flags hiddenCellsOf(vtkDataObject& dataset, Held& held);

using halvix::likelyMarkerIn;

/// Guesses a marker among all components of a VTK array, which may be null.
std::optional<double> likelyMarkerIn(vtkAbstractArray* array, std::optional<Index> stride = {});

/// Finds the array of the original input from which ParaView derived the chosen one.
ArrayChoice::Found originOf(const ArrayChoice& choice, vtkDataObject& leaf);

/// ParaView averages a cell array that is chosen as a point array, and the reverse, and so blends
/// no-data values in. If the array has any, this points `update.input` and `choice` at the original
/// array, and with `always` also if it has none. If ParaView derives the array from another, such
/// as a magnitude, this only warns.
void avoidConvertedArray(
  vtkHalvixUpdate& update, ArrayChoice& choice, std::optional<double> given, bool always = false);

} // namespace halvix::filters
