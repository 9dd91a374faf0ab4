// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Subdomains.h"
#include "halvix/Primitives/Lists.h"

#include <algorithm>
#include <vector>

namespace halvix
{

/// Assigns the blocks of a dataset, which are numbered rank by rank, to partitions. Each partition
/// has one subdomain: a range of consecutive blocks that share buffers and kernel launches. `local`
/// indexes this rank's blocks, and `subdomain` this rank's subdomains.
class Blocks
{
public:
  /// All ranks call this, each with the number of blocks that it holds.
  Blocks(Team& team, int ownCount)
    : subdomains_(Subdomains::acrossRanks(team, team.size()))
  {
    const auto firstOf = [&](Index subdomain)
    { return static_cast<int>(subdomain * ownCount / team.size()); };
    const auto countOf = [&](int subdomain) { return firstOf(subdomain + 1) - firstOf(subdomain); };
    for (const int count : team.ranks().concatenate(tabulated(team.size(), countOf)))
    {
      firsts_.push_back(firsts_.back() + count);
    }
  }

  [[nodiscard]] const Subdomains& subdomains() const { return subdomains_; }
  [[nodiscard]] Team& team() const { return subdomains_.team(); }

  /// The number of blocks on this rank, and on all ranks.
  [[nodiscard]] int size() const { return begin(subdomains_.size()); }
  [[nodiscard]] int total() const { return firsts_.back(); }

  [[nodiscard]] int numberOf(int local) const { return firsts_[subdomains_.numberOf(0)] + local; }
  [[nodiscard]] int localOf(int number) const { return number - numberOf(0); }

  /// The range of local block indices that a subdomain holds.
  [[nodiscard]] int begin(int subdomain) const
  {
    return localOf(firsts_[subdomains_.numberOf(subdomain)]);
  }
  [[nodiscard]] int end(int subdomain) const { return begin(subdomain + 1); }

  /// The global number of the subdomain that holds the block with global number `number`.
  [[nodiscard]] int holderOf(int number) const
  {
    return static_cast<int>(
      std::upper_bound(firsts_.begin(), firsts_.end(), number) - firsts_.begin() - 1);
  }

private:
  Subdomains subdomains_;
  std::vector<int> firsts_{ 0 };
};

template <class T>
PerSubdomain<T> copyToEach(const Subdomains& subdomains, const std::vector<T>& values)
{
  return tabulated(subdomains.size(), [&](int local) { return subdomains[local].copyOf(values); });
}

} // namespace halvix
