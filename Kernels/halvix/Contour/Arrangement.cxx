// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Arrangement.h"

#include "halvix/Mesh/Cells.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace halvix::contour
{
namespace
{

using Kind = BlockOutline::Kind;

// Origins and coordinates are often stored with few digits.
constexpr double toleranceInSteps = 0.01;

double lengthOf(const Vector& vector)
{
  return sqrt(squaredLength(vector));
}

Place placeOfCorner(const BlockOutline& block, int corner)
{
  Place place = block.owned.first;
  for (int axis = 0; axis < 3; ++axis)
  {
    place[block.axes[axis]] += (corner >> axis & 1) * (block.owned.size[block.axes[axis]] - 1);
  }
  return place;
}

/// Fills in the corners, the steps and the tolerance. Returns whether they are finite.
bool measureCorners(const Layout& layout, BlockOutline& block)
{
  const bool isUniform = block.kind == Kind::Uniform;
  double shortest = HUGE_VAL;
  double farthest = 0;
  bool finite = true;
  for (int corner = 0; corner < 8; ++corner)
  {
    const Place place = placeOfCorner(block, corner);
    const Vector position = block.corners[corner] = layout.positionOf(place);
    farthest = std::max(farthest, lengthOf(position));
    for (int axis = 0; axis < block.dimensions; ++axis)
    {
      const int inward = (corner >> axis & 1) != 0 ? -1 : 1;
      Place next = place;
      next[block.axes[axis]] += inward;
      const Vector step = block.steps[corner].axis[axis] = isUniform
        ? layout.geometry.frame.axis[axis]
        : (layout.positionOf(next) - position) * inward;
      shortest = std::min(shortest, lengthOf(step));
      finite = finite && isFinite(position) && isFinite(step);
    }
  }
  const bool isRounded = !isUniform && block.pointType == ScalarType::Float32;
  block.tolerance =
    std::max(toleranceInSteps * shortest, 2 * (isRounded ? FLT_EPSILON : DBL_EPSILON) * farthest);
  return finite && isFinite(block.tolerance);
}

BlockOutline outlineOf(const GridBlock& source, int rank, Index index)
{
  const Grid& grid = source.grid;
  const Layout layout(grid);
  BlockOutline block;
  block.rank = rank;
  block.index = index;
  block.onCells = static_cast<bool>(source.cellValues);
  const ArrayView& values = block.onCells ? source.cellValues : grid.values;
  checkArray(values, (block.onCells ? cellsOf(grid.extent) : grid.extent).samples(), "values");
  block.kind = layout.points ? Kind::Curvilinear : Kind::Rectilinear;
  block.pointType = layout.pointType;
  if (const auto* const uniform = std::get_if<UniformGeometry>(&grid.geometry))
  {
    block.kind = Kind::Uniform;
    block.pointType = ScalarType::Float64;
    block.uniform = *uniform;
  }
  block.valueType = values.type;
  block.missingValue = grid.missingValue;
  block.axes = layout.axes;
  block.dimensions = layout.lattice.dimensions();
  block.extent = grid.extent;
  block.owned = ownedExtent(grid.extent, source.ghostCells);
  if (block.owned.empty() || !measureCorners(layout, block))
  {
    block.owned = {};
    block.corners = {};
  }
  return block;
}

Box boundsOfIndices(const Extent& extent)
{
  Box box;
  for (int axis = 0; axis < 3; ++axis)
  {
    box.low[axis] = static_cast<double>(extent.first[axis]);
    box.high[axis] = static_cast<double>(extent.end(axis) - 1);
  }
  return box;
}

/// The pairs of the given blocks whose boxes touch, found by a sweep along x.
template <class BoxOf>
Arrangement::Pairs touchingPairs(const std::vector<Index>& blocks, const BoxOf& boxOf)
{
  auto boxes = mapped(blocks, [&](Index block) { return std::pair(boxOf(block), block); });
  std::stable_sort(boxes.begin(), boxes.end(),
    [](const auto& a, const auto& b) { return a.first.low[0] < b.first.low[0]; });
  Arrangement::Pairs pairs;
  for (auto one = boxes.begin(); one != boxes.end(); ++one)
  {
    const Box& a = one->first;
    for (auto other = one + 1; other != boxes.end() && other->first.low[0] <= a.high[0]; ++other)
    {
      const Box& b = other->first;
      if (a.low[1] <= b.high[1] && b.low[1] <= a.high[1] && a.low[2] <= b.high[2] &&
        b.low[2] <= a.high[2])
      {
        pairs.emplace_back(one->second, other->second);
      }
    }
  }
  return pairs;
}

bool coincide(const BlockOutline& a, const BlockOutline& b, const Vector& difference)
{
  return lengthOf(difference) <= std::max(a.tolerance, b.tolerance);
}

/// The pairs of a corner of `a` and one of `b` that lie at the same position.
std::vector<std::pair<int, int>> sharedCorners(const BlockOutline& a, const BlockOutline& b)
{
  std::vector<std::pair<int, int>> shared;
  for (int ofA = 0; ofA < 1 << a.dimensions; ++ofA)
  {
    for (int ofB = 0; ofB < 1 << b.dimensions; ++ofB)
    {
      if (coincide(a, b, a.corners[ofA] - b.corners[ofB]))
      {
        shared.emplace_back(ofA, ofB);
      }
    }
  }
  return shared;
}

Place shiftFrom(const Place& from, const Place& to)
{
  return { to[0] - from[0], to[1] - from[1], to[2] - from[2] };
}

/// Images continue each other if they have the same steps, and lie whole steps apart.
std::optional<Place> shiftBySteps(const BlockOutline& a, const BlockOutline& b)
{
  const Frame& frame = a.steps[0];
  const Frame dual = frame.dual(a.dimensions == 2);
  const Vector apart = b.corners[0] - a.corners[0];
  double steps[3] = {};
  Place place = a.owned.first;
  for (int axis = 0; axis < a.dimensions; ++axis)
  {
    const int own = a.axes[axis];
    const auto length = static_cast<double>(std::max(a.owned.size[own], b.owned.size[own]));
    if (!coincide(a, b, (frame.axis[axis] - b.steps[0].axis[axis]) * length))
    {
      return std::nullopt;
    }
    steps[axis] = std::round(dot(dual.axis[axis], apart));
    place[own] += static_cast<Index>(steps[axis]);
  }
  return coincide(a, b, apart - frame.times(steps)) ? std::optional(shiftFrom(b.owned.first, place))
                                                    : std::nullopt;
}

/// Other grids do if they share a corner, from which their edges either coincide or run on.
std::optional<Place> shiftByCorners(const BlockOutline& a, const BlockOutline& b)
{
  for (const auto& [ofA, ofB] : sharedCorners(a, b))
  {
    // Any number of curved blocks may meet in an edge, so only a face tells where one lies.
    const int across = ofA ^ ofB;
    bool continues = across != 0 && (a.kind == Kind::Rectilinear || (across & (across - 1)) == 0);
    for (int axis = 0; axis < a.dimensions && continues; ++axis)
    {
      const Vector& inA = a.steps[ofA].axis[axis];
      const Vector& inB = b.steps[ofB].axis[axis];
      continues = (across >> axis & 1) != 0 ? dot(inA, inB) > 0 : coincide(a, b, (inA - inB) * 0.5);
    }
    if (continues)
    {
      return shiftFrom(placeOfCorner(b, ofB), placeOfCorner(a, ofA));
    }
  }
  return std::nullopt;
}

/// What must be added to the indices of `b` for them to continue those of `a`, if anything does.
std::optional<Place> shiftToContinue(const BlockOutline& a, const BlockOutline& b)
{
  const auto traitsOf = [](const BlockOutline& block)
  {
    return std::tie(
      block.kind, block.valueType, block.pointType, block.onCells, block.axes, block.dimensions);
  };
  if (traitsOf(a) != traitsOf(b))
  {
    return std::nullopt;
  }
  return a.kind == Kind::Uniform ? shiftBySteps(a, b) : shiftByCorners(a, b);
}

void shiftIndices(BlockOutline& block, const Place& shift)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    block.extent.first[axis] += shift[axis];
    block.owned.first[axis] += shift[axis];
    block.shift[axis] += shift[axis];
  }
}

} // namespace

