// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Graph/Components.h"

#include <array>
#include <numeric>

namespace halvix
{
namespace
{

/// A part's name among all ranks: its subdomain's number, and its label.
using PartName = std::array<Local, 2>;

template <class T>
void keepDistinct(std::vector<T>& values)
{
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// The pairs of parts that hold an element and its ghost, for this rank's ghosts.
std::vector<std::array<PartName, 2>> findJoins(HaloPlan& halo, const PerSubdomain<Local>& labels)
{
  const std::vector<Routes> exchanged = halo.exchangeLabels(labels);
  std::vector<std::array<PartName, 2>> joins;
  for (int local = 0; local < halo.subdomains().size(); ++local)
  {
    const std::vector<Local> ghostLabels = halo.readReceivers(labels, local);
    auto ghostLabel = ghostLabels.begin();
    for (const Route& route : exchanged[local].receives)
    {
      for (const Local ownerLabel : route.elements)
      {
        const std::array join{ PartName{ route.peer, ownerLabel },
          PartName{ halo.subdomains().numberOf(local), *ghostLabel++ } };
        if (ownerLabel != noComponent && (joins.empty() || joins.back() != join))
        {
          joins.push_back(join);
        }
      }
    }
  }
  keepDistinct(joins);
  return joins;
}

} // namespace

Components::Components(HaloPlan& halo, const std::vector<Index>& sizes,
  const std::function<void(int, const UnionFind&)>& unite)
  : subdomains_(&halo.subdomains())
{
  for (int local = 0; local < subdomains_->size(); ++local)
  {
    Partition& partition = (*subdomains_)[local];
    const Buffer<Local> parents = partition.allocate<Local>(sizes[local]);
    const Buffer<Local>& labels = labels_.emplace_back(partition.allocate<Local>(sizes[local] + 1));
    const UnionFind sets{ partition.address(parents) };
    unite(local, sets);
    launch(partition, labels.size(), MarkRoots{ sets, sizes[local], partition.address(labels) });
    exclusiveSum(partition, labels);
    launch(partition, sizes[local], SpreadLabels{ sets, partition.address(labels) });
  }
  for (int local = 0; local < subdomains_->size(); ++local)
  {
    firstParts_.push_back(firstParts_.back() + (*subdomains_)[local].readLast(labels_[local]));
  }
  join(halo);
}

std::vector<Slot> Components::sharedLabelsOn(int local) const
{
  std::vector<Slot> labels;
  for (const Shared& own : ownShared_)
  {
    if (own.part >= firstParts_[local] && own.part < firstParts_[local + 1])
    {
      labels.push_back(static_cast<Slot>(own.part - firstParts_[local]));
    }
  }
  return labels;
}

void Components::join(HaloPlan& halo)
{
  const auto joins = subdomains_->ranks().concatenate(findJoins(halo, labels_));
  std::vector<PartName> names;
  for (const auto& pair : joins)
  {
    names.insert(names.end(), pair.begin(), pair.end());
  }
  keepDistinct(names);
  const auto indexOf = [&](const PartName& name) {
    return static_cast<Local>(std::lower_bound(names.begin(), names.end(), name) - names.begin());
  };
  roots_.resize(names.size());
  std::iota(roots_.begin(), roots_.end(), 0);
  const UnionFind sets{ roots_.data() };
  for (const auto& [one, other] : joins)
  {
    sets.unite(indexOf(one), indexOf(other));
  }
  isFirst_.resize(firstParts_.back(), true);
  for (Local index = 0; index < static_cast<Local>(names.size()); ++index)
  {
    roots_[index] = sets.rootOf(index);
    if (const auto [number, label] = names[index]; subdomains_->holds(number))
    {
      ownShared_.push_back({ firstParts_[subdomains_->localOf(number)] + label, roots_[index] });
      isFirst_[ownShared_.back().part] = roots_[index] == index;
    }
  }
}

} // namespace halvix
