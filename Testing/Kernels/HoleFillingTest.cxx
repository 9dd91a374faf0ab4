// SPDX-License-Identifier: BSD-3-Clause
#include "Meshes.h"
#include "PlainLattice.h"

#include "halvix/Relaxation/HoleFilling.h"

namespace halvix::test
{
namespace
{

using Method = HoleParameters::Method;

struct PlainFilling
{
  PlainFilling(
    const PlainLattice& lattice, const std::vector<double>& field, const HoleParameters& parameters)
    : values(field)
  {
    for (const auto& region :
      lattice.regionsOf(mapped(field, [](double value) { return std::isnan(value); })))
    {
      bool isOpen = false;
      bool hasRim = false;
      for (const auto& [other, weight] :
        joined(mapped(region, [&](Index at) { return lattice.neighboursOf(at); })))
      {
        isOpen = isOpen || other < 0;
        hasRim = hasRim || (other >= 0 && !std::isnan(field[other]));
      }
      const Index most = parameters.maximumHoleSize;
      if (hasRim && !(isOpen && parameters.keepOpenGaps) &&
        (most == 0 || Index(region.size()) <= most))
      {
        ++holes;
        unknown.insert(unknown.end(), region.begin(), region.end());
      }
    }
    std::for_each(unknown.begin(), unknown.end(), [&](Index sample) { values[sample] = 0; });
    LeastSquares sum;
    for (Index sample = 0; sample < lattice.extent.samples(); ++sample)
    {
      addTerms(lattice, sample, parameters.method, sum);
    }
    sum.minimise(values, unknown);
  }

  void addTerms(const PlainLattice& lattice, Index sample, Method method, LeastSquares& sum) const
  {
    LeastSquares::Term laplacian;
    bool hasValue = !std::isnan(values[sample]);
    for (const auto& [other, weight] : lattice.neighboursOf(sample))
    {
      const LeastSquares::Term difference{ { other, 1 }, { sample, -1 } };
      if (other >= 0 && method == Method::Harmonic && !std::isnan(values[other] + values[sample]))
      {
        sum.add(weight, difference);
      }
      else if (other >= 0)
      {
        laplacian.insert(laplacian.end(), { { other, weight }, { sample, -weight } });
        hasValue = hasValue && !std::isnan(values[other]);
      }
    }
    if (hasValue && method == Method::Biharmonic)
    {
      sum.add(1 / lattice.volumeOf(sample), laplacian);
    }
  }

