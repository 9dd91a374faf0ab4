// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "ParticleInput.h"

/// Strings and variants have no fixed size, so they do not travel with their particles. A particle
/// carries its *origin* (source rank and point), from which its new rank then fetches the values.
namespace halvix::filters
{

constexpr int originPointBits = 40;

/// Encodes a rank and a point, numbered through the rank's leaves. Never 0, which means no origin.
constexpr Index originOf(int rank, Index point)
{
  return (Index{ rank } + 1) << originPointBits | point;
}

/// The origins of a block's points. Only the first `filled` points get values; the rest stay empty.
struct TextRequest
{
  const HostArray* origins;
  Index filled;
};

/// One array for each request. All ranks call this.
std::vector<vtkSmartPointer<vtkAbstractArray>> fetchText(vtkHalvixUpdate& update,
  const ParticleInput& input, const ArraySpec& spec, const std::vector<TextRequest>& requests);

} // namespace halvix::filters
