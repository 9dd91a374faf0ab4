// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "SameBits.h"
#include "Support/Seeds.h"
#include "ThreadRanks.h"
#include "Volumes.h"

#include "halvix/Mesh/PolyMesh.h"
#include "halvix/Primitives/Lists.h"
#include "halvix/Primitives/Vector.h"

#include <map>
#include <numeric>
#include <set>

/// Surfaces for tests, and plain ways to examine them.
namespace halvix::test
{

using Polygon = std::vector<Index>;

struct TestMesh
{
  std::vector<Vector> points;
  std::vector<Polygon> polygons;

  /// For a piece: each point's number in the whole, and which polygons are ghosts.
  std::vector<Index> origins{};
  std::vector<std::uint8_t> ghosts{};

  [[nodiscard]] Vector normalOf(const Polygon& polygon) const
  {
    Vector sum{};
    for (std::size_t corner = 2; corner < polygon.size(); ++corner)
    {
      const Vector& apex = points[polygon[0]];
      sum = sum + cross(points[polygon[corner - 1]] - apex, points[polygon[corner]] - apex);
    }
    return sum * 0.5;
  }

  [[nodiscard]] double volume() const
  {
    double sum = 0;
    for (const Polygon& polygon : polygons)
    {
      sum += dot(points[polygon[0]] - points[0], normalOf(polygon)) / 3;
    }
    return sum;
  }

  /// The number of polygons at each edge, whose lesser end comes first.
  [[nodiscard]] std::map<std::pair<Index, Index>, int> edges() const
  {
    std::map<std::pair<Index, Index>, int> uses;
    for (const Polygon& polygon : polygons)
    {
      for (std::size_t corner = 0; corner < polygon.size(); ++corner)
      {
        ++uses[std::minmax(polygon[corner], polygon[(corner + 1) % polygon.size()])];
      }
    }
    return uses;
  }

