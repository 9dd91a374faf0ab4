// SPDX-License-Identifier: BSD-3-Clause
#include "Datasets.h"
#include "Subjects.h"

namespace halvix::test
{
namespace
{

TEST(Devices, AreListedInTheirOrder)
{
  const Subject subject(Job::Contour, Backend::Cpu);
  vtkHalvixFilter& filter = *subject.filter;
  filter.AddDevice(3);
  filter.AddDevice(1);
  EXPECT_EQ(filter.GetNumberOfDevices(), 2);
  EXPECT_THAT((std::array{ filter.GetDevice(-1), filter.GetDevice(0), filter.GetDevice(1),
                filter.GetDevice(2) }),
    testing::ElementsAre(-1, 3, 1, -1));
  filter.ClearDevices();
  EXPECT_EQ(filter.GetNumberOfDevices(), 0);
}

TEST(Devices, TwoRealGpusGiveEveryFilterTheBitsOfOne)
{
  if (whyNoGpu(1))
  {
    GTEST_SKIP() << "This needs two GPUs.";
  }
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  for (const Job job : allJobs)
  {
    SCOPED_TRACE(nameOf(job));
    // The contour's usual input is too small to split.
    vtkSmartPointer<vtkDataSet> input = inputFor(job, 1);
    if (job == Job::Contour)
    {
      input = noiseImage({ 40, 37, 23 }, 1);
    }
    const Subject subject(job, Backend::Cuda);
    subject.filter->SetPartitions(3);
    subject.filter->AddDevice(1);
    const Snapshot onOne = subject.update(input);
    subject.filter->AddDevice(0);
    EXPECT_THAT(onOne, testing::Not(testing::IsEmpty()));
    EXPECT_TRUE(agree(subject.update(), onOne));
    // The input of Ghost Exchange is one block, which lies on one GPU. Decimate takes one too.
    EXPECT_THAT(subject.report(),
      testing::ContainsRegex(
        job == Job::Exchange || job == Job::Decimation ? "GPU 1" : "GPU 1.*GPU 0"));
  }
}

} // namespace
} // namespace halvix::test
