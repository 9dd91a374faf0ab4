// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Jacobi/SweepKernels.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix::relaxation
{
namespace
{

constexpr Index longestMeasuredRow = 512;

/// Calls `visit(first, count)` to cover a row. The count is a constant if the row is long enough,
/// and the last chunk then overlaps the one before: a vector loop's remainder would cost more.
template <Index chunk = 64, class Visit>
void forEachChunk(Index length, const Visit& visit)
{
  if (length < chunk)
  {
    visit(0, length);
    return;
  }
  for (Index first = 0; first < length; first += chunk)
  {
    visit(std::min(first, length - chunk), chunk);
  }
}

/// Calls `loop` with a copy of the rule, in a branch where the compiler knows which optional arrays
/// are null. Conditional loads would keep the loop from being vectorised.
template <class Rule, class Loop>
void withArraysKnown(const Rule rule, const Loop& loop)
{
  const auto withSourcesKnown = [&](auto known)
  {
    if (known.sources)
    {
      loop(known);
      return;
    }
    known.sources = nullptr;
    loop(known);
  };
  if constexpr (needsOnlyState<Rule>)
  {
    loop(rule);
  }
  else
  {
    withSourcesKnown(rule);
  }
}

inline bool areAlike(const std::uint8_t* states, Index count)
{
  std::uint8_t differences = 0;
  for (Index at = 0; at < count; ++at)
  {
    differences |= states[at] ^ states[0];
  }
  return differences == 0;
}

/// A patch's sweeps on one core. The intermediate layers and their terms stay in ring buffers that
/// fit the core's cache.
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
    // One extra layer stays zero, and stands for the padded box's first and last layers.
    const Index valueLayers = 1 + 3 * (kernel.sweeps - 1);
    thread_local std::vector<Real> scratch;
    scratch.resize(
      std::max<Index>(scratch.size(), (valueLayers + terms * kernel.sweeps) * layerSize_));
    zeros_ = scratch.data();
    terms_ = zeros_ + valueLayers * layerSize_;
    std::fill(zeros_, terms_, 0);
  }

  void run() const
  {
    const int sweeps = kernel_.sweeps;
    for (Index front = patch_.first[lastAxis] - sweeps + 1;
         front < patch_.end(lastAxis) + sweeps - 1; ++front)
    {
      std::array<LayerSweep, mostHostSweeps> layers;
      for (int sweep = 0; sweep < sweeps; ++sweep)
      {
        layers[sweep] = layerSweep(sweep, front - sweep);
      }
      // A row's sweeps follow each other, so that each finds the result before it in the first
      // cache.
      for (Index row = reach_.first[1]; row < reach_.end(1); ++row)
      {
        for (int sweep = 0; sweep < sweeps; ++sweep)
        {
          const LayerSweep& layer = layers[sweep];
          if (row >= layer.firstRow && row < layer.endRow)
          {
            withArraysKnown(kernel_.rule,
              [&](const Rule& rule) { sweepRow(rule, sweep, layer, row - layer.firstRow); });
          }
        }
      }
    }
  }

private:
  static constexpr int lastAxis = Rule::dimensions - 1;
  static constexpr bool isFlat = lastAxis == 1;
  static constexpr int terms = storesTerms<Rule> ? std::tuple_size_v<typename Rule::Terms> : 0;
  static constexpr Index lineValues = 64 / sizeof(Real);

  /// The patch grown by `margin`, without the outermost `spared` layers of the padded box.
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

  /// The intermediate values after `sweeps` sweeps, where 0 < sweeps < kernel_.sweeps.
  [[nodiscard]] Real* ringAt(int sweeps, const Place& place) const
  {
    const Index layer = place[lastAxis];
    const bool isOutermost = layer == 0 || layer + 1 == box_.size[lastAxis];
    return zeros_ + (isOutermost ? 0 : 1 + 3 * (sweeps - 1) + layer % 3) * layerSize_ +
      inLayer(place);
  }

  /// One sweep of one layer. The addresses are those of its first row.
  struct LayerSweep
  {
    Index firstRow = 0;
    Index endRow = 0;
    Index length = 0;
    Index sample = 0;

    /// The layer behind, the layer itself and the layer ahead.
    std::array<const Real*, 3> from{};
    Real* to = nullptr;
    Real* prepared = nullptr;
  };

  [[nodiscard]] LayerSweep layerSweep(int sweep, Index layer) const
  {
    const Extent due = grown(kernel_.sweeps - 1 - sweep, 1);
    if (layer < due.first[lastAxis] || layer >= due.end(lastAxis))
    {
      return {};
    }
    Place start = due.first;
    start[lastAxis] = layer;
    const auto from = [&](Index shift) -> const Real*
    {
      Place place = start;
      place[lastAxis] += shift;
      return sweep == 0 ? kernel_.from + box_.numberOf(place) : ringAt(sweep, place);
    };
    const Index sample = box_.numberOf(start);
    return { isFlat ? 0 : due.first[1], isFlat ? 1 : due.end(1), due.size[0], sample,
      { from(-1), from(0), from(1) },
      sweep + 1 == kernel_.sweeps ? kernel_.to + sample : ringAt(sweep + 1, start),
      termsAt(start) };
  }

  void prepareRow(const Rule& rule, Index first, Index length, Real* prepared) const
  {
    const Real* const values = kernel_.from + first;
    const Index apart = layerSize_;
    forEachChunk(length,
      [&](Index begin, Index count)
      {
        HALVIX_INDEPENDENT
        for (Index step = 0; step < count; ++step)
        {
          const Index at = begin + step;
          const auto own = rule.prepare(rule.fetch(first + at, first + at), values[at]);
          HALVIX_UNROLL
          for (int term = 0; term < terms; ++term)
          {
            prepared[term * apart + at] = own[term];
          }
        }
      });
  }

  void sweepRow(const Rule& rule, int sweep, const LayerSweep& layer, Index row) const
  {
    const Index length = layer.length;
    const Index sample = layer.sample + row * box_.size[0];
    const Index pitch = sweep == 0 ? box_.size[0] : reach_.size[0];
    const Real* const values = layer.from[1] + row * pitch;
    std::array<const Real*, 2 * Rule::dimensions> rows{ values - 1, values + 1, values - pitch,
      values + pitch };
    rows[2 * lastAxis] = layer.from[0] + row * pitch;
    rows[2 * lastAxis + 1] = layer.from[2] + row * pitch;
    Real* const swept = layer.to + row * (sweep + 1 == kernel_.sweeps ? box_ : reach_).size[0];
    const auto sweepChunk = [&](Index begin, Index count, const auto& termsOf)
    {
      HALVIX_INDEPENDENT
      for (Index step = 0; step < count; ++step)
      {
        const Index at = begin + step;
        std::array<Real, 2 * Rule::dimensions> around{};
        HALVIX_UNROLL
        for (int direction = 0; direction < 2 * Rule::dimensions; ++direction)
        {
          around[direction] = rows[direction][at];
        }
        swept[at] = rule.change(termsOf(at), values[at], around).addedTo(values[at]);
      }
    };
    if constexpr (needsOnlyState<Rule>)
    {
      // Away from a row's ends, most chunks have a single state, so one set of terms serves them.
      const std::uint8_t* const states = rule.states + sample;
      std::uint8_t lastState = state::outside;
      typename Rule::Terms lastTerms{};
      const auto ownTerms = [&](Index at) { return rule.prepare(states[at], 0); };
      sweepChunk(0, 1, ownTerms);
      sweepChunk(length - 1, 1, ownTerms);
      forEachChunk(length - 2,
        [&](Index first, Index count)
        {
          const Index begin = first + 1;
          if (!areAlike(states + begin, count))
          {
            sweepChunk(begin, count, ownTerms);
            return;
          }
          if (std::exchange(lastState, states[begin]) != states[begin])
          {
            lastTerms = rule.prepare(lastState, 0);
          }
          sweepChunk(begin, count, [lastTerms](Index /*at*/) { return lastTerms; });
        });
    }
    else if constexpr (isConductive<Rule>)
    {
      // Each sweep fetches one array of a later layer, so that memory is busy all the time.
      const int array = sweep % (lastAxis + 2);
      const Index ahead = sample + (sweep + 1) * kernel_.tile.stride(lastAxis);
      const Real* const later = array > lastAxis
        ? kernel_.from + ahead + kernel_.tile.stride(lastAxis)
        : rule.conductances[array] + ahead;
      forEachChunk<lineValues>(length,
        [&](Index begin, Index count)
        {
          __builtin_prefetch(later + begin, 0, 2);
          sweepChunk(begin, count,
            [&](Index at) { return rule.prepare(rule.fetch(sample + at, sample + at), 0); });
        });
    }
    else
    {
      Real* const prepared = layer.prepared + row * reach_.size[0];
      if (sweep == 0)
      {
        prepareRow(rule, sample, length, prepared);
      }
      const auto stored = [prepared, apart = layerSize_](Index at)
      {
        typename Rule::Terms own{};
        HALVIX_UNROLL
        for (int term = 0; term < terms; ++term)
        {
          own[term] = prepared[term * apart + at];
        }
        return own;
      };
      forEachChunk(length, [&](Index begin, Index count) { sweepChunk(begin, count, stored); });
    }
  }

  const Sweep<Rule>& kernel_;
  Extent patch_;
  Extent box_;

  /// One layer of the box that the patch's sweeps read.
  Extent reach_;
  Index layerSize_;
  Real* zeros_ = nullptr;
  Real* terms_ = nullptr;
};

