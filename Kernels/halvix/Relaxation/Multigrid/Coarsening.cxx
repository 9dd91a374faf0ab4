// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Multigrid/LevelMatrix.h"

#include "halvix/Device/Parallel.h"
#include "halvix/Primitives/Bits.h"
#include "halvix/Primitives/Launch.h"

#include <numeric>

namespace halvix::relaxation
{
namespace
{

// The first round pairs nearly all nodes of a uniform image.
constexpr int matchingRounds = 3;

constexpr int mostPasses = 16;

/// Returns the distinct aggregates on a halo route, sorted, so that sender and receiver get the
/// same list. Replaces each label by `first` plus its index in that list. A bit for each aggregate
/// does this several times as fast as sorting.
std::vector<Local> distinctAggregates(std::vector<Local>& labels, Index first)
{
  std::vector<std::uint64_t> words(*std::max_element(labels.begin(), labels.end()) / 64 + 1);
  for (const Local label : labels)
  {
    if (label != noNode)
    {
      words[label / 64] |= std::uint64_t{ 1 } << label % 64;
    }
  }
  std::vector<Local> distinct;
  std::vector<Local> before(words.size());
  for (std::size_t word = 0; word < words.size(); ++word)
  {
    before[word] = static_cast<Local>(first + distinct.size());
    for (std::uint64_t left = words[word]; left != 0; left &= left - 1)
    {
      distinct.push_back(static_cast<Local>(64 * word + lowestBit(left)));
    }
  }
  for (Local& label : labels)
  {
    label = label == noNode ? noNode
                            : before[label / 64] +
        countBits(words[label / 64] & ((std::uint64_t{ 1 } << label % 64) - 1));
  }
  return distinct;
}

/// One pass of pairwise aggregation, which about halves the number of nodes.
class Pass
{
public:
  /// A level's first pass fills `inverseDiagonal`. Later passes are given an empty one.
  Pass(const LevelMatrix& fine, float goodCost, const PerSubdomain<float>& inverseDiagonal)
    : fine_(fine)
    , subdomains_(fine.subdomains)
    , goodCost_(goodCost)
    , mates_(fine.allocate<Local>())
    , choices_(fine.allocate<Local>())
  {
    listMembers(pairUp(inverseDiagonal));
    mates_.clear();
    choices_.clear();
  }

  Aggregation aggregation;

  LevelMatrix contract()
  {
    std::vector<Index> sizes = counts_;
    LevelMatrix coarse(std::make_shared<HaloPlan>(subdomains_, routeAggregates(sizes)));
    coarse.sizes = sizes;
    coarse.codes = std::move(codes_);
    coarse.diagonalSums = std::move(diagonalSums_);
    coarse.unknowns =
      subdomains_.ranks().sum(std::accumulate(counts_.begin(), counts_.end(), Index{}));

    coarse.graphs.resize(subdomains_.size());
    fine_.forEach(
      [&](int subdomain, const auto& matrix)
      {
        Graph& graph = coarse.graphs[subdomain];
        graph.firstLinks = subdomains_[subdomain].allocate<std::uint32_t>(counts_[subdomain] + 1);
        mergeLinks(subdomain, matrix, graph);
        exclusiveSum(subdomains_[subdomain], graph.firstLinks);
      });
    fine_.forEach(
      [&](int subdomain, const auto& matrix)
      {
        Graph& graph = coarse.graphs[subdomain];
        graph.links =
          subdomains_[subdomain].allocate<Link>(subdomains_[subdomain].readLast(graph.firstLinks));
        graph.rowSums = subdomains_[subdomain].allocate<float>(counts_[subdomain]);
        mergeLinks(subdomain, matrix, graph);
      });
    return coarse;
  }

private:
  [[nodiscard]] Pairing pairingOn(int subdomain) const
  {
    return { subdomains_.address(fine_.codes, subdomain),
      subdomains_.address(fine_.diagonalSums, subdomain), subdomains_.address(mates_, subdomain),
      subdomains_.address(choices_, subdomain), goodCost_, 2 * goodCost_ };
  }

  /// Returns the exclusive scan of JoinPairs::leads, which numbers the aggregates by leading node.
  [[nodiscard]] PerSubdomain<Local> pairUp(const PerSubdomain<float>& inverseDiagonal) const
  {
    PerSubdomain<Local> numbers;
    fine_.forEach(
      [&](int subdomain, const auto& matrix)
      {
        using Operator = std::decay_t<decltype(matrix)>;
        Partition& partition = subdomains_[subdomain];
        const Index nodes = fine_.sizes[subdomain];
        const Pairing pairing = pairingOn(subdomain);
        launch(partition, nodes,
          BeginPairing<Operator>{
            matrix, pairing, subdomains_.address(inverseDiagonal, subdomain) });
        for (int round = 0; round < matchingRounds; ++round)
        {
          launch(partition, nodes, ChoosePartners<Operator>{ matrix, pairing });
          launch(partition, nodes, MatchPartners{ pairing });
        }
        const Buffer<Local>& leads = numbers.emplace_back(partition.allocate<Local>(nodes + 1));
        launch(partition, nodes + 1,
          JoinPairs<Operator>{ matrix, pairing, nodes, partition.address(leads) });
        exclusiveSum(partition, leads);
      });
    return numbers;
  }

