// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"
#include "ThreadRanks.h"

#include "halvix/Graph/Components.h"
#include "halvix/Relaxation/RegionKernels.h"
#include "halvix/Runtime/Executor.h"

#include <cmath>
#include <map>
#include <numeric>
#include <random>

namespace halvix::test
{
namespace
{

/// Random edges among vertices that lie on random subdomains. Every seventh vertex is left out.
struct ScatteredGraph
{
  ScatteredGraph(int vertices, int edgeCount, int subdomains)
    : firstInComponent(vertices)
  {
    std::mt19937 random(edgeCount);
    for (int vertex = 0; vertex < vertices; ++vertex)
    {
      owners.push_back(static_cast<int>(random() % subdomains));
      weights.push_back(std::ldexp(1 + random() % (1 << 30), -31));
    }
    for (int edge = 0; edge < edgeCount; ++edge)
    {
      edges.push_back(
        { static_cast<int>(random() % vertices), static_cast<int>(random() % vertices) });
    }
    std::iota(firstInComponent.begin(), firstInComponent.end(), 0);
    for (std::vector<int> before; before != firstInComponent;)
    {
      before = firstInComponent;
      for (const auto& [from, to] : edges)
      {
        if (isMember(from) && isMember(to))
        {
          firstInComponent[from] = firstInComponent[to] =
            std::min(firstInComponent[from], firstInComponent[to]);
        }
      }
    }
    for (int vertex = 0; vertex < vertices; ++vertex)
    {
      if (isMember(vertex))
      {
        weightOfComponent[firstInComponent[vertex]] += weights[vertex];
      }
    }
  }

  static bool isMember(int vertex) { return vertex % 7 != 0; }

  [[nodiscard]] std::vector<int> verticesOf(int number) const
  {
    std::vector<int> vertices;
    for (int vertex = 0; vertex < static_cast<int>(owners.size()); ++vertex)
    {
      vertices.insert(vertices.end(), owners[vertex] == number ? 1 : 0, vertex);
    }
    return vertices;
  }

  [[nodiscard]] Local elementOf(int vertex) const
  {
    return static_cast<Local>(std::count(owners.begin(), owners.begin() + vertex, owners[vertex]));
  }

  std::vector<int> owners;
  std::vector<double> weights;
  std::vector<std::array<int, 2>> edges;
  std::vector<int> firstInComponent;
  std::map<int, double> weightOfComponent;
};

/// One subdomain's elements: its own vertices, and then a ghost for each edge that leaves it.
struct Subgraph
{
  Subgraph(const ScatteredGraph& graph, int number, int subdomains)
    : vertices(graph.verticesOf(number))
    , own(static_cast<Index>(vertices.size()))
  {
    for (int peer = 0; peer < subdomains; ++peer)
    {
      routes.sends.push_back({ peer, {} });
      routes.receives.push_back({ peer, {} });
    }
    std::vector<std::array<Local, 2>> edges;
    for (const auto& [from, to] : graph.edges)
    {
      if (graph.owners[from] == number && graph.owners[to] == number)
      {
        edges.push_back({ graph.elementOf(from), graph.elementOf(to) });
      }
      else if (graph.owners[from] == number)
      {
        edges.push_back({ graph.elementOf(from), static_cast<Local>(vertices.size()) });
        routes.receives[graph.owners[to]].elements.push_back(edges.back()[1]);
        vertices.push_back(to);
      }
      else if (graph.owners[to] == number)
      {
        routes.sends[graph.owners[from]].elements.push_back(graph.elementOf(to));
      }
    }
    for (const int vertex : vertices)
    {
      parents.push_back(
        ScatteredGraph::isMember(vertex) ? static_cast<Local>(parents.size()) : noComponent);
      weights.push_back(graph.weights[vertex]);
    }
    for (const auto& [from, to] : edges)
    {
      if (parents[from] != noComponent && parents[to] != noComponent)
      {
        UnionFind{ parents.data() }.unite(from, to);
      }
    }
  }

  std::vector<int> vertices;
  Index own;
  Routes routes;
  std::vector<Local> parents;
  std::vector<double> weights;
};

/// Counts the bytes that a rank sends.
struct MeteredRank final : Communicator
{
  explicit MeteredRank(Communicator& plain)
    : inner(plain)
  {
  }

  [[nodiscard]] int rank() const override { return inner.rank(); }
  [[nodiscard]] int size() const override { return inner.size(); }
  void restart() override { inner.restart(); }

  std::vector<std::vector<std::byte>> allGather(const std::vector<std::byte>& own) override
  {
    bytes += own.size();
    return inner.allGather(own);
  }

  void exchange(const std::vector<Message>& sends, const std::vector<Message>& receives) override
  {
    for (const Message& message : sends)
    {
      bytes += message.bytes;
    }
    inner.exchange(sends, receives);
  }

