// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/Redistribution.h"

namespace halvix
{

Redistribution::Redistribution(const Blocks& blocks, PerSubdomain<Slot> labels)
  : plan_(blocks, std::move(labels))
  , arrivals_(blocks.size())
{
  for (const CommunicationPlan::Run& run : plan_.runs())
  {
    if (blocks.subdomains().holds(run.block))
    {
      arrivals_[blocks.localOf(run.block)].push_back({ run.sender, run.firstSlot, run.count });
    }
  }
  plan_.address(
    std::vector<Index>(blocks.size()), plan_.arrivals(), std::vector<bool>(blocks.size(), true));
}

PerSubdomain<std::byte> Redistribution::sendBytes(
  PerSubdomain<std::byte> items, Index itemBytes) const
{
  const Subdomains& subdomains = plan_.blocks().subdomains();
  PerSubdomain<std::byte> arrivals;
  Transfer transfer(plan_, itemBytes);
  for (int local = 0; local < subdomains.size(); ++local)
  {
    arrivals.push_back(subdomains[local].allocate<std::byte>(plan_.arrivals()[local] * itemBytes));
    Batch batch;
    addMove(batch, plan_.items(local), itemBytes, subdomains.address(items, local), nullptr,
      transfer.scatterMap(local, arrivals[local]));
    batch.launch(subdomains[local]);
    items[local] = {};
  }
  transfer.send(arrivals);
  transfer.finish();
  return arrivals;
}

PerSubdomain<std::byte> Redistribution::sendBytesBack(
  const PerSubdomain<std::byte>& arrivals, Index itemBytes) const
{
  const Subdomains& subdomains = plan_.blocks().subdomains();
  Transfer transfer(plan_, itemBytes);
  transfer.sendBack(arrivals);
  transfer.finish();
  PerSubdomain<std::byte> items;
  for (int local = 0; local < subdomains.size(); ++local)
  {
    items.push_back(subdomains[local].allocate<std::byte>(plan_.items(local) * itemBytes));
    launch(subdomains[local], plan_.items(local),
      FetchItems{ transfer.scatterMap(local, arrivals[local]),
        reinterpret_cast<std::uint32_t*>(subdomains.address(items, local)),
        static_cast<int>(itemBytes / bytesOf<std::uint32_t>) });
  }
  return items;
}

} // namespace halvix
