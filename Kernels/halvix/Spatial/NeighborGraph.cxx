// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/NeighborGraph.h"

namespace halvix::spatial
{
namespace
{

/// The items that each subdomain sends, each labelled with its destination subdomain.
template <class T>
struct SendBuffers
{
  explicit SendBuffers(const Subdomains& subdomains)
    : items(subdomains.size())
    , labels(subdomains.size())
  {
  }

  /// Scans `counts`, whose last entry must be zero, and allocates buffers for their total.
  void allocate(Partition& partition, const Buffer<Index>& counts)
  {
    exclusiveSum(partition, counts);
    const Index count = partition.readLast(counts);
    requireIndexable(count);
    items[partition.index()] = partition.allocate<T>(count);
    labels[partition.index()] = partition.allocate<Slot>(count);
  }

  PerSubdomain<T> items;
  PerSubdomain<Slot> labels;
};

template <class Real>
SendBuffers<Site<Real>> makeQueries(const SiteCloud<Real>& cloud, const PerSubdomain<Slot>& borders,
  const PerSubdomain<DistanceKey>& radii)
{
  const Subdomains& subdomains = cloud.subdomains();
  SendBuffers<Site<Real>> queries(subdomains);
  subdomains.team().forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const Index count = borders[local].size();
      if (count == 0)
      {
        return;
      }
      const Buffer<Box> bounds = partition.copyOf(cloud.boundsOfSubdomains());
      const Buffer<Index> starts = partition.allocateZeros<Index>(count + 1);
      ListQueries<Real> kernel{ partition.address(cloud.tree(local).sites),
        subdomains.address(borders, local), subdomains.address(radii, local),
        partition.address(bounds), subdomains.total(), subdomains.numberOf(local),
        partition.address(starts) };
      launch(partition, count, kernel);
      queries.allocate(partition, starts);
      kernel.queries = subdomains.address(queries.items, local);
      kernel.labels = subdomains.address(queries.labels, local);
      launch(partition, kernel.queries ? count : 0, kernel);
    });
  return queries;
}

template <class Real>
SendBuffers<Triple<Real>> answerQueries(const SiteCloud<Real>& cloud, SendBuffers<Site<Real>> asked,
  int neighbors, PerSubdomain<Local>& numbers)
{
  const Subdomains& subdomains = cloud.subdomains();
  const Redistribution redistribution(cloud.blocks(), std::move(asked.labels));
  const PerSubdomain<Site<Real>> queries = redistribution.send(std::move(asked.items));
  SendBuffers<Triple<Real>> replies(subdomains);
  numbers.resize(subdomains.size());
  subdomains.team().forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      if (!queries[local])
      {
        return;
      }
      const TreeView<Real> tree = cloud.tree(local).viewOn(partition);
      const auto arrivals = partition.copyOf(redistribution.runsTo(local));
      const Index words = divideUp(tree.count, marksPerWord);
      const auto marks = partition.allocateZeros<std::uint32_t>(words * arrivals.size());
      const Answers answers{ partition.address(arrivals), partition.address(marks), words };
      launch(partition, queries[local].size(),
        MarkAnswers<Real>{ { tree, {} }, subdomains.address(queries, local), neighbors, answers });

      const Buffer<Index> starts = partition.allocateZeros<Index>(marks.size() + 1);
      launch(partition, marks.size(), CountAnswers{ answers.marks, partition.address(starts) });
      replies.allocate(partition, starts);
      numbers[local] = partition.allocate<Local>(replies.items[local].size());
      launch(partition, marks.size(),
        ListAnswers<Real>{ tree.sites, answers, partition.address(starts),
          subdomains.address(replies.items, local), subdomains.address(numbers, local),
          subdomains.address(replies.labels, local) });
    });
  return replies;
}

/// Subdomain `receiver` needs a site of subdomain `owner` in its halo.
struct Request
{
  int owner;
  int receiver;
  Local site;
};

