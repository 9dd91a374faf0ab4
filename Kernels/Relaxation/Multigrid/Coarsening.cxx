#include "halvix/Relaxation/Multigrid/Network.h"

#include "halvix/Runtime/Primitives/Launch.h"

#include <numeric>

namespace halvix::relaxation
{
namespace
{

// The first round pairs nearly all nodes of a uniform image.
constexpr int roundsOfHandshakes = 3;

constexpr int mostPasses = 16;

/// The distinct aggregates on a route. The sender and the receiver find the same.
std::vector<Local> distinctAggregates(std::vector<Local> labels)
{
  labels.erase(std::remove(labels.begin(), labels.end(), noNode), labels.end());
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  std::sort(labels.begin(), labels.end());
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  return labels;
}

/// One pass, which about halves the number of nodes.
class Pass
{
public:
  /// `inverseDiagonal` is for a level's first pass to fill, and empty for the others.
  Pass(const Network& fine, float goodCost, const Spread<float>& inverseDiagonal)
    : fine_(fine)
    , pieces_(fine.pieces)
    , goodCost_(goodCost)
    , mates_(fine.allocate<Local>())
    , choices_(fine.allocate<Local>())
  {
    listMembers(pairUp(inverseDiagonal));
    mates_.clear();
    choices_.clear();
  }

  Aggregation aggregation;

  Network contract()
  {
    std::vector<Index> sizes = counts_;
    Network coarse(std::make_shared<HaloPlan>(pieces_, routeAggregates(sizes)));
    coarse.sizes = sizes;
    coarse.codes = std::move(codes_);
    coarse.bulks = std::move(bulks_);
    const std::vector<Index> everywhere = pieces_.peers().concatenate(counts_);
    coarse.unknowns = std::accumulate(everywhere.begin(), everywhere.end(), Index{});

    coarse.graphs.resize(pieces_.size());
    fine_.forEach(
      [&](int piece, const auto& matrix)
      {
        Graph& graph = coarse.graphs[piece];
        graph.firstLinks = pieces_[piece].allocate<std::uint32_t>(counts_[piece] + 1);
        mergeLinks(piece, matrix, graph);
        exclusiveSum(pieces_[piece], graph.firstLinks);
      });
    fine_.forEach(
      [&](int piece, const auto& matrix)
      {
        Graph& graph = coarse.graphs[piece];
        graph.links = pieces_[piece].allocate<Link>(pieces_[piece].readLast(graph.firstLinks));
        graph.leaks = pieces_[piece].allocate<float>(counts_[piece]);
        mergeLinks(piece, matrix, graph);
      });
    return coarse;
  }

private:
  [[nodiscard]] Pairing pairingOn(int piece) const
  {
    return { pieces_.address(fine_.codes, piece), pieces_.address(fine_.bulks, piece),
      pieces_.address(mates_, piece), pieces_.address(choices_, piece), goodCost_, 2 * goodCost_ };
  }

  /// Returns the number of the aggregate that each node would lead.
  [[nodiscard]] Spread<Local> pairUp(const Spread<float>& inverseDiagonal) const
  {
    Spread<Local> numbers;
    fine_.forEach(
      [&](int piece, const auto& matrix)
      {
        using Operator = std::decay_t<decltype(matrix)>;
        Partition& partition = pieces_[piece];
        const Index nodes = fine_.sizes[piece];
        const Pairing pairing = pairingOn(piece);
        launch(partition, nodes,
          BeginPairing<Operator>{ matrix, pairing, pieces_.address(inverseDiagonal, piece) });
        for (int round = 0; round < roundsOfHandshakes; ++round)
        {
          launch(partition, nodes, ChoosePartners<Operator>{ matrix, pairing });
          launch(partition, nodes, ShakeHands{ pairing });
        }
        const Buffer<Local>& leads = numbers.emplace_back(partition.allocate<Local>(nodes + 1));
        launch(partition, nodes + 1,
          JoinPairs<Operator>{ matrix, pairing, nodes, partition.address(leads) });
        exclusiveSum(partition, leads);
      });
    return numbers;
  }

  void listMembers(const Spread<Local>& numbers)
  {
    for (int piece = 0; piece < pieces_.size(); ++piece)
    {
      counts_.push_back(pieces_[piece].readLast(numbers[piece]));
    }
    aggregation = { fine_.allocate<Local>(), pieces_.allocate<Local>(counts_),
      fine_.allocate<Local>() };
    codes_ = pieces_.allocate<PlaceCode>(counts_);
    bulks_ = pieces_.allocate<float>(counts_);
    fine_.forEach(
      [&](int piece, const auto& matrix)
      {
        static_assert(noNode == -1);
        pieces_[piece].setBytes(aggregation.aggregates[piece], 0xFF);
        launch(pieces_[piece], fine_.sizes[piece],
          ListMembers<std::decay_t<decltype(matrix)>>{ matrix, pairingOn(piece),
            pieces_.address(numbers, piece), pieces_.address(aggregation.aggregates, piece),
            aggregation.membersOn(pieces_, piece), pieces_.address(codes_, piece),
            pieces_.address(bulks_, piece) });
      });
  }

