// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "ArrayChoice.h"
#include "Arrays.h"

#include <array>
#include <cmath>

struct vtkHalvixUpdate;

/// Samples without data: hidden ones, those that vtkValidPointMask marks, and those that hold a
/// marker, which is a value such as -9999 that stands for "no data".
namespace halvix::filters
{

constexpr const char* validMaskName = "vtkValidPointMask";

/// Records in the field data that vtkValidPointMask applies only to these point arrays.
void setMaskedArrays(vtkDataObject& dataset, const std::vector<std::string>& names);

/// The dataset's vtkValidPointMask if it applies to this point array, or else null. The mask of
/// Particles To Grid applies to the averages listed by setMaskedArrays. Any other mask applies to
/// arrays that hold 0, NaN or one fill value where the mask is 0.
vtkDataArray* validMaskFor(vtkDataObject& dataset, vtkAbstractArray& array);

/// Records that vtkValidPointMask, if there is one, no longer applies to the array `name`.
void unmask(vtkDataObject& dataset, const std::string& name);

inline bool isSet(const Flags& flags, Index index)
{
  return flags.bytes && (flags.bytes[index] & flags.mask) != 0;
}

/// The points that are hidden, or at which `array` is masked. The array may be null.
Flags hiddenPointsOf(vtkDataObject& dataset, vtkAbstractArray* array, Held& held);

/// The cells that are flagged as hidden or, on a structured grid, have a hidden corner.
Flags hiddenCellsOf(vtkDataObject& dataset, Held& held);

/// A no-data marker as the user gave it, for an array of some type.
class Marker
{
public:
  /// Matches this very value. NaN matches nothing.
  explicit Marker(double exact)
    : value_(exact)
  {
  }

  /// Without a value, it matches nothing.
  Marker(std::optional<double> given, ScalarType type);

  [[nodiscard]] bool matches(double value) const { return std::abs(value - value_) <= tolerance_; }

  /// The first value in the array that matches the marker, if any.
  [[nodiscard]] std::optional<double> findIn(const ArrayView& values) const;

private:
  double value_;
  double tolerance_ = 0;
};

/// The least and the greatest finite value that is neither hidden nor `skipped`, among every
/// `stride`th. Without any, the range is inside out.
std::array<double, 2> rangeOfData(
  const ArrayView& values, const Flags& hidden, const Marker& skipped, Index stride = 1);

/// The stride at which to search for markers: 1 for up to `mostInFull` values, or else a stride
/// that visits at most a few hundred thousand values of all but the largest arrays.
Index strideForMarkers(Index values, Index mostInFull);

/// Guesses a marker: a value such as -9999 or 1e20 that lies far from all others. If no stride is
/// given, an array of up to 16 million values is searched in full.
std::optional<double> likelyMarkerIn(
  const ArrayView& values, const Flags& hidden, std::optional<Index> givenStride = {});

/// Guesses a marker among all components of a VTK array, which may be null.
std::optional<double> likelyMarkerIn(vtkAbstractArray* array, std::optional<Index> stride = {});

std::string warningOfLikelyMarker(double marker);
std::string warningOfUnmatchedMarker(double marker);

/// ParaView averages a cell array that is chosen as a point array, and the reverse, and so blends
/// no-data values in. If the array has any, this points `update.input` and `choice` at the original
/// array. If ParaView derives the array from another, such as a magnitude, this only warns.
void avoidConvertedArray(vtkHalvixUpdate& update, ArrayChoice& choice, std::optional<double> given);

} // namespace halvix::filters
