// SPDX-License-Identifier: BSD-3-Clause
#include "ScanCleanerFixture.h"

#include <numeric>

namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class KnownScans : public OnEachBackend
{
};

HALVIX_ON_EACH_BACKEND(KnownScans);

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

TEST_P(KnownScans, ClosedSurfacesFaceOutwardsAmongOutliersAndWhereTheyAreSparse)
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

TEST_P(KnownScans, OpenSurfacesFaceUpwards)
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

TEST_P(KnownScans, UnitsDoNotMatter)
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

TEST_P(KnownScans, EvenSpacingMakesNoOutliers)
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

TEST_P(KnownScans, OneTreeServesAllSteps)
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

TEST_P(KnownScans, DenoisingSaysWhyNothingMoves)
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

TEST_P(KnownScans, TheNoiseIsFoundBesideExactPlanesAndAmongNearTwins)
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

TEST_P(KnownScans, AwkwardScansAreNamedAndTheAdviceWorks)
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

TEST_P(KnownScans, AStreetBetweenHighHousesFacesTheSky)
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

TEST_P(KnownScans, DenoisingFindsTheGroundUnderMuchFoliage)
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
