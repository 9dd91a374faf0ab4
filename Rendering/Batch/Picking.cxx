// SPDX-License-Identifier: BSD-3-Clause
#include "Picking.h"

#include <vtkDataArray.h>
#include <vtkDataObject.h>
#include <vtkHardwareSelector.h>

namespace halvix::rendering
{
namespace
{

/// A pixel holds 24 bits of a number.
constexpr int pixelBits = 24;

vtkIdType readPixel(const unsigned char* pixel)
{
  return pixel[0] | pixel[1] << 8 | pixel[2] << 16;
}

void writePixel(unsigned char* pixel, vtkIdType number)
{
  for (int channel = 0; channel < 3; ++channel)
  {
    pixel[channel] = number >> 8 * channel & 0xFF;
  }
}

} // namespace

bool translateCellPass(vtkHardwareSelector& selector, const CellNumbering& numbering,
  const std::vector<unsigned int>& pixels)
{
  const int pass = selector.GetCurrentPass();
  const bool isOfBlocks = pass == vtkHardwareSelector::COMPOSITE_INDEX_PASS;
  const bool isHigh = pass == vtkHardwareSelector::CELL_ID_HIGH24;
  if (!isOfBlocks && !isHigh && pass != vtkHardwareSelector::CELL_ID_LOW24)
  {
    return false;
  }
  const unsigned char* const low = selector.GetRawPixelBuffer(vtkHardwareSelector::CELL_ID_LOW24);
  const unsigned char* const high = selector.GetRawPixelBuffer(vtkHardwareSelector::CELL_ID_HIGH24);
  unsigned char* const result = selector.GetPixelBuffer(pass);
  vtkDataArray* const names = isOfBlocks ? numbering.compositeIds : numbering.cellIds;
  // The selector asks again once it has drawn the passes that are still missing.
  if (!result || !low || (!high && (isHigh || selector.HasHighCellIds())) || (isOfBlocks && !names))
  {
    return true;
  }
  // To pick points, each corner is drawn as a primitive of its own.
  const int primitivesPerCell =
    selector.GetFieldAssociation() == vtkDataObject::FIELD_ASSOCIATION_POINTS ? 3 : 1;
  for (const unsigned int at : pixels)
  {
    const vtkIdType primitive =
      readPixel(low + at) | (high ? readPixel(high + at) << pixelBits : 0);
    vtkIdType number = (primitive - numbering.firstPrimitive) / primitivesPerCell;
    if (names && number >= 0 && number < names->GetNumberOfTuples())
    {
      number = static_cast<vtkIdType>(names->GetComponent(number, 0));
    }
    writePixel(result + at, isHigh ? number >> pixelBits : number);
  }
  return true;
}

} // namespace halvix::rendering