  void listMembers(const PerSubdomain<Local>& numbers)
  {
    for (int subdomain = 0; subdomain < subdomains_.size(); ++subdomain)
    {
      counts_.push_back(subdomains_[subdomain].readLast(numbers[subdomain]));
    }
    aggregation = { fine_.allocate<Local>(), subdomains_.allocate<Local>(counts_),
      fine_.allocate<Local>() };
    codes_ = subdomains_.allocate<MortonCode>(counts_);
    diagonalSums_ = subdomains_.allocate<float>(counts_);
    fine_.forEach(
      [&](int subdomain, const auto& matrix)
      {
        static_assert(noNode == -1);
        subdomains_[subdomain].setBytes(aggregation.aggregates[subdomain], 0xFF);
        launch(subdomains_[subdomain], fine_.sizes[subdomain],
          ListMembers<std::decay_t<decltype(matrix)>>{ matrix, pairingOn(subdomain),
            subdomains_.address(numbers, subdomain),
            subdomains_.address(aggregation.aggregates, subdomain),
            aggregation.membersOn(subdomains_, subdomain), subdomains_.address(codes_, subdomain),
            subdomains_.address(diagonalSums_, subdomain) });
      });
  }

  /// The coarse level's halo routes. The aggregate of each ghost node becomes a ghost node of the
  /// coarse level, and is added to `sizes`.
  std::vector<Routes> routeAggregates(std::vector<Index>& sizes) const
  {
    std::vector<Routes> routes = fine_.halo->exchangeLabels(aggregation.aggregates);
    std::vector<std::vector<Local>> ghostAggregates(subdomains_.size());
    const auto coarsenSide = [&](Index task, Index /*end*/)
    {
      const Index subdomain = task / 2;
      const bool receives = task % 2 == 1;
      for (Route& route : receives ? routes[subdomain].receives : routes[subdomain].sends)
      {
        std::vector<Local> labels = std::move(route.elements);
        route.elements = distinctAggregates(labels, receives ? sizes[subdomain] : 0);
        if (receives)
        {
          ghostAggregates[subdomain].insert(
            ghostAggregates[subdomain].end(), labels.begin(), labels.end());
          std::iota(route.elements.begin(), route.elements.end(), sizes[subdomain]);
          sizes[subdomain] += static_cast<Index>(route.elements.size());
        }
      }
    };
    parallelFor(2 * Index{ subdomains_.size() }, 1, coarsenSide);
    for (int subdomain = 0; subdomain < subdomains_.size(); ++subdomain)
    {
      fine_.halo->writeReceivers(aggregation.aggregates, subdomain, ghostAggregates[subdomain]);
    }
    return routes;
  }

  template <class Operator>
  void mergeLinks(int subdomain, const Operator& matrix, const Graph& graph) const
  {
    Partition& partition = subdomains_[subdomain];
    launch(partition, counts_[subdomain] + 1,
      MergeLinks<Operator>{ matrix, counts_[subdomain],
        subdomains_.address(aggregation.aggregates, subdomain),
        aggregation.membersOn(subdomains_, subdomain), partition.address(graph.firstLinks),
        partition.address(graph.links), partition.address(graph.rowSums) });
  }

  const LevelMatrix& fine_;
  const Subdomains& subdomains_;
  float goodCost_;
  PerSubdomain<Local> mates_;
  PerSubdomain<Local> choices_;
  std::vector<Index> counts_;
  PerSubdomain<MortonCode> codes_;
  PerSubdomain<float> diagonalSums_;
};

void append(Aggregation& level, Aggregation later, const Subdomains& subdomains)
{
  for (int subdomain = 0; subdomain < subdomains.size(); ++subdomain)
  {
    launch(subdomains[subdomain], level.aggregates[subdomain].size(),
      ComposeAggregates{ subdomains.address(level.aggregates, subdomain),
        subdomains.address(later.aggregates, subdomain) });
    launch(subdomains[subdomain], later.firstMembers[subdomain].size(),
      JoinLists{ level.membersOn(subdomains, subdomain), later.membersOn(subdomains, subdomain) });
  }
  level.firstMembers = std::move(later.firstMembers);
}

} // namespace

Coarsened coarsen(LevelMatrix& fine, int dimensions, Index fewEnough)
{
  // On a uniform image, each pair on the way to a box of 2^dimensions samples costs `dimensions`.
  float goodCost = 1.2F * static_cast<float>(std::max(dimensions, 2));
  fine.diagonalSums = fine.allocate<float>();
  PerSubdomain<float> inverseDiagonal = fine.allocateZeros<float>();
  Pass first(fine, goodCost, inverseDiagonal);
  fine.codes.clear();
  fine.diagonalSums.clear();
  Coarsened level{ first.contract(), std::move(first.aggregation), std::move(inverseDiagonal) };

  // Aim for a ratio a little below 2^dimensions, or ragged edges would call for a further pass.
  const Index before = fine.unknowns > 0 ? fine.unknowns : 2 * level.coarse.unknowns;
  const Index wanted = std::max(fewEnough, dimensions < 3 ? before / 3 : 2 * before / 11);
  for (int passes = 1; passes < mostPasses && level.coarse.unknowns > wanted; ++passes)
  {
    Pass pass(level.coarse, goodCost, {});
    LevelMatrix coarser = pass.contract();
    append(level.aggregation, std::move(pass.aggregation), fine.subdomains);
    const bool hasStalled = 5 * coarser.unknowns > 4 * level.coarse.unknowns;
    level.coarse = std::move(coarser);
    // A pass may stall because each good conductor is already one aggregate. The next level sees
    // their true diagonals, and merges them safely. Poorer pairs are allowed only if this level has
    // shrunk too little for the hierarchy to end.
    if (hasStalled && 3 * level.coarse.unknowns <= 2 * before)
    {
      break;
    }
    goodCost *= hasStalled ? 2 : 1;
  }
  return level;
}

} // namespace halvix::relaxation
