// SPDX-License-Identifier: BSD-3-Clause
#include "ScanCleanerFixture.h"
#include "Support/Seeds.h"
#include "ThreadRanks.h"

#include "halvix/Primitives/Bits.h"

#include <numeric>

namespace halvix::test
{
namespace
{

class ScanCleaning : public OnEachBackend
{
};

HALVIX_ON_EACH_BACKEND(ScanCleaning);

auto sameAs(const Values& expected)
{
  return testing::Pointwise(testing::NanSensitiveDoubleEq(), expected);
}

template <class Real>
struct Cloud
{
  Scan<Real> points;
  std::vector<std::uint8_t> flags{};

  [[nodiscard]] Index size() const { return static_cast<Index>(points.size()); }
  [[nodiscard]] int flagOf(Index point) const { return flags.empty() ? 0 : flags[point]; }
  [[nodiscard]] bool takesPart(Index point) const
  {
    return flagOf(point) == 0 && isFinite(vectorAt(points, point));
  }

  [[nodiscard]] std::vector<ScanSource> sources(Index first = 0, Index end = -1) const
  {
    const PointSource source = sourceOf(points, first, end);
    return { { source,
      flags.empty() ? ArrayView{} : ArrayView::of(flags.data() + first, source.count()) } };
  }

  /// The offsets to all points that take part, nearest first.
  [[nodiscard]] std::vector<Vector> offsetsFrom(Index point) const
  {
    std::vector<Vector> offsets;
    for (Index other = 0; other < size(); ++other)
    {
      if (takesPart(other))
      {
        offsets.push_back(vectorAt(points, other) - vectorAt(points, point));
      }
    }
    const auto keyOf = [](const Vector& at)
    { return std::tuple(squaredLength(at), at.x, at.y, at.z); };
    std::sort(offsets.begin(), offsets.end(),
      [&](const Vector& a, const Vector& b) { return keyOf(a) < keyOf(b); });
    return offsets;
  }

