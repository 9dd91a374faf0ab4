// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Slot.h"
#include "halvix/Spatial/Sites.h"

#include <vector>

namespace halvix::spatial
{

/// A plane that splits the subdomains [first, end). Those from `middle = middleOf(first, end)` on
/// get the space at or above `position`. The cut is stored at KdSplit::cuts[middle - 1].
struct Cut
{
  double position = 0;
  Index axis = 0;
};

HALVIX_PORTABLE int middleOf(int first, int end)
{
  return (first + end) / 2;
}

/// A k-d decomposition of all space into one box for each subdomain of all ranks.
struct KdSplit
{
  std::vector<Cut> cuts;
  std::vector<Box> boxes;
};

/// Gives all subdomains about the same number of samples. The samples must be finite.
KdSplit divideSpace(std::vector<Vector> samples, int subdomains);

/// Samples one point in every `stride`, at a hashed offset to avoid aliasing with the input order.
template <class Real>
struct TakeSamples
{
  const Triple<Real>* points;
  Index stride;
  Vector* samples;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const auto scrambled = static_cast<Index>((index + 1) * 0x9E3779B97F4A7C15U >> 33U);
    samples[index] = vectorOf(snapped(points[index * stride + scrambled % stride]));
  }
};

/// Labels each point with the subdomain whose box contains it.
template <class Real>
struct LabelOwners
{
  const Triple<Real>* points;
  const Cut* cuts;
  int subdomains;
  Slot* labels;

  /// The current subdomain, where points that are not finite stay.
  Slot here;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Triple<Real> point = snapped(points[index]);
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
