// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Core/Progress.h"
#include "halvix/Mesh/Views.h"

#include <algorithm>
#include <vector>

namespace halvix::mesh
{

/// Cuts polygons into triangles on the host, concave ones too. It keeps its memory for the next.
class EarClipper
{
public:
  /// Calls `add(a, b, c)` with the places in the polygon of each triangle's corners.
  template <class PositionAt, class Add>
  void clip(Index size, const PositionAt& positionAt, Progress& progress, const Add& add)
  {
    corners_.clear();
    normal_ = {};
    for (Index place = 0; place < size; ++place)
    {
      corners_.push_back({ positionAt(place) - positionAt(0), (place + 1) % size });
      normal_ = normal_ + cross(corners_[std::max<Index>(0, place - 1)].at, corners_[place].at);
    }
    reflex_.clear();
    for (Index place = 0; place < size; ++place)
    {
      if (turnOf((place + size - 1) % size, place, corners_[place].next) <= 0)
      {
        reflex_.push_back(place);
      }
    }
    // Moving on past each ear keeps the triangles from all meeting in one corner.
    for (Index first = 0, misses = 0; size > 2; first = corners_[first].next)
    {
      const Index tip = corners_[first].next;
      const Index last = corners_[tip].next;
      if (reflex_.size() > 64)
      {
        progress.advance();
      }
      // A polygon that crosses itself may have no ear, and is then cut anyhow.
      if (misses++ >= size || isEar(first, tip, last))
      {
        add(first, tip, last);
        corners_[first].next = last;
        misses = misses > size ? misses : 0;
        --size;
      }
    }
  }

private:
  struct Corner
  {
    Vector at;
    Index next;
  };

  [[nodiscard]] double turnOf(Index a, Index b, Index c) const
  {
    return dot(cross(corners_[b].at - corners_[a].at, corners_[c].at - corners_[b].at), normal_);
  }

  [[nodiscard]] bool isEar(Index a, Index b, Index c) const
  {
    const auto isInside = [&](Index other)
    {
      return other != a && other != b && other != c && turnOf(a, b, other) > 0 &&
        turnOf(b, c, other) > 0 && turnOf(c, a, other) >= 0;
    };
    return turnOf(a, b, c) > 0 && std::none_of(reflex_.begin(), reflex_.end(), isInside);
  }

  std::vector<Corner> corners_;
  std::vector<Index> reflex_;
  Vector normal_{};
};

} // namespace halvix::mesh
