// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/Decimation/Collapser.h"

#include "halvix/Comm/AllReduce.h"
#include "halvix/Primitives/Selection.h"
#include "halvix/Surfaces/Decimation/Rounds.h"

namespace halvix::surfaces
{
namespace
{

template <class Real>
class Collapser
{
public:
  Collapser(Team& team, const DecimationInput& input, const Buffer<Slot>& labels,
    const DecimationParameters& parameters)
    : ranks_(team.ranks())
    , input_(input.mesh)
    , partition_(*input_.partition)
    , labels_(labels)
    , seams_(ranks_, input.firstNumbers, input.seams)
    , scale_(scaleOf(team))
    , maximumError_(static_cast<Real>(std::min(parameters.maximumError * scale_, 1e18)))
    , quadrics_(partition_.allocate<Quadric<Real>>(input_.pointCount))
    , facings_(partition_.allocate<Triple<Real>>(input_.pointCount))
    , roles_(startRoles())
    , heirs_(partition_.allocate<Local>(input_.pointCount))
    , bids_(partition_.allocate<std::uint64_t>(input_.pointCount))
  {
    partition_.setBytes(heirs_, 0xFF);
    rest_.positions = partition_.allocate<std::byte>(input_.positions.size());
    launch(partition_, input_.pointCount,
      ScalePoints{ input_.positionView(), input_.triplesIn(rest_.positions), scale_ });
    keepTriangles(input_.faceView(), input_.faceCount, input_.faceCells);
    const bool seamsKeepShape =
      parameters.keepLabels && (ranks_.any(labels.size() > 0) || input.hasPatches);
    launch(
      partition_, input_.pointCount, StartPoints<Real>{ triangles(), geometry(), seamsKeepShape });
    if (parameters.maximumError > 0)
    {
      startSamples();
    }
  }

  Remainder run(double targetReduction)
  {
    rest_.trianglesBefore = rest_.trianglesAfter;
    rest_.target = std::llround((1 - targetReduction) * static_cast<double>(rest_.trianglesBefore));
    bool withSeams = false;
    for (int round = 0; rest_.trianglesAfter > rest_.target; ++round)
    {
      const Index before = rest_.trianglesAfter;
      // Every rank looks at all seams, so they wait until they take up a share of the triangles.
      withSeams = withSeams || 100 * seams_.total() > before;
      collapseSome(round, divideUp(before - rest_.target, 2), withSeams);
      keepTriangles(
        { partition_.address(rest_.points), nullptr, nullptr }, rest_.cells.size(), rest_.cells);
      if (rest_.trianglesAfter == before && (std::exchange(withSeams, true) || seams_.total() == 0))
      {
        break;
      }
      partition_.run().progress->advance(0.7 * static_cast<double>(before - rest_.trianglesAfter) /
        static_cast<double>(rest_.trianglesBefore - rest_.target + 1));
    }
    finish();
    return std::move(rest_);
  }

private:
  [[nodiscard]] double scaleOf(Team& team) const
  {
    AllReduce<FindLongestEdge::Value> longest(Subdomains::alone(team, 1));
    longest.reduce(
      0, input_.faceCount, FindLongestEdge{ input_.faceView(), input_.positionView() });
    const double length = ranks_.allReduce(longest.read()).length;
    return std::isnormal(length) ? std::ldexp(1, -std::ilogb(length)) : 1;
  }

  Buffer<Role> startRoles()
  {
    std::vector<Role> roles(seams_.points().empty() ? 0 : input_.pointCount, Free);
    for (const SeamPoint& seam : seams_.points())
    {
      roles[seam.point] = OnSeam;
    }
    return roles.empty() ? partition_.allocateZeros<Role>(input_.pointCount)
                         : partition_.copyOf(roles);
  }

  [[nodiscard]] Triangles triangles() const
  {
    return { partition_.address(rest_.points), rest_.corners.viewOn(partition_),
      partition_.address(rest_.cells), partition_.address(labels_), partition_.address(roles_) };
  }

  [[nodiscard]] Geometry<Real> geometry() const
  {
    return { reinterpret_cast<Triple<Real>*>(partition_.address(rest_.positions)),
      partition_.address(quadrics_), partition_.address(facings_) };
  }

