// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include <vtkDataObject.h>
#include <vtkImageData.h>
#include <vtkSmartPointer.h>

#include <vector>

namespace halvix::benchmarks
{

/// A gyroid, sin x cos y + sin y cos z + sin z cos x, with each axis from 0 to 2 pi `periods`.
struct Gyroid
{
  enum Kind
  {
    Floats,
    Shorts,
    TwoMoreArrays,
    Rectilinear,
    Curvilinear,
    Blocks
  };

  Kind kind;
  int size;
  int periods;

  [[nodiscard]] vtkSmartPointer<vtkImageData> image() const;
  [[nodiscard]] vtkSmartPointer<vtkDataObject> dataset() const;

  /// Those that the contour must read.
  [[nodiscard]] int bytesOfASample() const
  {
    return kind == Shorts ? 2 : 4 + (kind == Curvilinear ? 12 : 0);
  }

  /// Step 0 is the gyroid's 0.3. Each further one is slightly higher.
  [[nodiscard]] double isovalue(int step) const;
};

} // namespace halvix::benchmarks
