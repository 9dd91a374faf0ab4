// SPDX-License-Identifier: BSD-3-Clause
#include "Volumes.h"

#include <future>

namespace halvix::test
{
namespace
{

/// One grid of each geometry, with gaps and flags, and a flat one.
class Scene
{
public:
  Scene()
  {
    values_[values_.size() / 3] = NAN;
    for (Index sample = 0; sample < samplesIn(shape_); ++sample)
    {
      const Shape index = indexOf(sample, shape_);
      points_.insert(points_.end(),
        { static_cast<double>(index[0]) + std::sin(index[2]), static_cast<double>(-index[1]),
          static_cast<double>(index[2]) });
      flags_.push_back(sample % 97 == 0 ? 1 : 0);
    }
    for (Index index = 0; index < shape_[2]; ++index)
    {
      planes_.push_back(std::sqrt(static_cast<float>(index)));
    }
    const ArrayView planes = ArrayView::of(planes_.data(), shape_[2]);
    grids.assign(3, gridOf(values_, shape_));
    grids[1].geometry = RectilinearGeometry{ { planes, planes, planes } };
    grids[1].skippedCells.bytes = flags_.data();
    grids[2].geometry = CurvilinearGeometry{ ArrayView::of(points_.data(), 3 * samplesIn(shape_)) };
    grids[2].hiddenSamples.bytes = flags_.data();
    grids.push_back(gridOf(values_, { shape_[0], 1, 900 }));
    parameters.closeBorders = true;
    expected_ = Contour().run(onCpu(), grids, parameters).surfaces;
  }

  static Execution onCpu()
  {
    Execution execution;
    execution.backend = Backend::Cpu;
    execution.partitions = 1;
    return execution;
  }

  /// Runs, and checks the bits against those of one partition on the CPU.
  Report check(Contour& contour, const Execution& execution) const
  {
    const ContourResult result = contour.run(execution, grids, parameters);
    for (std::size_t grid = 0; grid < grids.size(); ++grid)
    {
      EXPECT_GT(expected_[grid].cellCount(), 100);
      EXPECT_TRUE(sameBits(result.surfaces.at(grid), expected_[grid]))
        << "grid " << grid << ", " << result.report.summary;
    }
    return result.report;
  }

  [[nodiscard]] Report check(const Execution& execution) const
  {
    Contour contour;
    return check(contour, execution);
  }

