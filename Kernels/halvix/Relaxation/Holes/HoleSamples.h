// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/HoleFilling.h"
#include "halvix/Relaxation/Sparse/Nodes.h"

namespace halvix::relaxation
{

/// The host's passes over a rank's field: finding its holes, and writing the result.
class HoleSamples
{
public:
  explicit HoleSamples(const HoleProblem& problem);

  /// A MarkRun for the holes of a component.
  void mark(int component, Index first, Index count, std::uint8_t* marks) const;

  /// The components, in host memory.
  std::vector<HostView> field;

  /// Copies some samples of a component into an array of all, interleaved.
  void copy(int component, Index first, Index count, const Array& all) const;

private:
  const HoleProblem& problem_;
  HostView mask_;
};

/// Stores `value`, rounded and clamped for an integer type.
template <class T>
void storeRounded(double value, T& to)
{
  using Limits = std::numeric_limits<T>;
  value = std::is_integral_v<T> ? std::nearbyint(value) : value;
  to = value <= static_cast<double>(Limits::lowest()) ? Limits::lowest()
    : value >= static_cast<double>(Limits::max())     ? Limits::max()
                                                      : static_cast<T>(value);
}

} // namespace halvix::relaxation
