// SPDX-License-Identifier: BSD-3-Clause
#include "Meshes.h"

#include "halvix/Surfaces/SurfaceParts.h"

namespace halvix::test
{
namespace
{

class SurfacePartsOn : public OnEachBackend
{
protected:
  static PartsResult partsOf(const MeshInput& input, const PartsParameters& parameters = {})
  {
    return SurfaceParts().run(execution(), input.pieces, parameters);
  }
};

struct PlainPart
{
  double area = 0;
  double volume = 0;
  Vector moment{};
  bool isClosed = true;
};

void expectPlainParts(const TestMesh& mesh, const PartsResult& result)
{
  const std::vector<Index> components = mesh.components();
  std::map<Index, PlainPart> parts;
  for (const Polygon& triangle : mesh.polygons)
  {
    PlainPart& part = parts[components[triangle[0]]];
    const double area = std::sqrt(squaredLength(mesh.normalOf(triangle)));
    part.area += area;
    part.volume += dot(mesh.points[triangle[0]], mesh.normalOf(triangle)) / 3;
    part.moment = part.moment +
      (mesh.points[triangle[0]] + mesh.points[triangle[1]] + mesh.points[triangle[2]]) * (area / 3);
  }
  for (const auto& [ends, uses] : mesh.edges())
  {
    parts[components[ends.first]].isClosed &= uses % 2 == 0;
  }
  const PartTable& table = result.table;
  ASSERT_EQ(table.areas.size, static_cast<Index>(parts.size()));
  const std::vector<Index> ids = integersOf(result.pieces[0].pointParts);
  for (const auto& [point, part] : parts)
  {
    const Index row = ids[point];
    EXPECT_NEAR(valueAt(table.areas, row), part.area, 1e-9);
    EXPECT_EQ(valueAt(table.closed, row), part.isClosed);
    EXPECT_THAT(valueAt(table.volumes, row),
      testing::NanSensitiveDoubleNear(part.isClosed ? part.volume : NAN, 1e-9));
    EXPECT_LT(distance(table.centers.as<Vector>()[row], part.moment * (1 / part.area)), 1e-9);
    EXPECT_GE(valueAt(table.areas, std::max<Index>(0, row - 1)), valueAt(table.areas, row));
  }
  EXPECT_EQ(ids, mapped(components, [&](Index point) { return ids[point]; }));
  EXPECT_EQ(integersOf(result.pieces[0].cellParts),
    mapped(mesh.polygons, [&](const Polygon& triangle) { return ids[triangle[0]]; }));
}

TEST_P(SurfacePartsOn, MatchPlainSumsInAnyPiecesOnAnyRanks)
{
  forEachSeed(48,
    [](unsigned seed)
    {
      Dice dice(seed);
      const TestMesh whole = randomSurface(dice);
      const PartsResult serial = partsOf(MeshInput(whole));
      expectPlainParts(whole, serial);

      const Scattered scattered(whole, dice);
      PartsParameters parameters;
      parameters.keepLargest = dice.below(4);
      const Index rows = parameters.keepLargest > 0
        ? std::min(parameters.keepLargest, serial.table.areas.size)
        : serial.table.areas.size;
      const std::vector<MeshOutput> outputs = scattered.run(GetParam(),
        [&](const Execution& execution, const std::vector<PolyMesh>& pieces)
        {
          PartsResult result = SurfaceParts().run(execution, pieces, parameters);
          EXPECT_TRUE(sameBits(result.table.areas, serial.table.areas.slice(0, rows)));
          EXPECT_TRUE(sameBits(result.table.volumes, serial.table.volumes.slice(0, rows)));
          EXPECT_TRUE(sameBits(result.table.centers, serial.table.centers.slice(0, 3 * rows)));
          EXPECT_THAT(result.report.warnings, testing::IsEmpty());
          return result;
        });
      const std::vector<Index> ids = integersOf(serial.pieces[0].pointParts);
      for (std::size_t index = 0; index < outputs.size(); ++index)
      {
        const TestMesh& piece = scattered.pieces[index];
        std::vector<Index> wanted = mapped(piece.origins, [&](Index point) { return ids[point]; });
        std::vector<Polygon> kept;
        std::copy_if(piece.polygons.begin(), piece.polygons.end(), std::back_inserter(kept),
          [&](const Polygon& triangle) { return wanted[triangle[0]] < rows; });
        wanted.erase(
          std::remove_if(wanted.begin(), wanted.end(), [&](Index id) { return id >= rows; }),
          wanted.end());
        ASSERT_EQ(integersOf(outputs[index].pointParts), wanted);
        ASSERT_EQ(outputs[index].keepsCells, kept.size() == piece.polygons.size());
        const TestMesh made = meshOf(outputs[index]);
        const std::vector<Index> sources = integersOf(outputs[index].pointSources);
        for (std::size_t cell = 0; cell < made.polygons.size(); ++cell)
        {
          ASSERT_EQ(mapped(made.polygons[cell], [&](Index at) { return sources[at]; }), kept[cell]);
          ASSERT_EQ(piece.polygons[outputs[index].cellSources.as<int>()[cell]], kept[cell]);
          ASSERT_EQ(distance(made.points[made.polygons[cell][0]], piece.points[kept[cell][0]]), 0);
        }
      }
    });
}

TEST_P(SurfacePartsOn, TetrahedraThatShareAPointAreOnePart)
{
  const TestMesh whole{ { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { -1, 0, 0 },
                          { 0, 0, -1 }, { 0, -1, 0 } },
    { { 0, 2, 1 }, { 0, 1, 3 }, { 0, 3, 2 }, { 1, 2, 3 }, { 0, 5, 4 }, { 0, 4, 6 }, { 0, 6, 5 },
      { 4, 5, 6 } } };
  EXPECT_THAT(partsOf(MeshInput(whole)).table.volumes.as<double>()[0], testing::DoubleEq(1. / 3));
  const std::vector apart{ pieceOf(whole, { 0, 1, 2, 3 }), pieceOf(whole, { 4, 5, 6, 7 }) };
  EXPECT_EQ(partsOf(MeshInput(apart, { false, false, true })).table.areas.size, 1);
  EXPECT_EQ(partsOf(MeshInput(apart, {})).table.areas.size, 2);
  std::vector<TestMesh> overlapping(2, whole);
  overlapping[0].ghosts = { 0, 0, 0, 0, 1, 1, 1, 1 };
  overlapping[1].ghosts = { 1, 1, 1, 1, 0, 0, 0, 0 };
  EXPECT_EQ(partsOf(MeshInput(overlapping, {})).table.areas.size, 1);
}

TEST_P(SurfacePartsOn, EqualPartsGoByTheirLeastPointInAnyUnits)
{
  for (const double unit : { 0x1p-100, 1.0, 0x1p100 })
  {
    TestMesh cubes;
    const std::vector<Vector> places{ { 0, 0, 3 }, { 3, -6, 0 }, { 0, 3, -9 }, { 0, 0, 0 } };
    for (const Vector& place : places)
    {
      const TestMesh cube = dividedCube(2, false);
      for (const Polygon& quad : cube.polygons)
      {
        cubes.polygons.push_back(
          mapped(quad, [&](Index at) { return at + static_cast<Index>(cubes.points.size()); }));
      }
      for (const Vector& point : cube.points)
      {
        cubes.points.push_back((point + place + Vector{ 4096, 0, 0 }) * unit);
      }
    }
    const PartsResult result = partsOf(MeshInput(cubes));
    EXPECT_EQ(
      tabulated(4, [&](int cube) { return valueAt(result.pieces[0].cellParts, 24 * cube); }),
      std::vector<double>({ 1, 3, 2, 0 }));
    EXPECT_EQ(valueAt(result.table.volumes, 3), 8 * unit * unit * unit);
    EXPECT_EQ(valueAt(result.table.areas, 3), 24 * unit * unit);
  }
}

TEST_P(SurfacePartsOn, TakeEveryKindOfCell)
{
  // An L as one polygon, a strip, a line, a polyvertex, and a point that no cell uses.
  MeshInput input(TestMesh{ { { 2, 1, 0 }, { 1, 1, 0 }, { 1, 2, 0 }, { 0, 2, 0 }, { 0, 0, 0 },
                              { 2, 0, 0 }, { 0, 0, 5 }, { 1, 0, 5 }, { 0, 1, 5 }, { 1, 1, 5 },
                              { 7, 0, 0 }, { 8, 0, 0 }, { 9, 0, 0 }, { 6, 6, 6 }, { 5, 5, 5 }, {} },
    { { 0, 1, 2, 3, 4, 5 } } });
  auto& cells = input.pieces[0].cells;
  cells[StripCells] = { input.hold<std::uint8_t>(std::vector{ 6, 7, 8, 9 }), {}, 4 };
  cells[LineCells] = { input.hold<short>(std::vector{ 10, 11, 12 }), {}, 3 };
  cells[VertexCells] = { input.hold<Index>(std::vector{ 13, 14 }), {}, 2 };
  const PartsResult result = partsOf(input);
  EXPECT_EQ(integersOf(result.table.areas), std::vector<Index>({ 3, 1, 0, 0 }));
  EXPECT_EQ(integersOf(result.table.closed), std::vector<Index>(4));
  EXPECT_EQ(integersOf(result.pieces[0].cellParts), std::vector<Index>({ 2, 3, 0, 1 }));
  EXPECT_EQ(result.pieces[0].points.size, 3 * 15);
  PartsParameters parameters;
  parameters.minimumArea = 0.5;
  EXPECT_EQ(
    integersOf(partsOf(input, parameters).pieces[0].cellSources), std::vector<Index>({ 2, 3 }));
  parameters.minimumArea = 4;
  EXPECT_THAT(partsOf(input, parameters).report.warnings,
    testing::ElementsAre(testing::HasSubstr("has the area 3")));
}

TEST_P(SurfacePartsOn, SayWhatIsWrong)
{
  const TestMesh cube = dividedCube(2, true);
  TestMesh turned = cube;
  std::swap(turned.polygons[5][0], turned.polygons[5][1]);
  const PartsResult mixed = partsOf(MeshInput(turned));
  EXPECT_TRUE(std::isnan(valueAt(mixed.table.volumes, 0)));
  EXPECT_THAT(mixed.report.warnings, testing::ElementsAre(testing::HasSubstr("opposite ways")));

  TestMesh holed = cube;
  holed.points[2].y = NAN;
  const PartsResult open = partsOf(MeshInput(holed));
  EXPECT_EQ(valueAt(open.table.areas, 0), 21);
  EXPECT_THAT(open.report.warnings, testing::ElementsAre(testing::HasSubstr("6 cells have")));

  for (const Index point : { Index{ -1 }, Index{ 26 }, (Index{ 1 } << 32) + 1 })
  {
    TestMesh broken = cube;
    broken.polygons[7][1] = point;
    EXPECT_THAT(
      [&] {
        partsOf(MeshInput({ broken }, { false, true }));
      },
      fails<BadInput>("Cell 7 names a point"));
  }
  MeshInput overrun(cube);
  overrun.pieces[0].cells[PolygonCells].offsets = overrun.hold<int>(std::vector{ 0, 3, 999 });
  EXPECT_THAT([&] { partsOf(overrun); }, fails<BadInput>("Cell 1 runs from 3 to 999"));
}

TEST_P(SurfacePartsOn, StitchCoincidentBordersUnlessToldNotTo)
{
  const MeshInput soup(
    pieceOf(dividedCube(1, false), tabulated(Index{ 6 }, [](Index cell) { return cell; }), true));
  const PartsResult stitched = partsOf(soup);
  EXPECT_EQ(integersOf(stitched.table.volumes), std::vector<Index>{ 1 });
  PartsParameters parameters;
  parameters.stitchBorders = false;
  EXPECT_EQ(partsOf(soup, parameters).table.areas.size, 6);
}

HALVIX_ON_EACH_BACKEND(SurfacePartsOn);

} // namespace
} // namespace halvix::test
