// SPDX-License-Identifier: BSD-3-Clause
#include "Volumes.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"

#include <atomic>

namespace halvix::test
{
namespace
{

class ContourAtScale : public OnEachBackend
{
protected:
  void SetUp() override
  {
    if (!isSet("HALVIX_TEST_LARGE"))
    {
      GTEST_SKIP() << "Set HALVIX_TEST_LARGE=1 on a machine with 64 GiB of memory.";
    }
    OnEachBackend::SetUp();
  }

  template <class ValueAt>
  Grid cube(Index size, const ValueAt& valueAt)
  {
    memory_ = acquireHostMemory(size * size * size);
    auto* const values = static_cast<std::uint8_t*>(memory_.get());
    parallelFor(size * size, 64,
      [&](Index begin, Index end)
      {
        for (Index row = begin; row < end; ++row)
        {
          for (Index i = 0, j = row % size, k = row / size; i < size; ++i)
          {
            values[row * size + i] = valueAt(i, j, k);
          }
        }
      });
    Grid grid;
    grid.extent.size = { size, size, size };
    grid.values = ArrayView::of(values, size * size * size);
    return grid;
  }

private:
  std::shared_ptr<void> memory_;
};

/// How many of the triangles have a side longer than a cell's diagonal.
template <class Id>
Index countStretched(const Surface& surface)
{
  std::atomic<Index> stretched{ 0 };
  parallelFor(surface.cellCount(), lightGrain,
    [&, ids = surface.connectivity.as<Id>(), xyz = surface.points.as<float>()](
      Index begin, Index end)
    {
      for (Index corner = 3 * begin; corner < 3 * end; ++corner)
      {
        const float* from = xyz + 3 * Index{ ids[corner] };
        const float* to = xyz + 3 * Index{ ids[corner - corner % 3] };
        if (std::abs(from[0] - to[0]) > 1 || std::abs(from[1] - to[1]) > 1 ||
          std::abs(from[2] - to[2]) > 1)
        {
          ++stretched;
        }
      }
    });
  return stretched;
}

TEST_P(ContourAtScale, ABallInMoreThan2To32SamplesIsRightWholeAndStreamed)
{
  constexpr Index size = 1700;
  constexpr Index centre = 850;
  constexpr Index radius = 845;
  const auto square = [](Index index) { return (index - centre) * (index - centre); };
  const Grid grid = cube(size,
    [&](Index i, Index j, Index k)
    { return square(i) + square(j) + square(k) <= radius * radius ? 200 : 0; });
  ContourParameters parameters;
  parameters.isovalues = { 100 };
  const Surface whole = contourOf(execution(), grid, parameters);

  // Each line of samples that meets the ball crosses its surface twice.
  Index lines = 0;
  for (Index row = 0; row < size * size; ++row)
  {
    lines += square(row % size) + square(row / size) <= radius * radius ? 1 : 0;
  }
  ASSERT_EQ(whole.vertexCount(), 6 * lines);
  EXPECT_EQ(whole.vertexCount() - whole.cellCount() / 2, 2) << "A sphere's Euler characteristic";
  EXPECT_EQ(countStretched<std::int32_t>(whole), 0);
  for (Index vertex = 0; vertex < whole.vertexCount(); ++vertex)
  {
    const float* point = whole.points.as<float>() + 3 * vertex;
    ASSERT_NEAR(std::hypot(point[0] - centre, point[1] - centre, point[2] - centre), radius, 0.51);
  }

  Execution limited = execution();
  limited.memoryLimit = 600 * MiB;
  EXPECT_TRUE(sameBits(contourOf(limited, grid, parameters), whole));
}

TEST_P(ContourAtScale, MoreThan2To31IndicesAreWide)
{
  constexpr Index size = 570;
  const Grid grid = cube(size, [](Index i, Index j, Index k) { return (i + j + k) % 2; });
  ContourParameters parameters;
  parameters.isovalues = { 0.5 };
  parameters.normals = false;
  const Surface surface = contourOf(execution(), grid, parameters);
  ASSERT_EQ(surface.vertexCount(), 3 * size * size * (size - 1));
  ASSERT_EQ(surface.cellCount(), 4 * (size - 1) * (size - 1) * (size - 1));
  ASSERT_GT(surface.connectivity.size, Index{ 1 } << 31);
  ASSERT_EQ(surface.connectivity.type, ScalarType::Int64);
  EXPECT_EQ(surface.offsets.as<Index>()[surface.cellCount()], surface.connectivity.size);
  EXPECT_EQ(countStretched<Index>(surface), 0);
  EXPECT_GT(surface.connectivity.as<Index>()[surface.connectivity.size - 1],
    surface.vertexCount() - 5 * size * size);
}

HALVIX_ON_EACH_BACKEND(ContourAtScale);

} // namespace
} // namespace halvix::test
