// SPDX-License-Identifier: BSD-3-Clause
#include "Datasets.h"
#include "Subjects.h"
#include "Support/ScanDatasets.h"

#include "vtkHalvixOutliers.h"
#include "vtkHalvixPointNormals.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkIdList.h>
#include <vtkPointData.h>
#include <vtkStructuredGrid.h>
#include <vtkUnstructuredGrid.h>

namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class ScanFilters : public OnEachBackend
{
protected:
  /// Two layers of a 12 by 12 lattice, of which point 13 lies far off.
  template <class Dataset>
  static vtkSmartPointer<Dataset> spiked()
  {
    Scan<float> scan = latticeScan<float>(12, 12, 2);
    scan[13][2] = -50;
    return datasetOf<Dataset>(scan);
  }

  /// Each remaining cell's number in the input, and then its points.
  static std::vector<std::vector<Index>> cellsLeftOf(vtkDataSet& input)
  {
    input.GetCellData()->AddArray(arrayOf("cell", VTK_INT, input.GetNumberOfCells(), 1,
      [](Index cell, int /*component*/) { return cell; }));
    const Subject outliers(Job::Outliers, GetParam());
    outliers.update(&input);
    vtkDataSet& output = *vtkDataSet::SafeDownCast(&outliers.output());
    EXPECT_EQ(output.GetNumberOfPoints(), 287);
    std::vector<std::vector<Index>> cells;
    const vtkNew<vtkIdList> points;
    for (Index cell = 0; cell < output.GetNumberOfCells(); ++cell)
    {
      output.GetCellPoints(cell, points);
      cells.push_back(
        { static_cast<Index>(output.GetCellData()->GetArray("cell")->GetComponent(cell, 0)) });
      cells.back().insert(cells.back().end(), points->begin(), points->end());
    }
    return cells;
  }
};

HALVIX_ON_EACH_BACKEND(ScanFilters);

TEST_P(ScanFilters, ASetOfVerticesShrinksAndOtherCellsGo)
{
  const std::vector<std::pair<int, std::vector<vtkIdType>>> cells{
    { VTK_POLY_VERTEX, { 12, 13, 14 } }, { VTK_VERTEX, { 13 } }, { VTK_LINE, { 13, 14 } },
    { VTK_LINE, { 14, 15 } }, { VTK_TRIANGLE, { 0, 1, 13 } }, { VTK_TRIANGLE, { 2, 3, 14 } }
  };
  const auto check = [&](auto dataset)
  {
    dataset->AllocateEstimate(6, 3);
    for (const auto& [type, points] : cells)
    {
      dataset->InsertNextCell(type, static_cast<int>(points.size()), points.data());
    }
    EXPECT_THAT(cellsLeftOf(*dataset),
      ElementsAre(ElementsAre(0, 12, 13), ElementsAre(3, 13, 14), ElementsAre(5, 2, 3, 13)));
  };
  check(spiked<vtkPolyData>());
  check(spiked<vtkUnstructuredGrid>());
}

TEST_P(ScanFilters, AStructuredGridBecomesUnstructured)
{
  const auto grid = spiked<vtkStructuredGrid>();
  grid->SetDimensions(12, 12, 2);
  const auto cells = cellsLeftOf(*grid);
  EXPECT_EQ(cells.size(), 121 - 4);
  EXPECT_THAT(cells.at(0), ElementsAre(2, 2, 3, 14, 13, 145, 146, 158, 157));
}

TEST_P(ScanFilters, APolyhedronKeepsItsFaces)
{
  const auto grid = spiked<vtkUnstructuredGrid>();
  grid->AllocateEstimate(2, 4);
  for (const vtkIdType first : { 13, 20 })
  {
    const vtkNew<vtkIdList> stream;
    for (const vtkIdType number : std::vector<vtkIdType>{
           4, 3, first, 21, 32, 3, first, 32, 164, 3, first, 164, 21, 3, 21, 164, 32 })
    {
      stream->InsertNextId(number);
    }
    grid->InsertNextCell(VTK_POLYHEDRON, stream);
  }
  const Subject outliers(Job::Outliers, GetParam());
  outliers.update(grid);
  const vtkNew<vtkIdList> stream;
  vtkUnstructuredGrid::SafeDownCast(&outliers.output())->GetFaceStream(0, stream);
  EXPECT_THAT(std::vector(stream->begin(), stream->end()),
    ElementsAre(4, 3, 19, 20, 31, 3, 19, 31, 163, 3, 19, 163, 20, 3, 20, 163, 31));
}

TEST_P(ScanFilters, AChainBuildsItsTreeOnlyWhenThePointsChange)
{
  const auto scan = datasetOf(sphereScan<float>(2000));
  const Subject outliers(Job::Outliers, GetParam());
  const Subject normals(Job::Normals, GetParam());
  const Subject denoise(Job::Denoise, GetParam());
  outliers.vary(1);
  outliers.filter->SetInputDataObject(scan);
  normals.filter->SetInputConnection(outliers.filter->GetOutputPort());
  denoise.filter->SetInputConnection(normals.filter->GetOutputPort());
  const auto builders = [&]
  {
    const Snapshot found = denoise.update();
    const vtkNew<vtkPolyData> copy;
    copy->DeepCopy(&normals.output());
    EXPECT_TRUE(agree(found, Subject(Job::Denoise, GetParam()).update(copy)));
    const auto builds = [](const Subject& step)
    { return step.report().find("input kept") == std::string::npos; };
    return std::vector{ builds(outliers), builds(normals), builds(denoise) };
  };
  EXPECT_THAT(builders(), ElementsAre(true, false, false));
  vtkHalvixOutliers::SafeDownCast(outliers.filter)->SetDeviations(1);
  EXPECT_THAT(builders(), ElementsAre(false, false, false));

  // Only the dataset is told of this change.
  vtkAOSDataArrayTemplate<float>::FastDownCast(scan->GetPoints()->GetData())->GetPointer(0)[7] +=
    0.1F;
  scan->Modified();
  EXPECT_THAT(builders(), ElementsAre(true, false, false));
  vtkHalvixOutliers::SafeDownCast(outliers.filter)->RemoveOn();
  EXPECT_THAT(builders(), ElementsAre(false, true, false));
  denoise.filter->Modified();
  EXPECT_THAT(builders(), ElementsAre(false, true, true));
}

TEST_P(ScanFilters, AFilterOutlivesTheOneWhoseTreeItUsed)
{
  const auto scan = datasetOf(sphereScan<float>(500));
  const Subject normals(Job::Normals, GetParam());
  normals.filter->SetInputDataObject(scan);
  Snapshot borrowed;
  {
    const Subject outliers(Job::Outliers, GetParam());
    outliers.update(scan);
    borrowed = normals.update();
    EXPECT_THAT(normals.report(), HasSubstr("input kept"));
  }
  EXPECT_TRUE(agree(normals.update(), borrowed));
  EXPECT_THAT(normals.report(), Not(HasSubstr("input kept")));
}

} // namespace
} // namespace halvix::test
