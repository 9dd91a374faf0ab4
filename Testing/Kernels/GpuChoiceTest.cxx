#include "Support/Backends.h"
#include "ThreadRanks.h"

#include "halvix/Runtime/GpuChoice.h"
#include "halvix/Runtime/GpuSharers.h"

#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::Pair;

TEST(GpuChoice, TakesOnlyTheGpusThatRepayTheirExchanges)
{
  const auto gpusFor = [](double seconds, double exchanges) {
    return worthwhileGpus({ { 0, seconds, 0 }, 1000, exchanges }, 8);
  };
  EXPECT_EQ(gpusFor(0.001, 0), 1);
  EXPECT_EQ(gpusFor(0.1, 0), 8);
  EXPECT_EQ(gpusFor(0.014, 0.014), 1);
  EXPECT_EQ(gpusFor(0.1, 0.014), 2);
  EXPECT_EQ(gpusFor(1, 0.014), 8);
}

TEST(GpuChoice, ANodesGpusAreSharedAmongItsRanks)
{
  EXPECT_THAT(shareOfGpus(4, 0, 1), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(shareOfGpus(4, 1, 2), ElementsAre(1, 3));
  EXPECT_THAT(shareOfGpus(4, 0, 3), ElementsAre(0, 3));
  EXPECT_THAT(shareOfGpus(4, 2, 3), ElementsAre(2));
  EXPECT_THAT(shareOfGpus(2, 5, 8), ElementsAre(1));
}

TEST(GpuChoice, RanksShareOnlyWithThoseThatNameTheSameGpus)
{
  const std::vector<std::vector<int>> named{ { 0 }, { 1 }, { 2, 3 }, { 0 }, { 3, 2, 3 }, {} };
  const auto placeOf = [&](Execution own, int rank)
  {
    own.devices = named[rank];
    placeAmongSharers(own, *own.communicator);
    return std::vector{ std::pair(own.nodeRank, own.nodeRanks) };
  };
  EXPECT_THAT(fromRanks(6, {}, placeOf),
    ElementsAre(Pair(0, 2), Pair(0, 1), Pair(0, 2), Pair(1, 2), Pair(1, 2), Pair(0, 1)));
}

TEST(GpuChoice, RanksThatASchedulerShowsOtherCardsDoNotShare)
{
  const std::string folder = text(testing::TempDir(), "halvix-devices-", getpid());
  const auto viewWith = [&](const char* visible, const char* card)
  {
    const ScopedVariable shown("CUDA_VISIBLE_DEVICES", visible);
    std::filesystem::create_directory(folder);
    std::ofstream(folder + card).close();
    std::string view = viewOfGpus(folder);
    std::filesystem::remove_all(folder);
    return view;
  };
  EXPECT_EQ(viewWith("0", "/nvidia0"), viewWith("0", "/nvidia0"));
  EXPECT_NE(viewWith("0", "/nvidia0"), viewWith("1", "/nvidia0"));
  EXPECT_NE(viewWith("0", "/nvidia0"), viewWith("0", "/nvidia5"));
}

} // namespace
} // namespace halvix::test
