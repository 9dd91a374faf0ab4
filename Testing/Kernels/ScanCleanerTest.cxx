// SPDX-License-Identifier: BSD-3-Clause
#include "SmoothingFixture.h"
#include "Support/Seeds.h"
#include "ThreadRanks.h"

#include "halvix/Primitives/Bits.h"
#include "halvix/Primitives/Vector.h"
#include "halvix/Smoothing/ScanCleaner.h"

#include <numeric>

namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Values = std::vector<double>;

class ScanCleaning : public OnEachBackend
{
};

HALVIX_ON_EACH_BACKEND(ScanCleaning);

template <class Real>
Vector vectorAt(const Scan<Real>& scan, Index point)
{
  return { scan[point][0], scan[point][1], scan[point][2] };
}

Values valuesIn(const ArrayView& array)
{
  Values values(array.size);
  for (Index index = 0; index < array.size; ++index)
  {
    values[index] = array.at(index);
  }
  return values;
}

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

/// Each step's arrays for a range of the points, with those of each point together.
struct Steps
{
  OutlierParameters outliers;
  NormalParameters normals;
  DenoisingParameters denoising;

  [[nodiscard]] Values run(const Execution& execution, const std::vector<ScanSource>& sources) const
  {
    ScanCleaner cleaner;
    const OutlierResult first = cleaner.findOutliers(execution, sources, outliers);
    const NormalResult second = cleaner.estimateNormals(execution, sources, normals);
    const DenoisingResult third = cleaner.denoise(execution, sources, denoising);
    Values all;
    for (Index point = 0; point < sources[0].count(); ++point)
    {
      for (const Array& array : { first.outliers, first.meanDistances, second.normals,
             second.curvatures, third.sources[0].positions })
      {
        const Index width = array.size / sources[0].count();
        const Values own = valuesIn(array.slice(point * width, width));
        all.insert(all.end(), own.begin(), own.end());
      }
      all.insert(all.end(), { static_cast<double>(first.count), third.noise });
    }
    return all;
  }
};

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

Index inwardNormalsOf(
  const Execution& execution, const Scan<float>& scan, const Scan<float>& outwards)
{
  const Scan<float> normals =
    scanIn<float>(ScanCleaner().estimateNormals(execution, { { sourceOf(scan) } }, {}).normals);
  Index count = 0;
  for (Index point = 0; point < static_cast<Index>(outwards.size()); ++point)
  {
    count += dot(vectorAt(normals, point), vectorAt(outwards, point)) > 0 ? 0 : 1;
  }
  return count;
}

