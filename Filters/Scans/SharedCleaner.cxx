// SPDX-License-Identifier: BSD-3-Clause
#include "Steps.h"

#include <vtkWeakPointer.h>

#include <mutex>

namespace halvix::filters
{

/// All members but `cleaner` are used under the registry's lock.
struct SharedCleaner::Entry
{
  ScanCleaner cleaner;
  bool isBusy = false;

  /// The points and the execution settings.
  Fingerprint key;

  /// The dataset that the points were read from. Modified() on it ends the entry.
  vtkWeakPointer<vtkDataObject> dataset;
  std::uint64_t datasetVersion = 0;
  std::uint64_t inputVersion = 0;
};

namespace
{

struct CleanerRegistry
{
  std::mutex mutex;
  std::vector<std::weak_ptr<SharedCleaner::Entry>> entries;
  std::uint64_t lastVersion = 0;
};

/// It is never destroyed, since filters may outlive static destructors.
CleanerRegistry& cleanerRegistry()
{
  static auto* const registry = new CleanerRegistry();
  return *registry;
}

Fingerprint cleanerKeyOf(const vtkHalvixUpdate& update)
{
  const Execution& execution = update.execution;
  Fingerprint key(execution.devices.begin(), execution.devices.end());
  for (const Index setting : { static_cast<Index>(execution.backend), Index{ execution.partitions },
         execution.memoryLimit, Index{ execution.keepOnDevice }, Index{ update.ranks.size() } })
  {
    key.push_back(setting);
  }
  for (vtkDataObject* const leaf : leavesOf(update.input))
  {
    appendFingerprintOfPoints(*leaf, key);
  }
  return key;
}

} // namespace

std::shared_ptr<ScanCleaner> SharedCleaner::acquire(vtkHalvixUpdate& update)
{
  const Fingerprint key = cleanerKeyOf(update);
  // Setting a filter up calls Modified() too, so only a call after its first update asks to reread.
  const bool rereads =
    std::exchange(timeOfModified_, update.timeOfModified).value_or(update.timeOfModified) !=
    update.timeOfModified;
  CleanerRegistry& registry = cleanerRegistry();
  const std::lock_guard lock(registry.mutex);
  auto& entries = registry.entries;
  entries.erase(std::remove_if(entries.begin(), entries.end(),
                  [](const auto& entry) { return entry.expired(); }),
    entries.end());
  std::shared_ptr<Entry> found;
  for (const std::weak_ptr<Entry>& listed : entries)
  {
    const std::shared_ptr<Entry> entry = listed.lock();
    if (entry && entry->key == key &&
      (rereads || versionOf(entry->dataset) != entry->datasetVersion))
    {
      entry->key.clear();
    }
    found = !found && entry && entry->key == key && !entry->isBusy ? entry : found;
  }
  if (found && found != own_)
  {
    own_.reset();
  }
  if (!found)
  {
    if (!own_ || own_->isBusy)
    {
      own_ = std::make_shared<Entry>();
      entries.push_back(own_);
    }
    found = own_;
    found->key = key;
    found->dataset = update.originalInput;
    found->datasetVersion = versionOf(update.originalInput);
    found->inputVersion = ++registry.lastVersion;
  }
  found->isBusy = true;
  update.execution.inputVersion = found->inputVersion;
  return { &found->cleaner,
    [found](ScanCleaner* /*cleaner*/)
    {
      const std::lock_guard releasing(cleanerRegistry().mutex);
      found->isBusy = false;
    } };
}

} // namespace halvix::filters