  [[nodiscard]] Tolerance<Real> tolerance() const
  {
    return { triangles(), geometry().positions, maximumError_, partition_.address(samples_),
      samplesByFace_.viewOn(partition_) };
  }

  [[nodiscard]] Buffer<Slot> pointsLeft() const
  {
    return Selection(partition_, input_.pointCount, HasCorners{ rest_.corners.viewOn(partition_) })
      .list();
  }

  void startSamples()
  {
    const Buffer<Slot> points = pointsLeft();
    samples_ = partition_.allocate<Triple<Real>>(points.size());
    owners_ = partition_.allocate<Local>(points.size());
    launch(partition_, points.size(),
      StartSamples{ input_.triplesIn(rest_.positions), rest_.corners.viewOn(partition_),
        partition_.address(points), { partition_.address(samples_), std::is_same_v<Real, double> },
        partition_.address(owners_) });
  }

  /// Goes on with those of the faces that have three distinct points.
  void keepTriangles(const mesh::FaceView& faces, Index count, const Buffer<Local>& cells)
  {
    rest_.corners = {};
    const Buffer<Slot> kept = Selection(partition_, count, IsTriangle{ faces }).list();
    Buffer<Local> keptPoints = partition_.allocate<Local>(3 * kept.size());
    Buffer<Local> keptCells = partition_.allocate<Local>(kept.size());
    const Buffer<Local> numbers = partition_.allocate<Local>(owners_ ? count : 0);
    launch(partition_, kept.size(),
      TakeTriangles{ faces, partition_.address(cells), partition_.address(kept),
        partition_.address(keptPoints), partition_.address(keptCells),
        partition_.address(numbers) });
    const Buffer<Local> oldPoints = std::exchange(rest_.points, std::move(keptPoints));
    rest_.cells = std::move(keptCells);
    rest_.corners = mesh::cornersByPoint(partition_, rest_.points, input_.pointCount);
    launch(partition_, input_.pointCount, SortCorners{ rest_.corners.viewOn(partition_) });
    launch(partition_, owners_.size(),
      HandOnSamples<Real>{ tolerance(), partition_.address(oldPoints), partition_.address(numbers),
        partition_.address(bids_), Auction::sold, partition_.address(owners_) });
    rest_.trianglesAfter = ranks_.sum(rest_.cells.size());
  }

  /// The cost up to which collapses may be carried out in this round, if `wanted` more are needed.
  /// It is the same on all ranks, so that each gives up what the surface misses least.
  float highestCostOf(
    const Buffer<Proposal>& proposals, const std::vector<Seams::Candidate>& onSeams, Index wanted)
  {
    constexpr Index sampleSize = 2048;
    const Index count = proposals.size();
    const Index step = std::max<Index>(1, ranks_.sum(count) / sampleSize);
    const Buffer<float> sample = partition_.allocate<float>(divideUp(count, step));
    launch(partition_, sample.size(),
      SampleCosts{ partition_.address(proposals), count, step == 1, partition_.address(sample) });
    std::vector<float> costs = ranks_.concatenate(partition_.read(sample));
    costs.erase(std::remove(costs.begin(), costs.end(), HUGE_VALF), costs.end());
    // A point of a seam has up to two candidates.
    for (std::size_t index = 0; index < onSeams.size(); index += 2 * step)
    {
      costs.push_back(onSeams[index].cost);
    }
    if (costs.empty())
    {
      return HUGE_VALF;
    }
    // More than a third would give fewer rounds, but stray further from the order of the costs.
    const Index rank =
      std::min(static_cast<Index>(costs.size()) / 3, (3 * wanted - 1) / (2 * step));
    std::nth_element(costs.begin(), costs.begin() + rank, costs.end());
    std::nth_element(costs.begin(), costs.begin() + rank / 4, costs.begin() + rank);
    // Collapses that cost nothing may well make more such, so far dearer ones wait for those.
    return std::min(costs[rank], 64 * costs[rank / 4]);
  }

  std::vector<Seams::Candidate> proposeOnSeams(const Propose<Real>& rules)
  {
    const Buffer<SeamPoint> points = partition_.copyOf(seams_.points());
    const Buffer<SeamProposal> proposals = partition_.allocate<SeamProposal>(points.size());
    launch(partition_, points.size(),
      ProposeOnSeams<Real>{ rules, partition_.address(points), partition_.address(proposals) });
    return seams_.agreeOn(partition_.read(proposals));
  }

