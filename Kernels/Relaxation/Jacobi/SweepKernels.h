#pragma once

#include "halvix/Relaxation/Jacobi/Rules.h"
#include "halvix/Relaxation/SystemKernels.h"

#include <vector>

namespace halvix::relaxation
{

/// Up to six boxes of a tile, cut into patches. Places count from the padded box's corner.
class Patches
{
public:
  Patches(const Tile& tile, const std::vector<Extent>& boxes, const Place& patchSize)
    : size_(patchSize)
  {
    for (Extent box : boxes)
    {
      for (int axis = 0; axis < 3; ++axis)
      {
        box.first[axis] -= tile.padded.first[axis];
      }
      boxes_[boxCount_++] = box;
      count_ += gridOf(box).samples();
    }
  }

  [[nodiscard]] Index count() const { return count_; }

  HALVIX_PORTABLE Extent operator[](Index index) const
  {
    int box = 0;
    for (; index >= gridOf(boxes_[box]).samples(); ++box)
    {
      index -= gridOf(boxes_[box]).samples();
    }
    const Place place = gridOf(boxes_[box]).placeOf(index);
    Extent patch;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      patch.first[axis] = boxes_[box].first[axis] + place[axis] * size_[axis];
      patch.size[axis] = std::min(size_[axis], boxes_[box].end(axis) - patch.first[axis]);
    }
    return patch;
  }

private:
  [[nodiscard]] HALVIX_PORTABLE Extent gridOf(const Extent& box) const
  {
    return { { divideUp(box.size[0], size_[0]), divideUp(box.size[1], size_[1]),
      divideUp(box.size[2], size_[2]) } };
  }

  std::array<Extent, directions> boxes_;
  Place size_;
  int boxCount_ = 0;
  Index count_ = 0;
};

/// What a sweep would add to one sample that is not outermost.
template <class Rule, class Real = typename Rule::Real>
HALVIX_PORTABLE Real changeAt(const Rule& rule, const Tile& tile, const Real* values, Index at)
{
  std::array<Real, 2 * Rule::dimensions> neighbours{};
  HALVIX_UNROLL
  for (int direction = 0; direction < 2 * Rule::dimensions; ++direction)
  {
    neighbours[direction] = values[at + tile.step(direction)];
  }
  return rule.change(rule.prepare(rule.fetch(at, at), values[at]), values[at], neighbours);
}

/// Several sweeps in one pass over memory, one patch an index. Each backend has its own loop, which
/// moves through a patch layer by layer along the last axis, each sweep one layer behind the one
/// before. It computes a margin round the patch too, so patches need nothing from each other.
template <class Rule>
struct Sweep
{
  using Real = typename Rule::Real;

  Rule rule;
  Tile tile;
  Patches patches;
  int sweeps;
  Real weight;
  const Real* from;
  Real* to;
};

/// How a GPU's threads share a patch: a warp spans its rows, and in 3D a block's warps lie side by
/// side. The sizes are the largest for which all sweeps' terms stay in registers.
template <class Rule>
struct GpuPatch
{
  static constexpr bool isFlat = Rule::dimensions == 2;
  static constexpr bool inDouble = sizeof(typename Rule::Real) == 8;

  /// A pass does this many sweeps, or else one.
  static constexpr int sweeps = isFlat ? (inDouble ? 4 : 8) : 2;

  /// For each thread.
  static constexpr int columns = !isFlat && inDouble ? 1 : 2;
  static constexpr int rows = isFlat ? 1 : 2;

  static constexpr int warps = isFlat ? 1 : 8;

  /// Without the margin.
  static constexpr int width = 32 * columns - 2 * sweeps;
  static constexpr int height = isFlat ? 1 : warps * rows - 2 * sweeps;
};

/// The state of the iteration. Nothing in it depends on the order of the samples.
struct Measures
{
  ReproducibleSum squaredChanges;
  double largestChange = 0;
  Index sampleOfLargest = noSample;
  double largestValue = 0;

  /// Equal for equal fields.
  std::uint64_t checksum = 0;

  HALVIX_PORTABLE void note(double change, Index sample)
  {
    if (change > largestChange || (change == largestChange && sample < sampleOfLargest))
    {
      largestChange = change;
      sampleOfLargest = sample;
    }
  }

  HALVIX_PORTABLE void merge(const Measures& other)
  {
    squaredChanges.merge(other.squaredChanges);
    note(other.largestChange, other.sampleOfLargest);
    largestValue = std::max(largestValue, other.largestValue);
    checksum += other.checksum;
  }
};

/// Over short columns of a tile's own samples, which share the cost of finding their place.
template <class Rule>
struct Measure
{
  using Value = Measures;
  static constexpr Index height = 8;

  Rule rule;
  Tile tile;
  Extent whole;
  double unit;
  const typename Rule::Real* values;

  [[nodiscard]] HALVIX_PORTABLE Extent columns() const
  {
    return { { tile.own.size[0], divideUp(tile.own.size[1], height), tile.own.size[2] } };
  }

  HALVIX_PORTABLE void operator()(Index column, Measures& measures) const
  {
    const Place offset = columns().placeOf(column);
    const Place start{ tile.own.first[0] + offset[0], tile.own.first[1] + offset[1] * height,
      tile.own.first[2] + offset[2] };
    Index at = tile.padded.numberOf(start);
    Index sample = whole.numberOf(start);
    for (Index left = std::min(Index{ height }, tile.own.end(1) - start[1]); left > 0; --left)
    {
      const double change = std::abs(changeAt(rule, tile, values, at)) * unit;
      const bool isTame = change < 1e150;
      measures.squaredChanges.add(isTame ? change * change : 0);
      measures.note(isTame ? change : HUGE_VAL, sample);
      const double value = values[at];
      measures.largestValue = std::max(measures.largestValue, std::abs(value) * unit);
      // Adding 0 makes the two zeros one. The high bits are folded down, or they could cancel.
      const std::uint64_t bits = bitsOf(value + 0.0);
      measures.checksum += (bits ^ bits >> 32) * (2 * static_cast<std::uint64_t>(sample) + 1);
      at += tile.stride(1);
      sample += whole.size[0];
    }
  }
};

#define HALVIX_JACOBI_KERNELS_FOR(...)                                                             \
  HALVIX_LONE_KERNEL(relaxation::Sweep<__VA_ARGS__>)                                               \
  HALVIX_REDUCTION(relaxation::Measure<__VA_ARGS__>)

} // namespace halvix::relaxation
