// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/CommunicationPlan.h"
#include "halvix/Primitives/Lists.h"

namespace halvix
{

/// Moves whole arrays along a CommunicationPlan in which each subdomain is one block. All ranks
/// make the same calls.
class Redistribution
{
public:
  /// Each label is the number of the subdomain that its item goes to.
  Redistribution(const Blocks& blocks, PerSubdomain<Slot> labels)
    : plan_(blocks, std::move(labels))
  {
    plan_.address(
      std::vector<Index>(blocks.size()), plan_.arrivals(), std::vector(blocks.size(), true));
  }

  /// What a subdomain gets from other subdomains, in the order of the items that send() returns.
  [[nodiscard]] std::vector<CommunicationPlan::Run> runsTo(int local) const
  {
    std::vector<CommunicationPlan::Run> runs;
    std::copy_if(plan_.runs().begin(), plan_.runs().end(), std::back_inserter(runs),
      [&](const auto& run) { return run.block == plan_.blocks().numberOf(local); });
    return runs;
  }

  template <class T>
  [[nodiscard]] PerSubdomain<T> send(PerSubdomain<T> items) const
  {
    const Subdomains& subdomains = plan_.blocks().subdomains();
    PerSubdomain<std::byte> arrivals;
    Transfer transfer(plan_, bytesOf<T>);
    for (int local = 0; local < subdomains.size(); ++local)
    {
      Partition& partition = subdomains[local];
      const Buffer<std::byte> sent = std::move(items[local]).template as<std::byte>();
      arrivals.push_back(partition.allocate<std::byte>(plan_.arrivals()[local] * bytesOf<T>));
      moveItems(partition, plan_.items(local), bytesOf<T>, partition.address(sent), nullptr,
        transfer.scatterMap(local, arrivals[local]));
    }
    transfer.send(arrivals);
    transfer.finish();
    return mapped(arrivals, [](auto& bytes) { return std::move(bytes).template as<T>(); });
  }

  /// The reverse of send(): returns a value for each received item to that item's origin.
  template <class T>
  [[nodiscard]] PerSubdomain<T> sendBack(PerSubdomain<T> arrivals) const
  {
    using Word = std::uint32_t;
    static_assert(sizeof(T) % sizeof(Word) == 0);
    const Subdomains& subdomains = plan_.blocks().subdomains();
    const PerSubdomain<std::byte> bytes =
      mapped(arrivals, [](auto& values) { return std::move(values).template as<std::byte>(); });
    Transfer transfer(plan_, bytesOf<T>);
    transfer.sendBack(bytes);
    transfer.finish();
    PerSubdomain<T> items;
    for (int local = 0; local < subdomains.size(); ++local)
    {
      items.push_back(subdomains[local].allocate<T>(plan_.items(local)));
      launch(subdomains[local], plan_.items(local),
        FetchItems{ transfer.scatterMap(local, bytes[local]),
          reinterpret_cast<Word*>(subdomains.address(items, local)), bytesOf<T> / bytesOf<Word> });
    }
    return items;
  }

private:
  CommunicationPlan plan_;
};

} // namespace halvix
