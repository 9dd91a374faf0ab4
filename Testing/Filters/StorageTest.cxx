// SPDX-License-Identifier: BSD-3-Clause
#include "Datasets.h"
#include "Subjects.h"
#include "Support/Seeds.h"

#include "vtkHalvixFieldRelaxation.h"

#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkSOADataArrayTemplate.h>
#if __has_include(<vtkImplicitArray.h>)
#include <vtkImplicitArray.h>
#endif

/// The ways in which VTK can say the same thing: layouts of arrays, and flags in place of gaps.
/// Each is compared with the plain way, whose results the tests of Kernels check.
namespace halvix::test
{
namespace
{

template <class T>
vtkSmartPointer<vtkDataArray> inRandomLayout(const vtkSmartPointer<vtkDataArray>& plain, Dice& dice)
{
  if (dice.oneIn(3))
  {
    return plain;
  }
#if __has_include(<vtkImplicitArray.h>)
  if (dice.oneIn(2))
  {
    auto computed = vtkSmartPointer<vtkImplicitArray<std::function<T(int)>>>::New();
    const int width = plain->GetNumberOfComponents();
    computed->ConstructBackend(
      [=](int value) { return static_cast<T>(plain->GetComponent(value / width, value % width)); });
    computed->SetNumberOfComponents(width);
    computed->SetNumberOfTuples(plain->GetNumberOfTuples());
    computed->SetName(plain->GetName());
    return computed;
  }
#endif
  auto separate = vtkSmartPointer<vtkSOADataArrayTemplate<T>>::New();
  separate->DeepCopy(plain);
  return separate;
}

void scrambleLayouts(vtkDataSet& dataset, Dice& dice)
{
  vtkPointData& arrays = *dataset.GetPointData();
  arrays.AddArray(inRandomLayout<float>(arrays.GetArray("value"), dice));
  arrays.AddArray(inRandomLayout<double>(arrays.GetArray("other"), dice));
  if (auto* const set = vtkPointSet::SafeDownCast(&dataset))
  {
    set->GetPoints()->SetData(inRandomLayout<float>(set->GetPoints()->GetData(), dice));
  }
}

void keepPoints(vtkDataSet& cloud, const std::vector<bool>& isFlagged)
{
  const vtkNew<vtkPolyData> kept;
  kept->SetPoints(vtkNew<vtkPoints>());
  kept->GetPointData()->CopyAllocate(cloud.GetPointData());
  for (Index point = 0; point < cloud.GetNumberOfPoints(); ++point)
  {
    if (!isFlagged[point])
    {
      kept->GetPointData()->CopyData(
        cloud.GetPointData(), point, kept->GetPoints()->InsertNextPoint(cloud.GetPoint(point)));
    }
  }
  cloud.ShallowCopy(kept);
}

/// Does to the plain input what the job's page says that the flags mean.
void applyMeaningOfFlags(
  Job job, const std::vector<bool>& isFlagged, vtkDataSet& plain, vtkHalvixFilter& filter)
{
  const Index count = plain.GetNumberOfPoints();
  if (job == Job::Holes || job == Job::Conduction)
  {
    // These keep the flagged values in their output, so only the layouts are compared.
    plain.GetPointData()->AddArray(
      arrayOf(vtkDataSetAttributes::GhostArrayName(), VTK_UNSIGNED_CHAR, count, 1,
        [&](Index point, int /*component*/)
        { return isFlagged[point] ? vtkDataSetAttributes::HIDDENPOINT : 0; }));
  }
  else if (job == Job::Contour || job == Job::Labels || job == Job::MeshContour)
  {
    vtkDataArray& values = *plain.GetPointData()->GetScalars();
    for (Index point = 0; point < count; ++point)
    {
      values.SetComponent(point, 0, isFlagged[point] ? NAN : values.GetComponent(point, 0));
    }
  }
  else if (takesImages(job))
  {
    plain.GetPointData()->AddArray(arrayOf("inside", VTK_UNSIGNED_CHAR, count, 1,
      [&](Index point, int /*component*/) { return !isFlagged[point]; }));
    filter.SetInputArrayToProcess(vtkHalvixFieldRelaxation::DOMAIN_ARRAY, 0, 0,
      vtkDataObject::FIELD_ASSOCIATION_POINTS, "inside");
  }
  else if (job != Job::Smoother)
  {
    keepPoints(plain, isFlagged);
  }
}

/// Without the arrays that say the same in two ways.
Snapshot resultOf(const Subject& subject, vtkDataSet& input, bool dropsMarks)
{
  Snapshot all = subject.update(&input);
  auto* const output = vtkDataSet::SafeDownCast(&subject.output());
  if (!dropsMarks || !output)
  {
    return all;
  }
  if (vtkUnsignedCharArray* const flags = output->GetPointGhostArray(); flags &&
      (subject.filter->IsA("vtkHalvixParticleAnalysis") ||
        subject.filter->IsA("vtkHalvixScanFilter")))
  {
    keepPoints(*output, std::vector<bool>(flags->Begin(), flags->End()));
  }
  output->GetPointData()->RemoveArray("inside");
  output->GetPointData()->RemoveArray(vtkDataSetAttributes::GhostArrayName());
  return snapshotOf(*output);
}

using Storage = EveryFilter;

TEST_P(Storage, RandomLayoutsAndFlagsGiveTheSameBits)
{
  forEachSeed(12,
    [&](unsigned seed)
    {
      Dice dice(seed);
      const vtkSmartPointer<vtkDataSet> plain = inputFor(job, seed);
      const vtkSmartPointer<vtkDataSet> input = inputFor(job, seed);
      const Subject reference(job, backend);
      Subject subject(job, backend);
      reference.vary(seed);
      subject.vary(seed);
      if (job != Job::Multigrid && job != Job::Holes && job != Job::Conduction)
      {
        subject.filter->SetPartitions(1 + dice.below(5));
      }
      scrambleLayouts(*input, dice);
      // The exchange's flags belong to its links, and those of a surface to its cells. A gradient
      // would give NaN, which equals nothing.
      if (job != Job::Exchange && job != Job::Gradient && !takesSurfaces(job) && dice.oneIn(2))
      {
        const int rarity = dice.among({ 3, 20, 200 });
        std::vector<bool> isFlagged(input->GetNumberOfPoints());
        std::generate(isFlagged.begin(), isFlagged.end(), [&] { return dice.oneIn(rarity); });
        const int flag = takesImages(job) || takesMeshes(job) || dice.oneIn(2)
          ? vtkDataSetAttributes::HIDDENPOINT
          : vtkDataSetAttributes::DUPLICATEPOINT;
        input->GetPointData()->AddArray(arrayOf(vtkDataSetAttributes::GhostArrayName(),
          VTK_UNSIGNED_CHAR, input->GetNumberOfPoints(), 1,
          [&](Index point, int /*component*/) { return isFlagged[point] ? flag : 0; }));
        applyMeaningOfFlags(job, isFlagged, *plain, *reference.filter);
      }
      const bool passesMarksOn =
        takesImages(job) || takesScans(job) || job == Job::Neighbors || job == Job::Clusters;
      const Snapshot expected = resultOf(reference, *plain, passesMarksOn);
      EXPECT_THAT(expected, testing::Not(testing::IsEmpty()));
      EXPECT_TRUE(agree(resultOf(subject, *input, passesMarksOn), expected));
      EXPECT_THAT(subject.errors.take(), testing::IsEmpty());
    });
}

HALVIX_FOR_EVERY_FILTER(Storage);

} // namespace
} // namespace halvix::test
