// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Neighbors/NearestNeighbors.h"

#include "halvix/Core/Choices.h"
#include "halvix/Device/DownloadQueue.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Neighbors/Kernels.h"
#include "halvix/Runtime/Executor.h"
#include "halvix/Spatial/SiteCloud.h"

namespace halvix
{
namespace
{

using namespace neighbors;

/// What a partition keeps between runs: the tree, and the points of each of its sites.
template <class Real>
struct SearchIndex
{
  spatial::SiteTree<Real> tree;
  spatial::SitePoints sorted;
};

template <class Real>
SearchIndex<Real> buildIndex(Partition& partition, const ArrayView& positions, double progress)
{
  const Index count = positions.size / 3;
  Buffer<Triple<Real>> uploaded = partition.allocate<Triple<Real>>(count);
  partition.upload(partition.address(uploaded), count * bytesOf<Triple<Real>>,
    segmentsOf({ positions }, 0, positions.size, scalarTypeOf<Real>()), progress);
  spatial::SiteTree<Real> tree = spatial::buildTree(partition, std::move(uploaded));
  if (const double span = longestSideOf(tree.root.bounds); span > 1e150)
  {
    throw BadInput(text("The points span ", span,
      ", so their distances overflow. Scale them, or make coordinates that mean 'no data' NaN."));
  }
  spatial::SitePoints sorted(partition, tree.siteOfPoint, tree.sites.size());
  launch(partition, tree.sites.size(),
    TagWithPoints<Real>{ sorted.viewOn(partition), partition.address(tree.sites) });
  return { std::move(tree), std::move(sorted) };
}

/// Fills the rows of the points from `first` up to `end`, in as many rounds as memory demands.
template <class Real>
void listRows(Partition& partition, const SearchIndex<Real>& index, Index first, Index end,
  Index roundBytes, const NeighborLists& lists, double progress)
{
  const Index count = index.sorted.points.size();
  const auto width = static_cast<int>(lists.indices.size / count);
  const Index rowBytes = width * (bytesOf<Index> + bytesOf<Real>);
  const Index roundRows = std::max<Index>(KiB, roundBytes / (rowBytes + 2 * bytesOf<Slot>));
  const PointsBySite sorted = index.sorted.viewOn(partition);
  const spatial::TreeView<Real> tree = index.tree.viewOn(partition);
  DownloadQueue downloads(partition);
  for (Index begin = first; begin < end; begin += roundRows)
  {
    const Index size = std::min(roundRows, end - begin);
    const Buffer<Slot> places = Selection(
      partition, count, IsSought{ sorted, static_cast<Slot>(tree.count), begin, begin + size })
                                  .list();
    const Buffer<Slot> sites = partition.allocate<Slot>(places.size());
    moveItems(partition, places.size(), bytesOf<Slot>, sorted.sites, partition.address(places),
      { reinterpret_cast<std::byte*>(partition.address(sites)) });
    downloads.open(size * rowBytes, 2);
    const Rows<Real> rows{ begin, begin + size, width,
      static_cast<Index*>(downloads.stage(lists.indices.slice(begin * width, size * width))),
      static_cast<Real*>(downloads.stage(lists.distances.slice(begin * width, size * width))) };
    launch(partition, places.size() < size ? size : 0,
      PadUnplaced<Real>{ partition.address(index.tree.siteOfPoint), rows });

    // Each launch is short, so that a long search reports its progress and can be aborted.
    const Index step = partition.onHost() ? 256 * KiB : 16 * MiB;
    for (Index done = 0; done < places.size(); done += step)
    {
      const Index searches = std::min(step, places.size() - done);
      launch(partition, searches,
        ListNeighbors<Real>{ { tree, {} }, width,
          { sorted, partition.address(places) + done, rows }, partition.address(sites), done });
      partition.run().progress->advance(
        progress * static_cast<double>(searches) / static_cast<double>(count));
    }
    downloads.send();
  }
  downloads.finish();
}

template <class Real>
void search(Team& team, const ArrayView& positions, NeighborLists& lists)
{
  using Indexes = std::vector<std::optional<SearchIndex<Real>>>;
  const auto indexes = team.reuseOrBuild<Indexes>([](const Indexes& /*old*/) { return true; },
    [&]
    {
      team.beginPhase("sort");
      auto built = std::make_shared<Indexes>(team.size());
      team.forEach(
        [&](Partition& partition) {
          (*built)[partition.index()] = buildIndex<Real>(partition, positions, 0.1 / team.size());
        });
      return built;
    });

  team.beginPhase("search");
  team.allocateOutput({ &lists.indices, &lists.distances });
  const Index count = positions.size / 3;
  team.forEachInTurn(
    [&](Partition& partition)
    {
      const Device& device = partition.device();
      const Index all = lists.indices.bytes() + lists.distances.bytes() + 2 * count * bytesOf<Slot>;
      const bool writesInPlace = partition.canAddress(lists.indices.location.gpu);
      const int own = partition.index();
      listRows(partition, *(*indexes)[own], count * own / team.size(),
        count * (own + 1) / team.size(),
        writesInPlace ? all : (device.budget() - device.heldBytes()) / 2, lists, 0.9);
    });
}

/// The rates are those of the smoother's search.
Workload workloadOf(const ArrayView& positions, int neighbors)
{
  const auto points = static_cast<double>(positions.size) / 3;
  const double searches = points * (neighbors + 10);
  Workload workload{ { searches * 75e-9 / hostThreads(),
                       1e-3 + searches * 0.1e-9 + points * neighbors * 12 / 50e9, points * 1e-9 },
    std::max<Index>(1, positions.size / 3) };
  workload.noteInputs({ positions });
  return workload;
}

} // namespace

NeighborLists NearestNeighbors::run(
  const Execution& execution, const ArrayView& positions, int count)
{
  if (positions.size < 0 || positions.size % 3 != 0 || (positions.size > 0 && !positions))
  {
    throw BadInput(text("There are ", positions ? positions.size : 0,
      " coordinates in memory. Give three for each point."));
  }
  spatial::requireNeighbors(count);
  const Index points = positions.size / 3;
  if (constexpr Index most = std::numeric_limits<Local>::max() - 1; points > most)
  {
    throw BadInput(text("There are ", points, " points, and the most is ", most, ". Split them."));
  }
  NeighborLists lists;
  const Report report = executor().run(execution, workloadOf(positions, count),
    [&](Team& team)
    {
      lists.indices = { nullptr, ScalarType::Int64, points * count };
      lists.distances = { nullptr, floatingTypeFor(positions.type), points * count };
      if (points > 0)
      {
        withReal(
          lists.distances.type, [&](auto zero) { search<decltype(zero)>(team, positions, lists); });
      }
      team.deliver({ &lists.indices, &lists.distances });
    });
  lists.report = report;
  return lists;
}

} // namespace halvix
