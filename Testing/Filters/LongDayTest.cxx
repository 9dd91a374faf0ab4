// SPDX-License-Identifier: BSD-3-Clause
#include "Subjects.h"

#include "halvix/Core/FaultInjection.h"
#include "halvix/Device/Device.h"

#include <malloc.h>

#include <future>

/// Many updates, on one thread and on several.
namespace halvix::test
{
namespace
{

using LongDay = EveryFilter;

struct Memory
{
  explicit Memory(Backend backend)
    : onGpu(backend == Backend::Cuda ? -freeBytesOfGpu(0) : 0)
  {
    const auto heap = mallinfo2();
    outsidePool = static_cast<Index>(heap.uordblks + heap.hblkhd);
  }

  Index pooled = faults.pooledBytes;
  Index locked = faults.lockedBytes;
  Index onGpu;
  Index outsidePool;
};

/// A day repeats itself after this many updates: 4 inputs, with 5 settings each.
constexpr unsigned cycle = 20;

/// A cycle's updates, and the results of a fresh filter for each.
struct Schedule
{
  Schedule(Job job, Backend backend)
  {
    for (unsigned seed = 0; seed < cycle; ++seed)
    {
      inputs.push_back(inputFor(job, seed / 5));
      const Subject fresh(job, backend);
      prepare(fresh, seed);
      expected.push_back(fresh.update(inputs.back()));
    }
  }

  static void prepare(const Subject& subject, unsigned seed)
  {
    subject.vary(seed);
    subject.filter->SetPartitions(seed < 15 ? 2 : 3);
    subject.filter->SetKeepOnDevice(seed != 7);
  }

  void play(const Subject& subject, unsigned update) const
  {
    const unsigned seed = update % cycle;
    prepare(subject, seed);
    const Snapshot found = seed % 5 == 0 ? subject.update(inputs[seed]) : subject.update();
    EXPECT_TRUE(agree(found, expected[seed])) << "update " << update;
  }

  std::vector<vtkSmartPointer<vtkDataSet>> inputs;
  std::vector<Snapshot> expected;
};

TEST_P(LongDay, MemoryStaysFlatAndHeldOutputsNeverChange)
{
  const unsigned updates = isSet("HALVIX_TEST_LONG") ? 5000 : 3 * cycle;
  const Schedule schedule(job, backend);
  std::vector<vtkSmartPointer<vtkDataObject>> held;
  {
    const Subject subject(job, backend);
    std::optional<Memory> early;
    for (unsigned update = 0; update < updates && !HasFailure(); ++update)
    {
      early = update == 2 * cycle ? Memory(backend) : early;
      schedule.play(subject, update);
      if (update < cycle)
      {
        held.push_back(vtk::TakeSmartPointer(subject.output().NewInstance()));
        held.back()->ShallowCopy(&subject.output());
      }
    }
    ASSERT_TRUE(early);
    const Memory late(backend);
    EXPECT_LE(late.pooled - early->pooled, MiB);
    EXPECT_LE(late.locked - early->locked, MiB);
    EXPECT_LE(late.outsidePool - early->outsidePool, MiB);
    // Other programs may come and go on the GPU, unless a long run has it to itself.
    EXPECT_TRUE(late.onGpu - early->onGpu <= 32 * MiB || !isSet("HALVIX_TEST_LONG"));
    RecordProperty("growth",
      text("heap ", late.outsidePool - early->outsidePool, ", locked ", late.locked - early->locked,
        ", GPU ", late.onGpu - early->onGpu));
  }
  EXPECT_EQ(faults.bufferBytes, 0);
  for (unsigned seed = 0; seed < cycle; ++seed)
  {
    EXPECT_TRUE(agree(snapshotOf(*held[seed]), schedule.expected[seed])) << seed;
  }
}

HALVIX_FOR_EVERY_FILTER(LongDay);

using FiltersOnThreads = OnEachBackend;

TEST_P(FiltersOnThreads, DoNotDisturbEachOther)
{
  std::vector<std::future<void>> threads;
  for (int twice = 0; twice < 2; ++twice)
  {
    for (const Job job : allJobs)
    {
      threads.push_back(std::async(std::launch::deferred,
        [job, schedule = Schedule(job, GetParam())]
        {
          const Subject subject(job, GetParam());
          for (unsigned update = 0; update < (isSet("HALVIX_TEST_LONG") ? 10 : 1) * cycle; ++update)
          {
            schedule.play(subject, update);
          }
        }));
    }
  }
  // All start now, when the expected results are there.
  for (std::future<void>& thread : threads)
  {
    thread = std::async(std::launch::async, [work = std::move(thread)]() mutable { work.get(); });
  }
  std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::future<void>::get));
}

HALVIX_ON_EACH_BACKEND(FiltersOnThreads);

} // namespace
} // namespace halvix::test
