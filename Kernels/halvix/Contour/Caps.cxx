// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Steps.h"

#include "halvix/Contour/EmitKernels.h"
#include "halvix/Device/Parallel.h"

#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>

namespace halvix::contour
{
namespace
{

constexpr Index cellsPerPatch = 16 * KiB;

struct Face
{
  int axis;
  bool upper;
};

/// The index along the face's axis of the samples on it. A halo lies beyond the faces.
Index planeOf(const Layout& layout, const Face& face)
{
  const int axis = layout.axes[face.axis];
  const Extent& own = layout.own();
  return (face.upper ? own.end(axis) - 1 : own.first[axis]) - layout.grid.extent.first[axis];
}

/// Whether some of the face may be outer. That of a joined block is, where no other covers it.
bool isOuter(const Layout& layout, const Face& face)
{
  const int axis = layout.axes[face.axis];
  const Extent& extent = layout.grid.extent;
  const Extent& whole = layout.whole();
  const bool endsWhole =
    face.upper ? extent.end(axis) == whole.end(axis) : extent.first[axis] == whole.first[axis];
  return face.axis < layout.lattice.dimensions() && (endsWhole || layout.grid.halo) &&
    !layout.grid.openFaces[2 * axis + (face.upper ? 1 : 0)];
}

/// Whether another block has the cell behind this one, which lies at the face.
bool isCovered(const Layout& layout, const Face& face, Index cell)
{
  const Lattice& lattice = layout.lattice;
  if (planeOf(layout, face) == (face.upper ? lattice.size[face.axis] - 1 : 0))
  {
    return false;
  }
  const Index behind = cell + (face.upper ? 1 : -1) * lattice.stride[face.axis];
  return (layout.grid.skippedCells.bytes[lattice.cellsBefore(behind)] & BlockHalo::absent) == 0;
}

/// Whether a sample of a volume is a corner of an outer part of the face.
bool liesOnOuter(const Layout& layout, const Face& face, const Site& site)
{
  if (site.along[face.axis] != planeOf(layout, face) || !isOuter(layout, face))
  {
    return false;
  }
  if (!layout.grid.halo)
  {
    return true;
  }
  const Lattice& lattice = layout.lattice;
  const int one = (face.axis + 1) % 3;
  const int other = (face.axis + 2) % 3;
  for (int side = 0; side < 4; ++side)
  {
    const Site cell = lattice.moved(
      lattice.moved(lattice.moved(site, face.axis, face.upper ? -1 : 0), one, -(side % 2)), other,
      -(side / 2));
    const auto isOwn = [&](int axis)
    {
      return cell.along[axis] >= planeOf(layout, { axis, false }) &&
        cell.along[axis] < planeOf(layout, { axis, true });
    };
    if (isOwn(one) && isOwn(other) && !isCovered(layout, face, cell.sample))
    {
      return true;
    }
  }
  return false;
}

/// The corners of a cell's side on `face`: anticlockwise as seen from outside, or for a flat grid
/// the two that have the grid on their left.
std::vector<int> cornersOn(const Layout& layout, const Face& face)
{
  const int base = face.upper ? 1 << face.axis : 0;
  const int one = 1 << (face.axis + 1) % layout.lattice.dimensions();
  const int other = 1 << (face.axis + 2) % 3;
  std::vector<int> corners{ base, base | one };
  bool reversed = face.upper == layout.mirrored;
  if (layout.lattice.isFlat())
  {
    reversed = face.upper == (face.axis == 1);
  }
  else
  {
    corners.insert(corners.end(), { base | one | other, base | other });
  }
  if (reversed)
  {
    std::reverse(corners.begin(), corners.end());
  }
  return corners;
}

/// Finds the caps of the cells on one face.
template <class T>
class FaceCapper
{
public:
  FaceCapper(const Layout& layout, const Face& face, double isovalue, bool insideOut)
    : layout_(layout)
    , face_(face)
    , field_(layout.hostField<T>())
    , level_(isovalue)
    , insideOut_(insideOut)
    , skipped_(layout.grid.skippedCells)
    , corners_(cornersOn(layout, face))
    , one_(face.axis == 0 ? 1 : 0)
    , other_(face.axis == 2 ? 1 : 2)
    , firstCell_((planeOf(layout, face) - (face.upper ? 1 : 0)) * field_.lattice.stride[face.axis])
  {
  }

