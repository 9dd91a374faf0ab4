// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/HostPool.h"

#include "halvix/Core/Errors.h"
#include "halvix/Core/FaultInjection.h"
#include "halvix/Device/Cuda/Backend.h"
#include "halvix/Device/Host/NodeShare.h"
#include "halvix/Device/Parallel.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <list>
#include <mutex>
#include <utility>

namespace halvix
{
namespace
{

constexpr Index cacheLine = 64;
constexpr Index smallestPooledBytes = 64 * KiB;
constexpr Index hugePage = 2 * MiB;
constexpr Index smallArrayBytes = 1 * MiB;
constexpr Index idleLimitWithoutUsers = 256 * MiB;
constexpr std::size_t mostIdleAllocations = 256;

// Smaller requests skip the check of available memory, which would take too long for their size.
constexpr Index checkedFrom = 256 * MiB;
constexpr Index checkedEvery = 64 * MiB;

[[noreturn]] void refuse(Index bytes, Index available)
{
  const int ranks = hostMemorySharers();
  throw OutOfHostMemory(
    text("This needs ", mebibytes(bytes), " of host memory, and ", mebibytes(available),
      " are available", ranks > 1 ? text(" to each of this node's ", ranks, " ranks") : "",
      ". Free some, ask for less, or use more nodes."));
}

class Block
{
public:
  explicit Block(Index bytes)
  {
    const Index alignment = bytes >= hugePage ? hugePage : smallestPooledBytes;
    capacity_ = roundUp(bytes, alignment);
    data_ = static_cast<std::byte*>(std::aligned_alloc(alignment, capacity_));
    if (!data_)
    {
      refuse(capacity_, availableHostMemory());
    }
    if (alignment == hugePage)
    {
      madvise(data_, capacity_, MADV_HUGEPAGE);
    }
    faults.pooledBytes += capacity_;
  }

  ~Block()
  {
    if (locked_)
    {
      cuda::unlockPages(data_);
      faults.lockedBytes -= capacity_;
    }
    std::free(data_);
    faults.pooledBytes -= capacity_;
  }

  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] Index capacity() const { return capacity_; }
  [[nodiscard]] bool locked() const { return locked_; }

  void lock()
  {
    if (locked_)
    {
      return;
    }
    // The driver would fault the pages in one by one, on one thread.
    constexpr Index page = 4 * KiB;
    parallelFor(capacity_, hugePage,
      [&](Index begin, Index end)
      {
        for (Index offset = begin; offset < end; offset += page)
        {
          data_[offset] = {};
        }
      });
    // If locking fails, copies to this memory still work, only more slowly.
    locked_ = cuda::lockPages(data_, capacity_);
    faults.lockedBytes += locked_ ? capacity_ : 0;
  }

private:
  std::byte* data_ = nullptr;
  Index capacity_ = 0;
  bool locked_ = false;
};

/// A Block is spliced between lists, so that returning it to the pool allocates nothing.
using BlockList = std::list<Block>;

class Pool
{
public:
  /// Never destroyed: outputs may be released after static destructors have run.
  static Pool& instance()
  {
    static auto* const pool = new Pool();
    return *pool;
  }

  /// Removes and returns the idle allocation that fits best. The list is empty if none fits.
  BlockList take(Index bytes, Pages pages)
  {
    const auto misfit = [&](const Block& block)
    { return std::pair(block.locked() != (pages == Pages::Locked), block.capacity()); };
    const std::lock_guard lock(mutex_);
    auto best = idle_.end();
    for (auto block = idle_.begin(); block != idle_.end(); ++block)
    {
      const bool fits =
        block->capacity() >= bytes && block->capacity() <= 3 * bytes + smallestPooledBytes;
      if (fits && (best == idle_.end() || misfit(*block) < misfit(*best)))
      {
        best = block;
      }
    }
    BlockList taken;
    if (best != idle_.end())
    {
      idleBytes_ -= best->capacity();
      taken.splice(taken.end(), idle_, best);
    }
    return taken;
  }

  void noteAcquired(Index bytes)
  {
    const std::lock_guard lock(mutex_);
    peakInUse_ = std::max(peakInUse_.load(), inUse_ += bytes);
  }

  void release(BlockList& block)
  {
    {
      const std::lock_guard lock(mutex_);
      inUse_ -= block.front().capacity();
      idleBytes_ += block.front().capacity();
      idle_.splice(idle_.end(), block);
    }
    shrinkTo(idleLimit());
  }

  /// Frees the allocations that have been idle longest.
  void shrinkTo(Index limit)
  {
    BlockList freedOutsideTheLock;
    const std::lock_guard lock(mutex_);
    while (idleBytes_ > limit || idle_.size() > mostIdleAllocations)
    {
      idleBytes_ -= idle_.front().capacity();
      freedOutsideTheLock.splice(freedOutsideTheLock.end(), idle_, idle_.begin());
    }
  }

