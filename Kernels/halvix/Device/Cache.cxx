// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Device/Cache.h"

#include <map>
#include <mutex>
#include <tuple>

namespace halvix::cache
{
namespace
{

struct Stored
{
  /// `entry.copy` owns the memory of an output, and none of an upload.
  Entry entry;

  /// An upload's copy, or an output's host memory, whose address may be reused once it is freed.
  std::weak_ptr<void> lifetime;

  /// Takes an output's bytes off its GPU's total when the entry ends.
  std::shared_ptr<void> counted{};
};

/// The components of an interleaved array differ in their phase, and so are kept apart.
using Series = std::tuple<ScalarType, Index, std::uintptr_t>;
using Scope = std::multimap<std::pair<Series, const std::byte*>, Stored>;

Scope::key_type keyOf(const ArrayView& values)
{
  const auto phase =
    reinterpret_cast<std::uintptr_t>(values.data) % (values.stride * sizeOf(values.type));
  return { { values.type, values.stride, phase }, static_cast<const std::byte*>(values.data) };
}

/// Calls `use` with all scopes, under a lock. They are never destroyed, since filters may outlive
/// static destructors.
void withScopes(const std::function<void(std::map<std::uint64_t, Scope>&)>& use)
{
  static std::mutex mutex;
  static auto* const scopes = new std::map<std::uint64_t, Scope>();
  const std::lock_guard lock(mutex);
  use(*scopes);
}

/// For each GPU, the bytes of the outputs' copies. It is used under the lock of the scopes.
Index& outputBytesOn(int gpu)
{
  static auto* const totals = new std::map<int, Index>();
  return (*totals)[gpu];
}

/// The part of `values`, from its start on, that one entry holds. It is empty if there is none.
Entry firstPartOf(const Scope& scope, const ArrayView& values)
{
  const auto key = keyOf(values);
  // Uploads of one array may overlap, so the nearest entry need not be the one that reaches here.
  for (auto found = std::make_reverse_iterator(scope.upper_bound(key));
       found != scope.rend() && found->first.first == key.first; ++found)
  {
    const auto& [host, copy, ready] = found->second.entry;
    const Index skipped =
      (key.second - found->first.second) / (values.stride * sizeOf(values.type));
    const bool holds = skipped < host.size && (!ready || host.version == values.version);
    if (const std::shared_ptr<void> alive = holds ? found->second.lifetime.lock() : nullptr)
    {
      const Array whole{ ready ? alive : copy.memory, copy.type, copy.size, copy.location };
      const Index count = std::min(values.size, host.size - skipped);
      return { values.slice(0, count), whole.slice(skipped, count), ready };
    }
    if (!ready || host.version != values.version)
    {
      break;
    }
  }
  return {};
}

} // namespace

void addUpload(std::uint64_t scope, const Entry& entry)
{
  Stored stored{ entry, entry.copy.memory };
  stored.entry.copy.memory.reset();
  withScopes([&](auto& scopes) { scopes[scope].emplace(keyOf(entry.host), stored); });
}

void addOutput(std::uint64_t scope, const Array& host, const Array& copy)
{
  withScopes(
    [&](auto& scopes)
    {
      Index& total = outputBytesOn(copy.location.gpu) += copy.bytes();
      const std::shared_ptr<void> counted(
        nullptr, [&total, bytes = copy.bytes()](void* /*unused*/) { total -= bytes; });
      scopes[scope].emplace(keyOf(host), Stored{ { host, copy }, host.memory, counted });
    });
}

std::vector<Entry> find(std::uint64_t scope, const ArrayView& values)
{
  std::vector<Entry> parts;
  Index done = 0;
  withScopes(
    [&](const auto& scopes)
    {
      const auto found = values && values.stride > 0 ? scopes.find(scope) : scopes.end();
      while (found != scopes.end() && done < values.size &&
        parts.emplace_back(firstPartOf(found->second, values.slice(done, values.size - done))).host)
      {
        done += parts.back().host.size;
      }
    });
  return done == values.size ? parts : std::vector<Entry>();
}

bool holdsAnything(std::uint64_t scope)
{
  bool holds = false;
  withScopes([&](const auto& scopes) { holds = scopes.count(scope) > 0; });
  return holds;
}

Index evictableBytes(int gpu)
{
  Index bytes = 0;
  withScopes([&](const auto& /*scopes*/) { bytes = outputBytesOn(gpu); });
  return bytes;
}

bool evict(std::optional<std::uint64_t> scope)
{
  bool freesAny = false;
  withScopes(
    [&](auto& scopes)
    {
      for (auto next = scopes.begin(); next != scopes.end();)
      {
        auto& [number, entries] = *next;
        for (auto stored = entries.begin(); stored != entries.end();)
        {
          const bool frees = stored->second.entry.copy.memory && scope.value_or(number) == number;
          freesAny = freesAny || frees;
          stored = frees || stored->second.lifetime.expired() ? entries.erase(stored) : ++stored;
        }
        next = entries.empty() ? scopes.erase(next) : ++next;
      }
    });
  return freesAny;
}

void forget(std::uint64_t scope)
{
  withScopes([&](auto& scopes) { scopes.erase(scope); });
}

void rename(const Handover& handover, std::uint64_t scope)
{
  withScopes(
    [&](auto& scopes)
    {
      if (auto outputs = scopes.extract(handover.scope.exchange(scope)))
      {
        scopes[scope] = std::move(outputs.mapped());
      }
    });
}

} // namespace halvix::cache

halvix::Handover::Handover()
{
  // Callers count their dataset versions up from 0, or take them from a hash.
  static std::atomic<std::uint64_t> last{ 0 };
  scope = --last;
}
