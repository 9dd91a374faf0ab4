// SPDX-License-Identifier: BSD-3-Clause
// Prints the tables of docs/scans.md: the error that is left on known surfaces, beside CGAL's.

#include "Support/Scans.h"

#include "halvix/Smoothing/PointSmoother.h"

#include <CGAL/Simple_cartesian.h>
#include <CGAL/jet_smooth_point_set.h>

#include <cstdio>

namespace
{

using namespace halvix;
using Place = std::array<double, 3>;
using Scan = test::Scan<double>;

constexpr Index count = 50'000;
constexpr double tube = 0.3;

struct Surface
{
  const char* name;
  double area;
  Place (*sample)(std::mt19937_64&);
  double (*distanceTo)(const Place&);
};

Place onTorus(std::mt19937_64& random)
{
  std::uniform_real_distribution<double> unit;
  double across = 0;
  do
  {
    across = 2 * M_PI * unit(random);
  } while ((1 + tube) * unit(random) > 1 + tube * std::cos(across));
  const double around = 2 * M_PI * unit(random);
  const double radius = 1 + tube * std::cos(across);
  return { radius * std::cos(around), radius * std::sin(around), tube * std::sin(across) };
}

double distanceToTorus(const Place& place)
{
  return std::hypot(std::hypot(place[0], place[1]) - 1, place[2]) - tube;
}

Place onCube(std::mt19937_64& random)
{
  std::uniform_real_distribution<double> along(-1, 1);
  Place place{ along(random), along(random), along(random) };
  const auto face = random() % 6;
  place.at(face / 2) = face % 2 == 0 ? -1 : 1;
  return place;
}

double distanceToCube(const Place& place)
{
  const Place out{ std::abs(place[0]) - 1, std::abs(place[1]) - 1, std::abs(place[2]) - 1 };
  return std::hypot(std::max(out[0], 0.0), std::max(out[1], 0.0), std::max(out[2], 0.0)) +
    std::min(std::max({ out[0], out[1], out[2] }), 0.0);
}

Scan byHalvix(const Scan& scan, int iterations)
{
  Execution execution;
  execution.backend = Backend::Cpu;
  const ArrayView positions = ArrayView::of(scan.front().data(), 3 * count);
  const HostArray result =
    PointSmoother().run(execution, { { positions } }, { iterations }).sources[0].positions;
  return { result.as<Place>(), result.as<Place>() + count };
}

Scan byJets(Scan scan, int neighbors)
{
  std::vector<CGAL::Simple_cartesian<double>::Point_3> points;
  for (const auto& [x, y, z] : scan)
  {
    points.emplace_back(x, y, z);
  }
  CGAL::jet_smooth_point_set<CGAL::Parallel_tag>(points, neighbors);
  std::transform(points.begin(), points.end(), scan.begin(),
    [](const auto& point) {
      return Place{ point.x(), point.y(), point.z() };
    });
  return scan;
}

void printTable(const Surface& surface)
{
  const std::vector<std::pair<Scan (*)(const Scan&, int), std::vector<int>>> methods{
    { byHalvix, { 0, 5, 25, 75, 300 } },
    { [](const Scan& scan, int neighbors) { return byJets(scan, neighbors); }, { 24, 96, 384 } }
  };
  const double spacing = std::sqrt(surface.area / count);
  std::printf(
    "| %s: noise | input | 5 | 25 | 75 | 300 | jet 24 | jet 96 | jet 384 |\n", surface.name);
  std::printf("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  for (const double noise : { 0.0, 0.25, 0.5, 1.0, 2.0 })
  {
    const Scan scan = test::scanOf<double>(count, 1,
      [&](std::mt19937_64& random, Index /*index*/)
      {
        const auto [x, y, z] = surface.sample(random);
        const Place by = test::normalVector(random);
        const double size = noise * spacing;
        return Place{ x + size * by[0], y + size * by[1], z + size * by[2] };
      });
    std::printf("| %g |", noise);
    for (const auto& [smooth, settings] : methods)
    {
      for (const int setting : settings)
      {
        const Scan result = smooth(scan, setting);
        double squares = 0;
        for (const Place& place : result)
        {
          squares += std::pow(surface.distanceTo(place) / spacing, 2);
        }
        std::printf(" %.3f |", std::sqrt(squares / count));
      }
    }
    std::printf("\n");
  }
  std::printf("\n");
}

} // namespace

int main()
{
  printTable({ "torus", 4 * M_PI * M_PI * tube, onTorus, distanceToTorus });
  printTable({ "cube", 24, onCube, distanceToCube });
}
