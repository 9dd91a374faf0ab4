// SPDX-License-Identifier: BSD-3-Clause
#include "Datasets.h"
#include "Subjects.h"
#include "Support/ScanDatasets.h"

#include "vtkHalvixContour.h"
#include "vtkHalvixFieldRelaxation.h"
#include "vtkHalvixParticlesToGrid.h"

#include <vtkPointData.h>

#include "halvix/Core/FaultInjection.h"

/// One filter's output goes to the next on the GPU, unless that could be stale.
namespace halvix::test
{
namespace
{

/// The first filter's output is large enough to be handed over.
class Chain
{
public:
  Chain(Job firstJob, Job secondJob)
    : first(firstJob, Backend::Cuda)
    , second(secondJob, Backend::Cuda)
    , secondJob_(secondJob)
  {
    vtkSmartPointer<vtkDataSet> input = noiseImage({ 40, 37, 23 }, 1);
    // Caps are made by the host, and blocks are joined there.
    first.vary(1);
    if (auto* const relaxation = vtkHalvixFieldRelaxation::SafeDownCast(first.filter))
    {
      relaxation->SetDecomposition(vtkHalvixFieldRelaxation::SLABS);
    }
    if (auto* const grid = vtkHalvixParticlesToGrid::SafeDownCast(first.filter))
    {
      input = datasetOf(cubeScan<float>(50, 1, 1));
      grid->SetDimensions(40, 37, 23);
    }
    first.filter->SetInputDataObject(input);
    second.filter->SetInputConnection(first.filter->GetOutputPort());
  }

  /// Checks the second filter against one that reads a copy of its input.
  bool takesOver() const
  {
    const Snapshot found = second.update();
    auto copy = vtk::TakeSmartPointer(first.output().NewInstance());
    copy->DeepCopy(&first.output());
    EXPECT_THAT(found, testing::Not(testing::IsEmpty()));
    EXPECT_TRUE(agree(found, Subject(secondJob_, Backend::Cuda).update(copy)));
    return second.report().find("handed over") != std::string::npos;
  }

