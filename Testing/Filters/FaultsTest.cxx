// SPDX-License-Identifier: BSD-3-Clause
#include "Subjects.h"
#include "World.h"

#include "halvix/Core/FaultInjection.h"
#include "halvix/Device/HostPool.h"

#include <vtkExecutive.h>
#include <vtkObjectFactory.h>
#include <vtkPassInputTypeAlgorithm.h>

/// Each operation fails in turn, on one of any number of ranks.
namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class FailingFilter : public vtkPassInputTypeAlgorithm
{
public:
  static FailingFilter* New() { VTK_STANDARD_NEW_BODY(FailingFilter); }

  bool fails = false;

private:
  int RequestData(vtkInformation* /*request*/, vtkInformationVector** inputVector,
    vtkInformationVector* outputVector) override
  {
    vtkDataObject::GetData(outputVector)->ShallowCopy(vtkDataObject::GetData(inputVector[0]));
    return !fails;
  }
};

class Faults : public EveryFilter
{
protected:
  /// Updates with the n-th operation failing, or none for 0. Returns whether there were so many.
  using Strike = std::function<bool(Subject&, Index n)>;

  /// Strikes a filter with new input and one with kept input. Each time the next update is right,
  /// and in the end nothing is left. `checkStruck` judges the update that was struck.
  void strikeInTurn(const Strike& strike, const std::function<void(Subject&)>& checkStruck)
  {
    const vtkSmartPointer<vtkDataSet> input = inputFor(job, 1);
    expected = Subject(job, backend).update(input);
    ASSERT_TRUE(world.any(!expected.empty()));
    const Index inUse = hostPoolUsage().inUseBytes;
    int struck = 0;
    for (const bool rereads : { true, false })
    {
      Subject subject(job, backend);
      subject.update(input);
      const bool isVictim = world.rank == (rereads ? world.ranks - 1 : 0);
      for (Index n = 1; !world.any(HasFailure()); n += isLong ? 1 : 1 + n / 3)
      {
        SCOPED_TRACE(text("operation ", n, rereads ? " on new input" : " on kept input"));
        rereads ? subject.filter->Modified() : void();
        if (!world.any(strike(subject, isVictim ? n : 0) && isVictim))
        {
          break;
        }
        ++struck;
        checkStruck(subject);
        subject.filter->SetBackend(static_cast<int>(backend));
        EXPECT_TRUE(agree(subject.update(), expected));
        EXPECT_THAT(subject.errors.take(), IsEmpty());
      }
    }
    EXPECT_GT(struck, 2);
    RecordProperty("struck", struck);
    EXPECT_EQ(faults.bufferBytes, 0);
    EXPECT_EQ(hostPoolUsage().inUseBytes, inUse);
  }

  static Strike blowing(FaultInjection::Countdown& fuse)
  {
    return [&fuse](Subject& subject, Index n)
    {
      fuse.failAt(n);
      std::ignore = subject.update();
      const bool blew = !fuse.isArmed();
      fuse.failAt(0);
      return blew;
    };
  }

  static void expectError(Subject& subject, const char* part)
  {
    EXPECT_THAT(subject.errors.take(), ElementsAre(HasSubstr(part)));
    EXPECT_THAT(snapshotOf(subject.output()), IsEmpty());
  }

  World world;
  const bool isLong = isSet("HALVIX_TEST_LONG");
  Snapshot expected;
};

TEST_P(Faults, OfTheHostAreErrors)
{
  strikeInTurn(blowing(faults.hostOperations),
    [](Subject& subject) { expectError(subject, "operation on the host"); });
}

TEST_P(Faults, AnAbortAnywhereLeavesNothing)
{
  strikeInTurn(blowing(faults.abortChecks),
    [](Subject& subject)
    {
      EXPECT_THAT(subject.errors.take(), IsEmpty());
      EXPECT_THAT(snapshotOf(subject.output()), IsEmpty());
    });
}

TEST_P(Faults, UpstreamOnOneRankEndTheUpdateOnAll)
{
  const vtkSmartPointer<vtkDataSet> input = inputFor(job, 1);
  Subject subject(job, backend);
  expected = subject.update(input);
  const vtkNew<FailingFilter> upstream;
  const Messages ofExecutive(*upstream->GetExecutive(), vtkCommand::ErrorEvent);
  upstream->SetInputDataObject(input);
  subject.filter->SetInputConnection(upstream->GetOutputPort());
  upstream->fails = world.rank == world.ranks - 1;
  EXPECT_FALSE(subject.filter->UpdatePiece(world.rank, world.ranks, 0));
  if (world.ranks > 1)
  {
    expectError(subject, "upstream has failed");
  }
  upstream->fails = false;
  upstream->Modified();
  EXPECT_TRUE(agree(subject.update(), expected));
}

HALVIX_FOR_EVERY_FILTER(Faults);

using GpuFaults = Faults;

TEST_P(GpuFaults, AreErrorsForCuda)
{
  strikeInTurn(
    [](Subject& subject, Index n)
    {
      const ScopedVariable fault("HALVIX_TEST_FAIL_AT", std::to_string(n));
      std::ignore = subject.update();
      return subject.filter->GetErrorCode() != 0;
    },
    [](Subject& subject) { expectError(subject, "HALVIX_TEST_FAIL_AT"); });
}

TEST_P(GpuFaults, LeaveAutoWithTheRightResultAndAWarning)
{
  const vtkSmartPointer<vtkDataSet> input = inputFor(job, 1);
  expected = Subject(job, backend).update(input);
  const Index inUse = hostPoolUsage().inUseBytes;
  const bool isVictim = world.rank == world.ranks - 1;
  faults.autoTakesGpu = true;
  Index n = 1;
  for (bool fellBack = true; fellBack && !world.any(HasFailure()); n += isLong ? 1 : 1 + n / 3)
  {
    SCOPED_TRACE(n);
    const ScopedVariable fault("HALVIX_TEST_FAIL_AT", std::to_string(isVictim ? n : 0));
    Subject subject(job, Backend::Auto);
    EXPECT_TRUE(agree(subject.update(input), expected, 1e-4));
    const bool isOnCpu = subject.report().find("fell back") != std::string::npos;
    EXPECT_THAT(subject.errors.take(), IsEmpty());
    EXPECT_THAT(subject.warnings.take(),
      testing::Contains(testing::HasSubstr("instead of the GPU")).Times(isOnCpu ? 1 : 0));
    fellBack = world.any(isOnCpu);
  }
  faults.autoTakesGpu = false;
  EXPECT_GT(n, 4);
  EXPECT_EQ(faults.bufferBytes, 0);
  EXPECT_EQ(hostPoolUsage().inUseBytes, inUse);
}

INSTANTIATE_TEST_SUITE_P(, GpuFaults,
  testing::Combine(testing::ValuesIn(allJobs), testing::Values(Backend::Cuda)), jobAndBackend);

} // namespace
} // namespace halvix::test
