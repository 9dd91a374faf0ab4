// SPDX-License-Identifier: BSD-3-Clause
#include "PlainParticles.h"

#include "SameOnAnySplit.h"
#include "halvix/Particles/ParticleClusters.h"

namespace halvix::test
{
namespace
{

using ParticleClustersOn = OnEachBackend;

struct PlainCluster
{
  std::vector<std::pair<Index, Vector>> members;
  std::tuple<Index, double, double, double> key{ 0, infinity, 0, 0 };
};

std::vector<PlainCluster> clustersOf(const PlainParticles& plain, double length)
{
  std::vector<PlainCluster> clusters;
  std::vector<bool> isTaken(plain.size());
  for (Index first = 0; first < plain.size(); ++first)
  {
    if (isTaken[first] || !isFinite(plain.points[first]))
    {
      continue;
    }
    PlainCluster cluster{ { { first, plain.points[first] } } };
    isTaken[first] = true;
    for (std::size_t next = 0; next < cluster.members.size(); ++next)
    {
      const auto [point, at] = cluster.members[next];
      cluster.key = std::min(
        cluster.key, { 0, plain.points[point].x, plain.points[point].y, plain.points[point].z });
      plain.forEachWithin(Vector(at), length,
        [&](Index other, const Vector& image)
        {
          cluster.members.insert(cluster.members.end(), isTaken[other] ? 0 : 1, { other, image });
          isTaken[other] = true;
        });
    }
    std::get<0>(cluster.key) = -static_cast<Index>(cluster.members.size());
    clusters.push_back(cluster);
  }
  std::sort(clusters.begin(), clusters.end(),
    [](const auto& one, const auto& other) { return one.key < other.key; });
  return clusters;
}

/// In periodic edges, and 0 along the others.
Vector sharesOf(const PlainParticles& plain, Vector offset)
{
  Vector shares{};
  for (int axis = plain.dimensions - 1; axis >= 0; --axis)
  {
    Vector edges{};
    edges[axis] = offset[axis] / sideOf(*plain.domain.box, axis);
    offset = offset - plain.shiftBy(edges);
    shares[axis] = plain.domain.periodic[axis] ? edges[axis] : 0;
  }
  return shares;
}

/// The greatest share of a periodic edge that a cluster spans, together with a link of `length`.
double spanOf(const PlainParticles& plain, const PlainCluster& cluster, double length)
{
  Box bounds = emptyBounds();
  for (const auto& [point, at] : cluster.members)
  {
    include(bounds, sharesOf(plain, at));
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    bounds.high[axis] += std::hypot(sharesOf(plain, { length, 0, 0 })[axis],
      sharesOf(plain, { 0, length, 0 })[axis], sharesOf(plain, { 0, 0, length })[axis]);
  }
  return longestSideOf(bounds);
}

bool isImageOf(PlainParticles plain, const Vector& point, const Vector& image)
{
  plain.points = { point };
  bool isNear = false;
  plain.forEachWithin(image, 1e-11 * plain.unit, [&](Index, const Vector&) { isNear = true; });
  return isNear;
}

Index doubtfulCentersIn(const ClusterResult& result)
{
  Index count = 0;
  for (const std::string& warning : result.warnings)
  {
    std::sscanf(warning.c_str(), "The centre may be wrong for %ld", &count);
  }
  return count;
}

void checkClusters(Backend backend, unsigned seed)
{
  Dice dice(seed);
  const PlainParticles plain(dice, 700);
  const ClusterParameters parameters{ plain.domain,
    plain.unit * dice.among({ 0.1, 0.2, 0.35, 0.5, 1.0, 9.0 }), dice.among({ 1, 1, 3 }),
    dice.oneIn(2) ? std::optional(0) : std::nullopt };
  const auto found = sameOnAnySplit(backend, dice,
    [&](const Execution& execution, int rank, int ranks)
    {
      const ClusterResult own =
        ParticleClusters().run(execution, plain.layout(), plain.sourcesOf(rank, ranks), parameters);
      return std::vector{ numbersOf(own.ids), numbersOf(own.sizes), numbersOf(own.clusterSizes),
        numbersOf(own.masses), numbersOf(own.centers),
        std::vector<double>(rank == 0 ? 1 : 0, static_cast<double>(doubtfulCentersIn(own))) };
    });
  std::vector<double> ids(plain.size(), -1);
  std::vector<double> sizes(plain.size());
  std::size_t rows = 0;
  int wrongCenters = 0;
  int tight = 0;
  for (const PlainCluster& cluster : clustersOf(plain, parameters.linkingLength))
  {
    const auto size = static_cast<Index>(cluster.members.size());
    double mass = 0;
    Vector moment{};
    for (const auto& [point, at] : cluster.members)
    {
      ids[point] = size < parameters.minimumSize ? -1 : static_cast<double>(rows);
      sizes[point] = static_cast<double>(size);
      const double own = parameters.mass ? plain.masses[point] : 1;
      mass += own;
      moment = moment + at * own;
    }
    if (size >= parameters.minimumSize && rows < found[2].size())
    {
      EXPECT_EQ(found[2][rows], size);
      EXPECT_NEAR(found[3][rows], mass, 1e-12 * mass);
      const bool isNear = isImageOf(plain, moment * (1 / mass),
        { found[4][3 * rows], found[4][3 * rows + 1], found[4][3 * rows + 2] });
      const bool isTight = spanOf(plain, cluster, parameters.linkingLength) > 0.9;
      EXPECT_TRUE(isNear || isTight) << rows;
      tight += isTight ? 1 : 0;
      wrongCenters += isNear || spanOf(plain, cluster, 0) > 0.9 ? 0 : 1;
    }
    rows += size >= parameters.minimumSize ? 1 : 0;
  }
  EXPECT_EQ(found[0], ids);
  EXPECT_EQ(found[1], sizes);
  EXPECT_EQ(found[2].size(), rows);
  EXPECT_GE(found[5].at(0), wrongCenters);
  EXPECT_LE(found[5].at(0), tight);
}

TEST_P(ParticleClustersOn, ClustersAreThoseOfABreadthFirstSearch)
{
  forEachSeed(64, [](unsigned seed) { checkClusters(GetParam(), seed); });
}

TEST_P(ParticleClustersOn, OnlyACentreThatALinkRoundTheCellCouldMoveIsDoubted)
{
  // Along x, the chain's last gap is the narrowest. Its ends are too far apart in y to be linked.
  const std::vector<Vector> points{ { 0.05, 0, 0 }, { 0.35, 0.15, 0 }, { 0.6, 0.3, 0 },
    { 0.85, 0.45, 0 }, { 0.1, 5, 0 }, { 0.9, 5, 0 }, { 0.5, 8, 1 } };
  const auto run = [&](int periods, Index minimumSize)
  {
    const Index count = Index{ 7 } * periods;
    const std::vector<Vector> tiled = tabulated(count,
      [&](Index point)
      {
        const Index tile = point / 7;
        return points[point % 7] + Vector{ static_cast<double>(tile), 0, 0 };
      });
    return ParticleClusters().run(executionOn(GetParam(), 2), {},
      { { count, ArrayView::of(&tiled[0].x, 3 * count), {}, {} } },
      { { Box{ {}, { 1.0 * periods, 9, 9 } }, { true, false, false } }, 0.35, minimumSize });
  };
  EXPECT_THAT(numbersOf(run(1, 1).clusterSizes), testing::ElementsAre(4, 2, 1));
  EXPECT_THAT(run(1, 1).warnings,
    testing::ElementsAre(testing::ContainsRegex("wrong for 1 of the clusters.* along x")));
  EXPECT_THAT(run(1, 5).warnings, testing::IsEmpty());

  const ClusterResult asAdvised = run(2, 1);
  EXPECT_THAT(asAdvised.warnings, testing::IsEmpty());
  EXPECT_THAT(numbersOf(asAdvised.clusterSizes), testing::ElementsAre(4, 4, 2, 2, 1, 1));
  EXPECT_NEAR(numbersOf(asAdvised.centers)[0], 0.4625, 1e-6);
}

TEST_P(ParticleClustersOn, AWindingChainAndAMillionCopiesAreEachOneCluster)
{
  std::vector<Vector> chain = tabulated(20'000,
    [](int step)
    {
      return Vector{ 0.5 + 0.4 * std::cos(step * 2e-3), 0.5 + 0.4 * std::sin(step * 2e-3),
        0.7 + step * 4e-5 };
    });
  std::shuffle(chain.begin(), chain.end(), std::mt19937());
  const std::vector<Vector> copies(1'000'000, { 0.25, 0.5, 0.5 });
  const ClusterParameters parameters{ { Box{ {}, { 1, 1, 1 } }, { true, true, true } }, 1e-3 };
  for (const std::vector<Vector>* points : { &std::as_const(chain), &copies })
  {
    const auto share = static_cast<Index>(points->size() / 4);
    const auto table = fromRanks(4, executionOn(GetParam(), 2),
      [&](const Execution& execution, int rank)
      {
        const ClusterResult own = ParticleClusters().run(execution, {},
          { { share, ArrayView::of(&(*points)[rank * share].x, 3 * share), {}, {} } }, parameters);
        EXPECT_THAT(numbersOf(own.ids), testing::Each(0));
        return joined<double>({ numbersOf(own.clusterSizes), numbersOf(own.centers) });
      });
    ASSERT_EQ(table.size(), 4);
    EXPECT_EQ(table[0], points->size());
    EXPECT_NEAR(table[3], points == &chain ? 0.09998 : 0.5, 1e-6);
  }
}

TEST_P(ParticleClustersOn, BadSettingsAreNamed)
{
  const std::vector<float> positions{ 0.1F, 0.2F, 0.3F, 0.9F, 0.5F, 0.7F };
  const std::vector<ParticleSource> sources{ { 2, ArrayView::of(positions.data(), 6), {}, {} } };
  EXPECT_THAT(
    [&] {
      ParticleClusters().run(executionOn(GetParam()), {}, sources, { {}, 1, 0 });
    },
    fails<BadInput>("MinimumSize is 0"));
  EXPECT_THAT(ParticleClusters().run(executionOn(GetParam()), {}, sources, {}).warnings,
    testing::ElementsAre(testing::HasSubstr("no two particles are so close")));
}

HALVIX_ON_EACH_BACKEND(ParticleClustersOn);

} // namespace
} // namespace halvix::test
