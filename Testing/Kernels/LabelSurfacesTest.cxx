// SPDX-License-Identifier: BSD-3-Clause
#include "Meshes.h"

#include "halvix/Labels/LabelSurfaces.h"

namespace halvix::test
{
namespace
{

using Sides = std::pair<Index, Index>;

/// Each triangle's labels and corners.
std::multiset<std::vector<double>> trianglesOf(const std::vector<LabelSurface>& surfaces)
{
  std::multiset<std::vector<double>> all;
  for (const LabelSurface& surface : surfaces)
  {
    const TestMesh mesh = meshOf(surface.points, surface.offsets, surface.connectivity);
    const std::vector<Index> sides = integersOf(surface.boundaryLabels);
    for (std::size_t cell = 0; cell < mesh.polygons.size(); ++cell)
    {
      std::vector row{ double(sides[2 * cell]), double(sides[2 * cell + 1]) };
      for (const Index point : mesh.polygons[cell])
      {
        row.insert(row.end(), { mesh.points[point].x, mesh.points[point].y, mesh.points[point].z });
      }
      all.insert(row);
    }
  }
  return all;
}

bool isClosedAndOriented(const TestMesh& mesh)
{
  std::map<Sides, int> balance;
  for (const Polygon& triangle : mesh.polygons)
  {
    for (int corner = 0; corner < 3; ++corner)
    {
      const Index next = triangle[(corner + 1) % 3];
      balance[std::minmax(triangle[corner], next)] += triangle[corner] < next ? 1 : -1;
    }
  }
  return std::all_of(
    balance.begin(), balance.end(), [](const auto& edge) { return edge.second == 0; });
}

double areaOf(const TestMesh& mesh)
{
  double area = 0;
  for (const Polygon& triangle : mesh.polygons)
  {
    area += distance(mesh.normalOf(triangle), {});
  }
  return area;
}

class LabelSurfacesOn : public OnEachBackend
{
protected:
  template <class T>
  static LabelImage imageOf(const std::vector<T>& values, const Shape& shape)
  {
    return { { shape }, ArrayView::of(values.data(), static_cast<Index>(values.size())) };
  }

  static LabelResult run(const LabelImage& image, int iterations = 16, int partitions = 1)
  {
    LabelParameters parameters;
    parameters.iterations = iterations;
    return LabelSurfaces().run(executionOn(GetParam(), partitions), { image }, parameters);
  }

  /// Boxes of random labels on top of each other, and some noise.
  static std::vector<Index> randomLabels(const Shape& shape, Dice& dice)
  {
    std::vector<Index> values(samplesIn(shape));
    for (Index box = dice.below(12); box > 0; --box)
    {
      const Extent part{ { 1 + dice.below(shape[0]), 1 + dice.below(shape[1]),
                           1 + dice.below(shape[2]) },
        { dice.below(shape[0]) - 1, dice.below(shape[1]) - 1, dice.below(shape[2]) - 1 } };
      const Index label = dice.below(6);
      for (Index voxel = 0; voxel < samplesIn(shape); ++voxel)
      {
        const Index noise = dice.oneIn(300) ? dice.below(6) : values[voxel];
        values[voxel] = part.contains(indexOf(voxel, shape)) ? label : noise;
      }
    }
    return values;
  }

