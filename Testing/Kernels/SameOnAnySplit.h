// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Support/Seeds.h"
#include "ThreadRanks.h"

namespace halvix::test
{

/// `work(execution, rank, ranks)` returns lists of numbers, of which rank 0's are extended by the
/// others'. They must be the same alone and on random ranks and partitions.
template <class Work>
std::vector<std::vector<double>> sameOnAnySplit(Backend backend, Dice& dice, const Work& work)
{
  std::vector<std::vector<double>> alone = work(executionOn(backend, 1), 0, 1);
  const int ranks = dice.among({ 1, 2, 3, 4 });
  const auto parts = fromRanks(ranks, executionOn(backend, 1 + dice.below(4)),
    [&](const Execution& execution, int rank)
    { return std::vector(1, work(execution, rank, ranks)); });
  for (std::size_t list = 0; list < alone.size(); ++list)
  {
    const std::vector<double> all =
      joined(mapped(parts, [&](const auto& part) { return part[list]; }));
    const auto isSame = [](double one, double other)
    { return one == other || (std::isnan(one) && std::isnan(other)); };
    EXPECT_TRUE(std::equal(all.begin(), all.end(), alone[list].begin(), alone[list].end(), isSame))
      << "list " << list << " on " << ranks << " ranks";
  }
  return alone;
}

} // namespace halvix::test
