// SPDX-License-Identifier: BSD-3-Clause
#include "Volumes.h"

#include "halvix/Device/Cache.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Runtime/Executor.h"
#include "halvix/Smoothing/PointSmoother.h"

namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::IsEmpty;

/// The cache never reads a copy, so host memory can stand for a GPU's.
Array floatsOn(int gpu, Index count)
{
  return { acquireHostMemory(count * bytesOf<float>), ScalarType::Float32, count, { gpu } };
}

std::vector<const void*> copiesOf(std::uint64_t scope, const ArrayView& values)
{
  std::vector<const void*> addresses;
  for (const cache::Entry& part : cache::find(scope, values))
  {
    addresses.push_back(part.copy.memory.get());
  }
  return addresses;
}

TEST(Cache, FindsAnOutputInItsPartsWhileItsHostArrayLives)
{
  const Handover handover;
  Array host = floatsOn(noGpu, 100);
  const Array first = floatsOn(7, 50);
  const Array second = floatsOn(7, 50);
  const ArrayView middle = ArrayView::of(host.as<float>() + 40, 20);
  cache::addOutput(handover.scope, host.slice(0, 50), first);
  EXPECT_THAT(copiesOf(handover.scope, middle), IsEmpty());
  cache::addOutput(handover.scope, host.slice(50, 50), second);
  EXPECT_THAT(
    copiesOf(handover.scope, middle), ElementsAre(first.as<float>() + 40, second.as<float>()));
  EXPECT_THAT(copiesOf(1, middle), IsEmpty());
  EXPECT_THAT(copiesOf(handover.scope, ArrayView::of(host.as<int>(), 20)), IsEmpty());
  EXPECT_THAT(copiesOf(handover.scope, ArrayView::of(host.as<float>(), 20, 2)), IsEmpty());
  EXPECT_EQ(cache::evictableBytes(7), 400);

  cache::rename(handover, 1);
  EXPECT_THAT(copiesOf(1, middle), testing::SizeIs(2));
  host = {};
  EXPECT_THAT(copiesOf(1, middle), IsEmpty());
  cache::evict();
  EXPECT_EQ(first.memory.use_count(), 1);
  EXPECT_FALSE(cache::holdsAnything(1));
}

TEST(Cache, FindsAnUploadOfTheSameComponentAndVersionWhileAnyoneHoldsIt)
{
  const std::vector<float> vectors(300);
  const auto component = [&](int number, std::uint64_t version) {
    return ArrayView{ vectors.data() + number, ScalarType::Float32, 100, 3, {}, version };
  };
  Array x = floatsOn(7, 100);
  const Array y = floatsOn(7, 100);
  const Event ready = std::make_shared<int>();
  cache::addUpload(2, { component(0, 5), x, ready });
  cache::addUpload(2, { component(1, 5), y, ready });
  // Shorter copies of the same array hide nothing.
  const Array part = floatsOn(7, 5);
  cache::addUpload(2, { component(0, 5).slice(0, 5), part, ready });
  cache::addUpload(2, { component(0, 5).slice(4, 5), part, ready });
  EXPECT_FALSE(cache::evict(2));
  EXPECT_THAT(copiesOf(2, component(0, 5).slice(10, 90)), ElementsAre(x.as<float>() + 10));
  EXPECT_THAT(copiesOf(2, component(2, 5).slice(0, 10)), IsEmpty());
  EXPECT_THAT(copiesOf(2, component(0, 6)), IsEmpty());
  x = {};
  EXPECT_THAT(copiesOf(2, component(0, 5)), IsEmpty());
  EXPECT_THAT(copiesOf(2, component(1, 5)), ElementsAre(y.as<float>()));
  cache::forget(2);
  EXPECT_THAT(copiesOf(2, component(1, 5)), IsEmpty());
}

class CacheOnGpu : public OnGpu
{
protected:
  const Shape shape{ 120, 110, 100 };
  const std::vector<float> values = waves(shape);
  Grid grid = gridOf(values, shape);
  Execution chosen = executionOn(Backend::Cuda);

  /// The bytes that cross PCIe for a contour with no surface.
  Index transfersOf(Contour& contour) const
  {
    const Index before = faults.transferredBytes;
    contour.run(chosen, { grid }, { { 99 } });
    return faults.transferredBytes - before;
  }
};

TEST_F(CacheOnGpu, TwoContoursShareAnUploadThatOutlivesTheFirst)
{
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  const Surface expected = contourOf(chosen, grid, withAllArrays({ 0.5 }));
  chosen.inputVersion = 1;
  for (const auto& [making, taking] : { std::pair(1, 1), { 3, 3 }, { 2, 5 }, { 4, 1 } })
  {
    Contour first;
    Contour second;
    grid.values.version = 9;
    chosen.partitions = making;
    EXPECT_GT(transfersOf(first), grid.values.packedBytes());
    chosen.partitions = taking;
    EXPECT_LT(transfersOf(second), grid.values.packedBytes() / 10);
    first.release();
    EXPECT_TRUE(
      sameBits(second.run(chosen, { grid }, withAllArrays({ 0.5 })).surfaces[0], expected));

    Contour third;
    grid.values.version = 10;
    EXPECT_GT(transfersOf(third), grid.values.packedBytes());
  }
}

TEST_F(CacheOnGpu, AnOutputIsHandedOverUntilMemoryIsNeeded)
{
  chosen.handsOver = true;
  Contour contour;
  const ContourResult made = contour.run(chosen, { grid }, { { 0.5 } });
  Execution next = executionOn(Backend::Cuda);
  next.handover = made.report.handover;
  const auto takesOver = [&]
  { return PointSmoother().run(next, { { made.surfaces[0].points } }, { 1 }).report.tookOver; };
  EXPECT_TRUE(takesOver());

  next.memoryLimit = MiB;
  EXPECT_THROW(
    Executor().run(next, {}, [](Team& team) { team[0].allocate<int>(MiB); }), OutOfDeviceMemory);
  next.memoryLimit = 0;
  EXPECT_FALSE(takesOver());
}

} // namespace
} // namespace halvix::test
