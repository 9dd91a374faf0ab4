// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Spatial/Nearest.h"
#include "halvix/Spatial/PeriodicCell.h"

namespace halvix::spatial
{

/// Tests in the arithmetic of Real whether points are at most a radius from a centre, with the
/// outcome that double would give.
template <class Real>
struct Ball
{
  /// Covers the rounding of squaredTo().
  static constexpr Real doubt = 8 * std::numeric_limits<Real>::epsilon();

  Triple<Real> centre;
  Real perRadius;
  double radius;

  /// In radii.
  template <class Position>
  [[nodiscard]] HALVIX_PORTABLE Real squaredTo(const Position& point) const
  {
    return fusedSquare((Triple<Real>{ point.x, point.y, point.z } - centre) * perRadius);
  }

  template <class Position>
  [[nodiscard]] HALVIX_PORTABLE double exactSquareTo(const Position& point) const
  {
    return squaredLength(vectorOf(point) - vectorOf(centre));
  }

  template <class Bound>
  [[nodiscard]] HALVIX_PORTABLE bool meets(const Region<Bound>& box) const
  {
    return squaredTo(nearestIn(box, centre)) <= 1 + doubt;
  }

  /// `squared` is squaredTo(point).
  template <class Position>
  [[nodiscard]] HALVIX_PORTABLE bool holds(const Position& point, Real squared) const
  {
    return squared <= 1 + doubt && (squared < 1 - doubt || exactSquareTo(point) <= radius * radius);
  }

  /// Calls `visit(index, site, squared)` for each of the sites from `first` up to `end` that it
  /// holds.
  template <class Stored, class Visit>
  HALVIX_PORTABLE void scan(
    const Site<Stored>* sites, Local first, Local end, const Visit& visit) const
  {
    // Marking first lets a warp's threads visit at the same time.
    std::uint32_t marks = 0;
    for (Local index = first; index < end; ++index)
    {
      marks |= (squaredTo(Site<Stored>(sites[index])) <= 1 + doubt ? 1U : 0U) << (index - first);
    }
    for (; marks != 0; marks &= marks - 1)
    {
      const Local index = first + lowestBit(marks);
      const Site<Stored> site = sites[index];
      if (const Real squared = squaredTo(site); holds(site, squared))
      {
        visit(index, site, squared);
      }
    }
  }

  template <class Stored, class Visit>
  HALVIX_PORTABLE void search(const TreeView<Stored>& tree, const Visit& visit) const
  {
    tree.forEachLeaf([&](const Region<Stored>& box, Local /*first*/, Local /*end*/)
      { return meets(box); },
      [&](Local first, Local end) { scan(tree.sites, first, end, visit); });
  }
};

/// The periodic space in which a cloud's sites lie. A query is moved to each of its images, so no
/// site is copied, and a radius may span many periods.
struct Space
{
  Periods periods;

  /// Of the sites of all ranks.
  Box bounds;

  [[nodiscard]] HALVIX_PORTABLE bool hasImagesWithin(const Vector& point, double radius) const
  {
    return periods.any() && periods.mayReach(bounds, point, radius);
  }

  /// Calls `visit(image)` for the shifted images of a site whose balls may hold sites.
  template <class Visit>
  HALVIX_PORTABLE void forEachImage(const Vector& point, double radius, const Visit& visit) const
  {
    if (hasImagesWithin(point, radius))
    {
      periods.forEachImageNear(bounds, point, radius, visit);
    }
  }
};

/// The balls of one radius round sites.
template <class Real>
struct Balls
{
  Space space;
  double radius;
  double perRadius = 1 / radius;

  [[nodiscard]] HALVIX_PORTABLE Ball<Real> around(const Site<Real>& site) const
  {
    return { site.position(), static_cast<Real>(perRadius), radius };
  }

  /// A shifted centre is no Real, so these balls are in double.
  template <class Visit>
  HALVIX_PORTABLE void forEachShifted(const Site<Real>& site, const Visit& visit) const
  {
    space.forEachImage(vectorOf(site), radius,
      [&](const Vector& image) {
        visit(Ball<double>{ image, perRadius, radius });
      });
  }
};

/// The least squared distances from a position to the periodic images of sites, all in double. It
/// serves the few queries that a Nearest cannot, and takes over that one's list.
class LeastSquares
{
public:
  /// None is above `bound`, which must be finite in a periodic space.
  HALVIX_PORTABLE LeastSquares(int wanted, double bound, bool countsCopies)
    : wanted_(wanted)
    , countsCopies_(countsCopies)
    , bound_(bound)
  {
  }

  /// The last of the wanted, if there are so many.
  [[nodiscard]] HALVIX_PORTABLE double bound() const { return bound_; }
  [[nodiscard]] HALVIX_PORTABLE bool isFull() const { return size_ == wanted_; }

  template <class Real>
  HALVIX_PORTABLE void search(const TreeView<Real>& tree, const Space& space, const Vector& point)
  {
    forEachWithinBound(tree, space, point,
      [&](Local index, double squared)
      {
        for (Index copies = countsCopies_ ? tree.sites[index].tag : 1;
             copies > 0 && (!isFull() || squared < bound_); --copies)
        {
          insert(squared);
        }
      });
  }

  /// Calls `visit(index, squared)`.
  template <class Real, class Visit>
  HALVIX_PORTABLE void forEachWithinBound(
    const TreeView<Real>& tree, const Space& space, const Vector& point, const Visit& visit) const
  {
    const auto around = [&](const Vector& centre)
    {
      tree.forEachLeaf([&](const Region<Real>& box, Local /*first*/, Local /*end*/)
        { return squaredLength(nearestIn(box, centre) - centre) <= bound_; },
        [&](Local first, Local end)
        {
          for (Local index = first; index < end; ++index)
          {
            if (const double squared = squaredLength(vectorOf(tree.sites[index]) - centre);
                squared <= bound_)
            {
              visit(index, squared);
            }
          }
        });
    };
    around(point);
    space.forEachImage(point, std::sqrt(bound_), around);
  }

private:
  [[nodiscard]] HALVIX_PORTABLE double at(int place)
  {
    const Candidate halves = list_[place];
    return doubleOf(
      static_cast<std::uint64_t>(halves.key) << 32 | static_cast<std::uint32_t>(halves.site));
  }

  HALVIX_PORTABLE void insert(double squared)
  {
    size_ = std::min(size_ + 1, wanted_);
    int place = size_ - 1;
    for (; place > 0 && at(place - 1) > squared; --place)
    {
      list_[place] = list_[place - 1];
    }
    list_[place] = { distanceKeyOf(squared), static_cast<Local>(bitsOf(squared)) };
    bound_ = isFull() ? at(wanted_ - 1) : bound_;
  }

  int wanted_;
  bool countsCopies_;
  double bound_;
  int size_ = 0;
  CandidateList list_;
};

} // namespace halvix::spatial