  /// Whether it takes part, or is the ghost of a point that does.
  [[nodiscard]] bool hasResult(Index point) const
  {
    const std::vector<Vector> offsets = flagOf(point) == 1 && isFinite(vectorAt(points, point))
      ? offsetsFrom(point)
      : std::vector<Vector>();
    return takesPart(point) || (!offsets.empty() && squaredLength(offsets[0]) == 0);
  }
};

/// With twins, ghosts, hidden points, outliers and points that are not finite.
template <class Real>
Cloud<Real> randomCloud(Dice& dice, unsigned seed)
{
  const Index count = dice.oneIn(4) ? dice.count(60) : 60 + dice.below(400);
  Cloud<Real> cloud{ dice.among({ sphereScan<Real>(count, 0.01, seed),
    sphereScan<Real>(count, 0.04, seed), cubeScan<Real>(count, 1, seed),
    clusterScan<Real>(count, seed), latticeScan<Real>(count / 7, 7, 1) }) };
  cloud.flags.resize(dice.oneIn(2) ? cloud.size() : 0);
  const Index rarity = dice.among({ 5, 30, 1'000'000 });
  for (Index point = 0; point < cloud.size(); ++point)
  {
    cloud.points[point] = cloud.points[dice.oneIn(rarity) ? dice.below(point + 1) : point];
    if (dice.oneIn(3 * rarity))
    {
      cloud.points[point][2] =
        dice.among({ NAN, INFINITY, static_cast<float>(dice.between(5, 9)) });
    }
    if (!cloud.flags.empty() && dice.oneIn(6))
    {
      cloud.flags[point] = dice.among({ 1, 1, 2, 3 });
      cloud.points[point] = cloud.points[dice.oneIn(2) ? dice.below(point + 1) : point];
    }
  }
  return cloud;
}

template <class Real>
void expectPlainOutliers(
  const Cloud<Real>& cloud, const OutlierParameters& parameters, const OutlierResult& found)
{
  Values means(cloud.size(), NAN);
  Values counted;
  for (Index point = 0; point < cloud.size(); ++point)
  {
    if (cloud.hasResult(point))
    {
      std::vector<Vector> offsets = cloud.offsetsFrom(point);
      offsets.resize(std::min<std::size_t>(offsets.size(), parameters.neighbors + 1));
      means[point] =
        std::accumulate(offsets.begin(), offsets.end(), 0.0,
          [](double sum, const Vector& offset) { return sum + std::sqrt(squaredLength(offset)); }) /
        std::max(static_cast<double>(offsets.size()) - 1, 1.0);
    }
    counted.insert(counted.end(), cloud.takesPart(point) ? 1 : 0, means[point]);
  }
  EXPECT_THAT(valuesIn(found.meanDistances),
    testing::Pointwise(testing::NanSensitiveDoubleNear(sizeof(Real) == 4 ? 2e-5 : 1e-12), means));
  const auto points = static_cast<double>(counted.size());
  const double mean = std::accumulate(counted.begin(), counted.end(), 0.0) / std::max(points, 1.0);
  const double squares = std::accumulate(counted.begin(), counted.end(), 0.0,
    [&](double sum, double value) { return sum + (value - mean) * (value - mean); });
  EXPECT_NEAR(found.threshold,
    mean + parameters.deviations * std::sqrt(squares / std::max(points - 1, 1.0)), 1e-4);
  Values outliers;
  Index count = 0;
  for (Index point = 0; point < cloud.size(); ++point)
  {
    const bool isOutlier = cloud.flagOf(point) < 2 &&
      (!isFinite(vectorAt(cloud.points, point)) ||
        ArrayView(found.meanDistances).at(point) > found.threshold);
    outliers.push_back(isOutlier);
    count += isOutlier && cloud.flagOf(point) == 0 ? 1 : 0;
  }
  EXPECT_EQ(valuesIn(found.outliers), outliers);
  EXPECT_EQ(found.count, count);
}

/// The normal must be a direction of least variance, and the curvature that variance's share.
void expectLeastVariance(
  std::vector<Vector> offsets, int neighbors, const Vector& normal, double curvature)
{
  offsets.erase(std::unique(offsets.begin(), offsets.end(),
                  [](const Vector& a, const Vector& b) { return squaredLength(a - b) == 0; }),
    offsets.end());
  offsets.resize(std::min<std::size_t>(offsets.size(), neighbors));
  const Vector mean = std::accumulate(offsets.begin(), offsets.end(), Vector{}) *
    (1 / static_cast<double>(offsets.size()));
  const auto timesCovariance = [&](const Vector& axis)
  {
    return std::accumulate(offsets.begin(), offsets.end(), Vector{},
      [&](const Vector& sum, const Vector& offset)
      { return sum + (offset - mean) * dot(offset - mean, axis); });
  };
  const double total = timesCovariance({ 1, 0, 0 }).x + timesCovariance({ 0, 1, 0 }).y +
    timesCovariance({ 0, 0, 1 }).z + 1e-300;
  EXPECT_NEAR(squaredLength(normal), 1, 1e-6);
  EXPECT_LT(squaredLength(timesCovariance(normal) * (1 / total) - normal * curvature), 1e-8);
  const Vector one =
    cross(normal, std::abs(normal.x) < 0.6 ? Vector{ 1, 0, 0 } : Vector{ 0, 1, 0 });
  for (int turn = 0; turn < 16; ++turn)
  {
    const Vector axis =
      one * std::cos(turn * M_PI / 16) + cross(normal, one) * std::sin(turn * M_PI / 16);
    EXPECT_GT(dot(axis, timesCovariance(axis)) / squaredLength(axis) / total, curvature - 1e-4);
  }
}

template <class Real>
void expectPlainNormals(
  const Cloud<Real>& cloud, const NormalParameters& parameters, const NormalResult& found)
{
  const Scan<Real> normals = cloud.size() > 0 ? scanIn<Real>(found.normals) : Scan<Real>();
  const Values curvatures = valuesIn(found.curvatures);
  for (Index point = 0; point < cloud.size(); ++point)
  {
    const Vector normal = vectorAt(normals, point);
    if (!cloud.hasResult(point))
    {
      EXPECT_TRUE(squaredLength(normal) == 0 && std::isnan(curvatures[point]));
      continue;
    }
    expectLeastVariance(cloud.offsetsFrom(point), parameters.neighbors, normal, curvatures[point]);
    const std::array<Vector, 3> targets{ normal, Vector{ 1, 2, 3 } - vectorAt(cloud.points, point),
      Vector{ 3, -2, 1 } };
    EXPECT_GT(dot(normal, targets.at(static_cast<int>(parameters.orientation))), -1e-5);
  }
}

template <class Real>
void expectRandomCleaning(const Execution& execution, unsigned seed)
{
  Dice dice(seed);
  const Cloud<Real> cloud = randomCloud<Real>(dice, seed);
  const Steps steps{ { dice.among({ 1, 5, 20, 70 }), dice.between(0, 3) },
    { dice.among({ 3, 6, 20, 20, 60 }),
      static_cast<NormalOrientation>(dice.among({ 0, 0, 0, 1, 2 })), { 1, 2, 3 }, { 3, -2, 1 } },
    { dice.among({ 0.0, 0.03 }), dice.among({ 0.0, 0.0, 0.02 }) } };
  expectPlainOutliers(
    cloud, steps.outliers, ScanCleaner().findOutliers(execution, cloud.sources(), steps.outliers));
  expectPlainNormals(
    cloud, steps.normals, ScanCleaner().estimateNormals(execution, cloud.sources(), steps.normals));
  const Scan<Real> moved = scanIn<Real>(
    ScanCleaner().denoise(execution, cloud.sources(), steps.denoising).sources[0].positions);
  for (Index point = 0; point < cloud.size(); ++point)
  {
    EXPECT_TRUE(cloud.hasResult(point)
        ? isFinite(vectorAt(moved, point))
        : std::equal(moved[point].begin(), moved[point].end(), cloud.points[point].begin(),
            [](Real one, Real other) { return bitsOf(one) == bitsOf(other); }));
  }

  const int ranks = dice.among({ 1, 1, 2, 3 });
  std::vector<Index> starts{ 0, cloud.size() };
  std::generate_n(
    std::back_inserter(starts), ranks - 1, [&] { return dice.below(cloud.size() + 1); });
  std::sort(starts.begin(), starts.end());
  Execution split = execution;
  split.partitions = ranks > 1 ? 1 + dice.below(2) : 2 + dice.below(4);
  // The steps of the split run share their tree and their lists, and those of the other do not.
  split.inputVersion = 1;
  EXPECT_THAT(fromRanks(ranks, split,
                [&](const Execution& own, int rank)
                { return steps.run(own, cloud.sources(starts[rank], starts[rank + 1])); }),
    sameAs(steps.run(execution, cloud.sources())));
}

TEST_P(ScanCleaning, RandomCloudsAreTheReferencesOnAnySplit)
{
  forEachSeed(100,
    [](unsigned seed)
    {
      seed % 2 == 0 ? expectRandomCleaning<float>(execution(1), seed)
                    : expectRandomCleaning<double>(execution(1), seed);
    });
}

} // namespace
} // namespace halvix::test
