// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Spatial/GhostSiteKernels.h"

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

/// Launches ListQueries on `countOn(local)` sites. `prepare(local, kernel)` sets its other members.
template <class Real, class CountOn, class Prepare>
SendBuffers<Site<Real>> listQueries(const SiteCloud<Real>& cloud, const Periods& periods,
  PerSubdomain<Local>* numbers, const CountOn& countOn, const Prepare& prepare)
{
  const Subdomains& subdomains = cloud.subdomains();
  SendBuffers<Site<Real>> queries(subdomains);
  subdomains.team().forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const Index count = countOn(local);
      if (count == 0)
      {
        return;
      }
      const Buffer<Box> bounds = partition.copyOf(cloud.boundsOfSubdomains());
      const Buffer<Index> starts = partition.allocateZeros<Index>(count + 1);
      ListQueries<Real> kernel{ partition.address(cloud.tree(local).sites), nullptr, nullptr,
        partition.address(bounds), subdomains.total(), subdomains.numberOf(local),
        { periods, cloud.bounds() }, 0, partition.address(starts) };
      prepare(local, kernel);
      launch(partition, count, kernel);
      queries.allocate(partition, starts);
      kernel.queries = subdomains.address(queries.items, local);
      kernel.labels = subdomains.address(queries.labels, local);
      if (numbers)
      {
        (*numbers)[local] = partition.allocate<Local>(queries.items[local].size());
        kernel.numbers = subdomains.address(*numbers, local);
      }
      launch(partition, kernel.queries ? count : 0, kernel);
    });
  return queries;
}

template <class Real>
SendBuffers<Site<Real>> answerQueries(const SiteCloud<Real>& cloud, const Periods& periods,
  SendBuffers<Site<Real>> asked, int neighbors, PerSubdomain<Local>& numbers)
{
  const Subdomains& subdomains = cloud.subdomains();
  const Redistribution redistribution(cloud.blocks(), std::move(asked.labels));
  const PerSubdomain<Site<Real>> queries = redistribution.send(std::move(asked.items));
  SendBuffers<Site<Real>> replies(subdomains);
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
        MarkAnswers<Real>{ { tree, {} }, subdomains.address(queries, local), neighbors,
          { periods, cloud.bounds() }, answers });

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

template <class Real>
std::vector<GhostSites<Real>> sendGhosts(
  const SiteCloud<Real>& cloud, SendBuffers<Site<Real>> sent, PerSubdomain<Local> numbers)
{
  const Subdomains& subdomains = cloud.subdomains();
  const Redistribution redistribution(cloud.blocks(), std::move(sent.labels));
  numbers = redistribution.send(std::move(numbers));
  const PerSubdomain<Site<Real>> arrived = redistribution.send(std::move(sent.items));
  std::vector<GhostSites<Real>> ghosts(subdomains.size());
  subdomains.team().forEach(
    [&](Partition& partition)
    {
      const int local = partition.index();
      const Index count = arrived[local].size();
      requireIndexable(cloud.tree(local).sites.size() + count);
      Buffer<Triple<Real>> positions = partition.allocate<Triple<Real>>(count);
      launch(partition, count,
        AdoptGhosts<Real>{ partition.address(arrived[local]), partition.address(positions) });
      SiteTree<Real> tree = buildTree(partition, std::move(positions));
      launch(partition, count,
        AdoptGhosts<Real>{ partition.address(arrived[local]), nullptr,
          partition.address(tree.siteOfPoint), partition.address(tree.sites) });
      ghosts[local] = { std::move(tree), redistribution.runsTo(local), std::move(numbers[local]) };
    });
  return ghosts;
}

/// Subdomain `receiver` needs an element of subdomain `owner` in its halo.
struct Request
{
  int owner;
  int receiver;
  Local element;
};

