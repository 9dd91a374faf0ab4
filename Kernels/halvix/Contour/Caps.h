// SPDX-License-Identifier: BSD-3-Clause
#pragma once

#include "halvix/Contour/Crossings.h"
#include "halvix/Contour/Layout.h"
#include "halvix/Core/Progress.h"

#include <vector>

namespace halvix::contour
{

/// The parts of a grid's outer faces that are at or above one isovalue. Their rims reuse the
/// surface's vertices, so the result is watertight. Faces have few cells, so the host makes caps.
class Caps
{
public:
  Caps(const Layout& layout, double isovalue, Progress& progress);

  [[nodiscard]] Counts counts() const
  {
    return { 0, static_cast<Index>(samples_.size()), static_cast<Index>(cells_.size()) };
  }

  /// Writes the caps at the vertex and cell offsets in `start`. The isosurface that they close has
  /// the vertices [rimBegin, rimEnd), and `surface.edges` must already be filled for those.
  void write(const Surface& surface, Index rimBegin, Index rimEnd, const Counts& start) const;

  struct Cell
  {
    Index source;

    /// Each corner's edgeKey(). A line uses two.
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
