# SPDX-License-Identifier: BSD-3-Clause
"""For the datasets that a function hands to one of VTK's own filters."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import (
    VTK_EMPTY_CELL,
    VTK_POLYHEDRON,
    vtkConvexPointSet,
    vtkUnstructuredGrid,
)

from .. import _core
from ..errors import BadInputError

# The chosen array's name inside VTK's filters, since the original may have none.
VALUES = "HalvixValues"


def output_of(algorithm: Any, data: Any) -> Any:
    algorithm.SetInputDataObject(data)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def add_array(attributes: Any, name: str, values: Any) -> None:
    array = numpy_to_vtk(values, deep=True)
    array.SetName(name)
    attributes.AddArray(array)


def with_nan(values: Any, marker: float | None, hidden: Any = None) -> Any:
    """VTK's filters would interpolate samples without data, but they pass NaN on."""
    floats = values.astype(_core.View(values).floating_type.name)
    floats[values == marker] = np.nan
    if hidden is not None:
        floats[hidden] = np.nan
    return floats


def require_valid_cells(leaf: Any) -> None:
    """VTK's filters would read out of bounds."""
    getters = ("GetVerts", "GetLines", "GetPolys", "GetStrips") if leaf.IsA("vtkPolyData") else ()
    for getter in ("GetCells",) if leaf.IsA("vtkUnstructuredGrid") else getters:
        cells = getattr(leaf, getter)()
        if cells.GetNumberOfConnectivityIds() > 0:
            low, high = cells.GetConnectivityArray().GetRange()
            if low < 0 or high >= leaf.GetNumberOfPoints():
                raise BadInputError(
                    f"The input's cells name points {low:.0f} to {high:.0f}, and it has "
                    f"{leaf.GetNumberOfPoints()}. Correct the mesh."
                )


def _face_stream(corners: list[int], points: Any, hull: Any) -> list[int]:
    """The outward triangles of the hull of points, or nothing if that is flat."""
    # Sorted, so that neighbours split their common face alike.
    ids = np.unique(np.array(corners, int))
    places = points[ids].astype(float)
    if len(ids) < 4 or not np.isfinite(places).all():
        return []
    hull.GetPointIds().Reset()
    hull.GetPoints().Reset()
    for place in places:
        # VTK is safe only where the ids count from 0.
        hull.GetPointIds().InsertNextId(hull.GetPoints().InsertNextPoint(place))
    hull.GetPoints().Modified()
    hull.Initialize()
    rays, stream = places - places.mean(0), []
    for face in range(hull.GetNumberOfFaces()):
        a, b, c = map(hull.GetFace(face).GetPointId, range(3))
        is_outward = np.linalg.det(rays[[a, b, c]]) >= 0
        stream += [3, *ids[[a, b, c] if is_outward else [b, a, c]].tolist()]
    return [len(stream) // 4, *stream] if stream else []


def replace_by_hulls(copy: Any, kinds: set[int]) -> None:
    """Replaces a working copy's cells of these types by their convex hulls, as polyhedra."""
    cells = range(copy.GetNumberOfCells() if copy.IsA("vtkUnstructuredGrid") else 0)
    if not cells or kinds.isdisjoint(map(copy.GetCellType, cells)):
        return
    changed, hull, ids = vtkUnstructuredGrid(), vtkConvexPointSet(), vtkIdList()
    changed.SetPoints(copy.GetPoints())
    changed.AllocateEstimate(len(cells), 8)
    points = vtk_to_numpy(copy.GetPoints().GetData())
    for cell in cells:
        if (kind := copy.GetCellType(cell)) not in kinds:
            copy.GetFaceStream(cell, ids)
        else:
            copy.GetCellPoints(cell, ids)
            stream = _face_stream([*map(ids.GetId, range(ids.GetNumberOfIds()))], points, hull)
            kind = VTK_POLYHEDRON if stream else VTK_EMPTY_CELL
            ids.Reset()
            for value in stream:
                ids.InsertNextId(value)
        changed.InsertNextCell(kind, ids)
    changed.GetPointData().ShallowCopy(copy.GetPointData())
    changed.GetCellData().ShallowCopy(copy.GetCellData())
    changed.GetFieldData().ShallowCopy(copy.GetFieldData())
    copy.ShallowCopy(changed)
