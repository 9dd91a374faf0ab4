// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Unstructured/Derivatives.h"
#include "halvix/Unstructured/Samples.h"
#include "halvix/Unstructured/TopologyKernels.h"

// These kernels take a field's components three at a time.
namespace halvix::unstructured
{

/// A term of SumAtPoints: a cell's value.
struct CellValue
{
  MeshView mesh;
  SampleView values;
  bool takesAllDimensions;

  HALVIX_PORTABLE void addTo(PointSum& sum, Local /*point*/, Local cell, int first) const
  {
    if (takesAllDimensions || dimensionOf(mesh.givenType(cell)) == mesh.dimension)
    {
      sum.total.rows[0] = sum.total.rows[0] + values.at(cell, first);
      ++sum.weight;
    }
  }

  static HALVIX_PORTABLE void store(
    const DerivedOutput& output, Index point, int first, const PointSum& sum)
  {
    for (int part = 0; part < 3 && first + part < output.components; ++part)
    {
      output.set(0, point * output.components + first + part, sum.total.rows[0][part] / sum.weight);
    }
  }
};

/// A term of SumAtPoints: the gradient of a cell's interpolation of the points' values.
struct CellGradient
{
  MeshView mesh;
  SampleView values;

  /// A cell that is thinner is a residue of rounding, as Clip leaves them beside a point.
  double thinnest = 0;

  HALVIX_PORTABLE void addTo(PointSum& sum, Local point, Local index, int first) const
  {
    const Cell cell = mesh[index];
    if (dimensionOf(cell.type) != mesh.dimension)
    {
      return;
    }
    int corner = 0;
    int times = 0;
    for (int other = 0; other < cell.size; ++other)
    {
      const bool isHere = cell[other] == point;
      corner = isHere ? other : corner;
      times += isHere;
    }
    if (const Jacobian term = atCorner(cell, corner, first); times == 1 && term.isFinite())
    {
      sum.add(term, 1);
    }
    else if (const Jacobian middle = inside(cell, first, 0.5); middle.isFinite())
    {
      // A collapsed corner has no gradient. The cell's middle counts only if nothing else does.
      constexpr double slight = 0x1p-80;
      sum.add(middle.times(slight), slight);
    }
  }

  static HALVIX_PORTABLE void store(
    const DerivedOutput& output, Index point, int first, const PointSum& sum)
  {
    output.store(point, first, sum.total.times(1 / sum.weight));
  }

  [[nodiscard]] HALVIX_PORTABLE Jacobian atCorner(const Cell& cell, int corner, int first) const
  {
    if (cell.type == CellType::PolyLine || cell.type == CellType::TriangleStrip)
    {
      return inChain(cell, std::max(corner - mesh.dimension, 0), first);
    }
    if (cornersOf(cell.type) < 3 || (cell.type == CellType::Pyramid && corner == 4))
    {
      return inside(cell, first, 0.5);
    }
    // Three edges meet here: two in a ring of corners, and one that leaves the ring.
    const int ring = cell.isPrism() ? cell.baseSize() : std::min(cell.size, 4);
    const int start = corner < ring ? 0 : ring;
    const int next = corner + 1 < start + ring ? corner + 1 : start;
    const int previous = corner > start ? corner - 1 : start + ring - 1;
    const int across = cell.type == CellType::Tetrahedron ? corner ^ 2 : 4;
    const int away = cell.isPrism() ? corner + ring - 2 * start : across;
    return alongEdges(cell, corner, { next, previous, away }, mesh.dimension, first);
  }

