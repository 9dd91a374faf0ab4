// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Graph/Components.h"
#include "halvix/Primitives/HostLists.h"
#include "halvix/Relaxation/Multigrid/LevelMatrix.h"
#include "halvix/Relaxation/Sparse/NodesView.h"
#include "halvix/Relaxation/Tiling.h"

namespace halvix::relaxation
{

/// The job's lattice. Throws BadInput unless the ranks' pieces fill it.
Lattice latticeOf(const Job& job, const Tiling& tiling);

/// Sets `marks[0]` to `marks[count - 1]` to 1 or 0, for the samples from `first` on. It is called
/// on several threads, for at most `longestMarkedRun` samples.
using MarkRun = std::function<void(Index first, Index count, std::uint8_t* marks)>;
constexpr Index longestMarkedRun = 4 * KiB;

/// A bit for each sample of `box`, in words. `mark` gets their numbers in `held`.
Array markSamples(const Extent& box, const Extent& held, const MarkRun& mark, Progress& progress);

/// A set of a lattice's samples, spread over subdomains. All ranks make the same calls.
class Nodes
{
public:
  /// `everywhere` has the own box of each subdomain of all ranks, which may be empty. `words` has
  /// the marks of this rank's boxes. Ghosts reach `depth` samples beyond a box.
  Nodes(Subdomains ownSubdomains, const Lattice& ownLattice, std::vector<Extent> ownEverywhere,
    std::vector<Array> words, int depth);

  [[nodiscard]] NodesView onHost(int local) const;
  [[nodiscard]] NodesView on(int local) const;

  [[nodiscard]] const Extent& boxOf(int local) const
  {
    return everywhere[subdomains.numberOf(local)];
  }

  /// Calls `visit(node, sample)` in parallel on the host. See NodesView::forEachInWord.
  template <class Visit>
  void forEach(int local, const Visit& visit) const
  {
    const NodesView view = onHost(local);
    parallelFor(parts_[local].words.size, KiB,
      [&](Index begin, Index end)
      {
        for (Index word = begin; word < end; ++word)
        {
          view.forEachInWord(word, visit);
        }
      });
  }

  /// Whether another has the very same own nodes on this rank.
  [[nodiscard]] bool hasWords(const std::vector<Array>& words) const;

  /// Those whose flag is set.
  [[nodiscard]] Nodes selected(const PerSubdomain<std::uint8_t>& flags) const;

  /// The connected regions. `links` is the lattice, or the same with fewer periodic axes. With
  /// `bridges`, which needs ghosts two deep, one sample between two nodes does not part them.
  [[nodiscard]] Components regions(const Lattice& links, bool bridges = false) const;

  /// A matrix with the sizes and the halo of these nodes, and no rows yet.
  [[nodiscard]] LevelMatrix emptyMatrix() const;

  Subdomains subdomains;
  Lattice lattice;
  std::vector<Extent> everywhere;

  /// For each of this rank's subdomains: its own nodes, and those with its ghosts.
  std::vector<Index> counts;
  std::vector<Index> sizes;

  /// The nodes of all ranks.
  Index total = 0;

private:
  struct Part
  {
    Array words;
    Array before{};
    std::vector<Index> ghosts{};
    Buffer<std::uint64_t> wordsOnDevice{};
    Buffer<Local> beforeOnDevice{};
    Buffer<Local> samples{};
    Buffer<Index> ghostsOnDevice{};
  };

  std::vector<Routes> findGhosts();
  void upload(int local);

  int depth_;
  std::vector<Part> parts_;
  std::shared_ptr<HaloPlan> halo_;
};

/// The values at samples of the whole extent, which `valueAt(local, place)` gives on the rank that
/// owns each. It is called on several threads. All ranks call this.
std::vector<double> fetchValues(const Nodes& nodes, const std::vector<Index>& samples,
  const std::function<double(int local, const Place& place)>& valueAt);

} // namespace halvix::relaxation