  [[nodiscard]] Index cells() const { return cellsAlong(one_) * cellsAlong(other_); }

  void cap(Index index, std::vector<Caps::Cell>& caps) const
  {
    const Lattice& lattice = field_.lattice;
    const Index cell = firstCell_ + index % cellsAlong(one_) * lattice.stride[one_] +
      index / cellsAlong(one_) * lattice.stride[other_];

    // Walk round the side, noting inside corners and crossings.
    std::array<Index, 6> outline{};
    std::size_t size = 0;
    const std::size_t count = corners_.size();
    for (std::size_t at = 0; at < count; ++at)
    {
      const int corner = corners_[at];
      const int next = corners_[(at + 1) % count];
      if (isInside(cell, corner))
      {
        outline[size++] = edgeKey(cell + lattice.cornerOffset(corner), noAxis);
      }
      if (isInside(cell, corner) != isInside(cell, next) && (at == 0 || !lattice.isFlat()))
      {
        outline[size++] =
          edgeKey(cell + lattice.cornerOffset(corner & next), lowestBit(corner ^ next));
      }
    }
    if (size == 0 || !isLive(cell) || isCovered(layout_, face_, cell))
    {
      return;
    }
    const Index source = lattice.cellsBefore(cell);
    if (lattice.isFlat())
    {
      caps.push_back({ source, { outline[0], outline[1] } });
      return;
    }
    // The isosurface separates a saddle's two high corners, so each gets its own triangle. The low
    // ones are joined, by a fan from a corner, which cannot double an edge of the isosurface.
    const bool saddle = size == outline.size();
    if (saddle && insideOut_ && outline[0] % 4 != noAxis)
    {
      std::rotate(outline.begin(), outline.begin() + 1, outline.end());
    }
    const bool isSplit = saddle && !insideOut_;
    for (std::size_t at = 0; at < size; ++at)
    {
      if (isSplit && outline[at] % 4 == noAxis)
      {
        caps.push_back({ source, { outline[(at + 5) % 6], outline[at], outline[(at + 1) % 6] } });
      }
      else if (!isSplit && at + 2 < size)
      {
        caps.push_back({ source, { outline[0], outline[at + 1], outline[at + 2] } });
      }
    }
  }

private:
  [[nodiscard]] Index cellsAlong(int axis) const
  {
    return std::max<Index>(field_.lattice.size[axis] - 1, 1);
  }

  [[nodiscard]] bool isInside(Index cell, int corner) const
  {
    return level_.isInside(field_.at(cell + field_.lattice.cornerOffset(corner))) != insideOut_;
  }

  [[nodiscard]] bool isLive(Index cell) const
  {
    for (int corner = 0; corner < 8; ++corner)
    {
      if (!field_.isUsable(cell + field_.lattice.cornerOffset(corner)))
      {
        return false;
      }
    }
    return !skipped_.bytes ||
      (skipped_.bytes[field_.lattice.cellsBefore(cell)] & skipped_.mask) == 0;
  }

