// SPDX-License-Identifier: BSD-3-Clause
#include "Support/Backends.h"
#include "Support/PlainSmoothing.h"
#include "Support/SiteClouds.h"

#include "halvix/Runtime/Executor.h"
#include "halvix/Spatial/BoxTree.h"
#include "halvix/Spatial/KdSplit.h"
#include "halvix/Spatial/ZOrder.h"

namespace halvix::test
{
namespace
{

using Lists = std::map<Place, std::vector<Place>>;

/// Adds the rows that are not empty to `lists`, with positions in place of site indices.
void addRows(
  Partition& partition, const SlicedEllpack& rows, const Scan<double>& places, Lists& lists)
{
  std::vector<EllpackSlice> slices = partition.read(rows.slices);
  std::vector<std::vector<EllpackSlice::Narrow>> chunks;
  const std::vector<EllpackSlice> there = slices;
  for (const auto& chunk : rows.chunks)
  {
    const auto* const first = partition.address(chunk);
    const auto& copy = chunks.emplace_back(partition.read(chunk));
    for (std::size_t slice = 0; slice < slices.size(); ++slice)
    {
      if (const auto* entries = there[slice].entries;
          entries >= first && entries < first + chunk.size())
      {
        slices[slice].entries = copy.data() + (entries - first);
      }
    }
  }
  const std::vector<Slot> sites = partition.read(rows.vertices);
  const EllpackView view{ slices.data(), sites.empty() ? nullptr : sites.data() };
  for (Index row = 0; row < rows.count; ++row)
  {
    view.forEachIn(
      row, [&](Local site) { lists[places[view.vertexOf(row)]].push_back(places[site]); });
  }
}

template <class Real>
Lists search(Team& team, const Scan<Real>& scan, int count)
{
  const spatial::SiteCloud<Real> cloud = cloudOf(team, scan);
  spatial::NeighborGraph graph = spatial::connect(cloud, count, spatial::KeepNearest{}, 0);
  PerSubdomain<Place> places;
  for (int local = 0; local < team.size(); ++local)
  {
    Scan<double> own;
    for (const auto& site : team[local].read(cloud.tree(local).sites))
    {
      own.push_back({ site.x, site.y, site.z });
    }
    own.resize(graph.sizes[local]);
    places.push_back(team[local].copyOf(own));
  }
  if (graph.halo)
  {
    graph.halo->exchange(places);
  }
  Lists lists;
  for (int local = 0; local < team.size(); ++local)
  {
    const Scan<double> known = team[local].read(places[local]);
    addRows(team[local], graph.inner[local], known, lists);
    addRows(team[local], graph.border[local], known, lists);
  }
  return lists;
}

class Neighbors : public OnEachBackend
{
protected:
  /// Checks the last nine points, and every `stride`th point before them.
  template <class Real>
  static void expectBruteForce(const Scan<Real>& scan, int count, Index stride = 1)
  {
    const PlainCloud plain(scan);
    const Scan<double> places = inDouble(scan);
    Lists expected;
    for (Index point = plain.size() - 1; point >= 0; point -= plain.size() - point < 9 ? 1 : stride)
    {
      for (const Index other : plain.nearest(point, count))
      {
        expected[places[point]].push_back(places[other]);
      }
    }
    for (const int partitions : { 1, 2, 7 })
    {
      Lists found;
      Executor().run(
        execution(partitions), {}, [&](Team& team) { found = search(team, scan, count); });
      EXPECT_TRUE(stride > 1 || found.size() == expected.size());
      for (const auto& [place, list] : expected)
      {
        ASSERT_EQ(found[place], list) << testing::PrintToString(place) << " in " << partitions;
      }
    }
  }
};

HALVIX_ON_EACH_BACKEND(Neighbors);

TEST_P(Neighbors, AreExactOnASurfaceForAnyCount)
{
  for (const int count : { 1, 2, 15, 40, 128 })
  {
    expectBruteForce(sphereScan<float>(1500, count), count);
  }
  expectBruteForce(sphereScan<double>(1500), 40);
}

TEST_P(Neighbors, AreExactInClumpsOfAllDensities)
{
  expectBruteForce(clusterScan<float>(60'000), 40, 97);
  expectBruteForce(clusterScan<double>(3000), 40);
}

TEST_P(Neighbors, TiesGoByXThenYThenZ)
{
  Scan<float> lattice = latticeScan<float>(12, 11, 10);
  std::shuffle(lattice.begin(), lattice.end(), std::mt19937(1));
  expectBruteForce(lattice, 40);
  expectBruteForce(latticeScan<double>(40, 30, 1), 7);
}

TEST_P(Neighbors, DistancesThatFloatsCannotTellApartAreOrdered)
{
  Scan<double> lattice = latticeScan<double>(10, 10, 10);
  const Scan<double> jitter = cubeScan<double>(1000, 1e-12, 1);
  for (std::size_t point = 0; point < lattice.size(); ++point)
  {
    lattice[point][point % 3] += jitter[point][0];
  }
  expectBruteForce(lattice, 20);
}

TEST_P(Neighbors, FewPointsAllFindEachOther)
{
  for (const Index points : { 0, 1, 2, 3, 16, 17, 41, 42 })
  {
    expectBruteForce(sphereScan<float>(points, 0.1, 1), 40);
  }
}

TEST_P(Neighbors, DuplicatesCountOnceAndPointsThatAreNotFiniteNotAtAll)
{
  Scan<float> scan = sphereScan<float>(500);
  scan.insert(scan.end(), 3000, scan[7]);
  scan.insert(scan.end(),
    { { 0, 0, 0 }, { -0.0F, 0, -0.0F }, { NAN, 0, 0 }, { 0, INFINITY, 0 }, { 1, 1, -INFINITY } });
  expectBruteForce(scan, 40);
  expectBruteForce(Scan<double>(50, { NAN, 1, 1 }), 40);
}

TEST_P(Neighbors, FarCornersFindTheirsInATinyCube)
{
  Scan<double> scan = cubeScan<double>(100'000, 1e-6, 1);
  for (int corner = 0; corner < 8; ++corner)
  {
    scan.push_back({ corner & 1 ? 1e3 : -1e3, corner & 2 ? 1e3 : -1e3, corner & 4 ? 1e3 : -1e3 });
  }
  expectBruteForce(scan, 40, 499);
}

TEST_P(Neighbors, ATreeOfAnyDepthIsWalked)
{
  // Each group of points lies in a cell twice the size of the previous group's.
  Scan<double> scan;
  for (int exponent = -190; exponent < 190; ++exponent)
  {
    const double size = std::ldexp(1.0, exponent);
    scan.insert(
      scan.end(), { { size, 0, 0 }, { 0, size, 0 }, { 0, 0, size }, { size, size, size } });
  }
  expectBruteForce(scan, 128);
  Scan<float> subnormal = latticeScan<float>(9, 9, 9);
  for (auto& point : subnormal)
  {
    point = { point[0] * 1e-44F, point[1] * 3e-39F, point[2] * 1e-44F };
  }
  expectBruteForce(subnormal, 10);
}

/// How many of the points the tree finds in each box. The last entry counts those in none.
std::vector<int> countsIn(const std::vector<Box>& boxes, const std::vector<Vector>& points)
{
  const auto nodes = BoxTree(boxes).nodesFor<double>();
  const BoxSearch<double> search{ nodes.data(), static_cast<int>(nodes.size()) };
  std::vector<int> counts(boxes.size() + 1);
  for (const Vector& point : points)
  {
    ++counts[search.holderOf(point, static_cast<Slot>(boxes.size()))];
  }
  return counts;
}

TEST(KdSplit, CutsAcrossTheBulkOfTheSamplesIntoEqualCounts)
{
  std::vector<Vector> samples = tabulated(700,
    [](int x) {
      return Vector{ 1.0 * x, 0, 1e-3 * x };
    });
  samples[9].y = 1e9;
  const std::vector<Box> boxes = kdSplitBySamples(samples, 7);
  EXPECT_EQ(countsIn(boxes, samples), std::vector({ 100, 100, 100, 100, 100, 100, 100, 0 }));
  for (const Box& box : boxes)
  {
    EXPECT_EQ(sideOf(box, 1), infinity);
  }
}

TEST(KdSplit, TilesAllSpaceWithFewerSamplesThanBoxes)
{
  const std::vector<Vector> points{ { -1e300, 0, 0 }, { 1, 2, 3 }, { 4, 0, 0 }, { 1e300, 9, -9 } };
  for (const int samples : { 0, 1, 3 })
  {
    const auto boxes = kdSplitBySamples({ points.begin(), points.begin() + samples }, 13);
    EXPECT_EQ(countsIn(boxes, points).back(), 0);
    const BoxTree tree(boxes);
    for (int block = 0; block < 13; ++block)
    {
      EXPECT_FALSE(tree.overlapping(block, boxes[block]));
    }
  }
}

TEST(MortonCode, InterleavesTheBitsOfTwoOrThreeIndices)
{
  constexpr spatial::MortonCode one = 1;
  for (int bit = 0; bit < 21; ++bit)
  {
    EXPECT_EQ(spatial::mortonCodeOf(one << bit, 0, one << bit), 5 * one << 3 * bit);
    EXPECT_EQ(spatial::mortonCodeOf(0, one << bit, 0), 2 * one << 3 * bit);
    EXPECT_EQ(spatial::mortonCodeOf(one << bit, 0, 0, 2), one << 2 * bit);
    EXPECT_EQ(spatial::mortonCodeOf(0, one << bit, 0, 2), 2 * one << 2 * bit);
  }
}

} // namespace
} // namespace halvix::test
