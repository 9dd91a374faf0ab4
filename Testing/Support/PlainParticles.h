// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "Support/Swarms.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

/// The rules of docs/particles.md by brute force, with none of Halvix's code.
namespace halvix::test
{

using Position = std::array<double, 3>;

/// Through memory, since GCC 12 drops a pair of conversions that it has vectorised.
template <class Real>
double roundedTo(double value)
{
  const volatile auto rounded = static_cast<Real>(value);
  return rounded;
}

/// A point of a block.
struct Copy
{
  Index id;
  Position position;
  int ownerBlock;
  Index ownerIndex;
  std::array<int, 3> image;

  bool operator==(const Copy& other) const
  {
    return std::tie(id, position, ownerBlock, ownerIndex, image) ==
      std::tie(other.id, other.position, other.ownerBlock, other.ownerIndex, other.image);
  }

  friend std::ostream& operator<<(std::ostream& stream, const Copy& copy)
  {
    return stream << "id " << copy.id << " at " << testing::PrintToString(copy.position) << " of "
                  << copy.ownerBlock << "/" << copy.ownerIndex << " image "
                  << testing::PrintToString(copy.image);
  }
};

struct PlainBlock
{
  std::vector<Copy> owned;
  std::vector<Copy> ghosts;
};

class PlainDomain
{
public:
  PlainDomain(const Box& domain, const std::array<bool, 3>& periodic)
    : box(domain)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      period[axis] = periodic[axis] ? box.high[axis] - box.low[axis] : 0;
    }
  }

  /// Nothing for a position that is not finite.
  template <class Real>
  [[nodiscard]] std::optional<Position> wrapped(const Swarm<Real>& swarm, Index particle) const
  {
    Position position{};
    for (int axis = 0; axis < swarm.dimensions; ++axis)
    {
      double& x = position[axis] = swarm.positions[particle * swarm.dimensions + axis];
      if (!std::isfinite(x))
      {
        return std::nullopt;
      }
      if (period[axis] > 0 && (x < box.low[axis] || x >= box.high[axis]))
      {
        const long double offset = x - box.low[axis];
        const auto rest =
          static_cast<double>(offset - std::floor(offset / period[axis]) * period[axis]);
        x = roundedTo<Real>(box.low[axis] + rest);
        if (x < box.low[axis] || x >= box.high[axis])
        {
          const auto low = static_cast<Real>(box.low[axis]);
          x = low < box.low[axis] ? std::nextafter(low, Real(INFINITY)) : low;
        }
      }
    }
    return position;
  }

  /// Calls `visit(image, position)` for all images that could be within `width` of the box.
  template <class Visit>
  void forEachImage(const Position& position, double width, const Visit& visit) const
  {
    const auto reach = [&](int axis)
    { return period[axis] > 0 ? static_cast<int>(width / period[axis]) + 2 : 0; };
    for (int i = -reach(0); i <= reach(0); ++i)
    {
      for (int j = -reach(1); j <= reach(1); ++j)
      {
        for (int k = -reach(2); k <= reach(2); ++k)
        {
          visit(std::array{ i, j, k },
            Position{ position[0] + i * period[0], position[1] + j * period[1],
              position[2] + k * period[2] });
        }
      }
    }
  }

  [[nodiscard]] bool holds(const Box& block, double width, const Position& position) const
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      const bool isOpen = period[axis] == 0;
      if ((position[axis] < block.low[axis] - width &&
            !(isOpen && block.low[axis] == box.low[axis])) ||
        (position[axis] >= block.high[axis] + width &&
          !(isOpen && block.high[axis] == box.high[axis])))
      {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool isOutside(const Position& position) const
  {
    bool outside = false;
    for (int axis = 0; axis < 3; ++axis)
    {
      outside = outside || position[axis] < box.low[axis] || position[axis] > box.high[axis];
    }
    return outside;
  }

  Box box;
  Position period{};
};

