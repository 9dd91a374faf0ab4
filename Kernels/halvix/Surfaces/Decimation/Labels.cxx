// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/Decimation/Collapser.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Parallel.h"

#include <set>

namespace halvix::surfaces
{
namespace
{

std::uint64_t hashOfTuple(const ArrayView& values, Index width, Index cell, std::uint64_t hash)
{
  for (Index at = cell * width; at < (cell + 1) * width; ++at)
  {
    hash = mixBits(hash + bitsOf(values.at(at)));
  }
  return hash;
}

/// A label covers a region, so neighbouring cells mostly agree in it, or it has only a few values.
/// An id or a measurement does neither.
bool isLabel(const ArrayView& values, Index cells)
{
  const Index width = values.size / cells;
  const Index samples = std::min<Index>(cells - 1, 4096);
  std::set<std::uint64_t> distinct;
  Index changes = 0;
  for (Index sample = 0; sample < samples; ++sample)
  {
    const Index cell = sample * (cells - 1) / samples;
    const std::uint64_t hash = hashOfTuple(values, width, cell, 0);
    distinct.insert(hash);
    changes += hash != hashOfTuple(values, width, cell + 1, 0);
  }
  return 5 * changes <= samples ||
    static_cast<Index>(distinct.size()) <= std::min<Index>(32, samples / 4);
}

} // namespace

std::vector<Slot> labelsOf(const std::vector<PolyMesh>& pieces)
{
  const std::vector<Index> firsts = mesh::firstCellsOf(pieces);
  std::vector<Slot> labels;
  for (std::size_t piece = 0; piece < pieces.size(); ++piece)
  {
    const Index cells = pieces[piece].cellCount();
    for (const ArrayView& given : pieces[piece].cellLabels)
    {
      if (cells > 0 && (!given || given.size < cells || given.size % cells != 0))
      {
        throw BadInput(text("There are ", given.size, " labels for ", cells,
          " cells. Give the same number for each cell."));
      }
      if (const HostView values(given); cells > 0 && isLabel(values, cells))
      {
        labels.resize(firsts.back());
        parallelFor(cells, lightGrain,
          [&, own = labels.data() + firsts[piece]](Index begin, Index end)
          {
            for (Index cell = begin; cell < end; ++cell)
            {
              own[cell] =
                static_cast<Slot>(hashOfTuple(values, values.size / cells, cell, own[cell]));
            }
          });
      }
    }
  }
  return labels;
}

} // namespace halvix::surfaces
