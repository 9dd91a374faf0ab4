// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"
#include "ThreadRanks.h"

#include "halvix/Comm/NodeSharing.h"
#include "halvix/Device/Host/NodeShare.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <thread>
#include <unistd.h>

namespace halvix::test
{
namespace
{

class NodeSharing : public testing::Test
{
protected:
  void TearDown() override { shareAmong(1); }

  static void shareAmong(int ranks)
  {
    ThreadRanks::run(ranks, [](Communicator& own) { shareNode(own); });
  }

  static NodeClaim claim(int firstCore, int cores, const std::vector<GroupCap>& caps = {})
  {
    NodeClaim made = claimOfThisProcess(caps);
    CPU_ZERO(&made.cores);
    for (int core = firstCore; core < firstCore + cores; ++core)
    {
      CPU_SET(core, &made.cores);
    }
    return made;
  }

private:
  ScopedVariable vtk_{ "VTK_SMP_MAX_THREADS", "" };
  ScopedVariable openMp_{ "OMP_NUM_THREADS", "" };
};

TEST_F(NodeSharing, RanksDivideTheCoresThatTheyHaveInCommon)
{
  const NodeClaim all = claim(0, 24);
  NodeClaim elsewhere = all;
  ++elsewhere.machine;
  EXPECT_EQ(NodeShare(all, { all, elsewhere }).threads({}), 24);
  EXPECT_EQ(NodeShare(all, { all, all, all, elsewhere }).threads({}), 8);
  EXPECT_EQ(NodeShare(all, std::vector(40, all)).threads({}), 1);
  const NodeClaim socket = claim(0, 12);
  EXPECT_EQ(NodeShare(socket, { socket, socket, claim(12, 12), claim(12, 12) }).threads({}), 6);
}

TEST_F(NodeSharing, AQuotaIsDividedAmongTheRanksOfItsGroupOnly)
{
  const GroupCap job{ "/job", 8 };
  const GroupCap task{ "/job/task", 2.5 };
  const NodeClaim own = claim(0, 64, { job, task });
  const NodeShare share(own, { own, claim(0, 64, { job }), claim(0, 64) });
  EXPECT_EQ(share.threads({ job }), 4);
  EXPECT_EQ(share.threads({ job, task }), 3);
}

TEST_F(NodeSharing, QuotasAreReadFromBothVersionsOfControlGroups)
{
  const std::string root = text(testing::TempDir(), "halvix-root-", getpid());
  const auto quotasWith = [&](const std::vector<std::pair<std::string, std::string>>& files)
  {
    for (const auto& [name, content] : files)
    {
      std::filesystem::create_directories(std::filesystem::path(root + name).parent_path());
      std::ofstream(root + name) << content;
    }
    std::vector<double> quotas;
    for (const GroupCap& cap : processorCaps(root))
    {
      quotas.push_back(cap.amount);
    }
    std::filesystem::remove_all(root);
    return quotas;
  };
  EXPECT_THAT(quotasWith({ { "/proc/self/cgroup", "0::/pod/box\n" },
                { "/sys/fs/cgroup/pod/box/cpu.max", "max 100000\n" },
                { "/sys/fs/cgroup/pod/cpu.max", "250000 100000\n" } }),
    testing::ElementsAre(2.5));
  EXPECT_THAT(quotasWith({ { "/proc/self/cgroup", "5:cpuset:/a\n4:cpu,cpuacct:/docker/b\n" },
                { "/sys/fs/cgroup/cpu/docker/cpu.cfs_quota_us", "-1\n" },
                { "/sys/fs/cgroup/cpu/docker/cpu.cfs_period_us", "100000\n" },
                { "/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n" },
                { "/sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n" } }),
    testing::ElementsAre(4));
}

TEST_F(NodeSharing, LoopsKeepToTheThreadsThatTheVariablesAllow)
{
  const NodeClaim all = claim(0, 24);
  for (const char* variable : { "VTK_SMP_MAX_THREADS", "OMP_NUM_THREADS" })
  {
    for (const auto& [value, threads] :
      { std::pair("3", 3), { "4,2", 4 }, { "99", 24 }, { "0", 24 }, { "many", 24 } })
    {
      const ScopedVariable limit(variable, value);
      EXPECT_EQ(NodeShare(all, { all }).threads({}), threads) << variable << "=" << value;
    }
    const ScopedVariable limit(variable, "1");
    shareAmong(1);
    EXPECT_EQ(hostThreads(), 1);
    std::vector<std::thread::id> workers(50);
    parallelFor(50, 1,
      [&](Index begin, Index /*end*/)
      {
        workers[begin] = std::this_thread::get_id();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      });
    EXPECT_EQ(std::set(workers.begin(), workers.end()).size(), 1U);
  }
}

TEST_F(NodeSharing, ARankIsRefusedMoreThanItsShareOfMemory)
{
  const Index half = availableHostMemory() / 2;
  shareAmong(4);
  EXPECT_THAT([&] { requireHostMemory(half); }, fails<OutOfHostMemory>("this node's 4 ranks"));
  EXPECT_NO_THROW(requireHostMemory(half / 4));
  shareAmong(1);
  EXPECT_NO_THROW(requireHostMemory(half));
}

TEST_F(NodeSharing, ManySmallAllocationsEndAtTheShareToo)
{
  constexpr Index share = 384 * MiB;
  const NodeClaim own = claimOfThisProcess();
  for (const Index piece : { 32 * KiB, 1 * MiB })
  {
    // A refusal empties the pool, whose idle memory would add to the share.
    EXPECT_THROW(requireHostMemory(Index(1) << 60), OutOfHostMemory);
    limitToShare(NodeShare(own, std::vector(availableHostMemory() / share + 2, own)));
    const auto fill = [&]
    {
      std::vector<std::shared_ptr<void>> held;
      for (Index bytes = 0; bytes < 4 * share; bytes += piece)
      {
        std::memset(held.emplace_back(acquireHostMemory(piece)).get(), 1, piece);
      }
    };
    EXPECT_THAT(fill, fails<OutOfHostMemory>("host memory")) << piece;
    shareAmong(1);
  }
}

} // namespace
} // namespace halvix::test
