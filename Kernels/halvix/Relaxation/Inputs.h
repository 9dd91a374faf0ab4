// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Tiling.h"

namespace halvix::relaxation
{

/// Also the number of sweeps between two halo exchanges.
constexpr int jacobiHaloDepth(int dimensions)
{
  return dimensions == 2 ? 16 : 4;
}

/// The bits of Inputs::flags.
namespace flag
{
constexpr std::uint8_t excluded = 1;
constexpr std::uint8_t masked = 2;
constexpr std::uint8_t badCentre = 4;
} // namespace flag

/// All of a problem's arrays, absent ones included, in the order of LoadTile::arrays.
std::vector<ArrayView> arraysOf(const RelaxationProblem& problem);

/// A problem's arrays on its tiles, halos included, in the precision of the result. They depend
/// only on the settings in Layout, so they can be kept between runs. An array that the problem
/// lacks is empty.
class Inputs
{
public:
  /// All ranks call this. `progress` is the fraction of the run that the upload accounts for.
  Inputs(Team& team, const Job& job, double progress);

  /// Whether these arrays can be reused for another job on the same input.
  [[nodiscard]] bool suit(const Job& job) const { return layout_ == layoutOf(job); }

  [[nodiscard]] Reals reals(const PerSubdomain<std::byte>& array, int tile) const
  {
    return { tiling.subdomains.address(array, tile), inDouble_ };
  }

  [[nodiscard]] const PerSubdomain<std::byte>& sourceOf(int component) const
  {
    return source[source.size() > 1 ? component : 0];
  }

  Tiling tiling;
  std::vector<PerSubdomain<std::byte>> field;

  /// For Equation::Stencil, the source is divided by the centre coefficient. With coordinates, it
  /// is multiplied by the relative volume.
  std::vector<PerSubdomain<std::byte>> source;

  /// One over the conductivity: infinite where that is 0, and NaN where it is not valid.
  PerSubdomain<std::byte> resistivity;

  /// -coefficient / centre for each direction: four a sample for the first two axes, and in 3D two
  /// for the third axis. Groups of six would suit neither backend's vector loads.
  PerSubdomain<std::byte> planeWeights;
  PerSubdomain<std::byte> depthWeights;

  PerSubdomain<std::uint8_t> flags;

private:
  using Layout =
    std::tuple<RelaxationParameters::Equation, bool, RelaxationParameters::Decomposition,
      std::array<bool, 3>, std::array<bool, 3>, std::vector<Extent>>;

  static Layout layoutOf(const Job& job);

  template <class Real>
  void load(const Job& job, double progress);

  Layout layout_;
  bool inDouble_;
};

} // namespace halvix::relaxation
