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

  /// The least or greatest value, if it fills an area with a cliff round it, where a real plateau
  /// has slopes. NetCDF's reader scales the fill value of a packed variable, so it is no usual
  /// marker.
  [[nodiscard]] std::optional<double> packedMarker() const;

private:
  const HoleProblem& problem_;
  HostView mask_;
};

/// Stores `value`, rounded and clamped for an integer type, and then beside `marker` if on it.
template <class Real, class T>
void storeRounded(Real value, double marker, T& to)
{
  using Limits = std::numeric_limits<T>;
  const auto low = static_cast<Real>(Limits::lowest());
  const auto high = static_cast<Real>(Limits::max());
  if constexpr (std::is_integral_v<T>)
  {
    const Real whole = std::nearbyint(std::clamp(value, low, high));
    const bool goesDown = whole == high || (value < whole && whole > low);
    value = whole != marker ? whole : whole + (goesDown ? -1 : 1);
  }
  to = value <= low ? Limits::lowest() : value >= high ? Limits::max() : static_cast<T>(value);
}

} // namespace halvix::relaxation