  /// This rank's collapses, of at most `wanted` on all ranks.
  Buffer<Ends> winnersOf(Auction auction, Index count, Index wanted)
  {
    const auto states = partition_.allocate<Auction::State>(count);
    auction.states = partition_.address(states);
    for (constexpr int passes = 3; auction.pass < passes; ++auction.pass)
    {
      launch(partition_, count, Bid{ auction });
      launch(partition_, count, Award{ auction });
    }
    const Buffer<Slot> won = Selection(partition_, count, HasWon{ auction.states }).list();
    const std::vector<Index> counts = ranks_.allGather(won.size());
    const Index earlier = std::reduce(counts.begin(), counts.begin() + ranks_.rank());
    Buffer<Ends> winners =
      partition_.allocate<Ends>(std::clamp<Index>(wanted - earlier, 0, won.size()));
    launch(partition_, winners.size(),
      ListWinners{ auction, partition_.address(won), partition_.address(winners) });
    return winners;
  }

  /// Carries out at most `wanted` collapses on all ranks.
  void collapseSome(int round, Index wanted, bool withSeams)
  {
    if (owners_)
    {
      samplesByFace_ = mesh::cornersByPoint(partition_, owners_, rest_.cells.size());
    }
    const Buffer<Slot> left = pointsLeft();
    const Buffer<Proposal> proposals = partition_.allocate<Proposal>(left.size());
    const Propose<Real> propose{ triangles(), geometry(), tolerance(), partition_.address(left),
      partition_.address(proposals) };
    launch(partition_, left.size(), propose);
    const auto candidates = withSeams ? proposeOnSeams(propose) : std::vector<Seams::Candidate>();
    const float highestCost = highestCostOf(proposals, candidates, wanted);

    const Buffer<Ends> onSeams = partition_.copyOf(seams_.choose(candidates, highestCost, wanted));
    partition_.setBytes(bids_, 0);
    launch(partition_, onSeams.size(),
      Reserve{ partition_.address(onSeams), partition_.address(bids_) });
    const Buffer<Ends> winners =
      winnersOf({ triangles(), propose.left, propose.proposals, highestCost, round, 0, nullptr,
                  partition_.address(bids_) },
        left.size(), wanted);
    for (const Buffer<Ends>* const collapses : { &onSeams, &winners })
    {
      launch(partition_, collapses->size(),
        Collapse<Real>{
          triangles(), geometry(), partition_.address(*collapses), partition_.address(heirs_) });
    }
  }

  void finish()
  {
    const Index count = input_.pointCount;
    const mesh::Triples positions = input_.triplesIn(rest_.positions);
    launch(partition_, count, ScalePoints{ positions, positions, 1 / scale_ });
    const Buffer<std::uint64_t> offers = std::move(bids_);
    partition_.setBytes(offers, 0);
    launch(partition_, count,
      OfferSources{ input_.positionView(), positions, scale_, partition_.address(heirs_),
        partition_.address(offers) });
    rest_.sources = partition_.allocate<Local>(count);
    launch(partition_, count,
      ChooseSources{ rest_.corners.viewOn(partition_), partition_.address(offers),
        partition_.address(rest_.sources) });
  }

  Collectives ranks_;
  const mesh::LocalMesh& input_;
  Partition& partition_;
  const Buffer<Slot>& labels_;
  Seams seams_;
  double scale_;
  Real maximumError_;
  Buffer<Quadric<Real>> quadrics_;
  Buffer<Triple<Real>> facings_;
  Buffer<Triple<Real>> samples_;
  Buffer<Local> owners_;
  mesh::Lists samplesByFace_;
  Buffer<Role> roles_;
  Buffer<Local> heirs_;
  Buffer<std::uint64_t> bids_;
  Remainder rest_;
};

} // namespace

Remainder collapseEdges(Team& team, const DecimationInput& input, const Buffer<Slot>& labels,
  const DecimationParameters& parameters)
{
  return withReal(input.mesh.real,
    [&](auto zero)
    {
      return Collapser<decltype(zero)>(team, input, labels, parameters)
        .run(parameters.targetReduction);
    });
}

} // namespace halvix::surfaces
