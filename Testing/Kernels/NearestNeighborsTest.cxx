// SPDX-License-Identifier: BSD-3-Clause
#include "SameBits.h"
#include "Support/Backends.h"

#include "halvix/Neighbors/NearestNeighbors.h"

#include <random>
#include <tuple>

namespace halvix::test
{
namespace
{

class NeighborListsOn : public OnEachBackend
{
};

/// Points on a coarse lattice, so that many coincide or tie, and a few that are not finite.
template <class Real>
std::vector<Real> crowdedPoints(Index count, unsigned seed)
{
  std::mt19937 random(seed);
  const auto side = 2 + random() % 12;
  std::vector<Real> positions(3 * count);
  for (Real& coordinate : positions)
  {
    coordinate = random() % 200 == 0 ? NAN : static_cast<Real>(random() % side);
  }
  return positions;
}

template <class Real>
void expectBruteForce(const std::vector<Real>& positions, int count, const NeighborLists& lists)
{
  const auto points = static_cast<Index>(positions.size() / 3);
  for (Index point = 0; point < points; ++point)
  {
    std::vector<std::tuple<double, Real, Real, Real, Index>> others;
    for (Index other = 0; other < points; ++other)
    {
      const Real* const at = &positions[3 * other];
      double squared = 0;
      for (int axis = 0; axis < 3; ++axis)
      {
        squared += std::pow(at[axis] - positions[3 * point + axis], 2);
      }
      if (other != point && std::isfinite(squared))
      {
        others.emplace_back(std::sqrt(squared), at[0], at[1], at[2], other);
      }
    }
    std::sort(others.begin(), others.end());
    others.resize(count, { HUGE_VAL, 0, 0, 0, -1 });
    for (int column = 0; column < count; ++column)
    {
      ASSERT_EQ(lists.indices.as<Index>()[point * count + column], std::get<4>(others[column]));
      const Real distance = lists.distances.as<Real>()[point * count + column];
      const double right = std::get<0>(others[column]);
      ASSERT_TRUE(
        distance == right || (sizeof(Real) == 4 && std::abs(distance - right) < 2.4e-7 * right))
        << distance;
    }
  }
}

TEST_P(NeighborListsOn, CrowdedPointsGetTheBruteForceLists)
{
  NearestNeighbors search;
  for (unsigned seed = 0; seed < 12; ++seed)
  {
    SCOPED_TRACE(seed);
    withReal(seed % 2 == 0 ? ScalarType::Float32 : ScalarType::Float64,
      [&](auto zero)
      {
        const auto positions = crowdedPoints<decltype(zero)>(1 + 7 * seed * seed, seed);
        const int count = std::array{ 1, 5, 128 }[seed % 3];
        const auto view = ArrayView::of(positions.data(), static_cast<Index>(positions.size()));
        expectBruteForce(
          positions, count, search.run(execution(1 + static_cast<int>(seed % 5)), view, count));
      });
  }
}

TEST_P(NeighborListsOn, RoundsUnderAMemoryLimitAndAKeptTreeGiveTheSameBits)
{
  std::vector<float> positions(150'000);
  std::generate(positions.begin(), positions.end(),
    [random = std::mt19937(1)]() mutable { return std::generate_canonical<float, 24>(random); });
  const auto view = ArrayView::of(positions.data(), 150'000);
  const NeighborLists expected = NearestNeighbors().run(execution(), view, 64);
  Execution limited = execution(2);
  limited.memoryLimit = 16 * MiB;
  limited.inputVersion = 1;
  NearestNeighbors search;
  EXPECT_FALSE(search.run(limited, view, 1).report.reusedInput);
  const NeighborLists found = search.run(limited, view, 64);
  EXPECT_TRUE(found.report.reusedInput);
  EXPECT_TRUE(sameBits(found.indices, expected.indices));
  EXPECT_TRUE(sameBits(found.distances, expected.distances));
}

HALVIX_ON_EACH_BACKEND(NeighborListsOn);

} // namespace
} // namespace halvix::test
