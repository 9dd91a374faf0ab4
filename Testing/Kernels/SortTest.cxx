// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"

#include "halvix/Primitives/RadixSort.h"
#include "halvix/Runtime/Executor.h"

#include <numeric>
#include <random>

namespace halvix::test
{
namespace
{

using SortPairs = OnEachBackend;

TEST_P(SortPairs, MatchesAStableSortOnTheChosenBits)
{
  for (const auto& [count, keyBits] :
    { std::pair(0, 8), { 1, 8 }, { 1000, 3 }, { 600'000, 23 }, { 70'000, 32 } })
  {
    std::vector<Slot> keys(count);
    std::generate(keys.begin(), keys.end(), std::mt19937(count));
    std::vector<Slot> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::vector<Slot> sorted;
    Executor().run(execution(), {},
      [&, bits = keyBits](Team& team)
      {
        Buffer<Slot> keysThere = team[0].copyOf(keys);
        Buffer<Slot> values = team[0].copyOf(order);
        sortPairs(team[0], keysThere, values, bits);
        sorted = team[0].read(values);
      });
    std::stable_sort(order.begin(), order.end(),
      [&, unused = 32 - keyBits](Slot left, Slot right)
      { return keys[left] << unused < keys[right] << unused; });
    EXPECT_EQ(sorted, order);
  }
}

HALVIX_ON_EACH_BACKEND(SortPairs);

} // namespace
} // namespace halvix::test
