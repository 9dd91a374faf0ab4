// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Labels/NodeKernels.h"

namespace halvix::labels
{

struct Quad
{
  int axis;
  Place face;

  /// The labels before and after the face.
  Index low;
  Index high;

  /// The cells' bits and the nodes' indices, anticlockwise as seen from `high`. The shorter
  /// diagonal runs from the first to the third.
  Index bits[4];
  Vector corners[4];
};

/// The faces that a slab outputs.
struct Quads
{
  Voxels voxels;
  Net net;
  const Index* codes;
  const Shift* shifts;
  Placement placement;

  [[nodiscard]] HALVIX_PORTABLE Quad operator[](Index index) const
  {
    const auto axis = static_cast<int>(codes[index] & 3);
    const Place face = net.cellOf(codes[index] >> 2);
    Quad quad{ axis, face, voxels.labelAt(moved(face, axis, -1)), voxels.labelAt(face), {}, {} };
    HALVIX_UNROLL
    for (int corner = 0; corner < 4; ++corner)
    {
      const Place cell =
        moved(moved(face, (axis + 1) % 3, (corner + 1) / 2 % 2), (axis + 2) % 3, corner / 2);
      quad.bits[corner] = net.bitOf(cell);
      quad.corners[corner] = indicesOf(cell, shifts[net.nodeAt(quad.bits[corner])]);
    }
    if (squaredLength(placement.along(quad.corners[3] - quad.corners[1])) <
      squaredLength(placement.along(quad.corners[2] - quad.corners[0])))
    {
      const Quad given = quad;
      HALVIX_UNROLL
      for (int corner = 0; corner < 4; ++corner)
      {
        quad.bits[corner] = given.bits[(corner + 1) % 4];
        quad.corners[corner] = given.corners[(corner + 1) % 4];
      }
    }
    return quad;
  }
};

/// For each quadrilateral: writes its two triangles.
struct EmitQuads
{
  Quads quads;
  bool isMirrored;

  /// Added to the slab's numbers of vertices.
  Index vertexShift;
  mesh::Indices connectivity;
  mesh::Indices boundaryLabels;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Quad quad = quads[index];
    const Index background = quads.voxels.background;
    const bool turns = quad.low == background || (quad.high != background && quad.high < quad.low);
    const auto vertexAt = [&](int corner)
    { return quads.net.vertexAt(quad.bits[corner]) + vertexShift; };
    HALVIX_UNROLL
    for (int half = 0; half < 2; ++half)
    {
      const Index triangle = 2 * index + half;
      connectivity.set(3 * triangle, vertexAt(0));
      connectivity.set(3 * triangle + (turns != isMirrored ? 2 : 1), vertexAt(half + 1));
      connectivity.set(3 * triangle + (turns != isMirrored ? 1 : 2), vertexAt(half + 2));
      boundaryLabels.set(2 * triangle, turns ? quad.high : quad.low);
      boundaryLabels.set(2 * triangle + 1, turns ? quad.low : quad.high);
    }
  }
};

/// A label's sums in fixed point, which are the same in any order.
struct Row
{
  /// The label's bits, less the background's. So 0 marks an unused row.
  std::uint64_t key = 0;
  Index voxels = 0;

  /// In voxels, and in squares of the unit that SumQuads is given.
  Index volume = 0;
  Index area = 0;

  static constexpr double one = 0x1p26;

  HALVIX_PORTABLE void add(const Row& other)
  {
    voxels += other.voxels;
    volume += other.volume;
    area += other.area;
  }
};

/// For each chunk of quadrilaterals: adds them to a hash table of labels. Volumes, and the numbers
/// of voxels too, are fluxes along i.
struct SumQuads
{
  static constexpr Index chunkSize = 32;

  Quads quads;
  Index count;

  /// The whole image's first index along i, and the reciprocal of a typical step.
  Index firstIndex;
  double scale;

  /// The capacity is a power of two.
  Row* rows;
  Index capacity;
  Local* isFull;

  HALVIX_PORTABLE void operator()(Index chunk) const
  {
    // With few labels, all threads would otherwise wait for the same rows.
    Row recent[2];
    const auto add = [&](Index label, Row row)
    {
      row.key = static_cast<std::uint64_t>(label ^ quads.voxels.background);
      if (row.key != recent[0].key && row.key != recent[1].key && row.key != 0)
      {
        enter(recent[1]);
        recent[1] = recent[0];
        recent[0] = { row.key };
      }
      recent[0].add(row.key == recent[0].key ? row : Row{});
      recent[1].add(row.key == recent[1].key ? row : Row{});
    };
    for (Index index = chunk * chunkSize; index < std::min((chunk + 1) * chunkSize, count); ++index)
    {
      const Quad quad = quads[index];
      const Row row = measure(quad);
      add(quad.low, row);
      add(quad.high, { 0, -row.voxels, -row.volume, row.area });
    }
    enter(recent[0]);
    enter(recent[1]);
  }

  [[nodiscard]] HALVIX_PORTABLE Row measure(const Quad& quad) const
  {
    double flux = 0;
    double area = 0;
    HALVIX_UNROLL
    for (int half = 0; half < 2; ++half)
    {
      const Vector one = quad.corners[half + 1] - quad.corners[0];
      const Vector other = quad.corners[half + 2] - quad.corners[0];
      flux += cross(one, other).x *
        (quad.corners[0].x - static_cast<double>(firstIndex) + (one.x + other.x) / 3);
      area += sqrt(squaredLength(
        cross(quads.placement.along(one) * scale, quads.placement.along(other) * scale)));
    }
    return { 0, quad.axis == 0 ? quad.face[0] - firstIndex : 0,
      static_cast<Index>(rint(flux / 2 * Row::one)),
      static_cast<Index>(rint(area / 2 * Row::one)) };
  }

  HALVIX_PORTABLE void enter(const Row& row) const
  {
    constexpr int mostProbes = 256;
    for (int probe = 0; row.key != 0 && atomic::load(isFull) == 0; ++probe)
    {
      Row& total = rows[(mixBits(row.key) + probe) & (capacity - 1)];
      const std::uint64_t seen = atomic::load(&total.key);
      if (const std::uint64_t key =
            seen != 0 ? seen : atomic::compareAndSwap(&total.key, 0, row.key);
          key == 0 || key == row.key)
      {
        atomic::add(&total.voxels, row.voxels);
        atomic::add(&total.volume, row.volume);
        atomic::add(&total.area, row.area);
        return;
      }
      if (probe == mostProbes)
      {
        atomic::store(isFull, 1);
      }
    }
  }
};

constexpr Index hostGrain(const SumQuads& /*kernel*/)
{
  return 256;
}

struct IsUsedRow
{
  const Row* rows;

  HALVIX_PORTABLE bool operator()(Index row) const { return rows[row].key != 0; }
};

/// For each used row.
struct TakeRows
{
  const Row* rows;
  const Slot* used;
  Row* taken;

  HALVIX_PORTABLE void operator()(Index index) const { taken[index] = rows[used[index]]; }
};

} // namespace halvix::labels
