#include "Expect.h"
#include "Parts.h"

#include <halvix/Contour/Contour.h>
#include <halvix/Contour/Grid.h>

namespace released
{
namespace
{

using namespace halvix;

void useGrid()
{
  static_assert(std::is_same_v<Point, std::array<double, 3>>);
  const UniformGeometry uniform;
  EXPECT(
    beginsWith(uniform, field<Point>(uniform.origin), field<std::array<Point, 3>>(uniform.steps)));
  EXPECT(uniform.origin == Point{});
  EXPECT(uniform.steps == std::array<Point, 3>{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } });
  const RectilinearGeometry planes;
  EXPECT(beginsWith(planes, field<std::array<ArrayView, 3>>(planes.coordinates)));
  const CurvilinearGeometry curved;
  EXPECT(beginsWith(curved, field<ArrayView>(curved.points)));

  using Geometry = std::variant<UniformGeometry, RectilinearGeometry, CurvilinearGeometry>;
  const Grid grid;
  EXPECT(beginsWith(grid, field<Extent>(grid.extent), field<std::optional<Extent>>(grid.whole),
    field<Geometry>(grid.geometry), field<ArrayView>(grid.values),
    field<std::optional<double>>(grid.missingValue), field<Flags>(grid.hiddenSamples),
    field<Flags>(grid.skippedCells)));
  EXPECT(!grid.whole && grid.geometry.index() == 0 && !grid.missingValue);
}

void useContourParameters()
{
  static_assert(countUp(Precision::Single, Precision::Double, Precision::Automatic));
  const ContourParameters usual;
  EXPECT(
    beginsWith(usual, field<std::vector<double>>(usual.isovalues), field<bool>(usual.closeBorders),
      field<Precision>(usual.precision), field<bool>(usual.wideIndices), field<bool>(usual.normals),
      field<bool>(usual.gradients), field<bool>(usual.scalars), field<bool>(usual.vertexSources),
      field<bool>(usual.cellSources), field<bool>(usual.globalIds)));
  EXPECT(usual.isovalues.empty() && !usual.closeBorders && usual.precision == Precision::Automatic);
  EXPECT(!usual.wideIndices && usual.normals && !usual.gradients && !usual.scalars);
  EXPECT(!usual.vertexSources && !usual.cellSources && !usual.globalIds);
}

void useContourResult()
{
  const Surface none;
  EXPECT(beginsWith(none, field<int>(none.cornersPerCell), field<HostArray>(none.points),
    field<HostArray>(none.normals), field<HostArray>(none.gradients),
    field<HostArray>(none.scalars), field<HostArray>(none.offsets),
    field<HostArray>(none.connectivity), field<HostArray>(none.edges),
    field<HostArray>(none.weights), field<std::array<Index, 4>>(none.edgeStrides),
    field<HostArray>(none.cellSources), field<HostArray>(none.globalIds)));
  EXPECT(none.cornersPerCell == 3 && none.edgeStrides == std::array<Index, 4>{});
  hasMethod<Surface, Index() const>(&Surface::vertexCount);
  hasMethod<Surface, Index() const>(&Surface::cellCount);

  const ContourResult result;
  EXPECT(
    beginsWith(result, field<std::vector<Surface>>(result.surfaces), field<Report>(result.report)));
}

void runContour()
{
  static_assert(std::is_convertible_v<Contour*, Algorithm*>);
  hasMethod<Contour,
    ContourResult(const Execution&, const std::vector<Grid>&, const ContourParameters&)>(
    &Contour::run);
  hasFunction<Index(const Grid&, Index)>(&globalIdCount);

  float peak[27] = {};
  peak[13] = 1;
  const Grid grid{ { { 3, 3, 3 } }, {}, UniformGeometry{}, ArrayView::of(peak, 27) };
  Contour contour;
  const Surface surface = contour.run({ Backend::Cpu }, { grid }, { { 0.5 } }).surfaces.at(0);
  contour.release();
  EXPECT(surface.vertexCount() == 6 && surface.cellCount() == 8 && globalIdCount(grid, 1) >= 6);

  // Programs cast the memory to these types without asking.
  EXPECT(surface.points.type == ScalarType::Float32 && surface.normals.type == ScalarType::Float32);
  EXPECT(
    surface.offsets.type == ScalarType::Int32 && surface.connectivity.type == ScalarType::Int32);
}

} // namespace

void useContour()
{
  useGrid();
  useContourParameters();
  useContourResult();
  runContour();
}

} // namespace released
