// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Meshes/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix::mesh_contour
{

template <int Corners, class Point>
void markWholeWords(const Mark<IsCrossed>& kernel, Index begin, Index end)
{
  const std::uint8_t* const sides = kernel.holds.sides;
  const Point* points = static_cast<const Point*>(kernel.holds.mesh.cells.connectivity.data) +
    begin * marksPerWord * Corners;
  for (Index word = begin; word < end; ++word)
  {
    std::uint32_t bits = 0;
    for (int bit = 0; bit < marksPerWord; ++bit, points += Corners)
    {
      // The processor's own prefetching stops at the end of each page.
      __builtin_prefetch(points + 256);
      int found = 0;
      HALVIX_UNROLL
      for (int corner = 0; corner < Corners; ++corner)
      {
        found |= sides[points[corner]];
      }
      bits |= (found == Crossed ? 1U : 0U) << bit;
    }
    kernel.marks[word] = bits;
    kernel.counts[word] = countBits(bits);
  }
}

/// Meshes of tetrahedra or of hexahedra have loops without a branch.
void hostLoop(const Mark<IsCrossed>& kernel, Index begin, Index end)
{
  const MeshView& mesh = kernel.holds.mesh;
  const Index corners = mesh.cells.offsets.data || mesh.flags ? 0 : mesh.cells.corners;
  const Index tuned =
    corners == 4 || corners == 8 ? std::min(end, kernel.count / marksPerWord) : begin;
  const auto markAs = [&](auto zero)
  {
    corners == 4 ? markWholeWords<4, decltype(zero)>(kernel, begin, tuned)
                 : markWholeWords<8, decltype(zero)>(kernel, begin, tuned);
  };
  mesh.cells.connectivity.isWide ? markAs(Index{}) : markAs(Local{});
  halvix::hostLoop(kernel, tuned, end);
}

} // namespace halvix::mesh_contour

namespace halvix
{

HALVIX_MESH_CONTOUR_KERNELS

} // namespace halvix