  void addUsers(int change)
  {
    users_ += change;
    if (change < 0)
    {
      peakInUse_ = inUse_.load();
    }
    shrinkTo(idleLimit());
  }

  HostPoolUsage usage()
  {
    const std::lock_guard lock(mutex_);
    return { idleBytes_, idleLimit(), inUse_ };
  }

private:
  [[nodiscard]] Index idleLimit() const
  {
    const Index perRank = total_ / hostMemorySharers();
    // An update frees its previous output just before it allocates as much again.
    return users_ > 0 ? std::clamp(peakInUse_ - inUse_, perRank / 8, perRank / 2)
                      : std::min(perRank / 8, idleLimitWithoutUsers);
  }

  const Index total_ = totalHostMemory();
  std::atomic<Index> inUse_{ 0 };
  /// The peak since a HostPoolUser was last destroyed.
  std::atomic<Index> peakInUse_{ 0 };
  std::atomic<int> users_{ 0 };
  std::mutex mutex_;
  BlockList idle_;
  Index idleBytes_ = 0;
};

/// Owns an allocation while it is in use, and then returns it to the pool.
struct Loan
{
  BlockList block;

  Loan() = default;
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  ~Loan()
  {
    if (!block.empty())
    {
      Pool::instance().release(block);
    }
  }
};

void requireAvailable(Index bytes)
{
  if (bytes <= availableHostMemory())
  {
    return;
  }
  Pool::instance().shrinkTo(0);
  const Index available = availableHostMemory();
  if (bytes > available)
  {
    refuse(bytes, available);
  }
}

/// Small allocations add up, and the system would kill the process before it refused one of them.
void requireRoomForNew(Index bytes)
{
  static std::atomic<Index> unchecked = 0;
  if ((unchecked += bytes) >= checkedEvery)
  {
    unchecked = 0;
    requireAvailable(std::max(bytes, 2 * checkedEvery));
  }
}

} // namespace

void requireHostMemory(Index bytes)
{
  if (bytes >= checkedFrom)
  {
    requireAvailable(bytes);
  }
}

std::shared_ptr<void> acquireHostMemory(Index bytes, Pages pages)
{
  faults.countHostOperation();
  if (bytes < smallestPooledBytes && pages == Pages::Ordinary)
  {
    requireRoomForNew(bytes);
    static constexpr auto alignment = static_cast<std::align_val_t>(cacheLine);
    return { ::operator new(bytes, alignment),
      [](void* memory) { ::operator delete(memory, alignment); } };
  }
  const auto loan = std::make_shared<Loan>();
  loan->block = Pool::instance().take(bytes, pages);
  if (loan->block.empty())
  {
    requireRoomForNew(bytes);
    // Headroom lets the next, slightly larger result reuse the allocation.
    loan->block.emplace_back(bytes + std::min(bytes / 4, 128 * MiB) + 1);
  }
  Pool::instance().noteAcquired(loan->block.front().capacity());
  if (pages == Pages::Locked)
  {
    loan->block.front().lock();
  }
  return { loan, loan->block.front().data() };
}

void requirePooledMemory(Index bytes)
{
  requireHostMemory(bytes - hostPoolUsage().idleBytes);
}

void requirePooledMemory(const std::vector<HostArray*>& arrays)
{
  Index bytes = 0;
  for (const HostArray* array : arrays)
  {
    bytes += array->bytes();
  }
  requirePooledMemory(bytes);
}

void allocateTogether(std::vector<HostArray>& arrays, Pages pages)
{
  Index bytes = 0;
  for (const HostArray& array : arrays)
  {
    bytes += roundUp(array.bytes(), cacheLine);
  }
  const std::shared_ptr<void> memory = bytes > 0 ? acquireHostMemory(bytes, pages) : nullptr;
  auto* next = static_cast<std::byte*>(memory.get());
  for (HostArray& array : arrays)
  {
    if (array.size > 0)
    {
      array.memory = { memory, std::exchange(next, next + roundUp(array.bytes(), cacheLine)) };
    }
  }
}

void allocateArrays(const std::vector<HostArray*>& arrays, Pages pages)
{
  // Check the sum: untouched pages do not count as used, so each array alone could pass.
  requirePooledMemory(arrays);

  const auto isSmall = [](const HostArray* array) { return array->bytes() < smallArrayBytes; };
  std::vector<HostArray> small;
  for (const HostArray* array : arrays)
  {
    if (isSmall(array))
    {
      small.push_back(*array);
    }
  }
  allocateTogether(small, pages);
  auto next = small.begin();
  for (HostArray* array : arrays)
  {
    array->memory = isSmall(array) ? (next++)->memory : acquireHostMemory(array->bytes(), pages);
  }
}

HostPoolUser::HostPoolUser()
{
  Pool::instance().addUsers(1);
}

HostPoolUser::~HostPoolUser()
{
  Pool::instance().addUsers(-1);
}

HostPoolUsage hostPoolUsage()
{
  return Pool::instance().usage();
}

} // namespace halvix
