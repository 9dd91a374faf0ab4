// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/PointRemoval.h"

#include "halvix/Core/Errors.h"
#include "halvix/Mesh/Views.h"
#include "halvix/Primitives/HostLists.h"

namespace halvix
{
namespace
{

constexpr Index removalGrain = 32 * KiB;
constexpr std::uint8_t polyVertexType = 2;

/// For each run of removalGrain items, the sum of `countIn(begin, end)` before it, and then the
/// total.
template <class CountIn>
std::vector<Index> startsOfRuns(Index items, const CountIn& countIn)
{
  std::vector<Index> starts = mapRanges(items, removalGrain, countIn);
  starts.push_back(0);
  exclusiveSumOnHost(starts.data(), static_cast<Index>(starts.size()));
  return starts;
}

mesh::Indices packedIndicesOf(const ArrayView& values)
{
  if (values &&
    (values.stride != 1 || (values.type != ScalarType::Int32 && values.type != ScalarType::Int64)))
  {
    throw BadInput("The cells' arrays must be packed, and hold 32-bit or 64-bit integers.");
  }
  return { const_cast<void*>(values.data), values.type == ScalarType::Int64 };
}

struct CellFilter
{
  mesh::CellView cells;
  Index cornerCount;
  const std::uint8_t* isRemoved;
  Index points;
  bool areVertices;
  const std::uint8_t* types;

  /// The number of a cell's points that remain in it, or 0 if the cell goes.
  [[nodiscard]] Index cornersLeftIn(Index cell) const
  {
    const Index begin = cells.begin(cell);
    const Index end = cells.begin(cell + 1);
    Index left = 0;
    for (Index corner = begin; corner < end; ++corner)
    {
      const Index point = corner >= 0 && corner < cornerCount ? cells.connectivity[corner] : -1;
      if (point < 0 || point >= points)
      {
        throw BadInput(text("Cell ", cell, " holds point ", point, ", and there are ", points,
          " points. Correct or remove the cells."));
      }
      left += isRemoved[point] ? 0 : 1;
    }
    return left == end - begin || (types ? types[cell] == polyVertexType : areVertices) ? left : 0;
  }
};

} // namespace

PointRemoval::PointRemoval(const ArrayView& isRemoved)
  : isRemoved_(isRemoved)
{
  const auto* const flags = static_cast<const std::uint8_t*>(isRemoved.data);
  const std::vector<Index> starts = startsOfRuns(isRemoved.size,
    [&](Index begin, Index end) { return std::count(flags + begin, flags + end, 0); });
  remaining_ = hostArrayOf(ScalarType::Int64, starts.back());
  parallelFor(isRemoved.size, removalGrain,
    [&](Index begin, Index end)
    {
      Index* next = remaining_.as<Index>() + starts[begin / removalGrain];
      for (Index point = begin; point < end; ++point)
      {
        if (!flags[point])
        {
          *next++ = point;
        }
      }
    });
}

const Array& PointRemoval::newIndices()
{
  if (newIndices_.size < isRemoved_.size)
  {
    newIndices_ = tabulateOnHost<Index>(isRemoved_.size, [](Index /*point*/) { return -1; });
    forEachOnHost(remaining_.size,
      [to = newIndices_.as<Index>(), points = remaining_.as<Index>()](Index index)
      { to[points[index]] = index; });
  }
  return newIndices_;
}

PointRemoval::Cells PointRemoval::remainingOf(
  const CellList& cells, bool areVertices, const ArrayView& types)
{
  const Index count = cells.count();
  if (types && types.size < count)
  {
    throw BadInput(
      text("There are ", types.size, " types for ", count, " cells. Give one for each."));
  }
  const CellFilter filter{ { packedIndicesOf(cells.connectivity), packedIndicesOf(cells.offsets),
                             cells.corners, count },
    cells.connectivity.size, static_cast<const std::uint8_t*>(isRemoved_.data), isRemoved_.size,
    areVertices, static_cast<const std::uint8_t*>(types.data) };
  std::vector<Index> firstCorners(divideUp(count, removalGrain) + 1);
  const std::vector<Index> firstCells = startsOfRuns(count,
    [&](Index begin, Index end)
    {
      Index remaining = 0;
      Index corners = 0;
      for (Index cell = begin; cell < end; ++cell)
      {
        const Index left = filter.cornersLeftIn(cell);
        remaining += left > 0 ? 1 : 0;
        corners += left;
      }
      firstCorners[begin / removalGrain] = corners;
      return remaining;
    });
  exclusiveSumOnHost(firstCorners.data(), static_cast<Index>(firstCorners.size()));

  const ScalarType type = indexType(filter.cells.connectivity.isWide);
  Cells left{ hostArrayOf(type, firstCells.back() + 1), hostArrayOf(type, firstCorners.back()),
    hostArrayOf(ScalarType::Int64, firstCells.back()) };
  const mesh::Indices offsets = packedIndicesOf(left.offsets);
  const mesh::Indices connectivity = packedIndicesOf(left.connectivity);
  const Index* const indices = count > 0 ? newIndices().as<Index>() : nullptr;
  offsets.set(0, 0);
  parallelFor(count, removalGrain,
    [&](Index begin, Index end)
    {
      Index next = firstCells[begin / removalGrain];
      Index nextCorner = firstCorners[begin / removalGrain];
      for (Index cell = begin; cell < end; ++cell)
      {
        if (filter.cornersLeftIn(cell) == 0)
        {
          continue;
        }
        for (Index corner = filter.cells.begin(cell); corner < filter.cells.begin(cell + 1);
             ++corner)
        {
          if (const Index index = indices[filter.cells.connectivity[corner]]; index >= 0)
          {
            connectivity.set(nextCorner++, index);
          }
        }
        left.sources.as<Index>()[next] = cell;
        offsets.set(++next, nextCorner);
      }
    });
  return left;
}

} // namespace halvix
