// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Particles/Analysis/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"
#include "halvix/Primitives/Host/MergeSort.h"
#include "halvix/Primitives/Selection.h"

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): the kernel list is outside the inner one.
namespace halvix
{
namespace particles
{

/// The sites near a leaf, laid out for vector instructions. One traversal serves all its sites.
template <class Real>
class SitesNearLeaf
{
public:
  void gather(const SumNeighbors<Real>& kernel, Local first, Local end)
  {
    const spatial::Site<Real>* const own = kernel.trees.own.sites;
    Region<Real> box{ own[first].position(), own[first].position() };
    std::for_each(own + first, own + end,
      [&](const auto& site) {
        box.merge({ site.position(), site.position() });
      });
    spatial::Ball<Real> ball = kernel.balls.around(own[first]);
    const auto isNear = [&](const Region<Real>& other)
    {
      ball.centre = spatial::nearestIn(box, other.low);
      return ball.meets(other);
    };
    count_ = 0;
    for (const spatial::TreeView<Real>& tree : { kernel.trees.own, kernel.trees.ghosts })
    {
      tree.forEachLeaf([&](const Region<Real>& other, Local /*first*/, Local /*end*/)
        { return isNear(other); },
        [&](Local begin, Local stop) { add(tree.sites + begin, stop - begin); });
    }
    std::fill_n(x_.begin() + count_, marksPerWord, NAN);
  }

  /// Calls `visit(site, squared)` for the sites that the ball holds.
  template <class Visit>
  void forEachIn(const spatial::Ball<Real> ball, const Visit& visit) const
  {
    for (Index first = 0; first < count_; first += marksPerWord)
    {
      Real squared[marksPerWord];
      std::uint32_t marks = 0;
      const std::array<const Real*, 3> along{ &x_[first], &y_[first], &z_[first] };
      HALVIX_ACROSS_LANES
      for (std::uint32_t bit = 0; bit < marksPerWord; ++bit)
      {
        squared[bit] = ball.squaredTo(Triple<Real>{ along[0][bit], along[1][bit], along[2][bit] });
        marks |= (squared[bit] <= 1 + ball.doubt ? 1U : 0U) << bit;
      }
      for (; marks != 0; marks &= marks - 1)
      {
        const int bit = lowestBit(marks);
        const spatial::Site<Real> site{ along[0][bit], along[1][bit], along[2][bit],
          tags_[first + bit] };
        if (ball.holds(site, squared[bit]))
        {
          visit(site, squared[bit]);
        }
      }
    }
  }

private:
  void add(const spatial::Site<Real>* sites, Index count)
  {
    if (const std::size_t room = count_ + count + marksPerWord; room > x_.size())
    {
      x_.resize(2 * room);
      y_.resize(2 * room);
      z_.resize(2 * room);
      tags_.resize(2 * room);
    }
    HALVIX_INDEPENDENT
    for (Index index = 0; index < count; ++index)
    {
      x_[count_ + index] = sites[index].x;
      y_[count_ + index] = sites[index].y;
      z_[count_ + index] = sites[index].z;
      tags_[count_ + index] = sites[index].tag;
    }
    count_ += count;
  }

  Index count_ = 0;
  std::vector<Real> x_;
  std::vector<Real> y_;
  std::vector<Real> z_;
  std::vector<typename spatial::Site<Real>::Tag> tags_;
};

template <class Real>
Index hostGrain(const SumNeighbors<Real>& kernel)
{
  return static_cast<Index>(std::clamp(1e6 / (kernel.neighbors + 1), 16.0, 512.0));
}

template <class Real>
void hostLoop(const SumNeighbors<Real>& kernel, Index begin, Index end)
{
  std::vector<Index> copied(kernel.bins <= kernel.mostCopiedBins ? kernel.bins : 0);
  const auto addPairs = [&, own = copied.empty() ? nullptr : copied.data()](int bin, Index count)
  { own ? void(own[bin] += count) : atomic::add(kernel.pairs + bin, count); };
  const spatial::TreeView<Real>& tree = kernel.trees.own;
  auto site = static_cast<Local>(kernel.firstSite + begin);
  SitesNearLeaf<Real> near;
  for (const Slot* leafEnd = std::upper_bound(tree.leafStarts, tree.leafStarts + tree.leaves, site);
       site < kernel.firstSite + end; ++leafEnd)
  {
    const auto stop = static_cast<Local>(std::min<Index>(*leafEnd, kernel.firstSite + end));
    near.gather(kernel, site, stop);
    for (; site < stop; ++site)
    {
      typename SumNeighbors<Real>::Sums sums{ tree.sites[site].tag };
      const spatial::Ball<Real> ball = kernel.balls.around(tree.sites[site]);
      near.forEachIn(ball,
        [&](const spatial::Site<Real>& other, Real squared)
        { kernel.add(sums, ball, other, squared, addPairs); });
      kernel.finish(site, sums, addPairs);
    }
  }
  for (std::size_t bin = 0; bin < copied.size(); ++bin)
  {
    atomic::add(kernel.pairs + bin, copied[bin]);
  }
}

/// Merges the items of the commonest label of late, as a majority vote finds it.
template <class Counter>
void hostLoop(const SumByLabel<Counter>& kernel, Index begin, Index end)
{
  const Counter& counter = kernel.counter;
  typename Counter::Totals totals{};
  Local held = noComponent;
  for (Index item = begin, lead = 0; item < end; ++item)
  {
    const Local label = counter.labelOf(item);
    if (label == noComponent)
    {
      continue;
    }
    if (label != held && --lead < 0)
    {
      held == noComponent ? void() : counter.addTo(held, std::exchange(totals, {}));
      held = label;
    }
    if (label == held)
    {
      counter.merge(totals, counter.totalsOf(item, label));
      lead = std::min<Index>(lead + 1, 16);
    }
    else
    {
      counter.addTo(label, counter.totalsOf(item, label));
    }
  }
  held == noComponent ? void() : counter.addTo(held, totals);
}

} // namespace particles

HALVIX_ANALYSIS_KERNELS

} // namespace halvix
