// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/SharedPoints.h"

#include "halvix/Mesh/Welding.h"
#include "halvix/Primitives/Atomics.h"
#include "halvix/Primitives/HostLists.h"

namespace halvix::unstructured
{
namespace
{

/// What all ranks know of each mesh.
struct Outline
{
  Vector low{ HUGE_VAL, HUGE_VAL, HUGE_VAL };
  Vector high{ -HUGE_VAL, -HUGE_VAL, -HUGE_VAL };
  Index block = 0;
  Index points = 0;
  int dimension = 0;
  bool hasIds = false;

  /// The bounds are cut into 32 boxes along each axis, and these bits tell which hold a point.
  std::array<std::uint32_t, 1024> occupied{};

  /// The word and the bit of a position within the bounds.
  [[nodiscard]] std::pair<int, std::uint32_t> boxOf(const Vector& at) const
  {
    const auto along = [&](int axis)
    {
      const double place = 32 * (at[axis] - low[axis]) / (high[axis] - low[axis]);
      return place > 0 ? static_cast<int>(std::min(place, 31.0)) : 0;
    };
    return { 32 * along(2) + along(1), 1U << along(0) };
  }

  [[nodiscard]] bool mayHold(const Vector& at) const
  {
    const auto [word, bit] = touches(at, at) ? boxOf(at) : std::pair(0, 0U);
    return (occupied[word] & bit) != 0;
  }

  void add(const Vector& from, const Vector& to)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      low[axis] = std::min(low[axis], from[axis]);
      high[axis] = std::max(high[axis], to[axis]);
    }
  }

  [[nodiscard]] bool touches(const Vector& from, const Vector& to) const
  {
    return low.x <= to.x && low.y <= to.y && low.z <= to.z && from.x <= high.x &&
      from.y <= high.y && from.z <= high.z;
  }

  [[nodiscard]] bool mayMeet(const Outline& other, Joining joining) const
  {
    return this != &other && dimension == other.dimension &&
      (joining == Joining::All || (block == other.block) == (joining == Joining::PiecesOfABlock));
  }
};

Outline measured(const MeshView& view, Outline outline)
{
  const std::vector<Outline> parts = mapRanges(view.pointCount, lightGrain,
    [&](Index begin, Index end)
    {
      Outline part;
      for (Index point = begin; point < end; ++point)
      {
        const Vector position = mesh::withoutResidues(view.positions[point]);
        part.add(position, position);
      }
      return part;
    });
  for (const Outline& part : parts)
  {
    outline.add(part.low, part.high);
  }
  forEachOnHost(view.pointCount,
    [&](Index point)
    {
      const auto [word, bit] = outline.boxOf(mesh::withoutResidues(view.positions[point]));
      if ((atomic::load(&outline.occupied[word]) & bit) == 0)
      {
        atomic::setBits(&outline.occupied[word], bit);
      }
    });
  return outline;
}

/// A point that lies near one of another mesh.
struct Candidate
{
  /// The position's bits, the dimension, and the block and the global id where they count.
  std::array<std::uint64_t, 6> key;

  /// Of the point among those of all meshes. It becomes the least that it is shared with, or -1.
  Index number;

  /// Candidates with the same owner do not meet each other.
  Index owner;
  Local mesh;
  Local point;
};

std::vector<Candidate> candidatesOf(
  const HostMesh& mesh, const std::vector<Outline>& all, std::size_t place, Joining joining)
{
  const Outline& own = all[place];
  std::vector<const Outline*> near;
  bool usesIds = own.hasIds && joining == Joining::PiecesOfABlock;
  Index firstNumber = 0;
  for (const Outline& other : all)
  {
    firstNumber += &other < &own ? other.points : 0;
    if (own.mayMeet(other, joining))
    {
      usesIds = usesIds && other.hasIds;
      near.insert(near.end(), own.touches(other.low, other.high) ? 1 : 0, &other);
    }
  }
  const HostView ids(usesIds ? mesh.given.globalIds : ArrayView{});
  const auto block = static_cast<std::uint64_t>(joining == Joining::PiecesOfABlock ? own.block : 0);
  return collectOnHost<Candidate>(near.empty() ? 0 : own.points,
    [&](Index point, std::vector<Candidate>& list)
    {
      const Vector at = mesh::withoutResidues(mesh.view.positions[point]);
      if (std::any_of(
            near.begin(), near.end(), [&](const Outline* other) { return other->mayHold(at); }))
      {
        list.push_back(
          { { bitsOf(at.x), bitsOf(at.y), bitsOf(at.z), static_cast<std::uint64_t>(own.dimension),
              block, usesIds ? bitsOf(ids.at(point)) : 0 },
            firstNumber + point,
            joining == Joining::DifferentBlocks ? own.block : static_cast<Index>(place), 0,
            static_cast<Local>(point) });
      }
    });
}

} // namespace

SharedPoints::SharedPoints(const MeshSet& meshes, const Collectives& ranks, Joining how)
  : joining(how)
  , points_(meshes.size())
  , numbers_(meshes.size())
{
  std::vector<Outline> own(meshes.size());
  for (std::size_t index = 0; index < own.size(); ++index)
  {
    own[index].block = meshes[index].given.block;
    own[index].points = meshes[index].view.pointCount;
    own[index].dimension = meshes[index].view.dimension;
    own[index].hasIds = meshes[index].given.globalIds.size > 0;
  }
  const std::vector<Index> counts = ranks.allGather(static_cast<Index>(own.size()));
  const auto first = static_cast<std::size_t>(
    std::accumulate(counts.begin(), counts.begin() + ranks.rank(), Index{}));
  std::vector<Outline> all = ranks.concatenate(own);
  for (std::size_t index = 0; index < own.size(); ++index)
  {
    const auto mayMeet = [&](const Outline& other)
    { return all[first + index].mayMeet(other, joining); };
    own[index] = std::any_of(all.begin(), all.end(), mayMeet)
      ? measured(meshes[index].view, own[index])
      : own[index];
  }
  all = ranks.concatenate(own);

  std::vector<Candidate> candidates;
  for (std::size_t index = 0; index < own.size(); ++index)
  {
    for (Candidate& candidate : candidatesOf(meshes[index], all, first + index, joining))
    {
      candidate.mesh = static_cast<Local>(index);
      candidates.push_back(candidate);
    }
  }
  mergeByKey(ranks, candidates,
    [](const std::vector<Candidate*>& alike)
    {
      const bool isShared = std::any_of(alike.begin(), alike.end(),
        [&](const Candidate* other) { return other->owner != alike[0]->owner; });
      const Index number = isShared ? alike[0]->number : -1;
      std::for_each(alike.begin(), alike.end(), [&](Candidate* one) { one->number = number; });
    });
  for (const Candidate& candidate : candidates)
  {
    if (candidate.number >= 0)
    {
      Array& numbers = numbers_[candidate.mesh];
      numbers = numbers.memory
        ? numbers
        : tabulateOnHost<Index>(own[candidate.mesh].points, [](Index /*point*/) { return -1; });
      numbers.as<Index>()[candidate.point] = candidate.number;
      points_[candidate.mesh].push_back(candidate.point);
      exist = true;
    }
  }
  exist = ranks.any(exist);
}

} // namespace halvix::unstructured
