// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/SiteCloud.h"

#include "halvix/Core/Errors.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Spatial/KdSplit.h"
#include "halvix/Spatial/SiteTreeKernels.h"

namespace halvix::spatial
{
namespace
{

/// Samples enough finite points from all ranks to balance the subdomains to a few percent.
template <class Real>
std::vector<Vector> samplesOf(
  const Subdomains& subdomains, const PerSubdomain<Triple<Real>>& points)
{
  Index own = 0;
  for (const auto& buffer : points)
  {
    own += buffer.size();
  }
  const Index wanted = std::min(2 * KiB * subdomains.total(), 256 * KiB);
  const Index stride = std::max<Index>(subdomains.ranks().sum(own) / wanted, 1);

  std::vector<Vector> samples;
  for (int local = 0; local < subdomains.size(); ++local)
  {
    Partition& partition = subdomains[local];
    const Buffer<Vector> taken = partition.allocate<Vector>(points[local].size() / stride);
    launch(partition, taken.size(),
      TakeSamples<Real>{ subdomains.address(points, local), stride, partition.address(taken) });
    const std::vector<Vector> read = partition.read(taken);
    std::copy_if(read.begin(), read.end(), std::back_inserter(samples), isFinite<Vector>);
  }
  return subdomains.ranks().concatenate(samples);
}

template <class Real>
PerSubdomain<Slot> ownersOf(
  const Subdomains& subdomains, const PerSubdomain<Triple<Real>>& points, const BoxTree& tree)
{
  const auto nodes = copyToEach(subdomains, tree.nodesFor<Real>());
  auto labels = subdomains.allocate<Slot>(mapped(points, &Buffer<Triple<Real>>::size));
  for (int local = 0; local < subdomains.size(); ++local)
  {
    launch(subdomains[local], points[local].size(),
      LabelOwners<Real>{ subdomains.address(points, local),
        searchOn(subdomains[local], nodes[local]), subdomains.address(labels, local),
        static_cast<Slot>(subdomains.numberOf(local)) });
  }
  return labels;
}

} // namespace

void requireIndexable(Index points)
{
  if (constexpr Index most = std::numeric_limits<Local>::max() - 1; points > most)
  {
    throw BadInput(text("A partition would hold ", points, " points, and the most is ", most,
      ". Use more partitions or ranks."));
  }
}

template <class Real>
SiteCloud<Real>::SiteCloud(Blocks blocks, PerSubdomain<Triple<Real>> points)
  : blocks_(std::move(blocks))
{
  Progress& progress = subdomains().team().progress();
  if (subdomains().total() > 1)
  {
    const Phase phase(progress, "distribute");
    subdomainBoxes_ = kdSplitBySamples(samplesOf(subdomains(), points), subdomains().total());
    redistribution_.emplace(blocks_, ownersOf(subdomains(), points, BoxTree(subdomainBoxes_)));
    points = toOwners(std::move(points));
  }
  const Phase phase(progress, "sort");
  for (const auto& own : points)
  {
    requireIndexable(own.size());
  }
  trees_ = buildTrees(subdomains(), std::move(points));
  boundsOfSubdomains_ = subdomains().ranks().concatenate(
    mapped(trees_, [](const auto& tree) { return tree.root.bounds; }));
}

template <class Real>
Box SiteCloud<Real>::bounds() const
{
  Box whole = emptyBounds();
  for (const Box& box : boundsOfSubdomains_)
  {
    merge(whole, box);
  }
  return whole;
}

template class SiteCloud<float>;
template class SiteCloud<double>;

} // namespace halvix::spatial
