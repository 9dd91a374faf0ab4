// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Labels/NodeKernels.h"

namespace halvix::labels
{

/// A label's sums in fixed point, which are the same in any order.
struct Row
{
  /// The label's bits, less the background's. So 0 marks an unused row.
  std::uint64_t key = 0;
  Index voxels = 0;

  /// In voxels, and in squares of the unit that EmitQuads is given.
  Index volume = 0;
  Index area = 0;

  static constexpr double one = 0x1p26;

  [[nodiscard]] HALVIX_PORTABLE Index label(Index background) const
  {
    return static_cast<Index>(key) ^ background;
  }

  HALVIX_PORTABLE void add(const Row& other)
  {
    voxels += other.voxels;
    volume += other.volume;
    area += other.area;
  }
};

/// A hash table of the labels' rows.
struct Table
{
  /// The capacity is a power of two.
  Row* rows;
  Index capacity;
  Local* isFull;

  HALVIX_PORTABLE void enter(const Row& row) const
  {
    constexpr int mostProbes = 256;
    for (int probe = 0; row.key != 0 && (probe == 0 || atomic::load(isFull) == 0); ++probe)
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

struct Quad
{
  int axis;
  Place face;

  /// The labels before and after the face.
  Index low;
  Index high;

  /// The cells' bits and the nodes' indices, anticlockwise as seen from `high`.
  Index bits[4];
  Vector corners[4];
};

/// For each quadrilateral: writes its two triangles, and adds them to the table. With few labels
/// all threads would wait for the same rows, so each backend has a loop that adds some up first.
struct EmitQuads
{
  Voxels voxels;
  Net net;
  const Shift* shifts;
  Placement placement;
  bool isMirrored;

  /// The whole image's first index along i, and the reciprocal of a typical step.
  Index firstIndex;
  double scale;
  Table table;

  /// Added to the slab's numbers of vertices.
  Index vertexShift = 0;

  /// Without these it only measures.
  mesh::Indices connectivity{};
  mesh::Indices boundaryLabels{};

  /// The faces from ListQuads, and the place of the first in the output.
  const Index* codes = nullptr;
  Index firstQuad = 0;

  /// Returns what it adds to the labels on its two sides.
  [[nodiscard]] HALVIX_PORTABLE std::array<Row, 2> emit(Index index) const
  {
    const Quad quad = quadOf(codes[index]);
    const auto diagonal = [&](int corner)
    { return squaredLength(placement.along(quad.corners[corner + 2] - quad.corners[corner])); };
    const bool isCutAcross = diagonal(1) < diagonal(0);
    if (connectivity.data)
    {
      write(firstQuad + index, quad, isCutAcross);
    }
    const Row row = measure(quad, isCutAcross);
    const auto keyOf = [&](Index label)
    { return static_cast<std::uint64_t>(label ^ voxels.background); };
    return { Row{ keyOf(quad.low), row.voxels, row.volume, row.area },
      Row{ keyOf(quad.high), -row.voxels, -row.volume, row.area } };
  }

  [[nodiscard]] HALVIX_PORTABLE Quad quadOf(Index code) const
  {
    const auto axis = static_cast<int>(code & 3);
    const int second = (axis + 1) % 3;
    const int third = (axis + 2) % 3;
    const Place face = net.cellOf(code >> 2);
    Quad quad{ axis, face, voxels.labelAt(moved(face, axis, -1)), voxels.labelAt(face), {}, {} };
    HALVIX_UNROLL
    for (int corner = 0; corner < 4; ++corner)
    {
      const int across = (corner + 1) / 2 % 2;
      const int up = corner / 2;
      quad.bits[corner] =
        (code >> 2) + across * net.bitsPerStep(second) + up * net.bitsPerStep(third);
      quad.corners[corner] = indicesOf(
        moved(moved(face, second, across), third, up), shifts[net.nodeAt(quad.bits[corner])]);
    }
    return quad;
  }

  /// The triangles are a fan around the first corner, or if cut across around the second.
  template <class T>
  [[nodiscard]] static HALVIX_PORTABLE T inFan(const T (&corners)[4], int corner, bool isCutAcross)
  {
    const T own = corners[corner];
    const T next = corners[(corner + 1) % 4];
    return isCutAcross ? next : own;
  }

  HALVIX_PORTABLE void write(Index index, const Quad& quad, bool isCutAcross) const
  {
    const Index background = voxels.background;
    const bool wraps = voxels.type == ScalarType::UInt64 && (quad.high < 0) != (quad.low < 0);
    const bool turns =
      quad.low == background || (quad.high != background && (quad.high < quad.low) != wraps);
    Index vertices[4];
    HALVIX_UNROLL
    for (int corner = 0; corner < 4; ++corner)
    {
      vertices[corner] = net.vertexAt(inFan(quad.bits, corner, isCutAcross)) + vertexShift;
    }
    HALVIX_UNROLL
    for (int half = 0; half < 2; ++half)
    {
      const Index triangle = 2 * index + half;
      connectivity.set(3 * triangle, vertices[0]);
      connectivity.set(3 * triangle + 1 + (turns != isMirrored), vertices[half + 1]);
      connectivity.set(3 * triangle + 2 - (turns != isMirrored), vertices[half + 2]);
      boundaryLabels.set(2 * triangle + turns, quad.low);
      boundaryLabels.set(2 * triangle + !turns, quad.high);
    }
  }

  /// Volumes, and the numbers of voxels too, are fluxes along i.
  [[nodiscard]] HALVIX_PORTABLE Row measure(const Quad& quad, bool isCutAcross) const
  {
    const Vector apex = inFan(quad.corners, 0, isCutAcross);
    double flux = 0;
    double area = 0;
    HALVIX_UNROLL
    for (int half = 0; half < 2; ++half)
    {
      const Vector one = inFan(quad.corners, half + 1, isCutAcross) - apex;
      const Vector other = inFan(quad.corners, half + 2, isCutAcross) - apex;
      flux +=
        cross(one, other).x * (apex.x - static_cast<double>(firstIndex) + (one.x + other.x) / 3);
      area +=
        sqrt(squaredLength(cross(placement.along(one) * scale, placement.along(other) * scale)));
    }
    return { 0, quad.axis == 0 ? quad.face[0] - firstIndex : 0,
      static_cast<Index>(rint(flux / 2 * Row::one)),
      static_cast<Index>(rint(area / 2 * Row::one)) };
  }
};

struct IsUsedRow
{
  const Row* rows;

  HALVIX_PORTABLE bool operator()(Index row) const { return rows[row].key != 0; }
};

struct ByLabel
{
  Index background;

  HALVIX_PORTABLE bool operator()(const Row& one, const Row& other) const
  {
    return one.label(background) < other.label(background);
  }
};

} // namespace halvix::labels
