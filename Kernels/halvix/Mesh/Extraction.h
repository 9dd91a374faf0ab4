// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Comm/Team.h"
#include "halvix/Mesh/Normals.h"

namespace halvix::mesh
{

/// A piece on one partition, of which some points and cells are to be the output.
struct Extraction
{
  Triples positions;
  Index pointCount = 0;
  std::array<CellView, cellKinds> cells{};

  /// The number that the cells give the first point.
  Index firstPoint = 0;

  /// A point is kept unless its label is negative, and a cell if all its points are.
  const Local* labels = nullptr;

  /// Whether the labels are output as parts, and whether nothing else is if all is kept.
  bool labelsAreParts = false;
  bool mayKeepCells = false;

  /// The sources of the points and cells, less `firstPoint` and `firstCell`. If null, they are
  /// their own.
  const Local* pointSources = nullptr;
  const Local* cellSources = nullptr;
  Index firstCell = 0;

  /// Optional. Their unit vectors, times `side`, are the output's point normals.
  const Vector* normalSums = nullptr;
  double side = 1;
};

/// The output has the types of `given`. `partition` is the team's, or any on the host.
MeshOutput extract(
  Team& team, Partition& partition, const Extraction& extraction, const PolyMesh& given);

/// For each index: copies a triple from the place that `sources` names, or else from its own.
struct GatherTriples
{
  Triples from;
  const Local* sources;

  /// Added to an index that is its own place.
  Index shift;
  Triples to;

  /// Unless this is 0, the triple is made a unit vector, and multiplied by it.
  double side = 0;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Vector value = from[sources ? sources[index] : index + shift];
    to.set(index, side == 0 ? value : unitOf(value) * side);
  }
};

struct IsKeptPoint
{
  const Local* labels;

  HALVIX_PORTABLE bool operator()(Index point) const { return labels[point] >= 0; }
};

struct IsKeptCell
{
  CellView cells;
  const Local* labels;
  Index firstPoint;

  HALVIX_PORTABLE bool operator()(Index cell) const
  {
    const Index end = cells.begin(cell + 1);
    bool isKept = cells.begin(cell) < end;
    for (Index corner = cells.begin(cell); corner < end; ++corner)
    {
      isKept = isKept && labels[cells.connectivity[corner] - firstPoint] >= 0;
    }
    return isKept;
  }
};

/// For each kept point: writes those of its new number, source and label that are wanted.
struct TakePoints
{
  const Slot* kept;
  const Local* labels;
  const Local* pointSources;
  Index firstPoint;
  Local* numbers;
  Local* sources;
  Local* parts;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const auto point = static_cast<Local>(kept[index]);
    if (sources)
    {
      numbers[point] = static_cast<Local>(index);
      sources[index] = pointSources ? static_cast<Local>(pointSources[point] - firstPoint) : point;
    }
    if (parts)
    {
      parts[index] = labels[point];
    }
  }
};

/// For each kept cell.
struct MeasureCells
{
  CellView cells;
  const Slot* kept;
  Local* sizes;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    sizes[index] = static_cast<Local>(cells.begin(kept[index] + 1) - cells.begin(kept[index]));
  }
};

/// For each kept cell: writes those of its points, offsets, source and label that are wanted.
struct TakeCells
{
  IsKeptCell from;
  const Slot* kept;
  const Local* starts;
  const Local* numbers;
  const Local* cellSources;

  /// Added to a cell's number, or to its source.
  Index shift;
  Indices connectivity;
  Indices offsets;
  Local* sources;
  Local* parts;

  HALVIX_PORTABLE void operator()(Index index) const
  {
    const Index cell = kept[index];
    const Index first = from.cells.begin(cell);
    const auto pointAt = [&](Index corner)
    { return from.cells.connectivity[first + corner] - from.firstPoint; };
    if (parts)
    {
      parts[index] = from.labels[pointAt(0)];
    }
    if (sources)
    {
      sources[index] = static_cast<Local>(shift + (cellSources ? cellSources[cell] : cell));
      for (Local corner = starts[index]; corner < starts[index + 1]; ++corner)
      {
        connectivity.set(corner, numbers[pointAt(corner - starts[index])]);
      }
      offsets.set(index + 1, starts[index + 1]);
      if (index == 0)
      {
        offsets.set(0, 0);
      }
    }
  }
};

} // namespace halvix::mesh