template <class Real>
std::vector<PlainBlock> plainBlocks(const Swarm<Real>& swarm, const PlainDomain& domain,
  const std::vector<Box>& boxes, double width, bool removesOutside = false)
{
  const int count = static_cast<int>(boxes.size());
  std::vector<PlainBlock> blocks(count);
  for (Index particle = 0; particle < swarm.size(); ++particle)
  {
    const std::optional<Position> position = domain.wrapped(swarm, particle);
    const bool isKept = position && !(removesOutside && domain.isOutside(*position));
    int owners = 0;
    for (int block = 0; isKept && block < count; ++block)
    {
      if (domain.holds(boxes[block], 0, *position))
      {
        std::vector<Copy>& owned = blocks[block].owned;
        owned.push_back({ swarm.ids[particle], *position, block, Index(owned.size()), {} });
        ++owners;
      }
    }
    EXPECT_EQ(owners, isKept ? 1 : 0)
      << "The boxes do not tile the domain at " << testing::PrintToString(position);
  }
  for (const PlainBlock& home : blocks)
  {
    for (const Copy& owner : home.owned)
    {
      domain.forEachImage(owner.position, width,
        [&](const std::array<int, 3>& image, const Position& at)
        {
          for (int block = 0; block < count; ++block)
          {
            if (domain.holds(boxes[block], width, at) &&
              (block != owner.ownerBlock || image != owner.image))
            {
              blocks[block].ghosts.push_back({ owner.id,
                { roundedTo<Real>(at[0]), roundedTo<Real>(at[1]), roundedTo<Real>(at[2]) },
                owner.ownerBlock, owner.ownerIndex, image });
            }
          }
        });
    }
  }
  return blocks;
}

/// Says where two lists first differ, and not all that they hold.
inline void expectSame(const std::vector<Copy>& found, const std::vector<Copy>& expected)
{
  EXPECT_EQ(found.size(), expected.size());
  const auto [one, other] =
    std::mismatch(found.begin(), found.end(), expected.begin(), expected.end());
  if (one != found.end() && other != expected.end())
  {
    EXPECT_EQ(*one, *other) << "at " << one - found.begin();
  }
}

/// The sums at one place: of m W, and of m W times the velocity.
struct PlainSample
{
  double density = 0;
  Position momentum{};

  /// The least distance to a particle, in radii.
  double nearest = std::numeric_limits<double>::infinity();
};

/// `thick` says which axes count.
template <class Real>
PlainSample plainSample(const Swarm<Real>& swarm, const PlainDomain& domain, double radius,
  const std::array<bool, 3>& thick, bool withMasses, const Position& place)
{
  // In terms of the smoothing length, as the literature has it.
  const double h = radius / 2;
  const auto dimensions = std::count(thick.begin(), thick.end(), true);
  const double scale =
    std::array{ 2 / (3 * h), 10 / (7 * M_PI * h * h), 1 / (M_PI * h * h * h) }[dimensions - 1];
  PlainSample sample;
  for (Index particle = 0; particle < swarm.size(); ++particle)
  {
    const auto add = [&](const std::array<int, 3>& /*image*/, const Position& at)
    {
      double squared = 0;
      for (int axis = 0; axis < 3; ++axis)
      {
        squared += thick[axis] ? (at[axis] - place[axis]) * (at[axis] - place[axis]) : 0;
      }
      const double q = std::sqrt(squared) / h;
      sample.nearest = std::min(sample.nearest, q / 2);
      if (q < 2)
      {
        const double shape = q < 1 ? 1 - 1.5 * q * q + 0.75 * q * q * q : std::pow(2 - q, 3) / 4;
        const double weight = (withMasses ? swarm.masses[particle] : 1) * scale * shape;
        sample.density += weight;
        for (int axis = 0; axis < 3; ++axis)
        {
          sample.momentum[axis] += weight * swarm.velocities[3 * particle + axis];
        }
      }
    };
    if (const std::optional<Position> position = domain.wrapped(swarm, particle))
    {
      domain.forEachImage(*position, radius, add);
    }
  }
  return sample;
}

} // namespace halvix::test
