// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Relaxation/Job.h"

namespace halvix::relaxation
{

/// The finite volumes round a lattice's samples, relative to those of an even grid.
struct MetricView
{
  std::array<const double*, 3> widths;

  /// Between a sample and the next: one over their distance, times the weight of the axis.
  std::array<const double*, 3> nearness;

  [[nodiscard]] HALVIX_PORTABLE double volumeOf(const Place& place) const
  {
    return widths[0][place[0]] * widths[1][place[1]] * widths[2][place[2]];
  }

  /// The area of the face between two neighbours, over their distance.
  [[nodiscard]] HALVIX_PORTABLE double weightOf(
    const Place& place, int direction, const Place& other) const
  {
    const int axis = direction / 2;
    const int second = axis == 0 ? 1 : 0;
    const int third = axis == 2 ? 1 : 2;
    return nearness[axis][direction % 2 == 0 ? other[axis] : place[axis]] *
      (widths[second][place[second]] * widths[third][place[third]]);
  }
};

/// A job's distances, on each subdomain.
class Metric
{
public:
  Metric(const Job& job, const Subdomains& subdomains)
    : axisWeights(job.axisWeights)
    , subdomains_(subdomains)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      const Index size = job.whole.size[axis];
      const AxisTable& table = job.tables[axis];
      steps[axis] = size > 1 ? std::abs(job.schema.spacing[job.imageAxisOf(axis)]) : 1;
      for (int local = 0; local < subdomains.size(); ++local)
      {
        widths_[axis].push_back(subdomains[local].tabulate(
          size, [&](Index at) { return table.widths.empty() ? 1 : table.widths[at]; }));
        nearness_[axis].push_back(subdomains[local].tabulate(size,
          [&](Index at) { return axisWeights[axis] / (table.gaps.empty() ? 1 : table.gaps[at]); }));
      }
    }
  }

  [[nodiscard]] MetricView on(int local) const
  {
    MetricView view{};
    for (int axis = 0; axis < 3; ++axis)
    {
      view.widths[axis] = subdomains_.address(widths_[axis], local);
      view.nearness[axis] = subdomains_.address(nearness_[axis], local);
    }
    return view;
  }

  /// The mean distance between neighbours, along each axis.
  std::array<double, 3> steps{};
  std::array<double, 3> axisWeights;

private:
  Subdomains subdomains_;
  std::array<PerSubdomain<double>, 3> widths_;
  std::array<PerSubdomain<double>, 3> nearness_;
};

} // namespace halvix::relaxation
