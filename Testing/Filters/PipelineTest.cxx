// SPDX-License-Identifier: BSD-3-Clause
#include "Datasets.h"
#include "Subjects.h"
#include "Support/ScanDatasets.h"

#include "vtkHalvixParticlesToGrid.h"

#include "halvix/Core/FaultInjection.h"

#include <vtkCompositeDataSet.h>
#include <vtkImageData.h>
#include <vtkImageShiftScale.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPassInputTypeAlgorithm.h>
#include <vtkPassThrough.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

/// VTK's contract for a filter: times, modification, pieces, and what lies downstream.
namespace halvix::test
{
namespace
{

using Keys = vtkStreamingDemandDrivenPipeline;

/// Gives its input a series of values, in one array that it never marks as modified.
class Animator : public vtkPassInputTypeAlgorithm
{
public:
  static Animator* New() { VTK_STANDARD_NEW_BODY(Animator); }

  int updates = 0;

private:
  int RequestInformation(vtkInformation* /*request*/, vtkInformationVector** /*inputVector*/,
    vtkInformationVector* outputVector) override
  {
    const std::array times{ 0.0, 1.0, 2.0 };
    outputVector->GetInformationObject(0)->Set(Keys::TIME_STEPS(), times.data(), 3);
    outputVector->GetInformationObject(0)->Set(
      Keys::TIME_RANGE(), std::array{ 0.0, 2.0 }.data(), 2);
    return 1;
  }

  int RequestData(vtkInformation* /*request*/, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override
  {
    vtkDataSet& output = *vtkDataSet::GetData(outputVector);
    const double time = outputVector->GetInformationObject(0)->Get(Keys::UPDATE_TIME_STEP());
    ++updates;
    output.ShallowCopy(vtkDataObject::GetData(inputVector[0]));
    for (Index point = 0; point < output.GetNumberOfPoints(); ++point)
    {
      output.GetPointData()->GetScalars()->SetComponent(
        point, 0, std::fmod(static_cast<double>(point) * (7 + 4 * time), 101));
    }
    output.GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
    return 1;
  }
};

/// Leaves the ghosts of an image out.
Index elementsOwnedBy(vtkDataObject& data)
{
  Index count = 0;
  for (vtkDataSet* const dataset : vtkCompositeDataSet::GetDataSets(&data))
  {
    const bool isImage = dataset->IsA("vtkImageData");
    vtkUnsignedCharArray* const ghosts = isImage ? dataset->GetCellGhostArray() : nullptr;
    const Index cells = dataset->GetNumberOfCells();
    const Index elements = cells > 0 ? cells : dataset->GetNumberOfPoints();
    count += ghosts ? std::count(ghosts->Begin(), ghosts->End(), 0) : elements;
  }
  return count;
}

using Pipeline = EveryFilter;

TEST_P(Pipeline, EachTimeStepGivesItsOwnResult)
{
  const vtkNew<Animator> animator;
  animator->SetInputDataObject(inputFor(job, 1));
  const Subject subject(job, backend);
  subject.filter->SetInputConnection(animator->GetOutputPort());
  Snapshot last;
  for (const double time : { 0, 2, 1, 0 })
  {
    subject.filter->UpdateTimeStep(time);
    const Snapshot found = snapshotOf(subject.output());
    auto frame = vtk::TakeSmartPointer(animator->GetOutputDataObject(0)->NewInstance());
    frame->DeepCopy(animator->GetOutputDataObject(0));
    EXPECT_TRUE(agree(found, Subject(job, backend).update(frame)));
    EXPECT_FALSE(agree(found, std::exchange(last, found)));
    EXPECT_EQ(subject.output().GetInformation()->Get(vtkDataObject::DATA_TIME_STEP()), time);
  }
  // Particles To Grid reads a step before it announces its shape. Newer VTK reuses that one.
  EXPECT_LE(animator->updates, job == Job::Grid ? 5 : 4);
  EXPECT_EQ(subject.filter->GetOutputInformation(0)->Length(Keys::TIME_STEPS()), 3);
}

TEST_P(Pipeline, NothingRunsAgainUntilSomethingChangesAndTheInputStaysAsItWas)
{
  const vtkSmartPointer<vtkDataSet> input = inputFor(job, 1);
  const Snapshot before = snapshotOf(*input);
  const vtkMTimeType inputTime = input->GetMTime();
  const Subject subject(job, backend);
  subject.update(input);
  const vtkMTimeType made = subject.output().GetUpdateTime();
  subject.filter->SetPartitions(subject.filter->GetPartitions());
  subject.filter->Update();
  EXPECT_EQ(subject.output().GetUpdateTime(), made);
  EXPECT_EQ(input->GetMTime(), inputTime);
  EXPECT_TRUE(agree(snapshotOf(*input), before));

  input->GetPointData()->GetScalars()->Modified();
  subject.filter->Update();
  EXPECT_GT(subject.output().GetUpdateTime(), made);
}

TEST_P(Pipeline, PiecesAskedOfOneProcessHoldEverythingOnce)
{
  if (job == Job::Contour || takesMeshes(job))
  {
    GTEST_SKIP() << "It leaves the splitting to its source: see ContourCases.";
  }
  Subject subject(job, backend);
  const Snapshot whole = subject.update(inputFor(job, 1));
  const Index expected = elementsOwnedBy(subject.output());
  Index found = 0;
  for (int piece = 0; piece < 3; ++piece)
  {
    subject.filter->UpdatePiece(piece, 3, 1);
    found += elementsOwnedBy(subject.output());
  }
  EXPECT_GT(found, 0);
  EXPECT_EQ(found, expected);
  EXPECT_TRUE(agree(subject.update(), whole));
  EXPECT_THAT(subject.errors.take(), testing::IsEmpty());
}

HALVIX_FOR_EVERY_FILTER(Pipeline);

struct ImagingFilter
{
  explicit ImagingFilter(const Subject& subject)
    : ofExecutive(*subject.filter->GetExecutive(), vtkCommand::ErrorEvent)
  {
    filter->SetInputConnection(subject.filter->GetOutputPort());
  }

