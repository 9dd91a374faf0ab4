// SPDX-License-Identifier: BSD-3-Clause
#include "Volumes.h"

namespace halvix::test
{
namespace
{

class ContourOptions : public OnEachBackend
{
protected:
  ContourOptions()
  {
    parameters.closeBorders = true;
    parameters.insideOut = true;
    parameters.avoidSamples = true;
  }

  ContourParameters parameters = withAllArrays({ 50 });
};

TEST_P(ContourOptions, GiveTheBitsOfTheCpuForAnyPartitionsAndWhenStreamed)
{
  const Shape shape{ 23, 19, 400 };
  const std::vector values = noise<double>(shape, 1);
  Grid grid = gridOf(values, shape);
  grid.geometry = UniformGeometry{ { 5000, 0, -70 } };
  Execution onCpu;
  onCpu.backend = Backend::Cpu;
  const Surface expected = contourOf(onCpu, grid, parameters);
  EXPECT_TRUE(sameBits(contourOf(execution(3), grid, parameters), expected));
  Execution tight = execution(1);
  tight.memoryLimit = MiB;
  const ContourResult streamed = Contour().run(tight, { grid }, parameters);
  EXPECT_THAT(streamed.report.phases,
    testing::Contains(testing::Field(&PhaseTime::name, testing::StrEq("stream"))));
  EXPECT_TRUE(sameBits(streamed.surfaces.at(0), expected));
}

TEST_P(ContourOptions, JoinedGridsHaveTheCellsOfOneAndTheirOwnSources)
{
  const Shape shape{ 9, 8, 11 };
  constexpr Index plane = Index{ 9 } * 8;
  const std::vector values = noise<std::uint8_t>(shape, 2);
  const Surface whole = contourOf(execution(1), gridOf(values, shape), parameters);
  std::vector<Grid> halves(2, gridOf(values, { 9, 8, 6 }));
  halves[1].values = halves[1].values.slice(5 * plane, 6 * plane);
  halves[1].geometry = UniformGeometry{ { 0, 0, 5 } };

  // What a run without joining keeps must not be taken for the joined grids, nor the reverse.
  Execution same = execution(3);
  same.inputVersion = 1;
  Contour contour;
  const Surface apart = contour.run(same, halves, parameters).surfaces.at(1);
  parameters.joinBlocks = true;
  const ContourResult joined = contour.run(same, halves, parameters);
  EXPECT_THAT(joined.report.warnings, testing::IsEmpty());
  EXPECT_EQ(joined.surfaces[0].cellCount() + joined.surfaces[1].cellCount(), whole.cellCount());
  const Surface& upper = joined.surfaces[1];
  for (Index vertex = 0; vertex < upper.vertexCount(); ++vertex)
  {
    const Index edge = upper.edges.as<Index>()[vertex];
    const Index layer = edge / 4 / plane;
    const double rise = edge % 4 == 2 ? valueAt(upper.weights, vertex) : 0;
    ASSERT_NEAR(valueAt(upper.points, 3 * vertex + 2), 5 + layer + rise, 1e-5);
  }
  parameters.joinBlocks = false;
  EXPECT_TRUE(sameBits(contour.run(same, halves, parameters).surfaces.at(1), apart));
  EXPECT_GT(apart.cellCount(), upper.cellCount());
}

HALVIX_ON_EACH_BACKEND(ContourOptions);

} // namespace
} // namespace halvix::test
