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
      unstructured::Jacobian found =
        positions.data ? differences.solve(axes) : differences.solve(axes, HUGE_VAL);
      if (positions.data && !found.isFinite())
      {
        found = inCellsAt(place, sample, component);
      }
      output.store(index, component,
        found.times(found.isFinite() && isFinite(usableAt(sample, component)) ? 1 : NAN));
    }
  }

  /// The mean of the gradients in the middles of a sample's cells, for an axis or a pole, on which
  /// neighbouring samples coincide.
  [[nodiscard]] HALVIX_PORTABLE unstructured::Jacobian inCellsAt(
    const Place& place, Index sample, int component) const
  {
    unstructured::PointSum sum;
    for (int cell = 0; cell < 1 << axes; ++cell)
    {
      unstructured::Differences differences;
      bool exists = true;
      for (int corner = 1; corner < 1 << axes && exists; ++corner)
      {
        Index other = sample;
        Index stride = 1;
        Vector weights{};
        HALVIX_UNROLL
        for (int axis = 0; axis < 3; stride *= extent.size[axis++])
        {
          const int step = (corner >> axis & 1) * ((cell >> axis & 1) * 2 - 1);
          exists = exists && place[axis] + step >= 0 && place[axis] + step < extent.size[axis];
          other += step * stride;
          weights[axis] = axis >= axes ? 0 : (corner >> axis & 1) * 2 - 1;
        }
        if (exists)
        {
          differences.add(weights, positions[other] - positions[sample],
            values.at(other, component) - values.at(sample, component));
        }
      }
      if (const unstructured::Jacobian term = differences.solve(axes); exists && term.isFinite())
      {
        sum.add(term, 1);
      }
    }
    return sum.total.times(1 / sum.weight);
  }

  [[nodiscard]] HALVIX_PORTABLE Vector usableAt(Index sample, int component) const
  {
    return positions.data && !isFinite(positions[sample]) ? Vector{ NAN, NAN, NAN }
                                                          : values.at(sample, component);
  }
};

} // namespace halvix::gradient
