// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Unstructured/KernelList.h"

#include "halvix/Primitives/Host/Launch.h"

namespace halvix::unstructured
{

/// Cells of one fixed type can only be wrong in their points, which a vectorised loop checks.
void hostLoop(const CheckCells& kernel, Index begin, Index end)
{
  const MeshView& mesh = kernel.mesh;
  const Index corners = mesh.cells.corners;
  const auto areInRange = [&](const auto* points)
  {
    using Point = std::decay_t<decltype(*points)>;
    const auto last = static_cast<Point>(mesh.pointCount - 1);
    Point signs = 0;
    for (Index at = begin * corners; at < end * corners; ++at)
    {
      signs |= points[at] | (last - (points[at] & std::numeric_limits<Point>::max()));
    }
    return signs >= 0;
  };
  const mesh::Indices& all = mesh.cells.connectivity;
  if (mesh.types || mesh.cells.offsets.data || corners == 0 || corners != cornersOf(mesh.type) ||
    !(all.isWide ? areInRange(static_cast<const Index*>(all.data))
                 : areInRange(static_cast<const Local*>(all.data))))
  {
    halvix::hostLoop<CheckCells>(kernel, begin, end);
  }
}

/// The loop for vectors on cells of one type, with those facts as constants that remove branches.
template <CellType Type, bool IsDouble>
void sumKnownCells(SumAtPoints<CellGradient> kernel, Index begin, Index end)
{
  MeshView& mesh = kernel.term.mesh;
  mesh.types = nullptr;
  mesh.type = Type;
  mesh.dimension = 3;
  mesh.cells.offsets.data = nullptr;
  mesh.cells.corners = cornersOf(Type);
  kernel.term.values.isDouble = IsDouble;
  kernel.term.values.components = 3;
  for (Index index = begin; index < end; ++index)
  {
    kernel(index);
  }
}

void hostLoop(const SumAtPoints<CellGradient>& kernel, Index begin, Index end)
{
  const MeshView& mesh = kernel.term.mesh;
  const bool isKnown =
    !mesh.types && !mesh.cells.offsets.data && kernel.term.values.components == 3;
  const bool isDouble = kernel.term.values.isDouble;
  if (isKnown && mesh.type == CellType::Hexahedron)
  {
    isDouble ? sumKnownCells<CellType::Hexahedron, true>(kernel, begin, end)
             : sumKnownCells<CellType::Hexahedron, false>(kernel, begin, end);
  }
  else if (isKnown && mesh.type == CellType::Tetrahedron)
  {
    isDouble ? sumKnownCells<CellType::Tetrahedron, true>(kernel, begin, end)
             : sumKnownCells<CellType::Tetrahedron, false>(kernel, begin, end);
  }
  else
  {
    halvix::hostLoop<SumAtPoints<CellGradient>>(kernel, begin, end);
  }
}

} // namespace halvix::unstructured

namespace halvix
{

HALVIX_UNSTRUCTURED_KERNELS

} // namespace halvix
