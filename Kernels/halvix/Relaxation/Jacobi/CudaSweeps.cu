// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Jacobi/SweepKernels.h"

#include "halvix/Primitives/Cuda/Launch.cuh"

namespace halvix
{

template <class Rule>
constexpr int cudaBlockThreads<relaxation::Sweep<Rule>> =
  relaxation::GpuPatch<Rule>::warps* threadsPerWarp;

namespace relaxation
{
namespace
{

template <class Rule>
struct alignas(16) AlignedTerms
{
  typename Rule::Terms terms;
};

template <class Rule>
constexpr unsigned linkSets = 1U << 2 * Rule::dimensions;

/// For a rule that needs only the state: the terms for every set of link bits.
template <class Rule>
__shared__ AlignedTerms<Rule> termsTable[linkSets<Rule>];

/// One thread's part of a patch. The layers of all sweeps stay in registers. Neighbours along a row
/// come from warp shuffles, and in 3D those in other warps' rows come through shared memory.
template <class Rule>
class Wavefront
{
public:
  using Real = typename Rule::Real;
  using Shape = GpuPatch<Rule>;

  __device__ Wavefront(const Sweep<Rule>& kernel, const Extent& patch)
    : kernel_(kernel)
    , begin_(static_cast<int>(patch.first[lastAxis]))
    , end_(static_cast<int>(patch.end(lastAxis)))
  {
    const Place& size = kernel.tile.padded.size;
#pragma unroll
    for (int cell = 0; cell < cells; ++cell)
    {
      const int i = static_cast<int>(patch.first[0]) - sweeps + lane() * columns + cell % columns;
      const int j = static_cast<int>(patch.first[1]) - sweeps + warp() * rows + cell / columns;
      // Indices are clamped to the padded box. Results for clamped indices are never stored.
      const auto offset = [&](int margin)
      {
        return within(i, size[0], margin) +
          (Shape::isFlat ? 0 : within(j, size[1], margin) * kernel.tile.stride(1));
      };
      offsets_[cell] = offset(0);
      innerOffsets_[cell] = offset(1);
      isKept_[cell] = i >= patch.first[0] && i < patch.end(0) &&
        (Shape::isFlat || (j >= patch.first[1] && j < patch.end(1)));
    }
  }

  __device__ void run()
  {
    std::array<Arriving, lookahead> queue;
#pragma unroll
    for (int early = 0; early < lookahead; ++early)
    {
      queue[early] = fetch(begin_ - sweeps + early);
    }
    for (int first = begin_ - sweeps; first < end_ + sweeps; first += unrolled)
    {
#pragma unroll
      for (int step = 0; step < unrolled; ++step)
      {
        const Arriving now = queue[step % lookahead];
        queue[step % lookahead] = fetch(first + step + lookahead);
        store(first + step - sweeps, advance(now, step % 2));
      }
    }
  }

private:
  static constexpr int lastAxis = Rule::dimensions - 1;
  static constexpr int sweeps = Shape::sweeps;
  static constexpr int columns = Shape::columns;
  static constexpr int rows = Shape::rows;
  static constexpr int lookahead = Shape::lookahead;
  static constexpr int cells = columns * rows;

  /// Unrolling by this many layers moves the terms from sweep to sweep without register copies.
  static constexpr int unrolled = Shape::isFlat ? sweeps : 4;
  static_assert(unrolled % lookahead == 0 && unrolled % 2 == 0);

  using Layer = std::array<Real, cells>;

  /// A layer's values, and the equations of the layer before it.
  struct Arriving
  {
    Layer values;
    std::array<typename Rule::Fetched, cells> equations;
  };

  /// Each warp's first and last row, for each sweep.
  using Edges = Real[sweeps][Shape::warps][2][columns][threadsPerWarp];

  __device__ static int lane()
  {
    return static_cast<int>(threadIdx.x % threadsPerWarp);
  }
  __device__ static int warp()
  {
    return static_cast<int>(threadIdx.x / threadsPerWarp);
  }

  __device__ static int within(int index, Index size, int margin)
  {
    return min(max(index, margin), static_cast<int>(size) - 1 - margin);
  }

  __device__ Arriving fetch(int layer) const
  {
    const auto startOf = [&](int index, int margin)
    {
      return within(index, kernel_.tile.padded.size[lastAxis], margin) *
        kernel_.tile.stride(lastAxis);
    };
    Arriving arriving;
#pragma unroll
    for (int cell = 0; cell < cells; ++cell)
    {
      arriving.values[cell] = __ldg(kernel_.from + (startOf(layer, 0) + offsets_[cell]));
      arriving.equations[cell] = kernel_.rule.fetch(
        startOf(layer - 1, 0) + offsets_[cell], startOf(layer - 1, 1) + innerOffsets_[cell]);
    }
    return arriving;
  }

  __device__ void store(int layer, const Layer& values) const
  {
#pragma unroll
    for (int cell = 0; cell < cells; ++cell)
    {
      if (isKept_[cell] && layer >= begin_ && layer < end_)
      {
        kernel_.to[layer * kernel_.tile.stride(lastAxis) + offsets_[cell]] = values[cell];
      }
    }
  }

