// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"

#include "halvix/Device/HostPool.h"

namespace halvix::test
{
namespace
{

TEST(HostPool, AReleasedBlockServesASlightlyLargerRequest)
{
  const HostPoolUser user;
  std::shared_ptr<void> first = acquireHostMemory(700 * MiB / 10);
  const std::shared_ptr<void> second = acquireHostMemory(700 * MiB / 10);
  EXPECT_NE(first, second);
  first.reset();
  const Index idle = hostPoolUsage().idleBytes;
  first = acquireHostMemory(750 * MiB / 10);
  EXPECT_LE(hostPoolUsage().idleBytes, idle - 75 * MiB);
}

TEST(HostPool, IdleMemoryShrinksWhenTheLastUserGoes)
{
  {
    const HostPoolUser user;
    const std::vector blocks{ acquireHostMemory(150 * MiB), acquireHostMemory(150 * MiB) };
  }
  EXPECT_LE(hostPoolUsage().idleBytes, 256 * MiB);
}

TEST(HostPool, ALargeOutputIsKeptForTheNextUpdateUntilAUserGoes)
{
  const HostPoolUser staying;
  const Index usualLimit = hostPoolUsage().idleLimit;
  {
    const HostPoolUser going;
    // Its pages are never touched.
    acquireHostMemory(usualLimit + MiB);
    EXPECT_GT(hostPoolUsage().idleBytes, usualLimit);
  }
  EXPECT_LE(hostPoolUsage().idleBytes, usualLimit);
}

TEST(HostPool, WhatCannotFitIsRefusedBeforeItIsAllocated)
{
  HostArray small{ nullptr, ScalarType::Int8, 10 };
  HostArray huge{ nullptr, ScalarType::Float64, Index{ 1 } << 45 };
  const auto allocate = [&] { allocateArrays({ &small, &huge }); };
  EXPECT_THAT(allocate, fails<OutOfHostMemory>("MiB of host memory"));
  EXPECT_EQ(small.memory, nullptr);
}

TEST(HostPool, SmallArraysThatShareABlockDoNotOverlap)
{
  HostArray first{ nullptr, ScalarType::Int8, 65 };
  HostArray empty;
  HostArray second{ nullptr, ScalarType::Float64, 3 };
  allocateArrays({ &first, &empty, &second });
  EXPECT_EQ(empty.memory, nullptr);
  EXPECT_GE(second.as<char>() - first.as<char>(), 65);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(second.as<char>()) % alignof(double), 0);
}

} // namespace
} // namespace halvix::test
