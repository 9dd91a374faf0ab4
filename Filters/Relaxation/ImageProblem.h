// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "../Common/ArrayChoice.h"
#include "../Common/Arrays.h"
#include "../Common/Update.h"

#include "halvix/Relaxation/Relaxation.h"

#include <map>
#include <optional>

namespace halvix::filters
{

struct RelaxationArrays
{
  ArrayChoice field;
  std::optional<ArrayChoice> source{};
  std::optional<ArrayChoice> conductivity{};
  std::optional<ArrayChoice> coefficients{};
  std::optional<ArrayChoice> mask{};
  std::optional<ArrayChoice> domain{};
  bool fillsHiddenSamples = false;

  /// The name of the property that chooses `field`.
  const char* property = "Field";

  enum Grids
  {
    Images,
    Rectilinear,
    Curvilinear,
    Unstructured
  };

  /// The most general kind that is taken.
  Grids grids = Rectilinear;
};

/// Presents a grid as a RelaxationProblem, and puts the result into a copy of the image.
class ImageProblem
{
public:
  /// The image must have samples, and the field's array. Throws BadInput.
  ImageProblem(vtkDataObject& image, const RelaxationArrays& arrays, bool isSharedByRanks);

  RelaxationProblem problem;

  /// Modification times and options that identify the chosen arrays, to detect a changed input.
  Fingerprint fingerprint;

  [[nodiscard]] bool onCells() const { return field_.onCells; }

  [[nodiscard]] vtkDataObject& dataset() const { return *image_; }
  [[nodiscard]] vtkAbstractArray& array() const { return *field_.array; }

  /// The field's components as the input has them.
  std::vector<ArrayView> givenField;

  /// The samples that are hidden, or at which vtkValidPointMask marks the field as not valid.
  Flags withoutData;

  /// Puts an array in the field's place, in a shallow copy of the image.
  void replaceField(vtkDataObject& copy, vtkDataArray& replacement) const;

  /// Replaces the field in a shallow copy of the image, and labels that with the convergence.
  void putInto(vtkDataObject& copy, const RelaxedField& result) const;

private:
  [[nodiscard]] const char* elements() const { return onCells() ? "cells" : "points"; }
  std::vector<ArrayView> componentsOf(
    const char* property, const std::optional<ArrayChoice>& choice);
  ArrayView scalarsOf(const char* property, const std::optional<ArrayChoice>& choice);
  void makeMissing();
  void showFilled(vtkDataObject& copy, vtkDataArray& relaxed) const;
  std::optional<Extent> extentWithoutGhosts();

  vtkDataObject* image_;
  ArrayChoice::Found field_;
  bool fillsHidden_;
  Held held_;
};

/// The images to solve, by their index among the input's leaves.
using Images = std::map<std::size_t, ImageProblem>;

/// Sets the field data Iterations, Residual, Converged and ResidualHistory.
void labelWithConvergence(vtkDataObject& output, const Convergence& convergence);

/// Adds RepeatedLastPlane, which counts only on periodic axes.
void listRepeatedPlanes(const std::array<int, 3>& periodic, const std::array<int, 3>& repeated,
  std::vector<vtkHalvixDependentValue>& values);

/// Warns of a marker that matches nothing, and of a value that looks like one. Without
/// `searchesAll`, a large array is only sampled. All ranks call this.
void warnOfMarkers(vtkHalvixUpdate& update, const Images& images, std::optional<double> given,
  bool searchesAll = false);

/// Warns when missing samples (holes) may go unfilled or unnoticed. All ranks make the same calls.
class HoleFinder
{
public:
  /// Sets `parameters.missingValue` to the no-data marker as the fields store it. Warns of a marker
  /// that matches nothing, and of samples that look like holes but will not be filled.
  void prepare(vtkHalvixUpdate& update, const Images& images, const RelaxationArrays& arrays,
    RelaxationParameters& parameters);

  /// Warns if holes were expected, but an image had none, so that its known values were replaced.
  void review(vtkHalvixUpdate& update, const std::vector<RelaxedField>& fields, bool isShared);

private:
  bool expectsHoles_ = false;
  bool isAutomatic_ = false;

  /// Whether holes were filled in any time step so far, in which case later steps should have some.
  bool hasFilledSteps_ = false;
};

} // namespace halvix::filters
