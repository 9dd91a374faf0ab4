#include "Subjects.h"

#include <vtkCompositeDataSet.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>

#include <future>

/// The outputs' arrays find their own ranges, which must be VTK's.
namespace halvix::test
{
namespace
{

void expectRangesOfVtk(vtkDataArray& array)
{
  const auto plain = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(array.GetDataType()));
  plain->DeepCopy(&array);
  plain->Modified();
  for (int component = -1; component < array.GetNumberOfComponents(); ++component)
  {
    for (int bound = 0; bound < 2; ++bound)
    {
      EXPECT_DOUBLE_EQ(array.GetRange(component)[bound], plain->GetRange(component)[bound]);
      EXPECT_DOUBLE_EQ(
        array.GetFiniteRange(component)[bound], plain->GetFiniteRange(component)[bound]);
    }
  }
}

/// As it is, longer than one thread's part, and then with values that are not finite.
void expectRangesOfVtkThroughChanges(vtkDataArray& array)
{
  SCOPED_TRACE(array.GetName());
  expectRangesOfVtk(array);
  for (int added = 0; added < 20'000; ++added)
  {
    array.InsertNextTuple(
      std::vector<double>(array.GetNumberOfComponents(), added == 17'001 ? 120 : 1).data());
  }
  const bool isReal = array.GetDataType() == VTK_FLOAT || array.GetDataType() == VTK_DOUBLE;
  for (const double value : { 0.0, double{ NAN }, HUGE_VAL })
  {
    array.SetComponent(9'000, 0, isReal ? value : 0);
    array.Modified();
    expectRangesOfVtk(array);
  }
}

TEST(OutputRanges, AreThoseOfVtk)
{
  for (const Job job : { Job::Contour, Job::Ghosts })
  {
    const Subject subject(job, Backend::Cpu);
    subject.update(inputFor(job, 1));
    auto* const output = vtkCompositeDataSet::GetDataSets<vtkPointSet>(&subject.output()).at(0);
    EXPECT_STREQ(output->GetPoints()->GetData()->GetClassName(), "vtkFloatArray");
    expectRangesOfVtkThroughChanges(*output->GetPoints()->GetData());
    for (int index = 0; index < output->GetPointData()->GetNumberOfArrays(); ++index)
    {
      expectRangesOfVtkThroughChanges(*output->GetPointData()->GetArray(index));
    }
  }
}

TEST(OutputRanges, MayBeAskedForOnSeveralThreads)
{
  const Subject subject(Job::Contour, Backend::Cpu);
  subject.update(inputFor(Job::Contour, 1));
  vtkPoints& points = *vtkPointSet::SafeDownCast(&subject.output())->GetPoints();
  const std::vector expected(points.GetBounds(), points.GetBounds() + 6);
  std::array<vtkNew<vtkPoints>, 4> sharers;
  for (int round = 0; round < 500; ++round)
  {
    points.GetData()->Modified();
    std::vector<std::future<double*>> bounds;
    for (vtkPoints* const sharer : sharers)
    {
      sharer->SetData(points.GetData());
      bounds.push_back(std::async(std::launch::async, [=] { return sharer->GetBounds(); }));
    }
    for (std::future<double*>& found : bounds)
    {
      ASSERT_TRUE(std::equal(expected.begin(), expected.end(), found.get()));
    }
  }
}

} // namespace
} // namespace halvix::test
