// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Comm/ScatterKernels.h"

namespace halvix
{

void addMove(Batch& batch, Index items, Index itemBytes, const std::byte* from, const Slot* sources,
  const ScatterMap& to)
{
  const auto inWordsOf = [&](auto zero)
  {
    using Word = decltype(zero);
    batch.add(items,
      MoveItems<Word>{ reinterpret_cast<const Word*>(from), sources, to,
        static_cast<int>(itemBytes / bytesOf<Word>) });
  };
  if (itemBytes % 8 == 0)
  {
    inWordsOf(std::uint64_t{});
  }
  else
  {
    itemBytes % 4 == 0 ? inWordsOf(std::uint32_t{}) : inWordsOf(std::uint8_t{});
  }
}

void moveItems(Partition& partition, Index items, Index itemBytes, const void* from,
  const Slot* sources, const ScatterMap& to)
{
  if constexpr (builtWithCuda)
  {
    if (const Index words = itemBytes / 4; to.inTile && itemBytes % 4 == 0 && words <= 3)
    {
      return launchOnCuda(partition,
        Task<MoveTiles>{
          { { static_cast<const std::uint32_t*>(from), nullptr, to, static_cast<int>(words) } },
          items });
    }
  }
  Batch batch;
  addMove(batch, items, itemBytes, static_cast<const std::byte*>(from), sources, to);
  batch.launch(partition);
}

} // namespace halvix
