// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Datasets.h"

#include <gtest/gtest.h>
#include <vtkPolyData.h>

#include <string>
#include <vector>

namespace halvix::test
{

struct Comparison
{
  double tolerance = 1e-3;

  /// Arrays that must agree too.
  std::vector<const char*> pointArrays{};
  std::vector<const char*> cellArrays{};

  bool sameWinding = true;
};

/// Whether two surfaces are the same set of cells, in any order.
testing::AssertionResult sameCells(
  vtkPolyData& actual, vtkPolyData& expected, const Comparison& comparison = {});

std::vector<vtkIdType> cornersOf(vtkPolyData& surface, vtkIdType cell);

/// Twice as long as the triangle's area, on the side from which it winds anticlockwise.
Vector windingOf(vtkPolyData& surface, vtkIdType triangle);

double areaOf(vtkPolyData& surface);

/// What closed triangles bound, or closed lines in the plane z = 0.
double contentOf(vtkPolyData& surface);

/// Whether each edge of a triangle, or each end of a line, meets one of the opposite direction.
bool isClosed(vtkPolyData& surface);

bool usesEveryPoint(vtkPolyData& surface);

Vector vectorAt(vtkPolyData& surface, const char* pointArray, vtkIdType point);

/// The field-data string HalvixBackend.
std::string reportOf(vtkDataObject& output);

} // namespace halvix::test
