#pragma once

#include "halvix/Runtime/Exchange/Pieces.h"

#include <algorithm>
#include <vector>

namespace halvix
{

/// The blocks of a set of items, numbered rank by rank. A rank's blocks lie in runs on its
/// partitions. Each run is a shard, whose blocks share their buffers and their launches.
/// `local` counts a rank's own blocks, and `shard` its own shards.
class Blocks
{
public:
  /// All ranks call this, each with the number of blocks that it holds.
  Blocks(Team& team, int ownCount)
    : shards_(Pieces::acrossRanks(team, team.size()))
  {
    std::vector<int> counts;
    counts.reserve(team.size());
    for (Index shard = 0; shard < team.size(); ++shard)
    {
      counts.push_back(
        static_cast<int>((shard + 1) * ownCount / team.size() - shard * ownCount / team.size()));
    }
    for (const int count : team.peers().concatenate(counts))
    {
      firsts_.push_back(firsts_.back() + count);
    }
  }

  [[nodiscard]] const Pieces& shards() const { return shards_; }
  [[nodiscard]] Team& team() const { return shards_.team(); }

  /// How many this rank holds, and how many there are.
  [[nodiscard]] int size() const { return begin(shards_.size()); }
  [[nodiscard]] int total() const { return firsts_.back(); }

  [[nodiscard]] int numberOf(int local) const { return firsts_[shards_.numberOf(0)] + local; }
  [[nodiscard]] int localOf(int number) const { return number - numberOf(0); }

  /// The local blocks of a shard.
  [[nodiscard]] int begin(int shard) const { return localOf(firsts_[shards_.numberOf(shard)]); }
  [[nodiscard]] int end(int shard) const { return begin(shard + 1); }

  /// The number, among those of all ranks, of the shard that holds a block.
  [[nodiscard]] int holderOf(int number) const
  {
    return static_cast<int>(
      std::upper_bound(firsts_.begin(), firsts_.end(), number) - firsts_.begin() - 1);
  }

private:
  Pieces shards_;
  std::vector<int> firsts_{ 0 };
};

} // namespace halvix
