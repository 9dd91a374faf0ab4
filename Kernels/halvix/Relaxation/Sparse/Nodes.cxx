// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Relaxation/Sparse/Nodes.h"

#include "halvix/Relaxation/Sparse/NodeKernels.h"

#include <cstring>

namespace halvix::relaxation
{
namespace
{

std::uint64_t packedMarks(const std::uint8_t* marks)
{
  std::uint64_t word = 0;
  for (int first = 0; first < samplesPerWord; first += 8)
  {
    // The product gathers the lowest bits of eight bytes in its highest byte.
    std::uint64_t eight = 0;
    std::memcpy(&eight, marks + first, 8);
    word |= eight * 0x0102040810204080 >> 56 << first;
  }
  return word;
}

/// The indices of `from` along an axis that lie within `depth` of the range of `to`.
std::vector<Index> indicesNear(
  const Lattice& lattice, const Extent& from, const Extent& to, int axis, Index depth)
{
  const Index size = lattice.whole.size[axis];
  const Index reach = lattice.linked[axis] ? depth : 0;
  const Index low = to.first[axis] - reach;
  const Index length = to.size[axis] + 2 * reach;
  std::vector<Index> indices;
  for (Index at = from.first[axis]; at < from.end(axis); ++at)
  {
    const Index offset = lattice.periodic[axis] ? ((at - low) % size + size) % size : at - low;
    indices.insert(indices.end(), offset >= 0 && offset < length ? 1 : 0, at);
  }
  return indices;
}

/// One subdomain's node that another has as a ghost.
struct Ghost
{
  Index sample;
  int from;
  int to;
};

} // namespace

Lattice latticeOf(const Job& job, const Tiling& tiling)
{
  Index samples = 0;
  for (const Extent& own : tiling.everywhere)
  {
    samples += own.samples();
  }
  if (samples != job.whole.samples())
  {
    throw BadInput(text("The ranks' pieces have ", samples, " of the ", job.whole.samples(),
      " samples of the box round them. Give pieces that fill a box, or make them blocks."));
  }
  const Place& size = job.whole.size;
  return { job.whole, job.periodic, { size[0] > 1, size[1] > 1, size[2] > 1 } };
}

Array markSamples(const Extent& box, const Extent& held, const MarkRun& mark, Progress& progress)
{
  const Index samples = box.samples();
  Array words{ nullptr, ScalarType::UInt64, divideUp(samples, samplesPerWord) };
  allocateArrays({ &words });
  const Index consecutive = consecutiveSamples(box, held);
  parallelFor(divideUp(samples, longestMarkedRun), 32,
    [&](Index firstRun, Index endRun)
    {
      progress.advance();
      std::array<std::uint8_t, longestMarkedRun> marks{};
      for (Index run = firstRun; run < endRun; ++run)
      {
        const Index begin = run * longestMarkedRun;
        const Index end = std::min(begin + longestMarkedRun, samples);
        for (Index at = begin, count = 0; at < end; at += count)
        {
          count = std::min(end - at, consecutive - at % consecutive);
          mark(held.numberOf(box.placeOf(at)), count, &marks[at - begin]);
        }
        std::fill(marks.begin() + (end - begin), marks.end(), 0);
        for (Index at = begin; at < end; at += samplesPerWord)
        {
          words.as<std::uint64_t>()[at / samplesPerWord] = packedMarks(&marks[at - begin]);
        }
      }
    });
  return words;
}

Nodes::Nodes(Subdomains ownSubdomains, const Lattice& ownLattice, std::vector<Extent> ownEverywhere,
  std::vector<Array> words, int depth)
  : subdomains(std::move(ownSubdomains))
  , lattice(ownLattice)
  , everywhere(std::move(ownEverywhere))
  , depth_(depth)
{
  for (Array& given : words)
  {
    Part& part = parts_.emplace_back(Part{ std::move(given) });
    const Array& own = part.words;
    part.before = tabulateOnHost<Local>(own.size + 1,
      [&](Index word) { return word < own.size ? countBits(own.as<std::uint64_t>()[word]) : 0; });
    exclusiveSumOnHost(part.before.as<Local>(), part.before.size);
    counts.push_back(part.before.as<Local>()[own.size]);
  }
  total = subdomains.ranks().sum(std::accumulate(counts.begin(), counts.end(), Index{}));
  halo_ = std::make_shared<HaloPlan>(subdomains, findGhosts());
  for (int local = 0; local < subdomains.size(); ++local)
  {
    sizes.push_back(counts[local] + static_cast<Index>(parts_[local].ghosts.size()));
    upload(local);
  }
}

std::vector<Routes> Nodes::findGhosts()
{
  const int peers = subdomains.total();
  const auto noRoutes = tabulated(peers, [](int peer) { return Route{ peer, {} }; });
  std::vector<Routes> routes(subdomains.size(), { noRoutes, noRoutes });
  std::vector<std::vector<Ghost>> ghosts(subdomains.ranks().size());
  for (int pair = 0; pair < subdomains.size() * peers; ++pair)
  {
    const int local = pair / peers;
    const int peer = pair % peers;
    const NodesView view = onHost(local);
    const auto near = tabulated(
      3, [&](int axis) { return indicesNear(lattice, view.own, everywhere[peer], axis, depth_); });
    const Extent choices{ { static_cast<Index>(near[0].size()), static_cast<Index>(near[1].size()),
      static_cast<Index>(near[2].size()) } };
    const bool isWanted = peer != subdomains.numberOf(local) && view.count > 0;
    for (Index choice = 0; isWanted && choice < choices.samples(); ++choice)
    {
      const Place chosen = choices.placeOf(choice);
      const Place place{ near[0][chosen[0]], near[1][chosen[1]], near[2][chosen[2]] };
      if (const Local node = view.nodeAt(place); node != noNode)
      {
        routes[local].sends[peer].elements.push_back(node);
        ghosts[subdomains.rankOf(peer)].push_back(
          { lattice.whole.numberOf(place), subdomains.numberOf(local), peer });
      }
    }
  }
  // A sender lists its nodes in the order of their samples too.
  std::vector<Ghost> arrived = joined(subdomains.ranks().allToAll(ghosts));
  std::stable_sort(arrived.begin(), arrived.end(),
    [](const Ghost& one, const Ghost& other) { return one.sample < other.sample; });
  for (const Ghost& ghost : arrived)
  {
    const int local = subdomains.localOf(ghost.to);
    std::vector<Index>& list = parts_[local].ghosts;
    routes[local].receives[ghost.from].elements.push_back(
      static_cast<Local>(counts[local] + static_cast<Index>(list.size())));
    list.push_back(ghost.sample);
  }
  return routes;
}

void Nodes::upload(int local)
{
  Part& part = parts_[local];
  Partition& partition = subdomains[local];
  part.wordsOnDevice = partition.tabulate(
    part.words.size, [words = part.words.as<std::uint64_t>()](Index word) { return words[word]; });
  part.beforeOnDevice = partition.tabulate(
    part.words.size, [before = part.before.as<Local>()](Index word) { return before[word]; });
  part.ghostsOnDevice = partition.copyOf(part.ghosts);
  part.samples = partition.allocate<Local>(counts[local]);
  launch(partition, part.words.size, ListSamples{ on(local), partition.address(part.samples) });
}

NodesView Nodes::onHost(int local) const
{
  const Part& part = parts_[local];
  return { lattice, boxOf(local), part.words.as<std::uint64_t>(), part.before.as<Local>(), nullptr,
    static_cast<Local>(counts[local]), part.ghosts.data(), static_cast<Local>(part.ghosts.size()) };
}

NodesView Nodes::on(int local) const
{
  const Part& part = parts_[local];
  const Partition& partition = subdomains[local];
  NodesView view = onHost(local);
  view.words = partition.address(part.wordsOnDevice);
  view.before = partition.address(part.beforeOnDevice);
  view.samples = partition.address(part.samples);
  view.ghosts = partition.address(part.ghostsOnDevice);
  return view;
}

bool Nodes::hasWords(const std::vector<Array>& words) const
{
  return std::equal(words.begin(), words.end(), parts_.begin(), parts_.end(),
    [](const Array& one, const Part& part)
    {
      const auto* const first = one.as<std::uint64_t>();
      return std::equal(first, first + one.size, part.words.as<std::uint64_t>());
    });
}

Nodes Nodes::selected(const PerSubdomain<std::uint8_t>& flags) const
{
  const auto wordsOf = [&](int local)
  {
    const std::vector<std::uint8_t> isKept = subdomains[local].read(flags[local]);
    const NodesView view = onHost(local);
    return tabulateOnHost<std::uint64_t>(parts_[local].words.size,
      [&](Index word)
      {
        std::uint64_t bits = 0;
        view.forEachInWord(word,
          [&](Local node, Index sample)
          { bits |= std::uint64_t{ isKept[node] } << sample % samplesPerWord; });
        return bits;
      });
  };
  return { subdomains, lattice, everywhere, tabulated(subdomains.size(), wordsOf), depth_ };
}

Components Nodes::regions(const Lattice& links, bool bridges) const
{
  const auto unite = [&](int local, const UnionFind& sets)
  {
    NodesView view = on(local);
    view.lattice = links;
    launch(subdomains[local], sizes[local], UniteNodes{ sets, view, true, bridges });
    launch(subdomains[local], counts[local], UniteNodes{ sets, view, false, bridges });
  };
  return { *halo_, sizes, unite };
}

LevelMatrix Nodes::emptyMatrix() const
{
  LevelMatrix matrix(halo_);
  matrix.sizes = sizes;
  return matrix;
}

std::vector<double> fetchValues(const Nodes& nodes, const std::vector<Index>& samples,
  const std::function<double(int local, const Place& place)>& valueAt)
{
  const Subdomains& subdomains = nodes.subdomains;
  const auto ownerOf = [&](Index sample)
  {
    const Place place = nodes.lattice.whole.placeOf(sample);
    return static_cast<int>(std::find_if(nodes.everywhere.begin(), nodes.everywhere.end(),
                              [&](const Extent& box) { return box.contains(place); }) -
      nodes.everywhere.begin());
  };
  const auto answer = [&](const std::vector<Index>& asked)
  {
    std::vector<double> values(asked.size());
    forEachOnHost(static_cast<Index>(asked.size()),
      [&](Index at)
      {
        const int owner = ownerOf(asked[at]);
        values[at] = subdomains.holds(owner)
          ? valueAt(subdomains.localOf(owner), nodes.lattice.whole.placeOf(asked[at]))
          : 0;
      });
    return values;
  };
  std::vector<double> values = answer(samples);
  const Collectives ranks = subdomains.ranks();
  std::vector<std::vector<Index>> questions(ranks.size());
  std::vector<std::vector<std::size_t>> askers(ranks.size());
  for (std::size_t at = 0; at < samples.size() && !ranks.alone(); ++at)
  {
    if (const int owner = ownerOf(samples[at]); !subdomains.holds(owner))
    {
      questions[subdomains.rankOf(owner)].push_back(samples[at]);
      askers[subdomains.rankOf(owner)].push_back(at);
    }
  }
  questions = ranks.allToAll(questions);
  const std::vector<double> answers = joined(ranks.allToAll(mapped(questions, answer)));
  auto next = answers.begin();
  for (const std::size_t at : joined(std::move(askers)))
  {
    values[at] = *next++;
  }
  return values;
}

} // namespace halvix::relaxation
