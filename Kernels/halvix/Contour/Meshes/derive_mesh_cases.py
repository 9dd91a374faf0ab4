# SPDX-License-Identifier: BSD-3-Clause
"""Prints Cases.cxx, by asking VTK what each pattern of inside corners gives.

Run it with VTK 9.7 or later, whose wedges are right-handed, and pass the result through
clang-format.
"""

from typing import Any

from vtkmodules import vtkCommonDataModel as Cells
from vtkmodules.vtkCommonCore import vtkFloatArray, vtkPoints
from vtkmodules.vtkFiltersCore import vtkContourGrid

SOURCE = """// SPDX-License-Identifier: BSD-3-Clause
// Written by derive_mesh_cases.py.

#include "halvix/Contour/Meshes/Cases.h"

namespace halvix::mesh_contour
{{

const std::vector<contour::Case>& caseTables()
{{
  static const std::vector<contour::Case> tables{{ {entries} }};
  return tables;
}}

}} // namespace halvix::mesh_contour"""


def digits(values: list[int]) -> int:
    return sum(value << 4 * place for place, value in enumerate(values))


def triangles_of(cell: Any, points: vtkPoints, pattern: int) -> list[tuple[float, ...]]:
    """The positions of their corners."""
    count = cell.GetNumberOfPoints()
    values = vtkFloatArray()
    for corner in range(count):
        values.InsertNextValue(pattern >> corner & 1)
    mesh = Cells.vtkUnstructuredGrid()
    mesh.SetPoints(points)
    mesh.InsertNextCell(cell.GetCellType(), count, list(range(count)))
    mesh.GetPointData().SetScalars(values)
    contour = vtkContourGrid()
    contour.SetInputData(mesh)
    contour.SetValue(0, 0.5)
    contour.ComputeNormalsOff()
    contour.Update()
    surface = contour.GetOutput()
    return [
        surface.GetPoint(surface.GetCell(triangle).GetPointId(corner))
        for triangle in range(surface.GetNumberOfCells())
        for corner in range(3)
    ]


def table(cell: Any) -> list[int]:
    count, points = cell.GetNumberOfPoints(), vtkPoints()
    for corner in range(count):
        points.InsertNextPoint(cell.GetParametricCoords()[3 * corner : 3 * corner + 3])
        cell.GetPointIds().SetId(corner, corner)
    edges = [
        [*map(cell.GetEdge(edge).GetPointId, (0, 1))] for edge in range(cell.GetNumberOfEdges())
    ]
    middles = [
        tuple(sum(pair) / 2 for pair in zip(*map(points.GetPoint, edge), strict=True))
        for edge in edges
    ]
    entries = [digits([edge[end] for edge in edges]) for end in (0, 1)]
    for pattern in range(2**count):
        corners = triangles_of(cell, points, pattern)
        entries.append(len(corners) // 3 << 60 | digits([*map(middles.index, corners)]))
    return entries


SHAPES = [Cells.vtkTetra(), Cells.vtkPyramid(), Cells.vtkWedge(), Cells.vtkHexahedron()]
print(SOURCE.format(entries=", ".join(f"0x{entry:X}" for cell in SHAPES for entry in table(cell))))
