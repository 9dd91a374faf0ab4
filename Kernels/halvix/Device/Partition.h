// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Arrays.h"
#include "halvix/Core/FaultInjection.h"
#include "halvix/Core/Progress.h"
#include "halvix/Device/CopySegment.h"
#include "halvix/Device/Device.h"
#include "halvix/Device/Host/VectorIsa.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace halvix
{

namespace cache
{
struct Entry;
}

/// The state that the partitions of a Team share. It is reset for each run.
struct RunState
{
  /// The number of runs that the Team has begun.
  Index number = 0;

  Progress* progress = nullptr;
  VectorIsa isa = VectorIsa::Baseline;
  FaultInjection::OfRun faults;

  /// Where the run looks for its input in the cache, and whether it takes and offers uploads there.
  std::uint64_t cacheScope = 0;
  bool sharesUploads = false;
  std::atomic<bool> tookOver{ false };

  /// The scope of the outputs that it has left in the cache, and whether downloads now go there.
  std::shared_ptr<Handover> handover;
  bool cachesDownloads = false;
};

/// Memory that belongs to one partition, and must not outlive it. Only that partition can turn it
/// into a pointer, so no kernel can be handed another partition's memory.
template <class T>
class Buffer
{
public:
  Buffer() = default;
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() = default;

  [[nodiscard]] Index size() const { return memory_ ? size_ : 0; }
  explicit operator bool() const { return memory_ != nullptr; }

  /// The same memory, as elements of another type.
  template <class Other>
  [[nodiscard]] Buffer<Other> as() &&
  {
    return { owner_, std::move(memory_), size_ * bytesOf<T> / bytesOf<Other> };
  }

private:
  friend class Partition;

  template <class Other>
  friend class Buffer;

  Buffer(const Partition* owner, std::shared_ptr<void> memory, Index size)
    : owner_(owner)
    , memory_(std::move(memory))
    , size_(size)
  {
  }

  const Partition* owner_ = nullptr;
  std::shared_ptr<void> memory_;
  Index size_ = 0;
};

/// The caller's values where a partition's kernels can read them: in place, or as a copy. On a GPU
/// they are packed, and aligned to 16 bytes.
struct Mirror
{
  Buffer<const std::byte> bytes;
  ScalarType type = ScalarType::Float32;
  Index stride = 1;

  /// Whether it points into the caller's memory, which is valid for one run only.
  bool isBorrowed = false;
};

/// An upload to arrays of `count` elements each, whose contents a host callback generates.
struct StagedUpload
{
  struct Target
  {
    void* address;
    Index elementBytes;
  };

  std::vector<Target> targets;
  Index count = 0;

  /// Writes the elements [begin, end) of target i to `to[i]`. It is called on several threads.
  /// `begin` is a multiple of `alignment`, unless an element takes kilobytes.
  std::function<void(Index begin, Index end, const std::vector<void*>& to)> write;

  static constexpr Index alignment = 256;
};

/// A partition's streams. Kernels, allocations and frees are ordered on Compute.
enum class Stream
{
  Compute,
  Upload,
  Download
};

/// A point in a stream's work. Any partition can wait for it.
using Event = std::shared_ptr<void>;

/// One device's part of the work, with its own streams and buffers. A device may have several.
/// Operations are asynchronous on a GPU, and synchronous on the host.
class Partition
{
public:
  virtual ~Partition() = default;
  Partition(const Partition&) = delete;
  Partition& operator=(const Partition&) = delete;

  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] bool onHost() const { return device_.isHost(); }
  [[nodiscard]] RunState& run() const { return run_; }
  [[nodiscard]] int gpu() const { return device_.gpu(); }

  /// Whether its kernels can address memory on `other`, which may be noGpu. Under stress, every
  /// second partition acts as if it were on another GPU.
  [[nodiscard]] bool canAddress(int other) const
  {
    return other == gpu() && (onHost() || !run_.faults.stress() || index_ % 2 == 0);
  }

  /// Uninitialised memory from the device's pool.
  template <class T>
  Buffer<T> allocate(Index count)
  {
    return { this, allocateCharged(count * bytesOf<T>), count };
  }

  template <class T>
  Buffer<T> allocateZeros(Index count)
  {
    Buffer<T> buffer = allocate<T>(count);
    setBytes(buffer, 0);
    return buffer;
  }

  template <class T>
  void setBytes(const Buffer<T>& buffer, int byte)
  {
    if (buffer)
    {
      fillBytes(address(buffer), byte, buffer.size() * bytesOf<T>);
    }
  }

  /// The pointer to give to a kernel. Throws InternalError for another partition's buffer.
  template <class T>
  [[nodiscard]] T* address(const Buffer<T>& buffer) const
  {
    if (buffer && buffer.owner_ != this)
    {
      rejectBufferOf(*buffer.owner_);
    }
    return static_cast<T*>(buffer.memory_.get());
  }

  /// Hands a buffer's memory to a DownloadQueue.
  template <class T>
  [[nodiscard]] std::shared_ptr<void> share(const Buffer<T>& buffer) const
  {
    return { buffer.memory_, address(buffer) };
  }

  /// Makes the arrays readable by later kernels. The run's progress advances by `progress`.
  HALVIX_EXPORT std::vector<Mirror> mirror(
    const std::vector<ArrayView>& arrays, double progress = 0);

  /// For values of the caller's that the output shares with the input: leaves their packed copy in
  /// the cache with the rest of the output. Nothing may write to the copy again.
  void passOn(const ArrayView& values, const std::shared_ptr<void>& copy, ScalarType type) const;

  /// The bytes of `values` that mirror() would find on this GPU, and so need no room for.
  [[nodiscard]] Index bytesInPlace(const ArrayView& values) const;

  /// Fills `to` with the segments, which are in ascending order, and with zeros between them.
  /// Segments that lie on a GPU, or have a copy in the cache, do not pass through the host.
  HALVIX_EXPORT void upload(
    void* to, Index bytes, const std::vector<CopySegment>& segments, double progress);

  /// Performs an upload, whose values later kernels see. On a GPU the callback writes straight into
  /// page-locked buffers, so converting and reordering need no extra pass or device memory.
  virtual void fill(const StagedUpload& upload, double progress) = 0;

  /// A buffer of `valueOf(index)`, which several threads may call.
  template <class ValueOf, class T = std::decay_t<std::invoke_result_t<ValueOf, Index>>>
  Buffer<T> tabulate(Index count, const ValueOf& valueOf)
  {
    Buffer<T> buffer = allocate<T>(count);
    if (buffer)
    {
      fill({ { { address(buffer), bytesOf<T> } }, count,
             [&](Index begin, Index end, const std::vector<void*>& to)
             {
               for (Index index = begin; index < end; ++index)
               {
                 static_cast<T*>(to[0])[index - begin] = valueOf(index);
               }
             } },
        0);
    }
    return buffer;
  }

  template <class T>
  Buffer<T> copyOf(const std::vector<T>& values)
  {
    return tabulate(static_cast<Index>(values.size()), [&](Index index) { return values[index]; });
  }

  /// Copies a buffer to the start of another, after the kernels so far.
  template <class T>
  void copyInto(const Buffer<T>& to, const Buffer<T>& from)
  {
    if (from)
    {
      copy(Stream::Compute, address(to), gpu(), address(from), gpu(), from.size() * bytesOf<T>);
    }
  }

  /// Null for an empty array.
  template <class T>
  [[nodiscard]] const T* address(const Mirror& mirror) const
  {
    return static_cast<const T*>(static_cast<const void*>(address(mirror.bytes)));
  }

  /// Waits for the kernels so far, and returns what they wrote.
  template <class T>
  std::vector<T> read(const Buffer<T>& buffer)
  {
    std::vector<T> values(buffer.size());
    readInto(values.data(), buffer);
    return values;
  }

  template <class T>
  void readInto(T* values, const Buffer<T>& buffer)
  {
    if (buffer)
    {
      copyToHost(Stream::Compute, values, address(buffer), buffer.size() * bytesOf<T>);
      finish(Stream::Compute);
    }
  }

  /// Like read(), for the last value only, such as the total at the end of a scan.
  template <class T>
  T readLast(const Buffer<T>& buffer)
  {
    T value{};
    copyToHost(Stream::Compute, &value, address(buffer) + buffer.size() - 1, bytesOf<T>);
    finish(Stream::Compute);
    return value;
  }

  void copyToHost(Stream stream, void* to, const void* from, Index bytes)
  {
    copy(stream, to, noGpu, from, gpu(), bytes);
  }

  void copyFromHost(Stream stream, void* to, const void* from, Index bytes)
  {
    copy(stream, to, gpu(), from, noGpu, bytes);
  }

  /// Waits for the work that may use memory of the cache or the caller, and lets go of that memory.
  void endRun() noexcept;

  /// A GPU's Compute stream, for a caller's own kernels. Null on the host.
  [[nodiscard]] virtual void* computeStream() const = 0;

  /// Either end may be on any GPU, or on the host. Copies between partitions take the same path
  /// whether or not they share a device.
  virtual void copy(
    Stream stream, void* to, int toGpu, const void* from, int fromGpu, Index bytes) = 0;
  virtual Event record(Stream stream) = 0;

  /// Makes `stream`'s later work wait for `event`.
  virtual void wait(Stream stream, const Event& event) = 0;

  /// Both block the calling thread until the event has occurred or the stream is idle.
  virtual void finish(const Event& event) = 0;
  virtual void finish(Stream stream) = 0;

  /// Waits for all streams, ignoring errors: for clean-up, before memory in use by a copy is freed.
  virtual void drain() noexcept = 0;

protected:
  Partition(Device& device, int index, RunState& run)
    : device_(device)
    , index_(index)
    , run_(run)
  {
  }

  virtual std::shared_ptr<void> allocateBytes(Index bytes) = 0;
  virtual void fillBytes(void* to, int byte, Index bytes) = 0;

  /// Under stress, fills fresh memory with junk.
  std::shared_ptr<void> junked(std::shared_ptr<void> memory, Index bytes);

  /// For values on a GPU. The first makes later kernels wait for the work that writes them, and the
  /// second converts them, which needs canAddress().
  virtual void waitFor(const ArrayView& /*values*/) {}
  virtual void convertOnGpu(const ArrayView& /*values*/, ScalarType /*type*/, void* /*to*/) {}

private:
  /// Counts the memory that `get` returns against the device's limit, while the result is held.
  std::shared_ptr<void> charged(Index bytes, const std::function<std::shared_ptr<void>()>& get);
  HALVIX_EXPORT std::shared_ptr<void> allocateCharged(
    Index bytes, std::shared_ptr<void>* uncharged = nullptr);
  std::vector<cache::Entry> findInCache(const ArrayView& values) const;
  void borrow(const cache::Entry& entry);
  [[nodiscard]] bool canRead(const ArrayView& values) const;
  [[nodiscard]] std::optional<cache::Entry> sharedUploadOf(const ArrayView& values) const;
  std::optional<Mirror> mirrorInPlace(const ArrayView& values);
  void copyFromGpu(ArrayView values, ScalarType type, void* to);
  [[noreturn]] HALVIX_EXPORT void rejectBufferOf(const Partition& owner) const;

  Device& device_;
  int index_;
  RunState& run_;
  std::vector<std::shared_ptr<void>> borrowed_;
};

} // namespace halvix