TEST_P(ScanCleaning, ClosedSurfacesFaceOutwardsAmongOutliersAndWhereTheyAreSparse)
{
  const Scan<float> sphere = sphereScan<float>(30'000, 0.002, 3);
  Scan<float> outwards;
  // The lower half is eight times as dense, so that most normals point down.
  for (std::size_t point = 0; point < sphere.size(); ++point)
  {
    outwards.insert(outwards.end(), sphere[point][2] < 0 || point % 8 == 0 ? 1 : 0, sphere[point]);
  }
  Scan<float> scan = outwards;
  for (const auto& [x, y, z] : cubeScan<float>(150, 6, 4))
  {
    scan.push_back({ x - 3, y - 3, z - 3 });
  }
  scan.push_back({ -1e30F, -1e30F, -1e30F });
  for (const int partitions : { 1, 7 })
  {
    EXPECT_EQ(inwardNormalsOf(execution(partitions), scan, outwards), 0);
  }
}

TEST_P(ScanCleaning, OpenSurfacesFaceUpwards)
{
  for (const float side : { -1.0F, 1.0F })
  {
    Scan<float> half = sphereScan<float>(8000, 0.002, 5);
    Scan<float> upwards;
    for (auto& [x, y, z] : half)
    {
      z = side * std::abs(z);
      upwards.push_back({ side * x, side * y, side * z });
    }
    EXPECT_EQ(inwardNormalsOf(execution(3), half, upwards), 0);
  }
}

TEST_P(ScanCleaning, UnitsDoNotMatter)
{
  const Scan<float> scan = sphereScan<float>(3000);
  const Values expected = Steps{}.run(execution(), { { sourceOf(scan) } });
  for (const float unit : { 0x1p-90F, 0x1p100F })
  {
    Scan<float> scaled = scan;
    for (auto& point : scaled)
    {
      point = { point[0] * unit, point[1] * unit, point[2] * unit };
    }
    Values found = Steps{}.run(execution(), { { sourceOf(scaled) } });
    const std::array isLength{ 0, 1, 0, 0, 0, 0, 1, 1, 1, 0, 1 };
    for (std::size_t index = 0; index < found.size(); ++index)
    {
      found[index] /= isLength.at(index % isLength.size()) == 1 ? unit : 1;
    }
    EXPECT_THAT(found, testing::Pointwise(testing::DoubleNear(1e-6), expected));
  }
}

TEST_P(ScanCleaning, EvenSpacingMakesNoOutliers)
{
  const Scan<float> ring = scanOf<float>(1000, 0,
    [](auto& /*random*/, Index index)
    {
      const double angle = static_cast<double>(index) * M_PI / 500;
      return std::array{ 40 + std::cos(angle), std::sin(angle), 0.0 };
    });
  EXPECT_EQ(ScanCleaner().findOutliers(execution(), { { sourceOf(ring) } }, {}).count, 0);
  EXPECT_THAT(
    ScanCleaner().estimateNormals(execution(), { { sourceOf(ring) } }, {}).report.warnings,
    ElementsAre(HasSubstr("1000 of 1000 distinct points lie along a line")));
}

TEST_P(ScanCleaning, OneTreeServesAllSteps)
{
  const Scan<float> scan = sphereScan<float>(3000);
  Execution keeping = execution();
  keeping.inputVersion = 1;
  const auto namesOf = [](const Report& report)
  {
    std::string names;
    for (const PhaseTime& phase : report.phases)
    {
      names += phase.name + " ";
    }
    return names;
  };
  ScanCleaner cleaner;
  EXPECT_THAT(namesOf(cleaner.findOutliers(keeping, { { sourceOf(scan) } }, {}).report),
    HasSubstr("sort search"));
  EXPECT_EQ(namesOf(cleaner.estimateNormals(keeping, { { sourceOf(scan) } }, {}).report),
    "planes spanning tree sides download ");
  EXPECT_EQ(namesOf(cleaner.denoise(keeping, { { sourceOf(scan) } }, {}).report),
    "search noise patches download ");
}

TEST_P(ScanCleaning, DenoisingSaysWhyNothingMoves)
{
  const auto warningsOf = [](const Scan<float>& scan)
  {
    const DenoisingResult result = ScanCleaner().denoise(execution(), { { sourceOf(scan) } }, {});
    EXPECT_EQ(scanIn<float>(result.sources[0].positions), scan);
    return result.report.warnings;
  };
  EXPECT_THAT(warningsOf(cubeScan<float>(5000, 1, 1)), ElementsAre(HasSubstr("fill a volume")));
  EXPECT_THAT(warningsOf(sphereScan<float>(48)), ElementsAre(HasSubstr("more than 48")));
  EXPECT_THAT(warningsOf(sphereScan<float>(300, 0.02, 1)), ElementsAre(HasSubstr("too few")));
  EXPECT_THAT(warningsOf(sphereScan<float>(5000, 0, 1)), IsEmpty());
  EXPECT_THAT(warningsOf(latticeScan<float>(30, 30, 1)), IsEmpty());
}

/// A square of 10,000 points about one apart, with `reshape(point, index)` applied after the noise.
template <class Reshape>
Scan<float> sheetOf(double noise, const Reshape& reshape)
{
  return scanOf<float>(10'000, 1,
    [&](auto& random, Index index)
    {
      std::uniform_real_distribution<double> along(0, 100);
      std::array point{ along(random), along(random), noise * normalVector(random)[0] };
      reshape(point, index);
      return point;
    });
}

TEST_P(ScanCleaning, TheNoiseIsFoundBesideExactPlanesAndAmongNearTwins)
{
  const auto noiseOf = [](const Scan<float>& scan)
  { return ScanCleaner().denoise(execution(), { { sourceOf(scan) } }, {}).noise; };
  EXPECT_NEAR(
    noiseOf(sheetOf(0.2, [](auto& point, Index /*index*/) { point[2] *= point[0] < 60 ? 0 : 1; })),
    0.2, 0.03);
  Scan<float> twice = sheetOf(0.2, [](auto& /*point*/, Index /*index*/) {});
  for (Index point = 0; point < 10'000; ++point)
  {
    twice.push_back({ twice[point][0] + 1e-3F, twice[point][1], twice[point][2] });
  }
  EXPECT_NEAR(noiseOf(twice), 0.2, 0.03);
}

TEST_P(ScanCleaning, AwkwardScansAreNamedAndTheAdviceWorks)
{
  const auto denoised = [](const Scan<float>& scan, double noise = 0)
  { return ScanCleaner().denoise(execution(), { { sourceOf(scan) } }, { noise }); };
  const auto ofNormals = [](const Scan<float>& scan, const NormalParameters& parameters)
  {
    return ScanCleaner()
      .estimateNormals(execution(), { { sourceOf(scan) } }, parameters)
      .report.warnings;
  };
  const auto roughnessOf = [](const DenoisingResult& result)
  {
    const Scan<float> moved = scanIn<float>(result.sources[0].positions);
    return std::accumulate(moved.begin(), moved.end(), 0.0,
             [](double sum, const auto& point) { return sum + std::abs(point[2]); }) /
      10'000;
  };
  const auto linesOf = [](double gap)
  {
    return sheetOf(0.3,
      [=](auto& point, Index index)
      {
        point = { std::floor(static_cast<double>(index) / 20),
          gap * static_cast<double>(index % 20), point[2] };
      });
  };
  EXPECT_THAT(denoised(linesOf(30)).report.warnings, ElementsAre(HasSubstr("single scan line")));
  EXPECT_LT(roughnessOf(denoised(linesOf(5))), 0.1);
  EXPECT_THAT(ofNormals(linesOf(30), {}), ElementsAre(HasSubstr("raise Neighbors")));
  EXPECT_THAT(ofNormals(linesOf(30), { 100 }), IsEmpty());

  const Scan<float> rounded = sheetOf(0.8,
    [](auto& point, Index /*index*/) {
      point = { std::round(point[0]), std::round(point[1]), std::round(point[2]) };
    });
  EXPECT_THAT(
    denoised(rounded).report.warnings, ElementsAre(HasSubstr("set Noise to about the step")));
  EXPECT_LT(roughnessOf(denoised(rounded, 1)), 0.2);

  const Scan<float> onMap = sheetOf(0.1,
    [](auto& point, Index /*index*/) {
      point = { 5e5 + point[0] / 5, 5e6 + point[1] / 5, point[2] / 5 };
    });
  EXPECT_THAT(ofNormals(onMap, {}), ElementsAre(HasSubstr("lost to rounding")));
  const Scan<float> withZeros = sheetOf(0.1,
    [](auto& point, Index index) {
      point = index < 50 ? std::array{ 0.0, 0.0, 0.0 } : point;
    });
  EXPECT_THAT(
    ScanCleaner().findOutliers(execution(), { { sourceOf(withZeros) } }, {}).report.warnings,
    ElementsAre(HasSubstr("50 points coincide at 0, 0, 0")));
  EXPECT_THAT(ofNormals(withZeros, { 20, NormalOrientation::Direction, {}, { 1, 0, 0 } }),
    ElementsAre(HasSubstr("Direction lies nearly within")));
}

TEST_P(ScanCleaning, AStreetBetweenHighHousesFacesTheSky)
{
  const Scan<float> street = sheetOf(0.05,
    [](auto& point, Index /*index*/)
    {
      const double across = point[0] - 50;
      point = { std::clamp(across, -8.0, 8.0) + point[2], point[1],
        std::max(std::abs(across) - 8, 0.0) + point[2] };
    });
  const Scan<float> normals =
    scanIn<float>(ScanCleaner().estimateNormals(execution(), { { sourceOf(street) } }, {}).normals);
  for (std::size_t point = 0; point < street.size(); ++point)
  {
    ASSERT_TRUE(std::abs(street[point][0]) > 5 || normals[point][2] > 0.9);
  }
}

TEST_P(ScanCleaning, DenoisingFindsTheGroundUnderMuchFoliage)
{
  Scan<float> scan = cubeScan<float>(12'000, 20, 1);
  const Scan<float> foliage = scan;
  const Scan<float> ground = scanOf<float>(5000, 2,
    [](auto& random, Index /*index*/)
    {
      std::uniform_real_distribution<double> along(0, 70);
      return std::array{ along(random), along(random), -10 + 0.1 * normalVector(random)[0] };
    });
  scan.insert(scan.end(), ground.begin(), ground.end());
  const DenoisingResult result = ScanCleaner().denoise(execution(), { { sourceOf(scan) } }, {});
  EXPECT_NEAR(result.noise, 0.1, 0.01);
  const Scan<float> moved = scanIn<float>(result.sources[0].positions);
  EXPECT_LT(std::inner_product(
              foliage.begin(), foliage.end(), moved.begin(), 0, std::plus(), std::not_equal_to()),
    120);
  EXPECT_LT(std::accumulate(moved.begin() + 12'000, moved.end(), 0.0,
              [](double sum, const auto& point) { return sum + std::abs(point[2] + 10); }) /
      5000,
    0.025);
}

} // namespace
} // namespace halvix::test
