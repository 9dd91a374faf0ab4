#pragma once

#include <vtkDataObject.h>
#include <vtkImageData.h>
#include <vtkSmartPointer.h>

#include <string>
#include <vector>

namespace halvix::benchmarks
{

/// A gyroid, sin x cos y + sin y cos z + sin z cos x, with each axis from 0 to 2 pi `periods`.
struct Scene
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

  std::string name;
  Kind kind;
  int size;
  int periods;

  /// The same values as one image.
  [[nodiscard]] vtkSmartPointer<vtkImageData> image() const;

  /// The scene's dataset, which shares the image's values where it can.
  [[nodiscard]] vtkSmartPointer<vtkDataObject> datasetFrom(vtkImageData& image) const;

  /// Step 0 is the gyroid's 0.3. Each further one is slightly higher.
  [[nodiscard]] double isovalue(int step) const;
};

} // namespace halvix::benchmarks
