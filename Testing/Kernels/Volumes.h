// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "SameBits.h"
#include "Support/Backends.h"
#include "Support/Shapes.h"

#include "halvix/Contour/Contour.h"

#include <cmath>
#include <random>
#include <vector>

namespace halvix::test
{

template <class T>
Grid gridOf(const std::vector<T>& values, const Shape& shape)
{
  Grid grid;
  grid.extent.size = shape;
  grid.values = ArrayView::of(values.data(), static_cast<Index>(values.size()));
  return grid;
}

/// Whole numbers from 0 to 100.
template <class T>
std::vector<T> noise(const Shape& shape, unsigned seed)
{
  std::mt19937 random(seed);
  std::vector<T> values(samplesIn(shape));
  for (T& value : values)
  {
    value = static_cast<T>(random() % 101);
  }
  return values;
}

/// Smooth, from -3 to 3.
inline std::vector<float> waves(const Shape& shape)
{
  std::vector<float> values(samplesIn(shape));
  for (Index sample = 0; sample < samplesIn(shape); ++sample)
  {
    for (const Index index : indexOf(sample, shape))
    {
      values[sample] += std::sin(0.11F * static_cast<float>(index) + values[sample]);
    }
  }
  return values;
}

inline ContourParameters withAllArrays(std::vector<double> isovalues)
{
  ContourParameters parameters;
  parameters.isovalues = std::move(isovalues);
  parameters.gradients = true;
  parameters.scalars = true;
  parameters.vertexSources = true;
  parameters.cellSources = true;
  parameters.globalIds = true;
  return parameters;
}

inline Surface contourOf(
  const Execution& execution, const Grid& grid, const ContourParameters& parameters)
{
  return Contour().run(execution, { grid }, parameters).surfaces.at(0);
}

inline double valueAt(const HostArray& array, Index index)
{
  return ArrayView{ array.memory.get(), array.type }.at(index);
}

inline testing::AssertionResult sameBits(const Surface& a, const Surface& b)
{
  int position = 0;
  for (const auto array : { &Surface::points, &Surface::normals, &Surface::gradients,
         &Surface::scalars, &Surface::offsets, &Surface::connectivity, &Surface::edges,
         &Surface::weights, &Surface::cellSources, &Surface::globalIds })
  {
    const HostArray& left = a.*array;
    const HostArray& right = b.*array;
    if (!sameBits(left, right))
    {
      return testing::AssertionFailure()
        << "array " << position << " differs; sizes " << left.size << " and " << right.size;
    }
    ++position;
  }
  return testing::AssertionSuccess();
}

} // namespace halvix::test
