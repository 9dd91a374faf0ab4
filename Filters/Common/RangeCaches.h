// SPDX-License-Identifier: BSD-3-Clause
#pragma once

class vtkDataObject;

namespace halvix::filters
{

/// Computes an output's bounds and array ranges on all cores, and stores them in VTK's own caches.
/// ParaView asks for them after every update, and VTK would take far longer than the update itself.
void fillRangeCaches(vtkDataObject& output);

} // namespace halvix::filters
