// SPDX-License-Identifier: BSD-3-Clause
#include "PlainParticles.h"

#include "SameOnAnySplit.h"
#include "halvix/Particles/ParticlesToGrid.h"

namespace halvix::test
{
namespace
{

using GridSumsOn = OnEachBackend;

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

TEST_P(GridSumsOn, AGridIsTheSumOverAllImagesWithAnyWeights)
{
  forEachSeed(64, [](unsigned seed) { checkGrid(GetParam(), seed); });
}

/// The particles of a block: their numbers, which the property holds, and their positions.
HALVIX_ON_EACH_BACKEND(GridSumsOn);

} // namespace
} // namespace halvix::test
