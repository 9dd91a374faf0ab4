// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "GlBuffer.h"

class vtkDataArray;
class vtkScalarsToColors;

namespace halvix::rendering
{

/// Gives each tuple its two coordinates in the texture that vtkMapper makes of `table`, and writes
/// them to the buffer from the vertex `firstVertex` on.
void writeColorCoordinates(
  vtkDataArray& scalars, vtkScalarsToColors& table, GlBuffer& buffer, Index firstVertex);

} // namespace halvix::rendering
