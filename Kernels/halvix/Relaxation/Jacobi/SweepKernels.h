// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Relaxation/Jacobi/Rules.h"
#include "halvix/Relaxation/SystemKernels.h"

#include <vector>

namespace halvix::relaxation
{

/// Up to six boxes of a tile, cut into patches. A patch is the work of one host task or one CUDA
/// thread block. Its coordinates are relative to the corner of the padded box.
class Patches
{
public:
  Patches(const Tile& tile, const std::vector<Extent>& boxes, const Place& patchSize)
    : size_(patchSize)
  {
    for (std::size_t index = 0; index < boxes.size(); ++index)
    {
      Box& box = boxes_[index];
      box.samples = boxes[index];
      for (int axis = 0; axis < 3; ++axis)
      {
        box.samples.first[axis] -= tile.padded.first[axis];
        box.patches[axis] = divideUp(box.samples.size[axis], size_[axis]);
      }
      count_ += box.count();
    }
  }

  [[nodiscard]] Index count() const { return count_; }

  /// Uses 32 bits, because after a 64-bit division the CUDA compiler no longer sees that all
  /// threads have the same patch.
  HALVIX_PORTABLE Extent operator[](std::uint32_t index) const
  {
    const Box* box = boxes_.data();
    for (; index >= box->count(); ++box)
    {
      index -= box->count();
    }
    Extent patch;
    HALVIX_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      patch.first[axis] = box->samples.first[axis] + index % box->patches[axis] * size_[axis];
      patch.size[axis] = std::min(size_[axis], box->samples.end(axis) - patch.first[axis]);
      index /= box->patches[axis];
    }
    return patch;
  }

private:
  struct Box
  {
    Extent samples;
    std::array<std::uint32_t, 3> patches{};

    [[nodiscard]] HALVIX_PORTABLE std::uint32_t count() const
    {
      return patches[0] * patches[1] * patches[2];
    }
  };

  std::array<Box, directions> boxes_;
  Place size_;
  Index count_ = 0;
};

template <class Rule, class Real, class Position>
HALVIX_PORTABLE Change<Real> changeAt(
  const Rule& rule, const Tile& tile, const Real* values, Position at)
{
  std::array<Real, 2 * Rule::dimensions> neighbours{};
  HALVIX_UNROLL
  for (int direction = 0; direction < 2 * Rule::dimensions; ++direction)
  {
    neighbours[direction] = values[at + tile.step(direction)];
  }
  return rule.change(rule.prepare(rule.fetch(at, at), values[at]), values[at], neighbours);
}

/// Several sweeps in one pass over memory (temporal blocking), launched over patches. Each backend
/// has its own loop, which moves through a patch layer by layer along the last axis, each sweep one
/// layer behind the one before. It also computes a margin round the patch, so that patches are
/// independent.
template <class Rule>
struct Sweep
{
  using Real = typename Rule::Real;

  Rule rule;
  Tile tile;
  Patches patches;
  int sweeps;
  const Real* from;
  Real* to;
};

constexpr int mostHostSweeps = 8;

/// Whether the host keeps a sample's terms from sweep to sweep. The conductances are fewer than
/// their terms, so to prepare those again is quicker.
template <class Rule>
constexpr bool storesTerms = !needsOnlyState<Rule> && !isConductive<Rule>;

/// How a thread block covers a patch: a warp spans the width, and in 3D the warps take adjacent
/// rows. The sizes are the fastest on an H200 of those that keep all sweeps' terms in registers.
template <class Rule>
struct GpuPatch
{
  static constexpr bool isFlat = Rule::dimensions == 2;
  static constexpr bool inDouble = sizeof(typename Rule::Real) == 8;
  static constexpr bool isLight = needsOnlyState<Rule>;

  /// The conductances are most of the traffic, which more sweeps share.
  static constexpr bool isDeep = isConductive<Rule> && !isFlat && !inDouble;