  __device__ typename Rule::Terms termsOf(const typename Rule::Fetched& equation, Real value) const
  {
    if constexpr (needsOnlyState<Rule>)
    {
      return termsTable<Rule>[equation % linkSets<Rule>].terms;
    }
    else
    {
      return kernel_.rule.prepare(equation, value);
    }
  }

  /// Shares the edge rows between warps. Double buffering makes one barrier a layer enough.
  __device__ const Edges& shareEdges(int turn) const
  {
    __shared__ Edges sets[2];
#pragma unroll
    for (int sweep = 0; sweep < sweeps; ++sweep)
    {
#pragma unroll
      for (int column = 0; column < columns; ++column)
      {
        sets[turn][sweep][warp()][0][column][lane()] = middle_[sweep][column];
        sets[turn][sweep][warp()][1][column][lane()] = middle_[sweep][cells - columns + column];
      }
    }
    __syncthreads();
    return sets[turn];
  }

  /// Feeds in one layer, and returns the layer that has now had all its sweeps.
  __device__ Layer advance(const Arriving& arriving, int turn)
  {
#pragma unroll
    for (int sweep = sweeps - 1; sweep > 0; --sweep)
    {
      terms_[sweep] = terms_[sweep - 1];
    }
#pragma unroll
    for (int cell = 0; cell < cells; ++cell)
    {
      terms_[0][cell] = termsOf(arriving.equations[cell], middle_[0][cell]);
    }
    const Edges* edges = nullptr;
    if constexpr (!Shape::isFlat)
    {
      edges = &shareEdges(turn);
    }
    Layer ahead = arriving.values;
#pragma unroll
    for (int sweep = 0; sweep < sweeps; ++sweep)
    {
      const Layer swept = sweepMiddle(sweep, ahead, edges);
      behind_[sweep] = middle_[sweep];
      middle_[sweep] = ahead;
      ahead = swept;
    }
    return ahead;
  }

  __device__ Layer sweepMiddle(int sweep, const Layer& ahead, const Edges* edges) const
  {
    const Layer& middle = middle_[sweep];
    Layer swept;
#pragma unroll
    for (int cell = 0; cell < cells; ++cell)
    {
      const int column = cell % columns;
      std::array<Real, 2 * Rule::dimensions> around;
      around[0] =
        column > 0 ? middle[cell - 1] : __shfl_up_sync(wholeWarp, middle[cell + columns - 1], 1);
      around[1] = column < columns - 1 ? middle[cell + 1]
                                       : __shfl_down_sync(wholeWarp, middle[cell - column], 1);
      if constexpr (!Shape::isFlat)
      {
        around[2] = cell >= columns ? middle[cell - columns]
                                    : (*edges)[sweep][max(warp() - 1, 0)][1][column][lane()];
        around[3] = cell + columns < cells
          ? middle[cell + columns]
          : (*edges)[sweep][min(warp() + 1, Shape::warps - 1)][0][column][lane()];
      }
      around[2 * lastAxis] = behind_[sweep][cell];
      around[2 * lastAxis + 1] = ahead[cell];
      swept[cell] =
        kernel_.rule.change(terms_[sweep][cell], middle[cell], around).addedTo(middle[cell]);
    }
    return swept;
  }

  const Sweep<Rule>& kernel_;
  int begin_;
  int end_;
  std::array<Local, cells> offsets_;
  std::array<Local, cells> innerOffsets_;
  std::array<bool, cells> isKept_;
  std::array<Layer, sweeps> behind_{};
  std::array<Layer, sweeps> middle_{};
  std::array<std::array<typename Rule::Terms, cells>, sweeps> terms_{};
};

} // namespace

template <class Rule>
Index cudaThreads(const Sweep<Rule>& /*kernel*/, Index patches)
{
  return patches * cudaBlockThreads<Sweep<Rule>>;
}

/// One thread block sweeps each patch.
template <class Rule>
__device__ __forceinline__ void cudaThread(
  const Sweep<Rule>& kernel, Index /*patches*/, Index /*thread*/)
{
  const Extent patch = kernel.patches[blockIdx.x];
  if (kernel.sweeps > 1)
  {
    if constexpr (needsOnlyState<Rule>)
    {
      for (unsigned links = threadIdx.x; links < linkSets<Rule>; links += blockDim.x)
      {
        termsTable<Rule>[links].terms = kernel.rule.prepare(static_cast<std::uint8_t>(links), 0);
      }
      __syncthreads();
    }
    Wavefront<Rule>(kernel, patch).run();
    return;
  }
  for (Index sample = threadIdx.x; sample < patch.samples(); sample += blockDim.x)
  {
    const Index at = Extent{ kernel.tile.padded.size }.numberOf(patch.placeOf(sample));
    kernel.to[at] = changeAt(kernel.rule, kernel.tile, kernel.from, at).addedTo(kernel.from[at]);
  }
}

} // namespace relaxation

HALVIX_FOR_EACH_RULE(HALVIX_JACOBI_KERNELS_FOR)

} // namespace halvix
