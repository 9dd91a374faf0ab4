// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/Decimation/Collapser.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Parallel.h"

#include <set>

namespace halvix::surfaces
{
namespace
{

std::uint64_t hashOfTuple(const ArrayView& values, Index width, Index tuple, std::uint64_t hash = 0)
{
  for (Index at = tuple * width; at < (tuple + 1) * width; ++at)
  {
    // Adding zero makes -0 and 0 the same.
    hash = mixBits(hash + bitsOf(values.at(at) + 0));
  }
  return hash;
}

/// Whether polygons that share a point mostly agree. The cells are known to be well-formed.
bool agreesAtPoints(const PolyMesh& piece, const ArrayView& values)
{
  const mesh::HostPiece host(piece);
  const mesh::CellView& polygons = host.cells[PolygonCells];
  const Index first = host.cells[VertexCells].count + host.cells[LineCells].count;
  std::vector<Slot> lastAt(host.pointCount);
  Index compared = 0;
  Index changes = 0;
  for (Index cell = 0; cell < polygons.count; ++cell)
  {
    const auto own =
      static_cast<Slot>(hashOfTuple(values, values.size / piece.cellCount(), first + cell)) | 1;
    for (Index corner = polygons.begin(cell); corner < polygons.begin(cell + 1); ++corner)
    {
      const Slot last = std::exchange(lastAt[polygons.connectivity[corner]], own);
      compared += last != 0;
      changes += last != 0 && last != own;
    }
  }
  return 4 * changes < compared;
}

/// A label is a whole number that covers a region, so neighbouring cells mostly agree in it, or it
/// has only a few values. An id or a measurement does neither.
bool isLabel(const PolyMesh& piece, const ArrayView& values)
{
  const Index cells = piece.cellCount();
  const Index width = values.size / cells;
  const Index samples = std::min<Index>(cells - 1, 4096);
  std::set<std::uint64_t> distinct;
  Index changes = 0;
  for (Index sample = 0; sample < samples; ++sample)
  {
    const Index cell = sample * (cells - 1) / samples;
    if (const double value = values.at(cell * width); value != std::floor(value))
    {
      return false;
    }
    const std::uint64_t hash = hashOfTuple(values, width, cell);
    distinct.insert(hash);
    changes += hash != hashOfTuple(values, width, cell + 1);
  }
  const auto count = static_cast<Index>(distinct.size());
  return 5 * changes <= samples || count <= std::min<Index>(32, samples / 4) ||
    (count < samples * 9 / 10 && agreesAtPoints(piece, values));
}

} // namespace

std::vector<Slot> labelsOf(const std::vector<PolyMesh>& pieces)
{
  const Index total = mesh::firstCellsOf(pieces).back();
  Index first = 0;
  std::vector<Slot> labels;
  for (const PolyMesh& piece : pieces)
  {
    const Index cells = piece.cellCount();
    for (const ArrayView& given : piece.cellLabels)
    {
      if (cells > 0 && (!given || given.size < cells || given.size % cells != 0))
      {
        throw BadInput(text("There are ", given.size, " labels for ", cells,
          " cells. Give the same number for each cell."));
      }
      if (const HostView values(given); cells > 0 && isLabel(piece, values))
      {
        labels.resize(total);
        parallelFor(cells, lightGrain,
          [&, own = labels.data() + first](Index begin, Index end)
          {
            for (Index cell = begin; cell < end; ++cell)
            {
              own[cell] =
                static_cast<Slot>(hashOfTuple(values, values.size / cells, cell, own[cell]));
            }
          });
      }
    }
    first += cells;
  }
  return labels;
}

} // namespace halvix::surfaces
