# SPDX-License-Identifier: BSD-3-Clause
"""Prints Cases.cxx, by asking VTK what each pattern of inside corners gives.

Run it with pvpython, and pass the result through clang-format.
"""

from vtkmodules.vtkCommonCore import vtkFloatArray
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkFiltersCore import vtkFlyingEdges2D, vtkFlyingEdges3D, vtkSynchronizedTemplates2D

SOURCE = """// SPDX-License-Identifier: BSD-3-Clause
// Written by derive_cases.py.

#include "halvix/Contour/Cases.h"

namespace halvix::contour
{{

const std::array<Case, 3 * casesPerTable>& caseTables()
{{
  static const auto tables = []
  {{
    std::array<Case, 3 * casesPerTable> all{{ {triangles} }};
    constexpr std::array<Case, 16> linesOnImages{{ {lines_on_images} }};
    constexpr std::array<Case, 16> lines{{ {lines} }};
    // A flat cell's upper four corners repeat its lower four.
    for (Index pattern = 0; pattern < casesPerTable; ++pattern)
    {{
      all[casesPerTable + pattern] = linesOnImages[pattern % 16];
      all[2 * casesPerTable + pattern] = lines[pattern % 16];
    }}
    return all;
  }}();
  return tables;
}}

}} // namespace halvix::contour"""


def edge_at(point: tuple[float, float, float]) -> int:
    axis = point.index(0.5)
    first, second = (int(point[other]) for other in range(3) if other != axis)
    return 4 * axis + first + 2 * second


def inside_is_left_of(start: tuple[float, ...], end: tuple[float, ...], pattern: int) -> bool:
    x, y = int(start[0]), int(start[1])
    left = (end[0] - start[0]) * (y - start[1]) > (end[1] - start[1]) * (x - start[0])
    return left == bool(pattern >> (x + 2 * y) & 1)


def probe(contour: vtkAlgorithm, depth: int, pattern: int) -> int:
    values = vtkFloatArray()
    for corner in range(4 * depth):
        values.InsertNextValue(pattern >> corner & 1)
    cell = vtkImageData()
    cell.SetDimensions(2, 2, depth)
    cell.GetPointData().SetScalars(values)
    contour.SetInputDataObject(cell)
    contour.SetValue(0, 0.5)
    contour.Update()
    surface = contour.GetOutput()
    entry: int = surface.GetNumberOfCells() << 60
    for primitive in range(surface.GetNumberOfCells()):
        ids = surface.GetCell(primitive).GetPointIds()
        points = [surface.GetPoint(ids.GetId(corner)) for corner in range(ids.GetNumberOfIds())]
        if depth == 1 and not inside_is_left_of(points[0], points[1], pattern):
            points.reverse()
        for corner, point in enumerate(points):
            entry |= edge_at(point) << (12 * primitive + 4 * corner)
    return entry


def table(contour: vtkAlgorithm, depth: int) -> str:
    return ", ".join(f"0x{probe(contour, depth, pattern):016X}" for pattern in range(16**depth))


print(
    SOURCE.format(
        triangles=table(vtkFlyingEdges3D(), 2),
        lines_on_images=table(vtkSynchronizedTemplates2D(), 1),
        lines=table(vtkFlyingEdges2D(), 1),
    )
)
