# SPDX-License-Identifier: BSD-3-Clause
"""Reads the geometry of VTK's datasets, and builds outputs in the structure of the input."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from vtkmodules import vtkCommonCore
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import (
    vtkBoundingBox,
    vtkCellArray,
    vtkMultiBlockDataSet,
    vtkTable,
)

from .. import _core
from .._calls import Call
from .._structs import filled
from ..errors import BadInputError
from . import arrays_of, is_amr, leaves_of, places_in
from .arrays import CELLS, FIELD, POINTS, adopted, flat, numbers_of, rows_of

# Points, cells, a graph's vertices and a table's rows.
_ELEMENTS = (POINTS, CELLS, 4, 6)


def has_elements(leaf: Any) -> bool:
    return any(leaf.GetNumberOfElements(kind) > 0 for kind in _ELEMENTS)


def require_cells(data: Any) -> None:
    if data.IsA("vtkTable") or data.IsA("vtkGraph"):
        raise BadInputError(
            f"The input is a {data.GetClassName()}, which has no cells. Convert it to a grid or a "
            "mesh."
        )


def extent_of(leaf: Any, on: int = POINTS) -> Any:
    """The extent of an image's or a structured grid's points or cells. None for other datasets."""
    if not any(map(leaf.IsA, ("vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid"))):
        return None
    bounds = leaf.GetExtent()
    sizes = [max(0, bounds[2 * axis + 1] - bounds[2 * axis] + 1) for axis in range(3)]
    if on == CELLS:
        sizes = [size - (size > 1) for size in sizes]
    return filled(_core.Extent, size=sizes, first=bounds[::2])


def bounds_of(data: Any) -> tuple[float, ...] | None:
    """The least and the greatest x, y and z of all leaves, if any has points."""
    box = vtkBoundingBox()
    for leaf in leaves_of(data):
        if leaf.IsA("vtkDataSet") and leaf.GetNumberOfPoints() > 0:
            box.AddBounds(leaf.GetBounds())
    return tuple(box.GetBound(index) for index in range(6)) if box.IsValid() else None


def _planes_of(grid: Any) -> list[Any]:
    lists = grid.GetXCoordinates(), grid.GetYCoordinates(), grid.GetZCoordinates()
    if any(planes is None for planes in lists):
        raise BadInputError("A rectilinear grid lacks the coordinates of an axis. Give all three.")
    sizes = extent_of(grid).size
    return [numbers_of(planes, size)[:, 0] for planes, size in zip(lists, sizes, strict=True)]


def _steps_of(image: Any) -> Any:
    """A row for each axis of an image: the vector from one sample to the next."""
    direction = image.GetDirectionMatrix()
    columns = [[direction.GetElement(row, axis) for row in range(3)] for axis in range(3)]
    return np.array(columns) * np.array(image.GetSpacing())[:, None]


def geometry_of(grid: Any) -> Any:
    if grid.IsA("vtkImageData"):
        steps = _steps_of(grid).tolist()
        return filled(_core.UniformGeometry, origin=grid.GetOrigin(), steps=steps)
    if grid.IsA("vtkRectilinearGrid"):
        planes = [_core.View(planes) for planes in _planes_of(grid)]
        return filled(_core.RectilinearGeometry, coordinates=planes)
    points = points_of(grid, int(np.prod(extent_of(grid).size)))
    if points.type != points.floating_type:
        points = _core.View(points.to_numpy().astype(points.floating_type.name))
    return filled(_core.CurvilinearGeometry, points=points)


def points_of(leaf: Any, count: int | None = None) -> Any:
    """A flat view of the points of any dataset. Those of an image are computed."""
    if leaf.IsA("vtkPointSet"):
        points = vtkCommonCore.vtkPoints() if leaf.GetPoints() is None else leaf.GetPoints()
        return rows_of(points.GetData(), count or leaf.GetNumberOfPoints()).reshaped([-1])
    if (extent := extent_of(leaf)) is None:
        raise BadInputError(
            f"The input is or holds a {leaf.GetClassName()}, which has no points. Put Table To "
            "Points or Cell Centers before this filter."
        )
    if leaf.IsA("vtkImageData"):
        origin, steps = leaf.GetOrigin(), _steps_of(leaf)
        planes = [np.arange(extent.size[axis]) + extent.first[axis] for axis in range(3)]
    else:
        origin, steps, planes = (0, 0, 0), np.eye(3), _planes_of(leaf)
    x, y, z = (np.outer(planes[axis], steps[axis]) for axis in range(3))
    return _core.View(origin + x + y[:, None] + z[:, None, None]).reshaped([-1])


def cell_list_of(cells: Any) -> Any:
    if cells.GetNumberOfCells() <= 0:
        return _core.CellList()
    connectivity, offsets = flat(cells.GetConnectivityArray()), cells.GetOffsetsArray()
    # Newer VTKs compute the offsets of cells of one size, instead of storing them.
    if offsets.HasStandardMemoryLayout() or cells.IsHomogeneous() <= 0:
        return filled(_core.CellList, connectivity=connectivity, offsets=flat(offsets))
    return filled(_core.CellList, connectivity=connectivity, corners=cells.IsHomogeneous())


def points_from(result: Any, name: str | None = "Points") -> Any:
    points = vtkCommonCore.vtkPoints()
    points.SetData(adopted(result, 3, name))
    return points


def cells_from(offsets: Any, connectivity: Any) -> Any:
    is_wide = connectivity.shaped([-1]).type == _core.ScalarType.int64
    kind = vtkCommonCore.vtkTypeInt64Array if is_wide else vtkCommonCore.vtkTypeInt32Array
    cells = vtkCellArray()
    cells.SetData(adopted(offsets, 1, None, kind()), adopted(connectivity, 1, None, kind()))
    return cells


def table_of(columns: dict[str, Any]) -> Any:
    table = vtkTable()
    for name, values in columns.items():
        column = numpy_to_vtk(
            values.astype(np.uint8) if values.dtype == bool else values, deep=True
        )
        column.SetName(name)
        table.AddColumn(column)
    return table


def shallow_copy_of(leaf: Any) -> Any:
    copy = leaf.NewInstance()
    copy.ShallowCopy(leaf)
    copy.GetFieldData().RemoveArray("HalvixBackend")
    return copy


def set_field_data(data: Any, name: str, values: Sequence[Any]) -> None:
    kinds = {
        str: vtkCommonCore.vtkStringArray,
        int: vtkCommonCore.vtkIntArray,
        float: vtkCommonCore.vtkDoubleArray,
    }
    array = kinds[type(values[0]) if values else float]()
    array.SetName(name)
    for value in values:
        array.InsertNextValue(value)
    data.GetFieldData().AddArray(array)


def pass_field_data(source: Any, result: Any) -> None:
    """Passes on the field arrays that the result has none of its own for."""
    for array in arrays_of(source.GetFieldData()):
        if array.GetName() is None or not result.GetFieldData().HasArray(array.GetName()):
            result.GetFieldData().AddArray(array)


def warn_of_replacing(call: Call, names: Iterable[str], on: int = POINTS) -> None:
    sets = [leaf.GetAttributesAsFieldData(on) for leaf in leaves_of(call.dataset)]
    sets = [arrays for arrays in sets if arrays is not None]
    # The field arrays of another Halvix filter are meant to be replaced.
    if on == FIELD and any(arrays.HasArray("HalvixBackend") for arrays in sets):
        return
    for name in names:
        if any(arrays.HasArray(name) for arrays in sets):
            call.warn(
                f"The input's array \"{name}\" is replaced by this filter's own. To keep both, "
                "put Rename Arrays before this filter."
            )


def composite_for(data: Any, keeps_leaf_type: bool) -> Any:
    """An empty composite dataset for the results of one."""
    return vtkMultiBlockDataSet() if is_amr(data) and not keeps_leaf_type else data.NewInstance()


def assembled(call: Call, results: list[Any], keeps_leaf_type: bool = True) -> Any:
    """One result for each of the input's leaves, in the input's structure."""
    data = call.dataset
    for leaf, result in zip(leaves_of(data), results, strict=True):
        if not result.GetFieldData().HasArray("HalvixBackend"):
            set_field_data(result, "HalvixBackend", [call.summary])
        pass_field_data(leaf, result)
    if not data.IsA("vtkCompositeDataSet"):
        return results[0]
    output = composite_for(data, keeps_leaf_type)
    output.CopyStructure(data)
    pass_field_data(data, output)
    for place, result in zip(places_in(data), results, strict=True):
        output.SetDataSet(place, result)
    return output
