// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Smoothing/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"
#include "halvix/Spatial/HostSearch.h"

namespace halvix::smoothing
{

/// Steps one ELLPACK slice with a row in each vector lane. The result matches Step's bit for bit.
template <class Real, Weight kind>
class SliceStep
{
public:
  SliceStep(const Step<Real, kind>& step, Index firstRow)
    : step_(step)
    , first_(static_cast<Local>(firstRow))
  {
    const auto* const sites = reinterpret_cast<const Real*>(step.from + firstRow);
    for (int lane = 0; lane < sliceRows; ++lane)
    {
      own_[0][lane] = sites[4 * lane];
      own_[1][lane] = sites[4 * lane + 1];
      own_[2][lane] = sites[4 * lane + 2];
    }
  }

  void run()
  {
    const EllpackSlice slice = step_.rows.slices[first_ / sliceRows];
    Lanes sums[5] = {};
    slice.withEntries(
      [&](const auto* entries)
      {
        for (Index start = 0; start < slice.width; start += columnsAtOnce)
        {
          addColumns(
            entries + start * sliceRows, std::min(columnsAtOnce, slice.width - start), sums);
        }
      });
    write(sums);
  }

private:
  static constexpr Index columnsAtOnce = 16;
  using Lanes = Real[sliceRows];

  /// Copying whole sites and then transposing them is faster than gathering their coordinates.
  template <class Entry>
  void addColumns(const Entry* entries, Index columns, Lanes* sums) const
  {
    alignas(64) Real neighbors[columnsAtOnce * sliceRows][4];
    // Volatile keeps the compiler from forming 32 pointers, or each address in a vector register.
    const Site<Real>* const volatile ownSites = step_.from + first_;
    for (Index first = 0; first < columns * sliceRows; first += sliceRows)
    {
      const Site<Real>* const own = ownSites;
      const volatile Entry* const column = entries + first;
#pragma GCC unroll 32
      for (int lane = 0; lane < sliceRows; ++lane)
      {
        std::memcpy(neighbors[first + lane], own + column[lane] + lane, sizeof *own);
      }
    }
    for (Index column = 0; column < columns; ++column)
    {
      add(entries + column * sliceRows, neighbors + column * sliceRows, sums);
    }
  }

  /// sums[0] to sums[3] are the members of a WeightedSum. sums[4] is the largest squared distance.
  template <class Entry>
  void add(const Entry* entries, const Real (*neighbors)[4], Lanes* sums) const
  {
    HALVIX_INDEPENDENT
    for (int lane = 0; lane < sliceRows; ++lane)
    {
      const Real x = neighbors[lane][0] - own_[0][lane];
      const Real y = neighbors[lane][1] - own_[1][lane];
      const Real z = neighbors[lane][2] - own_[2][lane];
      const Real squared = step_.squaredDistance(x, y, z);
      const Real weight = entries[lane] != 0 ? step_.nearWeight(squared) : 0;
      sums[0][lane] = std::fma(weight, x, sums[0][lane]);
      sums[1][lane] = std::fma(weight, y, sums[1][lane]);
      sums[2][lane] = std::fma(weight, z, sums[2][lane]);
      sums[3][lane] += weight;
      sums[4][lane] = std::max(sums[4][lane], squared);
    }
  }

  /// The scalar kernel redoes the rare rows that are pinned, not finite or beyond the series.
  void write(const Lanes* sums) const
  {
    const Site<Real>* const from = step_.from + first_;
    auto* const to = reinterpret_cast<Real*>(step_.to + first_);
    using Tag = typename Site<Real>::Tag;
    Tag needsScalar[sliceRows];
    Tag anyNeedsScalar = 0;
    const Real factor = step_.factor;
    HALVIX_INDEPENDENT
    for (int lane = 0; lane < sliceRows; ++lane)
    {
      const Real gain = factor / sums[3][lane];
      const Real x = std::fma(gain, sums[0][lane], own_[0][lane]);
      const Real y = std::fma(gain, sums[1][lane], own_[1][lane]);
      const Real z = std::fma(gain, sums[2][lane], own_[2][lane]);
      to[4 * lane] = x;
      to[4 * lane + 1] = y;
      to[4 * lane + 2] = z;
      to[4 * lane + 3] = 0;
      const bool isFinite = std::abs(x + y + z) <= std::numeric_limits<Real>::max();
      needsScalar[lane] = Tag{ !step_.isNear(sums[4][lane]) } | Tag{ !isFinite };
    }
    for (int lane = 0; lane < sliceRows; ++lane)
    {
      anyNeedsScalar |= needsScalar[lane] |= from[lane].tag;
    }
    for (int lane = 0; anyNeedsScalar && lane < sliceRows; ++lane)
    {
      if (needsScalar[lane])
      {
        step_(first_ + lane);
      }
    }
  }

  const Step<Real, kind>& step_;
  Local first_;
  Lanes own_[3];
};

/// In a long range of consecutive sites, most edges lead to sites that the core has in its cache.
template <class Real, Weight kind>
constexpr Index hostGrain(const Step<Real, kind>& step)
{
  return step.rows.vertices ? KiB : 8 * KiB;
}

template <class Real, Weight kind>
void hostLoop(const Step<Real, kind>& step, Index begin, Index end)
{
  for (; !step.rows.vertices && begin + sliceRows <= end; begin += sliceRows)
  {
    SliceStep<Real, kind>(step, begin).run();
  }
  for (; begin < end; ++begin)
  {
    step(begin);
  }
}

} // namespace halvix::smoothing

namespace halvix
{

HALVIX_SMOOTHING_KERNELS

} // namespace halvix
