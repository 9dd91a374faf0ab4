// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Volumes.h"

#include "halvix/Contour/Cases.h"

#include <functional>
#include <map>

namespace halvix::test
{

/// Marching cubes one cell at a time, with no bit tricks and no slabs, on a unit grid. It shares
/// only the case table with Halvix, and the Filters tests check that against VTK.
class PlainMarchingCubes
{
public:
  struct Vertex
  {
    Point position;
    Point gradient;
  };

  /// A sample that may not be used is NaN.
  PlainMarchingCubes(std::vector<long double> values, const Shape& shape, double isovalue,
    const std::function<bool(Index)>& isSkipped = nullptr)
    : values_(std::move(values))
    , shape_(shape)
    , isovalue_(isovalue)
  {
    Shape cellShape = shape;
    for (int axis = 0; axis < 3; ++axis)
    {
      cellShape[axis] = std::max<Index>(shape[axis] - 1, 1);
      if (shape[axis] > 1)
      {
        axes_.push_back(axis);
      }
    }
    for (Index cell = 0; cell < samplesIn(cellShape); ++cell)
    {
      if (!isSkipped || !isSkipped(cell))
      {
        march(indexOf(cell, cellShape), cell);
      }
    }
  }

  /// By edge key, which is Halvix's order too.
  std::map<Index, Vertex> vertices;
  std::vector<Index> cornerKeys;
  std::vector<Index> sourceCells;

private:
  [[nodiscard]] Index sampleAt(const Shape& index) const
  {
    return index[0] + shape_[0] * (index[1] + shape_[1] * index[2]);
  }

  [[nodiscard]] long double at(Shape index, int axis = 0, int step = 0) const
  {
    index[axis] += step;
    return index[axis] < 0 || index[axis] >= shape_[axis] ? NAN : values_[sampleAt(index)];
  }

  [[nodiscard]] Shape cornerOf(Shape cell, int corner) const
  {
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
    {
      cell[axes_[axis]] += corner >> axis & 1;
    }
    return cell;
  }

  [[nodiscard]] long double slope(const Shape& index, int axis) const
  {
    const long double back = at(index) - at(index, axis, -1);
    const long double ahead = at(index, axis, 1) - at(index);
    if (std::isnan(back) || std::isnan(ahead))
    {
      return shape_[axis] == 1 ? 0 : std::fmax(back, ahead);
    }
    return (back + ahead) / 2;
  }

  void march(const Shape& cell, Index cellId)
  {
    int pattern = 0;
    for (int corner = 0; corner < 8; ++corner)
    {
      if (std::isnan(at(cornerOf(cell, corner))))
      {
        return;
      }
      pattern |= (at(cornerOf(cell, corner)) >= isovalue_ ? 1 : 0) << corner;
    }
    const contour::Case entry = contour::caseTables()[pattern + (axes_.size() == 3 ? 0 : 256)];
    for (int primitive = 0; primitive < contour::primitiveCount(entry); ++primitive)
    {
      sourceCells.push_back(cellId);
      for (int corner = 0; corner < static_cast<int>(axes_.size()); ++corner)
      {
        const int edge = static_cast<int>(entry >> (12 * primitive + 4 * corner) & 15);
        const int first = contour::firstCornerOfEdge(edge);
        const Shape from = cornerOf(cell, first);
        cornerKeys.push_back(4 * sampleAt(from) + edge / 4);
        vertices[cornerKeys.back()] = vertexBetween(from, cornerOf(cell, first | 1 << edge / 4));
      }
    }
  }

  [[nodiscard]] Vertex vertexBetween(const Shape& from, const Shape& to) const
  {
    const long double weight = (isovalue_ - at(from)) / (at(to) - at(from));
    Vertex vertex{};
    for (int axis = 0; axis < 3; ++axis)
    {
      vertex.position[axis] = static_cast<double>(from[axis] + weight * (to[axis] - from[axis]));
      vertex.gradient[axis] =
        static_cast<double>((1 - weight) * slope(from, axis) + weight * slope(to, axis));
    }
    return vertex;
  }

  std::vector<long double> values_;
  Shape shape_;
  double isovalue_;
  std::vector<int> axes_;
};

} // namespace halvix::test