/// The same computation as Measure::operator(), in loops over a row that can be vectorised.
template <class Rule>
void measureRow(const Measure<Rule>& kernel, const Place& start, Index count, Measures& measures)
{
  const Index first = kernel.tile.padded.numberOf(start);
  const Index firstSample = kernel.whole.numberOf(start);
  std::array<double, longestMeasuredRow> changes; // NOLINT: only what is written is read.
  withArraysKnown(kernel.rule,
    [&](const Rule& rule)
    {
      const Measure<Rule> known{ rule, kernel.tile, kernel.whole, kernel.unit, kernel.values };
      HALVIX_INDEPENDENT
      for (Index at = 0; at < count; ++at)
      {
        changes[at] = known.sizeOfChange(first + at);
      }
    });
  // Non-negative doubles compare as their bits do, so the maxima are taken on integers.
  Index largestChange = 0;
  Index largestValue = 0;
  std::uint64_t checksum = 0;
  for (Index at = 0; at < count; ++at)
  {
    const double value = kernel.values[first + at];
    largestChange = std::max<Index>(largestChange, bitsOf<double>(changes[at]));
    largestValue = std::max<Index>(largestValue, bitsOf<double>(std::abs(value)));
    checksum += Measures::checksumOf(value, firstSample + at);
  }
  measures.checksum += checksum;
  measures.largestValue = std::max(measures.largestValue, doubleOf(largestValue) * kernel.unit);
  const double largest = doubleOf(largestChange);
  if (largest >= measures.largestChange)
  {
    measures.note(largest,
      firstSample +
        (std::find(changes.begin(), changes.begin() + count, largest) - changes.begin()));
  }
  ReproducibleSum sum = measures.squaredChanges;
  sum.makeRoomFor(largest * largest);
  for (Index at = 0; at < count; ++at)
  {
    sum.addWithin(changes[at] * changes[at]);
  }
  measures.squaredChanges = sum;
}

} // namespace

template <class Rule>
void hostLoop(const Measure<Rule>& kernel, Index begin, Index end, Measures& measures)
{
  while (begin < end)
  {
    const Extent column = kernel.column(begin);
    const Index count =
      std::min({ end - begin, kernel.tile.own.end(0) - column.first[0], longestMeasuredRow });
    forEachRow(column, [&](const Place& start) { measureRow(kernel, start, count, measures); });
    begin += count;
  }
}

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

} // namespace halvix::relaxation

namespace halvix
{

HALVIX_FOR_EACH_RULE(HALVIX_JACOBI_KERNELS_FOR)

} // namespace halvix
