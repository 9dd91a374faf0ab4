// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/CommunicationPlan.h"

namespace halvix
{

Transfer::Transfer(const CommunicationPlan& plan, Index itemBytes)
  : plan_(plan)
  , subdomains_(plan.blocks().subdomains())
  , itemBytes_(itemBytes)
{
  for (int local = 0; local < subdomains_.size(); ++local)
  {
    packed_.push_back(
      subdomains_[local].allocate<std::byte>(plan.senders_[local].packed * itemBytes));
  }
}

ScatterMap Transfer::scatterMap(int subdomain, const Buffer<std::byte>& array) const
{
  const Partition& partition = subdomains_[subdomain];
  const CommunicationPlan::Sender& sender = plan_.senders_[subdomain];
  return { partition.address(array), partition.address(packed_[subdomain]), sender.firstPacked,
    partition.address(sender.places), partition.address(sender.inTile) };
}

void Transfer::start(
  const PerSubdomain<std::byte>& from, const PerSubdomain<std::byte>& to, bool outward)
{
  std::vector<Transport::Copy> copies;
  for (const CommunicationPlan::Run& run : plan_.runs_)
  {
    const int holder = plan_.blocks().holderOf(run.block);
    copies.push_back(outward
        ? Transport::Copy{ run.sender, holder, run.firstPacked, run.firstSlot, run.count }
        : Transport::Copy{ holder, run.sender, run.firstSlot, run.firstPacked, run.count });
  }
  transport_.emplace(subdomains_, std::move(copies), Transport::Reach::AllRanks)
    .start(subdomains_.addresses(from), subdomains_.addresses(to), itemBytes_);
}

} // namespace halvix