  Communicator& inner;
  std::size_t bytes = 0;
};

class ConnectedComponents : public OnEachBackend
{
protected:
  /// Checks the weight of each element's component, and returns those of the first parts. It sums
  /// with the relaxation's counter, which the library has for both backends.
  static std::vector<double> weigh(const ScatteredGraph& graph, const Subdomains& subdomains)
  {
    std::vector<Subgraph> subgraphs;
    std::vector<Routes> routes;
    std::vector<Index> sizes;
    PerSubdomain<double> weights;
    for (int local = 0; local < subdomains.size(); ++local)
    {
      const Subgraph& subgraph =
        subgraphs.emplace_back(graph, subdomains.numberOf(local), subdomains.total());
      routes.push_back(subgraph.routes);
      sizes.push_back(static_cast<Index>(subgraph.vertices.size()));
      weights.push_back(subdomains[local].copyOf(subgraph.weights));
    }
    HaloPlan halo(subdomains, routes);
    const Components components(halo, sizes,
      [&](int local, const UnionFind& sets)
      {
        subdomains[local].copyFromHost(Stream::Compute, sets.parents,
          subgraphs[local].parents.data(), sizes[local] * bytesOf<Local>);
      });
    const auto scales = components.tabulate([](Index /*part*/) { return 1.0; });
    const std::vector<relaxation::Sums> totals = components.totals(
      [&](int local)
      {
        return relaxation::SumValues{ { { { subgraphs[local].own, 1, 1 } },
                                        { { sizes[local], 1, 1 } } },
          { subdomains.address(weights, local), true }, subdomains.address(scales, local) };
      });

    const auto parts = components.tabulate([](Index part) { return part; });
    for (int local = 0; local < subdomains.size(); ++local)
    {
      const std::vector<Index> partOfLabel = subdomains[local].read(parts[local]);
      std::vector<Local> labels(sizes[local]);
      subdomains[local].copyToHost(
        Stream::Compute, labels.data(), components.labelsOn(local), sizes[local] * bytesOf<Local>);
      subdomains[local].finish(Stream::Compute);
      std::vector<double> found;
      std::vector<double> expected;
      for (const int vertex : subgraphs[local].vertices)
      {
        const Local label = labels[found.size()];
        found.push_back(label == noComponent ? 0 : totals[partOfLabel.at(label)].numbers.value());
        expected.push_back(ScatteredGraph::isMember(vertex)
            ? graph.weightOfComponent.at(graph.firstInComponent[vertex])
            : 0);
      }
      EXPECT_EQ(found, expected);
    }

    std::vector<double> ofFirstParts;
    for (Index part = 0; part < static_cast<Index>(totals.size()); ++part)
    {
      if (components.isFirst(part))
      {
        ofFirstParts.push_back(totals[part].numbers.value());
      }
    }
    return ofFirstParts;
  }

  static std::vector<double> weigh(
    const ScatteredGraph& graph, const Execution& chosen, int ownSubdomains)
  {
    std::vector<double> weights;
    Executor().run(chosen, { {}, chosen.partitions },
      [&](Team& team) { weights = weigh(graph, Subdomains::acrossRanks(team, ownSubdomains)); });
    return weights;
  }
};

TEST_P(ConnectedComponents, AnySplitGivesThoseOfAPlainLabelling)
{
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  for (const std::vector<int>& counts : { std::vector{ 1 }, { 2 }, { 7 }, { 1, 1 }, { 2, 0, 3 } })
  {
    for (const auto& [edges, partitions] : { std::pair(0, 2), { 300, 1 }, { 700, 3 }, { 3000, 2 } })
    {
      const ScatteredGraph graph(1000, edges, std::accumulate(counts.begin(), counts.end(), 0));
      std::vector<double> expected;
      for (const auto& [first, weight] : graph.weightOfComponent)
      {
        expected.push_back(weight);
      }
      std::vector<double> found = fromRanks(static_cast<int>(counts.size()), execution(partitions),
        [&](const Execution& chosen, int rank) { return weigh(graph, chosen, counts[rank]); });
      std::sort(expected.begin(), expected.end());
      std::sort(found.begin(), found.end());
      EXPECT_EQ(found, expected) << edges << " edges";
    }
  }
}

TEST_P(ConnectedComponents, RanksDoNotExchangeThoseThatTouchNoHalo)
{
  const ScatteredGraph graph(20000, 20, 2);
  onRanks(2, execution(1),
    [&](Execution chosen, int /*rank*/)
    {
      MeteredRank metered(*chosen.communicator);
      chosen.communicator = &metered;
      weigh(graph, chosen, 1);
      EXPECT_LT(metered.bytes, 4000U);
    });
}

HALVIX_ON_EACH_BACKEND(ConnectedComponents);

} // namespace
} // namespace halvix::test
