// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "ParticleInput.h"

/// Strings and variants have no fixed size, so they do not travel with their particles. A particle
/// carries its origin instead, and the rank where it arrives asks the one that it came from.
namespace halvix::filters
{

constexpr int originPointBits = 40;

/// For a point counted through a rank's leaves. It is never 0, which stands for no origin.
constexpr Index originOf(int rank, Index point)
{
  return (Index{ rank } + 1) << originPointBits | point;
}

/// The origins of a block's points. Those past `filled` stay empty.
struct TextRequest
{
  const HostArray* origins;
  Index filled;
};

/// One array for each request. All ranks call this.
std::vector<vtkSmartPointer<vtkAbstractArray>> fetchText(vtkHalvixUpdate& update,
  const ParticleInput& input, const ArraySpec& spec, const std::vector<TextRequest>& requests);

} // namespace halvix::filters