  const Layout& layout_;
  Face face_;
  Field<T> field_;
  Level<T> level_;
  bool insideOut_;
  Flags skipped_;
  std::vector<int> corners_;
  int one_;
  int other_;
  Index firstCell_;
};

struct Patch
{
  std::vector<Caps::Cell> cells;
  std::vector<Index> samples;
};

template <class T>
std::vector<Patch> capFace(const FaceCapper<T>& capper, Progress& progress)
{
  std::vector<Patch> patches(divideUp(capper.cells(), cellsPerPatch));
  parallelFor(capper.cells(), cellsPerPatch,
    [&](Index begin, Index end)
    {
      progress.advance();
      auto& [cells, samples] = patches[begin / cellsPerPatch];
      for (Index index = begin; index < end; ++index)
      {
        capper.cap(index, cells);
      }
      for (const Caps::Cell& cell : cells)
      {
        for (const Index key : cell.corners)
        {
          if (key % 4 == noAxis)
          {
            samples.push_back(key / 4);
          }
        }
      }
      std::sort(samples.begin(), samples.end());
      samples.erase(std::unique(samples.begin(), samples.end()), samples.end());
    });
  return patches;
}

/// The mean of the outward normals of the outer faces that a sample lies on.
template <class T>
Vector outwardNormal(const Layout& layout, const Field<T>& field, const Site& site)
{
  const Lattice& lattice = layout.lattice;
  Frame inward;
  double outward[3] = {};
  for (int axis = 0; axis < 3; ++axis)
  {
    const bool onUpper = liesOnOuter(layout, { axis, true }, site);
    const bool back = onUpper || site.along[axis] + 1 == lattice.size[axis] ||
      !field.isUsable(site.sample + lattice.stride[axis]);
    inward.axis[axis] = field.geometry.position(lattice.moved(site, axis, back ? -1 : 1)) -
      field.geometry.position(site);
    outward[axis] = onUpper || liesOnOuter(layout, { axis, false }, site) ? -1 : 0;
  }
  Frame normals = inward.dual(false);
  for (Vector& normal : normals.axis)
  {
    normalise(normal);
  }
  Vector normal = normals.times(outward);
  return normalise(normal) ? normal : Vector{ 0, 0, 1 };
}

template <class T>
void writeVertices(const Layout& layout, const std::vector<Index>& samples, const Surface& surface,
  Index firstVertex)
{
  const Field<T> field = layout.hostField<T>();
  const auto output = [](const HostArray& array) {
    return mesh::Triples{ array.as<void>(), array.type == ScalarType::Float64 };
  };
  parallelFor(static_cast<Index>(samples.size()), cellsPerPatch,
    [&](Index begin, Index end)
    {
      for (Index index = begin; index < end; ++index)
      {
        const Index vertex = firstVertex + index;
        const Site site = field.lattice.siteOf(samples[index]);
        surface.edges.as<Index>()[vertex] = edgeKey(site.sample, noAxis);
        output(surface.points).set(vertex, field.geometry.position(site));
        if (surface.normals.memory)
        {
          output(surface.normals).set(vertex, outwardNormal(layout, field, site));
        }
        if (surface.gradients.memory)
        {
          output(surface.gradients).set(vertex, field.gradientAt(site));
        }
        if (surface.weights.memory)
        {
          surface.weights.as<double>()[vertex] = 0;
        }
      }
    });
}

} // namespace

Caps::Caps(const Layout& layout, double isovalue, bool insideOut, Progress& progress)
  : layout_(&layout)
{
  for (int index = 0; index < 6; ++index)
  {
    const Face face{ index / 2, index % 2 == 1 };
    if (!isOuter(layout, face))
    {
      continue;
    }
    const auto cap = [&](auto zero)
    { return capFace(FaceCapper<decltype(zero)>(layout, face, isovalue, insideOut), progress); };
    for (const Patch& patch : withScalarType(layout.grid.values.type, cap))
    {
      cells_.insert(cells_.end(), patch.cells.begin(), patch.cells.end());
      samples_.insert(samples_.end(), patch.samples.begin(), patch.samples.end());
    }
  }
  onHostThreads([&] { tbb::parallel_sort(samples_); });
  samples_.erase(std::unique(samples_.begin(), samples_.end()), samples_.end());
}

void Caps::write(const Surface& surface, Index rimBegin, Index rimEnd, const Counts& start) const
{
  withScalarType(layout_->grid.values.type,
    [&](auto zero) { writeVertices<decltype(zero)>(*layout_, samples_, surface, start.vertices); });

  // The rim's vertices and the caps' own are each sorted by edge key.
  const Index* const keys = surface.edges.as<Index>();
  const auto vertexOf = [&](Index key)
  {
    const bool onRim = key % 4 != noAxis;
    return std::lower_bound(keys + (onRim ? rimBegin : start.vertices),
             keys + (onRim ? rimEnd : start.vertices + counts().vertices), key) -
      keys;
  };
  parallelFor(counts().primitives, cellsPerPatch,
    [&](Index begin, Index end)
    {
      for (Index index = begin; index < end; ++index)
      {
        const Index cell = start.primitives + index;
        for (int corner = 0; corner < surface.cornersPerCell; ++corner)
        {
          mesh::Indices{ surface.connectivity.as<void>(),
            surface.connectivity.type == ScalarType::Int64 }
            .set(cell * surface.cornersPerCell + corner, vertexOf(cells_[index].corners[corner]));
        }
        if (surface.cellSources.memory)
        {
          surface.cellSources.as<Index>()[cell] = cells_[index].source;
        }
      }
    });
}

} // namespace halvix::contour
