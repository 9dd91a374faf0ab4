// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Surfaces/Decimation/Collapser.h"

#include "halvix/Comm/AllReduce.h"
#include "halvix/Mesh/TopologyKernels.h"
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
  Collapser(
    Team& team, const mesh::WeldedPieces& welded, const Buffer<Slot>& labels, double maximumError)
    : input_(welded.mesh)
    , partition_(*input_.partition)
    , labels_(labels)
    , scale_(scaleOf(team))
    , maximumError_(static_cast<Real>(std::min(maximumError * scale_, 1e18)))
    , quadrics_(partition_.allocate<Quadric<Real>>(input_.pointCount))
    , roles_(startRoles(welded.welds))
    , heirs_(partition_.allocate<Local>(input_.pointCount))
    , bids_(partition_.allocate<std::uint64_t>(input_.pointCount))
  {
    partition_.setBytes(heirs_, 0xFF);
    rest_.positions = partition_.allocate<std::byte>(input_.positions.size());
    launch(partition_, input_.pointCount,
      ScalePoints{ input_.positionView(), input_.triplesIn(rest_.positions), scale_ });
    keepTriangles(input_.faceView(), input_.faceCount, input_.faceCells);
    launch(partition_, input_.pointCount, StartPoints<Real>{ triangles(), geometry() });
    if (maximumError > 0)
    {
      startSamples();
    }
  }

  Remainder run(double targetReduction)
  {
    rest_.trianglesBefore = rest_.cells.size();
    rest_.target = std::llround((1 - targetReduction) * static_cast<double>(rest_.trianglesBefore));
    for (int round = 0; rest_.cells.size() > rest_.target; ++round)
    {
      const Index before = rest_.cells.size();
      if (!collapseSome(round, divideUp(before - rest_.target, 2)))
      {
        break;
      }
      keepTriangles({ partition_.address(rest_.points), nullptr, nullptr }, before, rest_.cells);
      partition_.run().progress->advance(0.7 * static_cast<double>(before - rest_.cells.size()) /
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
    const double length = longest.read().length;
    return std::isnormal(length) ? std::ldexp(1, -std::ilogb(length)) : 1;
  }

  Buffer<Role> startRoles(const std::vector<mesh::Weld>& welds)
  {
    std::vector<Role> roles;
    for (const mesh::Weld& weld : welds)
    {
      if (weld.isOnSeam)
      {
        roles.resize(input_.pointCount, Free);
        roles[weld.firstInPiece] = OnSeam;
      }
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
      partition_.address(quadrics_) };
  }

  [[nodiscard]] Tolerance<Real> tolerance() const
  {
    return { triangles(), geometry().positions, maximumError_, partition_.address(samples_),
      partition_.address(owners_), samplesByFace_.viewOn(partition_) };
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
    launch(partition_, owners_.size(),
      mesh::Renumber{ partition_.address(owners_), partition_.address(numbers) });
    rest_.points = std::move(keptPoints);
    rest_.cells = std::move(keptCells);
    rest_.corners = mesh::cornersByPoint(partition_, rest_.points, input_.pointCount);
    launch(partition_, input_.pointCount, SortCorners{ rest_.corners.viewOn(partition_) });
  }

  /// The cost up to which proposals may be carried out in this round, if `wanted` more are needed.
  float highestCostOf(const Buffer<Proposal>& proposals, Index wanted)
  {
    const Index count = proposals.size();
    const Buffer<float> sample = partition_.allocate<float>(std::min<Index>(count, 2048));
    launch(partition_, sample.size(),
      SampleCosts{
        partition_.address(proposals), count, sample.size() == count, partition_.address(sample) });
    std::vector<float> costs = partition_.read(sample);
    costs.erase(std::remove(costs.begin(), costs.end(), HUGE_VALF), costs.end());
    if (costs.empty())
    {
      return HUGE_VALF;
    }
    // More would give fewer rounds, but stray further from the order of the costs.
    const Index rank = std::min(
      static_cast<Index>(costs.size()) / 3, (3 * wanted - 1) * sample.size() / (2 * count));
    std::nth_element(costs.begin(), costs.begin() + rank, costs.end());
    std::nth_element(costs.begin(), costs.begin() + rank / 4, costs.begin() + rank);
    // Collapses that cost nothing may well make more such, so the dear ones wait for those.
    return std::min(costs[rank], 64 * costs[rank / 4]);
  }

  /// Carries out at most `wanted` collapses. Returns whether any was allowed.
  bool collapseSome(int round, Index wanted)
  {
    if (owners_)
    {
      samplesByFace_ = mesh::cornersByPoint(partition_, owners_, rest_.cells.size());
    }
    const Buffer<Slot> left = pointsLeft();
    const Buffer<Proposal> proposals = partition_.allocate<Proposal>(left.size());
    launch(partition_, left.size(),
      Propose<Real>{ triangles(), geometry(), tolerance(), partition_.address(left),
        partition_.address(proposals) });

    const auto states = partition_.allocate<Auction::State>(left.size());
    partition_.setBytes(bids_, 0);
    Auction auction{ triangles(), partition_.address(left), partition_.address(proposals),
      highestCostOf(proposals, wanted), round, 0, partition_.address(states),
      partition_.address(bids_) };
    for (constexpr int passes = 3; auction.pass < passes; ++auction.pass)
    {
      launch(partition_, left.size(), Bid{ auction });
      launch(partition_, left.size(), Award{ auction });
    }
    const Buffer<Slot> chosen = Selection(partition_, left.size(), HasWon{ auction.states }).list();
    launch(partition_, std::min(chosen.size(), wanted),
      Collapse<Real>{ triangles(), geometry(), tolerance(), auction.left, auction.proposals,
        partition_.address(chosen), partition_.address(heirs_) });
    return chosen.size() > 0;
  }

  void finish()
  {
    const Index count = input_.pointCount;
    const mesh::Triples positions = input_.triplesIn(rest_.positions);
    launch(partition_, count, ScalePoints{ positions, positions, 1 / scale_ });
    partition_.setBytes(bids_, 0);
    launch(partition_, count,
      OfferSources{ input_.positionView(), positions, scale_, partition_.address(heirs_),
        partition_.address(bids_) });
    rest_.sources = partition_.allocate<Local>(count);
    launch(partition_, count,
      ChooseSources{ rest_.corners.viewOn(partition_), partition_.address(bids_),
        partition_.address(rest_.sources) });
  }

  const mesh::LocalMesh& input_;
  Partition& partition_;
  const Buffer<Slot>& labels_;
  double scale_;
  Real maximumError_;
  Buffer<Quadric<Real>> quadrics_;
  Buffer<Triple<Real>> samples_;
  Buffer<Local> owners_;
  mesh::Lists samplesByFace_;
  Buffer<Role> roles_;
  Buffer<Local> heirs_;
  Buffer<std::uint64_t> bids_;
  Remainder rest_;
};

} // namespace

Remainder collapseEdges(Team& team, const mesh::WeldedPieces& welded, const Buffer<Slot>& labels,
  double targetReduction, double maximumError)
{
  return withReal(welded.mesh.real,
    [&](auto zero)
    { return Collapser<decltype(zero)>(team, welded, labels, maximumError).run(targetReduction); });
}

} // namespace halvix::surfaces