  /// For each point, the least point that the edges with `uses` polygons, or all, connect it to.
  [[nodiscard]] std::vector<Index> components(int uses = 0) const
  {
    std::vector<Index> least(points.size());
    std::iota(least.begin(), least.end(), 0);
    const auto all = edges();
    for (bool changed = true; std::exchange(changed, false);)
    {
      for (const auto& [ends, count] : all)
      {
        if ((uses == 0 || count == uses) && least[ends.first] != least[ends.second])
        {
          least[ends.first] = least[ends.second] = std::min(least[ends.first], least[ends.second]);
          changed = true;
        }
      }
    }
    return least;
  }
};

inline std::vector<Vector> triplesOf(const Array& values)
{
  return tabulated(values.size / 3,
    [&](Index at)
    {
      return Vector{ valueAt(values, 3 * at), valueAt(values, 3 * at + 1),
        valueAt(values, 3 * at + 2) };
    });
}

inline std::vector<Index> integersOf(const Array& values)
{
  return tabulated(values.size, [&](Index at) { return static_cast<Index>(valueAt(values, at)); });
}

inline TestMesh meshOf(const Array& points, const Array& offsets, const Array& connectivity)
{
  const std::vector<Index> starts = integersOf(offsets);
  const std::vector<Index> corners = integersOf(connectivity);
  return { triplesOf(points),
    tabulated(std::max<Index>(0, offsets.size - 1),
      [&](Index cell)
      { return Polygon(corners.begin() + starts[cell], corners.begin() + starts[cell + 1]); }) };
}

inline TestMesh meshOf(const MeshOutput& output)
{
  return meshOf(output.points, output.offsets[PolygonCells], output.connectivity[PolygonCells]);
}

inline TestMesh isosurface(
  const std::vector<float>& values, const Shape& shape, double isovalue, bool isClosed)
{
  ContourParameters parameters;
  parameters.isovalues = { isovalue };
  parameters.closeBorders = isClosed;
  const Surface surface =
    Contour().run(executionOn(Backend::Cpu), { gridOf(values, shape) }, parameters).surfaces[0];
  return meshOf(surface.points, surface.offsets, surface.connectivity);
}

/// A surface of many parts, with cavities and handles, whose points are distinct floats.
inline TestMesh randomSurface(Dice& dice, Index mostSide = 12)
{
  const Shape shape{ 3 + dice.below(mostSide), 3 + dice.below(mostSide), 3 + dice.below(mostSide) };
  const auto values =
    tabulated(samplesIn(shape), [&](Index /*sample*/) { return float(dice.below(100)); });
  return isosurface(values, shape, 10.5 + dice.below(80), dice.oneIn(2));
}

inline TestMesh gyroidSurface(Index side, bool isClosed)
{
  const Shape shape{ side, side, side };
  const auto values = tabulated(samplesIn(shape),
    [&](Index sample)
    {
      const Shape at = indexOf(sample, shape);
      const auto term = [&](int axis)
      { return std::sin(6.3 * at[axis] / side) * std::cos(6.3 * at[(axis + 1) % 3] / side); };
      return static_cast<float>(term(0) + term(1) + term(2));
    });
  return isosurface(values, shape, 0.3, isClosed);
}

/// The surface of the cube from 0 to `cuts`, as unit squares or their halves.
inline TestMesh dividedCube(Index cuts, bool asTriangles)
{
  TestMesh cube;
  std::map<Shape, Index> numbers;
  for (int side = 0; side < 6; ++side)
  {
    for (Index square = 0; square < cuts * cuts; ++square)
    {
      Polygon quad;
      for (const auto& [along, across] : { std::pair(0, 0), { 1, 0 }, { 1, 1 }, { 0, 1 } })
      {
        Shape at{};
        at[side / 2] = side % 2 * cuts;
        at[(side / 2 + 2 - side % 2) % 3] = square % cuts + along;
        at[(side / 2 + 1 + side % 2) % 3] = square / cuts + across;
        quad.push_back(numbers.try_emplace(at, numbers.size()).first->second);
        cube.points.resize(numbers.size(), { double(at[0]), double(at[1]), double(at[2]) });
      }
      cube.polygons.push_back(asTriangles ? Polygon{ quad[0], quad[1], quad[2] } : quad);
      cube.polygons.resize(cube.polygons.size() + asTriangles, { quad[0], quad[2], quad[3] });
    }
  }
  return cube;
}

/// Three sheets of 2 `cuts`² triangles that meet in the line of the first `cuts` + 1 points.
inline TestMesh threeSheets(Index cuts)
{
  TestMesh mesh;
  const auto numberOf = [&](Index sheet, Index row, Index along)
  { return (row == 0 ? 0 : sheet * cuts + row) * (cuts + 1) + along; };
  mesh.points.resize((3 * cuts + 1) * (cuts + 1));
  for (Index point = 0; point < 3 * (cuts + 1) * (cuts + 1); ++point)
  {
    const auto [along, row, sheet] = indexOf(point, { cuts + 1, cuts + 1, 3 });
    const auto radius = static_cast<double>(row);
    mesh.points[numberOf(sheet, row, along)] = { float(radius * std::cos(2 * sheet)),
      float(radius * std::sin(2 * sheet)), double(along) };
    if (row < cuts && along < cuts)
    {
      const Index first = numberOf(sheet, row, along);
      const Index next = numberOf(sheet, row + 1, along);
      mesh.polygons.insert(
        mesh.polygons.end(), { { first, next, next + 1 }, { first, next + 1, first + 1 } });
    }
  }
  return mesh;
}

/// The chosen polygons with points of their own. With `asSoup`, each polygon has its own.
inline TestMesh pieceOf(
  const TestMesh& whole, const std::vector<Index>& chosen, bool asSoup = false)
{
  TestMesh piece;
  std::map<Index, Index> numbers;
  for (const Index cell : chosen)
  {
    for (Index& point : piece.polygons.emplace_back(whole.polygons[cell]))
    {
      if (asSoup || numbers.count(point) == 0)
      {
        numbers[point] = static_cast<Index>(piece.points.size());
        piece.points.push_back(whole.points[point]);
        piece.origins.push_back(point);
      }
      point = numbers[point];
    }
  }
  return piece;
}

/// Deals the polygons out in runs or at random. A piece may also get a layer of ghost cells.
inline std::vector<TestMesh> piecesOf(
  const TestMesh& whole, int count, Dice& dice, bool withGhosts, bool asSoup = false)
{
  const auto cells = static_cast<Index>(whole.polygons.size());
  const bool atRandom = dice.oneIn(3);
  const std::vector<Index> owners = tabulated(
    cells, [&](Index cell) { return atRandom ? dice.below(count) : cell * count / cells; });
  return tabulated(count,
    [&](int own)
    {
      std::set<Index> points;
      for (Index cell = 0; cell < cells; ++cell)
      {
        const Polygon& polygon = whole.polygons[cell];
        points.insert(polygon.begin(), owners[cell] == own ? polygon.end() : polygon.begin());
      }
      std::vector<Index> chosen;
      for (Index cell = 0; cell < cells; ++cell)
      {
        const Polygon& polygon = whole.polygons[cell];
        const bool touches = std::any_of(
          polygon.begin(), polygon.end(), [&](Index point) { return points.count(point) > 0; });
        chosen.resize(chosen.size() + (owners[cell] == own || (withGhosts && touches)), cell);
      }
      TestMesh piece = pieceOf(whole, chosen, asSoup);
      for (const Index cell : withGhosts ? chosen : std::vector<Index>())
      {
        piece.ghosts.push_back(owners[cell] != own);
      }
      return piece;
    });
}

/// Test meshes as an algorithm takes them.
class MeshInput
{
public:
  struct Form
  {
    bool isDouble = false;
    bool isWide = false;
    bool hasIds = false;
  };

