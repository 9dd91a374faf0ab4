// SPDX-License-Identifier: BSD-3-Clause
#include "RelaxationFixture.h"

/// Seeded problems against the plain sweep and the direct solve.
namespace halvix::test
{
namespace
{

using Decomposition = Parameters::Decomposition;

class RelaxationResults : public RelaxationFixture
{
protected:
  static void expectSameGaps(const RelaxedField& field, const PlainRelaxation& plain)
  {
    const auto* const filled = field.filled.as<std::uint8_t>();
    EXPECT_EQ(std::vector(filled, filled + field.filled.size), plain.filled);
    EXPECT_THAT(field.warnings,
      testing::Contains(testing::StartsWith(text(plain.stranded, " sample")))
        .Times(plain.stranded > 0 ? 1 : 0));
  }

  static void expectSameBitsWhenSplit(const RelaxedField& whole, const RelaxationProblem& problem,
    Parameters parameters, const std::vector<int>& counts)
  {
    for (const int partitions : counts)
    {
      for (const Decomposition decomposition : { Decomposition::Slabs, Decomposition::Blocks })
      {
        parameters.decomposition = decomposition;
        const RelaxedField split =
          Relaxation().run(execution(partitions), { problem }, parameters).fields.at(0);
        SCOPED_TRACE(text(partitions, " partitions, cut ", static_cast<int>(decomposition)));
        EXPECT_TRUE(sameBits(split.values, whole.values));
        EXPECT_TRUE(sameBits(split.filled, whole.filled));
        EXPECT_EQ(split.convergence.history, whole.convergence.history);
        EXPECT_EQ(split.warnings, whole.warnings);
      }
    }
  }

  template <class Real>
  static void checkSweeps(const Shape& shape, unsigned seed, const std::vector<int>& counts)
  {
    SCOPED_TRACE(text(shape[0], " x ", shape[1], " x ", shape[2], ", seed ", seed));
    RandomCase drawn(shape, seed, true);
    drawn.parameters.method = Parameters::Method::Jacobi;
    drawn.parameters.tolerance = 0;
    drawn.parameters.maximumIterations = seed * 37 % 90;
    const System<Real> system = converted<Real>(drawn.system);
    const RelaxedField field = relax(system, drawn.parameters, 1);

    const PlainRelaxation plain(drawn.system, drawn.parameters);
    const std::vector<double> expected = plain.swept(drawn.parameters.maximumIterations);
    const double tolerance = sizeof(Real) == 4 ? 1e-4 : 1e-12;
    EXPECT_TRUE(agree(valuesOf(field), expected, tolerance));
    EXPECT_EQ(field.convergence.iterations, drawn.parameters.maximumIterations);
    EXPECT_NEAR(field.convergence.residual, plain.residualOf(expected), std::max(tolerance, 1e-9));
    expectSameGaps(field, plain);
    expectSameBitsWhenSplit(field, system.problem(), drawn.parameters, counts);
  }

  template <class Real>
  static void checkMultigrid(const Shape& shape, unsigned seed)
  {
    SCOPED_TRACE(text(shape[0], " x ", shape[1], " x ", shape[2], ", seed ", seed));
    RandomCase drawn(shape, seed, false);
    drawn.balanceSource();
    const PlainRelaxation plain(drawn.system, drawn.parameters);
    const std::vector<double> expected = plain.solved();
    for (const int partitions : { 1, 2 + static_cast<int>(seed % 6) })
    {
      drawn.parameters.decomposition = static_cast<Decomposition>(seed % 3);
      const RelaxedField field = relax(converted<Real>(drawn.system), drawn.parameters, partitions);
      EXPECT_TRUE(field.convergence.converged);
      EXPECT_LE(field.convergence.iterations, 40);
      EXPECT_TRUE(agree(valuesOf(field), expected, 1e-4)) << partitions << " partitions";
      expectSameGaps(field, plain);
    }
  }

