// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Arrays.h"

class vtkDataObject;

/// Samples that are flagged as having no data: hidden ones, and those that vtkValidPointMask marks.
namespace halvix::filters
{

constexpr const char* validMaskName = "vtkValidPointMask";

/// Says that the dataset's mask holds for these point arrays alone.
void setMaskedArrays(vtkDataObject& dataset, const std::vector<std::string>& names);

/// The dataset's vtkValidPointMask, if it holds for this point array. Particles To Grid's holds for
/// its averages, and any other for the arrays that are blank where it is 0.
vtkDataArray* validMaskFor(vtkDataObject& dataset, vtkAbstractArray& array);

/// Says that the mask, if there is one, no longer holds for an array.
void unmask(vtkDataObject& dataset, const char* name);

inline bool isSet(const Flags& flags, Index index)
{
  return flags.bytes && (flags.bytes[index] & flags.mask) != 0;
}

/// The points that are hidden, or at which `array` is masked. The array may be null.
Flags hiddenPointsOf(vtkDataObject& dataset, vtkAbstractArray* array, Held& held);

/// The cells that are hidden, themselves or, on a structured grid, by a hidden corner.
Flags hiddenCellsOf(vtkDataObject& dataset, Held& held);

} // namespace halvix::filters
