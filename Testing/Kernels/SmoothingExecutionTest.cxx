// SPDX-License-Identifier: BSD-3-Clause
#include "SmoothingFixture.h"
#include "Support/Seeds.h"
#include "ThreadRanks.h"

#include "halvix/Core/Progress.h"

namespace halvix::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;

class SmoothingExecution : public OnEachBackend
{
};

HALVIX_ON_EACH_BACKEND(SmoothingExecution);

bool wentThrough(const Report& report, const std::string& phase)
{
  return std::any_of(report.phases.begin(), report.phases.end(),
    [&](const PhaseTime& time) { return time.name == phase; });
}

/// Each edge as the positions of its ends.
std::vector<Scan<float>> linesIn(const SmoothedPoints& smoothed)
{
  Scan<float> points = scanIn<float>(smoothed.positions);
  const Scan<float> farEnds = scanIn<float>(smoothed.farEnds);
  points.insert(points.end(), farEnds.begin(), farEnds.end());
  std::vector<Scan<float>> lines;
  for (Index index = 0; index < smoothed.edges.size; index += 2)
  {
    const Index* const ends = smoothed.edges.as<Index>() + index;
    lines.push_back({ points.at(ends[0]), points.at(ends[1]) });
  }
  return lines;
}

/// With twins, outliers and points that are not finite.
template <class Real>
Scan<Real> randomScan(Dice& dice, unsigned seed)
{
  const Index count = dice.count(200);
  Scan<Real> scan = dice.among({ sphereScan<Real>(count, 0.02, seed),
    cubeScan<Real>(count, 1, seed), clusterScan<Real>(count, seed) });
  const int flatAxes = dice.among({ 0, 0, 0, 1, 2 });
  const Index rarity = dice.among({ 4, 30, 1'000'000 });
  for (auto& point : scan)
  {
    std::fill_n(point.begin(), flatAxes, Real(0.25));
    point = dice.oneIn(rarity) ? scan[dice.below(&point - scan.data() + 1)] : point;
    if (dice.oneIn(3 * rarity))
    {
      point[2] = dice.among({ NAN, INFINITY, -INFINITY, static_cast<float>(dice.between(5, 9)) });
    }
  }
  return scan;
}

template <class Real>
void expectRandomSmoothing(const Execution& execution, unsigned seed)
{
  Dice dice(seed);
  const Scan<Real> scan = randomScan<Real>(dice, seed);
  const auto count = static_cast<Index>(scan.size());
  SmoothingParameters parameters = iterated(dice.below(4));
  parameters.neighbors = dice.among({ 1, 2, 7, 40, 65, 128 });
  parameters.ellipseRatio = dice.oneIn(4) ? 1 : dice.between(0.05, 1);
  // Inverse squares of short distances are too touchy for floats to follow the reference.
  parameters.weights = static_cast<SmoothingWeights>(sizeof(Real) == 8 && dice.oneIn(2));
  std::vector<int> pinned(dice.oneIn(3) ? count : 0);
  std::generate(pinned.begin(), pinned.end(), [&] { return dice.oneIn(5); });
  const Scan<double> expected = PlainCloud(scan).smoothed(parameters, pinned);

  const int ranks = dice.among({ 1, 1, 1, 2, 3 });
  std::vector<Index> starts{ 0, count };
  std::generate_n(std::back_inserter(starts), ranks - 1, [&] { return dice.below(count + 1); });
  std::sort(starts.begin(), starts.end());
  const int partitions = 1 + dice.below(ranks > 1 ? 2 : 4);
  onRanks(ranks, execution,
    [&](Execution own, int rank)
    {
      const Index first = starts[rank];
      const Index end = starts[rank + 1];
      PointSource source = sourceOf(scan, first, end);
      source.pinned =
        pinned.empty() ? ArrayView{} : ArrayView::of(pinned.data() + first, end - first);
      own.partitions = partitions;
      const HostArray found = PointSmoother().run(own, { source }, parameters).sources[0].positions;
      EXPECT_LE(greatestDistance(scanIn<Real>(found),
                  Scan<double>(expected.begin() + first, expected.begin() + end)),
        sizeof(Real) == 4 ? 1e-5 : 1e-9)
        << "seed " << seed;
    });
}

