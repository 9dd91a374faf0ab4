// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Inputs.h"

#include <cfloat>
#include <cmath>
#include <cstring>
#include <limits>

namespace halvix::relaxation
{

/// The order of LoadTile::arrays. The coefficients, fields and sources follow the last of these.
enum GivenArray
{
  givenConductivity,
  givenMask,
  givenDomain,
  givenHidden,
  firstGivenList
};

/// Converts the caller's arrays to the types and the form that Inputs stores, on a tile's padded
/// box. The host does so in runs on the way to a device, and a GPU for input that lies on one.
template <class Real>
struct LoadTile
{
  Tile tile;

  /// The caller's extent, and the number there of the sample at which `arrays` start.
  Extent held;
  Index firstSample;
  const ArrayView* arrays;
  int coefficients;
  int fields;
  int sources;
  std::uint8_t hiddenMask;

  /// In the order in which Inputs::load adds them. They start at element `firstElement` of the box.
  const StagedUpload::Target* targets;
  int targetCount;
  Index firstElement;

  HALVIX_PORTABLE void operator()(Index element) const { write<1>(element, element + 1); }

  /// Writes converted samples, at most `longestRun` at a time, and zeros as padding.
  template <Index longestRun>
  HALVIX_PORTABLE void write(Index begin, Index end) const
  {
    for (Index next = begin; next < end;)
    {
      const Place place = tile.padded.placeOf(next);
      const bool isOwn = tile.own.contains(place);
      Index rowEnd = place[0] < tile.own.first[0] ? tile.own.first[0] : tile.padded.end(0);
      rowEnd = isOwn ? std::min(tile.own.end(0), place[0] + longestRun) : rowEnd;
      const Run run{ held.numberOf(place) - firstSample, std::min(rowEnd - place[0], end - next),
        next };
      for (int target = 0; !isOwn && target < targetCount; ++target)
      {
        memset(addressOf<void>(run, target), 0, run.count * targets[target].elementBytes);
      }
      if (isOwn)
      {
        std::array<double, longestRun> overCentre; // NOLINT(*-member-init): a stencil fills it.
        convert(run, overCentre.data());
      }
      next += run.count;
    }
  }

private:
  /// Consecutive samples of the caller's arrays, and the element of the box where they go.
  struct Run
  {
    Index first;
    Index count;
    Index element;

    /// Calls `use(offset, value)` for each sample of the run, unless the array is absent.
    template <class Use>
    HALVIX_PORTABLE void read(const ArrayView& array, const Use& use) const
    {
      withScalarType(array.type,
        [&](auto zero)
        {
          const auto* const values = static_cast<const decltype(zero)*>(array.data);
          const Index stride = array.stride;
          for (Index offset = 0, start = first, end = values ? count : 0; offset < end; ++offset)
          {
            use(offset, values[(start + offset) * stride]);
          }
        });
    }
  };

  template <class T>
  HALVIX_PORTABLE T* addressOf(const Run& run, int target) const
  {
    return reinterpret_cast<T*>(static_cast<std::byte*>(targets[target].address) +
      (run.element - firstElement) * targets[target].elementBytes);
  }

  HALVIX_PORTABLE void convert(const Run& run, double* overCentre) const
  {
    const bool isStencil = coefficients > 0;
    int target = isStencil ? tile.dimensions - 1 : 0;
    const ArrayView* next = arrays + firstGivenList + coefficients;
    if (isStencil)
    {
      withScalarType(arrays[firstGivenList].type,
        [&](auto zero)
        {
          tile.dimensions == 3
            ? divideCoefficients<decltype(zero), directions>(run, overCentre)
            : divideCoefficients<decltype(zero), planeDirections>(run, overCentre);
        });
    }
    for (int component = 0; component < fields; ++component)
    {
      Real* const field = addressOf<Real>(run, target++);
      run.read(*next++, [=](Index at, auto value) { field[at] = static_cast<Real>(value); });
    }
    for (int component = 0; component < sources; ++component)
    {
      Real* const source = addressOf<Real>(run, target++);
      run.read(*next++,
        [=](Index at, double value)
        { source[at] = static_cast<Real>(isStencil ? value * overCentre[at] : value); });
    }
    if (arrays[givenConductivity].data)
    {
      Real* const resistivity = addressOf<Real>(run, target++);
      run.read(arrays[givenConductivity],
        [=](Index at, double conductivity)
        {
          // The sum of two resistivities must not overflow.
          constexpr double least = 4 * double{ std::numeric_limits<Real>::min() };
          const bool isValid =
            conductivity == 0 || (conductivity > least && conductivity < 1 / least);
          resistivity[at] = static_cast<Real>(isValid ? 1 / fabs(conductivity) : NAN);
        });
    }
    if (target < targetCount)
    {
      mergeFlags(run, isStencil ? overCentre : nullptr, addressOf<std::uint8_t>(run, target));
    }
  }

  /// Reads all directions in one pass, since a sample's coefficients are usually adjacent.
  template <class T, int count>
  HALVIX_PORTABLE void divideCoefficients(const Run& run, double* overCentre) const
  {
    const ArrayView* const centre = arrays + firstGivenList + coefficients / 2;
    std::array<ArrayView, count + 1> given;
    for (int direction = 0; direction <= count; ++direction)
    {
      const int distance = direction < count ? direction / 2 + 1 : 0;
      given[direction] =
        centre[direction % 2 == 0 ? -distance : distance].slice(run.first, run.count);
    }
    Real* const inPlane = addressOf<Real>(run, 0);
    Real* const inDepth = addressOf<Real>(run, 1);
    for (Index at = 0, end = run.count; at < end; ++at)
    {
      const auto read = [&](int direction)
      {
        return static_cast<double>(
          static_cast<const T*>(given[direction].data)[at * given[direction].stride]);
      };
      const double factor = overCentre[at] = 1 / read(count);
      HALVIX_UNROLL
      for (int direction = 0; direction < count; ++direction)
      {
        (direction < planeDirections
            ? inPlane[at * planeDirections + direction]
            : inDepth[at * (count - planeDirections) + direction - planeDirections]) =
          static_cast<Real>(-read(direction) * factor);
      }
    }
  }

  HALVIX_PORTABLE void mergeFlags(
    const Run& run, const double* overCentre, std::uint8_t* flags) const
  {
    memset(flags, 0, run.count);
    run.read(
      arrays[givenMask], [=](Index at, auto value) { flags[at] |= value != 0 ? flag::masked : 0; });
    run.read(arrays[givenDomain],
      [=](Index at, auto value) { flags[at] |= value == 0 ? flag::excluded : 0; });
    const auto* const hidden = static_cast<const std::uint8_t*>(arrays[givenHidden].data);
    for (Index at = 0; hidden && at < run.count; ++at)
    {
      flags[at] |= hidden[run.first + at] & hiddenMask ? flag::excluded : 0;
    }
    for (Index at = 0, end = overCentre ? run.count : 0; at < end; ++at)
    {
      const double size = fabs(overCentre[at]);
      flags[at] |= size >= DBL_MIN && size <= DBL_MAX ? 0 : flag::badCentre;
    }
  }
};

} // namespace halvix::relaxation
