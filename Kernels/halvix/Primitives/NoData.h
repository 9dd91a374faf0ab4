// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"

#include <array>
#include <cmath>
#include <optional>
#include <string>

// Finds samples without data for the VTK filters and for Python alike. A marker is a value such as
// -9999 that stands for "no data".
namespace halvix
{

inline bool isSet(const Flags& flags, Index index)
{
  return flags.bytes && (flags.bytes[index] & flags.mask) != 0;
}

/// A no-data marker as the user gave it, for an array of some type.
class HALVIX_EXPORT Marker
{
public:
  /// Matches this very value. NaN matches nothing.
  explicit Marker(double exact)
    : value_(exact)
  {
  }

  /// Without a value, it matches nothing.
  Marker(std::optional<double> given, ScalarType type);

  [[nodiscard]] HALVIX_PORTABLE bool matches(double value) const
  {
    return std::abs(value - value_) <= tolerance_;
  }

  /// The first value in the array that matches the marker, if any. The array may lie on a GPU.
  [[nodiscard]] std::optional<double> findIn(const ArrayView& values) const;

private:
  double value_;
  double tolerance_ = 0;
};

/// The least and the greatest finite value that is neither hidden nor `skipped`, among every
/// `stride`th. Without any, the range is inside out.
HALVIX_EXPORT std::array<double, 2> rangeOfData(
  const ArrayView& values, const Flags& hidden, const Marker& skipped, Index stride = 1);

/// The stride at which to search for markers: 1 for up to `mostInFull` values, or else a stride
/// that visits at most a few hundred thousand values of all but the largest arrays.
HALVIX_EXPORT Index strideForMarkers(Index values, Index mostInFull);

/// Guesses a marker: a value such as -9999 or 1e20 that lies far from all others. If no stride is
/// given, an array of up to 16 million values is searched in full.
HALVIX_EXPORT std::optional<double> likelyMarkerIn(
  const ArrayView& values, const Flags& hidden, std::optional<Index> givenStride = {});

HALVIX_EXPORT std::string warningOfLikelyMarker(double marker);
HALVIX_EXPORT std::string warningOfUnmatchedMarker(double marker);

/// Whether a mask that is 0 where a filter found no value seems to apply to `values`, judging by a
/// sample of them. An array that `isNamed` as masked needs less evidence.
HALVIX_EXPORT bool looksMasked(const ArrayView& values, const ArrayView& valid, bool isNamed);

/// The index of the first match among values on a GPU, or their number if there is none.
Index findOnCuda(const ArrayView& values, const Marker& marker);

} // namespace halvix
