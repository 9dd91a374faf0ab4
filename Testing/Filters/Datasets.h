// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Support/Shapes.h"

#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkRectilinearGrid.h>
#include <vtkSmartPointer.h>
#include <vtkStructuredGrid.h>
#include <vtkUniformGridAMR.h>
#include <vtkVector.h>

// Later versions have these in vtkVector.h.
#if __has_include(<vtkVectorOperators.h>)
#include <vtkVectorOperators.h>
#endif

#include <functional>

namespace halvix::test
{

using Vector = vtkVector3d;
using ValueAtIndex = std::function<double(Index i, Index j, Index k)>;

/// Gives an AMR dataset levels of one block each.
void initializeLevels(vtkUniformGridAMR& amr, int levels);

/// An image whose active scalars are named "value".
vtkSmartPointer<vtkImageData> imageOf(
  const Shape& shape, const ValueAtIndex& value, int type = VTK_FLOAT);

/// Whole numbers from 0 to 100.
vtkSmartPointer<vtkImageData> noiseImage(const Shape& shape, unsigned seed, int type = VTK_FLOAT);

/// An array with `value(tuple, component)`.
vtkSmartPointer<vtkDataArray> arrayOf(const char* name, int type, Index tuples, int components,
  const std::function<double(Index, int)>& value);

/// Sets the active scalars, named "value", from the points' positions.
void sample(vtkDataSet& dataset, const std::function<double(const Vector&)>& value);

/// The image's arrays on unevenly spaced planes.
vtkSmartPointer<vtkRectilinearGrid> rectilinearFrom(
  vtkImageData& image, const Vector& signs = { 1, 1, 1 });

/// The image's arrays on a bent and sheared grid.
vtkSmartPointer<vtkStructuredGrid> curvilinearFrom(
  vtkImageData& image, const Vector& signs = { 1, 1, 1 });

} // namespace halvix::test
