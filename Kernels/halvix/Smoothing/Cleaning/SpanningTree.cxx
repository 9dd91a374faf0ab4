// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/Cleaning/Orientation.h"
#include "halvix/Smoothing/Cleaning/SpanningKernels.h"

// A set that holds a site which another subdomain knows may have a surer edge there. So each
// subdomain first lets only its other sets choose, whose edges are certain to be in the tree. It
// then goes on with all sets, and lists the edges that they choose. Those are as few as the shared
// sites, and the host picks the rest of the tree from the lists of all subdomains.

namespace halvix::cleaning
{
namespace
{

/// A label among all ranks: its subdomain's number, and the label there.
using GlobalLabel = std::array<Local, 2>;

struct GlobalBridge
{
  EdgeKey key;
  GlobalLabel ends[2];
};

/// The buffers of a Forest.
struct ForestBuffers
{
  ForestBuffers(Partition& partition, Index sites)
    : labels(partition.allocate<Local>(sites))
    , links(partition.allocate<Local>(sites))
    , surest(partition.allocate<EdgeKey>(sites))
    , isInside(partition.allocate<std::uint8_t>(sites))
    , joins(partition.allocateZeros<Local>(1))
  {
  }

  [[nodiscard]] Forest viewOn(const Partition& partition) const
  {
    return { partition.address(labels), { partition.address(links) }, partition.address(surest),
      partition.address(isInside), partition.address(joins), partition.address(bridges),
      partition.address(earlierLabels) };
  }

  Buffer<Local> labels;
  Buffer<Local> links;
  Buffer<EdgeKey> surest;
  Buffer<std::uint8_t> isInside;
  Buffer<Local> joins;
  Buffer<Bridge> bridges;
  Buffer<Local> earlierLabels;

  /// The first labels of the sites whose sets do not choose.
  Buffer<Local> held;
  Local bridgeCount = 0;
};

template <class Real>
class Spanner
{
public:
  Spanner(Scan<Real>& scan, int neighbors, const PerSubdomain<WeightedNormal>& weighted)
    : scan_(scan)
    , subdomains_(scan.subdomains())
    , neighbors_(neighbors)
    , weighted_(weighted)
  {
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      if (const Index sites = scan.sizes()[local]; sites >= Index{ 1 } << 30)
      {
        throw BadInput(text("A partition would hold ", sites,
          " points, and the most for consistent normals is 2^30. Use more partitions or ranks."));
      }
      forests_.emplace_back(subdomains_[local], scan.sizes()[local]);
    }
    startRound(false);
  }