  std::vector<double> values;
  std::vector<Index> unknown;
  Index holes = 0;
};

template <class T>
HoleProblem holesIn(const std::vector<T>& field, const Extent& extent)
{
  HoleProblem problem;
  problem.extent = extent;
  problem.field = { ArrayView::of(field.data(), extent.samples()) };
  return problem;
}

using HoleFillingOn = OnEachBackend;

TEST_P(HoleFillingOn, RandomHolesGetTheLeastSquaresOnAnyRanks)
{
  forEachSeed(48,
    [](unsigned seed)
    {
      Dice dice(seed);
      PlainLattice lattice{ { dice.shape(600) } };
      std::array<std::vector<double>, 3> faces;
      for (int axis = 0; axis < 3; ++axis)
      {
        const double step = dice.among({ 1.0, 1.0, 0.3, 5.0 });
        lattice.widths[axis] =
          tabulated(lattice.extent.size[axis], [&](Index) { return step * dice.between(1, 1.5); });
        faces[axis] = { 7 };
        for (const double width : lattice.widths[axis])
        {
          faces[axis].push_back(faces[axis].back() + (axis == 1 ? -width : width));
        }
        lattice.periodic[axis] = dice.oneIn(3);
      }
      HoleParameters parameters{ dice.among({ Method::Harmonic, Method::Biharmonic }),
        dice.oneIn(4), lattice.periodic, {}, dice.oneIn(4), dice.among({ 0, 0, 0, 6 }), 1e-8 };
      lattice.layers = parameters.layers;
      const double share = dice.among({ 0.1, 0.4, 0.9 });
      const std::vector<double> field = tabulated(lattice.extent.samples(),
        [&](Index) { return dice.between(0, 1) < share ? NAN : dice.between(100, 101); });
      const PlainFilling expected(lattice, field, parameters);

      const int ranks = dice.among({ 1, 1, 2, 3 });
      const int cut = dice.below(3);
      const bool hasGhosts = dice.oneIn(2);
      fromRanks(ranks, executionOn(GetParam(), 1 + dice.below(3)),
        [&](const Execution& execution, int rank)
        {
          const Slab slab(lattice.extent, cut, rank, ranks, hasGhosts);
          const std::vector<double> own = mapped(slab.samples, [&](Index at) { return field[at]; });
          HoleProblem problem = holesIn(own, slab.held);
          problem.owned = slab.owned;
          for (int axis = 0; axis < 3; ++axis)
          {
            problem.coordinates[axis] =
              ArrayView::of(&faces[axis][slab.held.first[axis]], slab.held.size[axis] + 1);
          }
          const FilledField found = HoleFilling().run(execution, { problem }, parameters).fields[0];
          EXPECT_EQ(std::pair(found.holes, found.filledSamples),
            std::pair(expected.holes, Index(expected.unknown.size())));
          EXPECT_LT(found.iterations, 200);
          for (Index at = 0; at < slab.held.samples() && !HasFailure(); ++at)
          {
            const double value = expected.holes > 0 ? found.values.as<double>()[at] : own[at];
            const double right = expected.values[slab.samples[at]];
            EXPECT_THAT(value,
              testing::NanSensitiveDoubleNear(
                right, std::isnan(own[at]) ? 2e-5 * std::fmax(1, std::abs(right - 100)) : 0))
              << at;
            EXPECT_EQ(
              found.filled.as<std::uint8_t>()[at], std::isnan(own[at]) && !std::isnan(right));
          }
          return std::vector<int>();
        });
    });
}

TEST_P(HoleFillingOn, APlaneAndAParaboloidComeBackInFewIterationsAtAnySize)
{
  for (const auto& [shape, partitions] :
    { std::pair(Shape{ 41, 37, 1 }, 1), { { 301, 262, 1 }, 3 }, { { 30, 27, 25 }, 2 } })
  {
    for (const Method method : { Method::Harmonic, Method::Biharmonic })
    {
      const Extent extent{ shape };
      const auto coordinates = tabulated(3,
        [&](int axis)
        {
          return tabulated(
            extent.size[axis], [&](Index at) { return -std::sinh(1.0 * at / extent.size[axis]); });
        });
      const auto rightAt = [&](Index sample)
      {
        const auto [i, j, k] = extent.placeOf(sample);
        const auto [x, y, z] = std::tuple(coordinates[0][i], coordinates[1][j], coordinates[2][k]);
        return x - 2 * y + z - (method == Method::Biharmonic ? 3 * (x * x + y * y + z * z) : 0);
      };
      const std::vector<double> field = tabulated(extent.samples(),
        [&](Index sample)
        {
          double squared = 0;
          for (int axis = 0; axis < 3; ++axis)
          {
            squared += std::pow((extent.placeOf(sample)[axis] + 0.5) / extent.size[axis] - 0.5, 2);
          }
          return squared < 0.15 ? NAN : rightAt(sample);
        });
      HoleProblem problem = holesIn(field, extent);
      for (int axis = 0; axis < 3; ++axis)
      {
        problem.coordinates[axis] = ArrayView::of(coordinates[axis].data(), extent.size[axis]);
      }
      const FilledField found =
        HoleFilling().run(execution(partitions), { problem }, { method }).fields[0];
      EXPECT_THAT(found.warnings, testing::IsEmpty());
      EXPECT_LT(found.iterations, 24) << shape[0] << ", method " << static_cast<int>(method);
      for (Index sample = 0; sample < extent.samples(); ++sample)
      {
        ASSERT_NEAR(found.values.as<double>()[sample], rightAt(sample), 5e-5);
      }
    }
  }
}

TEST_P(HoleFillingOn, ColoursKeepTheirTypeAndAMarkerNeedsAllComponents)
{
  // The first component would go on to 260, 290, 260.
  const std::vector<std::uint8_t> row{ 100, 0, 200, 1, 0, 0, 0, 0, 0, 0, 200, 5, 100, 6 };
  HoleProblem problem = holesIn(row, { { 7, 1, 1 } });
  problem.field = { ArrayView::of(row.data(), 7, 2), ArrayView::of(row.data() + 1, 7, 2) };
  problem.missingValue = 0;
  const FilledField found =
    HoleFilling().run(execution(), { problem }, { Method::Biharmonic }).fields[0];
  ASSERT_EQ(found.values.type, ScalarType::UInt8);
  EXPECT_THAT(std::vector(found.values.as<std::uint8_t>(), found.values.as<std::uint8_t>() + 14),
    testing::ElementsAre(100, 0, 200, 1, 255, 2, 255, 3, 255, 4, 200, 5, 100, 6));
  EXPECT_EQ(std::pair(found.holes, found.filledSamples), std::pair(Index{ 1 }, Index{ 3 }));
}

TEST_P(HoleFillingOn, ARepeatedPlaneGetsTheFirstOnesValuesAndAFlatRimItsOwn)
{
  const float infinity = HUGE_VALF;
  const std::vector<float> ring{ NAN, 6, 1e30F, infinity, -infinity, 1e30F, 0, NAN, NAN };
  HoleParameters parameters;
  parameters.periodic[0] = parameters.repeatedLastPlane[0] = true;
  const FilledField found =
    HoleFilling().run(execution(), { holesIn(ring, { { 9, 1, 1 } }) }, parameters).fields[0];
  EXPECT_THAT(std::vector(found.values.as<float>(), found.values.as<float>() + 9),
    testing::Pointwise(
      testing::FloatNear(1e-5F), std::vector<float>{ 4, 6, 1e30F, 1e30F, 1e30F, 1e30F, 0, 2, 4 }));
  EXPECT_EQ(found.filledSamples, 5);
}

HALVIX_ON_EACH_BACKEND(HoleFillingOn);

} // namespace
} // namespace halvix::test
