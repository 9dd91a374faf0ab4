// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Arrays.h"

/// Samples that are flagged as having no data: hidden ones, and those that vtkValidPointMask marks.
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

inline bool isSet(const Flags& flags, Index index)
{
  return flags.bytes && (flags.bytes[index] & flags.mask) != 0;
}

/// The points that are hidden, or at which `array` is masked. The array may be null.
Flags hiddenPointsOf(vtkDataObject& dataset, vtkAbstractArray* array, Held& held);

/// The cells that are flagged as hidden or, on a structured grid, have a hidden corner.
Flags hiddenCellsOf(vtkDataObject& dataset, Held& held);

} // namespace halvix::filters
