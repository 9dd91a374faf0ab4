// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/Distances.h"

namespace halvix::spatial
{
namespace
{

/// A squared distance within which a point has more than `rank` images of its own.
double squareHoldingImages(const Periods& periods, int rank)
{
  const auto axes = std::count_if(
    periods.lengths.begin(), periods.lengths.end(), [](double length) { return length > 0; });
  if (axes == 0)
  {
    return infinity;
  }
  const double steps = std::ceil(std::pow(rank + 1, 1 / static_cast<double>(axes)) / 2);
  const int eachWay = rank / 2 + 1;
  const double alongShortest = eachWay * periods.shortestEdge();
  return std::pow(1.001 * std::min(steps * periods.span(), alongShortest), 2);
}

} // namespace

template <class Real>
PerSubdomain<Real> distancesToNearest(const SiteCloud<Real>& cloud, const Periods& periods,
  int rank, bool countsCopies, double progress)
{
  const Subdomains& subdomains = cloud.subdomains();
  const bool isDivided = subdomains.total() > 1;
  PerSubdomain<Real> distances(subdomains.size());
  PerSubdomain<DistanceKey> radii(subdomains.size());
  PerSubdomain<Slot> borders(subdomains.size());
  const auto search =
    [&](Partition& partition, const TreeView<Real>& ghosts, Index rows, bool isFirst)
  {
    const int local = partition.index();
    const SearchTrees<Real> trees{ cloud.tree(local).viewOn(partition), ghosts };
    FindDistances<Real> kernel{ trees, rank,
      { trees, { periods, cloud.bounds() }, rank, countsCopies, squareHoldingImages(periods, rank),
        partition.address(distances[local]), isFirst ? partition.address(radii[local]) : nullptr,
        cloud.subdomainBox(local) },
      partition.address(borders[local]) };
    for (const Index step = partition.onHost() ? 256 * KiB : 16 * MiB; kernel.firstRow < rows;
         kernel.firstRow += step)
    {
      const Index count = std::min(step, rows - kernel.firstRow);
      launch(partition, count, kernel);
      partition.run().progress->advance(isFirst
          ? progress * static_cast<double>(count) / static_cast<double>(rows * subdomains.size())
          : 0);
    }
  };
  subdomains.team().forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const Index count = cloud.tree(local).sites.size();
      distances[local] = partition.allocate<Real>(count);
      radii[local] = partition.allocate<DistanceKey>(isDivided ? count : 0);
      search(partition, {}, count, true);
      if (radii[local])
      {
        borders[local] =
          Selection(partition, count, IsBorderSite{ partition.address(radii[local]) }).list();
      }
    });
  if (isDivided)
  {
    const auto ghosts = gatherGhostSites(cloud, periods, borders, radii, rank);
    subdomains.team().forEach(
      [&](Partition& partition)
      {
        search(partition, ghosts[partition.index()].tree.viewOn(partition),
          borders[partition.index()].size(), false);
      });
  }
  return distances;
}

template PerSubdomain<float> distancesToNearest(
  const SiteCloud<float>&, const Periods&, int, bool, double);
template PerSubdomain<double> distancesToNearest(
  const SiteCloud<double>&, const Periods&, int, bool, double);

} // namespace halvix::spatial