  const std::vector<Shape> smallShapes = { { 1, 1, 1 }, { 2, 1, 1 }, { 1, 1, 300 }, { 2, 2, 1 },
    { 3, 1, 130 }, { 1, 37, 23 }, { 49, 31, 1 }, { 2, 2, 2 }, { 3, 5, 7 }, { 2, 3, 120 },
    { 9, 8, 13 }, { 67, 3, 2 } };
};

TEST_P(RelaxationResults, SweepsOfSmallGridsAreThePlainOnesForAnySplit)
{
  const ScopedVariable stress("HALVIX_TEST_STRESS", onGpu() ? "0" : "1");
  unsigned seed = 0;
  for (const Shape& shape : smallShapes)
  {
    for (int round = 0; round < 4; ++round)
    {
      checkSweeps<float>(shape, ++seed, { 2, 7 });
      checkSweeps<double>(shape, ++seed, { 3 });
    }
  }
}

TEST_P(RelaxationResults, FusedSweepsAreThePlainOnesForAnySplit)
{
  unsigned seed = 1000;
  for (const Shape& shape : { Shape{ 193, 131, 1 }, Shape{ 1100, 1, 70 }, Shape{ 71, 37, 25 } })
  {
    for (int round = 0; round < 6; ++round)
    {
      checkSweeps<float>(shape, ++seed, { 2, 3, 4, 6 });
      checkSweeps<double>(shape, ++seed, { 4 });
    }
  }
}

TEST_P(RelaxationResults, DelayedStreamsAndJunkChangeNothing)
{
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  for (unsigned seed = 2000; seed < 2004; ++seed)
  {
    checkSweeps<float>({ 150, 140, 1 }, seed, { 4 });
    checkSweeps<float>({ 30, 20, 24 }, seed, { 3 });
    checkMultigrid<double>({ 40, 33, 1 }, seed);
  }
}

TEST_P(RelaxationResults, MultigridGivesTheDirectSolution)
{
  unsigned seed = 3000;
  for (const Shape& shape : smallShapes)
  {
    for (int round = 0; round < 4; ++round)
    {
      checkMultigrid<float>(shape, ++seed);
      checkMultigrid<double>(shape, ++seed);
    }
  }
}

TEST_P(RelaxationResults, JacobiStopsAtTheFirstCheckWithinToleranceForAnySplit)
{
  const System<double> system = diagonals<double>({ { 90, 70, 1 } }, 2);
  Parameters parameters;
  parameters.equation = Parameters::Equation::Stencil;
  const RelaxedField field = relax(system, parameters);
  const Index count = field.convergence.iterations;
  const PlainRelaxation plain(system, parameters);
  EXPECT_TRUE(field.convergence.converged);
  EXPECT_EQ(count, 64 * (static_cast<Index>(field.convergence.history.size()) - 1));
  EXPECT_LE(plain.residualOf(plain.swept(count)), 1e-6);
  EXPECT_GT(plain.residualOf(plain.swept(count - 64)), 1e-6);
  EXPECT_TRUE(agree(valuesOf(field), plain.swept(count), 1e-12));
  expectSameBitsWhenSplit(field, system.problem(), parameters, { 2, 6 });
}

TEST_P(RelaxationResults, IterationsDoNotGrowWithSizeContrastOrSplit)
{
  System<float> stretched = holes<float>(256, 2);
  stretched.spacing = { 1, 10, 1 };
  for (const System<float>& system : { holes<float>(256, 2), holes<float>(700, 2),
         holes<float>(64, 3), inclusions<float>(256, 2), inclusions<float>(500, 2, 5),
         inclusions<float>(256, 2, 1), inclusions<float>(48, 3, 1), stretched })
  {
    Parameters tight;
    tight.tolerance = 1e-11;
    const std::vector<double> exact = valuesOf(relax(converted<double>(system), tight));
    for (const int partitions : { 1, 5 })
    {
      const RelaxedField field = relax(system, {}, partitions);
      EXPECT_TRUE(field.convergence.converged);
      EXPECT_LE(field.convergence.iterations, 20) << system.extent.size[0];
      EXPECT_TRUE(agree(valuesOf(field), exact, 2e-5));
    }
  }
}

TEST_P(RelaxationResults, AWindingCorridorGetsItsLengthAsCoordinate)
{
  // One sample wide and 20,000 long, so that each turn lies a single wall from the last.
  constexpr Index size = 201;
  System<double> system{ cube(size, 2) };
  system.field.assign(system.samples(), 0);
  system.domain.assign(system.samples(), 0);
  system.mask = system.domain;
  std::vector<Index> path;
  for (Index row = 0; row < size; ++row)
  {
    for (Index step = row % 2 == 0 ? 0 : size - 1; step < size; ++step)
    {
      path.push_back(row * size + (row / 2 % 2 == 0 ? step : size - 1 - step));
      system.domain[path.back()] = 1;
    }
  }
  system.mask[path.front()] = system.mask[path.back()] = 1;
  system.field[path.back()] = 1;
  std::vector<double> expected(system.samples());
  for (std::size_t step = 0; step < path.size(); ++step)
  {
    expected[path[step]] = static_cast<double>(step) / static_cast<double>(path.size() - 1);
  }
  for (const int partitions : { 1, 6 })
  {
    const RelaxedField field = relax(system, {}, partitions);
    EXPECT_TRUE(field.convergence.converged);
    EXPECT_LE(field.convergence.iterations, 60);
    EXPECT_TRUE(agree(valuesOf(field), expected, 1e-4));
  }
}

TEST_P(RelaxationResults, LayersOfGoodAndPoorConductorsAreNotMergedAcross)
{
  for (int seed = 0; seed < 12; ++seed)
  {
    System<double> system{ { { 4, 2500, 1 } }, { seed % 2 == 0 ? 3.0 : 10.0, 1, 1 } };
    const auto draw = [&](Index number) { return noiseOf(number + 100'000 * seed); };
    system.field =
      sampled<double>(system.extent, [&](const Place& at) { return draw(4 * at[1] + at[0]); });
    system.conductivity = sampled<double>(
      system.extent, [&](const Place& at) { return draw(20'000 + at[1]) < 0.5 ? 1 : 1e6; });
    system.mask = sampled<std::uint8_t>(
      system.extent, [&](const Place& at) { return draw(30'000 + 4 * at[1] + at[0]) < 0.001; });
    const RelaxedField field = relax(system, {}, 1 + seed % 3);
    EXPECT_LE(field.convergence.iterations, 45) << seed;
    EXPECT_TRUE(agree(valuesOf(field), PlainRelaxation(system, {}).solved(), 3e-5)) << seed;
  }
}

TEST_P(RelaxationResults, TheScaleOfTheNumbersDoesNotMatter)
{
  const System<double> system = inclusions<double>(40, 2, 3);
  for (const Parameters& parameters : { Parameters{}, sweeps(70) })
  {
    const RelaxedField expected = relax(system, parameters);
    for (const double scale : { 0x1p-700, 0x1p700 })
    {
      System<double> scaled = system;
      for (Index sample = 0; sample < system.samples(); ++sample)
      {
        scaled.field[sample] *= scale;
        scaled.conductivity[sample] /= scale;
      }
      const RelaxedField field = relax(scaled, parameters);
      EXPECT_EQ(field.convergence.history, expected.convergence.history);
      EXPECT_EQ(valuesOf(field)[820], valuesOf(expected)[820] * scale);
    }
  }
}

HALVIX_ON_EACH_BACKEND(RelaxationResults);

} // namespace
} // namespace halvix::test
