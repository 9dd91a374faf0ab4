// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/Arrays.h"
#include "../Common/ChosenArrays.h"

#include "halvix/Gradient/Gradient.h"

/// The steps of vtkHalvixGradient's update.
namespace halvix::filters
{

/// The name of each of the Derivatives, or "" if it is not wanted.
using DerivativeNames = std::array<std::string, 4>;

/// Sets each Block::marker, and warns of a marker that is missing or matches nothing. All ranks
/// must call this.
void findMarkers(vtkHalvixUpdate& update, std::vector<Block>& blocks, std::optional<double> given);

/// Throws BadInput.
GridField gridFieldOf(const Block& block, Held& held);

/// A shallow copy of the block with the new arrays.
vtkSmartPointer<vtkDataObject> withDerivatives(
  const Block& block, const Derivatives& derivatives, const DerivativeNames& names);

/// The same by VTK's filter, for the cells that the kernels do not take.
vtkSmartPointer<vtkDataObject> differentiateWithVtk(
  vtkHalvixUpdate& update, const Block& block, const DerivativeNames& names);

} // namespace halvix::filters
