// SPDX-License-Identifier: BSD-3-Clause
#include "RelaxationFixture.h"
#include "Support/Seeds.h"
#include "ThreadRanks.h"

#include "halvix/Core/Progress.h"

/// Ranks, kept input, memory, faults and aborts.
namespace halvix::test
{
namespace
{

template <class T>
std::vector<T> cropped(const std::vector<T>& values, const Extent& whole, const Extent& part)
{
  const Index width = static_cast<Index>(values.size()) / whole.samples();
  std::vector<T> kept;
  for (Index sample = 0; sample < part.samples(); ++sample)
  {
    const auto first = values.begin() + whole.numberOf(part.placeOf(sample)) * width;
    kept.insert(kept.end(), first, first + width);
  }
  return kept;
}

template <class Real>
System<Real> pieceOf(const System<Real>& system, const Extent& part)
{
  const auto crop = [&](const auto& values) { return cropped(values, system.extent, part); };
  return { part, system.spacing, crop(system.field), crop(system.source), crop(system.conductivity),
    crop(system.coefficients), crop(system.mask), crop(system.domain) };
}

/// Overlapping boxes in no order that cover the whole, and an empty one.
std::vector<Extent> raggedPieces(const Extent& whole, unsigned seed)
{
  std::mt19937 random(seed);
  std::vector<Extent> pieces{ whole };
  for (int cut = 0; cut < 3; ++cut)
  {
    Extent& piece = pieces[random() % pieces.size()];
    const int axis = static_cast<int>(random() % 3);
    const Index middle = piece.first[axis] + static_cast<Index>(random()) % (piece.size[axis] + 1);
    const Extent upper =
      piece.between(axis, middle - static_cast<Index>(random() % 3), piece.end(axis));
    piece = piece.between(axis, piece.first[axis], middle);
    pieces.push_back(overlap(upper, whole));
  }
  pieces.emplace_back();
  std::shuffle(pieces.begin(), pieces.end(), random);
  return pieces;
}

class RelaxationExecution : public RelaxationFixture
{
protected:
  static void expectSerialResult(const RandomCase& drawn, const std::vector<Extent>& pieces,
    double tolerance, const std::function<void(Execution&, int)>& adjust)
  {
    const RelaxedField serial = relax(drawn.system, drawn.parameters);
    onRanks(static_cast<int>(pieces.size()), execution(),
      [&](Execution chosen, int rank)
      {
        const Extent& extent = pieces[rank];
        const System<double> piece = pieceOf(drawn.system, extent);
        adjust(chosen, rank);
        const RelaxedField field =
          Relaxation().run(chosen, { piece.problem() }, drawn.parameters).fields[0];
        std::vector<double> values = valuesOf(serial);
        const std::vector<double> own = valuesOf(field);
        for (Index sample = 0; sample < extent.samples(); ++sample)
        {
          const Index inWhole = drawn.system.extent.numberOf(extent.placeOf(sample));
          values[inWhole] = own.at(sample);
          ASSERT_EQ(
            field.filled.as<std::uint8_t>()[sample], serial.filled.as<std::uint8_t>()[inWhole]);
        }
        EXPECT_TRUE(agree(values, valuesOf(serial), tolerance)) << "rank " << rank;
        EXPECT_EQ(field.warnings, serial.warnings);
        EXPECT_TRUE(tolerance > 0 || field.convergence.history == serial.convergence.history);
      });
  }
};

/// A quarter are solved by multigrid, and a quarter are shared among ranks.
template <class Real>
void expectRandomRelaxation(const Execution& execution, unsigned seed)
{
  Dice dice(seed);
  const bool sweepsOnly = !dice.oneIn(4);
  RandomCase drawn(dice.shape(400), seed, sweepsOnly);
  drawn.balanceSource();
  Parameters& parameters = drawn.parameters;
  parameters.decomposition = static_cast<Parameters::Decomposition>(dice.below(3));
  if (sweepsOnly)
  {
    parameters.method = Parameters::Method::Jacobi;
    parameters.tolerance = 0;
    parameters.maximumIterations = dice.count(70);
  }
  const PlainRelaxation plain(drawn.system, parameters);
  const std::vector<double> expected =
    sweepsOnly ? plain.swept(parameters.maximumIterations) : plain.solved();
  const Extent& whole = drawn.system.extent;
  const std::vector<Extent> pieces =
    dice.oneIn(4) ? raggedPieces(whole, seed) : std::vector{ whole };
  const int partitions = 1 + dice.below(pieces.size() > 1 ? 2 : 5);
  onRanks(static_cast<int>(pieces.size()), execution,
    [&](Execution own, int rank)
    {
      SCOPED_TRACE(text("seed ", seed, ", rank ", rank));
      const Extent& extent = pieces[rank];
      const System<Real> piece = pieceOf(converted<Real>(drawn.system), extent);
      own.partitions = partitions;
      const RelaxedField field = Relaxation().run(own, { piece.problem() }, parameters).fields[0];
      const std::vector<double> found = valuesOf(field);
      std::vector<double> values = expected;
      for (Index sample = 0; sample < extent.samples(); ++sample)
      {
        const Index inWhole = whole.numberOf(extent.placeOf(sample));
        values[inWhole] = found.at(sample);
        ASSERT_EQ(field.filled.as<std::uint8_t>()[sample], plain.filled[inWhole]);
      }
      EXPECT_TRUE(agree(values, expected, sweepsOnly && sizeof(Real) == 8 ? 1e-11 : 1e-4));
      EXPECT_TRUE(sweepsOnly || field.convergence.converged);
    });
}

TEST_P(RelaxationExecution, RandomProblemsOnRandomRanksHaveThePlainSolution)
{
  forEachSeed(100,
    [](unsigned seed)
    {
      seed % 2 == 0 ? expectRandomRelaxation<float>(execution(), seed)
                    : expectRandomRelaxation<double>(execution(), seed);
    });
}

TEST_P(RelaxationExecution, RanksWithAnyExtentsGiveTheSerialResult)
{
  const auto vary = [](Execution& chosen, int rank) { chosen.partitions = 1 + rank % 3; };
  for (unsigned seed = 0; seed < 24; ++seed)
  {
    SCOPED_TRACE(seed);
    const bool sweepsOnly = seed % 2 == 0;
    const std::vector<Shape> shapes{ { 90, 1, 110 }, { 21, 26, 19 }, { 5, 2, 3 } };
    RandomCase drawn(shapes[seed % 3], seed, sweepsOnly);
    drawn.balanceSource();
    if (sweepsOnly)
    {
      drawn.parameters.method = Parameters::Method::Jacobi;
      drawn.parameters.maximumIterations = 75;
    }
    expectSerialResult(drawn, raggedPieces(drawn.system.extent, seed), sweepsOnly ? 0 : 1e-4, vary);
  }
}

TEST_P(RelaxationExecution, CoarseLevelsThatStaySplitOverRanksGiveTheSerialResult)
{
  RandomCase drawn({ 1, 1, 1 }, 0, false);
  drawn.system = inclusions<double>(800, 2);
  drawn.parameters = {};
  drawn.parameters.filledMask = true;
  drawn.parameters.periodic = { true, false, false };
  expectSerialResult(drawn, raggedPieces(drawn.system.extent, 4), 2e-5, [](Execution&, int) {});
}

TEST_P(RelaxationExecution, ARankThatFallsBackTakesTheOthersWithItToTheStart)
{
  if (!onGpu())
  {
    GTEST_SKIP() << "Only a GPU has something to fall back to.";
  }
  RandomCase drawn({ 1, 1, 1 }, 0, false);
  drawn.system = wave<double>(1500, 2);
  drawn.parameters = {};
  drawn.parameters.filledMask = true;
  const Extent& whole = drawn.system.extent;
  // The first limit is refused at once, and the second only when multigrid is under way.
  for (const Index bytesEach : { 10, 85 })
  {
    expectSerialResult(drawn, { whole.between(1, 0, 750), whole.between(1, 750, 1500) }, 2e-5,
      [&](Execution& chosen, int rank)
      {
        chosen.backend = rank == 1 ? Backend::Auto : Backend::Cuda;
        chosen.memoryLimit = rank == 1 ? whole.samples() / 2 * bytesEach : 0;
      });
  }
}

TEST_P(RelaxationExecution, GhostsThatARankDoesNotClaimAreNotRead)
{
  const System<double> system = holes<double>(40, 2);
  const std::vector<double> serial = valuesOf(relax(system, sweeps(20)));
  onRanks(2, execution(),
    [&](const Execution& chosen, int rank)
    {
      const Index first = 20 * rank;
      const Extent owned = system.extent.between(0, first, first + 20);
      System<double> piece = system;
      for (Index sample = 0; sample < system.samples(); ++sample)
      {
        piece.field[sample] =
          owned.contains(system.extent.placeOf(sample)) ? piece.field[sample] : 1e9;
      }
      RelaxationProblem problem = piece.problem();
      problem.owned = owned;
      EXPECT_EQ(valuesOf(Relaxation().run(chosen, { problem }, sweeps(20)).fields[0]), serial);
    });
}

TEST_P(RelaxationExecution, RanksThatDisagreeAreTold)
{
  const auto runWith = [](const System<float>& second, Index count)
  {
    onRanks(2, execution(),
      [&](const Execution& chosen, int rank)
      {
        const System<float> own = rank == 0 ? wave<float>(8, 2) : second;
        Relaxation().run(chosen, { own.problem() }, sweeps(rank == 0 ? 3 : count));
      });
  };
  EXPECT_THAT([&] { runWith(wave<float>(8, 2), 4); }, fails<BadInput>("properties differ"));
  EXPECT_THAT(
    [&] { runWith(inclusions<float>(8, 2), 3); }, fails<BadInput>("differ in their arrays"));
}

TEST_P(RelaxationExecution, KeptInputServesEverySetting)
{
  RandomCase drawn({ 60, 50, 1 }, 0, false);
  drawn.system = inclusions<double>(60, 2);
  drawn.system.field[1830] = 0.5;
  std::vector<Parameters> settings(8, sweeps(20));
  settings[1].missingValue = 0.5;
  settings[2].fixed = Parameters::Fixed::Border;
  settings[3].periodic = { true, false, false };
  settings[4].decomposition = Parameters::Decomposition::Blocks;
  settings[5] = settings[6] = {};
  settings[6].keepOpenGaps = true;
  Relaxation relaxation;
  Execution kept = execution(3);
  kept.inputVersion = 1;
  for (const Parameters& parameters : settings)
  {
    const RelaxationResult result = relaxation.run(kept, { drawn.system.problem() }, parameters);
    EXPECT_TRUE(sameBits(result.fields[0].values, relax(drawn.system, parameters, 3).values));
  }
  const Report again = relaxation.run(kept, { drawn.system.problem() }, sweeps(1)).report;
  EXPECT_THAT(again.phases, testing::Each(testing::Field(&PhaseTime::name, testing::Ne("upload"))));
}

TEST_P(RelaxationExecution, MemoryIsTheInputsAndTwoFieldsOrUnder128BytesASample)
{
  const auto bytesEach = [](const auto& system, const Parameters& parameters)
  {
    const Report report = Relaxation().run(execution(2), { system.problem() }, parameters).report;
    return static_cast<double>(report.peakDeviceBytes) / static_cast<double>(system.samples());
  };
  Parameters stencil = sweeps(2);
  stencil.equation = Parameters::Equation::Stencil;
  EXPECT_LT(bytesEach(diagonals<float>(cube(1500, 2), 2), stencil), (7 + 2) * 4 * 1.05);
  EXPECT_LT(bytesEach(inclusions<float>(1500, 2), sweeps(2)), ((2 + 2 + 2) * 4 + 1) * 1.1);
  for (const auto& [n, dimensions] : { std::pair(700, 2), std::pair(80, 3) })
  {
    System<double> noise = inclusions<double>(n, dimensions, 1);
    noise.source = noise.field = wave<double>(n, dimensions).field;
    Parameters once;
    once.maximumIterations = 1;
    EXPECT_LT(bytesEach(noise, once), 128);
  }
}

TEST_P(RelaxationExecution, AnAbortEndsALongRunWithinASecond)
{
  const System<float> system = holes<float>(600, 2);
  Relaxation relaxation;
  for (const Parameters::Method method :
    { Parameters::Method::Jacobi, Parameters::Method::Multigrid })
  {
    Parameters endless = sweeps(1'000'000'000);
    endless.method = method;
    Execution watched = execution(3);
    std::optional<Stopwatch> sinceAbort;
    watched.progress = [&, calls = 0](double /*fraction*/) mutable
    { return ++calls < 15 || (sinceAbort.emplace(), false); };
    EXPECT_THROW(relaxation.run(watched, { system.problem() }, endless), Aborted);
    EXPECT_LT(sinceAbort.value().seconds(), secondsAllowed());
  }
  EXPECT_TRUE(
    relaxation.run(execution(3), { system.problem() }, {}).fields[0].convergence.converged);
}

TEST_P(RelaxationExecution, EveryVectorInstructionSetGivesTheSameBits)
{
  const System<float> system = holes<float>(150, 2);
  const RelaxedField widest = relax(system, sweeps(70));
  for (const char* isa : { "baseline", "AVX2" })
  {
    const ScopedVariable cap("HALVIX_VECTOR_ISA", isa);
    const RelaxedField field = relax(system, sweeps(70));
    EXPECT_TRUE(sameBits(field.values, widest.values));
    EXPECT_EQ(field.convergence.history, widest.convergence.history);
  }
}

TEST_P(RelaxationExecution, AVolumeOnTheScaleOfTwoBillionSamplesIsSweptRight)
{
  if (!isSet("HALVIX_TEST_LARGE"))
  {
    GTEST_SKIP() << "Set HALVIX_TEST_LARGE=1 to run this. It needs 48 GiB.";
  }
  const Extent extent = cube(1301, 3);
  const auto valueAt = [&](const Place& at) { return 255 * noiseOf(extent.numberOf(at)); };
  const std::vector<std::uint8_t> bytes = sampled<std::uint8_t>(extent, valueAt);
  RelaxationProblem problem;
  problem.extent = extent;
  problem.field = { ArrayView::of(bytes.data(), extent.samples()) };
  const RelaxedField field = Relaxation().run(execution(), { problem }, sweeps(5)).fields[0];

  // A column through all tiles, in a box too wide for its sides to matter yet.
  System<double> column{ { { 11, 11, 1301 }, { 1200, 1280, 0 } } };
  column.field =
    sampled<double>(column.extent, [&](const Place& at) { return std::floor(valueAt(at)); });
  const std::vector<double> expected = PlainRelaxation(column, sweeps(5)).swept(5);
  for (Place at{ 1205, 1285, 0 }; at[2] < 1301; ++at[2])
  {
    ASSERT_NEAR(
      field.values.as<float>()[extent.numberOf(at)], expected[column.extent.numberOf(at)], 1e-3);
  }
}

HALVIX_ON_EACH_BACKEND(RelaxationExecution);

using RelaxationOnGpu = OnGpu;

TEST_F(RelaxationOnGpu, WhatCannotFitIsRefusedBeforeItIsAllocated)
{
  const System<float> system = wave<float>(1000, 2);
  Execution execution;
  execution.backend = Backend::Cuda;
  execution.memoryLimit = 20 * MiB;
  EXPECT_THAT([&] { Relaxation().run(execution, { system.problem() }, {}); },
    fails<OutOfDeviceMemory>("20 MiB are free or within MemoryLimit"));
}

TEST_F(RelaxationOnGpu, TwoRealGpusGiveTheBitsOfOne)
{
  if (whyNoGpu(1))
  {
    GTEST_SKIP() << "This needs two GPUs.";
  }
  const System<float> system = inclusions<float>(1000, 2);
  Execution execution;
  execution.backend = Backend::Cuda;
  execution.partitions = 4;
  for (const Parameters& parameters : { sweeps(200), Parameters{} })
  {
    execution.devices = { 0 };
    const RelaxedField one =
      Relaxation().run(execution, { system.problem() }, parameters).fields[0];
    execution.devices = { 0, 1 };
    EXPECT_TRUE(sameBits(
      Relaxation().run(execution, { system.problem() }, parameters).fields[0].values, one.values));
  }
}

} // namespace
} // namespace halvix::test
