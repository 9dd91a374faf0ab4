// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/WarpSearch.cuh"

namespace halvix
{

template <class Real, class Visitor>
constexpr int cudaBlockThreads<spatial::Search<Real, Visitor>> = spatial::searchThreads;

namespace spatial
{

template <class Real, class Visitor>
Index cudaSharedBytes(const Search<Real, Visitor>& kernel)
{
  return sharedBytesOfSearch(kernel.neighbors);
}

/// All lanes call this. Overload it in a visitor's namespace, for work that the warp shares.
template <class Visitor, class Real>
__device__ __forceinline__ void visitInWarp(
  const Visitor& visitor, bool isActive, Index row, Local site, Nearest<Real>& nearest)
{
  if (isActive)
  {
    visitor(row, site, nearest);
  }
}

template <class Real, class Visitor>
__device__ __forceinline__ void cudaThread(
  const Search<Real, Visitor>& kernel, Index rows, Index row)
{
  const bool isActive = row < rows;
  const Local site = kernel.siteOf(std::min(row, rows - 1));
  const TreeView<Real>& tree = kernel.trees.own;
  WarpSearch::Listed listed;
  if constexpr (std::is_same_v<Real, float>)
  {
    if (kernel.neighbors >= WarpSearch::fewestNeighbors &&
      kernel.neighbors <= WarpSearch::mostNeighbors && tree.count >= 2 * threadsPerWarp)
    {
      const Local first = __shfl_sync(wholeWarp, site, 0);
      listed = WarpSearch(
        tree, Nearest<Real>(kernel.trees, first, kernel.neighbors).probe(), kernel.neighbors)
                 .run(tree.sites[site].position(), first, isActive);
    }
  }
  Nearest<Real> nearest(kernel.trees, site, kernel.neighbors);
  nearest.offerListed(listed.count, site);
  if (isActive && nearest.radius() >= listed.limit)
  {
    nearest.clear();
    nearest.searchAround(site);
  }
  if (isActive)
  {
    nearest.searchGhosts();
  }
  __syncwarp();
  visitInWarp(kernel.visitor, isActive, row, site, nearest);
}

} // namespace spatial
} // namespace halvix