TEST_P(SmoothingExecution, RandomCloudsOnRandomRanksAreTheReferences)
{
  forEachSeed(100,
    [](unsigned seed)
    {
      seed % 2 == 0 ? expectRandomSmoothing<float>(execution(), seed)
                    : expectRandomSmoothing<double>(execution(), seed);
    });
}

TEST_P(SmoothingExecution, RanksGiveTheSerialResultWhereverThePointsStart)
{
  Scan<float> scan = sphereScan<float>(3000);
  scan[10] = { 40, 0, 0 };
  scan[2999] = scan[0];
  scan[1500][0] = NAN;
  SmoothingParameters parameters = iterated(6);
  parameters.generateGraph = true;
  parameters.maximumDisplacement = 0.05;
  const SmoothedPoints serial =
    PointSmoother().run(execution(), { sourceOf(scan) }, parameters).sources[0];

  for (const std::vector<Index>& starts : std::vector<std::vector<Index>>{
         { 0, 1000, 2000, 3000 }, { 0, 3000, 3000, 3000, 3000 }, { 0, 0, 1, 3000 } })
  {
    const auto ranks = static_cast<int>(starts.size()) - 1;
    const std::vector<SmoothedPoints> sources = fromRanks(ranks, execution(),
      [&](Execution own, int rank)
      {
        own.partitions = 1 + rank % 2;
        const Index middle = (starts[rank] + starts[rank + 1]) / 2;
        const std::vector halves{ sourceOf(scan, starts[rank], middle),
          sourceOf(scan, middle, starts[rank + 1]) };
        return PointSmoother().run(own, halves, parameters).sources;
      });
    Scan<float> points;
    std::vector<Scan<float>> lines;
    for (const SmoothedPoints& source : sources)
    {
      const Scan<float> ownPoints = scanIn<float>(source.positions);
      const std::vector<Scan<float>> ownLines = linesIn(source);
      points.insert(points.end(), ownPoints.begin(), ownPoints.end());
      lines.insert(lines.end(), ownLines.begin(), ownLines.end());
    }
    EXPECT_EQ(greatestDistance(points, scanIn<float>(serial.positions)), 0);
    EXPECT_EQ(lines, linesIn(serial));
  }
}

