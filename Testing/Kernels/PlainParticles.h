// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Support/Seeds.h"
#include "halvix/Particles/Particles.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Spatial/Geometry.h"

namespace halvix::test
{

/// Random particles in a random cell, and sums over all their pairs and images by brute force.
struct PlainParticles
{
  ParticleDomain domain;
  int dimensions = 3;
  bool inDouble = false;

  /// They lie in the cell, or are not finite. Both types hold them exactly.
  std::vector<Vector> points;
  std::vector<double> masses;

  /// The unit of length.
  double unit;

  /// In a lattice full of ties, a clump across the faces, or an even spread.
  static double shareOf(int kind, Index point, Dice& dice)
  {
    return kind == 0                ? (dice.below(8) + 0.5) / 8
      : kind == 1 && point % 2 == 0 ? dice.between(0.96, 1.04)
                                    : dice.between(0, 1);
  }

  PlainParticles(Dice& dice, Index most)
    : dimensions(dice.among({ 3, 3, 2 }))
    , inDouble(dice.oneIn(3))
    , unit(dice.among({ 1.0, 1.0, 0x1p-30, 0x1p70 }))
  {
    Box& box = domain.box.emplace();
    for (int axis = 0; axis < dimensions; ++axis)
    {
      box.low[axis] = unit * dice.among({ 0, -3, 40 });
      box.high[axis] = box.low[axis] + unit * dice.among({ 4, 4, 8, 2 });
      domain.periodic[axis] = !dice.oneIn(3);
      domain.tilt[axis] =
        dice.oneIn(3) && (axis == 0 || dimensions == 3) ? unit * dice.among({ 1.0, -1.5, 5.0 }) : 0;
    }
    const int kind = dice.below(4);
    const Index count = dice.oneIn(8) ? dice.count(9) + 4 : most / 2 + dice.below(most / 2);
    for (Index point = 0; point < count; ++point)
    {
      Vector shares{};
      for (int axis = 0; axis < dimensions; ++axis)
      {
        const double share = shareOf(kind, point, dice);
        shares[axis] =
          point < 4 ? dice.between(0.1, 0.9) : std::clamp(std::fmod(share, 1.0), 1e-4, 1 - 1e-4);
      }
      const Vector exact = vectorOf(box.low) + shiftBy(shares);
      points.push_back(
        point > 4 && dice.oneIn(20) ? points[dice.below(point)] : vectorOf(rounded<float>(exact)));
      points.back().y = point > 4 && dice.oneIn(200) ? NAN : points.back().y;
      masses.push_back(static_cast<float>(dice.between(0.5, 2)));
    }
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(points.size()); }
  [[nodiscard]] Index finite() const
  {
    return std::count_if(points.begin(), points.end(), isFinite<Vector>);
  }

  [[nodiscard]] Vector shiftBy(const Vector& edges) const
  {
    const auto [xy, xz, yz] = domain.tilt;
    const Box& box = *domain.box;
    return { edges.x * sideOf(box, 0) + edges.y * xy + edges.z * xz,
      edges.y * sideOf(box, 1) + edges.z * yz, edges.z * sideOf(box, 2) };
  }

  /// Calls `visit(point, image)` for each image of each finite point within `radius` of `centre`.
  template <class Visit>
  void forEachWithin(const Vector& centre, double radius, const Visit& visit) const
  {
    // Each axis in turn takes the few periods round the one that brings the point nearest.
    const auto along = [&](int axis, const Vector& image, const auto& next)
    {
      const double side = sideOf(*domain.box, axis);
      const int reach = domain.periodic[axis] ? static_cast<int>(radius / side) + 1 : 0;
      for (int step = -reach; step <= reach; ++step)
      {
        Vector edges{};
        edges[axis] = reach > 0 ? std::round((centre[axis] - image[axis]) / side) + step : 0;
        if (const Vector moved = image + shiftBy(edges);
            std::abs(moved[axis] - centre[axis]) <= radius)
        {
          next(moved);
        }
      }
    };
    for (Index point = 0; point < size(); ++point)
    {
      along(2, points[point],
        [&](const Vector& inZ)
        {
          along(1, inZ,
            [&](const Vector& inY)
            {
              along(0, inY,
                [&](const Vector& image) {
                  squaredLength(image - centre) <= radius* radius ? visit(point, image) : void();
                });
            });
        });
    }
  }

  [[nodiscard]] double kernel(double distance, double radius) const
  {
    const double q = distance / radius;
    const double shape =
      q < 0.5 ? 1 - 6 * q * q + 6 * q * q * q : 2 * std::pow(std::max(0.0, 1 - q), 3);
    return shape * (dimensions == 3 ? 8 / M_PI : 40 / (7 * M_PI)) / std::pow(radius, dimensions);
  }

  /// With the masses, and then `more`, as properties.
  [[nodiscard]] ParticleLayout layout(int more = 0) const
  {
    return { 3, inDouble ? ScalarType::Float64 : ScalarType::Float32,
      std::vector<ParticleProperty>(1 + more) };
  }

  /// Uneven shares, of which the second of three is empty.
  [[nodiscard]] std::pair<Index, Index> rangeOf(int rank, int ranks) const
  {
    const auto cut = [&](Index at)
    { return size() * (at == 2 && ranks == 3 ? 1 : at * at) / ranks / ranks; };
    return { cut(rank), cut(rank + 1) };
  }

  [[nodiscard]] std::vector<ParticleSource> sourcesOf(
    int rank, int ranks, const std::vector<double>& more = {}) const
  {
    const auto [first, end] = rangeOf(rank, ranks);
    ParticleSource source{ end - first, ArrayView::of(&points[0].x + 3 * first, 3 * (end - first)),
      { ArrayView::of(masses.data() + first, end - first) }, {} };
    source.properties.insert(source.properties.end(), more.empty() ? 0 : 1,
      ArrayView::of(more.empty() ? nullptr : more.data() + first, end - first));
    return { source };
  }
};

inline std::vector<double> numbersOf(const Array& array)
{
  return tabulated(array.size, [&](Index at) { return ArrayView(array).at(at); });
}

} // namespace halvix::test
