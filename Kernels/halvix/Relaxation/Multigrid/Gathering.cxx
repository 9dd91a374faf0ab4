// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Multigrid/LevelMatrix.h"

#include "halvix/Device/Parallel.h"

#include <numeric>

namespace halvix::relaxation
{
namespace
{

std::vector<Local> consecutive(Index first, Index count)
{
  std::vector<Local> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// The global number of each node of this rank's subdomains, ghost nodes included.
std::vector<std::vector<Local>> numberNodes(
  const LevelMatrix& split, const std::vector<Index>& firsts)
{
  const Subdomains& subdomains = split.subdomains;
  const PerSubdomain<Local> numbers = tabulated(subdomains.size(),
    [&](int local)
    {
      return subdomains[local].copyOf(
        consecutive(firsts[subdomains.numberOf(local)], split.sizes[local]));
    });
  split.halo->exchange(numbers);
  return tabulated(
    subdomains.size(), [&](int local) { return subdomains[local].read(numbers[local]); });
}

/// Merges duplicate links and drops links to the node itself. Periodic faces can cause both.
void appendRow(Local node, Link* row, Link* end, std::vector<Link>& links)
{
  // An insertion sort is stable like std::stable_sort, and does not allocate for each short row.
  for (Link* link = row; link != end; ++link)
  {
    const auto byNode = [](const Link& one, const Link& other) { return one.node < other.node; };
    std::rotate(std::upper_bound(row, link, *link, byNode), link, link + 1);
  }
  for (const Link* link = row; link != end;)
  {
    const Local neighbour = link->node;
    double weight = 0;
    for (; link != end && link->node == neighbour; ++link)
    {
      weight += link->weight;
    }
    if (neighbour != node)
    {
      links.push_back({ neighbour, static_cast<float>(weight) });
    }
  }
}

/// Some rows of the whole matrix, on the host.
struct HostRows
{
  std::vector<std::uint32_t> degrees;
  std::vector<Link> links;
  std::vector<float> rowSums;
  std::vector<MortonCode> codes;
};

HostRows readRows(const LevelMatrix& split, int subdomain, const std::vector<Local>& numbers)
{
  Partition& partition = split.subdomains[subdomain];
  const Graph& graph = split.graphs[subdomain];
  HostRows rows{ {}, {}, partition.read(graph.rowSums), partition.read(split.codes[subdomain]) };
  const std::vector<std::uint32_t> firstLinks = partition.read(graph.firstLinks);
  std::vector<Link> links = partition.read(graph.links);
  for (Link& link : links)
  {
    link.node = numbers[link.node];
  }
  rows.links.reserve(links.size());
  for (Index node = 0; node < graph.rowSums.size(); ++node)
  {
    const std::size_t before = rows.links.size();
    appendRow(numbers[node], links.data() + firstLinks[node], links.data() + firstLinks[node + 1],
      rows.links);
    rows.degrees.push_back(rows.links.size() - before);
  }
  return rows;
}

LevelMatrix assemble(const LevelMatrix& split, const std::vector<std::vector<Local>>& numbers)
{
  const Subdomains& subdomains = split.subdomains;
  std::vector<HostRows> parts(subdomains.size());
  parallelFor(subdomains.size(), 1,
    [&](Index local, Index /*end*/)
    { parts[local] = readRows(split, static_cast<int>(local), numbers[local]); });
  const auto ofAllRanks = [&](auto list)
  { return subdomains.ranks().concatenate(joined(mapped(parts, list))); };
  std::vector<std::uint32_t> firstLinks = ofAllRanks(&HostRows::degrees);
  firstLinks.push_back(0);
  std::exclusive_scan(firstLinks.begin(), firstLinks.end(), firstLinks.begin(), 0U);
  const std::vector<Link> links = ofAllRanks(&HostRows::links);
  const std::vector<float> rowSums = ofAllRanks(&HostRows::rowSums);
  const std::vector<MortonCode> codes = ofAllRanks(&HostRows::codes);

  const int count = std::min(subdomains.size(), 1);
  LevelMatrix whole(std::make_shared<HaloPlan>(
    Subdomains::alone(subdomains.team(), count), std::vector<Routes>(count)));
  if (count > 0)
  {
    Partition& partition = whole.subdomains[0];
    whole.graphs.push_back(
      { partition.copyOf(firstLinks), partition.copyOf(links), partition.copyOf(rowSums) });
    whole.codes.push_back(partition.copyOf(codes));
    whole.sizes.assign(1, split.unknowns);
    whole.unknowns = split.unknowns;
  }
  return whole;
}

} // namespace

Gathered gather(const LevelMatrix& split)
{
  const Subdomains& subdomains = split.subdomains;
  const std::vector<Index> counts = subdomains.ranks().concatenate(
    mapped(split.graphs, [](const Graph& graph) { return graph.rowSums.size(); }));
  std::vector<Index> firsts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), firsts.begin(), Index{});
  const std::vector<std::vector<Local>> numbers = numberNodes(split, firsts);

  std::vector<Routes> collect(subdomains.size());
  std::vector<Routes> distribute(subdomains.size());
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    for (int other = 0; other < subdomains.total(); ++other)
    {
      if (other == 0 || subdomains.rankOf(other) != subdomains.rankOf(other - 1))
      {
        collect[subdomain].sends.push_back(
          { other, consecutive(0, counts[subdomains.numberOf(subdomain)]) });
      }
      if (subdomain == 0)
      {
        collect[subdomain].receives.push_back({ other, consecutive(firsts[other], counts[other]) });
      }
    }
    distribute[0].sends.push_back({ subdomain, numbers[subdomain] });
    distribute[subdomain].receives.push_back({ 0, consecutive(0, split.sizes[subdomain]) });
  }
  return { assemble(split, numbers), HaloPlan(subdomains, collect, Transport::Reach::AllRanks),
    HaloPlan(Subdomains::alone(subdomains.team(), subdomains.size()), distribute) };
}

} // namespace halvix::relaxation