  /// Each label's surface is closed, and has the table's figures.
  static void expectSolids(const LabelResult& result, const std::map<Index, Index>& voxels)
  {
    ASSERT_EQ(result.table.size(), voxels.size());
    const std::vector<LabelSurface> split = splitByLabel(result);
    for (std::size_t index = 0; index < split.size(); ++index)
    {
      const LabelRow& row = result.table[index];
      const TestMesh mesh =
        meshOf(split[index].points, split[index].offsets, split[index].connectivity);
      EXPECT_EQ(row.voxels, voxels.at(row.label));
      EXPECT_TRUE(isClosedAndOriented(mesh));
      EXPECT_NEAR(mesh.volume() / row.volume, 1, 1e-3);
      EXPECT_NEAR(areaOf(mesh) / row.area, 1, 1e-3);
    }
  }
};

TEST_P(LabelSurfacesOn, RandomMapsGiveClosedSurfacesAndAFaceForEachChange)
{
  forEachSeed(48,
    [](unsigned seed)
    {
      Dice dice(seed);
      const Shape shape{ dice.among<Index>({ 1, 7, 63, 64, 70 }), 1 + dice.below(9),
        1 + dice.below(12) };
      const std::vector<Index> values = randomLabels(shape, dice);
      const auto flags = tabulated(
        values.size(), [&](std::size_t /*voxel*/) { return std::uint8_t{ dice.oneIn(20) }; });
      MeshInput holder({}, {});
      LabelImage image{ { shape, { dice.below(9) - 4, 2, -1 } } };
      image.labels =
        std::array{ holder.hold<std::uint8_t>(values), holder.hold<std::int16_t>(values),
          holder.hold<float>(values), holder.hold<Index>(values) }[dice.below(4)];
      image.hidden.bytes = dice.oneIn(3) ? flags.data() : nullptr;
      image.steps = { { { dice.among({ 0.5, -0.5 }), 0, 0 }, { 0.25, 2, 0 }, { 0, 0, 3 } } };
      LabelParameters parameters;
      parameters.labels = dice.oneIn(3) ? std::vector<Index>{ 4, 1, 3 } : std::vector<Index>();
      parameters.background = dice.among({ 0, 0, 2 });
      parameters.iterations = dice.among({ 0, 1, 3, 16 });
      parameters.wideConnectivity = dice.oneIn(2);
      const auto labelAt = [&](const Place& place)
      {
        const Index voxel = Extent{ shape }.numberOf(place);
        const auto& kept = parameters.labels;
        const bool counts = Extent{ shape }.contains(place) &&
          !(image.hidden.bytes && flags[voxel]) &&
          (kept.empty() || std::count(kept.begin(), kept.end(), values[voxel]) > 0);
        return counts ? values[voxel] : parameters.background;
      };
      std::map<Index, Index> voxels;
      std::map<Sides, Index> expected;
      const Extent padded{ { shape[0] + 1, shape[1] + 1, shape[2] + 1 } };
      for (Index face = 0; face < 3 * padded.samples(); ++face)
      {
        Place place = padded.placeOf(face / 3);
        const Index high = labelAt(place);
        --place[face % 3];
        voxels[high] += face % 3 == 0;
        if (const Index low = labelAt(place); low != high)
        {
          const auto rankOf = [&](Index label)
          { return std::pair(label == parameters.background, label); };
          expected[rankOf(low) < rankOf(high) ? Sides(low, high) : Sides(high, low)] += 2;
        }
      }
      voxels.erase(parameters.background);

      const LabelResult result =
        LabelSurfaces().run(executionOn(GetParam(), 1 + dice.below(4)), { image }, parameters);
      std::map<Sides, Index> found;
      for (const std::vector<double>& triangle : trianglesOf(result.surfaces))
      {
        ++found[{ triangle[0], triangle[1] }];
      }
      EXPECT_EQ(found, expected);
      expectSolids(result, voxels);
      for (const LabelRow& row :
        parameters.iterations == 0 ? result.table : std::vector<LabelRow>())
      {
        EXPECT_DOUBLE_EQ(row.volume, 3 * static_cast<double>(row.voxels));
      }
      const LabelSurface serial =
        LabelSurfaces().run(executionOn(Backend::Cpu), { image }, parameters).surfaces[0];
      EXPECT_TRUE(sameBits(serial.points, result.surfaces[0].points) &&
        sameBits(serial.connectivity, result.surfaces[0].connectivity));
    });
}

TEST_P(LabelSurfacesOn, PiecesGiveTheWholeOnAnyRanks)
{
  forEachSeed(24,
    [](unsigned seed)
    {
      Dice dice(seed);
      const Shape shape{ 2 + dice.below(24), 2 + dice.below(24), 2 + dice.below(24) };
      const std::vector<Index> values = randomLabels(shape, dice);
      const LabelImage whole = imageOf(values, shape);
      LabelParameters parameters;
      parameters.iterations = dice.among({ 0, 2, 5 });
      const LabelResult serial = run(whole, parameters.iterations);
      const int ranks = 2 + dice.below(3);
      const int axis = dice.below(3);
      const int each = 1 + dice.below(2);
      const bool shares = dice.oneIn(2);
      const std::vector<LabelSurface> pieces =
        fromRanks(ranks, executionOn(GetParam(), 1 + dice.below(2)),
          [&](const Execution& execution, int rank)
          {
            const Index length = shape[axis] - shares;
            const auto cut = [&](int piece) { return length * piece / (ranks * each); };
            std::vector<std::vector<Index>> own;
            std::vector<LabelImage> images;
            for (int piece = rank; piece < ranks * each; piece += ranks)
            {
              const Extent part = whole.extent.between(axis, cut(piece), cut(piece + 1) + shares);
              own.push_back(tabulated(part.samples(),
                [&](Index voxel) { return values[whole.extent.numberOf(part.placeOf(voxel))]; }));
              LabelImage& image = images.emplace_back(imageOf(own.back(), part.size));
              image.extent = part;
              image.sharesLastPlanes = shares;
              image.block = 7;
            }
            const LabelResult result = LabelSurfaces().run(execution, images, parameters);
            EXPECT_THAT(result.report.warnings, testing::IsEmpty());
            EXPECT_EQ(
              mapped(result.table, &LabelRow::volume), mapped(serial.table, &LabelRow::volume));
            return result.surfaces;
          });
      EXPECT_TRUE(trianglesOf(pieces) == trianglesOf(serial.surfaces));
    });
}

TEST_P(LabelSurfacesOn, BlocksThatStayApartAreClosedAndTellOfLabelsThatGoOn)
{
  // Each block has three voxels of its own, and a ghost of the other's.
  for (const int beyond : { 1, 2 })
  {
    const std::vector<std::vector<int>> values{ { 1, 1, 1, beyond }, { 1, beyond, 2, 2 } };
    const auto warnings = fromRanks(2, execution(),
      [&](const Execution& execution, int rank)
      {
        LabelImage image = imageOf(values[rank], { 4, 1, 1 });
        image.extent.first[0] = 2 * rank;
        image.owned = Extent{ { 3, 1, 1 }, { 3 * rank, 0, 0 } };
        image.block = rank;
        const LabelResult result = LabelSurfaces().run(execution, { image }, {});
        EXPECT_EQ(
          mapped(result.table, &LabelRow::voxels), (std::vector<Index>{ 5 - beyond, 1 + beyond }));
        for (const LabelSurface& own : splitByLabel(result))
        {
          EXPECT_TRUE(isClosedAndOriented(meshOf(own.points, own.offsets, own.connectivity)));
        }
        return result.report.warnings;
      });
    EXPECT_EQ(warnings.size(), beyond == 1 ? 1U : 0U);
    EXPECT_THAT(warnings, testing::Each(testing::HasSubstr("continues from one block")));
  }
}

TEST_P(LabelSurfacesOn, ABallKeepsItsVolumeAndLosesItsSteps)
{
  const Shape shape{ 44, 44, 44 };
  const auto radiusOf = [](const Vector& at) { return distance(at, { 21.3, 21.6, 21.5 }); };
  const auto values = tabulated(samplesIn(shape),
    [&](Index voxel)
    {
      const Shape at = indexOf(voxel, shape);
      return std::uint8_t{ radiusOf({ double(at[0]), double(at[1]), double(at[2]) }) < 20 };
    });
  const LabelResult result = run(imageOf(values, shape));
  EXPECT_NEAR(result.table[0].volume / static_cast<double>(result.table[0].voxels), 1, 0.02);
  EXPECT_NEAR(result.table[0].area / (4 * M_PI * 400), 1, 0.02);
  const std::vector<Vector> steps = triplesOf(run(imageOf(values, shape), 0).surfaces[0].points);
  const std::vector<Vector> points = triplesOf(result.surfaces[0].points);
  for (std::size_t point = 0; point < points.size(); ++point)
  {
    const Vector shift = points[point] - steps[point];
    ASSERT_LT(std::max({ std::abs(shift.x), std::abs(shift.y), std::abs(shift.z) }), 0.5);
    ASSERT_NEAR(radiusOf(points[point]), 20, 0.5);
  }
}

TEST_P(LabelSurfacesOn, AVoxelARodAndASheetSurvive)
{
  for (const Shape& shape : { Shape{ 1, 1, 1 }, { 2, 2, 2 }, { 1, 9, 1 }, { 9, 9, 1 } })
  {
    for (const int iterations : { 16, 100 })
    {
      const LabelRow row =
        run(imageOf(std::vector<int>(samplesIn(shape), 7), shape), iterations).table.at(0);
      EXPECT_GT(row.volume, 0.1 * static_cast<double>(samplesIn(shape)));
    }
  }
}

TEST_P(LabelSurfacesOn, TakesAMillionHugeLabels)
{
  const Shape shape{ 100, 100, 100 };
  const auto values = tabulated(samplesIn(shape), [](Index voxel) { return (voxel + 1) << 20; });
  const LabelResult result = run(imageOf(values, shape), 0);
  EXPECT_EQ(mapped(result.table, &LabelRow::label), values);
  EXPECT_EQ(mapped(result.table, &LabelRow::area), std::vector<double>(values.size(), 6));
  // One partition writes these triangles in several rounds, and each of four in one.
  const LabelSurface split = run(imageOf(values, shape), 0, 4).surfaces[0];
  EXPECT_TRUE(sameBits(split.connectivity, result.surfaces[0].connectivity) &&
    sameBits(split.boundaryLabels, result.surfaces[0].boundaryLabels));
}

TEST_P(LabelSurfacesOn, SaysWhatIsWrong)
{
  std::vector values{ 1.0, std::nan(""), -0.0, 0.0 };
  LabelImage image = imageOf(values, { 4, 1, 1 });
  LabelParameters parameters;
  parameters.labels = { 1, 5 };
  const LabelResult result = LabelSurfaces().run(execution(), { image }, parameters);
  EXPECT_EQ(result.surfaces[0].connectivity.size, 36);
  EXPECT_THAT(result.report.warnings, testing::ElementsAre(testing::HasSubstr("Labels lists 5,")));
  EXPECT_THAT([&] { run(image, 101); }, fails<BadInput>("Give 0 to 100."));
  EXPECT_THAT([&] { run(image, -1); }, fails<BadInput>("Iterations is -1"));
  EXPECT_THAT(
    [&] {
      run(imageOf(values, { 5, 1, 1 }));
    },
    fails<BadInput>("4 labels for 5 x 1 x 1"));
  values[3] = 0.5;
  EXPECT_THAT([&] { run(image); }, fails<BadInput>("no whole number"));
  image.steps[2] = {};
  EXPECT_THAT([&] { run(image); }, fails<BadInput>("no volume"));
}

HALVIX_ON_EACH_BACKEND(LabelSurfacesOn);

} // namespace
} // namespace halvix::test
