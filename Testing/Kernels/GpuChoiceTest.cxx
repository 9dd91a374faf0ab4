// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"
#include "ThreadRanks.h"

#include "halvix/Comm/NodeSharing.h"
#include "halvix/Device/GpuChoice.h"

#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace halvix::test
{
namespace
{

using testing::ElementsAre;

TEST(GpuChoice, TakesOnlyTheGpusThatRepayTheirExchanges)
{
  const auto gpusFor = [](double seconds, double exchanges) {
    return worthwhileGpus({ { 0, seconds, 0 }, 1000, exchanges }, { 8, 8, 1e9 }, 1);
  };
  EXPECT_EQ(gpusFor(0.001, 0), 1);
  EXPECT_EQ(gpusFor(0.1, 0), 8);
  EXPECT_EQ(gpusFor(0.014, 0.014), 1);
  EXPECT_EQ(gpusFor(0.1, 0.014), 3);
  EXPECT_EQ(gpusFor(1, 0.014), 8);
}

TEST(GpuChoice, KeepsManyShortIterationsOnOneGpu)
{
  const auto gpusFor = [](double exchanges)
  {
    return worthwhileGpus(
      { { 0, 1, 0 }, 1000, 0, 0, exchanges * secondsOfExchange(1e6) }, { 8, 8, 1e9 }, 1);
  };
  EXPECT_EQ(gpusFor(250), 8);
  EXPECT_EQ(gpusFor(25000), 1);
}

TEST(GpuChoice, StartsAFurtherGpuOnlyIfTheExpectedRunsRepayThat)
{
  const Workload tenth{ { 0, 0.1, 0 }, 1000 };
  EXPECT_EQ(worthwhileGpus(tenth, { 8, 1, 1e9 }, 1), 1);
  EXPECT_EQ(worthwhileGpus(tenth, { 8, 4, 1e9 }, 1), 4);
  EXPECT_EQ(worthwhileGpus(tenth, { 8, 1, 1e9 }, 9), 2);
  EXPECT_EQ(worthwhileGpus(tenth, { 8, 0, 1e9 }, HUGE_VAL), 8);
}

TEST(GpuChoice, TakesTheGpusWhoseMemoryTheWorkNeedsHoweverShortItIs)
{
  const auto gpusFor = [](double bytes) {
    return worthwhileGpus({ { 0, 0.001, 0 }, 1000, 1, bytes }, { 8, 0, 1e9 }, 1);
  };
  EXPECT_EQ(gpusFor(1e9), 1);
  EXPECT_EQ(gpusFor(2.5e9), 3);
  EXPECT_EQ(gpusFor(1e12), 8);
}

TEST(GpuChoice, ANodesGpusAreSharedAmongItsRanks)
{
  EXPECT_THAT(gpusOfRank(4, 0, 1), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(gpusOfRank(4, 1, 2), ElementsAre(1, 3));
  EXPECT_THAT(gpusOfRank(4, 0, 3), ElementsAre(0, 3));
  EXPECT_THAT(gpusOfRank(4, 2, 3), ElementsAre(2));
  EXPECT_THAT(gpusOfRank(2, 5, 8), ElementsAre(1));
}

TEST(GpuChoice, RanksShareOnlyWithThoseThatMayUseTheSameGpus)
{
  const ScopedVariable shown("CUDA_VISIBLE_DEVICES", "4,5,6,7");
  const std::vector<std::vector<int>> named{ { 0 }, { 1 }, { 2, 3 }, { 0 }, { 3, 2, 3 }, {},
    { 3 } };
  const auto placeOf = [&](Execution own, int rank)
  {
    own.devices = named[rank];
    placeAmongSharers(own, *own.communicator);
    return std::vector{ text(own.nodeRank, " of ", own.nodeRanks, " and ", own.otherSharers) };
  };
  EXPECT_THAT(fromRanks(7, {}, placeOf),
    ElementsAre("0 of 2 and 1", "0 of 1 and 1", "0 of 2 and 2", "1 of 2 and 1", "1 of 2 and 2",
      "0 of 1 and 3", "0 of 1 and 3"));
}

TEST(GpuChoice, RanksThatASchedulerShowsOtherCardsDoNotShare)
{
  const std::string folder = text(testing::TempDir(), "halvix-devices-", getpid());
  const auto view =
    [&](const char* visible, const std::vector<int>& devices = {}, const char* card = "/nvidia0")
  {
    const ScopedVariable shown("CUDA_VISIBLE_DEVICES", visible);
    if (*visible == '*')
    {
      unsetenv("CUDA_VISIBLE_DEVICES");
    }
    std::filesystem::create_directory(folder);
    std::ofstream(folder + card).close();
    std::string seen = viewOfGpus(devices, folder);
    std::filesystem::remove_all(folder);
    return seen;
  };
  const auto viewsOverlap = [](const std::string& own, const std::string& other) {
    return mostOtherSharers(own, { own, other }) == 1;
  };
  EXPECT_EQ(view("0"), view("0"));
  EXPECT_EQ(mostOtherSharers(view("*"), { view(""), view("-1"), view("-1") }), 0);
  EXPECT_EQ(mostOtherSharers(view("*"), { view("0"), view("1"), view("2"), view("1,3") }), 2);
  EXPECT_FALSE(viewsOverlap(view("0"), view("1")));
  EXPECT_FALSE(viewsOverlap(view("0"), view("")));
  EXPECT_FALSE(viewsOverlap(view("0"), view("0", {}, "/nvidia5")));
  EXPECT_FALSE(viewsOverlap(view("0,1", { 0 }), view("1,0", { 0 })));
  EXPECT_EQ(view("0,1", { 1 }), view("1,0", { 0 }));
  EXPECT_TRUE(viewsOverlap(view("0,1", { 1 }), view("1,0", { 0, 1 })));
  EXPECT_TRUE(viewsOverlap(view("0,1"), view("1,0")));
  EXPECT_TRUE(viewsOverlap(view("*"), view("3")));
  EXPECT_TRUE(viewsOverlap(view("*", { 3 }), view("3")));
  EXPECT_FALSE(viewsOverlap(view("*", { 0 }), view("3")));
}

} // namespace
} // namespace halvix::test
