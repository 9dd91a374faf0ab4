// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"
#include "ThreadRanks.h"

#include "halvix/Comm/HaloPlan.h"
#include "halvix/Comm/Replay.h"
#include "halvix/Runtime/Executor.h"

namespace halvix::test
{
namespace
{

class HaloPlans : public OnEachBackend
{
protected:
  static constexpr Local length = 3000;

  /// Element 0 is a subdomain's own, and goes to all of the next subdomain's others, round the
  /// ring.
  static HaloPlan ringOf(const Subdomains& subdomains)
  {
    std::vector<Local> others;
    for (Local element = length; element > 0; --element)
    {
      others.push_back(element);
    }
    std::vector<Routes> routes;
    for (int local = 0; local < subdomains.size(); ++local)
    {
      const int number = subdomains.numberOf(local) + subdomains.total();
      routes.push_back({ { { (number + 1) % subdomains.total(), std::vector<Local>(length) } },
        { { (number - 1) % subdomains.total(), others } } });
    }
    return { subdomains, routes };
  }

  template <class T>
  static void passRound(HaloPlan& plan, int round)
  {
    const Subdomains& subdomains = plan.subdomains();
    PerSubdomain<T> values;
    for (int local = 0; local < subdomains.size(); ++local)
    {
      values.push_back(
        subdomains[local].copyOf(std::vector<T>(length + 1, round + subdomains.numberOf(local))));
    }
    plan.exchange(values);
    for (int local = 0; local < subdomains.size(); ++local)
    {
      const int number = subdomains.numberOf(local);
      std::vector<T> expected(
        length + 1, round + (number + subdomains.total() - 1) % subdomains.total());
      expected[0] = round + number;
      EXPECT_EQ(subdomains[local].read(values[local]), expected);
    }
  }
};

TEST_P(HaloPlans, ElementsOfAnySizeArriveAcrossSubdomainsAndRanks)
{
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  for (const std::vector<int>& counts : { std::vector{ 1 }, { 5 }, { 2, 0, 3 }, { 1, 1 } })
  {
    onRanks(static_cast<int>(counts.size()), execution(2),
      [&](const Execution& chosen, int rank)
      {
        Executor().run(chosen, { {}, 2 },
          [&](Team& team)
          {
            HaloPlan plan = ringOf(Subdomains::acrossRanks(team, counts[rank]));
            passRound<std::uint8_t>(plan, 10);
            passRound<double>(plan, 20);
            passRound<double>(plan, 30);
            passRound<float>(plan, 40);
          });
      });
  }
}

TEST_P(HaloPlans, AReplayMovesValuesRoundTheRingOnceForEachRepetition)
{
  for (const char* const stress : { "0", "1" })
  {
    const ScopedVariable variable("HALVIX_TEST_STRESS", stress);
    Executor().run(execution(3), { {}, 3 },
      [&](Team& team)
      {
        const Subdomains subdomains = Subdomains::alone(team, 5);
        HaloPlan onward = ringOf(subdomains);
        std::vector<Routes> own;
        PerSubdomain<int> values;
        for (int local = 0; local < 5; ++local)
        {
          own.push_back({ { { local, { length } } }, { { local, { 0 } } } });
          values.push_back(subdomains[local].copyOf(std::vector<int>(length + 1, local)));
        }
        HaloPlan inward(subdomains, own);
        int calls = 0;
        Replay replay(subdomains,
          [&]
          {
            ++calls;
            onward.exchange(values);
            inward.exchange(values);
          });
        replay(3);
        replay(4);
        for (int local = 0; local < 5; ++local)
        {
          EXPECT_EQ(
            subdomains[local].read(values[local]), std::vector<int>(length + 1, (local + 3) % 5));
        }
        EXPECT_EQ(calls, onGpu() ? 1 : 7);
      });
  }
}

HALVIX_ON_EACH_BACKEND(HaloPlans);

} // namespace
} // namespace halvix::test
