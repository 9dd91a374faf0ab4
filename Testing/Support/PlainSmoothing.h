// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Scans.h"

#include "halvix/Smoothing/PointSmoother.h"

#include <algorithm>
#include <map>
#include <tuple>

/// The smoother's method by brute force and in double, sharing no code with Halvix.
namespace halvix::test
{

using Place = std::array<double, 3>;

inline double squaredDistance(const Place& one, const Place& other)
{
  const Place way{ other[0] - one[0], other[1] - one[1], other[2] - one[2] };
  return way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
}

template <class Real>
Scan<double> inDouble(const Scan<Real>& scan)
{
  Scan<double> wide(scan.size());
  for (std::size_t index = 0; index < scan.size(); ++index)
  {
    std::copy(scan[index].begin(), scan[index].end(), wide[index].begin());
  }
  return wide;
}

class PlainCloud
{
public:
  template <class Real>
  explicit PlainCloud(const Scan<Real>& scan)
    : points_(inDouble(scan))
    , firstTwins_(scan.size(), -1)
  {
    std::map<Place, Index> firsts;
    for (Index point = 0; point < size(); ++point)
    {
      const Place& place = points_[point];
      if (std::isfinite(place[0]) && std::isfinite(place[1]) && std::isfinite(place[2]))
      {
        firstTwins_[point] = firsts.try_emplace(place, point).first->second;
      }
    }
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(points_.size()); }

  /// Points that are not the first at their place have none, and are none.
  [[nodiscard]] std::vector<Index> nearest(Index point, int count) const
  {
    std::vector<std::pair<double, Index>> others;
    for (Index other = 0; firstTwins_[point] == point && other < size(); ++other)
    {
      if (other != point && firstTwins_[other] == other)
      {
        others.emplace_back(squaredDistance(points_[point], points_[other]), other);
      }
    }
    const auto end = others.begin() + std::min<std::size_t>(count, others.size());
    std::partial_sort(others.begin(), end, others.end(),
      [&](const auto& one, const auto& other)
      {
        return std::tie(one.first, points_[one.second]) <
          std::tie(other.first, points_[other.second]);
      });
    std::vector<Index> found;
    std::transform(others.begin(), end, std::back_inserter(found),
      [](const auto& other) { return other.second; });
    return found;
  }

  [[nodiscard]] std::vector<Index> neighborsOf(
    Index point, const SmoothingParameters& parameters) const
  {
    const std::vector<Index> candidates = nearest(point, parameters.neighbors);
    std::vector<Index> kept;
    for (auto candidate = candidates.begin(); candidate != candidates.end(); ++candidate)
    {
      if (std::none_of(candidates.begin(), candidate,
            [&](Index earlier)
            {
              return isInside(
                points_[earlier], points_[point], points_[*candidate], parameters.ellipseRatio);
            }))
      {
        kept.push_back(*candidate);
      }
    }
    return kept;
  }

  [[nodiscard]] std::vector<std::vector<Index>> graph(const SmoothingParameters& parameters) const
  {
    std::vector<std::vector<Index>> rows(size());
    parallelFor(
      size(), 1, [&](Index point, Index /*end*/) { rows[point] = neighborsOf(point, parameters); });
    return rows;
  }

  [[nodiscard]] Scan<double> smoothed(
    const SmoothingParameters& parameters, const std::vector<int>& pinned = {}) const
  {
    std::vector<std::vector<Index>> rows = graph(parameters);
    for (std::size_t point = 0; point < pinned.size(); ++point)
    {
      if (pinned[point] && firstTwins_[point] >= 0)
      {
        rows[firstTwins_[point]].clear();
      }
    }
    const double side = longestSide();
    Scan<double> now = points_;
    for (int step = 0; step < 2 * parameters.iterations; ++step)
    {
      const auto weightOf = [&](double squared)
      {
        const double regularized = step % 2 == 0 ? 1 : 1 / (squared / side / side + 1e-8);
        return parameters.weights == SmoothingWeights::Gaussian ? std::exp(-squared / side / side)
                                                                : regularized;
      };
      now = stepped(now, rows, step % 2 == 0 ? parameters.lambda : parameters.mu, weightOf);
    }
    for (Index point = 0; point < size(); ++point)
    {
      now[point] = now[firstTwins_[point] < 0 ? point : firstTwins_[point]];
    }
    return now;
  }

private:
  static bool isInside(const Place& blocker, const Place& from, const Place& to, double ratio)
  {
    const double squaredLength = squaredDistance(from, to);
    double shadow = 0;
    double squaredOffset = 0;
    for (int axis = 0; axis < 3; ++axis)
    {
      const double offset = (blocker[axis] - from[axis]) - (to[axis] - from[axis]) / 2;
      shadow += offset * (to[axis] - from[axis]);
      squaredOffset += offset * offset;
    }
    const double squaredAxial = shadow * shadow / squaredLength;
    return squaredAxial + (squaredOffset - squaredAxial) / (ratio * ratio) < squaredLength / 4;
  }

  template <class WeightOf>
  static Scan<double> stepped(const Scan<double>& now, const std::vector<std::vector<Index>>& rows,
    double factor, const WeightOf& weightOf)
  {
    Scan<double> next = now;
    for (std::size_t point = 0; point < now.size(); ++point)
    {
      Place pull{};
      double total = 0;
      for (const Index other : rows[point])
      {
        const double weight = weightOf(squaredDistance(now[point], now[other]));
        total += weight;
        for (int axis = 0; axis < 3; ++axis)
        {
          pull[axis] += weight * (now[other][axis] - now[point][axis]);
        }
      }
      for (int axis = 0; axis < 3 && total > 0; ++axis)
      {
        next[point][axis] += factor * pull[axis] / total;
      }
    }
    return next;
  }

  [[nodiscard]] double longestSide() const
  {
    double longest = 0;
    for (int axis = 0; axis < 3; ++axis)
    {
      double low = HUGE_VAL;
      double high = -HUGE_VAL;
      for (const Index first : firstTwins_)
      {
        low = first < 0 ? low : std::min(low, points_[first][axis]);
        high = first < 0 ? high : std::max(high, points_[first][axis]);
      }
      longest = std::max(longest, high - low);
    }
    return longest;
  }

  Scan<double> points_;

  /// -1 for a point that is not finite.
  std::vector<Index> firstTwins_;
};

/// The greatest distance between points of the same number. Those that are not finite must match.
template <class One, class Other>
double greatestDistance(const Scan<One>& one, const Scan<Other>& other)
{
  double greatest = one.size() == other.size() ? 0 : HUGE_VAL;
  for (std::size_t point = 0; point < std::min(one.size(), other.size()); ++point)
  {
    Place way{};
    for (int axis = 0; axis < 3; ++axis)
    {
      const double first = one[point][axis];
      const double second = other[point][axis];
      way[axis] = first == second || (std::isnan(first) && std::isnan(second)) ? 0 : first - second;
    }
    const double distance = std::sqrt(squaredDistance({}, way));
    greatest = std::max(greatest, std::isnan(distance) ? HUGE_VAL : distance);
  }
  return greatest;
}

} // namespace halvix::test