  std::vector<Grid> grids;
  ContourParameters parameters = withAllArrays({ 0.4, -1.1 });

private:
  Shape shape_{ 53, 41, 150 };
  std::vector<float> values_ = waves(shape_);
  std::vector<double> points_;
  std::vector<float> planes_;
  std::vector<std::uint8_t> flags_;
  std::vector<Surface> expected_;
};

const Scene& scene()
{
  static const Scene shared;
  return shared;
}

bool streamed(const Report& report)
{
  return report.phases.back().name == "join";
}

Execution keeping(Execution execution, std::uint64_t version = 1)
{
  execution.inputVersion = version;
  return execution;
}

using ContourExecution = OnEachBackend;

TEST_P(ContourExecution, AnyPartitionCountGivesTheSameBits)
{
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  for (const int partitions : { 1, 2, 3, 7, 24 })
  {
    EXPECT_EQ(scene().check(execution(partitions)).partitions, partitions);
  }
}

TEST_P(ContourExecution, MorePartitionsThanWorkAreLeftOut)
{
  const std::vector<float> values = waves({ 20, 20, 20 });
  const Grid grid = gridOf(values, { 20, 20, 20 });
  const ContourResult result = Contour().run(execution(1'000'000), { grid }, withAllArrays({ 1 }));
  EXPECT_EQ(result.report.partitions, 4);
  EXPECT_TRUE(sameBits(result.surfaces[0], contourOf(Scene::onCpu(), grid, withAllArrays({ 1 }))));
}

TEST_P(ContourExecution, GridsOfAllTypesInOneRunEqualEachAlone)
{
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  std::vector<std::shared_ptr<void>> arrays;
  std::vector<Grid> grids;
  for (unsigned index = 0; index < 90; ++index)
  {
    const Shape shape = awkwardVolumes[index % 9];
    withScalarType(static_cast<ScalarType>(index % 10),
      [&](auto zero)
      {
        const auto values =
          std::make_shared<std::vector<decltype(zero)>>(noise<decltype(zero)>(shape, index));
        arrays.push_back(values);
        grids.push_back(gridOf(*values, shape));
      });
  }
  const ContourParameters parameters = withAllArrays({ 50.5, 99.5 });
  for (const bool gaps : { false, true })
  {
    grids[4].missingValue = gaps ? std::optional(7.0) : std::nullopt;
    const ContourResult together = Contour().run(execution(2), grids, parameters);
    for (std::size_t grid = 0; grid < grids.size(); ++grid)
    {
      EXPECT_TRUE(
        sameBits(together.surfaces[grid], contourOf(Scene::onCpu(), grids[grid], parameters)))
        << grid;
    }
  }
}

TEST_P(ContourExecution, StreamingGivesTheSameBitsWithinTheLimit)
{
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  for (const int partitions : { 1, 3 })
  {
    for (const Index limit : { 2 * MiB, 5 * MiB, 12 * MiB })
    {
      Execution limited = keeping(execution(partitions));
      limited.memoryLimit = limit;
      Contour contour;
      scene().check(contour, limited);
      const Report report = scene().check(contour, limited);
      EXPECT_TRUE(streamed(report));
      EXPECT_FALSE(report.reusedInput);
      EXPECT_LE(report.peakDeviceBytes, limit);
    }
  }
}

TEST_P(ContourExecution, MoreIsovaluesThanSurveysFitGiveTheSameBits)
{
  const Shape shape{ 128, 128, 128 };
  const std::vector<float> values = waves(shape);
  const ContourParameters parameters = withAllArrays({ 2.9, 2.8, 5, 2.7, -2.9, -2.8, 2.95, 2.85 });
  Execution limited = execution(2);
  limited.memoryLimit = 13 * MiB;
  const ContourResult result = Contour().run(limited, { gridOf(values, shape) }, parameters);
  EXPECT_FALSE(streamed(result.report));
  EXPECT_TRUE(
    sameBits(result.surfaces[0], contourOf(Scene::onCpu(), gridOf(values, shape), parameters)));
}

TEST_P(ContourExecution, DeviceMemoryIsLittleMoreThanTheVolumeAndTheOutput)
{
  const Shape shape{ 256, 256, 256 };
  std::vector<std::uint8_t> values(samplesIn(shape));
  std::fill_n(values.begin(), values.size() / 2, 1);
  ContourParameters parameters;
  parameters.isovalues = { 0.5 };
  const ContourResult result = Contour().run(execution(), { gridOf(values, shape) }, parameters);
  const Surface& surface = result.surfaces[0];
  const Index output =
    surface.points.bytes() + surface.normals.bytes() + surface.connectivity.bytes();
  // The host reads the volume in place. A chunk's lists are smaller than the chunk.
  EXPECT_LE(
    result.report.peakDeviceBytes, (onGpu() ? 115 : 15) * samplesIn(shape) / 100 + 2 * output);
}

TEST_P(ContourExecution, InputIsKeptOnlyForTheSameVersion)
{
  const Shape shape{ 20, 20, 20 };
  std::vector<float> values = noise<float>(shape, 1);
  Grid grid = gridOf(values, shape);
  Contour contour;
  const auto reuses = [&](const Execution& chosen)
  {
    const ContourResult result = contour.run(chosen, { grid }, withAllArrays({ 20.5 }));
    EXPECT_TRUE(
      sameBits(result.surfaces[0], contourOf(Scene::onCpu(), grid, withAllArrays({ 20.5 }))));
    return result.report.reusedInput;
  };
  EXPECT_FALSE(reuses(keeping(execution())));
  EXPECT_TRUE(reuses(keeping(execution())));
  for (const auto missing : { std::optional(7.0), std::optional(8.0), std::optional<double>() })
  {
    grid.missingValue = missing;
    EXPECT_TRUE(reuses(keeping(execution())));
  }
  values[500] = NAN;
  EXPECT_FALSE(reuses(keeping(execution(), 2)));
  EXPECT_TRUE(reuses(keeping(execution(), 2)));
  contour.release();
  EXPECT_FALSE(reuses(keeping(execution(), 2)));
  Execution forgetful = keeping(execution(), 2);
  forgetful.keepOnDevice = false;
  EXPECT_FALSE(reuses(forgetful));
  EXPECT_FALSE(reuses(execution()));
  EXPECT_FALSE(reuses(execution()));
}

TEST_P(ContourExecution, LaterIsovaluesSkipWordsAndGiveTheSameBits)
{
  const Shape shape{ 301, 9, 7 };
  const std::vector<float> smooth = waves(shape);
  for (int type = 0; type <= static_cast<int>(ScalarType::Float64); ++type)
  {
    withScalarType(static_cast<ScalarType>(type),
      [&](auto zero)
      {
        using T = decltype(zero);
        SCOPED_TRACE(type);
        // Long runs of a row lie on one side, and the last word is not full.
        std::vector<T> values(smooth.size());
        for (std::size_t sample = 0; sample < values.size(); ++sample)
        {
          values[sample] =
            static_cast<T>(10 + 3 * smooth[sample] + static_cast<float>(sample % 301) / 4);
        }
        values[700] = std::numeric_limits<T>::quiet_NaN();
        std::fill_n(&values[5000], 150, std::numeric_limits<T>::quiet_NaN());
        const Grid grid = gridOf(values, shape);
        Contour contour;
        for (const double isovalue : { 40.5, 20.0, 75.5, -1.0, 1e300, 50.0 })
        {
          const ContourParameters parameters = withAllArrays({ isovalue });
          EXPECT_TRUE(sameBits(
            contour.run(keeping(execution(1 + type % 3)), { grid }, parameters).surfaces[0],
            contourOf(Scene::onCpu(), grid, parameters)));
        }
      });
  }
}

TEST_P(ContourExecution, OutputsOutliveLaterRunsAndTheirMaker)
{
  const Grid& grid = scene().grids[0];
  Surface first;
  {
    Contour contour;
    first = contour.run(keeping(execution()), { grid }, withAllArrays({ 0.1 })).surfaces[0];
    for (const double isovalue : { 0.11, 0.12, 0.13 })
    {
      contour.run(keeping(execution()), { grid }, withAllArrays({ isovalue }));
    }
  }
  EXPECT_TRUE(sameBits(first, contourOf(Scene::onCpu(), grid, withAllArrays({ 0.1 }))));
}

TEST_P(ContourExecution, AnAbortLeavesTheNextRunRight)
{
  Contour contour;
  for (const Index limit : { Index{ 0 }, 5 * MiB })
  {
    for (const int calls : { 0, 1, 1 })
    {
      Execution impatient = keeping(execution(2));
      impatient.memoryLimit = limit;
      impatient.progress = [left = calls](double) mutable { return left-- > 0; };
      EXPECT_THROW(contour.run(impatient, scene().grids, scene().parameters), Aborted);
      impatient.progress = nullptr;
      scene().check(contour, impatient);
    }
  }
}

TEST_P(ContourExecution, ProgressRisesToTheEndOnTheCallersThread)
{
  std::vector<double> fractions;
  Execution watched = execution(3);
  watched.progress = [&, caller = std::this_thread::get_id()](double fraction)
  {
    EXPECT_TRUE(std::this_thread::get_id() == caller);
    fractions.push_back(fraction);
    return true;
  };
  EXPECT_EQ(scene().check(watched).backend, GetParam());
  EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
  EXPECT_NEAR(fractions.back(), 1, 1e-6);
}

TEST_P(ContourExecution, InstancesOnSeveralThreadsDoNotDisturbEachOther)
{
  std::vector<std::future<Report>> runs;
  for (int thread = 1; thread <= 4; ++thread)
  {
    runs.push_back(
      std::async(std::launch::async, [thread] { return scene().check(execution(thread)); }));
  }
  for (int thread = 1; thread <= 4; ++thread)
  {
    EXPECT_EQ(runs[thread - 1].get().partitions, thread);
  }
}

HALVIX_ON_EACH_BACKEND(ContourExecution);

TEST(ContourOnCpu, EveryVectorInstructionSetGivesTheSameBits)
{
  for (const char* isa : { "AVX512", "AVX2", "baseline" })
  {
    const ScopedVariable cap("HALVIX_VECTOR_ISA", isa);
    const Report report = scene().check(Scene::onCpu());
    EXPECT_EQ(report.summary.find("baseline") != std::string::npos,
      !__builtin_cpu_supports("avx2") || isa[0] == 'b');
  }
}

class ContourOnGpu : public OnGpu
{
protected:
  static Execution onGpu(int partitions = 0)
  {
    Execution execution;
    execution.backend = Backend::Cuda;
    execution.partitions = partitions;
    return execution;
  }
};

TEST_F(ContourOnGpu, ALimitTooSmallForAnySlabSaysWhatIsNeeded)
{
  const Shape shape{ 512, 512, 8 };
  const std::vector<float> values(samplesIn(shape));
  Execution limited = onGpu();
  limited.memoryLimit = MiB;
  EXPECT_THAT([&] { contourOf(limited, gridOf(values, shape), withAllArrays({ 1 })); },
    fails<OutOfDeviceMemory>("Raise MemoryLimit"));
}

TEST_F(ContourOnGpu, TwoRealGpusGiveTheSameBits)
{
  if (whyNoGpu(1))
  {
    GTEST_SKIP() << "This needs two GPUs.";
  }
  const ScopedVariable stress("HALVIX_TEST_STRESS", "1");
  for (const Index limit : { Index{ 0 }, 5 * MiB })
  {
    Execution execution = onGpu(5);
    execution.devices = { 1, 0 };
    execution.memoryLimit = limit;
    EXPECT_THAT(scene().check(execution).summary, testing::ContainsRegex("GPU 1.*GPU 0"));
  }
}

} // namespace
} // namespace halvix::test
