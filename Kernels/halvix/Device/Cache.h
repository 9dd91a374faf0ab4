// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Device/Partition.h"

#include <optional>

/// The process's record of which host arrays have a copy on a GPU, so that an algorithm need not
/// upload what another has uploaded or computed. Entries are found by their host address, within a
/// scope: a number that changes whenever the arrays may have.
namespace halvix::cache
{

struct Entry
{
  ArrayView host;

  /// The packed copy. `ready` follows the last write to it, and is null for an output.
  Array copy;
  Event ready{};

  [[nodiscard]] bool isUpload() const { return static_cast<bool>(ready); }
};

/// The cache does not own an upload. Its entry lasts for as long as any algorithm holds the copy.
void addUpload(std::uint64_t scope, const Entry& entry);

/// The cache owns the copy of an output until it is evicted. It is found only while `host` lives.
void addOutput(std::uint64_t scope, const Array& host, const Array& copy);

/// Entries that together hold exactly `values`, in order, or none.
std::vector<Entry> find(std::uint64_t scope, const ArrayView& values);

[[nodiscard]] bool holdsAnything(std::uint64_t scope);

/// The bytes that evict() would free on a GPU.
Index evictableBytes(int gpu);

/// Frees the copies of the outputs in one scope, or in all. Returns whether there were any.
bool evict(std::optional<std::uint64_t> scope = std::nullopt);

/// Ends all entries of a scope, since its arrays have changed.
HALVIX_EXPORT void forget(std::uint64_t scope);

/// Moves a run's outputs to the scope in which their readers will look.
HALVIX_EXPORT void rename(const Handover& handover, std::uint64_t scope);

} // namespace halvix::cache

namespace halvix
{

/// The scope of one run's outputs, whose copies end with this object.
class Handover
{
public:
  Handover();
  ~Handover() { cache::evict(scope); }

  Handover(const Handover&) = delete;
  Handover& operator=(const Handover&) = delete;

  mutable std::atomic<std::uint64_t> scope;
};

} // namespace halvix