/// Returns a subdomain's receiving routes, and appends its requests to `byRank`, by owner's rank.
template <class Real>
std::vector<Route> request(const Subdomains& subdomains, int local, const GhostSites<Real>& ghosts,
  const std::vector<Local>& elements, std::vector<std::vector<Request>>& byRank)
{
  const std::vector<Local> sites = subdomains[local].read(ghosts.tree.siteOfPoint);
  const std::vector<Local> inOwner = subdomains[local].read(ghosts.indicesInOwner);
  std::vector<Route> receives;
  for (const CommunicationPlan::Run& run : ghosts.arrivals)
  {
    receives.push_back({ run.sender, {} });
    for (Index ghost = run.firstSlot; ghost < run.firstSlot + run.count; ++ghost)
    {
      const Local element = elements[sites[ghost]];
      const bool repeats = ghost > run.firstSlot && inOwner[ghost] == inOwner[ghost - 1] &&
        element == elements[sites[ghost - 1]];
      if (element != noSite && !repeats)
      {
        receives.back().elements.push_back(element);
        byRank[subdomains.rankOf(run.sender)].push_back(
          { run.sender, subdomains.numberOf(local), inOwner[ghost] });
      }
    }
  }
  return receives;
}

} // namespace

template <class Real>
std::vector<GhostSites<Real>> gatherGhostSites(const SiteCloud<Real>& cloud, const Periods& periods,
  const PerSubdomain<Slot>& borders, const PerSubdomain<DistanceKey>& radii, int neighbors)
{
  SendBuffers<Site<Real>> queries = listQueries(
    cloud, periods, nullptr, [&](int local) { return borders[local].size(); },
    [&](int local, ListQueries<Real>& kernel)
    {
      kernel.border = cloud.subdomains().address(borders, local);
      kernel.radii = cloud.subdomains().address(radii, local);
    });
  PerSubdomain<Local> numbers;
  SendBuffers<Site<Real>> replies =
    answerQueries(cloud, periods, std::move(queries), neighbors, numbers);
  return sendGhosts(cloud, std::move(replies), std::move(numbers));
}

template <class Real>
std::vector<GhostSites<Real>> ghostSitesWithin(const SiteCloud<Real>& cloud, const Periods& periods,
  double radius, const PerSubdomain<Local>& names)
{
  if (cloud.subdomains().total() == 1)
  {
    return std::vector<GhostSites<Real>>(1);
  }
  PerSubdomain<Local> numbers(cloud.subdomains().size());
  SendBuffers<Site<Real>> sites = listQueries(
    cloud, periods, &numbers, [&](int local) { return cloud.tree(local).sites.size(); },
    [&](int local, ListQueries<Real>& kernel)
    {
      kernel.commonRadius = distanceKeyOf(radius * radius);
      kernel.names = cloud.subdomains().address(names, local);
    });
  return sendGhosts(cloud, std::move(sites), std::move(numbers));
}

template <class Real>
HaloPlan planHalo(const Subdomains& subdomains, const std::vector<GhostSites<Real>>& ghosts,
  const std::function<std::vector<Local>(int)>& elementsOn)
{
  std::vector<Routes> routes(subdomains.size());
  std::vector<std::vector<Request>> byRank(subdomains.ranks().size());
  for (int local = 0; local < subdomains.size(); ++local)
  {
    routes[local].receives = request(subdomains, local, ghosts[local], elementsOn(local), byRank);
  }
  // Requests arrive sorted by receiver, so each receiver gets a single route from an owner.
  for (const std::vector<Request>& requests : subdomains.ranks().allToAll(byRank))
  {
    for (const auto& [owner, receiver, element] : requests)
    {
      std::vector<Route>& sends = routes[subdomains.localOf(owner)].sends;
      if (sends.empty() || sends.back().peer != receiver)
      {
        sends.push_back({ receiver, {} });
      }
      sends.back().elements.push_back(element);
    }
  }
  return { subdomains, routes };
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define HALVIX_GHOST_SITES_IN(Real)                                                                \
  template std::vector<GhostSites<Real>> gatherGhostSites(const SiteCloud<Real>&, const Periods&,  \
    const PerSubdomain<Slot>&, const PerSubdomain<DistanceKey>&, int);                             \
  template std::vector<GhostSites<Real>> ghostSitesWithin(                                         \
    const SiteCloud<Real>&, const Periods&, double, const PerSubdomain<Local>&);                   \
  template HaloPlan planHalo(const Subdomains&, const std::vector<GhostSites<Real>>&,              \
    const std::function<std::vector<Local>(int)>&);
// NOLINTEND(bugprone-macro-parentheses)

HALVIX_GHOST_SITES_IN(float)
HALVIX_GHOST_SITES_IN(double)

} // namespace halvix::spatial
