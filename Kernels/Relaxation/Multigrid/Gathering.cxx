#include "halvix/Relaxation/Multigrid/Gathering.h"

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

/// For each node of this rank's pieces, copies too, its number in the whole.
std::vector<std::vector<Local>> numberNodes(const Network& split, const std::vector<Index>& firsts)
{
  const Pieces& pieces = split.pieces;
  Spread<Local> numbers;
  for (int piece = 0; piece < pieces.size(); ++piece)
  {
    numbers.push_back(
      pieces[piece].copyOf(consecutive(firsts[pieces.numberOf(piece)], split.sizes[piece])));
  }
  split.halo->exchange(numbers);
  std::vector<std::vector<Local>> onHost;
  onHost.reserve(numbers.size());
  for (int piece = 0; piece < pieces.size(); ++piece)
  {
    onHost.push_back(pieces[piece].read(numbers[piece]));
  }
  return onHost;
}

/// Through a periodic face, a node may have had a link to itself, or two to one neighbour.
void appendRow(Local node, std::vector<Link> row, std::vector<Link>& links)
{
  std::stable_sort(row.begin(), row.end(),
    [](const Link& one, const Link& other) { return one.node < other.node; });
  for (auto link = row.begin(); link != row.end();)
  {
    const Local neighbour = link->node;
    double weight = 0;
    for (; link != row.end() && link->node == neighbour; ++link)
    {
      weight += link->weight;
    }
    if (neighbour != node)
    {
      links.push_back({ neighbour, static_cast<float>(weight) });
    }
  }
}

Network assemble(const Network& split, const std::vector<std::vector<Local>>& numbers)
{
  const Pieces& pieces = split.pieces;
  std::vector<std::uint32_t> degrees;
  std::vector<Link> links;
  std::vector<float> leaks;
  std::vector<PlaceCode> codes;
  for (int piece = 0; piece < pieces.size(); ++piece)
  {
    Partition& partition = pieces[piece];
    const Graph& graph = split.graphs[piece];
    const std::vector<std::uint32_t> firstLinks = partition.read(graph.firstLinks);
    std::vector<Link> ownLinks = partition.read(graph.links);
    for (Link& link : ownLinks)
    {
      link.node = numbers[piece][link.node];
    }
    for (Index node = 0; node < graph.leaks.size(); ++node)
    {
      const std::size_t before = links.size();
      appendRow(numbers[piece][node],
        { ownLinks.begin() + firstLinks[node], ownLinks.begin() + firstLinks[node + 1] }, links);
      degrees.push_back(links.size() - before);
    }
    const std::vector<float> ownLeaks = partition.read(graph.leaks);
    leaks.insert(leaks.end(), ownLeaks.begin(), ownLeaks.end());
    const std::vector<PlaceCode> ownCodes = partition.read(split.codes[piece]);
    codes.insert(codes.end(), ownCodes.begin(), ownCodes.end());
  }
  const Peers peers = pieces.peers();
  std::vector<std::uint32_t> firstLinks = peers.concatenate(degrees);
  firstLinks.push_back(0);
  std::exclusive_scan(firstLinks.begin(), firstLinks.end(), firstLinks.begin(), 0U);
  links = peers.concatenate(links);
  leaks = peers.concatenate(leaks);
  codes = peers.concatenate(codes);

  const int count = std::min(pieces.size(), 1);
  Network whole(
    std::make_shared<HaloPlan>(Pieces::alone(pieces.team(), count), std::vector<Routes>(count)));
  if (count > 0)
  {
    Partition& partition = whole.pieces[0];
    whole.graphs.push_back(
      { partition.copyOf(firstLinks), partition.copyOf(links), partition.copyOf(leaks) });
    whole.codes.push_back(partition.copyOf(codes));
    whole.sizes = { split.unknowns };
    whole.unknowns = split.unknowns;
  }
  return whole;
}

} // namespace

Gathered gather(const Network& split)
{
  const Pieces& pieces = split.pieces;
  std::vector<Index> counts;
  counts.reserve(split.graphs.size());
  for (const Graph& graph : split.graphs)
  {
    counts.push_back(graph.leaks.size());
  }
  counts = pieces.peers().concatenate(counts);
  std::vector<Index> firsts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), firsts.begin(), Index{});
  const std::vector<std::vector<Local>> numbers = numberNodes(split, firsts);

  std::vector<Routes> collect(pieces.size());
  std::vector<Routes> distribute(pieces.size());
  for (int piece = 0; piece < pieces.size(); ++piece)
  {
    for (int other = 0; other < pieces.total(); ++other)
    {
      if (other == 0 || pieces.rankOf(other) != pieces.rankOf(other - 1))
      {
        collect[piece].sends.push_back({ other, consecutive(0, counts[pieces.numberOf(piece)]) });
      }
      if (piece == 0)
      {
        collect[piece].receives.push_back({ other, consecutive(firsts[other], counts[other]) });
      }
    }
    distribute[0].sends.push_back({ piece, numbers[piece] });
    distribute[piece].receives.push_back({ 0, consecutive(0, split.sizes[piece]) });
  }
  return { assemble(split, numbers), HaloPlan(pieces, std::move(collect)),
    HaloPlan(Pieces::alone(pieces.team(), pieces.size()), std::move(distribute)) };
}

} // namespace halvix::relaxation
