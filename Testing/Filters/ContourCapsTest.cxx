// SPDX-License-Identifier: BSD-3-Clause
#include "ContourFixture.h"

#include <vtkUnsignedCharArray.h>

namespace halvix::test
{
namespace
{

class ContourCaps : public ContourFixture
{
protected:
  ContourCaps() { filter->CloseBordersOn(); }
};

TEST_P(ContourCaps, NoiseIsClosedOnEveryKindOfGrid)
{
  filter->SetPartitions(3);
  unsigned seed = 0;
  for (const Shape& shape : { Shape{ 2, 2, 2 }, Shape{ 19, 23, 14 }, Shape{ 2, 40, 3 },
         Shape{ 31, 17, 1 }, Shape{ 1, 9, 12 } })
  {
    for (const double sign : { 1, -1 })
    {
      const auto image = noiseImage(shape, ++seed);
      const Vector signs(1, sign, 1);
      const auto curvilinear = curvilinearFrom(*image, signs);
      image->SetSpacing(signs.GetData());
      for (const vtkSmartPointer<vtkDataSet>& grid : std::vector<vtkSmartPointer<vtkDataSet>>{
             image, rectilinearFrom(*image, signs), curvilinear })
      {
        SCOPED_TRACE(text(grid->GetClassName(), testing::PrintToString(shape), sign));
        const Output solid = contour(grid, { 30, 60.5 });
        EXPECT_TRUE(isClosed(*solid));
        EXPECT_TRUE(usesEveryPoint(*solid));
        EXPECT_TRUE(solid->GetNumberOfLines() > 0 || contentOf(*solid) > 0);
      }
    }
  }
}

TEST_P(ContourCaps, TheSolidHasTheVolumeOfTheInside)
{
  const auto slope = [](Index i, Index j, Index k) { return i + j + k; };
  const auto volume = imageOf({ 5, 4, 6 }, slope);
  EXPECT_NEAR(contentOf(*contour(volume, { 2.5 })), 4 * 3 * 5 - 2.5 * 2.5 * 2.5 / 6, 1e-5);
  EXPECT_NEAR(contentOf(*contour(volume, { -1 })), 4 * 3 * 5, 1e-9);
  EXPECT_EQ(contour(volume, { 1e300 })->GetNumberOfPoints(), 0);
  EXPECT_NEAR(
    contentOf(*contour(imageOf({ 5, 4, 1 }, slope), { 2.5 })), 4 * 3 - 2.5 * 2.5 / 2, 1e-6);
}

TEST_P(ContourCaps, CapsHaveOutwardNormalsAndTheGridsArrays)
{
  const auto image = imageOf({ 3, 3, 3 }, [](Index, Index, Index) { return 1; });
  image->SetSpacing(-1, 1, 1);
  image->GetPointData()->AddArray(arrayOf("position", VTK_FLOAT, 27, 3,
    [&](Index point, int axis) { return image->GetPoint(point)[axis]; }));
  image->GetCellData()->AddArray(
    arrayOf("ids", VTK_INT, 8, 1, [](Index cell, int) { return cell; }));
  const Output box = contour(image, { 0.5 });
  ASSERT_THAT(sizeOf(*box), testing::Pair(26, 48));
  for (vtkIdType point = 0; point < 26; ++point)
  {
    const Vector position(box->GetPoint(point));
    EXPECT_EQ(vectorAt(*box, "position", point), position);
    EXPECT_LT(
      (vectorAt(*box, "Normals", point) - (position - Vector(-1, 1, 1)).Normalized()).Norm(), 1e-6);
  }
  for (vtkIdType cell = 0; cell < 48; ++cell)
  {
    std::array<double, 6> bounds{};
    box->GetCellBounds(cell, bounds.data());
    EXPECT_EQ(box->GetCellData()->GetArray("ids")->GetTuple1(cell),
      (bounds[0] < -1 ? 1 : 0) + (bounds[3] > 1 ? 2 : 0) + (bounds[5] > 1 ? 4 : 0));
  }
}

TEST_P(ContourCaps, DeadCellsGetNoCap)
{
  const auto image = imageOf({ 4, 2, 2 }, [](Index i, Index, Index) { return i == 0 ? NAN : 1; });
  image->AllocateCellGhostArray()->SetValue(2, vtkDataSetAttributes::HIDDENCELL);
  EXPECT_THAT(sizeOf(*contour(image, { 0.5 })), testing::Pair(8, 8));
}

HALVIX_ON_EACH_BACKEND(ContourCaps);

} // namespace
} // namespace halvix::test
