// SPDX-License-Identifier: BSD-3-Clause
#include "Meshes.h"

#include "halvix/Surfaces/SurfaceSmoother.h"

namespace halvix::test
{
namespace
{

// The tests of the VTK filter compare the points with those of VTK's own.
class SurfaceSmootherOn : public OnEachBackend
{
protected:
  static MeshResult smoothed(
    const MeshInput& input, const SurfaceSmoothingParameters& parameters = {})
  {
    return SurfaceSmoother().run(execution(), input.pieces, parameters);
  }

  static TestMesh smoothed(TestMesh mesh, const SurfaceSmoothingParameters& parameters = {})
  {
    mesh.points = triplesOf(smoothed(MeshInput(mesh), parameters).pieces[0].points);
    return mesh;
  }
};

TEST_P(SurfaceSmootherOn, GivesTheSameBitsInAnyPiecesOnAnyRanks)
{
  forEachSeed(48,
    [](unsigned seed)
    {
      Dice dice(seed);
      const TestMesh whole = randomSurface(dice);
      const Scattered scattered(whole, dice);
      SurfaceSmoothingParameters parameters;
      parameters.iterations = dice.among({ 0, 1, 2, 9, 20 });
      parameters.smoothBorders = dice.oneIn(2);
      parameters.normals = true;
      const MeshOutput serial =
        SurfaceSmoother()
          .run(executionOn(Backend::Cpu), MeshInput({ whole }, { scattered.form.isDouble }).pieces,
            parameters)
          .pieces[0];
      const std::vector<MeshOutput> outputs = scattered.run(GetParam(),
        [&](const Execution& execution, const std::vector<PolyMesh>& pieces)
        { return SurfaceSmoother().run(execution, pieces, parameters); });
      for (std::size_t index = 0; index < outputs.size(); ++index)
      {
        Index at = 0;
        for (const Index origin : scattered.pieces[index].origins)
        {
          for (const auto member : { &MeshOutput::points, &MeshOutput::pointNormals })
          {
            ASSERT_TRUE(sameBits(
              (outputs[index].*member).slice(3 * at, 3), (serial.*member).slice(3 * origin, 3)));
          }
          ++at;
        }
      }
    });
}

TEST_P(SurfaceSmootherOn, KeepsLongWavesAndRemovesShortOnes)
{
  // A regular polygon is an eigenvector, with the frequency 1 - cos(2 pi / corners).
  for (const int corners : { 200, 25 })
  {
    TestMesh ring;
    std::vector<Index> line;
    for (int corner = 0; corner <= corners; ++corner)
    {
      const double angle = 2 * M_PI * corner / corners;
      const double zigzag = corners % 2 == 0 ? (corner % 2 - 0.5) * 1e-3 : 0;
      ring.points.push_back({ std::cos(angle), std::sin(angle), zigzag });
      line.push_back(corner % corners);
    }
    MeshInput input({ ring }, { true });
    input.pieces[0].cells[LineCells] = { input.hold<Index>(line), {}, corners + 1 };
    EXPECT_THAT(smoothed(input).report.warnings,
      testing::ElementsAre(testing::HasSubstr("unless SmoothBorders is on")));
    SurfaceSmoothingParameters parameters;
    parameters.smoothBorders = true;
    const Vector moved = triplesOf(smoothed(input, parameters).pieces[0].points)[3];
    EXPECT_NEAR(std::hypot(moved.x, moved.y), 1, 1e-3);
    EXPECT_NEAR(moved.z, 0, 1e-6);
  }
}

TEST_P(SurfaceSmootherOn, MovesAJunctionAlongItselfOnly)
{
  constexpr Index cuts = 12;
  TestMesh sheets = threeSheets(cuts);
  for (Index along = 1; along < cuts; ++along)
  {
    sheets.points[along].x = along % 2 == 0 ? 0.25 : -0.25;
  }
  const TestMesh moved = smoothed(sheets);
  for (Index along = 0; along <= cuts; ++along)
  {
    EXPECT_LT(std::abs(moved.points[along].x), 0.1);
    EXPECT_EQ(moved.points[along].y, 0);
  }
}

TEST_P(SurfaceSmootherOn, IsTheSameFarFromTheOriginAndInAnyUnits)
{
  const TestMesh cube = dividedCube(8, false);
  const TestMesh plain = smoothed(cube);
  EXPECT_GT(distance(plain.points[0], cube.points[0]), 0.1);
  for (const double unit : { 0x1p-90, 0x1p90 })
  {
    TestMesh far = cube;
    far.points = mapped(cube.points,
      [&](const Vector& at) {
        return (at + Vector{ 0x1p20, 0, 0 }) * unit;
      });
    far = smoothed(far);
    for (std::size_t point = 0; point < cube.points.size(); ++point)
    {
      ASSERT_EQ(far.points[point].y, plain.points[point].y * unit);
      ASSERT_NEAR(far.points[point].x / unit - 0x1p20, plain.points[point].x, 0x1p-3);
    }
  }
}

TEST_P(SurfaceSmootherOn, RenewsNormalsOnTheirSide)
{
  const TestMesh cube = dividedCube(8, false);
  for (const double side : { 1, -1 })
  {
    MeshInput input(cube);
    std::vector<double> given;
    for (const Vector& point : cube.points)
    {
      given.insert(
        given.end(), { side * (point.x - 4), side * (point.y - 4), side * (point.z - 4) });
    }
    input.pieces[0].pointNormals = input.hold<double>(given);
    input.pieces[0].cellNormals = input.hold<float>(std::vector<int>(3 * cube.polygons.size()));
    const MeshResult result = smoothed(input);
    EXPECT_THAT(result.report.warnings, testing::IsEmpty());
    const TestMesh moved{ triplesOf(result.pieces[0].points), cube.polygons };
    std::vector<Vector> sums(cube.points.size());
    const auto unit = [&](const Vector& a) { return a * (side / std::sqrt(squaredLength(a))); };
    const std::vector<Vector> cellNormals = triplesOf(result.pieces[0].cellNormals);
    for (std::size_t cell = 0; cell < cube.polygons.size(); ++cell)
    {
      const Vector normal = moved.normalOf(cube.polygons[cell]);
      ASSERT_LT(distance(cellNormals[cell], unit(normal)), 1e-6);
      for (const Index point : cube.polygons[cell])
      {
        sums[point] = sums[point] + normal;
      }
    }
    const std::vector<Vector> pointNormals = triplesOf(result.pieces[0].pointNormals);
    for (std::size_t point = 0; point < sums.size(); ++point)
    {
      ASSERT_LT(distance(pointNormals[point], unit(sums[point])), 1e-6);
    }
  }
}

TEST_P(SurfaceSmootherOn, WarnsOfACollapseAndKeepsWhatIsNotFinite)
{
  const MeshInput coarse(dividedCube(1, true));
  EXPECT_THAT(
    smoothed(coarse).report.warnings, testing::ElementsAre(testing::HasSubstr("% of the area")));
  SurfaceSmoothingParameters advised;
  advised.passBand = 1.5;
  EXPECT_THAT(smoothed(coarse, advised).report.warnings, testing::IsEmpty());

  TestMesh holed = dividedCube(8, true);
  holed.points[40].x = NAN;
  const TestMesh moved = smoothed(holed);
  EXPECT_EQ(std::count_if(moved.points.begin(), moved.points.end(),
              [](const Vector& point) { return !isFinite(point); }),
    1);
}

HALVIX_ON_EACH_BACKEND(SurfaceSmootherOn);

} // namespace
} // namespace halvix::test