TEST_P(SmoothingExecution, MorePartitionsThanPointsAndLateStreamsChangeNothing)
{
  for (const auto& [count, partitions] : { std::pair(20, 33), std::pair(20'000, 5) })
  {
    const Scan<float> scan = sphereScan<float>(count);
    const Scan<float> expected = smoothed(execution(1), scan, iterated(3));
    const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
    EXPECT_EQ(smoothed(execution(partitions), scan, iterated(3)), expected);
  }
}

TEST_P(SmoothingExecution, CopiesOfOnePointAndATinyCubeWithFarCornersTakeAboutTheUsualTime)
{
  constexpr Index count = 100'000;
  const auto secondsFor = [](const Scan<double>& scan)
  {
    const Stopwatch stopwatch;
    smoothed(execution(), scan, iterated(1));
    return stopwatch.seconds();
  };
  // A search that compares all pairs would take a hundred times as long.
  const double allowed = 1 + 5 * secondsFor(cubeScan<double>(count, 1, 1));
  Scan<double> tiny = cubeScan<double>(count, 1e-6, 1);
  for (int corner = 0; corner < 8; ++corner)
  {
    tiny.push_back({ corner & 1 ? 1e3 : -1e3, corner & 2 ? 1e3 : -1e3, corner & 4 ? 1e3 : -1e3 });
  }
  EXPECT_LT(secondsFor(tiny), allowed);
  EXPECT_LT(secondsFor(Scan<double>(count, { 1, 2, 3 })), allowed);
}

TEST_P(SmoothingExecution, RowsOf16And32BitsGiveTheSame)
{
  // No edge of a piece of 20,000 points is too long for 16 bits.
  const Scan<float> scan = sphereScan<float>(140'000);
  EXPECT_EQ(greatestDistance(
              smoothed(execution(1), scan, iterated(2)), smoothed(execution(7), scan, iterated(2))),
    0);
}

TEST_P(SmoothingExecution, OnlyWhatChangedIsMadeAgain)
{
  Scan<float> scan = sphereScan<float>(2000);
  Execution keeping = execution(3);
  keeping.inputVersion = 1;
  PointSmoother smoother;
  SmoothingParameters parameters = iterated(5);
  const auto expectPhases = [&](bool sorts, bool searches)
  {
    const SmoothingResult result = smoother.run(keeping, { sourceOf(scan) }, parameters);
    EXPECT_EQ(wentThrough(result.report, "sort"), sorts);
    EXPECT_EQ(wentThrough(result.report, "search"), searches);
    EXPECT_EQ(scanIn<float>(result.sources[0].positions), smoothed(execution(1), scan, parameters));
  };
  expectPhases(true, true);
  parameters = { 7, 0.5, -0.52, 40, 0.65, SmoothingWeights::Regularized, 0.1, true, true };
  expectPhases(false, false);
  parameters.neighbors = 12;
  expectPhases(false, true);
  parameters.ellipseRatio = 0.9;
  expectPhases(false, true);
  scan[3][0] += 0.1F;
  ++keeping.inputVersion;
  expectPhases(true, true);
}

TEST_P(SmoothingExecution, AnAbortEndsALongRunAndTheNextWorks)
{
  const Scan<float> scan = sphereScan<float>(onGpu() ? 2'000'000 : 30'000);
  Execution aborting = execution(2);
  aborting.inputVersion = 1;
  std::optional<Stopwatch> sinceAbort;
  aborting.progress = [&, sinceStart = Stopwatch()](double fraction)
  {
    if (!sinceAbort && fraction >= 0.49 && sinceStart.seconds() > 0.3)
    {
      sinceAbort.emplace();
    }
    return !sinceAbort;
  };
  PointSmoother smoother;
  EXPECT_THROW(smoother.run(aborting, { sourceOf(scan) }, iterated(1'000'000'000)), Aborted);
  EXPECT_LT(sinceAbort.value().seconds(), secondsAllowed());
  aborting.progress = {};
  EXPECT_EQ(
    scanIn<float>(smoother.run(aborting, { sourceOf(scan) }, iterated(2)).sources[0].positions),
    smoothed(execution(1), scan, iterated(2)));
}

TEST_P(SmoothingExecution, ThePeakIsWithin200BytesAPoint)
{
  // Under stress, the partitions of one GPU hold their scratch memory at the same time.
  const ScopedVariable stress("HALVIX_TEST_STRESS", "0");
  constexpr Index count = 200'000;
  const Scan<double> scan = sphereScan<double>(count);
  for (const int partitions : { 1, 4 })
  {
    EXPECT_LE(PointSmoother()
                .run(execution(partitions), { sourceOf(scan) }, iterated(1))
                .report.peakDeviceBytes,
      200 * count);
  }
}

TEST(SmoothingInput, BadSettingsAreNamed)
{
  const Scan<double> scan = sphereScan<double>(10);
  const auto with = [&](auto member, auto value)
  {
    return [=]
    {
      SmoothingParameters parameters;
      parameters.*member = value;
      smoothed({}, scan, parameters);
    };
  };
  using Parameters = SmoothingParameters;
  EXPECT_THAT(with(&Parameters::iterations, -1), fails<BadInput>("Iterations is -1"));
  EXPECT_THAT(with(&Parameters::lambda, NAN), fails<BadInput>("Lambda is nan"));
  EXPECT_THAT(with(&Parameters::mu, INFINITY), fails<BadInput>("Mu is inf"));
  EXPECT_THAT(with(&Parameters::neighbors, 0), fails<BadInput>("Neighbors is 0"));
  EXPECT_THAT(with(&Parameters::neighbors, 129), fails<BadInput>("Give 1 to 128"));
  EXPECT_THAT(with(&Parameters::ellipseRatio, 0), fails<BadInput>("EllipseRatio is 0"));
  EXPECT_THAT(with(&Parameters::ellipseRatio, 1.5), fails<BadInput>("EllipseRatio is 1.5"));
  EXPECT_THAT(with(&Parameters::weights, SmoothingWeights{ 2 }), fails<BadInput>("Weights is 2"));
  EXPECT_THAT(
    with(&Parameters::maximumDisplacement, -1), fails<BadInput>("MaximumDisplacement is -1"));
}

TEST(SmoothingInput, BadPointsAreRefused)
{
  Scan<double> scan = sphereScan<double>(10);
  const auto running = [](const PointSource& source)
  { return [=] { PointSmoother().run({}, { source }, {}); }; };
  const ArrayView all = sourceOf(scan).positions;
  EXPECT_THAT(running({ all.slice(0, 29) }), fails<BadInput>("29 coordinates"));
  EXPECT_THAT(running({ all, all.slice(0, 9) }), fails<BadInput>("Pinned has 9 values for 10"));
  scan[0][0] = -1e300;
  EXPECT_THAT(running({ all }), fails<BadInput>("span 1e+300"));
}

TEST(SmoothingInput, OnlyAPairThatAmplifiesNoiseWarns)
{
  const Scan<float> scan = sphereScan<float>(10);
  const auto warningsOf = [&](int iterations, double lambda, double mu) {
    return PointSmoother().run({}, { sourceOf(scan) }, { iterations, lambda, mu }).report.warnings;
  };
  for (const auto& [lambda, mu] :
    { std::pair(0.63, -0.64), { 0.33, -0.34 }, { 0.5, -0.53 }, { 0.5, 0 }, { 0, 0 } })
  {
    EXPECT_THAT(warningsOf(75, lambda, mu), testing::Each(testing::Not(HasSubstr("amplify"))))
      << lambda;
  }
  for (const auto& [lambda, mu] :
    { std::pair(0.9, -0.91), { 0.3, -0.6 }, { -0.2, -0.2 }, { 1.2, 0 } })
  {
    EXPECT_THAT(warningsOf(1, lambda, mu), ElementsAre(HasSubstr("amplify noise"))) << lambda;
  }
  EXPECT_THAT(warningsOf(0, 0.9, -0.91), ElementsAre());
}

using SmoothingOnGpu = OnGpu;

Execution on(Backend backend)
{
  Execution execution;
  execution.backend = backend;
  return execution;
}

TEST_F(SmoothingOnGpu, AgreesWithTheCpuOverSeveralRounds)
{
  const Scan<float> scan = sphereScan<float>(1'000'000);
  EXPECT_EQ(greatestDistance(smoothed(on(Backend::Cuda), scan, iterated(3)),
              smoothed(on(Backend::Cpu), scan, iterated(3))),
    0);
}

TEST_F(SmoothingOnGpu, WhatExceedsTheLimitIsRefused)
{
  Execution limited = on(Backend::Cuda);
  limited.memoryLimit = 2 * MiB;
  EXPECT_THAT(
    [&] { smoothed(limited, sphereScan<float>(200'000)); }, fails<OutOfDeviceMemory>("more GPUs"));
}

TEST(SmoothingInput, PointsWhoseDistancesUnderflowCountAsOne)
{
  Scan<double> scan = sphereScan<double>(200'000);
  for (auto& point : scan)
  {
    point = { point[0] * 1e-170, point[1] * 1e-170, point[2] * 1e-170 };
  }
  const auto smooth = [&] { return PointSmoother().run({}, { sourceOf(scan) }, { 1, 0.5, 0 }); };
  EXPECT_THAT(smooth, fails<BadInput>("The points span"));
  scan[0] = { 1, 0, 0 };
  const Stopwatch stopwatch;
  const SmoothingResult result = smooth();
  EXPECT_EQ(result.sources[0].positions.as<double>()[3 * 77], 0.5);
  EXPECT_LT(stopwatch.seconds(), secondsAllowed());
}

} // namespace
} // namespace halvix::test
