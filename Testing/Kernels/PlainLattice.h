// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Support/Seeds.h"

#include <map>

namespace halvix::test
{

/// A sum of weighted squares of linear terms, which Gaussian elimination minimises.
class LeastSquares
{
public:
  /// The samples with their factors.
  using Term = std::vector<std::pair<Index, double>>;

  void add(double weight, const Term& term) { terms_.emplace_back(weight, term); }

  /// Replaces the values of the `unknown` samples, and returns the least sum.
  double minimise(std::vector<double>& values, const std::vector<Index>& unknown) const
  {
    const std::size_t count = unknown.size();
    std::map<Index, std::size_t> numbers;
    std::for_each(unknown.begin(), unknown.end(),
      [&](Index sample) { numbers.emplace(sample, numbers.size()); });
    std::vector rows(count, std::vector<long double>(count + 1));
    for (const auto& [weight, term] : terms_)
    {
      for (const auto& [one, factor] : term)
      {
        for (const auto& [other, its] : numbers.count(one) > 0 ? term : Term())
        {
          const bool isKnown = numbers.count(other) == 0;
          rows[numbers[one]][isKnown ? count : numbers[other]] +=
            1.0L * weight * factor * its * (isKnown ? -values[other] : 1);
        }
      }
    }
    const std::vector<long double> solution = solve(std::move(rows));
    for (std::size_t row = 0; row < count; ++row)
    {
      values[unknown[row]] = static_cast<double>(solution[row]);
    }
    double sum = 0;
    for (const auto& [weight, term] : terms_)
    {
      const double value = std::accumulate(term.begin(), term.end(), 0.0,
        [&](double partial, const auto& part)
        { return partial + part.second * values[part.first]; });
      sum += weight * value * value;
    }
    return sum;
  }

private:
  static std::vector<long double> solve(std::vector<std::vector<long double>> rows)
  {
    const std::size_t count = rows.size();
    for (std::size_t pivot = 0; pivot < count; ++pivot)
    {
      for (std::size_t row = pivot + 1; row < count; ++row)
      {
        const long double factor = rows[row][pivot] / rows[pivot][pivot];
        for (std::size_t column = pivot; factor != 0 && column <= count; ++column)
        {
          rows[row][column] -= factor * rows[pivot][column];
        }
      }
    }
    std::vector<long double> solution(count);
    for (std::size_t row = count; row-- > 0;)
    {
      const long double known =
        std::inner_product(solution.begin(), solution.end(), rows[row].begin(), 0.0L);
      solution[row] = (rows[row][count] - known) / rows[row][row];
    }
    return solution;
  }

  std::vector<std::pair<double, Term>> terms_;
};

/// Cells with given widths, written out plainly.
struct PlainLattice
{
  Extent extent;
  std::array<std::vector<double>, 3> widths{};
  std::array<bool, 3> periodic{};
  bool layers = false;

  [[nodiscard]] double volumeOf(Index sample) const
  {
    const auto [x, y, z] = extent.placeOf(sample);
    return widths[0][x] * widths[1][y] * widths[2][z];
  }

  /// Each with the area of the face over the distance. One beyond the border is -1.
  [[nodiscard]] LeastSquares::Term neighboursOf(Index sample) const
  {
    LeastSquares::Term found;
    for (int side = 0; side < (layers ? 4 : 6); ++side)
    {
      const int axis = side / 2;
      Place place = extent.placeOf(sample);
      const double own = widths[axis][place[axis]];
      place[axis] += side % 2 * 2 - 1;
      place[axis] =
        periodic[axis] ? (place[axis] + extent.size[axis]) % extent.size[axis] : place[axis];
      if (extent.size[axis] > 1)
      {
        found.push_back(extent.contains(place)
            ? std::pair(extent.numberOf(place),
                2 * volumeOf(sample) / own / (own + widths[axis][place[axis]]))
            : std::pair(Index{ -1 }, 0.0));
      }
    }
    return found;
  }

  [[nodiscard]] std::vector<std::vector<Index>> regionsOf(std::vector<bool> members) const
  {
    std::vector<std::vector<Index>> regions;
    for (Index first = 0; first < extent.samples(); ++first)
    {
      std::vector<Index> region(members[first] ? 1 : 0, first);
      members[first] = false;
      for (std::size_t next = 0; next < region.size(); ++next)
      {
        for (const auto& [other, weight] : neighboursOf(region[next]))
        {
          if (other >= 0 && members[other])
          {
            members[other] = false;
            region.push_back(other);
          }
        }
      }
      regions.insert(regions.end(), region.empty() ? 0 : 1, region);
    }
    return regions;
  }
};

/// A rank's slab, with a layer of ghosts on each side or none.
struct Slab
{
  Slab(const Extent& whole, int axis, int rank, int ranks, bool hasGhosts)
    : owned(
        whole.between(axis, whole.size[axis] * rank / ranks, whole.size[axis] * (rank + 1) / ranks))
    , held(hasGhosts && !owned.empty()
          ? overlap(whole, owned.between(axis, owned.first[axis] - 1, owned.end(axis) + 1))
          : owned)
    , samples(tabulated(held.samples(), [&](Index at) { return whole.numberOf(held.placeOf(at)); }))
  {
  }

  Extent owned;
  Extent held;

  /// Their numbers in the whole.
  std::vector<Index> samples;
};

} // namespace halvix::test
