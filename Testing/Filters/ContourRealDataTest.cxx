// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"

#include <vtkContourFilter.h>
#include <vtkDEMReader.h>
#include <vtkDataSetReader.h>
#include <vtkFlyingEdges3D.h>
#include <vtkMetaImageReader.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkMultiBlockPLOT3DReader.h>
#include <vtkNrrdReader.h>

#include <filesystem>

namespace halvix::test
{
namespace
{

using testing::Pair;

class ContourOfRealData : public ContourFixture
{
protected:
  void SetUp() override
  {
    if (!isSet("HALVIX_DATA_DIR") || !std::filesystem::exists(pathOf("")))
    {
      GTEST_SKIP() << "HALVIX_DATA_DIR does not name the real datasets.";
    }
    ContourFixture::SetUp();
  }

  static std::string pathOf(const char* name)
  {
    return text(std::getenv("HALVIX_DATA_DIR"), "/volumes/", name);
  }

  template <class Reader>
  static vtkSmartPointer<vtkDataObject> read(const char* name)
  {
    vtkNew<Reader> reader;
    reader->SetFileName(pathOf(name).c_str());
    reader->Update();
    return reader->GetOutputDataObject(0);
  }

  template <class Reference>
  void expectSurface(vtkDataObject* input, double isovalue, vtkIdType points, vtkIdType cells)
  {
    const vtkNew<Reference> reference;
    const Output expected = surfaceFrom(*reference, input, { isovalue });
    for (const int partitions : { 1, 2, 3, 7 })
    {
      filter->SetPartitions(partitions);
      const Output surface = contour(input, { isovalue });
      EXPECT_THAT(sizeOf(*surface), Pair(points, cells));
      EXPECT_THAT(reportOf(*surface), testing::StartsWith(backendLabel()));
      // VTK's points are floats, which is coarse for map coordinates.
      const double tolerance = 1e-4 + 2e-7 * Vector(expected->GetCenter()).Norm();
      EXPECT_TRUE(sameCells(
        *surface, *expected, { tolerance, {}, {}, std::is_same_v<Reference, vtkFlyingEdges3D> }));
    }
  }
};

TEST_P(ContourOfRealData, HeadScan)
{
  const auto head = read<vtkNrrdReader>("headsq/quarter.nhdr");
  expectSurface<vtkFlyingEdges3D>(head, 500.5, 29051, 57686);
  expectSurface<vtkFlyingEdges3D>(head, 500, 29057, 57698);
}

TEST_P(ContourOfRealData, MagneticResonanceScan)
{
  expectSurface<vtkFlyingEdges3D>(read<vtkMetaImageReader>("HeadMRVolume.mhd"), 50.5, 24363, 48308);
}

TEST_P(ContourOfRealData, IronProtein)
{
  expectSurface<vtkFlyingEdges3D>(read<vtkDataSetReader>("ironProt.vtk"), 127.5, 7424, 14748);
}

TEST_P(ContourOfRealData, RectilinearFlow)
{
  expectSurface<vtkContourFilter>(read<vtkDataSetReader>("RectGrid2.vtk"), 0.5, 2377, 4502);
}

TEST_P(ContourOfRealData, Combustor)
{
  vtkNew<vtkMultiBlockPLOT3DReader> reader;
  reader->SetXYZFileName(pathOf("combxyz.bin").c_str());
  reader->SetQFileName(pathOf("combq.bin").c_str());
  reader->SetScalarFunctionNumber(100);
  reader->Update();
  expectSurface<vtkContourFilter>(reader->GetOutput()->GetBlock(0), 0.38, 6432, 11802);
}

TEST_P(ContourOfRealData, Elevation)
{
  expectSurface<vtkContourFilter>(read<vtkDEMReader>("SainteHelens.dem"), 1500.5, 1128, 1128);
}

HALVIX_ON_EACH_BACKEND(ContourOfRealData);

} // namespace
} // namespace halvix::test
