// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/SiteCloud.h"

#include "halvix/Core/Errors.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Primitives/MergeSort.h"
#include "halvix/Primitives/Selection.h"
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

/// Sorts and merges the points into sites. Returns the Level between each site and the one before.
template <class Real>
Buffer<Level> sortIntoSites(Partition& partition, Buffer<Triple<Real>> points, SiteTree<Real>& tree)
{
  const Index count = points.size();
  Buffer<Site<Real>> sorted = partition.allocate<Site<Real>>(count);
  launch(partition, count, TagPoints<Real>{ partition.address(points), partition.address(sorted) });
  points = {};
  mergeSort(partition, sorted, InZOrder{});

  const Buffer<Local> sitesBefore = partition.allocate<Local>(count + 1);
  launch(partition, count + 1,
    MarkUniquePoints<Real>{ partition.address(sorted), count, partition.address(sitesBefore) });
  exclusiveSum(partition, sitesBefore);
  tree.sites = partition.allocate<Site<Real>>(partition.readLast(sitesBefore));
  tree.allAreFinite = isFinite(partition.readLast(sorted));
  tree.siteOfPoint = partition.allocate<Local>(count);
  Buffer<Level> levels = partition.allocate<Level>(tree.sites.size());
  launch(partition, count,
    MergeDuplicates<Real>{ partition.address(sorted), count, partition.address(sitesBefore),
      partition.address(tree.sites), partition.address(tree.siteOfPoint),
      partition.address(levels) });
  return levels;
}

template <class Real>
void buildNodes(Partition& partition, const Buffer<Level>& levels, SiteTree<Real>& tree)
{
  const Index count = tree.sites.size();
  tree.leafStarts =
    Selection(partition, count + 1, StartsLeaf{ partition.address(levels), count }).list();
  const Index leaves = tree.leafStarts.size() - 1;
  tree.nodes = partition.allocate<BvhNode<Real>>(leaves - 1);
  const Buffer<Local> otherBounds = partition.allocate<Local>(leaves - 1);
  partition.setBytes(otherBounds, 0xFF);
  const Buffer<Root> root = partition.allocate<Root>(1);
  launch(partition, leaves,
    JoinLeaves<Real>{ partition.address(tree.sites), partition.address(levels),
      partition.address(tree.leafStarts), static_cast<Local>(leaves), partition.address(tree.nodes),
      partition.address(otherBounds), partition.address(root) });
  tree.root = partition.readLast(root);
}

template <class Real>
SiteTree<Real> buildTreeWithout(
  Partition& partition, const Buffer<Triple<Real>>& points, const Buffer<std::uint8_t>& flags)
{
  Buffer<Triple<Real>> masked = partition.allocate<Triple<Real>>(points.size());
  launch(partition, points.size(),
    MaskFlagged<Real>{
      partition.address(points), partition.address(flags), partition.address(masked) });
  SiteTree<Real> tree = buildTree(partition, std::move(masked));
  launch(partition, points.size(),
    PlaceFlagged<Real>{ partition.address(points), partition.address(flags), tree.viewOn(partition),
      partition.address(tree.siteOfPoint) });
  return tree;
}

} // namespace

template <class Real>
SiteTree<Real> buildTree(Partition& partition, Buffer<Triple<Real>> points)
{
  SiteTree<Real> tree;
  if (points)
  {
    if (const Buffer<Level> levels = sortIntoSites(partition, std::move(points), tree))
    {
      buildNodes(partition, levels, tree);
    }
  }
  return tree;
}

void requireIndexable(Index points)
{
  if (constexpr Index most = std::numeric_limits<Local>::max() - 1; points > most)
  {
    throw BadInput(text("A partition would hold ", points, " points, and the most is ", most,
      ". Use more partitions or ranks."));
  }
}

template <class Real>
SiteCloud<Real>::SiteCloud(
  Blocks blocks, PerSubdomain<Triple<Real>> points, PerSubdomain<std::uint8_t> flags)
  : blocks_(std::move(blocks))
{
  if (subdomains().total() > 1)
  {
    subdomains().team().beginPhase("distribute");
    subdomainBoxes_ = kdSplitBySamples(samplesOf(subdomains(), points), subdomains().total());
    redistribution_.emplace(blocks_, ownersOf(subdomains(), points, BoxTree(subdomainBoxes_)));
    points = toOwners(std::move(points));
    flags = toOwners(std::move(flags));
  }
  subdomains().team().beginPhase("sort");
  for (const auto& own : points)
  {
    requireIndexable(own.size());
  }
  trees_.resize(subdomains().size());
  subdomains().team().forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      trees_[local] = flags.empty() ? buildTree(partition, std::move(points[local]))
                                    : buildTreeWithout(partition, points[local], flags[local]);
    });
  boundsOfSubdomains_ = subdomains().ranks().concatenate(
    mapped(trees_, [](const auto& tree) { return tree.root.bounds; }));
  for (const Box& box : boundsOfSubdomains_)
  {
    merge(bounds_, box);
  }
  for (const SiteTree<Real>& tree : trees_)
  {
    siteCount_ += tree.sites.size();
  }
  siteCount_ = subdomains().ranks().sum(siteCount_);
}

template SiteTree<float> buildTree(Partition&, Buffer<Triple<float>>);
template SiteTree<double> buildTree(Partition&, Buffer<Triple<double>>);
template class SiteCloud<float>;
template class SiteCloud<double>;

} // namespace halvix::spatial
