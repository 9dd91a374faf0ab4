// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "ArrayChoice.h"
#include "NoData.h"

#include <cmath>

struct vtkHalvixUpdate;

/// Values that stand for "no data".
namespace halvix::filters
{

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

/// 1, or for more than `mostInFull` values a step that visits a few hundred thousand of them.
Index strideForMarkers(Index values, Index mostInFull);

/// A value such as -9999 or 1e20 that lies far from all others. Without a stride, it looks at all
/// of an array of up to 16 million values.
std::optional<double> likelyMarkerIn(
  const ArrayView& values, const Flags& hidden, std::optional<Index> given = {});

/// The same among all components. The array may be null.
std::optional<double> likelyMarkerIn(vtkAbstractArray* array, std::optional<Index> stride = {});

std::string warningOfLikelyMarker(double marker);
std::string warningOfUnmatchedMarker(double marker);

/// ParaView averages a cell array that is chosen as a point array, and the reverse, markers and
/// all. Where there are any, this turns the update and the choice to the array as it was.
void avoidConvertedArray(vtkHalvixUpdate& update, ArrayChoice& choice, std::optional<double> given);

} // namespace halvix::filters