  Subject first;
  Subject second;

private:
  Job secondJob_;
};

using Handovers = OnGpu;

TEST_F(Handovers, GiveTheBitsOfAnUploadForAnySplit)
{
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  for (const auto& [firstJob, secondJob] :
    { std::pair(Job::Jacobi, Job::Contour), { Job::Multigrid, Job::Contour },
      { Job::Grid, Job::Contour }, { Job::Contour, Job::Smoother }, { Job::Contour, Job::Normals },
      { Job::Contour, Job::Parts }, { Job::Contour, Job::Fairing },
      { Job::Contour, Job::Decimation } })
  {
    const Chain chain(firstJob, secondJob);
    for (const auto& [making, taking] : { std::pair(1, 1), { 2, 3 }, { 1, 5 } })
    {
      SCOPED_TRACE(text(nameOf(firstJob), " in ", making, ", and then in ", taking));
      chain.first.filter->SetPartitions(making);
      chain.second.filter->SetPartitions(taking);
      EXPECT_TRUE(chain.takesOver());
    }
  }
}

TEST_F(Handovers, PassOnWhatASurfaceSharesWithItsInput)
{
  for (const Job middle : { Job::Parts, Job::Fairing })
  {
    const Chain chain(Job::Contour, middle);
    chain.second.filter->SetPartitions(1);
    chain.second.vary(0);
    const Subject last(Job::Decimation, Backend::Cuda);
    last.filter->SetInputConnection(chain.second.filter->GetOutputPort());
    const Snapshot found = last.update();
    EXPECT_THAT(last.report(), testing::HasSubstr("handed over"));
    const vtkNew<vtkPolyData> copy;
    copy->DeepCopy(&chain.second.output());
    EXPECT_TRUE(agree(found, Subject(Job::Decimation, Backend::Cuda).update(copy)));
  }
}

TEST_F(Handovers, LeaveOutAResultThatTheHostFinishes)
{
  for (const auto& [firstJob, secondJob] :
    { std::pair(Job::Jacobi, Job::Contour), { Job::Contour, Job::Smoother } })
  {
    const Chain chain(firstJob, secondJob);
    vtkHalvixFilter* const first = chain.first.filter;
    if (auto* const contour = vtkHalvixContour::SafeDownCast(first))
    {
      contour->CloseBordersOn();
    }
    else
    {
      vtkHalvixFieldRelaxation::SafeDownCast(first)->SetDecomposition(
        vtkHalvixFieldRelaxation::BLOCKS);
      // One of the three is a slab, and arrives in place.
      first->SetInputDataObject(noiseImage({ 44, 37, 45 }, 1));
      first->SetPartitions(3);
    }
    EXPECT_FALSE(chain.takesOver());
  }
}

TEST_F(Handovers, AreNotUsedOnceAnythingWasModified)
{
  const Chain chain(Job::Jacobi, Job::Contour);
  for (int way = 0; way < 3; ++way)
  {
    chain.first.filter->Modified();
    EXPECT_TRUE(chain.takesOver());
    vtkDataArray& values = *chain.first.output().GetAttributes(vtkDataObject::POINT)->GetScalars();
    std::fill_n(static_cast<float*>(values.GetVoidPointer(0)), 5000, 99.F);
    std::array<vtkObject*, 3>{ &values, &chain.first.output(), chain.second.filter }
      .at(way)
      ->Modified();
    EXPECT_FALSE(chain.takesOver());
  }
}

TEST_F(Handovers, NeedKeepOnDeviceAndRoom)
{
  const Chain chain(Job::Contour, Job::Smoother);
  chain.first.filter->KeepOnDeviceOff();
  EXPECT_FALSE(chain.takesOver());
  chain.first.filter->KeepOnDeviceOn();
  chain.first.filter->SetMemoryLimit(8);
  EXPECT_FALSE(chain.takesOver());
  chain.first.filter->SetMemoryLimit(0);
  EXPECT_TRUE(chain.takesOver());
}

TEST_F(Handovers, ReachAFilterThatIsConnectedLater)
{
  const Chain chain(Job::Multigrid, Job::Contour);
  chain.second.filter->SetInputConnection(nullptr);
  std::ignore = chain.first.update();
  chain.second.filter->SetInputConnection(chain.first.filter->GetOutputPort());
  EXPECT_TRUE(chain.takesOver());
}

TEST_F(Handovers, ASecondContourUploadsNothingUnlessTheVolumeHasChanged)
{
  const vtkSmartPointer<vtkDataSet> volume = noiseImage({ 140, 137, 123 }, 1);
  vtkDataArray& values = *volume->GetPointData()->GetScalars();
  std::vector<vtkSmartPointer<vtkHalvixContour>> contours;
  const auto newContourUploads = [&]
  {
    vtkHalvixContour& contour = *contours.emplace_back(vtkSmartPointer<vtkHalvixContour>::New());
    contour.SetBackendToCUDA();
    contour.SetValue(0, 1e9);
    contour.SetInputDataObject(volume);
    const Index before = faults.transferredBytes;
    contour.Update();
    return faults.transferredBytes - before > values.GetNumberOfValues() / 10;
  };
  EXPECT_TRUE(newContourUploads());
  EXPECT_FALSE(newContourUploads());
  for (vtkObject* const changed : std::array<vtkObject*, 2>{ &values, volume })
  {
    changed->Modified();
    EXPECT_TRUE(newContourUploads());
    EXPECT_FALSE(newContourUploads());
  }
  // A new filter needed no Modified() in version 0.1.
  std::fill_n(static_cast<float*>(values.GetVoidPointer(0)), values.GetNumberOfValues() / 2, 7.F);
  EXPECT_TRUE(newContourUploads());
  contours.clear();
  EXPECT_TRUE(newContourUploads());
}

} // namespace
} // namespace halvix::test
