// SPDX-License-Identifier: BSD-3-Clause
#include "Subjects.h"

#include <vtkCompositeDataSet.h>
#include <vtkFloatArray.h>
#include <vtkInformation.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>

/// For ParaView, a filter fills VTK's caches of ranges and bounds, with what VTK would find.
namespace halvix::test
{
namespace
{

/// The bounds, and then every range that ParaView asks for.
Snapshot rangesOf(vtkDataSet& dataset)
{
  Snapshot ranges(dataset.GetBounds(), dataset.GetBounds() + 6);
  const auto append = [&](int components, const auto& find)
  {
    for (int component = -1; component < components; ++component)
    {
      ranges.resize(ranges.size() + 4);
      find(&*(ranges.end() - 4), &*(ranges.end() - 2), component);
    }
  };
  const auto appendOwn = [&](vtkDataArray& array)
  {
    append(array.GetNumberOfComponents(),
      [&](double* all, double* finite, int component)
      {
        array.GetRange(all, component);
        array.GetFiniteRange(finite, component);
      });
  };
  vtkPointData& arrays = *dataset.GetPointData();
  for (int index = 0; index < arrays.GetNumberOfArrays(); ++index)
  {
    append(arrays.GetArray(index)->GetNumberOfComponents(),
      [&](double* all, double* finite, int component)
      {
        arrays.GetRange(index, all, component);
        arrays.GetFiniteRange(index, finite, component);
      });
    appendOwn(*arrays.GetArray(index));
  }
  if (auto* const set = vtkPointSet::SafeDownCast(&dataset))
  {
    appendOwn(*set->GetPoints()->GetData());
  }
  // Infinities are not within any tolerance of each other.
  std::replace(ranges.begin(), ranges.end(), HUGE_VAL, 1e300);
  return ranges;
}

vtkDataSet& firstOutputOf(const Subject& subject)
{
  return *vtkCompositeDataSet::GetDataSets(&subject.output()).at(0);
}

TEST(OutputRanges, AreThoseThatVtkFinds)
{
  for (const Job job : allJobs)
  {
    for (const double odd : { 1.0, double{ NAN }, HUGE_VAL })
    {
      SCOPED_TRACE(text(nameOf(job), " with ", odd));
      const vtkSmartPointer<vtkDataSet> input = inputFor(job, 1);
      input->GetPointData()->GetArray("other")->SetComponent(3, 1, odd);
      const Subject plain(job, Backend::Cpu);
      plain.update(input);
      const Snapshot expected = rangesOf(firstOutputOf(plain));
      const Subject adapted(job, Backend::Cpu);
      adapted.filter->AdaptToParaView();
      adapted.update(input);
      EXPECT_TRUE(agree(rangesOf(firstOutputOf(adapted)), expected, 1e-15));
    }
  }
}

TEST(OutputRanges, ComeFromTheCachesUntilAnArrayIsModified)
{
  const Subject subject(Job::Contour, Backend::Cpu);
  subject.filter->AdaptToParaView();
  subject.update(inputFor(Job::Contour, 1));
  auto& surface = *vtkPointSet::SafeDownCast(&firstOutputOf(subject));
  const auto largest = [&]
  {
    const Snapshot ranges = rangesOf(surface);
    return *std::max_element(ranges.begin(), ranges.end());
  };
  for (vtkDataArray* const array :
    { surface.GetPoints()->GetData(), surface.GetPointData()->GetNormals() })
  {
    EXPECT_EQ(typeid(*array), typeid(vtkFloatArray));
    array->SetComponent(0, 0, 1e9);
  }
  EXPECT_LT(largest(), 1e8);
  surface.GetPointData()->GetNormals()->Modified();
  EXPECT_GE(largest(), 1e9);
  surface.GetPoints()->Modified();
  EXPECT_EQ(surface.GetBounds()[1], 1e9);
}

} // namespace
} // namespace halvix::test