  /// `at` is as in weightsOf().
  [[nodiscard]] HALVIX_PORTABLE Jacobian inside(const Cell& cell, int first, double at) const
  {
    const int dimension = dimensionOf(cell.type);
    if (dimension == 0)
    {
      return {};
    }
    if (cell.type == CellType::PolyLine || cell.type == CellType::TriangleStrip)
    {
      return inChain(cell, (cell.size - dimension) / 2, first);
    }
    const Vector origin = mesh.positions[cell[0]];
    const Vector base = values.at(cell[0], first);
    const bool isFitted = cornersOf(cell.type) == 0;
    const Vector center = isFitted ? mesh.centerOf(cell) : origin;
    Differences differences;
    Vector normal{};
    Vector last{};
    for (int corner = 1; corner < cell.size; ++corner)
    {
      // Offsets from the middle as weights give the normal equations of a least-squares plane.
      const Vector position = mesh.positions[cell[corner]];
      differences.add(isFitted ? position - center : weightsOf(cell.type, corner, at),
        position - origin, values.at(cell[corner], first) - base);
      normal = normal + cross(last, position - origin);
      last = position - origin;
    }
    if (cell.type == CellType::Polygon)
    {
      // This term says that nothing changes along the normal.
      differences.add(normal * (1 / sqrt(squaredLength(normal))), normal, {});
    }
    // Normal equations have the square of their cell's aspect.
    return isFitted ? differences.solve(3, 1e15, thinnest * thinnest)
                    : differences.solve(dimension, collapsedAspect, thinnest);
  }

private:
  /// In the segment of a polyline or the triangle of a strip that starts at `corner`.
  [[nodiscard]] HALVIX_PORTABLE Jacobian inChain(const Cell& cell, int corner, int first) const
  {
    return alongEdges(cell, corner, { corner + 1, corner + 2, 0 }, dimensionOf(cell.type), first);
  }

  [[nodiscard]] HALVIX_PORTABLE Jacobian alongEdges(
    const Cell& cell, int corner, const int (&ends)[3], int axes, int first) const
  {
    const Vector origin = mesh.positions[cell[corner]];
    const Vector base = values.at(cell[corner], first);
    Differences differences;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      if (axis < axes)
      {
        const Local end = cell[ends[axis]];
        differences.steps.axis[axis] = mesh.positions[end] - origin;
        differences.changes[axis] = values.at(end, first) - base;
      }
    }
    return differences.solve(axes, collapsedAspect, thinnest);
  }
};

/// For each point from `firstPoint` on: stores the mean of its cells' terms. Given `listed`, it
/// stores the sums at those points instead, and leaves ghost cells out.
template <class Term>
struct SumAtPoints
{
  Term term;
  mesh::ListsView links;
  Index firstPoint;
  DerivedOutput output;
  const Local* listed = nullptr;
  PointSum* sums = nullptr;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const auto point = listed ? listed[index] : static_cast<Local>(firstPoint + index);
    const int components = term.values.components;
    for (int first = 0; first < components; first += 3)
    {
      PointSum sum;
      for (const Local cell : links[point])
      {
        if (!term.mesh.has(cell, listed ? HiddenCell | GhostCell : HiddenCell))
        {
          term.addTo(sum, point, cell, first);
        }
      }
      if (listed)
      {
        sums[index * divideUp(components, 3) + first / 3] = sum;
      }
      else
      {
        Term::store(output, index, first, sum);
      }
    }
  }
};

/// For each cell from `firstCell` on: stores the gradient in its middle.
struct DifferentiateCells
{
  CellGradient gradient;
  Index firstCell;
  DerivedOutput output;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    // This is where VTK has the middle of a pyramid.
    constexpr double middle = 0.4;
    for (int first = 0; first < output.components; first += 3)
    {
      const Cell cell = gradient.mesh[firstCell + index];
      const Jacobian found = gradient.inside(cell, first, middle);
      const bool isHidden = gradient.mesh.has(firstCell + index, HiddenCell);
      // A collapsed cell gets 0, as in VTK. NaN would tear a hole into a contour of the result.
      output.store(index, first,
        found.isFinite() && !isHidden
          ? found
          : Jacobian().times(!isHidden && hasData(cell, first) ? 1 : NAN));
    }
  }

  [[nodiscard]] HALVIX_PORTABLE bool hasData(const Cell& cell, int first) const
  {
    Vector sum{};
    for (int corner = 0; corner < cell.size; ++corner)
    {
      sum = sum + gradient.mesh.positions[cell[corner]] + gradient.values.at(cell[corner], first);
    }
    return isFinite(sum);
  }
};

} // namespace halvix::unstructured