Box boundsOfCorners(const BlockOutline& block)
{
  Box box = emptyBounds();
  for (const Vector& corner : block.corners)
  {
    include(box, corner);
  }
  return grown(box, block.tolerance);
}

Arrangement::Arrangement(const std::vector<GridBlock>& own, const Collectives& ranks)
  : blocks_(ranks.concatenate(tabulated(static_cast<Index>(own.size()),
      [&](Index index) { return outlineOf(own[index], ranks.rank(), index); })))
{
  const auto keyOf = [](const BlockOutline& block)
  { return std::tie(block.corners[0].z, block.corners[0].y, block.corners[0].x); };
  std::stable_sort(blocks_.begin(), blocks_.end(),
    [&](const BlockOutline& a, const BlockOutline& b) { return keyOf(a) < keyOf(b); });
  std::vector<Index> owning;
  for (Index block = 0; block < static_cast<Index>(blocks_.size()); ++block)
  {
    blocks_[block].group = block;
    if (!blocks_[block].owned.empty())
    {
      owning.push_back(block);
    }
  }
  nearby_ = touchingPairs(owning, [&](Index block) { return boundsOfCorners(blocks_[block]); });
  formGroups();

  // Blocks that own the same cell are no parts of one grid.
  for (const auto& [one, other] : neighbors(0))
  {
    const BlockOutline& a = blocks_[one];
    const BlockOutline& b = blocks_[other];
    if (a.group == b.group && !overlap(cellsOf(a.owned), cellsOf(b.owned)).empty())
    {
      dissolve(a.group);
    }
  }
}

