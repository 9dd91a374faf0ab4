// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Mesh/SplitMesh.h"

#include "halvix/Core/Errors.h"
#include "halvix/Device/Parallel.h"
#include "halvix/Mesh/TopologyKernels.h"
#include "halvix/Primitives/Gather.h"
#include "halvix/Primitives/Launch.h"

#include <map>

namespace halvix::mesh
{
namespace
{

/// Double if the points of any piece, on any rank, need that.
ScalarType realTypeOf(const std::vector<PolyMesh>& pieces, const Collectives& ranks)
{
  const auto needsDouble = [](const PolyMesh& piece)
  { return piece.points.size > 0 && floatingTypeFor(piece.points.type) == ScalarType::Float64; };
  return ranks.any(std::any_of(pieces.begin(), pieces.end(), needsDouble)) ? ScalarType::Float64
                                                                           : ScalarType::Float32;
}

LocalMesh load(
  Team& team, Partition& partition, const std::vector<PolyMesh>& pieces, bool triangulates)
{
  team.beginPhase("upload");
  return LocalMesh::load(partition, pieces, realTypeOf(pieces, team.ranks()), triangulates, 0.2);
}

/// The faces that a rank's subdomains are cut from, with the points numbered among all ranks: its
/// own, and those of other ranks that use its points.
class NumberedFaces
{
public:
  NumberedFaces(const WeldedPieces& whole, const Collectives& ranks)
    : progress_(*whole.mesh.partition->run().progress)
    , points_(onHost(*whole.mesh.partition, whole.mesh.facePoints))
    , offsets_(onHost(*whole.mesh.partition, whole.mesh.offsets))
    , ownFaces_(whole.mesh.faceCount)
    , numbers_(
        std::static_pointer_cast<Index>(acquireHostMemory(whole.mesh.pointCount * bytesOf<Index>)))
  {
    const Index first = whole.firstNumbers[ranks.rank()];
    parallelFor(whole.mesh.pointCount, lightGrain,
      [&](Index begin, Index end)
      { std::iota(numbers_.get() + begin, numbers_.get() + end, first + begin); });
    for (const Weld& weld : whole.welds)
    {
      numbers_.get()[weld.point] = weld.representative;
    }
    if (!ranks.alone())
    {
      shareWithOwners(whole.firstNumbers, ranks);
    }
  }

  /// The number of the representative of one of this rank's points.
  [[nodiscard]] Index numberOf(Index point) const { return numbers_.get()[point]; }

  /// Calls `visit(face, result)` in parallel, with a Result for each chunk of faces.
  template <class Result, class Visit>
  [[nodiscard]] std::vector<Result> collect(const Visit& visit) const
  {
    const FaceView faces{ points_.get(), offsets_.get(), nullptr };
    std::vector<Result> results = mapRanges(ownFaces_, lightGrain,
      [&](Index begin, Index end)
      {
        progress_.advance();
        Result result;
        std::vector<Index> numbers;
        for (Index face = begin; face < end; ++face)
        {
          numbers.resize(faces.begin(face + 1) - faces.begin(face));
          std::transform(faces.points + faces.begin(face), faces.points + faces.begin(face + 1),
            numbers.begin(), [&](Local point) { return numberOf(point); });
          visit(Span<const Index>{ numbers.data(), numbers.data() + numbers.size() }, result);
        }
        return result;
      });
    results.emplace_back();
    for (const Index* at = received_.data(); at < received_.data() + received_.size();
         at += 1 + *at)
    {
      visit(Span<const Index>{ at + 1, at + 1 + *at }, results.back());
    }
    return results;
  }

private:
  void shareWithOwners(const std::vector<Index>& firstNumbers, const Collectives& ranks)
  {
    using ByRank = std::map<int, std::vector<Index>>;
    const Index first = firstNumbers[ranks.rank()];
    const std::vector<ByRank> chunks = collect<ByRank>(
      [&](Span<const Index> face, ByRank& lists)
      {
        std::vector<int> told;
        for (const Index number : face)
        {
          // A representative never lies on a later rank.
          const int owner = number < first ? rangeOf(firstNumbers, number) : ranks.rank();
          if (owner != ranks.rank() && std::count(told.begin(), told.end(), owner) == 0)
          {
            told.push_back(owner);
            lists[owner].push_back(face.size());
            lists[owner].insert(lists[owner].end(), face.begin(), face.end());
          }
        }
      });
    std::vector<std::vector<Index>> lists(ranks.size());
    for (const ByRank& chunk : chunks)
    {
      for (const auto& [rank, list] : chunk)
      {
        lists[rank].insert(lists[rank].end(), list.begin(), list.end());
      }
    }
    received_ = joined(ranks.allToAll(lists));
  }

