// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/SiteTree.h"

#include "halvix/Primitives/MergeSort.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Spatial/SiteTreeKernels.h"

namespace halvix::spatial
{
namespace
{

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
    MergeDuplicates<Real>{ partition.address(sorted), partition.address(sitesBefore),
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
  tree.nodes = partition.allocate<BvhNode>(leaves - 1);
  const Buffer<Local> otherBounds = partition.allocate<Local>(leaves - 1);
  partition.setBytes(otherBounds, 0xFF);
  const Buffer<Root> root = partition.allocate<Root>(1);
  launch(partition, leaves,
    JoinLeaves<Real>{ partition.address(tree.sites), partition.address(levels),
      partition.address(tree.leafStarts), static_cast<Local>(leaves), partition.address(tree.nodes),
      partition.address(otherBounds), partition.address(root) });
  tree.root = partition.readLast(root);
}

} // namespace

template <class Real>
std::vector<SiteTree<Real>> buildTrees(
  const Subdomains& subdomains, PerSubdomain<Triple<Real>> points)
{
  std::vector<SiteTree<Real>> trees(subdomains.size());
  subdomains.team().forEach(
    [&](Partition& partition)
    {
      SiteTree<Real>& tree = trees[partition.index()];
      if (Buffer<Triple<Real>>& own = points[partition.index()])
      {
        if (const Buffer<Level> levels = sortIntoSites(partition, std::move(own), tree))
        {
          buildNodes(partition, levels, tree);
        }
      }
    });
  return trees;
}

template std::vector<SiteTree<float>> buildTrees(const Subdomains&, PerSubdomain<Triple<float>>);
template std::vector<SiteTree<double>> buildTrees(const Subdomains&, PerSubdomain<Triple<double>>);

} // namespace halvix::spatial
