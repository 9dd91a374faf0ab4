// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Extent.h"
#include "halvix/Mesh/Views.h"
#include "halvix/Unstructured/Derivatives.h"
#include "halvix/Unstructured/Samples.h"

namespace halvix::gradient
{

/// For each sample from `first` on: central differences, one-sided at a border or beside a gap.
struct DifferentiateGrid
{
  /// The axes with more than one sample come first.
  Extent extent;
  int axes = 0;

  /// The step along each axis, for a unit of `coordinates` if there are any.
  Frame steps{};
  const double* coordinates[3] = {};

  /// For a curvilinear grid.
  mesh::Triples positions{};

  unstructured::SampleView values{};

  /// The first sample that `positions` and `values` have.
  Index firstLoaded = 0;

  Index first = 0;
  unstructured::DerivedOutput output{};

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Place place = extent.placeOf(first + index);
    const Index sample = first + index - firstLoaded;
    for (int component = 0; component < values.components; component += 3)
    {
      const Vector own = values.at(sample, component);
      unstructured::Differences differences;
      Index stride = 1;
      HALVIX_UNROLL
      for (int axis = 0; axis < 3; stride *= extent.size[axis++])
      {
        if (axis < axes)
        {
          const Vector before =
            place[axis] > 0 ? usableAt(sample - stride, component) : Vector{ NAN, NAN, NAN };
          const Vector after = place[axis] + 1 < extent.size[axis]
            ? usableAt(sample + stride, component)
            : Vector{ NAN, NAN, NAN };
          const Index back = isFinite(before) ? 1 : 0;
          const Index ahead = isFinite(after) ? 1 : 0;
          differences.changes[axis] = (ahead > 0 ? after : own) - (back > 0 ? before : own);
          const double* const planes = coordinates[axis];
          differences.steps.axis[axis] = positions.data
            ? positions[sample + ahead * stride] - positions[sample - back * stride]
            : steps.axis[axis] *
              (planes ? planes[place[axis] + ahead] - planes[place[axis] - back]
                      : static_cast<double>(back + ahead));
        }
      }
      const unstructured::Jacobian found = differences.solve(axes);
      output.store(index, component,
        found.times(found.isFinite() && isFinite(usableAt(sample, component)) ? 1 : NAN));
    }
  }

  [[nodiscard]] HALVIX_PORTABLE Vector usableAt(Index sample, int component) const
  {
    return positions.data && !isFinite(positions[sample]) ? Vector{ NAN, NAN, NAN }
                                                          : values.at(sample, component);
  }
};

} // namespace halvix::gradient