/// Returns a subdomain's receiving routes, and appends its requests to `byRank`, by owner's rank.
template <class Real>
std::vector<Route> request(const SiteCloud<Real>& cloud, int local, const GhostSites<Real>& ghosts,
  const SlicedEllpack& borderRows, std::vector<std::vector<Request>>& byRank)
{
  const Subdomains& subdomains = cloud.subdomains();
  Partition& partition = subdomains[local];
  const auto ownSites = static_cast<Local>(cloud.tree(local).sites.size());
  const auto marks = partition.allocateZeros<std::int32_t>(ghosts.tree.sites.size());
  launch(partition, borderRows.count,
    MarkUsedGhosts{ borderRows.viewOn(partition), ownSites, partition.address(marks) });
  const std::vector<std::int32_t> used = partition.read(marks);
  const std::vector<Local> sites = partition.read(ghosts.tree.siteOfPoint);
  const std::vector<Local> indicesInOwner = partition.read(ghosts.indicesInOwner);

  std::vector<Route> receives;
  for (const CommunicationPlan::Run& run : ghosts.arrivals)
  {
    receives.push_back({ run.sender, {} });
    for (Index ghost = run.firstSlot; ghost < run.firstSlot + run.count; ++ghost)
    {
      if (used[sites[ghost]])
      {
        receives.back().elements.push_back(ownSites + sites[ghost]);
        byRank[subdomains.rankOf(run.sender)].push_back(
          { run.sender, subdomains.numberOf(local), indicesInOwner[ghost] });
      }
    }
  }
  return receives;
}

} // namespace

template <class Real>
std::vector<GhostSites<Real>> gatherGhostSites(const SiteCloud<Real>& cloud,
  const PerSubdomain<Slot>& borders, const PerSubdomain<DistanceKey>& radii, int neighbors)
{
  PerSubdomain<Local> numbers;
  SendBuffers<Triple<Real>> replies =
    answerQueries(cloud, makeQueries(cloud, borders, radii), neighbors, numbers);
  const Redistribution redistribution(cloud.blocks(), std::move(replies.labels));
  numbers = redistribution.send(std::move(numbers));
  for (int local = 0; local < cloud.subdomains().size(); ++local)
  {
    requireIndexable(cloud.tree(local).sites.size() + numbers[local].size());
  }
  std::vector<GhostSites<Real>> ghosts;
  for (SiteTree<Real>& tree : cloud.treesOf(redistribution.send(std::move(replies.items))))
  {
    const auto local = static_cast<int>(ghosts.size());
    ghosts.push_back({ std::move(tree), redistribution.runsTo(local), std::move(numbers[local]) });
  }
  return ghosts;
}

template <class Real>
HaloPlan planHalo(const SiteCloud<Real>& cloud, const std::vector<GhostSites<Real>>& ghosts,
  const std::vector<SlicedEllpack>& borderRows)
{
  const Subdomains& subdomains = cloud.subdomains();
  std::vector<Routes> routes(subdomains.size());
  std::vector<std::vector<Request>> byRank(subdomains.ranks().size());
  for (int local = 0; local < subdomains.size(); ++local)
  {
    routes[local].receives = request(cloud, local, ghosts[local], borderRows[local], byRank);
  }
  // Requests arrive sorted by receiver, so each receiver gets a single route from an owner.
  for (const std::vector<Request>& requests : subdomains.ranks().allToAll(byRank))
  {
    for (const auto& [owner, receiver, site] : requests)
    {
      std::vector<Route>& sends = routes[subdomains.localOf(owner)].sends;
      if (sends.empty() || sends.back().peer != receiver)
      {
        sends.push_back({ receiver, {} });
      }
      sends.back().elements.push_back(site);
    }
  }
  return { subdomains, routes };
}

template std::vector<GhostSites<float>> gatherGhostSites(
  const SiteCloud<float>&, const PerSubdomain<Slot>&, const PerSubdomain<DistanceKey>&, int);
template std::vector<GhostSites<double>> gatherGhostSites(
  const SiteCloud<double>&, const PerSubdomain<Slot>&, const PerSubdomain<DistanceKey>&, int);
template HaloPlan planHalo(const SiteCloud<float>&, const std::vector<GhostSites<float>>&,
  const std::vector<SlicedEllpack>&);
template HaloPlan planHalo(const SiteCloud<double>&, const std::vector<GhostSites<double>>&,
  const std::vector<SlicedEllpack>&);

} // namespace halvix::spatial
