// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"

#include "halvix/Comm/Team.h"
#include "halvix/Device/Cache.h"
#include "halvix/Device/Device.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/IdleTimer.h"

namespace halvix::test
{
namespace
{

/// A device whose free memory others can take.
class CrowdedDevice final : public Device
{
public:
  CrowdedDevice()
    : Device(0, 0)
  {
  }

  [[nodiscard]] std::string name() const override { return "crowded"; }
  [[nodiscard]] Index budget() const override { return free; }

  std::unique_ptr<Partition> makePartition(int index, RunState& run) override
  {
    return makeHostPartition(*this, index, run);
  }

  Index free = 100 * MiB;
};

TEST(Device, AffordsWhatItsPoolHasAndNothingThatOthersHaveTaken)
{
  const auto owned = std::make_shared<CrowdedDevice>();
  CrowdedDevice& device = *owned;
  RunState run;
  EXPECT_TRUE(device.affords(10 * MiB));
  device.makePartition(0, run)->allocate<std::byte>(MiB);
  device.free = 0;
  EXPECT_FALSE(device.affords(10 * MiB));
  EXPECT_TRUE(device.affords(MiB));
  device.trim();
  EXPECT_FALSE(device.affords(MiB));
}

TEST(IdleTimer, CallsOnceAfterItsDelayUnlessCancelled)
{
  std::promise<double> called;
  std::atomic<int> unwanted{ 0 };
  const Stopwatch stopwatch;
  IdleTimer cancelled;
  IdleTimer restarted;
  cancelled.start(0.3, [&] { ++unwanted; });
  IdleTimer().start(0.3, [&] { ++unwanted; });
  restarted.start(0.3, [&] { ++unwanted; });
  restarted.start(0.6, [&] { called.set_value(stopwatch.seconds()); });
  cancelled.cancel();
  std::future<double> seconds = called.get_future();
  ASSERT_EQ(seconds.wait_for(std::chrono::seconds(30)), std::future_status::ready);
  EXPECT_GE(seconds.get(), 0.6);
  EXPECT_EQ(unwanted, 0);
}

using DirectCopies = OnGpu;

TEST_F(DirectCopies, AreTriedOnlyOnRequestAndGivenUpWithoutLeavingTheGpu)
{
  const TeamShape shape{ { 0 }, 2 };
  for (const auto& [wanted, areLost] : { std::pair("", true), { "1", false }, { "1", true } })
  {
    const ScopedVariable access("HALVIX_PEER_ACCESS", wanted);
    faults.losesDirectCopies = areLost;
    const Team team(shape);
    faults.losesDirectCopies = false;
    EXPECT_EQ(team.directCopyFailed(), areLost && *wanted);
    EXPECT_FALSE(team.devices().at(0)->isHost());
  }
}

} // namespace
} // namespace halvix::test
