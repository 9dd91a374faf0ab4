// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Primitives/Cuda/Launch.cuh"
#include "halvix/Spatial/Nearest.h"

namespace halvix::spatial
{

/// A warp's search for the neighbours of its 32 sites. Sites that lie close together share one walk
/// through the tree, which gathers their neighbourhood into the warp's registers. For each of them
/// the whole warp then selects and sorts the nearest, so no lane waits for another's insertions.
/// Squared distances are in the scale of one probe.
class WarpSearch
{
public:
  /// For fewer, each thread is quicker alone. More leave too little room in the sort.
  static constexpr int fewestNeighbors = 12;
  static constexpr int mostNeighbors = 55;

  __device__ WarpSearch(const TreeView<float>& tree, const Probe<float>& probe, int neighbors)
    : tree_(tree)
    , probe_(probe)
    , wanted_(neighbors + 1)
  {
  }

  /// For an active lane: the number of sites in its list, and a key that no other site is below.
  struct Listed
  {
    int count = 0;
    DistanceKey limit = 0;
  };

  /// All lanes call this. A lane that it cannot serve gets no sites.
  __device__ Listed run(const Triple<float>& position, Local firstSite, bool isActive)
  {
    constexpr int mostFailures = 4;
    Listed listed;
    float typical = guessAround(firstSite);
    float ownReach = 0;
    int failures = 0;
    bool isCrowded = false;
    while (const unsigned left =
             __ballot_sync(wholeWarp, isActive && listed.count == 0 && failures < mostFailures))
    {
      const int lead = __ffs(left) - 1;
      const float retried = __shfl_sync(wholeWarp, ownReach, lead);
      const float reach = retried > 0 ? retried : typical * reachOverTypical;
      if (!(reach > 1e-20F && reach < 1e20F))
      {
        break;
      }
      const Triple<float> ofLead = from(lead, position);
      const bool joins = (left >> lane() & 1) &&
        probe_.movedTo(ofLead).squaredTo(position) <= (isCrowded ? reach : widestGroup * reach);
      const unsigned group = __ballot_sync(wholeWarp, joins) | 1U << lead;
      if (!gather(boundsOf(joins ? position : ofLead), reach))
      {
        if (!isCrowded)
        {
          isCrowded = true;
          continue;
        }
        typical = reach / 2 / reachOverTypical;
        ownReach = group >> lane() & 1 ? reach / 2 : ownReach;
        failures += group >> lane() & 1;
        continue;
      }
      for (unsigned rest = group; rest != 0; rest &= rest - 1)
      {
        const int own = __ffs(rest) - 1;
        const Selected selected =
          select(from(own, position), std::min(reach, typical * limitOverTypical), reach);
        if (selected.count >= wanted_ && selected.count <= mostSorted)
        {
          const Listed sorted = sortFor(own, selected, typical);
          listed = own == lane() ? sorted : listed;
        }
        else if (own == lane())
        {
          ownReach = reach *
            std::max(
              1.5F, 1.5F * static_cast<float>(wanted_) / static_cast<float>(selected.count + 1));
          failures += selected.count > mostSorted ? mostFailures : 1;
        }
      }
    }
    __syncwarp();
    return listed;
  }

private:
  static constexpr int chunks = 16;
  static constexpr int mostGathered = chunks * threadsPerWarp;
  static constexpr int mostSorted = 2 * threadsPerWarp;
  static constexpr int mostPending = 128;

  /// Of squared distances, over that of the last neighbour.
  static constexpr float limitOverTypical = 1.3F;
  static constexpr float reachOverTypical = 1.6F;

  /// Of squared distances, over the reach. It holds until such a group gathers too many sites.
  static constexpr float widestGroup = 4;

  struct Scratch
  {
    Local sites[mostGathered];
    Node pending[mostPending];
    Node leaves[mostPending];
    alignas(8) std::uint32_t keys[mostSorted];
  };

  __device__ static Scratch& scratch()
  {
    __shared__ Scratch shared;
    return shared;
  }

  __device__ static int lane() { return static_cast<int>(threadIdx.x); }
  __device__ static int lanesBefore(unsigned lanes) { return __popc(lanes & ((1U << lane()) - 1)); }