  MeshInput(const std::vector<TestMesh>& meshes, Form form)
  {
    for (const TestMesh& mesh : meshes)
    {
      std::vector<double> coordinates;
      for (const Vector& point : mesh.points)
      {
        coordinates.insert(coordinates.end(), { point.x, point.y, point.z });
      }
      std::vector<Index> offsets{ 0 };
      for (const Polygon& polygon : mesh.polygons)
      {
        offsets.push_back(offsets.back() + static_cast<Index>(polygon.size()));
      }
      const auto indices = [&](const std::vector<Index>& values)
      { return form.isWide ? hold<Index>(values) : hold<std::int32_t>(values); };
      PolyMesh& piece = pieces.emplace_back();
      piece.points = form.isDouble ? hold<double>(coordinates) : hold<float>(coordinates);
      piece.cells[PolygonCells] = { indices(joined(mesh.polygons)), indices(offsets) };
      piece.globalIds = form.hasIds ? hold<Index>(mesh.origins) : ArrayView{};
      piece.skippedCells.bytes =
        static_cast<const std::uint8_t*>(hold<std::uint8_t>(mesh.ghosts).data);
    }
  }

  explicit MeshInput(const TestMesh& mesh)
    : MeshInput({ mesh }, {})
  {
  }

  template <class T, class Values>
  ArrayView hold(const Values& values)
  {
    const auto copy = std::make_shared<std::vector<T>>(values.begin(), values.end());
    held_.push_back(copy);
    return ArrayView::of(copy->data(), static_cast<Index>(copy->size()));
  }

  std::vector<PolyMesh> pieces;

private:
  std::vector<std::shared_ptr<void>> held_;
};

/// A surface cut up at random, and dealt out to ranks.
struct Scattered
{
  MeshInput::Form form;
  int ranks;
  int partitions;
  std::vector<TestMesh> pieces;

  Scattered(const TestMesh& whole, Dice& dice, bool mayBeSoup = true)
    : form{ dice.oneIn(2), dice.oneIn(2), dice.oneIn(3) }
    , ranks(1 + dice.below(3))
    , partitions(1 + dice.below(3))
  {
    const bool withGhosts = dice.oneIn(3);
    pieces = piecesOf(
      whole, 1 + dice.below(4), dice, withGhosts, mayBeSoup && !withGhosts && dice.oneIn(4));
  }

  /// The outputs of all pieces, from `work(execution, pieces)` on each rank.
  template <class Work>
  std::vector<MeshOutput> run(Backend backend, const Work& work) const
  {
    return fromRanks(ranks, executionOn(backend, partitions),
      [&](const Execution& execution, int rank)
      {
        const auto cut = [&](int at) { return pieces.begin() + pieces.size() * at / ranks; };
        return work(execution, MeshInput({ cut(rank), cut(rank + 1) }, form).pieces).pieces;
      });
  }
};

inline bool sameOutput(MeshOutput one, MeshOutput other)
{
  const std::vector<Array*> ones = one.arrays();
  return std::equal(ones.begin(), ones.end(), other.arrays().begin(),
    [](const Array* left, const Array* right) { return sameBits(*left, *right); });
}

inline double distance(const Vector& one, const Vector& other)
{
  return std::sqrt(squaredLength(one - other));
}

} // namespace halvix::test