void Arrangement::formGroups()
{
  std::vector<std::vector<Index>> touched(blocks_.size());
  for (const auto& [one, other] : nearby_)
  {
    touched[one].push_back(other);
    touched[other].push_back(one);
  }
  for (Index first = 0; first < static_cast<Index>(blocks_.size()); ++first)
  {
    std::vector<Index> members(blocks_[first].group == first ? 1 : 0, first);
    for (std::size_t next = 0; next < members.size(); ++next)
    {
      const Index member = members[next];
      for (const Index other : touched[member])
      {
        BlockOutline& block = blocks_[other];
        const bool hasNoGroupYet = block.group > first;
        const std::optional<Place> shift =
          hasNoGroupYet ? shiftToContinue(blocks_[member], block) : std::nullopt;
        if (shift)
        {
          shiftIndices(block, *shift);
          block.group = first;
          members.push_back(other);
        }
      }
    }
  }
}

Arrangement::Pairs Arrangement::neighbors(Index reach) const
{
  std::map<Index, std::vector<Index>> groups;
  for (Index block = 0; block < static_cast<Index>(blocks_.size()); ++block)
  {
    groups[blocks_[block].group].push_back(block);
  }
  const auto around = [&](Index block) { return grown(blocks_[block].extent, reach); };
  Pairs pairs;
  for (const auto& [group, members] : groups)
  {
    for (const auto& [one, other] :
      touchingPairs(members, [&](Index block) { return boundsOfIndices(around(block)); }))
    {
      for (const auto& pair : { std::pair(one, other), std::pair(other, one) })
      {
        if (!overlap(around(pair.first), blocks_[pair.second].owned).empty())
        {
          pairs.push_back(pair);
        }
      }
    }
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

void Arrangement::dissolve(Index group)
{
  for (Index index = group; index < static_cast<Index>(blocks_.size()); ++index)
  {
    if (BlockOutline& block = blocks_[index]; block.group == group)
    {
      shiftIndices(block, shiftFrom(block.shift, {}));
      block.group = index;
    }
  }
}

Index Arrangement::unjoinedContacts() const
{
  return std::count_if(nearby_.begin(), nearby_.end(),
    [&](const std::pair<Index, Index>& pair)
    {
      const BlockOutline& a = blocks_[pair.first];
      const BlockOutline& b = blocks_[pair.second];
      if (a.kind != Kind::Curvilinear && b.kind != Kind::Curvilinear)
      {
        return a.group != b.group;
      }
      // Bounds say little of curved blocks. Those of a ring are one group, with one seam open.
      const auto shared = sharedCorners(a, b);
      const auto isJoined = [&](const std::pair<int, int>& corners)
      { return placeOfCorner(a, corners.first) == placeOfCorner(b, corners.second); };
      return !shared.empty() &&
        (a.group != b.group || !std::all_of(shared.begin(), shared.end(), isJoined));
    });
}

} // namespace halvix::contour
