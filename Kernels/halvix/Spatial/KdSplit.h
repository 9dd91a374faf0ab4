// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Slot.h"
#include "halvix/Spatial/Geometry.h"

#include <vector>

namespace halvix::spatial
{

/// Parts the subdomains from `first` up to `end`: those from `middleOf(first, end)` on get what
/// lies at or above `position`. That number, less one, is its place in the list of cuts.
struct Cut
{
  double position = 0;
  Index axis = 0;
};

HALVIX_PORTABLE int middleOf(int first, int end)
{
  return (first + end) / 2;
}

/// Boxes that fill space, one for each subdomain of all ranks.
struct KdSplit
{
  std::vector<Cut> cuts;
  std::vector<Box> boxes;
};

/// Gives each subdomain about as many of the samples, which must be finite.
KdSplit divideSpace(std::vector<Vector> samples, int subdomains);

/// One point from each stretch of `stride`, at a place that no order of the points is in step with.
template <class Real>
struct TakeSamples
{
  const Point<Real>* points;
  Index stride;
  Vector* samples;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const auto scrambled = static_cast<Index>((index + 1) * 0x9E3779B97F4A7C15U >> 33U);
    samples[index] = vectorOf(snapped(points[index * stride + scrambled % stride]));
  }
};

template <class Real>
struct LabelOwners
{
  const Point<Real>* points;
  const Cut* cuts;
  int subdomains;
  Slot* labels;

  /// A point that is not finite stays here.
  Slot here;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Point<Real> point = snapped(points[index]);
    int first = 0;
    for (int end = subdomains; end - first > 1;)
    {
      const int middle = middleOf(first, end);
      const Cut cut = cuts[middle - 1];
      (along(static_cast<int>(cut.axis), point) < cut.position ? end : first) = middle;
    }
    labels[index] = isFinite(point) ? first : here;
  }
};

} // namespace halvix::spatial