  Spanned run()
  {
    const bool isDivided = subdomains_.total() > 1;
    if (isDivided)
    {
      holdSharedSites();
    }
    joinSets();
    std::vector<std::vector<Local>> turnedSets(subdomains_.size());
    if (isDivided)
    {
      std::vector<GlobalBridge> bridges = bridgesToGhosts();
      listBridges(bridges);
      turnedSets = setsToTurn(subdomains_.ranks().concatenate(bridges));
    }
    Spanned spanned{ {}, scan_.template allocate<std::uint8_t>() };
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      Partition& partition = subdomains_[local];
      ForestBuffers& forest = forests_[local];
      const Buffer<Local> turned = partition.copyOf(turnedSets[local]);
      launch(partition, scan_.sizes()[local],
        FindTurns{ partition.address(isDivided ? forest.earlierLabels : forest.labels),
          partition.address(turned), turned.size(), partition.address(spanned.turns[local]) });
      spanned.labels.push_back(std::move(forest.labels));
    }
    return spanned;
  }

private:
  void startRound(bool advances)
  {
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      launch(subdomains_[local], scan_.sizes()[local],
        StartRound{ forests_[local].viewOn(subdomains_[local]), advances });
    }
  }

  /// Rounds of Boruvka's method, until no set that may choose has an edge left.
  void joinSets()
  {
    for (bool anyJoined = true; anyJoined;)
    {
      for (int local = 0; local < subdomains_.size(); ++local)
      {
        const ForestBuffers& forest = forests_[local];
        launch(subdomains_[local], forest.held.size(),
          HoldSets{ forest.viewOn(subdomains_[local]), subdomains_[local].address(forest.held) });
      }
      for (const bool joins : { false, true })
      {
        scan_.forEachRow(neighbors_,
          [&](int local, const Neighborhoods<Real>& around)
          {
            return ChooseEdges<Real>{ around, subdomains_.address(weighted_, local),
              forests_[local].viewOn(subdomains_[local]), joins };
          });
      }
      startRound(true);
      anyJoined = false;
      for (int local = 0; local < subdomains_.size(); ++local)
      {
        ForestBuffers& forest = forests_[local];
        const Local joins = subdomains_[local].readLast(forest.joins);
        anyJoined = anyJoined || joins > forest.bridgeCount;
        forest.bridges ? void(forest.bridgeCount = joins)
                       : subdomains_[local].setBytes(forest.joins, 0);
      }
      subdomains_.team().progress().advance(0.015);
    }
  }

  /// Calls `use` with the forests' labels.
  template <class Use>
  void withLabels(const Use& use)
  {
    PerSubdomain<Local> labels =
      mapped(forests_, [](ForestBuffers& forest) { return std::move(forest.labels); });
    use(labels);
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      forests_[local].labels = std::move(labels[local]);
    }
  }

  void holdSharedSites()
  {
    withLabels(
      [&](const PerSubdomain<Local>& labels)
      {
        const std::vector<Routes> routes = scan_.halo().exchangeLabels(labels);
        for (int local = 0; local < subdomains_.size(); ++local)
        {
          std::vector<Local> shared = scan_.halo().readReceivers(labels, local);
          for (const Route& route : routes[local].sends)
          {
            shared.insert(shared.end(), route.elements.begin(), route.elements.end());
          }
          forests_[local].held = subdomains_[local].copyOf(shared);
        }
      });
  }

  /// A ghost agrees with its owner for certain.
  std::vector<GlobalBridge> bridgesToGhosts()
  {
    std::vector<GlobalBridge> bridges;
    withLabels(
      [&](const PerSubdomain<Local>& labels)
      {
        const std::vector<Routes> routes = scan_.halo().exchangeLabels(labels);
        for (int local = 0; local < subdomains_.size(); ++local)
        {
          const std::vector<Local> ofGhosts = scan_.halo().readReceivers(labels, local);
          auto ofGhost = ofGhosts.begin();
          for (const Route& route : routes[local].receives)
          {
            for (const Local ofOwner : route.elements)
            {
              bridges.push_back({ aboveAllEdges,
                { { route.peer, ofOwner }, { subdomains_.numberOf(local), *ofGhost++ } } });
            }
          }
        }
      });
    return bridges;
  }

  /// Joins the sets that were held, and appends the edges that do so.
  void listBridges(std::vector<GlobalBridge>& bridges)
  {
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      Partition& partition = subdomains_[local];
      ForestBuffers& forest = forests_[local];
      forest.bridges = partition.allocateZeros<Bridge>(std::exchange(forest.held, {}).size());
      forest.earlierLabels = partition.allocate<Local>(forest.labels.size());
      partition.copyInto(forest.earlierLabels, forest.labels);
    }
    joinSets();
    for (int local = 0; local < subdomains_.size(); ++local)
    {
      const Local number = subdomains_.numberOf(local);
      const std::vector<Bridge> listed = subdomains_[local].read(forests_[local].bridges);
      std::transform(listed.begin(), listed.begin() + forests_[local].bridgeCount,
        std::back_inserter(bridges),
        [&](const Bridge& bridge) -> GlobalBridge {
          return { bridge.key, { { number, bridge.labels[0] }, { number, bridge.labels[1] } } };
        });
    }
  }

  /// Kruskal's method. For each local subdomain, returns the first members of the sets to turn.
  [[nodiscard]] std::vector<std::vector<Local>> setsToTurn(std::vector<GlobalBridge> bridges) const
  {
    std::vector<GlobalLabel> roots;
    for (const GlobalBridge& bridge : bridges)
    {
      for (const auto& [number, label] : bridge.ends)
      {
        roots.push_back({ number, label / 2 });
      }
    }
    std::sort(roots.begin(), roots.end());
    roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
    const auto labelOf = [&](const GlobalLabel& end)
    {
      const auto root =
        std::lower_bound(roots.begin(), roots.end(), GlobalLabel{ end[0], end[1] / 2 });
      return static_cast<Local>(2 * (root - roots.begin()) + end[1] % 2);
    };
    std::vector<Local> links = tabulated(
      static_cast<Index>(roots.size()), [](Index root) { return static_cast<Local>(2 * root); });
    const SignedSets sets{ links.data() };
    std::stable_sort(bridges.begin(), bridges.end(),
      [](const GlobalBridge& left, const GlobalBridge& right) { return left.key > right.key; });
    for (const GlobalBridge& bridge : bridges)
    {
      std::ignore = sets.unite(labelOf(bridge.ends[0]), labelOf(bridge.ends[1]));
    }
    std::vector<std::vector<Local>> turned(subdomains_.size());
    for (Local index = 0; index < static_cast<Local>(roots.size()); ++index)
    {
      if (const auto [number, root] = roots[index];
          subdomains_.holds(number) && sets.resolve(2 * index) % 2 == 1)
      {
        turned[subdomains_.localOf(number)].push_back(root);
      }
    }
    return turned;
  }

  Scan<Real>& scan_;
  const Subdomains& subdomains_;
  int neighbors_;
  const PerSubdomain<WeightedNormal>& weighted_;
  std::vector<ForestBuffers> forests_;
};

} // namespace

template <class Real>
Spanned spanSurfaces(Scan<Real>& scan, int neighbors, const PerSubdomain<WeightedNormal>& weighted)
{
  return Spanner<Real>(scan, neighbors, weighted).run();
}

template Spanned spanSurfaces(Scan<float>&, int, const PerSubdomain<WeightedNormal>&);
template Spanned spanSurfaces(Scan<double>&, int, const PerSubdomain<WeightedNormal>&);

} // namespace halvix::cleaning