  /// -1 if it was kept from running.
  Index samples() const
  {
    return filter->GetExecutive()->Update() ? filter->GetOutput()->GetNumberOfPoints() : -1;
  }

  vtkNew<vtkImageShiftScale> filter;
  Messages ofExecutive;
};

TEST(AnImagingFilter, ReadsHiddenNanAfterAnError)
{
  for (const auto& [job, failsFirst] : { std::pair(Job::Jacobi, false), { Job::Jacobi, true },
         { Job::Grid, false }, { Job::Grid, true } })
  {
    Subject subject(job, Backend::Cpu);
    subject.filter->SetInputDataObject(inputFor(job, 1));
    const ImagingFilter imaging(subject);
    EXPECT_TRUE(failsFirst || imaging.samples() > 0);
    subject.filter->SetPartitions(-1);
    const Index samples = imaging.samples();
    EXPECT_NE(subject.filter->GetErrorCode(), 0);
    vtkImageData& failed = *vtkImageData::SafeDownCast(&subject.output());
    for (Index point = 0; point < samples; ++point)
    {
      ASSERT_FALSE(failed.IsPointVisible(point));
      ASSERT_TRUE(std::isnan(failed.GetPointData()->GetScalars()->GetComponent(point, 0)));
    }
    subject.filter->SetPartitions(1);
    EXPECT_EQ(imaging.samples(), samples);
    EXPECT_GT(samples, 0);
    EXPECT_EQ(subject.filter->GetErrorCode(), 0);
  }
}

TEST(AnImagingFilter, SurvivesAnAbortAndIsStoppedByAGridThatCannotFit)
{
  Subject subject(Job::Grid, Backend::Cpu);
  subject.filter->SetInputDataObject(inputFor(Job::Grid, 1));
  const ImagingFilter imaging(subject);
  faults.abortChecks.failAt(1);
  EXPECT_GE(imaging.samples(), 0);
  EXPECT_FALSE(vtkImageData::SafeDownCast(&subject.output())->IsPointVisible(0));
  EXPECT_FALSE(faults.abortChecks.isArmed());
  EXPECT_GT(imaging.samples(), 0);
  EXPECT_TRUE(vtkImageData::SafeDownCast(&subject.output())->IsPointVisible(0));
  vtkHalvixParticlesToGrid::SafeDownCast(subject.filter)->SetDimensions(40'000, 40'000, 40'000);
  EXPECT_EQ(imaging.samples(), -1);
  EXPECT_THAT(subject.errors.take(), testing::ElementsAre(testing::HasSubstr("host memory")));
}

TEST(AnImagingFilter, ThatWasDeletedIsNotLookedAt)
{
  Subject subject(Job::Jacobi, Backend::Cpu);
  subject.filter->SetInputDataObject(inputFor(Job::Jacobi, 1));
  // Its reference must not be taken for a consumer's.
  const vtkSmartPointer<vtkInformation> held = subject.filter->GetOutputInformation(0);
  EXPECT_GT(ImagingFilter(subject).samples(), 0);
  subject.filter->SetPartitions(-1);
  EXPECT_TRUE(subject.filter->GetExecutive()->Update());
  EXPECT_THAT(subject.errors.take(), testing::SizeIs(1));
}

/// Particles To Grid without a box, behind a source that has made nothing yet.
struct FreshGrid
{
  template <class Real>
  explicit FreshGrid(const Scan<Real>& scan)
  {
    give(scan);
    vtkHalvixParticleFilter::SafeDownCast(subject.filter)->SetPeriodic(0, 0, 0);
    vtkHalvixParticleFilter::SafeDownCast(subject.filter)->UseBoxOff();
    subject.filter->SetInputConnection(source->GetOutputPort());
  }

  template <class Real>
  void give(const Scan<Real>& scan)
  {
    const auto particles = datasetOf(scan);
    sample(*particles, [](const Vector& /*point*/) { return 1; });
    source->SetInputDataObject(particles);
  }

  vtkNew<vtkPassThrough> source;
  Subject subject{ Job::Grid, Backend::Cpu };
};

TEST(AnImagingFilter, IsToldTheShapeAndTypeOfAGridBeforehand)
{
  FreshGrid grid(latticeScan<double>(5, 5, 1));
  const ImagingFilter imaging(grid.subject);
  EXPECT_EQ(imaging.samples(), 5 * 6);
  EXPECT_EQ(imaging.filter->GetOutput()->GetScalarType(), VTK_DOUBLE);
  grid.give(latticeScan<float>(5, 5, 2));
  EXPECT_EQ(imaging.samples(), 5 * 6 * 7);
  EXPECT_EQ(imaging.filter->GetOutput()->GetScalarType(), VTK_FLOAT);

  grid.give(Scan<float>());
  EXPECT_EQ(imaging.samples(), 5 * 6 * 7);
  vtkImageData& empty = *vtkImageData::SafeDownCast(&grid.subject.output());
  EXPECT_THAT(
    std::vector(empty.GetBounds(), empty.GetBounds() + 6), testing::ElementsAre(0, 1, 0, 1, 0, 1));
  EXPECT_THAT(
    std::vector(empty.GetScalarRange(), empty.GetScalarRange() + 2), testing::ElementsAre(0, 0));
  EXPECT_THAT(grid.subject.errors.take(), testing::IsEmpty());
}

TEST(AnImagingFilter, IsToldTheTypeOfScalarsThatAreNotRelaxed)
{
  const auto image = noiseImage({ 6, 6, 6 }, 1, VTK_UNSIGNED_CHAR);
  image->GetPointData()->AddArray(
    arrayOf("other", VTK_FLOAT, 216, 1, [](Index point, int) { return point; }));
  const Subject subject(Job::Jacobi, Backend::Cpu);
  subject.filter->SetInputDataObject(image);
  subject.filter->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "other");
  const ImagingFilter imaging(subject);
  EXPECT_EQ(imaging.samples(), 216);
  EXPECT_EQ(imaging.filter->GetOutput()->GetScalarType(), VTK_UNSIGNED_CHAR);
}

} // namespace
} // namespace halvix::test