  /// A pass does either this many sweeps or a single one.
  static constexpr int sweeps = isFlat ? (inDouble ? 4 : 8) : (isDeep ? 4 : 2);

  /// The samples of a layer that one thread computes.
  static constexpr int columns = isDeep || (!isFlat && inDouble) ? 1 : 2;
  static constexpr int rows = isDeep || (!isFlat && isLight) ? 2 : 1;

  static constexpr int warps = isFlat ? 1 : (isDeep ? 16 : 20 / rows);

  /// The number of layers that are prefetched.
  static constexpr int lookahead = isLight ? (isFlat ? 4 : 2) : (isFlat && !inDouble ? 4 : 1);

  /// The patch's size, without the margin.
  static constexpr int width = 32 * columns - 2 * sweeps;
  static constexpr int height = isFlat ? 1 : warps * rows - 2 * sweeps;
};

/// What a convergence check measures. No member depends on the order of the samples.
struct Measures
{
  /// Changes are clamped to this value, whose square still fits in a double.
  static constexpr double largestMeasured = 1e140;

  ReproducibleSum squaredChanges;
  double largestChange = 0;
  Index sampleOfLargest = noSample;
  double largestValue = 0;

  /// Equal for equal fields.
  std::uint64_t checksum = 0;

  /// Adding 0 turns -0 into +0. The high bits are folded down, or they could cancel in the sum.
  HALVIX_PORTABLE static std::uint64_t checksumOf(double value, Index sample)
  {
    const std::uint64_t bits = bitsOf(value + 0.0);
    return (bits ^ bits >> 32) * (2 * static_cast<std::uint64_t>(sample) + 1);
  }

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

/// Launched over short columns of a tile's own samples, so that they share the index arithmetic.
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

  [[nodiscard]] HALVIX_PORTABLE Extent column(Index index) const
  {
    const Place offset = columns().placeOf(index);
    const Index first = tile.own.first[1] + offset[1] * height;
    return { { 1, std::min(Index{ height }, tile.own.end(1) - first), 1 },
      { tile.own.first[0] + offset[0], first, tile.own.first[2] + offset[2] } };
  }

  /// A change that is NaN counts as the largest possible.
  template <class Position>
  [[nodiscard]] HALVIX_PORTABLE double sizeOfChange(Position at) const
  {
    const double size = std::abs(changeAt(rule, tile, values, at).value()) * unit;
    return size < Measures::largestMeasured ? size : Measures::largestMeasured;
  }

  HALVIX_PORTABLE void operator()(Index index, Measures& measures) const
  {
    const Extent samples = column(index);
    const auto firstAt = static_cast<Local>(tile.padded.numberOf(samples.first));
    const Index firstSample = whole.numberOf(samples.first);
    // All loads are issued first, so that their latencies overlap.
    std::array<double, height> changes{};
    std::array<double, height> own{};
    HALVIX_UNROLL
    for (int row = 0; row < height; ++row)
    {
      const Local at = firstAt + std::min<Local>(row, samples.size[1] - 1) * tile.stride(1);
      changes[row] = sizeOfChange(at);
      own[row] = values[at];
    }
    HALVIX_UNROLL
    for (int row = 0; row < height; ++row)
    {
      if (row < samples.size[1])
      {
        const Index sample = firstSample + row * whole.size[0];
        measures.squaredChanges.add(changes[row] * changes[row]);
        measures.note(changes[row], sample);
        measures.largestValue = std::max(measures.largestValue, std::abs(own[row]) * unit);
        measures.checksum += Measures::checksumOf(own[row], sample);
      }
    }
  }
};

#define HALVIX_JACOBI_KERNELS_FOR(...)                                                             \
  HALVIX_LONE_KERNEL(relaxation::Sweep<__VA_ARGS__>)                                               \
  HALVIX_REDUCTION(relaxation::Measure<__VA_ARGS__>)

} // namespace halvix::relaxation
