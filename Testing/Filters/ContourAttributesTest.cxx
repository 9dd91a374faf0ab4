// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"

#include <vtkCellDataToPointData.h>
#include <vtkContourFilter.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkStringArray.h>
#include <vtkTypeInt64Array.h>
#include <vtkUnsignedCharArray.h>

namespace halvix::test
{
namespace
{

using ContourAttributes = ContourFixture;
using testing::UnorderedElementsAre;

double wavy(Index tuple, int component)
{
  return std::round(50 + 50 * std::sin(0.37 * static_cast<double>(tuple) + component));
}

vtkSmartPointer<vtkDataArray> asSeparateComponents(vtkDataArray* array)
{
  auto separate = vtkSmartPointer<vtkSOADataArrayTemplate<float>>::New();
  separate->DeepCopy(array);
  return separate;
}

std::vector<std::string> namesIn(vtkFieldData* arrays)
{
  std::vector<std::string> names(arrays->GetNumberOfArrays());
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index)
  {
    names[index] = arrays->GetArrayName(index);
  }
  return names;
}

vtkSmartPointer<vtkImageData> imageWithArrays(const Shape& shape)
{
  auto image = noiseImage(shape, 3);
  const Index points = image->GetNumberOfPoints();
  image->GetPointData()->SetVectors(arrayOf("flow", VTK_DOUBLE, points, 3, wavy));
  image->GetPointData()->AddArray(
    asSeparateComponents(arrayOf("pair", VTK_FLOAT, points, 2, wavy)));
  image->GetPointData()->AddArray(arrayOf("grade", VTK_UNSIGNED_CHAR, points, 1, wavy));
  image->GetCellData()->AddArray(arrayOf("zone", VTK_SHORT, image->GetNumberOfCells(), 2, wavy));
  return image;
}

TEST_P(ContourAttributes, ArraysEqualContoursOnEveryKindOfGrid)
{
  filter->SetPartitions(3);
  for (const Shape& shape : { Shape{ 21, 18, 17 }, Shape{ 70, 1, 61 } })
  {
    const auto image = imageWithArrays(shape);
    for (const vtkSmartPointer<vtkDataSet>& grid : std::vector<vtkSmartPointer<vtkDataSet>>{
           image, rectilinearFrom(*image), curvilinearFrom(*image) })
    {
      if (grid == image && shape[1] == 1)
      {
        // VTK carries no arrays over from a flat image.
        continue;
      }
      SCOPED_TRACE(text(grid->GetClassName(), testing::PrintToString(shape)));
      const Output surface = contour(grid, { 50.3137 });
      vtkNew<vtkContourFilter> reference;
      EXPECT_TRUE(sameCells(*surface, *surfaceFrom(*reference, grid, { 50.3137 }),
        { 1e-3, { "value", "flow", "pair", "grade" }, { "zone" }, false }));
      EXPECT_THAT(reportOf(*surface), testing::StartsWith(backendLabel()));
      EXPECT_EQ(surface->GetPointData()->GetArray("grade")->GetDataType(), VTK_UNSIGNED_CHAR);
      EXPECT_EQ(surface->GetCellData()->GetArray("zone")->GetDataType(), VTK_SHORT);
      EXPECT_STREQ(surface->GetPointData()->GetVectors()->GetName(), "flow");
    }
  }
}

TEST_P(ContourAttributes, EachSwitchAddsOrDropsItsArrays)
{
  const auto image = imageWithArrays({ 5, 5, 5 });
  const auto pointArrays = [&] { return namesIn(contour(image, { 50.5 })->GetPointData()); };
  EXPECT_THAT(pointArrays(), UnorderedElementsAre("value", "Normals", "flow", "pair", "grade"));
  filter->ComputeGradientsOn();
  filter->GenerateGlobalIdsOn();
  filter->ComputeScalarsOff();
  EXPECT_THAT(pointArrays(),
    UnorderedElementsAre("Normals", "Gradients", "GlobalIds", "flow", "pair", "grade"));
  filter->InterpolateAttributesOff();
  filter->ComputeNormalsOff();
  EXPECT_THAT(pointArrays(), UnorderedElementsAre("Gradients", "GlobalIds"));
  EXPECT_THAT(namesIn(filter->GetOutput()->GetCellData()), testing::IsEmpty());
}

TEST_P(ContourAttributes, AnEmptySurfaceStillHasItsArrays)
{
  const Output surface = contour(imageWithArrays({ 4, 4, 4 }), { 500 });
  EXPECT_EQ(surface->GetNumberOfPoints(), 0);
  EXPECT_THAT(namesIn(surface->GetPointData()),
    UnorderedElementsAre("value", "Normals", "flow", "pair", "grade"));
}

TEST_P(ContourAttributes, ScalarsOfAnIntegerArrayHoldTheIsovalue)
{
  const Output surface = contour(noiseImage({ 4, 4, 4 }, 1, VTK_UNSIGNED_CHAR), { 50.5 });
  EXPECT_STREQ(surface->GetPointData()->GetScalars()->GetName(), "value");
  EXPECT_EQ(surface->GetPointData()->GetScalars()->GetTuple1(0), 50.5);
}

TEST_P(ContourAttributes, StringsBitsAndIdsTakeTheNearerEndAndWideIntegersRound)
{
  const auto image = imageOf({ 2, 2, 2 }, [](Index i, Index, Index) { return i; });
  constexpr vtkTypeInt64 huge = (vtkTypeInt64{ 1 } << 62) + 1;
  vtkNew<vtkStringArray> words;
  vtkNew<vtkTypeInt64Array> wide;
  vtkNew<vtkStringArray> material;
  words->SetName("words");
  wide->SetName("wide");
  material->SetName("material");
  material->InsertNextValue("steel");
  for (int point = 0; point < 8; ++point)
  {
    words->InsertNextValue(point % 2 == 0 ? "near" : "far");
    wide->InsertNextValue(point % 2 == 0 ? huge + 9 : huge);
  }
  const auto far = [](Index point, int) { return point % 2; };
  const auto hundreds = [](Index point, int) { return point % 2 * 100; };
  vtkPointData& arrays = *image->GetPointData();
  arrays.AddArray(words);
  arrays.AddArray(wide);
  arrays.AddArray(arrayOf("bits", VTK_BIT, 8, 1, far));
  arrays.AddArray(arrayOf("ids", VTK_ID_TYPE, 8, 1, hundreds));
  arrays.SetGlobalIds(arrayOf("global", VTK_INT, 8, 1, hundreds));
  image->GetCellData()->AddArray(material);

  const Output surface = contour(image, { 0.25, 0.75 });
  const auto at = [&](const char* name, vtkIdType point)
  { return surface->GetPointData()->GetAbstractArray(name)->GetVariantValue(point); };
  for (const bool second : { false, true })
  {
    const vtkIdType point = second ? 4 : 0;
    EXPECT_EQ(at("words", point).ToString(), second ? "far" : "near");
    EXPECT_EQ(surface->GetPointData()->GetArray("bits")->GetTuple1(point), second ? 1 : 0);
    EXPECT_EQ(at("ids", point).ToInt(), second ? 100 : 0);
    EXPECT_EQ(at("global", point).ToInt(), second ? 100 : 0);
    EXPECT_EQ(at("wide", point).ToTypeInt64(), huge + (second ? 2 : 7));
  }
  EXPECT_EQ(
    surface->GetCellData()->GetAbstractArray("material")->GetVariantValue(3).ToString(), "steel");
  EXPECT_EQ(surface->GetPointData()->GetGlobalIds(), nullptr);
}

TEST_P(ContourAttributes, AnyComponentOfEitherLayoutCanBeContoured)
{
  const auto image = imageWithArrays({ 12, 11, 10 });
  for (const char* name : { "flow", "pair" })
  {
    for (const int component : { 0, 1 })
    {
      const auto alone = noiseImage({ 12, 11, 10 }, 0);
      alone->GetPointData()->GetScalars()->CopyComponent(
        0, image->GetPointData()->GetArray(name), component);
      vtkNew<vtkContourFilter> reference;
      if (component == 0)
      {
        choose(name);
      }
      filter->SetComponent(component);
      const Output surface = contour(image, { 40.5 });
      EXPECT_TRUE(sameCells(*surface, *surfaceFrom(*reference, alone, { 40.5 })));
      EXPECT_EQ(surface->GetPointData()->GetArray(name)->GetNumberOfComponents(), 1);
    }
  }
}

TEST_P(ContourAttributes, ACellArrayIsAveragedAsVtkDoes)
{
  for (const Shape& shape : { Shape{ 14, 9, 11 }, Shape{ 1, 30, 20 } })
  {
    const auto image = noiseImage(shape, 0);
    image->GetPointData()->Initialize();
    image->GetCellData()->SetScalars(
      arrayOf("heat", VTK_FLOAT, image->GetNumberOfCells(), 1, wavy));
    vtkNew<vtkCellDataToPointData> average;
    average->SetInputData(image);
    average->Update();
    vtkNew<vtkContourFilter> reference;
    const Output expected = surfaceFrom(*reference, average->GetOutput(), { 55.31 });
    EXPECT_TRUE(sameCells(*contour(image, { 55.31 }), *expected, { 1e-3, { "heat" }, {}, false }));
  }
}

TEST_P(ContourAttributes, HiddenAndMissingCellsStayOutOfTheAverage)
{
  const auto image = noiseImage({ 5, 2, 2 }, 0);
  image->GetCellData()->AddArray(arrayOf("label", VTK_SHORT, 4, 1,
    [](Index cell, int) {
      return std::array{ 0, 1, 1, -9999 }[cell];
    }));
  choose("label", vtkDataObject::FIELD_ASSOCIATION_CELLS);
  const auto lastX = [&] { return contour(image, { 0.75 })->GetBounds()[1]; };
  EXPECT_GT(lastX(), 2);
  EXPECT_THAT(warnings.take(), testing::ElementsAre(testing::HasSubstr("-9999 lies far")));
  filter->UseMissingValueOn();
  EXPECT_EQ(lastX(), 1.5);
  filter->UseMissingValueOff();
  image->AllocateCellGhostArray()->SetValue(3, vtkDataSetAttributes::HIDDENCELL);
  EXPECT_EQ(lastX(), 1.5);
}

TEST_P(ContourAttributes, OutputArraysCanGrowAndBeAllocatedAnew)
{
  const Output surface = contour(noiseImage({ 30, 30, 30 }, 1), { 50.5 });
  const Vector first(surface->GetPoint(0));
  const vtkIdType added = surface->GetPoints()->InsertNextPoint(1, 2, 3);
  EXPECT_EQ(Vector(surface->GetPoint(0)), first);
  EXPECT_EQ(Vector(surface->GetPoint(added)), Vector(1, 2, 3));
  vtkDataArray& normals = *surface->GetPointData()->GetNormals();
  normals.Initialize();
  normals.SetNumberOfTuples(10 * added);
  normals.Fill(1);
  EXPECT_EQ(normals.GetComponent(10 * added - 1, 2), 1);
}

HALVIX_ON_EACH_BACKEND(ContourAttributes);

} // namespace
} // namespace halvix::test
