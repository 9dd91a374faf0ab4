// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/GhostSites.h"

#include "halvix/Spatial/GhostSiteKernels.h"

namespace halvix::spatial
{
namespace
{

/// Items that a subdomain sends, and the number of the subdomain that each is for.
template <class T>
struct Mail
{
  explicit Mail(const Subdomains& subdomains)
    : items(subdomains.size())
    , labels(subdomains.size())
  {
  }

  /// Scans the counts, whose last is zero, and makes room for all.
  void allocate(Partition& partition, const Buffer<Index>& counts)
  {
    exclusiveSum(partition, counts);
    const Index count = partition.readLast(counts);
    requireNumberable(count);
    items[partition.index()] = partition.allocate<T>(count);
    labels[partition.index()] = partition.allocate<Slot>(count);
  }

  PerSubdomain<T> items;
  PerSubdomain<Slot> labels;
};

template <class Real>
Mail<Site<Real>> ask(const SiteCloud<Real>& cloud, const PerSubdomain<Slot>& borders,
  const PerSubdomain<DistanceKey>& reaches)
{
  const Subdomains& subdomains = cloud.subdomains();
  Mail<Site<Real>> queries(subdomains);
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
      AskSubdomains<Real> kernel{ partition.address(cloud.tree(local).sites),
        subdomains.address(borders, local), subdomains.address(reaches, local),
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
Mail<Point<Real>> answer(
  const SiteCloud<Real>& cloud, Mail<Site<Real>> asked, int neighbors, PerSubdomain<Local>& numbers)
{
  const Subdomains& subdomains = cloud.subdomains();
  const Redistribution redistribution(cloud.blocks(), std::move(asked.labels));
  const PerSubdomain<Site<Real>> queries = redistribution.send(std::move(asked.items));
  Mail<Point<Real>> replies(subdomains);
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
      const Buffer<Redistribution::Arrival> arrivals =
        partition.copyOf(redistribution.arrivals(local));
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

/// A subdomain wants one of another's sites in its halo.
struct Request
{
  int owner;
  int receiver;
  Local site;
};

/// Returns what a subdomain receives, and adds its requests to those for each rank.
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
  const std::vector<Local> numbersAtHome = partition.read(ghosts.numbersAtHome);

  std::vector<Route> receives;
  for (const auto& [owner, first, count] : ghosts.arrivals)
  {
    receives.push_back({ owner, {} });
    for (Index ghost = first; ghost < first + count; ++ghost)
    {
      if (used[sites[ghost]])
      {
        receives.back().elements.push_back(ownSites + sites[ghost]);
        byRank[subdomains.rankOf(owner)].push_back(
          { owner, subdomains.numberOf(local), numbersAtHome[ghost] });
      }
    }
  }
  return receives;
}

} // namespace

template <class Real>
std::vector<GhostSites<Real>> gatherGhostSites(const SiteCloud<Real>& cloud,
  const PerSubdomain<Slot>& borders, const PerSubdomain<DistanceKey>& reaches, int neighbors)
{
  PerSubdomain<Local> numbers;
  Mail<Point<Real>> replies = answer(cloud, ask(cloud, borders, reaches), neighbors, numbers);
  const Redistribution redistribution(cloud.blocks(), std::move(replies.labels));
  numbers = redistribution.send(std::move(numbers));
  for (int local = 0; local < cloud.subdomains().size(); ++local)
  {
    requireNumberable(cloud.tree(local).sites.size() + numbers[local].size());
  }
  std::vector<GhostSites<Real>> ghosts;
  for (SiteTree<Real>& tree :
    plantTrees(cloud.subdomains(), redistribution.send(std::move(replies.items))))
  {
    const auto local = static_cast<int>(ghosts.size());
    ghosts.push_back(
      { std::move(tree), redistribution.arrivals(local), std::move(numbers[local]) });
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
  // They come by rising receiver.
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
  return { subdomains, std::move(routes) };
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
