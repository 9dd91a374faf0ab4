// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Frame.h"
#include "halvix/Relaxation/Sparse/NodeKernels.h"

namespace halvix::relaxation
{

/// The bits for the sample's two outer faces, where the potential is 0 and 1.
namespace face
{
constexpr std::uint8_t low = 1;
constexpr std::uint8_t high = 2;
constexpr std::uint8_t both = 3;
} // namespace face

/// The conducting voxels, for a flow along one axis.
struct Voxels
{
  NodesView nodes;
  int axis;
  const float* resistivities;

  /// The faces that each node's region touches.
  const std::uint8_t* reached = nullptr;

  [[nodiscard]] HALVIX_PORTABLE Index alongAxis(const Place& place) const
  {
    return axis == 0 ? place[0] : axis == 1 ? place[1] : place[2];
  }

  [[nodiscard]] HALVIX_PORTABLE int facesAt(const Place& place) const
  {
    return (alongAxis(place) == 0 ? face::low : 0) |
      (alongAxis(place) + 1 == alongAxis(nodes.lattice.whole.size) ? face::high : 0);
  }

  [[nodiscard]] HALVIX_PORTABLE double resistivityOf(Index node) const
  {
    return resistivities ? resistivities[node] : 1;
  }
};

struct FacesReached
{
  Index low = 0;
  Index high = 0;

  HALVIX_PORTABLE void addTo(FacesReached& total) const
  {
    atomic::max(&total.low, low);
    atomic::max(&total.high, high);
  }
};

struct FindFacesReached
{
  using Totals = FacesReached;

  Voxels voxels;

  HALVIX_PORTABLE void operator()(Index node, Local /*label*/, FacesReached& reached) const
  {
    const int faces = node < voxels.nodes.count ? voxels.facesAt(voxels.nodes.placeOf(node)) : 0;
    reached.low |= faces & face::low;
    reached.high |= faces & face::high;
  }
};

/// For each own node: its link to a face, half a voxel away, and a linear first guess. No flux
/// passes through a region that lacks a face, so its nodes are held at their known potential.
struct StartFlow
{
  Voxels voxels;
  double axisWeight;
  float* rowSums;

  /// The potential to which the row sum ties each node: 0 or 1.
  std::uint8_t* held;
  double* solution;

  HALVIX_PORTABLE void operator()(Index node) const
  {
    const Place place = voxels.nodes.placeOf(node);
    const int reached = voxels.reached[node];
    const int faces = reached == face::both ? voxels.facesAt(place) : reached;
    held[node] = faces == face::high;
    rowSums[node] = static_cast<float>(reached != face::both ? 16
        : faces != 0 ? 2 * axisWeight / voxels.resistivityOf(node)
                     : 0);
    solution[node] = reached != face::both ? held[node]
                                           : (static_cast<double>(voxels.alongAxis(place)) + 0.5) /
        static_cast<double>(voxels.alongAxis(voxels.nodes.lattice.whole.size));
  }
};

struct Dissipation
{
  double power = 0;

  HALVIX_PORTABLE void merge(const Dissipation& other) { power += other.power; }
};

/// For each own node: the residual, and the power. Across a difference of 1 the power is the flux,
/// and its error is only the square of the potential's.
struct FindFlowResidual
{
  using Value = Dissipation;

  GraphOperator matrix;
  const std::uint8_t* held;
  const double* solution;
  Residuals residuals;

  HALVIX_PORTABLE void operator()(Index node, Dissipation& total) const
  {
    const double own = solution[node];
    double inflow = matrix.rowSum(node) * (held[node] - own);
    double power = 2 * inflow * (held[node] - own);
    matrix.forEachLink(node,
      [&](Local other, double weight)
      {
        const double difference = solution[other] - own;
        inflow += weight * difference;
        power += weight * difference * difference;
      });
    residuals.set(node, inflow);
    total.power += power / 2;
  }
};

/// For each line of own voxels along `across`, which is not the flow's axis: the sum of the
/// residuals.
struct SumAlongLines
{
  NodesView nodes;
  int across;
  const double* residuals;
  double* sums;

  /// The first voxel of each line.
  [[nodiscard]] HALVIX_PORTABLE Extent starts() const
  {
    Extent box = nodes.own;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      box.size[axis] = axis == across ? 1 : box.size[axis];
    }
    return box;
  }

  HALVIX_PORTABLE void operator()(Index line) const
  {
    double sum = 0;
    for (Place place = starts().placeOf(line); nodes.own.contains(place);)
    {
      const Local node = nodes.nodeAt(place);
      sum += node != noNode ? residuals[node] : 0;
      place = { place[0] + (across == 0), place[1] + (across == 1), place[2] + (across == 2) };
    }
    sums[line] = sum;
  }
};

constexpr Index hostGrain(const SumAlongLines& /*kernel*/)
{
  return 256;
}

/// For each own voxel from `first` on: its potential, and the mean of the flux through its two
/// faces across each axis.
struct WriteFlow
{
  Voxels voxels;
  const double* solution;

  /// Each axis's direction, times the greatest conductivity over its spacing.
  Frame scales;
  bool inDouble;
  Index first = 0;
  void* potential = nullptr;
  void* flux = nullptr;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const NodesView& nodes = voxels.nodes;
    const Place place = nodes.own.placeOf(first + index);
    const Local node = nodes.nodeAt(place);
    const int reached = node != noNode ? voxels.reached[node] : 0;
    const double own = reached != 0 ? solution[node] : NAN;
    Vector sum{};
    if (reached == face::both)
    {
      const double resistivity = voxels.resistivityOf(node);
      const int faces = voxels.facesAt(place);
      const double outwards = faces == face::low ? -own : faces == face::high ? own - 1 : 0;
      sum = scales.times({ voxels.axis == 0 ? 1.0 : 0, voxels.axis == 1 ? 1.0 : 0,
              voxels.axis == 2 ? 1.0 : 0 }) *
        (outwards / resistivity);
      nodes.lattice.forEachNeighbour(place,
        [&](int direction, const Place& beside)
        {
          if (const Local other = nodes.nodeAt(beside); other != noNode)
          {
            const double drop = (own - solution[other]) * (direction % 2 * 2 - 1);
            sum = sum +
              scales.axis[direction / 2] *
                (voxels.resistivities ? drop / (resistivity + voxels.resistivities[other])
                                      : drop / 2);
          }
        });
    }
    storeReal(potential, inDouble, index, own);
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      storeReal(flux, inDouble, 3 * index + axis, sum[axis]);
    }
  }
};

} // namespace halvix::relaxation
