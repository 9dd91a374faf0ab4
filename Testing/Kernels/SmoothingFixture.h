// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Support/Backends.h"
#include "Support/PlainSmoothing.h"

namespace halvix::test
{

template <class Real>
PointSource sourceOf(const Scan<Real>& scan, Index first = 0, Index end = -1)
{
  end = end < 0 ? static_cast<Index>(scan.size()) : end;
  return { ArrayView::of(
    reinterpret_cast<const Real*>(scan.data()) + 3 * first, 3 * (end - first)) };
}

template <class Real>
Scan<Real> scanIn(const HostArray& coordinates)
{
  EXPECT_EQ(coordinates.type, scalarTypeOf<Real>());
  const auto* const first = coordinates.as<std::array<Real, 3>>();
  return { first, first + coordinates.size / 3 };
}

inline std::vector<std::vector<Index>> rowsIn(const SmoothedPoints& smoothed)
{
  std::vector<std::vector<Index>> rows(smoothed.positions.size / 3);
  for (Index index = 0; index < smoothed.edges.size; index += 2)
  {
    rows.at(smoothed.edges.as<Index>()[index]).push_back(smoothed.edges.as<Index>()[index + 1]);
  }
  return rows;
}

template <class Real>
Scan<Real> smoothed(
  const Execution& execution, const Scan<Real>& scan, const SmoothingParameters& parameters = {})
{
  return scanIn<Real>(
    PointSmoother().run(execution, { sourceOf(scan) }, parameters).sources[0].positions);
}

inline SmoothingParameters iterated(int iterations)
{
  SmoothingParameters parameters;
  parameters.iterations = iterations;
  return parameters;
}

} // namespace halvix::test
