// SPDX-License-Identifier: BSD-3-Clause
#include "SmoothingFixture.h"

#include <numeric>

namespace halvix::test
{
namespace
{

class Smoothing : public OnEachBackend
{
protected:
  /// The graph is the reference's, the points are within `tolerance` of its, and the split is not
  /// seen.
  template <class Real>
  static void expectReference(
    const Scan<Real>& scan, SmoothingParameters parameters, double tolerance)
  {
    parameters.generateGraph = true;
    const PlainCloud plain(scan);
    const auto graph = plain.graph(parameters);
    std::optional<Scan<Real>> whole;
    for (const int partitions : { 1, 2, 3, 7 })
    {
      const auto [sources, report] =
        PointSmoother().run(execution(partitions), { sourceOf(scan) }, parameters);
      ASSERT_EQ(report.partitions, std::clamp<Index>(scan.size(), 1, partitions));
      const SmoothedPoints& result = sources[0];
      ASSERT_EQ(rowsIn(result), graph) << partitions;
      const Scan<Real> points = scanIn<Real>(result.positions);
      whole = whole.value_or(points);
      ASSERT_EQ(greatestDistance(points, *whole), 0) << partitions;
    }
    EXPECT_LE(greatestDistance(*whole, plain.smoothed(parameters)), tolerance);
  }
};

HALVIX_ON_EACH_BACKEND(Smoothing);

std::pair<double, double> meanAndSpreadOfRadii(const Scan<float>& scan)
{
  double sum = 0;
  double squares = 0;
  for (const Place& point : inDouble(scan))
  {
    sum += std::sqrt(squaredDistance({}, point));
    squares += squaredDistance({}, point);
  }
  const auto count = static_cast<double>(scan.size());
  return { sum / count, std::sqrt(squares / count - sum * sum / count / count) };
}

TEST_P(Smoothing, IsTheReferencesForSeededSettings)
{
  for (unsigned seed = 0; seed < 12; ++seed)
  {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    SmoothingParameters parameters = iterated(1 + static_cast<int>(random() % 8));
    parameters.neighbors = std::array{ 1, 5, 40, 64, 65, 128 }[seed % 6];
    parameters.ellipseRatio = std::array{ 0.65, 1.0, 0.3, 0.05 }[random() % 4];
    parameters.weights = seed % 4 < 2 ? SmoothingWeights::Gaussian : SmoothingWeights::Regularized;
    const Index count = 200 + static_cast<Index>(random() % 900);
    if (seed % 2 == 0)
    {
      expectReference(sphereScan<float>(count, seed), parameters, 1e-4);
    }
    else
    {
      expectReference(clusterScan<double>(count, seed), parameters, 1e-10);
    }
  }
}

TEST_P(Smoothing, IsTheReferencesAtTheDefaults)
{
  expectReference(sphereScan<float>(3000), {}, 5e-6);
  expectReference(sphereScan<double>(3000), {}, 1e-13);
}

TEST_P(Smoothing, ASphereLosesItsNoiseAndKeepsItsSize)
{
  const auto [mean, spread] =
    meanAndSpreadOfRadii(smoothed(execution(), sphereScan<float>(6000, 0.01, 1)));
  EXPECT_NEAR(mean, 1, 0.002);
  EXPECT_LT(spread, 0.003);
}

TEST_P(Smoothing, RegularizedWeightsShrinkASphereByTwoToThreePercent)
{
  SmoothingParameters parameters;
  parameters.weights = SmoothingWeights::Regularized;
  const Scan<float> result = smoothed(execution(), sphereScan<float>(6000, 0.01, 1), parameters);
  EXPECT_NEAR(meanAndSpreadOfRadii(result).first, 0.975, 0.005);
}

TEST_P(Smoothing, AFewPointsKeepTheirCountAndStayFinite)
{
  for (const Index count : { 0, 1, 2, 5 })
  {
    expectReference(sphereScan<double>(count, 0.1, 1), {}, count < 2 ? 0 : 1e-12);
  }
  Scan<float> scan = sphereScan<float>(25);
  scan[11][1] = NAN;
  expectReference(scan, {}, 1e-5);
  scan[3][2] = -INFINITY;
  expectReference(scan, {}, 1e-5);
}

TEST_P(Smoothing, PointsOnALineStayOnIt)
{
  Scan<double> line = cubeScan<double>(50, 1, 1);
  for (Place& point : line)
  {
    point = { point[0], 2 * point[0], 7 };
  }
  expectReference(line, {}, 1e-12);
  for (const Place& point : smoothed(execution(), line))
  {
    EXPECT_EQ(point, (Place{ point[0], 2 * point[0], 7 }));
  }
}

TEST_P(Smoothing, ALatticeGivesTheSameInAnyOrder)
{
  const Scan<float> lattice = latticeScan<float>(11, 10, 9);
  expectReference(lattice, iterated(5), 1e-5);
  const Scan<float> expected = smoothed(execution(1), lattice);
  for (const int partitions : { 1, 2, 5 })
  {
    Scan<float> shuffled = lattice;
    Scan<float> shuffledResult = expected;
    std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(partitions));
    std::shuffle(shuffledResult.begin(), shuffledResult.end(), std::mt19937(partitions));
    EXPECT_EQ(smoothed(execution(partitions), shuffled), shuffledResult);
  }
}

TEST_P(Smoothing, APointOnTheEllipsoidDropsNoEdge)
{
  // The corners of a square are on the circle about its diagonal.
  SmoothingParameters parameters = iterated(0);
  parameters.ellipseRatio = 1;
  parameters.generateGraph = true;
  const Scan<float> square = latticeScan<float>(2, 2, 1);
  EXPECT_THAT(rowsIn(PointSmoother().run(execution(), { sourceOf(square) }, parameters).sources[0]),
    testing::Each(testing::SizeIs(3)));
}

TEST_P(Smoothing, TwinsMoveAsOnePoint)
{
  const Scan<float> single = sphereScan<float>(2000);
  const Scan<float> result = smoothed(execution(), single);
  Scan<float> crowded = single;
  Scan<float> expected = result;
  crowded.insert(crowded.end(), single.rbegin(), single.rend());
  expected.insert(expected.end(), result.rbegin(), result.rend());
  crowded.insert(crowded.end(), 100'000, single[5]);
  expected.insert(expected.end(), 100'000, result[5]);
  EXPECT_EQ(smoothed(execution(3), crowded), expected);

  const Scan<float> copies(100'000, { 1, 2, 3 });
  EXPECT_EQ(smoothed(execution(2), copies), copies);
}

template <class Real>
Scan<Real> transformed(Scan<Real> scan, double scale, const Place& shift = {})
{
  for (auto& point : scan)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      point[axis] = static_cast<Real>(point[axis] * scale + shift[axis]);
    }
  }
  return scan;
}

TEST_P(Smoothing, MovesWithItsInput)
{
  const Place survey{ 5e5, 5e6, 0 };
  const Place back{ -5e5, -5e6, 0 };
  const Scan<double> moved = transformed(sphereScan<double>(3000), 0.005, survey);
  const Scan<double> expected =
    transformed(smoothed(execution(), transformed(moved, 1, back)), 1, survey);
  // The last bit of 5e6 is 9e-10.
  EXPECT_LT(greatestDistance(smoothed(execution(), moved), expected), 1.5e-9);

  // Steps on such floats as they stand would be off by several of their last bits, which are 1e-3.
  const Scan<float> coarse = transformed(sphereScan<float>(3000), 1, { 1e4, -1e4, 1e4 });
  EXPECT_LT(
    greatestDistance(smoothed(execution(), coarse), smoothed(execution(), inDouble(coarse))), 1e-3);
}

TEST_P(Smoothing, ScalesWithItsInput)
{
  const Scan<float> scan = sphereScan<float>(1000);
  const Scan<float> result = smoothed(execution(), scan);
  for (const double scale : { 0x1p-80, 0x1p90 })
  {
    EXPECT_EQ(smoothed(execution(), transformed(scan, scale)), transformed(result, scale));
  }
}

TEST_P(Smoothing, PinnedPointsStayWithTheirTwinsAndGuideTheOthers)
{
  Scan<double> scan = sphereScan<double>(1000);
  scan.push_back(scan[1]);
  std::vector<int> pinned(scan.size());
  for (std::size_t point = 0; point < pinned.size(); point += 10)
  {
    pinned[point] = 256;
  }
  PointSource source = sourceOf(scan);
  source.pinned = ArrayView::of(pinned.data(), source.count());
  const Scan<double> expected = PlainCloud(scan).smoothed({}, pinned);
  for (const int partitions : { 1, 3 })
  {
    const auto result = scanIn<double>(
      PointSmoother().run(execution(partitions), { source }, {}).sources[0].positions);
    EXPECT_LT(greatestDistance(result, expected), 1e-12);
    EXPECT_EQ(result[1], scan[1]);
    EXPECT_EQ(result[20], scan[20]);
  }
}

TEST_P(Smoothing, NoPointEndsBeyondTheLimit)
{
  const Scan<float> scan = transformed(sphereScan<float>(3000), 1, { 100, 0, 0 });
  const Scan<double> starts = inDouble(scan);
  const Scan<double> free = inDouble(smoothed(execution(), scan));
  SmoothingParameters parameters;
  parameters.maximumDisplacement = 0.03;
  parameters.generateDisplacements = true;
  const SmoothedPoints result =
    PointSmoother().run(execution(), { sourceOf(scan) }, parameters).sources[0];
  const Scan<float> ends = scanIn<float>(result.positions);
  const Scan<float> displacements = scanIn<float>(result.displacements);
  EXPECT_LE(greatestDistance(ends, scan), 0.03);
  for (std::size_t point = 0; point < scan.size(); ++point)
  {
    const double share =
      std::min(1.0, 0.03 / std::sqrt(squaredDistance(starts[point], free[point])));
    for (int axis = 0; axis < 3; ++axis)
    {
      ASSERT_NEAR(
        displacements[point][axis], share * (free[point][axis] - starts[point][axis]), 1e-5);
      ASSERT_EQ(displacements[point][axis], ends[point][axis] - scan[point][axis]);
    }
  }
}

TEST_P(Smoothing, NoIterationsChangeNothing)
{
  const Scan<float> scan = transformed(sphereScan<float>(500), 1, { 30, 0, -30 });
  SmoothingParameters parameters = iterated(0);
  EXPECT_EQ(smoothed(execution(2), scan, parameters), scan);
  parameters.generateGraph = true;
  EXPECT_EQ(smoothed(execution(2), scan, parameters), scan);
}

TEST_P(Smoothing, StepsThatRunAwayLeaveFinitePoints)
{
  SmoothingParameters parameters;
  parameters.lambda = 1e6;
  for (const auto weights : { SmoothingWeights::Gaussian, SmoothingWeights::Regularized })
  {
    parameters.weights = weights;
    const Scan<float> scan = sphereScan<float>(300);
    EXPECT_LT(greatestDistance(smoothed(execution(), scan, parameters), scan), HUGE_VAL);
  }
}

TEST_P(Smoothing, SourcesOfAnyTypeAreOneCloud)
{
  const Scan<std::int16_t> whole = sphereScan<std::int16_t>(0, 0, 1);
  Scan<float> scan = transformed(sphereScan<float>(900), 1000);
  std::vector<std::int16_t> shorts;
  for (Index point = 600; point < 900; ++point)
  {
    for (float& coordinate : scan[point])
    {
      coordinate = std::round(coordinate);
      shorts.insert(shorts.end(), { static_cast<std::int16_t>(coordinate), 0 });
    }
  }
  const Scan<double> wide = inDouble(scan);
  const auto results = PointSmoother()
                         .run(execution(2),
                           { sourceOf(scan, 0, 250), sourceOf(whole), sourceOf(wide, 250, 600),
                             { ArrayView::of(shorts.data(), 900, 2) } },
                           {})
                         .sources;
  const Scan<double> expected = smoothed(execution(), wide);
  const auto part = [&](Index first, Index end)
  { return Scan<double>(&expected[first], &expected[first] + (end - first)); };
  EXPECT_LT(greatestDistance(scanIn<float>(results[0].positions), part(0, 250)), 1e-4);
  EXPECT_EQ(results[1].positions.size, 0);
  EXPECT_EQ(scanIn<double>(results[2].positions), part(250, 600));
  EXPECT_LT(greatestDistance(scanIn<float>(results[3].positions), part(600, 900)), 1e-4);
}

} // namespace
} // namespace halvix::test
