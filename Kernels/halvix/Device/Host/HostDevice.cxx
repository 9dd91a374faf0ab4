// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Device.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Device/Partition.h"

#include <cstring>
#include <limits>

namespace halvix
{
namespace
{

class HostPartition final : public Partition
{
public:
  HostPartition(Device& device, int index, RunState& run)
    : Partition(device, index, run)
  {
  }

  void fill(const StagedUpload& upload, double progress) override
  {
    parallelFor(upload.count, lightGrain,
      [&](Index begin, Index end)
      {
        run().progress->advance(
          progress * static_cast<double>(end - begin) / static_cast<double>(upload.count));
        std::vector<void*> to;
        for (const auto& [address, elementBytes] : upload.targets)
        {
          to.push_back(static_cast<std::byte*>(address) + begin * elementBytes);
        }
        upload.write(begin, end, to);
      });
  }

  void copy(Stream /*stream*/, void* to, int /*toGpu*/, const void* from, int /*fromGpu*/,
    Index bytes) override
  {
    parallelFor(bytes, MiB,
      [&](Index begin, Index end)
      {
        std::memcpy(static_cast<std::byte*>(to) + begin,
          static_cast<const std::byte*>(from) + begin, end - begin);
      });
  }

  [[nodiscard]] void* computeStream() const override { return nullptr; }
  Event record(Stream /*stream*/) override { return nullptr; }
  void wait(Stream /*stream*/, const Event& /*event*/) override {}
  void finish(const Event& /*event*/) override {}
  void finish(Stream /*stream*/) override {}
  void drain() noexcept override {}

private:
  std::shared_ptr<void> allocateBytes(Index bytes) override
  {
    return junked(acquireHostMemory(bytes), bytes);
  }

  void fillBytes(void* to, int byte, Index bytes) override
  {
    parallelFor(bytes, MiB,
      [&](Index begin, Index end)
      { std::memset(static_cast<std::byte*>(to) + begin, byte, end - begin); });
  }
};

class HostDevice final : public Device
{
public:
  explicit HostDevice(Index memoryLimit)
    : Device(noGpu, memoryLimit)
  {
  }

  [[nodiscard]] std::string name() const override
  {
    return text(
      hostThreads(), hostThreads() == 1 ? " thread, " : " threads, ", nameOf(chooseVectorIsa()));
  }

  [[nodiscard]] Index budget() const override
  {
    return limit() > 0 ? limit() : std::numeric_limits<Index>::max();
  }

  std::unique_ptr<Partition> makePartition(int index, RunState& run) override
  {
    return makeHostPartition(*this, index, run);
  }
};

} // namespace

std::unique_ptr<Device> makeHostDevice(Index memoryLimit)
{
  return std::make_unique<HostDevice>(memoryLimit);
}

std::unique_ptr<Partition> makeHostPartition(Device& device, int index, RunState& run)
{
  return std::make_unique<HostPartition>(device, index, run);
}

} // namespace halvix
