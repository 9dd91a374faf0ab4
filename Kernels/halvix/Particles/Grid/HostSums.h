// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Particles/Grid/SlabKernels.h"
#include "halvix/Primitives/Selection.h"

#include <vector>

namespace halvix::particles
{

/// Sums a stretch of one row of samples on a core. Each particle near the row adds its terms to the
/// samples that it reaches, a vector at a time, so that few tests are in vain. A sample still gets
/// its terms in cell order.
template <class Real>
class RowSums
{
public:
  static constexpr Index longest = 512;

  RowSums(const SumSamples<Real>& kernel, const Place& start, Index count)
    : kernel_(kernel)
    , count_(count)
    , perRadius_(rounded<Real>(vectorOf(kernel.lattice.perRadius)))
  {
    const Lattice& lattice = kernel.lattice;
    const Vector first = lattice.tilted(lattice.sample(start));
    coarse_ = rounded<Real>(first);
    fine_ = rounded<Real>(first - vectorOf(coarse_));
    perStep_ = static_cast<Real>(perRadius_.x > 0 ? 1 / lattice.spacing[0] : 0);
    stepsInRadius_ = static_cast<Real>(std::min(lattice.radius / lattice.spacing[0], 1e30));
    for (Index at = 0; at < roundUp(count, lanes); ++at)
    {
      const double x = lattice.tilted(lattice.sample({ start[0] + at, start[1], start[2] })).x;
      coarseX_[at] = rounded<Real>(x);
      fineX_[at] = static_cast<Real>(x - coarseX_[at]);
    }
    std::fill_n(&sums_[0][0][0], divideUp(count, lanes) * lanes * (channelsPerPass + 1), 0);
    for (int list = 0; list < lattice.listCount; ++list)
    {
      lattice.lists[list].forEachRowNear(lattice.sample(start),
        lattice.sample({ start[0] + count - 1, start[1], start[2] }), kernel.cellStarts,
        [&](Slot begin, Slot end)
        {
          for (Index next = begin; next < end; next += marksPerWord)
          {
            addParticles(next, std::min<Index>(marksPerWord, end - next));
          }
        });
    }
  }

  void store(Index firstIndex) const
  {
    for (Index at = 0; at < count_; ++at)
    {
      SampleSums own{};
      HALVIX_UNROLL
      for (int channel = 0; channel <= channelsPerPass; ++channel)
      {
        own[channel] = sums_[at / lanes][channel][at % lanes];
      }
      kernel_.store(firstIndex + at, own);
    }
  }

private:
  static constexpr Index lanes = 8;

  void addParticles(Index first, Index count)
  {
    Quad<Real> bodies[marksPerWord];
    Real narrowings[marksPerWord];
    const Quad<Real>* from = kernel_.bodies + first;
    if (count < marksPerWord)
    {
      std::fill(std::copy_n(from, count, bodies), std::end(bodies), Quad<Real>{ { 0, NAN } });
      from = bodies;
    }
    std::fill_n(narrowings, marksPerWord, 1);
    std::copy_n(kernel_.narrowings ? kernel_.narrowings + first : narrowings,
      kernel_.narrowings ? count : 0, narrowings);

    Real across[marksPerWord];
    int firstSamples[marksPerWord];
    int lastSamples[marksPerWord];
    std::uint32_t marks = 0;
    const auto* const flat = reinterpret_cast<const Real*>(from);
    const auto last = static_cast<Real>(count_ - 1);
    HALVIX_ACROSS_LANES
    for (std::uint32_t bit = 0; bit < marksPerWord; ++bit)
    {
      const Real y = (flat[4 * bit + 1] - coarse_.y - fine_.y) * perRadius_.y;
      const Real z = (flat[4 * bit + 2] - coarse_.z - fine_.z) * perRadius_.z;
      across[bit] = y * y + z * z;
      const Real left = 1 / narrowings[bit] - across[bit];
      const Real middle = (flat[4 * bit] - coarse_.x - fine_.x) * perStep_;
      // The margin covers rounding, so that where the row starts changes no sum.
      const Real half = std::sqrt((left > 0 ? left : 0) + Real(1e-6) / narrowings[bit]) *
          stepsInRadius_ * Real(1.0001) +
        Real(0.01);
      const Real low = std::ceil(middle - half);
      const Real high = middle + half;
      firstSamples[bit] = static_cast<int>(low > 0 ? (low < last ? low : last) : 0);
      lastSamples[bit] = static_cast<int>(high < last ? (high > 0 ? high : 0) : last);
      marks |= (static_cast<unsigned>(across[bit] * narrowings[bit] < 1) &
                 static_cast<unsigned>(low <= high))
        << bit;
    }
    for (; marks != 0; marks &= marks - 1)
    {
      const int bit = lowestBit(marks);
      for (int vector = firstSamples[bit] / lanes; vector <= lastSamples[bit] / lanes; ++vector)
      {
        addToVector(vector, from[bit], across[bit], narrowings[bit],
          kernel_.values ? kernel_.values + first + bit : nullptr);
      }
    }
  }

  void addToVector(
    Index vector, const Quad<Real> body, Real across, Real narrowing, const Quad<Real>* values)
  {
    Real weights[lanes];
    HALVIX_ACROSS_LANES
    for (Index lane = 0; lane < lanes; ++lane)
    {
      const Real x =
        (body.values[0] - coarseX_[vector * lanes + lane] - fineX_[vector * lanes + lane]) *
        perRadius_.x;
      const Real squared = (x * x + across) * narrowing;
      weights[lane] = body.values[3] * spline(squared < 1 ? squared : 1);
    }
    const auto addChannel = [&](int channel, double value)
    {
      HALVIX_ACROSS_LANES
      for (Index lane = 0; lane < lanes; ++lane)
      {
        sums_[vector][channel][lane] += weights[lane] * value;
      }
    };
    addChannel(channelsPerPass, 1);
    if (values)
    {
      HALVIX_UNROLL
      for (int channel = 0; channel < channelsPerPass; ++channel)
      {
        addChannel(channel, values->values[channel]);
      }
    }
  }

  const SumSamples<Real>& kernel_;
  Index count_;
  Triple<Real> perRadius_;
  Real perStep_;
  Real stepsInRadius_;

  /// The first sample and the x of each, split as in SumSamples.
  Triple<Real> coarse_;
  Triple<Real> fine_;
  alignas(64) Real coarseX_[longest];
  alignas(64) Real fineX_[longest];
  alignas(64) double sums_[longest / lanes][channelsPerPass + 1][lanes];
};

/// Sizes a host task to a few milliseconds of work, however large the radius.
template <class Real>
Index hostGrain(const SumSamples<Real>& kernel)
{
  return static_cast<Index>(std::clamp(4e6 / (kernel.lattice.neighbours + 1), 8.0, 2048.0));
}

template <class Real>
void hostLoop(const SumSamples<Real>& kernel, Index begin, Index end)
{
  while (begin < end)
  {
    const Place start = kernel.samples.placeOf(kernel.firstSample + begin);
    const Index count =
      std::min({ end - begin, kernel.samples.end(0) - start[0], RowSums<Real>::longest });
    RowSums<Real>(kernel, start, count).store(begin);
    begin += count;
  }
}

} // namespace halvix::particles