  /// The coarse level's routes. Each piece gets a copy of every aggregate that it has a copy of a
  /// member of, which adds to its size.
  std::vector<Routes> routeAggregates(std::vector<Index>& sizes) const
  {
    std::vector<Routes> routes = fine_.halo->trade(aggregation.aggregates);
    for (int piece = 0; piece < pieces_.size(); ++piece)
    {
      for (Route& route : routes[piece].sends)
      {
        route.elements = distinctAggregates(route.elements);
      }
      std::vector<Local> copies;
      for (Route& route : routes[piece].receives)
      {
        const std::vector<Local> originals = distinctAggregates(route.elements);
        for (const Local original : route.elements)
        {
          const Index rank =
            std::lower_bound(originals.begin(), originals.end(), original) - originals.begin();
          copies.push_back(original == noNode ? noNode : static_cast<Local>(sizes[piece] + rank));
        }
        route.elements.resize(originals.size());
        std::iota(route.elements.begin(), route.elements.end(), sizes[piece]);
        sizes[piece] += static_cast<Index>(originals.size());
      }
      fine_.halo->writeReceivers(aggregation.aggregates, piece, copies);
    }
    return routes;
  }

  template <class Operator>
  void mergeLinks(int piece, const Operator& matrix, const Graph& graph) const
  {
    Partition& partition = pieces_[piece];
    launch(partition, counts_[piece] + 1,
      MergeLinks<Operator>{ matrix, counts_[piece], pieces_.address(aggregation.aggregates, piece),
        aggregation.membersOn(pieces_, piece), partition.address(graph.firstLinks),
        partition.address(graph.links), partition.address(graph.leaks) });
  }

  const Network& fine_;
  const Pieces& pieces_;
  float goodCost_;
  Spread<Local> mates_;
  Spread<Local> choices_;
  std::vector<Index> counts_;
  Spread<PlaceCode> codes_;
  Spread<float> bulks_;
};

void append(Aggregation& level, Aggregation later, const Pieces& pieces)
{
  for (int piece = 0; piece < pieces.size(); ++piece)
  {
    launch(pieces[piece], level.aggregates[piece].size(),
      FollowAggregates{
        pieces.address(level.aggregates, piece), pieces.address(later.aggregates, piece) });
    launch(pieces[piece], later.firstMembers[piece].size(),
      JoinLists{ level.membersOn(pieces, piece), later.membersOn(pieces, piece) });
  }
  level.firstMembers = std::move(later.firstMembers);
}

} // namespace

Coarsened coarsen(Network& fine, int dimensions, Index fewEnough)
{
  // Each pass towards a box of 2^dimensions uniform samples costs `dimensions`.
  float goodCost = 1.2F * static_cast<float>(std::max(dimensions, 2));
  fine.bulks = fine.allocate<float>();
  Spread<float> inverseDiagonal = fine.allocateZeros<float>();
  Pass first(fine, goodCost, inverseDiagonal);
  fine.codes.clear();
  fine.bulks.clear();
  Coarsened level{ first.contract(), std::move(first.aggregation), std::move(inverseDiagonal) };

  // A little short of 2^dimensions, or ragged edges would call for a whole further pass.
  const Index before = fine.unknowns > 0 ? fine.unknowns : 2 * level.coarse.unknowns;
  const Index wanted = std::max(fewEnough, dimensions < 3 ? before / 3 : 2 * before / 11);
  for (int passes = 1; passes < mostPasses && level.coarse.unknowns > wanted; ++passes)
  {
    Pass pass(level.coarse, goodCost, {});
    Network coarser = pass.contract();
    append(level.aggregation, std::move(pass.aggregation), fine.pieces);
    const bool hasStalled = 5 * coarser.unknowns > 4 * level.coarse.unknowns;
    level.coarse = std::move(coarser);
    // What is left may be good conductors that are whole by now. The next level sees their true
    // diagonals, and merges them safely. Only if that would not end are poorer pairs allowed.
    if (hasStalled && 3 * level.coarse.unknowns <= 2 * before)
    {
      break;
    }
    goodCost *= hasStalled ? 2 : 1;
  }
  return level;
}

} // namespace halvix::relaxation
