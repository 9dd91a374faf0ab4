// SPDX-License-Identifier: BSD-3-Clause
#include "Check/Comparison.h"

#include <gtest/gtest.h>

#include <cmath>

namespace halvix::check
{
namespace
{

template <class T>
std::vector<HostArray> one(std::vector<T> values)
{
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  return { { { owner, owner->data() }, scalarTypeOf<T>(), static_cast<Index>(owner->size()) } };
}

TEST(Check, MeasuresDifferencesAgainstTheLargestValue)
{
  EXPECT_EQ(differenceOf(one<float>({ 1, -8 }), one<float>({ 1, -8 })), 0);
  EXPECT_EQ(differenceOf(one<float>({ 3, -8 }), one<float>({ 1, -8 })), 0.25);
}

TEST(Check, AcceptsNoOtherKindOfDifference)
{
  EXPECT_EQ(differenceOf(one<int>({ 1'000'001 }), one<int>({ 1'000'000 })), INFINITY);
  EXPECT_EQ(differenceOf(one<float>({ NAN, 1 }), one<float>({ 1, 1 })), INFINITY);
  EXPECT_EQ(differenceOf(one<float>({ 1 }), one<float>({ 1, 1 })), INFINITY);
  EXPECT_EQ(differenceOf(one<float>({ 1 }), one<double>({ 1 })), INFINITY);
  EXPECT_EQ(differenceOf(one<float>({}), one<float>({})), INFINITY);
}

} // namespace
} // namespace halvix::check
