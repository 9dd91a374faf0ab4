// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Crossings.h"
#include "halvix/Contour/Layout.h"
#include "halvix/Core/Progress.h"

#include <vector>

namespace halvix::contour
{

/// The inside parts of a grid's outer faces, for one isovalue. They share the surface's vertices
/// on their rims, so that the two are closed together. Faces are few, so the host does this.
class Caps
{
public:
  Caps(const Layout& layout, double isovalue, Progress& progress);

  [[nodiscard]] Counts counts() const
  {
    return { 0, static_cast<Index>(samples_.size()), static_cast<Index>(cells_.size()) };
  }

  /// Writes the caps from `start` on. The surface that they close has the vertices
  /// [rimBegin, rimEnd), and must have its edges.
  void write(const Surface& surface, Index rimBegin, Index rimEnd, const Counts& start) const;

  struct Cell
  {
    Index source;

    /// Edge keys. A line uses two.
    std::array<Index, 3> corners;
  };

private:
  template <class T>
  void writeVertices(const Surface& surface, Index firstVertex) const;

  const Layout* layout_;

  /// The samples that become vertices, in order.
  std::vector<Index> samples_;
  std::vector<Cell> cells_;
};

} // namespace halvix::contour
