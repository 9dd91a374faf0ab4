#include "Support/Backends.h"
#include "ThreadRanks.h"

#include "halvix/Runtime/Exchange/HaloPlan.h"
#include "halvix/Runtime/Executor.h"

namespace halvix::test
{
namespace
{

class HaloPlans : public OnEachBackend
{
protected:
  static constexpr Local length = 3000;

  /// Element 0 is a piece's own, and goes to all of the next piece's others, round the ring.
  static HaloPlan ringOf(const Pieces& pieces)
  {
    std::vector<Local> others;
    for (Local element = length; element > 0; --element)
    {
      others.push_back(element);
    }
    std::vector<Routes> routes;
    for (int local = 0; local < pieces.size(); ++local)
    {
      const int number = pieces.numberOf(local) + pieces.total();
      routes.push_back({ { { (number + 1) % pieces.total(), std::vector<Local>(length) } },
        { { (number - 1) % pieces.total(), others } } });
    }
    return { pieces, routes };
  }

  template <class T>
  static void passRound(HaloPlan& plan, int round)
  {
    const Pieces& pieces = plan.pieces();
    Spread<T> values;
    for (int local = 0; local < pieces.size(); ++local)
    {
      values.push_back(
        pieces[local].copyOf(std::vector<T>(length + 1, round + pieces.numberOf(local))));
    }
    plan.exchange(values);
    for (int local = 0; local < pieces.size(); ++local)
    {
      const int number = pieces.numberOf(local);
      std::vector<T> expected(length + 1, round + (number + pieces.total() - 1) % pieces.total());
      expected[0] = round + number;
      EXPECT_EQ(pieces[local].read(values[local]), expected);
    }
  }
};

TEST_P(HaloPlans, ElementsOfAnySizeArriveAcrossPiecesAndRanks)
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
            HaloPlan plan = ringOf(Pieces::acrossRanks(team, counts[rank]));
            passRound<std::uint8_t>(plan, 10);
            passRound<double>(plan, 20);
            passRound<double>(plan, 30);
            passRound<float>(plan, 40);
          });
      });
  }
}

HALVIX_ON_EACH_BACKEND(HaloPlans);

} // namespace
} // namespace halvix::test