  __device__ static Triple<float> from(int other, const Triple<float>& value)
  {
    return { __shfl_sync(wholeWarp, value.x, other), __shfl_sync(wholeWarp, value.y, other),
      __shfl_sync(wholeWarp, value.z, other) };
  }

  __device__ static Region<float> boundsOf(const Triple<float>& position)
  {
    Region<float> box{ position, position };
#pragma unroll
    for (int distance = 1; distance < threadsPerWarp; distance *= 2)
    {
      box.merge({ from(lane() ^ distance, box.low), from(lane() ^ distance, box.high) });
    }
    return box;
  }

  /// Appends the lanes' values for which `holds`, as far as they fit.
  template <int capacity>
  __device__ static void append(Local (&list)[capacity], int& size, bool holds, Local value)
  {
    const unsigned lanes = __ballot_sync(wholeWarp, holds);
    if (const int place = size + lanesBefore(lanes); holds && place < capacity)
    {
      list[place] = value;
    }
    size += __popc(lanes);
  }

  /// A bitonic sort of 64 keys. Each lane has two that follow each other.
  __device__ static void sort(std::uint32_t& even, std::uint32_t& odd)
  {
    const auto keep = [&](int bit, std::uint32_t own, std::uint32_t other)
    { return lane() & bit ? max(own, other) : min(own, other); };
#pragma unroll
    for (int lanes = 1; lanes <= threadsPerWarp; lanes *= 2)
    {
#pragma unroll
      for (int bit = lanes / 2; bit > 0; bit /= 2)
      {
        const bool mirrors = bit == lanes / 2;
        const std::uint32_t forEven =
          __shfl_xor_sync(wholeWarp, mirrors ? odd : even, mirrors ? lanes - 1 : bit);
        const std::uint32_t forOdd =
          __shfl_xor_sync(wholeWarp, mirrors ? even : odd, mirrors ? lanes - 1 : bit);
        even = keep(bit, even, forEven);
        odd = keep(bit, odd, forOdd);
      }
      const std::uint32_t least = min(even, odd);
      odd = max(even, odd);
      even = least;
    }
  }

  __device__ static std::uint32_t keyAt(int rank, std::uint32_t even, std::uint32_t odd)
  {
    return __shfl_sync(wholeWarp, rank % 2 == 0 ? even : odd, rank / 2);
  }

  /// The sites beside one in Z-order include about half of its nearest.
  __device__ float guessAround(Local site) const
  {
    const Local first = max(0, min(site - threadsPerWarp, tree_.count - mostSorted));
    const auto keyOf = [&](int place)
    { return bitsOf(probe_.squaredTo(tree_.sites[first + place].position())); };
    std::uint32_t even = keyOf(lane());
    std::uint32_t odd = keyOf(lane() + threadsPerWarp);
    sort(even, odd);
    return floatOf(keyAt(wanted_ * 3 / 5, even, odd));
  }

  /// Loads the sites within `reach` of a box into registers, unless there are too many.
  __device__ bool gather(const Region<float>& box, float reach)
  {
    const auto isNear = [&](const Region<float>& other)
    {
      const Triple<float> inBox = nearestIn(box, other.low);
      return probe_.movedTo(inBox).squaredTo(nearestIn(other, inBox)) <= reach;
    };
    Scratch& shared = scratch();
    int leaves = 0;
    int pending = 0;
    __syncwarp();
    append(shared.pending, pending, lane() == 0, tree_.root);
    while (pending > 0)
    {
      __syncwarp();
      const bool hasNode = lane() < pending;
      const BvhNode<float> node = tree_.nodes[shared.pending[max(pending - 1 - lane(), 0)]];
      pending = max(pending - threadsPerWarp, 0);
      __syncwarp();
#pragma unroll
      for (int side = 0; side < 2; ++side)
      {
        // A branch would make the second box wait for its own load.
        const bool meets = hasNode & isNear(node.boxes[side]);
        append(shared.pending, pending, meets & (node.children[side] >= 0), node.children[side]);
        append(shared.leaves, leaves, meets & (node.children[side] < 0), ~node.children[side]);
      }
      if (pending > mostPending || leaves > mostPending)
      {
        return false;
      }
    }
    __syncwarp();
    static_assert(2 * mostLeafSites == threadsPerWarp);
    count_ = 0;
#pragma unroll 2
    for (int pair = 0; pair < leaves; pair += 2)
    {
      const int entry = pair + lane() / mostLeafSites;
      const Node leaf = shared.leaves[min(entry, leaves - 1)];
      const auto site = static_cast<Local>(tree_.leafStarts[leaf] + lane() % mostLeafSites);
      const bool exists =
        (entry < leaves) & (site < static_cast<Local>(tree_.leafStarts[leaf + 1]));
      const Triple<float> point = Site<float>(tree_.sites[exists ? site : 0]).position();
      append(shared.sites, count_,
        exists & (probe_.movedTo(nearestIn(box, point)).squaredTo(point) <= reach), site);
    }
    __syncwarp();
    if (count_ > mostGathered)
    {
      return false;
    }
    forEachChunk(
      [&](int chunk)
      {
        const int place = chunk * threadsPerWarp + lane();
        points_[chunk] = Site<float>(tree_.sites[shared.sites[min(place, count_ - 1)]]).position();
        points_[chunk].x = place < count_ ? points_[chunk].x : NAN;
      });
    return true;
  }

