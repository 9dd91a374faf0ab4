#include "halvix/Relaxation/Jacobi/SweepKernels.h"

#include "halvix/Runtime/Host/Launch.h"

namespace halvix
{
namespace relaxation
{
namespace
{

/// A patch's sweeps on one core. The layers between the first sweep and the last, and their terms,
/// stay in rings that fit the core's cache.
template <class Rule>
class Wavefront
{
public:
  using Real = typename Rule::Real;

  Wavefront(const Sweep<Rule>& kernel, const Extent& patch)
    : kernel_(kernel)
    , patch_(patch)
    , box_{ kernel.tile.padded.size }
    , reach_(grown(kernel.sweeps, 0).between(lastAxis, 0, 1))
    , layerSize_(roundUp(reach_.samples(), lineValues) + lineValues)
  {
    // One that is never written stands for the outside layers at the box's ends.
    const Index valueLayers = 1 + 3 * (kernel.sweeps - 1);
    thread_local std::vector<Real> scratch;
    scratch.resize(std::max<Index>(scratch.size(), (valueLayers + terms * kernel.sweeps) * layerSize_));
    zeros_ = scratch.data();
    terms_ = zeros_ + valueLayers * layerSize_;
    std::fill(zeros_, terms_, 0);
  }

  void run() const
  {
    const int sweeps = kernel_.sweeps;
    for (Index front = patch_.first[lastAxis] - sweeps + 1; front < patch_.end(lastAxis) + sweeps - 1;
         ++front)
    {
      for (int sweep = 0; sweep < sweeps; ++sweep)
      {
        const Extent due = grown(sweeps - 1 - sweep, 1);
        const Index layer = front - sweep;
        if (layer < due.first[lastAxis] || layer >= due.end(lastAxis))
        {
          continue;
        }
        for (Index row = 0; row < (isFlat ? 1 : due.size[1]); ++row)
        {
          const Place start =
            isFlat ? Place{ due.first[0], layer, 0 } : Place{ due.first[0], due.first[1] + row, layer };
          if (sweep == 0)
          {
            prepareRow(start, due.size[0]);
          }
          sweepRow(sweep, start, due.size[0]);
        }
      }
    }
  }

private:
  static constexpr int lastAxis = Rule::dimensions - 1;
  static constexpr bool isFlat = lastAxis == 1;
  static constexpr int terms = std::tuple_size_v<typename Rule::Terms>;
  static constexpr Index lineValues = 64 / sizeof(Real);

  /// The patch and a margin, but for `spared` layers at the box's sides.
  [[nodiscard]] Extent grown(Index margin, Index spared) const
  {
    Extent extent = patch_;
    for (int axis = 0; axis <= lastAxis; ++axis)
    {
      extent = extent.between(axis, std::max(patch_.first[axis] - margin, spared),
        std::min(patch_.end(axis) + margin, box_.size[axis] - spared));
    }
    return extent;
  }

  [[nodiscard]] Index inLayer(Place place) const
  {
    place[lastAxis] = 0;
    return reach_.numberOf(place);
  }

  [[nodiscard]] Real* termsAt(const Place& place) const
  {
    return terms_ + place[lastAxis] % kernel_.sweeps * terms * layerSize_ + inLayer(place);
  }

  /// Values after `sweeps` sweeps, for neither the first nor the last.
  [[nodiscard]] Real* ringAt(int sweeps, const Place& place) const
  {
    const Index layer = place[lastAxis];
    const bool isOutermost = layer == 0 || layer + 1 == box_.size[lastAxis];
    return zeros_ + (isOutermost ? 0 : 1 + 3 * (sweeps - 1) + layer % 3) * layerSize_ +
      inLayer(place);
  }

  void prepareRow(const Place& start, Index count) const
  {
    const Rule rule = kernel_.rule;
    const Index first = box_.numberOf(start);
    const Real* const values = kernel_.from + first;
    Real* const prepared = termsAt(start);
    const Index apart = layerSize_;
    HALVIX_INDEPENDENT
    for (Index at = 0; at < count; ++at)
    {
      const typename Rule::Terms own = rule.prepare(rule.fetch(first + at, first + at), values[at]);
      HALVIX_UNROLL
      for (int term = 0; term < terms; ++term)
      {
        prepared[term * apart + at] = own[term];
      }
    }
  }

  void sweepRow(int sweep, const Place& start, Index count) const
  {
    const auto rowAt = [&](int axis, Index shift) -> const Real*
    {
      Place place = start;
      place[axis] += shift;
      return sweep == 0 ? kernel_.from + box_.numberOf(place) : ringAt(sweep, place);
    };
    std::array<const Real*, 2 * Rule::dimensions> rows{};
    for (int direction = 0; direction < 2 * Rule::dimensions; ++direction)
    {
      rows[direction] = rowAt(direction / 2, direction % 2 == 0 ? -1 : 1);
    }
    const Real* const values = rowAt(0, 0);
    const Real* const prepared = termsAt(start);
    Real* const swept =
      sweep + 1 == kernel_.sweeps ? kernel_.to + box_.numberOf(start) : ringAt(sweep + 1, start);
    const Rule rule = kernel_.rule;
    const Real weight = kernel_.weight;
    const Index apart = layerSize_;
    HALVIX_INDEPENDENT
    for (Index at = 0; at < count; ++at)
    {
      typename Rule::Terms own{};
      std::array<Real, 2 * Rule::dimensions> around{};
      HALVIX_UNROLL
      for (int term = 0; term < terms; ++term)
      {
        own[term] = prepared[term * apart + at];
      }
      HALVIX_UNROLL
      for (int direction = 0; direction < 2 * Rule::dimensions; ++direction)
      {
        around[direction] = rows[direction][at];
      }
      swept[at] = std::fma(weight, rule.change(own, values[at], around), values[at]);
    }
  }

  const Sweep<Rule>& kernel_;
  Extent patch_;
  Extent box_;

  /// One layer of all that the patch reads.
  Extent reach_;
  Index layerSize_;
  Real* zeros_ = nullptr;
  Real* terms_ = nullptr;
};

} // namespace

template <class Rule>
constexpr Index hostGrain(const Sweep<Rule>& /*kernel*/)
{
  return 1;
}

template <class Rule>
void hostLoop(const Sweep<Rule>& kernel, Index patch, Index /*end*/)
{
  Wavefront<Rule>(kernel, kernel.patches[patch]).run();
}

} // namespace relaxation

HALVIX_FOR_EACH_RULE(HALVIX_JACOBI_KERNELS_FOR)

} // namespace halvix
