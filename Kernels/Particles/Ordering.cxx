#include "halvix/Particles/Ordering.h"

#include "halvix/Particles/OrderingKernels.h"
#include "halvix/Runtime/Primitives/RadixSort.h"

namespace halvix::particles
{

Buffer<Slot> orderOf(Partition& partition, Buffer<Slot>& keys, int keyBits)
{
  Buffer<Slot> order = partition.allocate<Slot>(keys.size());
  launch(partition, order.size(), Number{ partition.address(order) });
  sortPairs(partition, keys, order, keyBits);
  return order;
}

Spread<Slot> orderAlongCurve(const Cloud& cloud, const Decomposition& decomposition)
{
  // The key's bits are shared out by the rank's blocks, so that partitions change nothing.
  const Blocks& blocks = cloud.blocks();
  const int blockBits = bitsFor(blocks.size());
  const int bitsPerAxis = (std::numeric_limits<Slot>::digits - blockBits) / cloud.dimensions();
  Spread<Slot> order;
  for (int shard = 0; shard < cloud.shards().size(); ++shard)
  {
    Partition& partition = cloud.shards()[shard];
    std::vector<UnitMap> maps;
    for (int block = blocks.begin(shard); block < blocks.end(shard); ++block)
    {
      const Box box = decomposition.boxOf(blocks.numberOf(block));
      UnitMap& map = maps.emplace_back(UnitMap{ box.low, {} });
      for (int axis = 0; axis < 3; ++axis)
      {
        map.scale[axis] = sideOf(box, axis) > 0 ? 1 / sideOf(box, axis) : 0;
      }
    }
    const Buffer<UnitMap> copy = partition.copyOf(maps);
    Buffer<Slot> keys = partition.allocate<Slot>(cloud.items()[shard]);
    withReal(cloud.positionType(),
      [&](auto zero)
      {
        using Real = decltype(zero);
        launch(partition, keys.size(),
          CurveKeys<Real>{ cloud.positions<Real>(shard), partition.address(copy),
            blocks.numberOf(blocks.begin(shard)), bitsPerAxis, partition.address(keys) });
      });
    order.push_back(orderOf(partition, keys, blockBits + bitsPerAxis * cloud.dimensions()));
  }
  return order;
}

Spread<Slot> inverseOf(const Cloud& cloud, const Spread<Slot>& order)
{
  const Pieces& shards = cloud.shards();
  Spread<Slot> inverse = shards.allocate<Slot>(cloud.items());
  for (int shard = 0; shard < shards.size(); ++shard)
  {
    launch(shards[shard], cloud.items()[shard],
      Invert{ shards.address(order, shard), shards.address(inverse, shard) });
  }
  return inverse;
}

Spread<Slot> composed(const Cloud& cloud, const Spread<Slot>& first, const Spread<Slot>& second)
{
  const Pieces& shards = cloud.shards();
  Spread<Slot> both = shards.allocate<Slot>(cloud.items());
  for (int shard = 0; shard < shards.size(); ++shard)
  {
    Batch batch;
    addMove(batch, cloud.items()[shard], bytesOf<Slot>,
      reinterpret_cast<const std::byte*>(shards.address(first, shard)),
      shards.address(second, shard), { reinterpret_cast<std::byte*>(shards.address(both, shard)) });
    batch.launch(shards[shard]);
  }
  return both;
}

void reorder(Cloud& cloud, const Spread<Slot>& order, const GhostPlan* plan)
{
  const Pieces& shards = cloud.shards();
  const Spread<Slot> newItems = plan ? inverseOf(cloud, order) : Spread<Slot>();
  cloud.permute(order);
  for (int shard = 0; plan && shard < shards.size(); ++shard)
  {
    launch(shards[shard], plan->slots()[shard].size(),
      FollowItems{
        cloud.rows(shard), shards.address(newItems, shard), shards.address(plan->slots(), shard) });
  }
}

} // namespace halvix::particles
