// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Regions.h"

#include "halvix/Comm/AllReduce.h"
#include "halvix/Primitives/Launch.h"

#include <numeric>

namespace halvix::relaxation
{

Regions::Regions(
  Tiling& tiling, const PerSubdomain<std::uint8_t>& traits, std::uint8_t mask, std::uint8_t wanted)
  : tiling_(tiling)
{
  const Subdomains& subdomains = tiling.subdomains;
  std::vector<Index> counts(subdomains.size());
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    Partition& partition = subdomains[tile];
    const Index samples = tiling.tiles[tile].padded.samples();
    const Buffer<Local> parents = partition.allocate<Local>(samples);
    const Buffer<Local>& labels = labels_.emplace_back(partition.allocate<Local>(samples + 1));
    const Forest forest{ { partition.address(parents) }, tiling.tiles[tile],
      subdomains.address(traits, tile), mask, wanted };
    launch(partition, samples, InitForest{ forest });
    launch(partition, samples, UniteNeighbours{ forest });
    launch(partition, samples + 1, MarkRoots{ forest, partition.address(labels) });
    exclusiveSum(partition, labels);
    launch(partition, samples, LabelRegions{ forest, partition.address(labels) });
  }
  for (int tile = 0; tile < subdomains.size(); ++tile)
  {
    counts[tile] = subdomains[tile].readLast(labels_[tile]);
  }
  for (const Index count : subdomains.ranks().concatenate(counts))
  {
    firstLabels_.push_back(firstLabels_.back() + count);
  }
  join(subdomains.ranks().concatenate(findEquivalences()));
}

/// A halo sample has a label in its owner's tile and one in the copy's. The two name one region.
std::vector<Regions::Equivalence> Regions::findEquivalences()
{
  const std::vector<Routes> traded = tiling_.halo.exchangeLabels(labels_);
  std::vector<Equivalence> equivalences;
  for (int tile = 0; tile < tiling_.subdomains.size(); ++tile)
  {
    const std::vector<Local> own = tiling_.halo.readReceivers(labels_, tile);
    auto copy = own.begin();
    for (const Route& route : traded[tile].receives)
    {
      for (const Local original : route.elements)
      {
        const Equivalence equivalence{ firstLabels_[route.peer] + original,
          firstLabels_[tiling_.subdomains.numberOf(tile)] + *copy++ };
        if (original >= 0 && (equivalences.empty() || equivalences.back() != equivalence))
        {
          equivalences.push_back(equivalence);
        }
      }
    }
  }
  return equivalences;
}

void Regions::join(const std::vector<Equivalence>& equivalences)
{
  std::vector<Index>& parents = regionOfLabel_;
  parents.resize(firstLabels_.back());
  std::iota(parents.begin(), parents.end(), 0);
  const auto rootOf = [&](Index label)
  {
    while (parents[label] != label)
    {
      label = parents[label] = parents[parents[label]];
    }
    return label;
  };
  for (const auto& [one, other] : equivalences)
  {
    const auto [earlier, later] = std::minmax({ rootOf(one), rootOf(other) });
    parents[later] = earlier;
  }
  // A parent precedes its children, so its entry already holds a region number when they read it.
  for (Index label = 0; label < firstLabels_.back(); ++label)
  {
    regionOfLabel_[label] = parents[label] == label ? count_++ : regionOfLabel_[parents[label]];
  }
}

template <class Counter, class Totals>
std::vector<Totals> Regions::summarise(const std::function<Counter(int)>& counterOn) const
{
  const Subdomains& subdomains = tiling_.subdomains;
  std::vector<Totals> byLabel(
    firstLabels_[subdomains.numberOf(subdomains.size())] - firstLabels_[subdomains.numberOf(0)]);
  for (int index = 0; index < subdomains.size(); ++index)
  {
    Partition& partition = subdomains[index];
    const Tile& tile = tiling_.tiles[index];
    const Index first = firstLabels_[subdomains.numberOf(index)];
    const Buffer<Totals> totals =
      partition.allocateZeros<Totals>(firstLabels_[subdomains.numberOf(index) + 1] - first);
    launch(partition, divideUp(tile.own.samples(), SummariseRegions<Counter>::chunkSize),
      SummariseRegions<Counter>{
        counterOn(index), tile, labelsOn(index), partition.address(totals) });
    partition.readInto(byLabel.data() + first - firstLabels_[subdomains.numberOf(0)], totals);
  }
  if (!subdomains.ranks().alone())
  {
    byLabel = subdomains.ranks().concatenate(byLabel);
  }
  // Merging in place is safe, since a region's number is never above that of its first label.
  for (std::size_t label = 0; label < byLabel.size(); ++label)
  {
    std::exchange(byLabel[label], {}).addTo(byLabel[regionOfLabel_[label]]);
  }
  byLabel.resize(count_);
  return byLabel;
}

std::vector<RegionStats> Regions::stats(const std::function<CountRegionStats(int)>& counterOn) const
{
  return summarise(counterOn);
}

std::vector<Sums> Regions::sums(
  const std::function<Reals(int)>& numbersOn, const std::vector<double>& scales) const
{
  Buffer<double> table;
  return summarise<SumValues>(
    [&](int tile)
    {
      table = tableOn(tile, scales);
      return SumValues{ numbersOn(tile), tiling_.subdomains[tile].address(table) };
    });
}

} // namespace halvix::relaxation
