// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "SmoothingFixture.h"

#include "halvix/Primitives/Vector.h"
#include "halvix/Smoothing/ScanCleaner.h"

namespace halvix::test
{

using Values = std::vector<double>;

template <class Real>
Vector vectorAt(const Scan<Real>& scan, Index point)
{
  return { scan[point][0], scan[point][1], scan[point][2] };
}

inline Values valuesIn(const ArrayView& array)
{
  Values values(array.size);
  for (Index index = 0; index < array.size; ++index)
  {
    values[index] = array.at(index);
  }
  return values;
}

/// Each step's arrays for a range of the points, with those of each point together.
struct Steps
{
  OutlierParameters outliers;
  NormalParameters normals;
  DenoisingParameters denoising;

  [[nodiscard]] Values run(const Execution& execution, const std::vector<ScanSource>& sources) const
  {
    ScanCleaner cleaner;
    const OutlierResult first = cleaner.findOutliers(execution, sources, outliers);
    const NormalResult second = cleaner.estimateNormals(execution, sources, normals);
    const DenoisingResult third = cleaner.denoise(execution, sources, denoising);
    Values all;
    for (Index point = 0; point < sources[0].count(); ++point)
    {
      for (const Array& array : { first.outliers, first.meanDistances, second.normals,
             second.curvatures, third.sources[0].positions })
      {
        const Index width = array.size / sources[0].count();
        const Values own = valuesIn(array.slice(point * width, width));
        all.insert(all.end(), own.begin(), own.end());
      }
      all.insert(all.end(), { static_cast<double>(first.count), third.noise });
    }
    return all;
  }
};

} // namespace halvix::test
