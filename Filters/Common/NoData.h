#pragma once

#include "ArrayChoice.h"
#include "Arrays.h"

#include <cmath>

struct vtkHalvixUpdate;

/// The spellings of "no data": markers, hidden points and cells, and vtkValidPointMask.
namespace halvix::filters
{

constexpr const char* validMaskName = "vtkValidPointMask";

/// Says that the dataset's mask holds for these point arrays alone.
void setMaskedArrays(vtkDataObject& dataset, const std::vector<std::string>& names);

/// The dataset's vtkValidPointMask, if it holds for this point array. Particles To Grid's holds for
/// its averages, and any other for all arrays.
vtkDataArray* validMaskFor(vtkDataObject& dataset, vtkAbstractArray& array);

/// Says that the mask, if there is one, no longer holds for an array.
void unmask(vtkDataObject& dataset, const char* name);

inline bool isSet(const Flags& flags, Index index)
{
  return flags.bytes && (flags.bytes[index] & flags.mask) != 0;
}

/// The points that are hidden, or at which `array` is masked. The array may be null.
Flags hiddenPointsOf(vtkDataObject& dataset, vtkAbstractArray* array, Held& held);

/// The cells that are hidden, themselves or, on a structured grid, by a hidden corner.
Flags hiddenCellsOf(vtkDataObject& dataset, Held& held);

/// A no-data marker as the user gave it, for an array of some type.
class Marker
{
public:
  /// Without a value, it matches nothing.
  Marker(std::optional<double> given, ScalarType type);

  [[nodiscard]] bool matches(double value) const { return std::abs(value - value_) <= slack_; }

  /// A value in the array that it matches.
  [[nodiscard]] std::optional<double> findIn(const ArrayView& values) const;

private:
  double value_;
  double slack_;
};

/// A value such as -9999 or 1e20 that repeats, far from all others. Of a large array it looks at a
/// sample.
std::optional<double> likelyMarkerIn(const ArrayView& values, const Flags& hidden);

std::string warningOfLikelyMarker(double marker);
std::string warningOfUnmatchedMarker(double marker);

/// ParaView averages a cell array that is chosen as a point array, and the reverse, markers and
/// all. Where there may be any, this turns the update and the choice to the array as it was.
void avoidConvertedArray(vtkHalvixUpdate& update, ArrayChoice& choice, bool hasMarker);

} // namespace halvix::filters
