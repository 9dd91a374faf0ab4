// SPDX-License-Identifier: BSD-3-Clause
#include "Meshes.h"

#include "halvix/Surfaces/Decimator.h"

namespace halvix::test
{
namespace
{

DecimationParameters reducingBy(double fraction)
{
  DecimationParameters parameters;
  parameters.targetReduction = fraction;
  return parameters;
}

// The tests of the VTK filter compare the errors with those of VTK's own.
class DecimatorOn : public OnEachBackend
{
protected:
  static MeshResult reduced(const MeshInput& input, const DecimationParameters& parameters)
  {
    return Decimator().run(execution(), input.pieces, parameters);
  }

  static TestMesh reducedInSlabs(
    const TestMesh& whole, int slabs, int ranks, double reduction, bool isDouble);
};

/// The parts, the Euler characteristic, the borders, the junctions and the doubled triangles.
std::vector<Index> topologyOf(const TestMesh& mesh)
{
  const auto edges = mesh.edges();
  const auto countOf = [&](int uses)
  {
    const std::vector<Index> components = mesh.components(uses);
    std::set<Index> distinct;
    for (const auto& [ends, count] : edges)
    {
      if (uses == 0 || count == uses)
      {
        distinct.insert(components[ends.first]);
      }
    }
    return static_cast<Index>(distinct.size());
  };
  std::set<std::set<Index>> triangles;
  for (const Polygon& triangle : mesh.polygons)
  {
    triangles.emplace(triangle.begin(), triangle.end());
  }
  return { countOf(0), static_cast<Index>(mesh.points.size() + mesh.polygons.size() - edges.size()),
    countOf(1), countOf(3), countOf(4),
    static_cast<Index>(mesh.polygons.size() - triangles.size()) };
}

/// The pieces' outputs as one mesh, in which points with the same origin are one.
TestMesh rejoined(const std::vector<TestMesh>& pieces, const std::vector<MeshOutput>& outputs)
{
  TestMesh whole;
  std::map<Index, Index> numbers;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const TestMesh made = meshOf(outputs[index]);
    for (const Polygon& triangle : made.polygons)
    {
      whole.polygons.push_back(mapped(triangle,
        [&](Index point)
        {
          const Index origin = pieces[index].origins[outputs[index].pointSources.as<int>()[point]];
          const Index number = numbers.try_emplace(origin, numbers.size()).first->second;
          whole.points.resize(numbers.size(), made.points[point]);
          EXPECT_EQ(distance(whole.points[number], made.points[point]), 0);
          return number;
        }));
    }
  }
  return whole;
}

/// Cuts the surface across x into pieces, and expects no warning.
TestMesh DecimatorOn::reducedInSlabs(
  const TestMesh& whole, int slabs, int ranks, double reduction, bool isDouble)
{
  std::vector<Index> cells(whole.polygons.size());
  std::iota(cells.begin(), cells.end(), 0);
  const auto placeOf = [&](Index cell) { return whole.points[whole.polygons[cell][0]].x; };
  std::stable_sort(cells.begin(), cells.end(),
    [&](Index one, Index other) { return placeOf(one) < placeOf(other); });
  const auto cut = [&](int slab) { return cells.begin() + cells.size() * slab / slabs; };
  const auto pieces = tabulated(slabs,
    [&](int slab) {
      return pieceOf(whole, { cut(slab), cut(slab + 1) });
    });
  return rejoined(pieces,
    fromRanks(ranks, execution(),
      [&](const Execution& own, int rank)
      {
        const auto first = [&](int at) { return pieces.begin() + slabs * at / ranks; };
        const MeshInput input({ first(rank), first(rank + 1) }, { isDouble });
        const MeshResult result = Decimator().run(own, input.pieces, reducingBy(reduction));
        EXPECT_THAT(result.report.warnings, testing::IsEmpty());
        return result.pieces;
      }));
}

TEST_P(DecimatorOn, KeepsTheTopologyInAnyPiecesOnAnyRanks)
{
  forEachSeed(48,
    [](unsigned seed)
    {
      Dice dice(seed);
      const TestMesh whole =
        dice.oneIn(8) ? threeSheets(2 + dice.below(9)) : randomSurface(dice, 9);
      Scattered scattered(whole, dice);
      scattered.form.hasIds = true;
      DecimationParameters parameters = reducingBy(dice.among({ 0.2, 0.6, 1.0 }));
      parameters.normals = true;
      parameters.maximumError = dice.among({ 0.0, 0.0, 0.7 });
      const auto work = [&](const Execution& execution, const std::vector<PolyMesh>& pieces)
      { return Decimator().run(execution, pieces, parameters); };
      const std::vector<MeshOutput> outputs = scattered.run(GetParam(), work);
      EXPECT_EQ(topologyOf(rejoined(scattered.pieces, outputs)), topologyOf(whole));
      const std::vector<MeshOutput> again = scattered.run(Backend::Cpu, work);
      EXPECT_TRUE(std::equal(outputs.begin(), outputs.end(), again.begin(), sameOutput));
    });
}

TEST_P(DecimatorOn, ReducesSeamsAsFarAsTheRest)
{
  const TestMesh whole = gyroidSurface(32, true);
  for (const int ranks : { 1, 3, 4 })
  {
    const TestMesh made = reducedInSlabs(whole, 4, ranks, 0.95, false);
    EXPECT_NEAR(static_cast<double>(made.polygons.size()),
      static_cast<double>(whole.polygons.size()) / 20, 2);
    EXPECT_EQ(topologyOf(made), topologyOf(whole));
    EXPECT_NEAR(made.volume() / whole.volume(), 1, 0.02);
  }
}

TEST_P(DecimatorOn, KeepsACubesCornersAndVolume)
{
  for (const auto& [cuts, isDouble, turn, ranks] :
    { std::tuple(10, false, 0.0, 1), { 40, false, 0.0, 1 }, { 30, false, 0.4, 1 },
      { 30, true, 0.4, 1 }, { 40, false, 0.4, 3 } })
  {
    TestMesh cube = dividedCube(cuts, true);
    const auto placed = [&, angle = turn](Vector at)
    {
      for (int axis = 0; axis < 2; ++axis)
      {
        at = { at.z, at.x * std::cos(angle) - at.y * std::sin(angle),
          at.x * std::sin(angle) + at.y * std::cos(angle) };
      }
      return at * 1e-9;
    };
    cube.points = mapped(cube.points, placed);
    const TestMesh made = reducedInSlabs(cube, ranks, ranks, 0.99, isDouble);
    EXPECT_EQ(made.polygons.size(), cube.polygons.size() / 100);
    const double rounding = isDouble ? 1e-13 : 1e-6;
    EXPECT_NEAR(made.volume() / cube.volume(), 1, rounding);
    for (int corner = 0; corner < 8; ++corner)
    {
      const Vector wanted =
        placed(Vector{ double(corner & 1), double(corner >> 1 & 1), double(corner >> 2) } * cuts);
      const auto gaps = mapped(made.points, [&](const Vector& at) { return distance(at, wanted); });
      EXPECT_LT(*std::min_element(gaps.begin(), gaps.end()), rounding * cuts * 1e-9);
    }
  }
}

/// The height of the gyroid above its isovalue, over its slope, and the direction of that.
std::pair<double, Vector> offGyroid(const Vector& at, double side)
{
  const Vector p = at * (6.3 / side);
  double value = -0.3;
  Vector slope{};
  for (int axis = 0; axis < 3; ++axis)
  {
    const int next = (axis + 1) % 3;
    value += std::sin(p[axis]) * std::cos(p[next]);
    slope[axis] += std::cos(p[axis]) * std::cos(p[next]);
    slope[next] -= std::sin(p[axis]) * std::sin(p[next]);
  }
  return { value / std::sqrt(squaredLength(slope)) * side / 6.3, slope };
}

TEST_P(DecimatorOn, FlipsNothingAndStaysWithinTheMaximumError)
{
  constexpr Index side = 48;
  const TestMesh gyroid = gyroidSurface(side, false);
  std::size_t lastCount = gyroid.polygons.size() / 2;
  for (const double limit : { 0.1, 0.5, 0.0 })
  {
    DecimationParameters parameters = reducingBy(0.99);
    parameters.maximumError = limit;
    const MeshResult result = reduced(MeshInput(gyroid), parameters);
    EXPECT_THAT(result.report.warnings, testing::IsEmpty());
    const TestMesh made = meshOf(result.pieces[0]);
    EXPECT_LT(made.polygons.size(), std::exchange(lastCount, made.polygons.size()));
    double furthest = 0;
    for (const Polygon& triangle : made.polygons)
    {
      const auto& [a, b, c] =
        std::array{ made.points[triangle[0]], made.points[triangle[1]], made.points[triangle[2]] };
      const Vector center = (a + b + c) * (1. / 3);
      ASSERT_LT(dot(made.normalOf(triangle), offGyroid(center, side).second), 0);
      for (const Vector& at : { a, (a + b) * 0.5, (b + c) * 0.5, (a + c) * 0.5, center })
      {
        furthest = std::max(furthest, std::abs(offGyroid(at, side).first));
      }
    }
    // The input itself is up to 0.03 from the gyroid.
    EXPECT_EQ(furthest<(limit > 0 ? limit : 0.5) + 0.03, limit> 0) << furthest;
  }
  EXPECT_NEAR(static_cast<double>(lastCount), static_cast<double>(gyroid.polygons.size()) / 100, 2);
}

TEST_P(DecimatorOn, KeepsTheAreaOfEachLabel)
{
  const TestMesh cube = dividedCube(20, true);
  const auto labels = mapped(cube.polygons,
    [&](const Polygon& triangle)
    {
      const Vector sum =
        cube.points[triangle[0]] + cube.points[triangle[1]] + cube.points[triangle[2]];
      return int{ sum.x < 21 && sum.y < 33 };
    });
  MeshInput input(cube);
  const auto numbers = tabulated(labels.size(), [](std::size_t cell) { return cell; });
  input.pieces[0].cellLabels = { input.hold<int>(numbers), input.hold<std::uint8_t>(labels) };
  const auto labelledArea = [&](bool keepLabels)
  {
    DecimationParameters parameters = reducingBy(0.98);
    parameters.keepLabels = keepLabels;
    const MeshOutput output = reduced(input, parameters).pieces[0];
    const TestMesh made = meshOf(output);
    EXPECT_EQ(made.polygons.size(), 96U);
    double area = 0;
    for (std::size_t cell = 0; cell < made.polygons.size(); ++cell)
    {
      area += labels[output.cellSources.as<int>()[cell]] *
        std::sqrt(squaredLength(made.normalOf(made.polygons[cell])));
    }
    return area;
  };
  constexpr double given = 2 * 7 * 11 + 20 * (7 + 11);
  EXPECT_NEAR(labelledArea(true), given, 1e-4);
  EXPECT_GT(std::abs(labelledArea(false) - given), 1);
}

TEST_P(DecimatorOn, ReducesAHugeFanQuickly)
{
  constexpr Index rim = 50'000;
  TestMesh cone{ { { 0, 0, 1 } }, {} };
  for (Index point = 0; point < rim; ++point)
  {
    cone.points.push_back(
      { std::cos(2 * M_PI * point / rim), std::sin(2 * M_PI * point / rim), 0 });
    cone.polygons.push_back({ 0, 1 + point, 1 + (point + 1) % rim });
  }
  const MeshInput input({ cone }, { true });
  EXPECT_EQ(reduced(input, reducingBy(0.99)).pieces[0].cellSources.size, rim / 100);
}

TEST_P(DecimatorOn, CutsConcavePolygonsWithoutOverlap)
{
  forEachSeed(32,
    [](unsigned seed)
    {
      Dice dice(seed);
      TestMesh star{ {}, { {} } };
      for (Index corner = 0, corners = 4 + dice.below(200); corner < corners; ++corner)
      {
        const double angle = 2 * M_PI * static_cast<double>(corner) / static_cast<double>(corners);
        star.points.push_back(Vector{ std::cos(angle), std::sin(angle), 0 } * dice.between(0.1, 1));
        star.polygons[0].push_back(corner);
      }
      const TestMesh made = meshOf(reduced(MeshInput({ star }, { true }), reducingBy(0)).pieces[0]);
      EXPECT_EQ(made.polygons.size(), star.points.size() - 2);
      double area = 0;
      for (const Polygon& triangle : made.polygons)
      {
        area += std::abs(made.normalOf(triangle).z);
      }
      EXPECT_NEAR(area, star.normalOf(star.polygons[0]).z, 1e-12);
    });
}

TEST_P(DecimatorOn, SaysWhatItCannotDo)
{
  MeshInput cube(dividedCube(2, true));
  const MeshResult result = reduced(cube, reducingBy(1));
  EXPECT_THAT(result.report.warnings,
    testing::ElementsAre(testing::HasSubstr(text(result.pieces[0].cellSources.size, " of 48"))));
  cube.pieces[0].cells[LineCells] = { cube.hold<int>(std::vector{ 0, 1 }), {}, 2 };
  EXPECT_THAT(reduced(cube, reducingBy(0.5)).report.warnings,
    testing::ElementsAre(testing::HasSubstr("1 line or vertex")));
  EXPECT_THAT([&] { reduced(cube, reducingBy(90)); }, fails<BadInput>("TargetReduction is 90"));
}

HALVIX_ON_EACH_BACKEND(DecimatorOn);

} // namespace
} // namespace halvix::test
