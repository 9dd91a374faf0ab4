// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"
#include "Support/Seeds.h"
#include "World.h"

#include "halvix/Mesh/Cells.h"

#include <vtkAppendPolyData.h>
#include <vtkMatrix3x3.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkUnsignedCharArray.h>

#include <map>

/// JoinBlocks, alone and on any number of ranks, among which the blocks are dealt.
namespace halvix::test
{
namespace
{

using Dataset = vtkSmartPointer<vtkDataSet>;

void copyTuples(vtkFieldData& from, const Extent& whole, const Extent& part, vtkFieldData& to)
{
  for (int index = 0; index < from.GetNumberOfArrays(); ++index)
  {
    vtkDataArray& array = *from.GetArray(index);
    to.AddArray(
      arrayOf(array.GetName(), array.GetDataType(), part.samples(), array.GetNumberOfComponents(),
        [&](Index tuple, int component)
        { return array.GetComponent(whole.numberOf(part.placeOf(tuple)), component); }));
  }
}

/// Part of a grid of this shape. Its indices start at 0, unless it keeps those of the grid.
Dataset blockOf(vtkDataSet& grid, const Shape& shape, const Extent& part, bool keepsIndices = false)
{
  const Extent whole{ shape };
  std::array<int, 6> bounds{};
  for (int axis = 0; axis < 3; ++axis)
  {
    bounds[2 * axis] = keepsIndices ? static_cast<int>(part.first[axis]) : 0;
    bounds[2 * axis + 1] = bounds[2 * axis] + static_cast<int>(part.size[axis]) - 1;
  }
  const auto positionAt = [&](const Place& place) { return grid.GetPoint(whole.numberOf(place)); };
  Dataset block = vtk::TakeSmartPointer(grid.NewInstance());
  if (auto* const image = vtkImageData::SafeDownCast(block))
  {
    image->CopyStructure(&grid);
    image->SetExtent(bounds.data());
    image->SetOrigin(positionAt(keepsIndices ? Place{} : part.first));
  }
  else if (auto* const planes = vtkRectilinearGrid::SafeDownCast(block))
  {
    const auto along = [&](int axis)
    {
      return arrayOf(nullptr, VTK_FLOAT, part.size[axis], 1,
        [&](Index index, int)
        { return positionAt(part.between(axis, part.first[axis] + index, 0).first)[axis]; });
    };
    planes->SetExtent(bounds.data());
    planes->SetXCoordinates(along(0));
    planes->SetYCoordinates(along(1));
    planes->SetZCoordinates(along(2));
  }
  else
  {
    vtkNew<vtkPoints> points;
    points->SetData(arrayOf(nullptr, VTK_FLOAT, part.samples(), 3,
      [&](Index point, int axis) { return positionAt(part.placeOf(point))[axis]; }));
    vtkStructuredGrid::SafeDownCast(block)->SetExtent(bounds.data());
    vtkStructuredGrid::SafeDownCast(block)->SetPoints(points);
  }
  copyTuples(*grid.GetPointData(), whole, part, *block->GetPointData());
  copyTuples(*grid.GetCellData(), cellsOf(whole), cellsOf(part), *block->GetCellData());
  return block;
}

/// Cuts one part after the other in two, so that faces meet in parts, and some are one cell thick.
std::vector<Extent> randomParts(const Shape& shape, Dice& dice)
{
  std::vector<Extent> parts{ { shape } };
  for (const std::size_t count = 2 + dice.below(8); parts.size() < count;)
  {
    const int axis = dice.below(3);
    Extent& part = parts[dice.below(static_cast<Index>(parts.size()))];
    if (const Extent before = part; before.size[axis] > 2)
    {
      const Index cut = before.first[axis] + 1 + dice.below(before.size[axis] - 2);
      part = before.between(axis, before.first[axis], cut + 1);
      parts.insert(parts.begin(), before.between(axis, cut, before.end(axis)));
    }
  }
  return parts;
}

class ContourBlocks
  : public ContourFixture
  , protected World
{
protected:
  static constexpr Shape cube{ 13, 13, 13 };

  /// The cell array "cells" falls with the distance from a point near the middle.
  static vtkSmartPointer<vtkImageData> ballOnCells()
  {
    auto image = noiseImage(cube, 1);
    image->GetCellData()->AddArray(arrayOf("cells", VTK_DOUBLE, image->GetNumberOfCells(), 1,
      [](Index cell, int)
      {
        const auto [i, j, k] = cellsOf({ cube }).placeOf(cell);
        return -std::hypot(i - 5.2, j - 5.9, k - 4.6);
      }));
    return image;
  }

  static std::vector<Dataset> octantsOf(vtkDataSet& grid)
  {
    std::vector<Dataset> blocks(8);
    for (Index octant = 0; octant < 8; ++octant)
    {
      const Place first{ octant % 2 * 6, octant / 2 % 2 * 6, octant / 4 * 6 };
      blocks[octant] = blockOf(grid, cube, { { 7, 7, 7 }, first });
    }
    return blocks;
  }

  vtkSmartPointer<vtkMultiBlockDataSet> dealt(const std::vector<Dataset>& blocks) const
  {
    auto tree = vtkSmartPointer<vtkMultiBlockDataSet>::New();
    for (int block = 0; block < static_cast<int>(blocks.size()); ++block)
    {
      tree->SetBlock(block, block % ranks == rank ? blocks[block] : nullptr);
    }
    return tree;
  }

  /// The surfaces of all blocks of all ranks, in one.
  Output contourAll(vtkDataObject* tree, const std::vector<double>& isovalues)
  {
    contour(tree, isovalues);
    const auto appended = [](const auto& surfaces)
    {
      vtkNew<vtkAppendPolyData> append;
      append->AddInputData(Output::New());
      for (vtkDataObject* const surface : surfaces)
      {
        append->AddInputData(vtkPolyData::SafeDownCast(surface));
      }
      append->Update();
      return Output(append->GetOutput());
    };
    Output own = appended(vtkCompositeDataSet::GetDataSets(filter->GetOutputDataObject(0)));
    if (ranks == 1)
    {
      return own;
    }
    std::vector<vtkSmartPointer<vtkDataObject>> pieces;
    controller->AllGather(own, pieces);
    return appended(pieces);
  }

  /// With the same settings, on this rank alone.
  Output contourWhole(vtkDataSet* grid, const std::vector<double>& isovalues)
  {
    const bool joins = filter->GetJoinBlocks();
    filter->JoinBlocksOff();
    filter->SetController(nullptr);
    Output surface = contour(grid, isovalues);
    filter->SetController(controller);
    filter->SetJoinBlocks(joins);
    return surface;
  }

  /// The surface in which points with the same global id are one.
  static Output welded(vtkPolyData& surface)
  {
    std::map<double, vtkIdType> firstWithId;
    vtkNew<vtkCellArray> cells;
    for (vtkIdType cell = 0; cell < surface.GetNumberOfCells(); ++cell)
    {
      std::vector<vtkIdType> corners = cornersOf(surface, cell);
      for (vtkIdType& corner : corners)
      {
        const double id = surface.GetPointData()->GetArray("GlobalIds")->GetTuple1(corner);
        corner = firstWithId.emplace(id, corner).first->second;
      }
      cells->InsertNextCell(3, corners.data());
    }
    auto result = Output::New();
    result->SetPoints(surface.GetPoints());
    result->SetPolys(cells);
    return result;
  }

  void expectWarnings(const std::vector<const char*>& parts)
  {
    std::vector<testing::Matcher<std::string>> expected;
    for (std::size_t index = 0; index < parts.size() && rank == 0; ++index)
    {
      expected.emplace_back(testing::HasSubstr(parts[index]));
    }
    EXPECT_THAT(warnings.take(), testing::UnorderedElementsAreArray(expected));
  }

  void chooseCells() { choose("cells", vtkDataObject::FIELD_ASSOCIATION_CELLS); }

  ContourBlocks()
  {
    choose("value");
    filter->JoinBlocksOn();
    filter->GenerateGlobalIdsOn();
  }
};

TEST_P(ContourBlocks, ABallOnCellsInEightBlocksIsThatInOne)
{
  const auto image = ballOnCells();
  const auto tree = dealt(octantsOf(*image));
  chooseCells();
  for (const bool closes : { false, true })
  {
    filter->SetCloseBorders(closes);
    const Output whole = contourWhole(image, { -4, -6.5 });
    filter->JoinBlocksOff();
    EXPECT_FALSE(sameCells(*contourAll(tree, { -4, -6.5 }), *whole));
    expectWarnings(closes ? std::vector{ "cracks", "caps between" } : std::vector{ "cracks" });
    filter->JoinBlocksOn();
    EXPECT_TRUE(sameCells(*contourAll(tree, { -4, -6.5 }), *whole,
      { 1e-12, { "Normals", "GlobalIds", "value" }, { "cells" } }));
  }
}

TEST_P(ContourBlocks, RandomBlocksGiveTheSurfaceOfTheirGrid)
{
  filter->ComputeGradientsOn();
  for (unsigned seed = 0; seed < numberIn("HALVIX_TEST_CASES", 36); ++seed)
  {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Shape shape{ 5 + dice.below(5), 5 + dice.below(5), 5 + dice.below(5) };
    const bool isFlat = dice.oneIn(4);
    shape[dice.below(3)] = isFlat ? 1 : 6;
    const int type = dice.among({ VTK_UNSIGNED_CHAR, VTK_INT, VTK_FLOAT, VTK_DOUBLE });
    const auto image = noiseImage(shape, seed, type);
    const auto noiseOn = [&](const char* name, Index count)
    { return arrayOf(name, type, count, 1, [&](Index, int) { return dice.below(101); }); };
    image->GetPointData()->AddArray(noiseOn("other", image->GetNumberOfPoints()));
    image->GetCellData()->AddArray(noiseOn("cells", image->GetNumberOfCells()));
    const bool onCells = dice.oneIn(2);
    onCells ? chooseCells() : choose("value");
    filter->SetUseMissingValue(dice.oneIn(3));
    filter->SetMissingValue(filter->GetUseMissingValue() ? 200 : -9999);
    if (filter->GetUseMissingValue())
    {
      vtkDataArray& values = *(onCells ? image->GetCellData()->GetArray("cells")
                                       : image->GetPointData()->GetArray("value"));
      values.SetTuple1(dice.below(values.GetNumberOfTuples()), 200);
      image->AllocateCellGhostArray()->SetValue(
        dice.below(image->GetNumberOfCells()), vtkDataSetAttributes::HIDDENCELL);
      image->AllocatePointGhostArray()->SetValue(
        dice.below(image->GetNumberOfPoints()), vtkDataSetAttributes::HIDDENPOINT);
    }
    const Vector signs(1, dice.among({ 1, -1 }), 1);
    const auto grid = dice.among<Dataset>(
      { image, image, rectilinearFrom(*image, signs), curvilinearFrom(*image, signs) });
    image->SetSpacing(0.25, signs[1], 2);
    image->SetOrigin(-3, 8, 1);
    image->SetDirectionMatrix(0, 1, 0, -1, 0, 0, 0, 0, 1);

    std::vector<Dataset> blocks;
    const bool keepsIndices = dice.oneIn(2);
    for (const Extent& part : randomParts(shape, dice))
    {
      blocks.push_back(blockOf(*grid, shape, part, keepsIndices));
    }
    filter->SetCloseBorders(dice.oneIn(2));
    filter->SetInsideOut(dice.oneIn(2));
    filter->SetAvoidSamples(!filter->GetCloseBorders() && dice.oneIn(2));
    filter->SetKeepOnDevice(dice.oneIn(2));
    filter->SetPartitions(1 + dice.below(3));
    Comparison exactly{ 1e-12, { "Gradients", "GlobalIds", "other" }, { "cells" } };
    exactly.pointArrays.insert(exactly.pointArrays.end(), isFlat ? 0 : 1, "Normals");
    const Output whole = contourWhole(grid, { 45.5, 58 });
    EXPECT_TRUE(sameCells(*contourAll(dealt(blocks), { 45.5, 58 }), *whole, exactly));
  }
}

TEST_P(ContourBlocks, BlocksThatFillNoBoxGiveAClosedSolid)
{
  const auto image = ballOnCells();
  filter->CloseBordersOn();
  for (const Dataset& grid :
    std::vector<Dataset>{ image, rectilinearFrom(*image), curvilinearFrom(*image, { -1, 1, 1 }) })
  {
    std::vector<Dataset> blocks = octantsOf(*grid);
    blocks[0] = blocks[1] = blocks[7] = nullptr;
    const auto tree = dealt(blocks);
    choose("value");
    filter->JoinBlocksOff();
    const Output apart = contourAll(tree, { 40.5 });
    expectWarnings({ "caps between" });
    filter->JoinBlocksOn();
    const Output solid = contourAll(tree, { 40.5 });
    EXPECT_TRUE(isClosed(*welded(*solid)));
    EXPECT_NEAR(contentOf(*solid), contentOf(*apart), 1e-3 * contentOf(*apart));
    EXPECT_LT(areaOf(*solid), areaOf(*apart) - 100);
    chooseCells();
    EXPECT_TRUE(isClosed(*welded(*contourAll(tree, { -4 }))));
  }
}

TEST_P(ContourBlocks, OriginsWithFewDigitsGiveSeamsWithTheSameBits)
{
  const auto image = ballOnCells();
  image->SetSpacing(1.0 / 7, 1.0 / 7, 1.0 / 7);
  const std::vector<Dataset> blocks = octantsOf(*image);
  for (const Dataset& block : blocks)
  {
    const auto rounded = [&](int axis)
    { return std::round(vtkImageData::SafeDownCast(block)->GetOrigin()[axis] * 1e4) / 1e4; };
    vtkImageData::SafeDownCast(block)->SetOrigin(rounded(0), rounded(1), rounded(2));
  }
  const Output whole = contourWhole(image, { 50 });
  EXPECT_TRUE(sameCells(*contourAll(dealt(blocks), { 50 }), *whole, { 1e-12 }));
}

TEST_P(ContourBlocks, AChangeOfOneBlockReachesTheOthers)
{
  const auto image = ballOnCells();
  const std::vector<Dataset> blocks = octantsOf(*image);
  const auto tree = dealt(blocks);
  chooseCells();
  contourAll(tree, { -4 });
  vtkDataArray& changed = *blocks[7]->GetCellData()->GetArray("cells");
  changed.SetTuple1(0, -90);
  changed.Modified();
  image->GetCellData()->GetArray("cells")->SetTuple1(cellsOf({ cube }).numberOf({ 6, 6, 6 }), -90);
  const Output surface = contourAll(tree, { -4.5 });
  EXPECT_TRUE(sameCells(*surface, *contourWhole(image, { -4.5 }), { 1e-12 }));
}

TEST_P(ContourBlocks, SeamsAreNamedOnlyWhereTheSolidReachesThem)
{
  const auto image = ballOnCells();
  image->GetCellData()->GetArray("cells")->SetTuple1(cellsOf({ cube }).numberOf({ 2, 2, 2 }), 99);
  const auto tree = dealt(octantsOf(*image));
  filter->JoinBlocksOff();
  EXPECT_GT(contourAll(tree, { 50.5 })->GetNumberOfCells(), 0);
  chooseCells();
  filter->CloseBordersOn();
  EXPECT_GT(contourAll(tree, { 2 })->GetNumberOfCells(), 0);
  expectWarnings({});
  filter->InsideOutOn();
  contourAll(tree, { 2 });
  contourAll(tree, { 3 });
  expectWarnings({ "caps between" });
}

TEST_P(ContourBlocks, AnIsovalueBetweenTwoEvenBlocksIsNamedAndThenFound)
{
  const auto image = ballOnCells();
  const std::vector<Dataset> blocks = octantsOf(*image);
  blocks[0]->GetCellData()->GetArray("cells")->Fill(0);
  blocks[1]->GetCellData()->GetArray("cells")->Fill(1);
  const auto tree = dealt({ blocks[0], blocks[1] });
  chooseCells();
  filter->JoinBlocksOff();
  EXPECT_EQ(contourAll(tree, { 0.4 })->GetNumberOfCells(), 0);
  expectWarnings({ "turn JoinBlocks on" });
  filter->JoinBlocksOn();
  EXPECT_NEAR(areaOf(*contourAll(tree, { 0.4 })), 36, 1e-9);
}

TEST_P(ContourBlocks, BlocksThatDoNotConformAreNamedAndContouredApart)
{
  const auto image = ballOnCells();
  const auto expectApart = [&](const std::vector<Dataset>& blocks, const char* warning)
  {
    filter->JoinBlocksOff();
    const Output apart = contourAll(dealt(blocks), { 50.5 });
    filter->JoinBlocksOn();
    const Output surface = contourAll(dealt(blocks), { 50.5 });
    EXPECT_TRUE(sameCells(*surface, *apart, { 1e-12, { "Normals" } }));
    EXPECT_TRUE(sameCells(*welded(*surface), *apart, { 1e-12 })) << "Their ids differ";
    expectWarnings({ warning });
  };
  const std::vector<Dataset> blocks = octantsOf(*image);
  vtkImageData& second = *vtkImageData::SafeDownCast(blocks[1]);
  for (const auto& [origin, spacing] : { std::pair(Vector(6, 0.5, 0), 1.0),
         std::pair(Vector(6, 0, 0), 0.5), std::pair(Vector(4, 0, 0), 1.0) })
  {
    second.SetOrigin(origin.GetData());
    second.SetSpacing(1, 1, spacing);
    expectApart({ blocks[0], blocks[1] }, "cannot join 1 of the pairs");
  }
  second.SetOrigin(30, 0, 0);
  expectApart({ blocks[0], blocks[1] }, "has no effect");

  const std::vector<Dataset> curved = octantsOf(*curvilinearFrom(*image));
  vtkPoints& points = *vtkStructuredGrid::SafeDownCast(curved[1])->GetPoints();
  const Index onFace = Extent{ { 7, 7, 7 } }.numberOf({ 0, 3, 3 });
  points.SetPoint(onFace, (Vector(points.GetPoint(onFace)) + Vector(0, 0.2, 0)).GetData());
  expectApart({ curved[0], curved[1] }, "cannot join 1 of the pairs");
}

TEST_P(ContourBlocks, CapsBetweenBlocksThatDoNotConformAreNamed)
{
  const std::vector<Dataset> blocks = octantsOf(*ballOnCells());
  vtkImageData& second = *vtkImageData::SafeDownCast(blocks[1]);
  filter->JoinBlocksOff();
  filter->CloseBordersOn();
  second.SetSpacing(1, 1, 0.9);
  for (const bool areCurved : { false, true })
  {
    const auto shaped = [&](const Dataset& block) -> Dataset
    { return areCurved ? Dataset(curvilinearFrom(*vtkImageData::SafeDownCast(block))) : block; };
    contourAll(dealt({ shaped(blocks[0]), shaped(blocks[1]) }), { 50.5 });
    expectWarnings({ "JoinBlocks cannot join" });
    contourAll(dealt({ shaped(blocks[0]), shaped(blocks[1]) }), { 1e6 });
    expectWarnings({});
  }
}

TEST_P(ContourBlocks, DifferentValuesOnASeamAreNamedAndLeaveNoCrack)
{
  const std::vector<Dataset> blocks = octantsOf(*ballOnCells());
  vtkDataArray& values = *blocks[7]->GetPointData()->GetArray("value");
  values.SetTuple1(0, values.GetTuple1(0) + (values.GetTuple1(0) > 50 ? -60 : 60));
  filter->CloseBordersOn();
  EXPECT_TRUE(isClosed(*welded(*contourAll(dealt(blocks), { 50.5 }))));
  expectWarnings({ "differ by up to 60" });
}

TEST_P(ContourBlocks, OneGridHasNothingToJoin)
{
  EXPECT_GT(contour(ballOnCells(), { 50.5 })->GetNumberOfCells(), 0);
  expectWarnings({ "JoinBlocks has no effect" });
}

TEST_P(ContourBlocks, ABadBlockEndsTheUpdateOnAllRanks)
{
  const std::vector<Dataset> blocks = octantsOf(*ballOnCells());
  const auto tree = dealt(blocks);
  vtkImageData::SafeDownCast(blocks[5])->SetSpacing(1, 0, 1);
  contour(tree, { 50.5 });
  expectError("The image has spacing (1, 0, 1)");
  vtkImageData::SafeDownCast(blocks[5])->SetSpacing(1, 1, 1);
  EXPECT_GT(contourAll(tree, { 40.5 })->GetNumberOfCells(), 0);
}

HALVIX_ON_EACH_BACKEND(ContourBlocks);

} // namespace
} // namespace halvix::test
