// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/BlockArrays.h"

#include "halvix/Device/HostPool.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/Cells.h"
#include "halvix/Primitives/NoData.h"

#include <cstring>

namespace halvix::contour
{
namespace
{

/// The indices that an array has for a box of samples. It is empty if there is no such array.
Extent indicesOf(const BlockOutline& block, int role, Extent samples)
{
  if (role == BlockArrays::CellFlags || (role == BlockArrays::Values && block.onCells))
  {
    for (int axis = 0; axis < block.dimensions; ++axis)
    {
      --samples.size[block.axes[axis]];
    }
  }
  if (role < BlockArrays::X || block.kind == BlockOutline::Kind::Curvilinear)
  {
    return samples;
  }
  const int axis = role - BlockArrays::X;
  return block.kind == BlockOutline::Kind::Uniform
    ? Extent{}
    : Extent{ { 1, 1, 1 } }.between(axis, samples.first[axis], samples.end(axis));
}

ScalarType storedTypeOf(const BlockOutline& block, int role)
{
  if (role < BlockArrays::X)
  {
    return role == BlockArrays::Values ? block.valueType : ScalarType::UInt8;
  }
  return block.pointType;
}

/// Each array starts at a multiple of this, in a message too.
constexpr Index packedAlignment = 16;

Index roomFor(const BlockOutline& block, int role, const Extent& samples)
{
  return roundUp(
    indicesOf(block, role, samples).samples() * sizeOf(storedTypeOf(block, role)), packedAlignment);
}

ArrayView coordinateOf(const void* points, ScalarType type, Index count, int axis)
{
  return { static_cast<const std::byte*>(points) + axis * sizeOf(type), type, count, 3 };
}

template <class T>
T* writable(const ArrayView& packed)
{
  return static_cast<T*>(const_cast<void*>(packed.data));
}

/// Computes an array in memory that `memory` then owns.
template <class T, class ValueAt>
ArrayView computed(Index count, std::vector<std::shared_ptr<void>>& memory, const ValueAt& valueAt)
{
  T* const values =
    static_cast<T*>(memory.emplace_back(acquireHostMemory(count * bytesOf<T>)).get());
  for (Index index = 0; index < count; ++index)
  {
    values[index] = static_cast<T>(valueAt(index));
  }
  return ArrayView::of(values, count);
}

/// Calls `visit` in parallel with the first place of each of the box's rows.
void forEachRowOf(const Extent& box, const std::function<void(const Place&)>& visit)
{
  if (box.empty())
  {
    return;
  }
  parallelFor(box.size[1] * box.size[2], divideUp(lightGrain, box.size[0]),
    [&](Index begin, Index end)
    {
      for (Index row = begin; row < end; ++row)
      {
        visit(box.placeOf(row * box.size[0]));
      }
    });
}

} // namespace

BlockArrays::BlockArrays(
  const BlockOutline& block, const GridBlock& source, std::vector<std::shared_ptr<void>>& memory)
  : block_(&block)
  , samples_(block.extent)
{
  const Grid& grid = source.grid;
  const auto onHost = [&](const ArrayView& array) -> ArrayView
  {
    HostView view(array);
    memory.push_back(view.copy);
    return view;
  };
  views_[Values] = onHost(block.onCells ? source.cellValues : grid.values);

  static constexpr std::uint8_t noFlag = 0;
  const Index count = samples_.samples();
  views_[SampleFlags] = views_[CellFlags] = ArrayView::of(&noFlag, count, 0);
  if (grid.hiddenSamples.bytes)
  {
    views_[SampleFlags] = computed<std::uint8_t>(
      count, memory, [&](Index sample) { return isSet(grid.hiddenSamples, sample); });
  }
  if (grid.skippedCells.bytes || source.hiddenCells.bytes)
  {
    views_[CellFlags] = computed<std::uint8_t>(cellsOf(samples_).samples(), memory,
      [&](Index cell)
      {
        return (isSet(grid.skippedCells, cell) ? BlockHalo::skipped : 0) |
          (isSet(source.hiddenCells, cell) ? BlockHalo::hidden : 0);
      });
  }

  const auto* const curved = std::get_if<CurvilinearGeometry>(&grid.geometry);
  const auto* const planes = std::get_if<RectilinearGeometry>(&grid.geometry);
  const ArrayView points = curved ? onHost(curved->points) : ArrayView{};
  for (int axis = 0; axis < 3; ++axis)
  {
    if (curved)
    {
      views_[X + axis] = coordinateOf(points.data, points.type, count, axis);
    }
    else if (planes)
    {
      const HostView given(planes->coordinates[axis]);
      views_[X + axis] = withReal(block.pointType,
        [&](auto zero)
        {
          return computed<decltype(zero)>(
            samples_.size[axis], memory, [&](Index index) { return given.at(index); });
        });
    }
  }
}

BlockArrays::BlockArrays(const BlockOutline& block, const Extent& samples, std::byte* packed)
  : block_(&block)
  , samples_(samples)
{
  for (int role = 0; role < RoleCount; ++role)
  {
    views_[role] = { packed, storedTypeOf(block, role), indicesOf(block, role, samples).samples() };
    packed += roomFor(block, role, samples);
  }
  if (block.kind == BlockOutline::Kind::Curvilinear)
  {
    // The kernels read the coordinates of a point side by side.
    const void* const points = views_[X].data;
    for (int axis = 0; axis < 3; ++axis)
    {
      views_[X + axis] = coordinateOf(points, block.pointType, samples.samples(), axis);
    }
  }
}

Index BlockArrays::packedBytes(const BlockOutline& block, const Extent& samples)
{
  Index bytes = 0;
  for (int role = 0; role < RoleCount; ++role)
  {
    bytes += roomFor(block, role, samples);
  }
  return bytes;
}

double BlockArrays::at(int role, const Place& place) const
{
  const bool isPlane = role >= X && block_->kind == BlockOutline::Kind::Rectilinear;
  return views_[role].at(isPlane ? place[role - X] - samples_.first[role - X]
                                 : indicesOf(*block_, role, samples_).numberOf(place));
}

void BlockArrays::markAllAbsent() const
{
  const auto fill = [&](int role, int byte)
  { std::memset(writable<void>(views_[role]), byte, roomFor(*block_, role, samples_)); };
  fill(Values, 0);
  fill(SampleFlags, 1);
  fill(CellFlags, BlockHalo::skipped | BlockHalo::hidden | BlockHalo::absent);
  // Points become NaN, so that they have no vote on the handedness. Planes must stay finite.
  const int byte = block_->kind == BlockOutline::Kind::Curvilinear ? 0xFF : 0;
  std::memset(writable<void>(views_[X]), byte,
    roomFor(*block_, X, samples_) + roomFor(*block_, Y, samples_) + roomFor(*block_, Z, samples_));
}

void BlockArrays::copyFrom(const BlockArrays& source, const Extent& samples) const
{
  for (int role = 0; role < RoleCount; ++role)
  {
    const Extent box = indicesOf(*block_, role, samples);
    const Extent ofSource = indicesOf(*block_, role, source.samples_);
    const Extent ofTarget = indicesOf(*block_, role, samples_);
    forEachRowOf(box,
      [&](const Place& first)
      {
        const ArrayView from = source[role].slice(ofSource.numberOf(first), box.size[0]);
        const ArrayView to = views_[role].slice(ofTarget.numberOf(first), box.size[0]);
        withScalarType(to.type,
          [&](auto zero)
          {
            using T = decltype(zero);
            for (Index index = 0; index < to.size; ++index)
            {
              writable<T>(to)[index * to.stride] =
                static_cast<const T*>(from.data)[index * from.stride];
            }
          });
      });
  }
}

void BlockArrays::skipAllCellsBut(const BlockArrays& own) const
{
  auto* const flags = writable<std::uint8_t>(views_[CellFlags]);
  std::transform(flags, flags + views_[CellFlags].size, flags,
    [](std::uint8_t flag) { return flag | BlockHalo::skipped; });
  const Extent all = cellsOf(samples_);
  const Extent kept = cellsOf(own.samples_);
  forEachRowOf(kept,
    [&](const Place& first)
    {
      const ArrayView given = own[CellFlags].slice(kept.numberOf(first), kept.size[0]);
      std::uint8_t* const row = flags + all.numberOf(first);
      for (Index cell = 0; cell < given.size; ++cell)
      {
        row[cell] &=
          static_cast<const std::uint8_t*>(given.data)[cell * given.stride] | ~BlockHalo::skipped;
      }
    });
}

} // namespace halvix::contour