  /// Unrolled, so that the chunks stay in registers.
  template <class Visit>
  __device__ void forEachChunk(const Visit& visit) const
  {
#pragma unroll
    for (int chunk = 0; chunk < chunks; chunk += 2)
    {
      if (chunk * threadsPerWarp < count_)
      {
        visit(chunk);
        visit(chunk + 1);
      }
    }
  }

  struct Selected
  {
    int count;
    float limit;
  };

  /// Seeks a limit within which lie enough sites, and no more than the sort takes. It lists their
  /// keys, whose lowest bits are their places among the gathered.
  __device__ Selected select(const Triple<float>& position, float limit, float reach) const
  {
    const Probe<float> probe = probe_.movedTo(position);
    float tooShort = 0;
    float tooLong = 0;
    for (int round = 0;; ++round)
    {
      int count = 0;
      __syncwarp();
      forEachChunk(
        [&](int chunk)
        {
          const float squared = probe.squaredTo(points_[chunk]);
          const unsigned lanes = __ballot_sync(wholeWarp, squared <= limit);
          if (const int place = count + lanesBefore(lanes); squared <= limit && place < mostSorted)
          {
            scratch().keys[place] =
              (bitsOf(squared) & ~(mostGathered - 1U)) + chunk * threadsPerWarp + lane();
          }
          count += __popc(lanes);
        });
      if (round == 12 || (count < wanted_ ? limit == reach : count <= mostSorted))
      {
        return { count, limit };
      }
      (count < wanted_ ? tooShort : tooLong) = limit;
      const float estimate =
        limit * static_cast<float>(wanted_ + mostSorted + 8) / static_cast<float>(2 * count + 8);
      limit = tooShort > 0 && tooLong > 0 ? (tooShort + tooLong) / 2 : std::min(estimate, reach);
    }
  }

  /// Puts the nearest of the selected into a lane's list.
  __device__ Listed sortFor(int own, const Selected& selected, float& typical) const
  {
    __syncwarp();
    const uint2 both = reinterpret_cast<const uint2*>(scratch().keys)[lane()];
    std::uint32_t even = 2 * lane() < selected.count ? both.x : ~0U;
    std::uint32_t odd = 2 * lane() + 1 < selected.count ? both.y : ~0U;
    sort(even, odd);
    const int kept = min(selected.count, wanted_ - 1 + spareCandidates);
#pragma unroll
    for (int half = 0; half < 2; ++half)
    {
      if (2 * lane() + half < kept)
      {
        candidateOf(own, 2 * lane() + half).site =
          scratch().sites[(half == 0 ? even : odd) % mostGathered];
      }
    }
    typical += (floatOf(keyAt(wanted_ - 1, even, odd)) - typical) / 4;
    const float dropped = floatOf(keyAt(kept, even, odd) & ~(mostGathered - 1U));
    return { kept, probe_.keyOf(kept < selected.count ? dropped : selected.limit) };
  }

  const TreeView<float>& tree_;
  Probe<float> probe_;

  /// With the site itself.
  int wanted_;
  int count_ = 0;
  Triple<float> points_[chunks];
};

} // namespace halvix::spatial
