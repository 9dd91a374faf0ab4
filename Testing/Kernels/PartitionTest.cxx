// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"

#include "halvix/Device/DownloadQueue.h"
#include "halvix/Runtime/Executor.h"

#include <numeric>

namespace halvix::test
{
namespace
{

class Partitions : public OnEachBackend
{
protected:
  static void withTeam(const Execution& chosen, const std::function<void(Team&)>& work)
  {
    const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
    Executor().run(chosen, { {}, 100 }, work);
  }

  /// Hands a buffer of zeros round a ring of buffers of junk. A missing wait lets junk through.
  static void passRound(Team& team)
  {
    constexpr Index size = 100'000;
    for (int round = 0; round < 20; ++round)
    {
      std::vector<Buffer<int>> buffers;
      buffers.push_back(team[0].allocateZeros<int>(size));
      for (int index = 1; index < team.size(); ++index)
      {
        buffers.push_back(team[index].allocate<int>(size));
        Partition& from = team[index - 1];
        Partition& to = team[index];
        to.wait(Stream::Upload, to.record(Stream::Compute));
        to.wait(Stream::Upload, from.record(Stream::Compute));
        to.copy(Stream::Upload, to.address(buffers[index]), to.gpu(),
          from.address(buffers[index - 1]), from.gpu(), size * sizeof(*to.address(buffers[index])));
        to.wait(Stream::Compute, to.record(Stream::Upload));
        from.wait(Stream::Compute, to.record(Stream::Upload));
        buffers[index - 1] = {};
      }
      ASSERT_EQ(team[team.size() - 1].read(buffers.back()), std::vector<int>(size));
    }
  }
};

TEST_P(Partitions, AnotherPartitionsBufferIsRefused)
{
  const auto mixUp = [](Team& team) { team[1].read(team[0].allocate<int>(4)); };
  EXPECT_THAT([&] { withTeam(execution(2), mixUp); },
    fails<InternalError>("Partition 1 was handed a buffer of partition 0"));
}

TEST_P(Partitions, FreshBuffersHoldJunkUnderStress)
{
  withTeam(execution(1),
    [](Team& team)
    {
      EXPECT_THAT(
        team[0].read(team[0].allocate<std::uint8_t>(99)), testing::Each(FaultInjection::junkByte));
    });
}

TEST_P(Partitions, CopiesBetweenPartitionsAreOrdered)
{
  withTeam(execution(5), passRound);
}

TEST_P(Partitions, CopiesBetweenTwoRealGpusAreOrdered)
{
  if (!onGpu() || whyNoGpu(1))
  {
    GTEST_SKIP() << "This needs two GPUs.";
  }
  Execution both = execution(5);
  both.devices = { 0, 1 };
  withTeam(both, passRound);
}

TEST_P(Partitions, MirrorsHoldArraysOfAnySizeAndStride)
{
  std::vector<std::int32_t> values(40'000'003);
  std::iota(values.begin(), values.end(), 0);
  std::vector<ArrayView> arrays;
  for (const Index size : { 5, 0, 13'000'001, 64, 1, 1'000'000, 0 })
  {
    arrays.push_back(ArrayView::of(&values[size % 7], size, 1));
    arrays.push_back(ArrayView::of(&values[size % 7], size, 3));
  }
  withTeam(execution(1),
    [&](Team& team)
    {
      const std::vector<Mirror> mirrors = team[0].mirror(arrays);
      EXPECT_EQ(team[0].device().heldBytes() > 0, onGpu());
      for (std::size_t array = 0; array < arrays.size(); ++array)
      {
        const Mirror& mirror = mirrors[array];
        const Index size = arrays[array].size;
        ASSERT_EQ(team[0].address<void>(mirror) == nullptr, size == 0);
        std::vector<std::int32_t> seen(size * mirror.stride);
        if (size > 0)
        {
          team[0].copyToHost(
            Stream::Compute, seen.data(), team[0].address<void>(mirror), 4 * size * mirror.stride);
          team[0].finish(Stream::Compute);
        }
        for (Index index = 0; index < size; ++index)
        {
          ASSERT_EQ(seen[index * mirror.stride], size % 7 + index * arrays[array].stride);
        }
      }
    });
}

TEST_P(Partitions, ADownloadQueueStaysWithinItsCapacity)
{
  std::vector<std::uint8_t> arrived(20 * MiB);
  withTeam(execution(1),
    [&](Team& team)
    {
      DownloadQueue downloads(team[0], 3 * MiB);
      for (Index offset = 0; offset < 20 * MiB; offset += MiB)
      {
        downloads.open(MiB, 1);
        EXPECT_EQ(downloads.stage({ { std::shared_ptr<void>(), &arrived[offset] },
                    ScalarType::UInt8, MiB }) == &arrived[offset],
          !onGpu());
        downloads.send();
      }
      downloads.finish();
      EXPECT_EQ(team[0].device().peakBytes(), onGpu() ? 3 * MiB : 0);
      EXPECT_EQ(team[0].device().heldBytes(), 0);
    });
  EXPECT_EQ(arrived, std::vector<std::uint8_t>(20 * MiB, onGpu() ? FaultInjection::junkByte : 0));
}

HALVIX_ON_EACH_BACKEND(Partitions);

} // namespace
} // namespace halvix::test
