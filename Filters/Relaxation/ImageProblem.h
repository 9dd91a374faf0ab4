#pragma once

#include "../Common/ArrayChoice.h"
#include "../Common/Arrays.h"
#include "../Common/InputVersion.h"

#include "halvix/Relaxation/Relaxation.h"

#include <optional>

class vtkImageData;

namespace halvix::filters
{

struct RelaxationArrays
{
  ArrayChoice field;
  std::optional<ArrayChoice> source;
  std::optional<ArrayChoice> conductivity;
  std::optional<ArrayChoice> coefficients;
  std::optional<ArrayChoice> mask;
  std::optional<ArrayChoice> domain;
};

/// An image as a problem for Kernels, and the way back.
class ImageProblem
{
public:
  /// The image has samples and the field. Throws BadInput.
  ImageProblem(vtkImageData& image, const RelaxationArrays& arrays, bool isSharedByRanks);

  RelaxationProblem problem;

  /// They tell this choice of arrays from any other.
  Marks marks;

  [[nodiscard]] bool onCells() const { return field_.onCells; }

  /// Replaces the field in a shallow copy of the image.
  void putInto(vtkDataObject& copy, const RelaxedField& result) const;

private:
  [[nodiscard]] const char* elements() const { return onCells() ? "cells" : "points"; }
  std::vector<ArrayView> componentsOf(const char* property, vtkAbstractArray& array);
  std::vector<ArrayView> componentsOf(
    const char* property, const std::optional<ArrayChoice>& choice);
  ArrayView scalarsOf(const char* property, const std::optional<ArrayChoice>& choice);
  Flags hiddenSamples();
  std::optional<Extent> extentWithoutGhosts();

  vtkImageData* image_;
  ArrayChoice::Found field_;
  Held held_;
};

/// Sets the field data Iterations, Residual, Converged and ResidualHistory.
void labelWithConvergence(vtkDataObject& output, const Convergence& convergence);

} // namespace halvix::filters
