// SPDX-License-Identifier: BSD-3-Clause
#include "PlainMarchingCubes.h"

#include "Support/Seeds.h"

#include <limits>
#include <set>

namespace halvix::test
{
namespace
{

/// `range` is that of the values. Gradients that nearly cancel are only known to a part of it.
void expectEqual(const Surface& surface, const PlainMarchingCubes& plain, double range = 100)
{
  ASSERT_EQ(surface.vertexCount(), plain.vertices.size());
  ASSERT_EQ(surface.cellCount(), plain.sourceCells.size());
  Index vertex = 0;
  for (const auto& [key, expected] : plain.vertices)
  {
    ASSERT_EQ(surface.edges.as<Index>()[vertex], key);
    const double length =
      std::hypot(expected.gradient[0], expected.gradient[1], expected.gradient[2]);
    for (int axis = 0; axis < 3; ++axis)
    {
      const Index at = 3 * vertex + axis;
      ASSERT_NEAR(valueAt(surface.points, at), expected.position[axis], 2e-4);
      ASSERT_NEAR(
        valueAt(surface.gradients, at), expected.gradient[axis], 1e-6 * length + 1e-14 * range);
      if (surface.normals.size > 0 && length > 1e-8 * range)
      {
        ASSERT_NEAR(valueAt(surface.normals, at), -expected.gradient[axis] / length, 1e-6);
      }
    }
    ++vertex;
  }
  for (Index corner = 0; corner < surface.connectivity.size; ++corner)
  {
    const auto used = static_cast<Index>(valueAt(surface.connectivity, corner));
    ASSERT_TRUE(used >= 0 && used < surface.vertexCount());
    ASSERT_EQ(surface.edges.as<Index>()[used], plain.cornerKeys[corner]);
  }
  for (Index cell = 0; cell < surface.cellCount(); ++cell)
  {
    ASSERT_EQ(surface.cellSources.as<Index>()[cell], plain.sourceCells[cell]);
    ASSERT_EQ(valueAt(surface.offsets, cell + 1), (cell + 1) * surface.cornersPerCell);
  }
}

class ContourResults : public OnEachBackend
{
protected:
  /// Instances are reused, so that each run finds what the last one left in the pools.
  Surface contourIn(int partitions, const Grid& grid, double isovalue)
  {
    return instances_[partitions]
      .run(execution(partitions), { grid }, withAllArrays({ isovalue }))
      .surfaces.at(0);
  }

  template <class T>
  void expectPlainResult(
    int partitions, const std::vector<T>& values, const Shape& shape, double isovalue)
  {
    SCOPED_TRACE(text(typeid(T).name(), " ", testing::PrintToString(shape), " at ", isovalue));
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    expectEqual(contourIn(partitions, gridOf(values, shape), isovalue),
      PlainMarchingCubes({ values.begin(), values.end() }, shape, isovalue),
      std::fmax(100, static_cast<double>(static_cast<long double>(*most) - *least)));
  }

private:
  std::map<int, Contour> instances_;
};

/// Noise in which one sample in 32 is a gap of each of the `kinds`.
struct GappyNoise
{
  enum Kind
  {
    NonFinite = 1,
    Missing = 2,
    Hidden = 4,
    Skipped = 8
  };

  GappyNoise(const Shape& shape, unsigned kinds, unsigned seed)
    : values(noise<float>(shape, seed))
    , usableValues(values.begin(), values.end())
    , flags(values.size())
    , grid(gridOf(values, shape))
  {
    std::mt19937 random(seed);
    for (std::size_t sample = 0; sample < values.size(); ++sample)
    {
      const unsigned kind = (1U << random() % 32) & kinds;
      flags[sample] = kind;
      if (kind == NonFinite || kind == Missing)
      {
        values[sample] =
          kind == Missing ? -9999.9F : std::array{ NAN, INFINITY, -INFINITY }[sample % 3];
      }
      usableValues[sample] = kind == 0 || kind == Skipped ? usableValues[sample] : NAN;
    }
    grid.missingValue = (kinds & Missing) != 0 ? std::optional(-9999.9) : std::nullopt;
    grid.hiddenSamples = { (kinds & Hidden) != 0 ? flags.data() : nullptr, Hidden };
    grid.skippedCells = { (kinds & Skipped) != 0 ? flags.data() : nullptr, Skipped };
  }

