# SPDX-License-Identifier: BSD-3-Clause
"""Takes points out of a point set, with their cells."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkIdList, vtkPoints
from vtkmodules.vtkCommonDataModel import (
    VTK_EMPTY_CELL,
    VTK_POLY_VERTEX,
    VTK_POLYHEDRON,
    vtkUnstructuredGrid,
)

from .. import _core
from ..errors import BadInputError
from . import arrays_of, cell_arrays_of
from .arrays import CELLS, POINTS, add_with_roles, flat, picked, roles_of
from .datasets import cell_list_of, cells_from


def loses_its_structure(data: Any) -> bool:
    return bool(data.IsA("vtkStructuredGrid") or data.IsA("vtkExplicitStructuredGrid"))


def _numbers(array: Any) -> Any:
    return array.shaped([-1]).to_numpy()


# The next three give `output` the cells that remain, and return their sources.


def _keep_poly_cells(data: Any, removal: Any, output: Any) -> Any:
    sources, first = [np.zeros(0, np.int64)], 0
    for kind, cells in cell_arrays_of(data).items():
        if (count := cells.GetNumberOfCells()) > 0:
            left = removal.remaining_of(cell_list_of(cells), kind == "Verts", _core.ArrayView())
            getattr(output, f"Set{kind}")(cells_from(left.offsets, left.connectivity))
            sources.append(_numbers(left.sources) + first)
            first += count
    return np.concatenate(sources)


def _keep_linear_cells(given: dict[str, Any], removal: Any, output: Any) -> Any:
    types = flat(given["types"])
    left = removal.remaining_of(cell_list_of(given["cells"]), False, types)
    sources = _numbers(left.sources)
    kept_types = numpy_to_vtk(types.to_numpy()[sources].astype(np.uint8), deep=True)
    output.SetCells(kept_types, cells_from(left.offsets, left.connectivity))
    return sources


def _keep_any_cells(data: Any, removal: Any, output: Any) -> Any:
    """For polyhedra and structured grids, through VTK's interface for one cell at a time."""
    indices, ids, sources = _numbers(removal.new_indices()).tolist(), vtkIdList(), []

    def listed() -> list[int]:
        return [ids.GetId(place) for place in range(ids.GetNumberOfIds())]

    output.AllocateEstimate(data.GetNumberOfCells(), 4)
    for cell in range(data.GetNumberOfCells()):
        kind = data.GetCellType(cell)
        data.GetCellPoints(cell, ids)
        if not all(0 <= point < len(indices) for point in listed()):
            raise BadInputError(f"Cell {cell} holds no point of the dataset. Correct the cells.")
        left = [indices[point] for point in listed() if indices[point] >= 0]
        needed = 1 if kind == VTK_POLY_VERTEX else ids.GetNumberOfIds()
        if kind == VTK_EMPTY_CELL or len(left) < needed:
            continue
        if kind == VTK_POLYHEDRON:
            # The number of faces, and then each face's size and points.
            data.GetFaceStream(cell, ids)
            left, face = listed(), 1
            while face < len(left):
                corners = slice(face + 1, face + 1 + left[face])
                left[corners], face = [indices[point] for point in left[corners]], corners.stop
        ids.Reset()
        for number in left:
            ids.InsertNextId(number)
        output.InsertNextCell(kind, ids)
        sources.append(cell)
    return np.array(sources, np.int64)


def _keep_cells(data: Any, removal: Any, output: Any) -> Any:
    if data.IsA("vtkPolyData"):
        return _keep_poly_cells(data, removal, output)
    if data.GetNumberOfCells() == 0:
        return np.zeros(0, np.int64)
    given = cell_arrays_of(data)
    has_faces = "face_stream" in given or ("faces" in given and given["faces"].GetNumberOfCells())
    if given and not has_faces:
        return _keep_linear_cells(given, removal, output)
    return _keep_any_cells(data, removal, output)


def without_points(data: Any, is_removed: Any) -> Any:
    """The dataset without the flagged points and their cells. A set of vertices gets smaller."""
    removal = _core.PointRemoval(is_removed)
    remaining = removal.remaining_points()
    if remaining.size == is_removed.size and not loses_its_structure(data):
        return data
    output = vtkUnstructuredGrid() if loses_its_structure(data) else data.NewInstance()
    output.GetFieldData().ShallowCopy(data.GetFieldData())
    if data.GetPoints() is not None:
        output.SetPoints(vtkPoints())
        output.GetPoints().SetData(picked(data.GetPoints().GetData(), is_removed.size, remaining))
    cells = _core.indices_from(_core.View(_keep_cells(data, removal, output)))
    for on, rows in ((POINTS, remaining), (CELLS, cells)):
        given, count = data.GetAttributes(on), data.GetNumberOfElements(on)
        for array in arrays_of(given):
            add_with_roles(
                output.GetAttributes(on), picked(array, count, rows), roles_of(given, array)
            )
    return output