  Progress& progress_;
  std::shared_ptr<Local> points_;
  std::shared_ptr<Local> offsets_;
  Index ownFaces_;
  std::shared_ptr<Index> numbers_;

  /// Each face is its size and then its points.
  std::vector<Index> received_;
};

/// How one subdomain numbers its points.
struct Numbering
{
  /// The numbers of its own points among all ranks.
  Index begin;
  Index end;

  /// In ascending order. Those before `begin` come before the own points.
  std::vector<Index> ghosts{};
  Index ghostsBefore = 0;

  [[nodiscard]] bool owns(Index number) const { return number >= begin && number < end; }

  [[nodiscard]] bool needs(Span<const Index> face) const
  {
    return std::any_of(face.begin(), face.end(), [&](Index number) { return owns(number); });
  }

  [[nodiscard]] Local slotOf(Index number) const
  {
    if (owns(number))
    {
      return static_cast<Local>(ghostsBefore + number - begin);
    }
    const Index ghost = std::lower_bound(ghosts.begin(), ghosts.end(), number) - ghosts.begin();
    return static_cast<Local>(number < begin ? ghost : ghost + end - begin);
  }

  void findGhosts(const NumberedFaces& faces, const std::vector<Weld>& welds, Index firstOfRank)
  {
    ghosts = joined(faces.collect<std::vector<Index>>(
      [&](Span<const Index> face, std::vector<Index>& found)
      {
        if (needs(face))
        {
          std::copy_if(face.begin(), face.end(), std::back_inserter(found),
            [&](Index number) { return !owns(number); });
        }
      }));
    for (const Weld& weld : welds)
    {
      if (owns(firstOfRank + weld.point) && !owns(weld.representative))
      {
        ghosts.push_back(weld.representative);
      }
    }
    std::sort(ghosts.begin(), ghosts.end());
    ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
    ghostsBefore = std::lower_bound(ghosts.begin(), ghosts.end(), begin) - ghosts.begin();
    if (static_cast<Index>(ghosts.size()) + end - begin >= mostPoints)
    {
      throw BadInput("With its ghosts, a rank's piece has too many points. Use more ranks.");
    }
  }
};

/// Each subdomain asks the owners of its ghosts for them.
std::vector<Routes> routesOf(const Subdomains& subdomains, const std::vector<Numbering>& numberings)
{
  struct Request
  {
    Index number;
    int owner;
    int asker;
  };
  const Collectives ranks = subdomains.ranks();
  const std::vector<Index> starts = ranks.concatenate(mapped(numberings, &Numbering::begin));
  const auto add = [](std::vector<Route>& routes, int peer, Local slot)
  {
    if (routes.empty() || routes.back().peer != peer)
    {
      routes.push_back({ peer, {} });
    }
    routes.back().elements.push_back(slot);
  };
  std::vector<Routes> routes(subdomains.size());
  std::vector<std::vector<Request>> requests(ranks.size());
  for (int local = 0; local < subdomains.size(); ++local)
  {
    for (const Index number : numberings[local].ghosts)
    {
      const int owner = rangeOf(starts, number);
      add(routes[local].receives, owner, numberings[local].slotOf(number));
      requests[subdomains.rankOf(owner)].push_back({ number, owner, subdomains.numberOf(local) });
    }
  }
  for (const Request& request : joined(ranks.allToAll(requests)))
  {
    const int local = subdomains.localOf(request.owner);
    add(routes[local].sends, request.asker, numberings[local].slotOf(request.number));
  }
  return routes;
}

} // namespace

WeldedPieces::WeldedPieces(Team& team, Partition& partition, const std::vector<PolyMesh>& pieces,
  const MeshParameters& parameters, bool triangulates)
  : firstNumbers(team.ranks().allGather(firstPointsOf(pieces).back()))
  , mesh(load(team, partition, pieces, triangulates))
{
  firstNumbers.push_back(0);
  std::exclusive_scan(firstNumbers.begin(), firstNumbers.end(), firstNumbers.begin(), Index{});
  team.beginPhase("connect");
  mesh.connect();
  welds = findWelds(mesh, pieces, team.ranks(), firstNumbers, parameters.stitchBorders);
  if (const Index cells = team.ranks().sum(mesh.notFinite); cells > 0)
  {
    warnings.push_back(text(cells, cells == 1 ? " cell has" : " cells have",
      " a point that is NaN or infinite. Such cells count as holes in the surface."));
  }
}

Buffer<Local> WeldedPieces::replacePoints(const std::function<Local(const Weld&)>& replacementOf)
{
  const auto changes = [&](const Weld& weld) { return replacementOf(weld) != weld.point; };
  if (std::none_of(welds.begin(), welds.end(), changes))
  {
    return {};
  }
  std::vector<Local> table(mesh.pointCount);
  std::iota(table.begin(), table.end(), 0);
  for (const Weld& weld : welds)
  {
    table[weld.point] = replacementOf(weld);
  }
  Partition& partition = *mesh.partition;
  Buffer<Local> replacements = partition.copyOf(table);
  launch(partition, mesh.facePoints.size(),
    Gather<Local, Local>{ partition.address(replacements), partition.address(mesh.facePoints),
      partition.address(mesh.facePoints) });
  return replacements;
}

SplitMesh::SplitMesh(
  Team& team, const std::vector<PolyMesh>& pieces, const MeshParameters& parameters)
  : subdomains_(Subdomains::acrossRanks(team, team.size()))
  , hostDevice_(makeHostDevice(0))
  , host_(hostDevice_->makePartition(0, team[0].run()))
  , stitchesBorders_(parameters.stitchBorders)
{
  // No one of several partitions may have to hold the whole, so the host then finds the welds.
  WeldedPieces whole(team, team.size() == 1 ? team[0] : *host_, pieces, parameters);
  warnings = whole.warnings;
  firstNumber_ = whole.firstNumbers[team.ranks().rank()];
  const auto leavesRank = [&](const Weld& weld)
  {
    return weld.representative < firstNumber_ ||
      weld.representative >= firstNumber_ + whole.mesh.pointCount;
  };
  hasGhosts_ = team.ranks().any(
    team.size() > 1 || std::any_of(whole.welds.begin(), whole.welds.end(), leavesRank));
  if (hasGhosts_)
  {
    team.beginPhase("split");
    split(whole, pieces);
    return;
  }
  Buffer<Local> representatives = whole.replacePoints(
    [&](const Weld& weld) { return static_cast<Local>(weld.representative - firstNumber_); });
  if (representatives)
  {
    whole.mesh.connect();
  }
  isVerbatim_ = pieces.size() == 1 && whole.mesh.isPlain && !representatives &&
    whole.mesh.real == floatingTypeFor(pieces[0].points.type);
  const OwnRange own{ 0, static_cast<Local>(whole.mesh.pointCount) };
  submeshes_.push_back({ std::move(whole.mesh), own, 0, std::move(representatives) });
  halo_.emplace(subdomains_, std::vector<Routes>(1));
}

void SplitMesh::split(WeldedPieces& whole, const std::vector<PolyMesh>& pieces)
{
  const NumberedFaces faces(whole, subdomains_.ranks());
  const Index count = whole.mesh.pointCount;
  const ScalarType real = whole.mesh.real;
  whole.mesh = LocalMesh(*host_, 0, real);

  std::vector<Numbering> numberings;
  for (int local = 0; local < size(); ++local)
  {
    const Index first = count * local / size();
    const Index ownCount = count * (local + 1) / size() - first;
    Numbering& numbering =
      numberings.emplace_back(Numbering{ firstNumber_ + first, firstNumber_ + first + ownCount });
    numbering.findGhosts(faces, whole.welds, firstNumber_);
    const OwnRange own{ static_cast<Local>(numbering.ghostsBefore), static_cast<Local>(ownCount) };
    Submesh& submesh = submeshes_.emplace_back(Submesh{
      LocalMesh(subdomains_[local], ownCount + static_cast<Index>(numbering.ghosts.size()), real),
      own, first });
    submesh.uploadPositions(pieces, first, ownCount, own.first, 0);
    submesh.uploadFaces(faces.collect<FaceList>(
      [&](Span<const Index> face, FaceList& list)
      {
        if (numbering.needs(face))
        {
          std::transform(face.begin(), face.end(), std::back_inserter(list.points),
            [&](Index number) { return numbering.slotOf(number); });
          list.sizes.push_back(face.size());
        }
      }));
    submesh.connect();
    submesh.representatives =
      subdomains_[local].copyOf(tabulated(whole.welds.empty() ? 0 : ownCount,
        [&](Index point) { return numbering.slotOf(faces.numberOf(first + point)); }));
  }
  halo_.emplace(subdomains_, routesOf(subdomains_, numberings));
  PerSubdomain<std::byte> positions =
    mapped(submeshes_, [](Submesh& submesh) { return std::move(submesh.positions); });
  exchange(positions, 3 * sizeOf(real));
  for (int local = 0; local < size(); ++local)
  {
    submeshes_[local].positions = std::move(positions[local]);
  }
}

} // namespace halvix::mesh
