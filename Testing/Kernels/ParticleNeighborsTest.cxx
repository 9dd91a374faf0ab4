// SPDX-License-Identifier: BSD-3-Clause
#include "PlainParticles.h"

#include "SameOnAnySplit.h"
#include "halvix/Particles/ParticleNeighbors.h"

namespace halvix::test
{
namespace
{

using testing::NanSensitiveDoubleNear;

using ParticleNeighborsOn = OnEachBackend;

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

TEST_P(ParticleNeighborsOn, NeighborsAreThoseOfAllPairsOfImages)
{
  forEachSeed(48, [](unsigned seed) { checkNeighbors(GetParam(), seed); });
}

/// A cluster's members, each at the image at which the search reached it.
TEST_P(ParticleNeighborsOn, BadSettingsAreNamed)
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
}

HALVIX_ON_EACH_BACKEND(ParticleNeighborsOn);

} // namespace
} // namespace halvix::test
