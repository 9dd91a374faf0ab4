#include "halvix/Runtime/Exchange/Delivery.h"

namespace halvix
{

Delivery::Delivery(const Blocks& blocks, Spread<Slot> labels)
  : shipment_(blocks, std::move(labels))
  , parcels_(blocks.size())
{
  for (const Shipment::Run& run : shipment_.runs())
  {
    if (blocks.shards().holds(run.block))
    {
      parcels_[blocks.localOf(run.block)].push_back({ run.sender, run.firstSlot, run.count });
    }
  }
  shipment_.address(std::vector<Index>(blocks.size()), shipment_.arrivals(),
    std::vector<bool>(blocks.size(), true));
}

Spread<std::byte> Delivery::sendBytes(Spread<std::byte> items, Index itemBytes) const
{
  const Pieces& pieces = shipment_.blocks().shards();
  Spread<std::byte> arrivals;
  Transfer transfer(shipment_, itemBytes);
  for (int local = 0; local < pieces.size(); ++local)
  {
    arrivals.push_back(pieces[local].allocate<std::byte>(shipment_.arrivals()[local] * itemBytes));
    Batch batch;
    addMove(batch, shipment_.items(local), itemBytes, pieces.address(items, local), nullptr,
      transfer.berths(local, arrivals[local]));
    batch.launch(pieces[local]);
    items[local] = {};
  }
  transfer.send(arrivals);
  transfer.finish();
  return arrivals;
}

Spread<std::byte> Delivery::sendBytesBack(const Spread<std::byte>& arrivals, Index itemBytes) const
{
  const Pieces& pieces = shipment_.blocks().shards();
  Transfer transfer(shipment_, itemBytes);
  transfer.sendBack(arrivals);
  transfer.finish();
  Spread<std::byte> items;
  for (int local = 0; local < pieces.size(); ++local)
  {
    items.push_back(pieces[local].allocate<std::byte>(shipment_.items(local) * itemBytes));
    launch(pieces[local], shipment_.items(local),
      FetchItems{ transfer.berths(local, arrivals[local]),
        reinterpret_cast<std::uint32_t*>(pieces.address(items, local)),
        static_cast<int>(itemBytes / bytesOf<std::uint32_t>) });
  }
  return items;
}

} // namespace halvix