  std::vector<float> values;
  std::vector<long double> usableValues;
  std::vector<std::uint8_t> flags;
  Grid grid;
};

std::vector<Shape> allShapes()
{
  std::vector<Shape> shapes = awkwardVolumes;
  shapes.insert(shapes.end(), awkwardPlanes.begin(), awkwardPlanes.end());
  return shapes;
}

TEST_P(ContourResults, NoiseOfEveryTypeAndShapeEqualsPlainMarchingCubes)
{
  unsigned seed = 0;
  for (const Shape& shape : allShapes())
  {
    for (int type = 0; type <= static_cast<int>(ScalarType::Float64); ++type, ++seed)
    {
      // A whole number ties with some samples, and a high one leaves most words empty.
      const double isovalue = std::array{ 50.5, 50.0, 99.5 }[seed % 3];
      withScalarType(static_cast<ScalarType>(type),
        [&](auto zero)
        {
          expectPlainResult(
            static_cast<int>(seed % 7) + 1, noise<decltype(zero)>(shape, seed), shape, isovalue);
        });
    }
  }
}

TEST_P(ContourResults, GapsAndFlagsEqualPlainMarchingCubes)
{
  unsigned seed = 0;
  for (const Shape& shape : allShapes())
  {
    for (int kinds = 1; kinds < 16; ++kinds)
    {
      SCOPED_TRACE(text(testing::PrintToString(shape), " kinds ", kinds));
      const GappyNoise input(shape, kinds, ++seed);
      const auto isSkipped = [&](Index cell) { return input.flags[cell] == GappyNoise::Skipped; };
      expectEqual(contourIn(kinds % 4 + 1, input.grid, 40.5),
        PlainMarchingCubes(input.usableValues, shape, 40.5, isSkipped));
    }
  }
}

template <class T>
void expectRandomContour(Execution execution, unsigned seed)
{
  Dice dice(seed);
  Shape shape{ 1, 1, 1 };
  while (std::count(shape.begin(), shape.end(), 1) > 1)
  {
    shape = dice.shape(2000);
  }
  const Index samples = samplesIn(shape);
  const Index stride = dice.among({ 1, 1, 3 });
  std::vector<T> values = noise<T>({ samples, stride, 1 }, seed);
  std::vector<std::uint8_t> flags(samples);
  Grid grid;
  grid.extent.size = shape;
  grid.values = ArrayView::of(values.data(), samples, stride);
  grid.missingValue = dice.oneIn(3) ? std::optional(7) : std::nullopt;
  grid.hiddenSamples = { dice.oneIn(3) ? flags.data() : nullptr, 1 };
  grid.skippedCells = { dice.oneIn(3) ? flags.data() : nullptr, 2 };

  const Index rarity = dice.among({ 5, 50, 1'000'000 });
  std::vector<long double> usable(samples);
  for (Index sample = 0; sample < samples; ++sample)
  {
    T& value = values[sample * stride];
    flags[sample] = dice.oneIn(rarity) ? dice.below(8) : 0;
    if (std::is_floating_point_v<T> && dice.oneIn(rarity))
    {
      value = static_cast<T>(dice.among({ NAN, INFINITY, -INFINITY }));
    }
    const bool isGap = !std::isfinite(value) || (grid.missingValue && value == 7) ||
      (grid.hiddenSamples.bytes && (flags[sample] & 1) != 0);
    usable[sample] = isGap ? NAN : static_cast<long double>(value);
  }
  const double isovalue = dice.oneIn(2) ? dice.below(102) : dice.between(-1, 101);
  ContourParameters parameters = withAllArrays({ isovalue });
  parameters.wideIndices = dice.oneIn(4);
  execution.partitions = 1 + dice.below(5);
  expectEqual(contourOf(execution, grid, parameters),
    PlainMarchingCubes(usable, shape, isovalue,
      [&](Index cell) { return grid.skippedCells.bytes && (flags[cell] & 2) != 0; }));
}

TEST_P(ContourResults, RandomGridsEqualPlainMarchingCubes)
{
  forEachSeed(100,
    [](unsigned seed)
    {
      withScalarType(static_cast<ScalarType>(seed % 10),
        [&](auto zero) { expectRandomContour<decltype(zero)>(execution(), seed); });
    });
}

TEST_P(ContourResults, OneNanIsFoundWhereverItLies)
{
  const Shape shape{ 21, 13, 40 };
  for (Index sample = 0; sample < samplesIn(shape); sample += 1213)
  {
    std::vector<double> values = noise<double>(shape, 3);
    values[samplesIn(shape) - 1 - sample] = NAN;
    expectPlainResult(5, values, shape, 50.5);
  }
}

TEST_P(ContourResults, ValuesAtTheEndsOfEveryTypeCompareExactly)
{
  const Shape shape{ 9, 5, 4 };
  for (int type = 0; type <= static_cast<int>(ScalarType::UInt64); ++type)
  {
    withScalarType(static_cast<ScalarType>(type),
      [&](auto zero)
      {
        using T = decltype(zero);
        const T low = std::numeric_limits<T>::lowest();
        const T high = std::numeric_limits<T>::max();
        std::vector<T> values = noise<T>(shape, type);
        for (T& value : values)
        {
          value =
            std::array<T, 4>{ low, T(low + 1), T(high - 1), high }[static_cast<int>(value) % 4];
        }
        const auto top = static_cast<double>(high);
        const auto bottom = static_cast<double>(low);
        for (const double isovalue : { bottom - 1, bottom, bottom + 0.5, 3.25, top - 0.5, top,
               std::nextafter(top, 0), top + 0.5, 1e300, -1e300 })
        {
          expectPlainResult(1, values, shape, isovalue);
        }
      });
  }
}

TEST_P(ContourResults, CloseWideIntegersKeepTheirDifferences)
{
  const Shape shape{ 6, 5, 4 };
  constexpr std::int64_t base = std::int64_t{ 1 } << 60;
  std::vector<std::int64_t> values = noise<std::int64_t>(shape, 1);
  for (std::int64_t& value : values)
  {
    value += base - 50;
  }
  expectPlainResult(1, values, shape, static_cast<double>(base));
}

TEST_P(ContourResults, AFloatIsComparedWithTheIsovalueItself)
{
  std::vector<float> values(8, 0);
  values[0] = 0.7F;
  const auto cellsAt = [&](double isovalue)
  {
    return contourOf(execution(), gridOf(values, { 2, 2, 2 }), withAllArrays({ isovalue }))
      .cellCount();
  };
  EXPECT_EQ(cellsAt(0.7), 0);
  EXPECT_EQ(cellsAt(0.7F), 1);
  EXPECT_EQ(cellsAt(1e300), 0);
  EXPECT_EQ(cellsAt(-1e300), 0);
}

TEST_P(ContourResults, HugeTinyAndAlternatingValuesGiveUnitNormals)
{
  const Shape shape{ 6, 6, 6 };
  for (const double size : { 1.0, std::numeric_limits<double>::max(), 1e200, 1e-200, 5e-324 })
  {
    std::vector<double> values(samplesIn(shape));
    for (Index sample = 0; sample < samplesIn(shape); ++sample)
    {
      values[sample] = sample % 2 == 0 ? size : -size;
    }
    const Surface surface = contourOf(execution(), gridOf(values, shape), withAllArrays({ 0 }));
    ASSERT_EQ(surface.vertexCount(), 5 * 36);
    for (Index vertex = 0; vertex < surface.vertexCount(); ++vertex)
    {
      ASSERT_EQ(valueAt(surface.points, 3 * vertex), vertex % 5 + 0.5) << size;
      ASSERT_EQ(valueAt(surface.normals, 3 * vertex), vertex % 5 % 2 == 0 ? 1 : -1) << size;
    }
  }
}

TEST_P(ContourResults, IsovaluesFollowOneAnotherInTheirOrder)
{
  const Shape shape{ 30, 20, 25 };
  const std::vector<float> values = waves(shape);
  const std::vector<double> isovalues{ 1.5, -0.5, 99, 1.5, 0.25 };
  const Surface all = contourOf(execution(3), gridOf(values, shape), withAllArrays(isovalues));
  Index vertices = 0;
  Index corners = 0;
  for (const double isovalue : isovalues)
  {
    const Surface one = contourOf(execution(), gridOf(values, shape), withAllArrays({ isovalue }));
    for (Index corner = 0; corner < one.connectivity.size; ++corner, ++corners)
    {
      const Index vertex = one.connectivity.as<std::int32_t>()[corner];
      ASSERT_EQ(valueAt(all.connectivity, corners), vertices + vertex);
      ASSERT_EQ(valueAt(all.points, 3 * (vertices + vertex)), valueAt(one.points, 3 * vertex));
      ASSERT_EQ(valueAt(all.scalars, vertices + vertex), isovalue);
    }
    vertices += one.vertexCount();
  }
  EXPECT_GT(vertices, 0);
  EXPECT_EQ(all.vertexCount(), vertices);
  const Index* ids = all.globalIds.as<Index>();
  EXPECT_EQ(std::set(ids, ids + vertices).size(), vertices);
}

TEST_P(ContourResults, StridedValuesEqualPackedOnes)
{
  const Shape shape{ 70, 9, 11 };
  const std::vector<std::int16_t> tuples =
    noise<std::int16_t>({ 3 * shape[0], shape[1], shape[2] }, 2);
  std::vector<std::int16_t> packed;
  for (std::size_t index = 2; index < tuples.size(); index += 3)
  {
    packed.push_back(tuples[index]);
  }
  Grid strided = gridOf(packed, shape);
  strided.values = ArrayView::of(&tuples[2], samplesIn(shape), 3);
  EXPECT_TRUE(sameBits(contourOf(execution(2), strided, withAllArrays({ 30.5 })),
    contourOf(execution(), gridOf(packed, shape), withAllArrays({ 30.5 }))));
}

TEST_P(ContourResults, WideIndicesHoldTheSameNumbers)
{
  const Shape shape{ 17, 9, 30 };
  const std::vector<float> values = noise<float>(shape, 4);
  ContourParameters parameters = withAllArrays({ 50.5 });
  EXPECT_EQ(
    contourOf(execution(), gridOf(values, shape), parameters).offsets.type, ScalarType::Int32);
  parameters.wideIndices = true;
  const Surface wide = contourOf(execution(2), gridOf(values, shape), parameters);
  EXPECT_EQ(wide.connectivity.type, ScalarType::Int64);
  expectEqual(wide, PlainMarchingCubes({ values.begin(), values.end() }, shape, 50.5));
}

HALVIX_ON_EACH_BACKEND(ContourResults);

TEST(ContourInput, FaultsAreNamed)
{
  const std::vector<float> values(8);
  const auto with = [&](const std::function<void(Grid&)>& spoil, double isovalue = 0)
  {
    return [&values, spoil, isovalue]
    {
      Grid grid = gridOf(values, { 2, 2, 2 });
      spoil(grid);
      contourOf({}, grid, withAllArrays({ isovalue }));
    };
  };
  EXPECT_THAT(with([](Grid&) {}, NAN), fails<BadInput>("Isosurfaces holds nan"));
  EXPECT_THAT(
    with([](Grid& grid) { grid.values.size = 7; }), fails<BadInput>("needs 8 values and has 7"));
  EXPECT_THAT(with(
                [](Grid& grid) {
                  grid.extent.size = { 8, 1, 1 };
                }),
    fails<BadInput>("8 x 1 x 1"));
  EXPECT_THAT(with(
                [](Grid& grid) {
                  grid.extent.size = { 2, 2, 0 };
                }),
    fails<BadInput>("2 x 2 x 0"));
  EXPECT_THAT(with(
                [](Grid& grid) {
                  grid.whole = Extent{ { 2, 2, 2 }, { 1, 0, 0 } };
                }),
    fails<BadInput>("outside its whole grid"));
  EXPECT_THAT(with([](Grid& grid) { std::get<UniformGeometry>(grid.geometry).steps[1] = {}; }),
    fails<BadInput>("spacing (1, 0, 1)"));
  EXPECT_THAT(with([](Grid& grid) { grid.geometry = RectilinearGeometry{}; }),
    fails<BadInput>("coordinates along an axis"));
  EXPECT_THAT(with([](Grid& grid) { grid.geometry = CurvilinearGeometry{ grid.values }; }),
    fails<BadInput>("needs 24 point coordinates"));
}

} // namespace
} // namespace halvix::test
