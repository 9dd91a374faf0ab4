// SPDX-License-Identifier: BSD-3-Clause
#include "PlainParticles.h"

#include "ThreadRanks.h"
#include "halvix/Device/CopySegment.h"
#include "halvix/Particles/ParticleClusters.h"
#include "halvix/Particles/ParticleNeighbors.h"
#include "halvix/Particles/ParticleSet.h"
#include "halvix/Particles/ParticlesToGrid.h"

#include <numeric>

namespace halvix::test
{
namespace
{

using testing::NanSensitiveDoubleNear;

using ParticleAnalysis = OnEachBackend;

/// `work(execution, rank, ranks)` returns lists of numbers, of which rank 0's are extended by the
/// others'. They must be the same alone and on random ranks and partitions.
template <class Work>
std::vector<std::vector<double>> sameOnAnySplit(Backend backend, Dice& dice, const Work& work)
{
  std::vector<std::vector<double>> alone = work(executionOn(backend, 1), 0, 1);
  const int ranks = dice.among({ 1, 2, 3, 4 });
  const auto parts = fromRanks(ranks, executionOn(backend, 1 + dice.below(4)),
    [&](const Execution& execution, int rank)
    { return std::vector(1, work(execution, rank, ranks)); });
  for (std::size_t list = 0; list < alone.size(); ++list)
  {
    const std::vector<double> all =
      joined(mapped(parts, [&](const auto& part) { return part[list]; }));
    const auto isSame = [](double one, double other)
    { return one == other || (std::isnan(one) && std::isnan(other)); };
    EXPECT_TRUE(std::equal(all.begin(), all.end(), alone[list].begin(), alone[list].end(), isSame))
      << "list " << list << " on " << ranks << " ranks";
  }
  return alone;
}

/// The sorted distances from a point to at least `count` images, its own included, if there are so
/// many.
std::vector<double> distancesFrom(const PlainParticles& plain, Index point, std::size_t count)
{
  std::vector<double> distances;
  for (double radius = plain.unit; distances.size() < count && radius < 1e3 * plain.unit;
       radius *= 2)
  {
    distances.clear();
    plain.forEachWithin(plain.points[point], radius,
      [&](Index /*other*/, const Vector& image)
      { distances.push_back(std::sqrt(squaredLength(image - plain.points[point]))); });
  }
  std::sort(distances.begin(), distances.end());
  return distances;
}

double twiceTheMedianDistance(const PlainParticles& plain)
{
  std::vector<double> nearest;
  for (Index point = 0; point < plain.size(); ++point)
  {
    const std::vector<double> distances = distancesFrom(plain, point, 40);
    nearest.insert(nearest.end(), std::upper_bound(distances.begin(), distances.end(), 0.0),
      std::upper_bound(distances.begin(), distances.end(), 0.0) + !distances.empty());
  }
  std::sort(nearest.begin(), nearest.end());
  return nearest[(nearest.size() - 1) / 2] + nearest[nearest.size() / 2];
}

void checkNeighbors(Backend backend, unsigned seed)
{
  Dice dice(seed);
  const PlainParticles plain(dice, 300);
  const NeighborParameters parameters{ plain.domain,
    plain.unit * dice.among({ 0.0, 0.5, 1.0, 0.3, 4.5 }), dice.among({ 0, 1, 7, 32, 128 }),
    dice.among({ 0, 4, 50, 3000 }) };
  const auto found = sameOnAnySplit(backend, dice,
    [&](const Execution& execution, int rank, int ranks)
    {
      const NeighborResult own = ParticleNeighbors().run(
        execution, plain.layout(), plain.sourcesOf(rank, ranks), parameters);
      return std::vector{ numbersOf(own.counts), numbersOf(own.densities), numbersOf(own.distances),
        std::vector<double>(own.pairs.begin(), rank == 0 ? own.pairs.end() : own.pairs.begin()),
        std::vector(rank == 0 ? 1 : 0, own.radius) };
    });
  const double radius = found[4][0];
  EXPECT_NEAR(radius, parameters.radius > 0 ? parameters.radius : twiceTheMedianDistance(plain),
    2e-7 * radius);
  std::vector<double> pairs(parameters.bins);
  for (Index point = 0; point < plain.size() && !testing::Test::HasFailure(); ++point)
  {
    const Vector centre = plain.points[point];
    Index count = 0;
    double density = isFinite(centre) ? 0 : NAN;
    plain.forEachWithin(centre, radius,
      [&](Index other, const Vector& image)
      {
        const double distance = std::sqrt(squaredLength(image - centre));
        density += plain.kernel(distance, radius);
        if (other != point || distance > 0)
        {
          ++count;
          pairs.empty()
            ? 0
            : ++pairs[std::min<int>(
                static_cast<int>(distance * parameters.bins / radius), parameters.bins - 1)];
        }
      });
    EXPECT_EQ(found[0][point], count) << point;
    EXPECT_THAT(found[1][point],
      NanSensitiveDoubleNear(
        density, isFinite(centre) ? density * (plain.inDouble ? 1e-12 : 2e-6) : 0));
    if (const std::size_t rank = parameters.nearest; rank > 0 && isFinite(centre))
    {
      const std::vector<double> distances = distancesFrom(plain, point, rank + 1);
      const double right = distances.size() > rank ? distances[rank] : infinity;
      EXPECT_TRUE(found[2][point] == right ||
        std::abs(found[2][point] - right) < right * (plain.inDouble ? 1e-12 : 1e-7))
        << point << ": " << found[2][point] << " for " << right;
    }
  }
  EXPECT_EQ(found[3], pairs);
}

TEST_P(ParticleAnalysis, NeighborsAreThoseOfAllPairsOfImages)
{
  forEachSeed(48, [](unsigned seed) { checkNeighbors(GetParam(), seed); });
}

/// A cluster's members, each at the image at which the search reached it.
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

TEST_P(ParticleAnalysis, ClustersAreThoseOfABreadthFirstSearch)
{
  forEachSeed(64, [](unsigned seed) { checkClusters(GetParam(), seed); });
}

TEST_P(ParticleAnalysis, OnlyACentreThatALinkRoundTheCellCouldMoveIsDoubted)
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

TEST_P(ParticleAnalysis, AWindingChainAndAMillionCopiesAreEachOneCluster)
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

void checkGrid(Backend backend, unsigned seed)
{
  Dice dice(seed);
  const PlainParticles plain(dice, 120);
  GridParameters parameters{ { 2 + dice.below(20), 2 + dice.below(9), 2 + dice.below(6) },
    plain.domain, plain.unit * dice.among({ 0.1, 0.7, 1.3, 2.5 }), 0, { 0 }, {} };
  parameters.spacing = plain.unit * dice.among({ 0.0, 0.0, 0.7 });
  parameters.weighting =
    dice.oneIn(3) ? GridParameters::Weighting::Volume : GridParameters::Weighting::Mass;
  parameters.conserveMass = dice.oneIn(3);
  parameters.repeatPeriodicFace = dice.oneIn(2);
  parameters.radii = dice.oneIn(2) ? std::optional(1) : std::nullopt;
  const std::vector<double> radii = tabulated(plain.size(),
    [&](Index) -> double
    {
      return parameters.radii
        ? static_cast<float>(plain.unit * 3 * std::pow(0.01, dice.between(0, 1)))
        : parameters.radius;
    });
  GridResult grid;
  const auto found = sameOnAnySplit(backend, dice,
    [&](const Execution& execution, int rank, int ranks)
    {
      GridParameters own = parameters;
      own.piece = [&](const Extent& whole)
      {
        const int last = plain.dimensions - 1;
        return whole.between(
          last, whole.size[last] * rank / ranks, whole.size[last] * (rank + 1) / ranks);
      };
      const GridResult result =
        ParticlesToGrid().run(execution, plain.layout(1), plain.sourcesOf(rank, ranks, radii), own);
      if (rank == 0)
      {
        grid = result;
      }
      return std::vector{ numbersOf(result.density), numbersOf(result.averages[0]) };
    });

  std::vector<double> weights = plain.masses;
  double total = 0;
  for (Index point = 0; point < plain.size(); ++point)
  {
    double crowd = 0;
    plain.forEachWithin(plain.points[point], parameters.radius,
      [&](Index, const Vector& image)
      {
        crowd +=
          plain.kernel(std::sqrt(squaredLength(image - plain.points[point])), parameters.radius);
      });
    weights[point] =
      parameters.weighting == GridParameters::Weighting::Volume ? 1 / crowd : weights[point];
    total += crowd > 0 ? weights[point] : 0;
  }
  const auto edge = [&](int axis) { return vectorOf(grid.directions[axis]) * grid.spacing[axis]; };
  const double cell =
    plain.dimensions == 3 ? dot(edge(0), cross(edge(1), edge(2))) : cross(edge(0), edge(1)).z;
  double held = 0;
  for (Index sample = 0; sample < grid.whole.samples() && !testing::Test::HasFailure(); ++sample)
  {
    const Place place = grid.whole.placeOf(sample);
    Vector centre = vectorOf(grid.origin);
    bool repeats = false;
    for (int axis = 0; axis < plain.dimensions; ++axis)
    {
      centre = centre + edge(axis) * static_cast<double>(place[axis]);
      repeats |= plain.domain.periodic[axis] && parameters.repeatPeriodicFace &&
        place[axis] + 1 == grid.whole.size[axis];
    }
    held += repeats ? 0 : found[0][sample] * cell;
    double density = 0;
    double doubt = 0;
    plain.forEachWithin(centre, 3 * plain.unit,
      [&](Index point, const Vector& image)
      {
        const double distance = std::sqrt(squaredLength(image - centre));
        const double blur = plain.unit * (plain.inDouble ? 1e-12 : 1e-5);
        density += weights[point] * plain.kernel(distance, radii[point]);
        doubt += weights[point] *
          (plain.kernel(std::max(0.0, distance - blur), radii[point]) -
            plain.kernel(distance + blur, radii[point]));
      });
    EXPECT_TRUE(parameters.conserveMass ||
      std::abs(found[0][sample] - density) <= doubt + density * (plain.inDouble ? 1e-11 : 1e-5))
      << sample << ": " << found[0][sample] << " for " << density;
  }
  EXPECT_TRUE(
    !parameters.conserveMass || std::abs(held / total - 1) < (plain.inDouble ? 1e-11 : 5e-5))
    << held / total;
}

TEST_P(ParticleAnalysis, AGridIsTheSumOverAllImagesWithAnyWeights)
{
  forEachSeed(64, [](unsigned seed) { checkGrid(GetParam(), seed); });
}

/// The particles of a block: their numbers, which the property holds, and their positions.
std::vector<std::pair<Index, Vector>> particlesOf(const HostParticles& block)
{
  const std::vector<double> at = numbersOf(block.positions);
  const std::vector<double> numbers = numbersOf(block.properties[1]);
  return tabulated(numbers.size(),
    [&](std::size_t own)
    {
      return std::pair(
        static_cast<Index>(numbers[own]), Vector{ at[3 * own], at[3 * own + 1], at[3 * own + 2] });
    });
}

template <class T>
std::vector<T> copiedFrom(const ParticleBlock& block, const T* values, Index count)
{
  ArrayView view = ArrayView::of(values, count);
  view.location.gpu = block.device;
  const HostView onHost(view);
  return { static_cast<const T*>(onHost.data), static_cast<const T*>(onHost.data) + count };
}

void checkNeighborLists(Backend backend, unsigned seed)
{
  Dice dice(seed);
  const PlainParticles plain(dice, 300);
  PlainParticles strayed = plain;
  for (Vector& point : strayed.points)
  {
    const auto periods = [&](int axis)
    { return plain.domain.periodic[axis] ? dice.below(3) - 1.0 : 0; };
    point = point + plain.shiftBy({ periods(0), periods(1), periods(2) });
  }
  const std::vector<double> numbers =
    tabulated(plain.size(), [](Index point) { return static_cast<double>(point); });
  const NeighborListOptions options{ plain.unit * dice.among({ 0.31, 0.83, 2.21 }),
    plain.unit * 0.1, dice.oneIn(2) };
  const double reach = options.cutoff + options.skin;
  const double blur = 1e-4 * plain.unit;
  const ParticleDistribution distribution{ plain.domain,
    dice.oneIn(2) ? ParticleDistribution::Decomposition::Balanced
                  : ParticleDistribution::Decomposition::Uniform,
    1 + dice.below(5), {}, {} };
  const int ranks = dice.among({ 1, 2, 3 });
  const auto owned = fromRanks(ranks, executionOn(backend, 1 + dice.below(3)),
    [&](const Execution& execution, int rank)
    {
      ParticleSet set(execution, plain.layout(1), distribution);
      set.load(strayed.sourcesOf(2 * rank, 2 * ranks, numbers));
      set.migrate();
      set.add(strayed.sourcesOf(2 * rank + 1, 2 * ranks, numbers));
      set.migrate();
      set.gatherGhosts(options.cutoff);
      EXPECT_THAT([&] { set.buildNeighborLists(options); }, fails<BadInput>("first gather ghosts"));
      set.gatherGhosts(reach);
      EXPECT_TRUE(set.needsNeighborLists());
      set.buildNeighborLists(options);
      EXPECT_FALSE(set.needsNeighborLists());
      const std::vector<HostParticles> blocks = set.download();
      std::vector<Index> own;
      for (int local = 0; local < set.blockCount(); ++local)
      {
        const ParticleBlock block = set.block(local);
        const auto particles = particlesOf(blocks[local]);
        const std::vector<Index> starts = copiedFrom(block, block.neighborStarts, block.owned + 1);
        const std::vector<std::uint32_t> lists = copiedFrom(block, block.neighbors, starts.back());
        for (Index at = 0; at < block.owned; ++at)
        {
          const auto [number, position] = particles[at];
          std::vector<std::uint32_t> right;
          Index near = 0;
          for (std::uint32_t other = 0; other < particles.size(); ++other)
          {
            const bool isNear = squaredLength(particles[other].second - position) <= reach * reach;
            near += static_cast<Index>(isNear);
            right.insert(
              right.end(), isNear && other != at && (!options.isHalf || other > at) ? 1 : 0, other);
          }
          EXPECT_EQ(std::vector(lists.begin() + starts[at], lists.begin() + starts[at + 1]), right);
          std::array<Index, 2> images{};
          plain.forEachWithin(
            plain.points[number], reach - blur, [&](Index, const Vector&) { ++images[0]; });
          plain.forEachWithin(
            plain.points[number], reach + blur, [&](Index, const Vector&) { ++images[1]; });
          EXPECT_TRUE(images[0] <= near && near <= images[1]) << near << " for " << images[0];
          EXPECT_LT(squaredLength(position - plain.points[number]), blur * blur);
          own.push_back(number);
        }
      }
      return own;
    });
  EXPECT_EQ(owned.size(), plain.finite());
}

TEST_P(ParticleAnalysis, ASetListsAllNeighborsInATiltedCellAfterParticlesWereAdded)
{
  forEachSeed(32, [](unsigned seed) { checkNeighborLists(GetParam(), seed); });
}

TEST(ParticleLists, GoStaleWhenAParticleHasMovedByHalfTheSkin)
{
  const std::vector<float> positions{ 0, 0, 0, 1, 0, 0 };
  ParticleSet set(executionOn(Backend::Cpu), {}, {});
  set.load({ { 2, ArrayView::of(positions.data(), 6), {}, {} } });
  set.migrate();
  set.gatherGhosts(1.5);
  set.buildNeighborLists({ 1, 0.5 });
  static_cast<float*>(set.block(0).positions)[4] = 0.24F;
  EXPECT_FALSE(set.needsNeighborLists());
  static_cast<float*>(set.block(0).positions)[4] = 0.26F;
  EXPECT_TRUE(set.needsNeighborLists());
  set.sort();
  EXPECT_EQ(set.block(0).neighbors, nullptr);
}

TEST_P(ParticleAnalysis, BadSettingsAreNamed)
{
  const std::vector<float> positions{ 0.1F, 0.2F, 0.3F, 0.9F, 0.5F, 0.7F };
  const std::vector<ParticleSource> sources{ { 2, ArrayView::of(positions.data(), 6), {}, {} } };
  const ParticleDomain cube{ Box{ {}, { 1, 1, 1 } }, { true, true, true } };
  const std::vector<std::pair<NeighborParameters, const char*>> cases{
    { { {}, -1 }, "Radius is -1" }, { { {}, 1e-40 }, "cannot compute" },
    { { cube, 1e3 }, "periods of Box" }, { { {}, 1, 129 }, "Nearest is 129" },
    { { {}, 1, 0, -1 }, "Bins is -1" }, { { { {}, {}, { 1, 0, 0 } } }, "Turn UseBox on" },
    { { { cube.box, {}, { 0, NAN, 0 } } }, "for xz" },
    { { { Box{ {}, { 1, 1, 0 } }, {}, { 0, 0, 1 } } }, "for yz" }
  };
  for (const auto& bad : cases)
  {
    EXPECT_THAT([&] { ParticleNeighbors().run(executionOn(GetParam()), {}, sources, bad.first); },
      fails<BadInput>(bad.second));
  }
  EXPECT_THAT(
    [&] {
      ParticleClusters().run(executionOn(GetParam()), {}, sources, { {}, 1, 0 });
    },
    fails<BadInput>("MinimumSize is 0"));
  EXPECT_THAT(ParticleClusters().run(executionOn(GetParam()), {}, sources, {}).warnings,
    testing::ElementsAre(testing::HasSubstr("no two particles are so close")));
}

HALVIX_ON_EACH_BACKEND(ParticleAnalysis);

} // namespace
} // namespace halvix::test
