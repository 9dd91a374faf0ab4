#pragma once

#include <vtkAbstractArray.h>
#include <vtkSmartPointer.h>

namespace halvix::filters
{

/// What vtkAbstractArray::CreateArray makes. The usual numeric types find their ranges on all
/// cores: ParaView asks for several after every update, which takes VTK far longer than the update.
vtkSmartPointer<vtkAbstractArray> newArray(int vtkType);

} // namespace halvix::filters
