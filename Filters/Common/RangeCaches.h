// SPDX-License-Identifier: BSD-3-Clause
#pragma once

class vtkDataObject;

namespace halvix::filters
{

/// Finds an output's bounds and ranges on all cores, and puts them where VTK caches its own.
/// ParaView asks for them after every update, which takes VTK far longer than the update.
void fillRangeCaches(vtkDataObject& output);

} // namespace halvix::filters
