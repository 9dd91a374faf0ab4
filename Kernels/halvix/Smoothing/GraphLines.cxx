// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/GraphLines.h"

#include "halvix/Smoothing/Steps.h"
#include "halvix/Smoothing/Transfers.h"

#include <numeric>
#include <unordered_map>

namespace halvix::smoothing
{
namespace
{

using spatial::NeighborGraph;
using spatial::SiteCloud;

template <class T>
using Lists = std::vector<std::vector<T>>;

/// A loop that can be aborted.
template <class T, class Visit>
void forEach(T* items, std::size_t count, Progress& progress, const Visit& visit)
{
  for (std::size_t index = 0; index < count; ++index)
  {
    if (index % MiB == 0)
    {
      progress.advance();
    }
    visit(items[index]);
  }
}

template <class Real>
PerSubdomain<Index> assignSiteIds(const SiteCloud<Real>& cloud, NeighborGraph& graph,
  const std::vector<Index>& subdomainStarts, Index firstId)
{
  const Subdomains& subdomains = cloud.subdomains();
  PerSubdomain<Index> ids;
  for (int local = 0; local < subdomains.size(); ++local)
  {
    ids.push_back(
      subdomains[local].allocate<Index>(subdomainStarts[local + 1] - subdomainStarts[local]));
    launch(subdomains[local], ids.back().size(),
      NumberPoints{ firstId + subdomainStarts[local], subdomains.address(ids, local) });
  }
  ids = cloud.toOwners(std::move(ids));
  PerSubdomain<Index> siteIds = subdomains.allocate<Index>(graph.sizes);
  for (int local = 0; local < subdomains.size(); ++local)
  {
    // Repeated in every byte, this is less than the complement of any id.
    constexpr int belowAllIds = 0x80;
    subdomains[local].setBytes(siteIds[local], belowAllIds);
    launch(subdomains[local], ids[local].size(),
      AssignSiteIds{ subdomains.address(ids, local),
        subdomains[local].address(cloud.tree(local).siteOfPoint),
        subdomains.address(siteIds, local) });
  }
  if (graph.halo)
  {
    graph.halo->exchange(siteIds);
  }
  return siteIds;
}

std::vector<Edge> readEdges(Partition& partition, const SlicedEllpack& rows, const Index* siteIds)
{
  const Buffer<Index> starts = partition.allocateZeros<Index>(rows.count + 1);
  ListEdges kernel{ rows.viewOn(partition), siteIds, partition.address(starts) };
  launch(partition, rows.count, kernel);
  exclusiveSum(partition, starts);
  const Buffer<Edge> edges = partition.allocate<Edge>(partition.readLast(starts));
  kernel.edges = partition.address(edges);
  launch(partition, edges ? rows.count : 0, kernel);
  // The edges are copied twice more on their way to the output.
  requireHostMemory(3 * edges.size() * bytesOf<Edge>);
  return partition.read(edges);
}

/// Returns the edges that start at this rank's input points. One point's edges are adjacent.
Lists<Edge> sendEdgesToInputRanks(const Subdomains& subdomains, const NeighborGraph& graph,
  const PerSubdomain<Index>& siteIds, const std::vector<Index>& rankStarts)
{
  Lists<Edge> byRank(subdomains.ranks().size());
  Lists<Edge> own;
  for (int local = 0; local < subdomains.size(); ++local)
  {
    for (const SlicedEllpack* rows : { &graph.inner[local], &graph.border[local] })
    {
      own.push_back(readEdges(subdomains[local], *rows, subdomains.address(siteIds, local)));
      if (!subdomains.ranks().alone())
      {
        const std::vector<Edge> edges = std::exchange(own.back(), {});
        forEach(edges.data(), edges.size(), subdomains.team().progress(),
          [&](const Edge& edge) { byRank[rangeOf(rankStarts, edge.from)].push_back(edge); });
      }
    }
  }
  return subdomains.ranks().alone() ? std::move(own) : subdomains.ranks().allToAll(byRank);
}

/// Gives each source its edges, sorted by start point. The end points are still global ids.
void sortEdges(const Lists<Edge>& lists, const std::vector<Index>& sourceStarts,
  std::vector<SmoothedPoints>& smoothed, Progress& progress)
{
  const Index firstId = sourceStarts.front();
  std::vector<Index> places(sourceStarts.back() - firstId + 1);
  for (const std::vector<Edge>& edges : lists)
  {
    forEach(edges.data(), edges.size(), progress,
      [&](const Edge& edge) { ++places[edge.from - firstId + 1]; });
  }
  std::partial_sum(places.begin(), places.end(), places.begin());
  HostArray all{ nullptr, ScalarType::Int64, 2 * places.back() };
  allocateArrays({ &all });
  for (std::size_t source = 0; source < smoothed.size(); ++source)
  {
    const Index first = places[sourceStarts[source] - firstId];
    const Index end = places[sourceStarts[source + 1] - firstId];
    smoothed[source].edges = all.slice(2 * first, 2 * (end - first));
  }
  for (const std::vector<Edge>& edges : lists)
  {
    forEach(edges.data(), edges.size(), progress,
      [&](const Edge& edge) { all.as<Edge>()[places[edge.from - firstId]++] = edge; });
  }
}

/// Converts one source's edges from global ids to its own point indices. Returns the ids of the far
/// ends, which are the neighbours in other sources or ranks.
std::vector<Index> renumber(const HostArray& edges, Index firstId, Index endId, Progress& progress)
{
  std::vector<Index> farIds;
  std::unordered_map<Index, Index> farNumbers;
  const auto numberOfFar = [&](Index id)
  {
    const auto [entry, isNew] = farNumbers.try_emplace(id, endId - firstId + farIds.size());
    if (isNew)
    {
      farIds.push_back(id);
    }
    return entry->second;
  };
  forEach(edges.as<Index>(), edges.size, progress,
    [&](Index& id) { id = id >= firstId && id < endId ? id - firstId : numberOfFar(id); });
  return farIds;
}

/// Fetches the smoothed position of each far end from the rank whose input holds that point.
void locateFarEnds(const Collectives& ranks, const Lists<Index>& farIds,
  const std::vector<Index>& rankStarts, const std::vector<Index>& sourceStarts,
  std::vector<SmoothedPoints>& smoothed, Progress& progress)
{
  Lists<Index> questions(ranks.size());
  for (const std::vector<Index>& ids : farIds)
  {
    for (const Index id : ids)
    {
      questions[rangeOf(rankStarts, id)].push_back(id);
    }
  }
  questions = ranks.allToAll(questions);
  const auto positionOf = [&](Index id)
  {
    const Index source = rangeOf(sourceStarts, id);
    const ArrayView xyz =
      ArrayView(smoothed[source].positions).slice(3 * (id - sourceStarts[source]), 3);
    return Vector{ xyz.at(0), xyz.at(1), xyz.at(2) };
  };
  const Lists<Vector> answers = ranks.allToAll(
    mapped(questions, [&](const std::vector<Index>& ids) { return mapped(ids, positionOf); }));

  std::vector<Index> taken(ranks.size());
  for (std::size_t source = 0; source < smoothed.size(); ++source)
  {
    std::vector<double> ends;
    for (const Index id : farIds[source])
    {
      const Index rank = rangeOf(rankStarts, id);
      const Vector& end = answers[rank][taken[rank]++];
      ends.insert(ends.end(), { end.x, end.y, end.z });
    }
    smoothed[source].farEnds =
      converted(ArrayView::of(ends.data(), static_cast<Index>(ends.size())),
        smoothed[source].positions.type, progress);
  }
}

} // namespace

template <class Real>
void addLines(const SiteCloud<Real>& cloud, NeighborGraph& graph,
  const std::vector<PointSource>& sources, std::vector<SmoothedPoints>& smoothed)
{
  const Subdomains& subdomains = cloud.subdomains();
  const Collectives ranks = subdomains.ranks();
  Progress& progress = subdomains.team().progress();
  std::vector<Index> sourceStarts = sourceStartsOf(sources);
  std::vector<Index> rankStarts = ranks.allGather(sourceStarts.back());
  std::exclusive_scan(rankStarts.begin(), rankStarts.end(), rankStarts.begin(), Index{ 0 });
  const Index firstId = rankStarts[ranks.rank()];
  for (Index& start : sourceStarts)
  {
    start += firstId;
  }

  const PerSubdomain<Index> siteIds =
    assignSiteIds(cloud, graph, subdomainStartsOf(subdomains, sources), firstId);
  sortEdges(sendEdgesToInputRanks(subdomains, graph, siteIds, rankStarts), sourceStarts, smoothed,
    progress);
  const Lists<Index> farIds = tabulated(sources.size(),
    [&](std::size_t source)
    {
      return renumber(
        smoothed[source].edges, sourceStarts[source], sourceStarts[source + 1], progress);
    });
  locateFarEnds(ranks, farIds, rankStarts, sourceStarts, smoothed, progress);
}

template void addLines(const SiteCloud<float>&, NeighborGraph&, const std::vector<PointSource>&,
  std::vector<SmoothedPoints>&);
template void addLines(const SiteCloud<double>&, NeighborGraph&, const std::vector<PointSource>&,
  std::vector<SmoothedPoints>&);

} // namespace halvix::smoothing
