// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Primitives/NoData.h"

#include <gtest/gtest.h>

#include <numeric>

namespace halvix::test
{

TEST(RangeOfData, LeavesOutWhatIsNoDataInAnyStretch)
{
  std::vector<float> values(200000);
  std::iota(values.begin(), values.end(), 0.0F);
  const ArrayView view{ values.data(), ScalarType::Float32, static_cast<Index>(values.size()) };
  EXPECT_EQ(rangeOfData(view, {}, Marker(NAN)), (std::array{ 0.0, 199999.0 }));
  EXPECT_EQ(rangeOfData(view, {}, Marker(199999)), (std::array{ 0.0, 199998.0 }));
  values[0] = NAN;
  values[70000] = -99999;
  values[110000] = INFINITY;
  values[110001] = 3e5F;
  EXPECT_EQ(rangeOfData(view, {}, Marker(NAN)), (std::array{ -99999.0, 3e5 }));
  EXPECT_EQ(rangeOfData(view, {}, Marker(-99999)), (std::array{ 1.0, 3e5 }));
  EXPECT_EQ(likelyMarkerIn(view, {}), -99999);
}

} // namespace halvix::test
