// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Primitives/ReproducibleSum.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <random>

namespace halvix::test
{
namespace
{

double sumInGroups(const std::vector<double>& terms, std::size_t groups)
{
  std::vector<ReproducibleSum> parts(groups);
  for (std::size_t index = 0; index < terms.size(); ++index)
  {
    parts[index % groups].add(terms[index]);
  }
  ReproducibleSum total;
  for (const ReproducibleSum& part : parts)
  {
    total.merge(part);
  }
  return total.value();
}

TEST(ReproducibleSum, OrderAndGroupingChangeNoBit)
{
  std::mt19937 random(1);
  for (const int spread : { 1, 40, 200, 1000 })
  {
    std::vector<double> terms(5000);
    for (double& term : terms)
    {
      term = std::ldexp(
        std::normal_distribution()(random), std::uniform_int_distribution(-spread, spread)(random));
    }
    const double sum = sumInGroups(terms, 1);
    EXPECT_NEAR(
      sum / static_cast<double>(std::accumulate(terms.begin(), terms.end(), 0.0L)), 1, 1e-14);
    for (const std::size_t groups : { 1, 7, 999 })
    {
      std::shuffle(terms.begin(), terms.end(), random);
      EXPECT_EQ(sumInGroups(terms, groups), sum);
    }
  }
}

TEST(ReproducibleSum, CancellationAndTheEndsOfTheRangeAreExact)
{
  EXPECT_EQ(sumInGroups({}, 1), 0);
  EXPECT_EQ(sumInGroups({ 1e20, 3, -1e20 }, 2), 3);
  EXPECT_EQ(sumInGroups({ DBL_MAX, DBL_MAX, -DBL_MAX }, 1), DBL_MAX);
  EXPECT_EQ(sumInGroups({ DBL_TRUE_MIN, DBL_TRUE_MIN }, 2), 2 * DBL_TRUE_MIN);
}

} // namespace
} // namespace halvix::test
