# SPDX-License-Identifier: BSD-3-Clause
"""Takes poly data to the algorithms on surfaces, and carries its arrays over to their output."""

from typing import Any

from vtkmodules.vtkCommonCore import VTK_DOUBLE, VTK_FLOAT
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes, vtkPolyData

from .. import _core
from .._calls import Call
from .._structs import filled
from ..errors import BadInputError
from . import arrays, arrays_of, datasets, leaves_of, no_data
from .arrays import CELLS, POINTS

_KINDS = ("Verts", "Lines", "Polys", "Strips")
_SKIPPED = vtkDataSetAttributes.DUPLICATECELL | vtkDataSetAttributes.HIDDENCELL


def _is_floating(array: Any) -> bool:
    return array.GetDataType() in (VTK_FLOAT, VTK_DOUBLE)


def _normals_of(attributes: Any) -> Any:
    """Many readers and filters name the normals without marking them as such."""
    normals = attributes.GetNormals()
    normals = attributes.GetArray("Normals") if normals is None else normals
    suits = normals is not None and normals.GetNumberOfComponents() == 3 and _is_floating(normals)
    return normals if suits else None


def _may_be_label(array: Any, leaf: Any) -> bool:
    # These two never change across an edge of the surface.
    known = ["vtkGhostType", *(["PartId"] if _has_own_ids(leaf) else [])]
    is_plain = not _is_floating(array) or array.GetNumberOfComponents() == 1
    return bool(is_plain and array.GetName() not in known)


def _piece_of(leaf: Any, has_labels: bool) -> Any:
    if not datasets.has_elements(leaf):
        return _core.PolyMesh()
    if not leaf.IsA("vtkPolyData"):
        raise BadInputError(
            f"The input is or holds a {leaf.GetClassName()}, and this filter takes polygonal data. "
            "Put Extract Surface before this filter."
        )
    points, cells = leaf.GetNumberOfPoints(), leaf.GetNumberOfCells()
    labels = [
        arrays.flat(array, cells)
        for array in filter(arrays.holds_data, arrays_of(leaf.GetCellData()) if has_labels else [])
        if _may_be_label(array, leaf)
    ]
    return filled(
        _core.PolyMesh,
        points=datasets.points_of(leaf),
        cells=[datasets.cell_list_of(getattr(leaf, f"Get{kind}")()) for kind in _KINDS],
        skipped_cells=no_data.as_flags(no_data.with_ghost_bits(leaf, CELLS, _SKIPPED)),
        hidden_points=no_data.as_flags(no_data.hidden_points_of(leaf)),
        global_ids=arrays.flat(leaf.GetPointData().GetGlobalIds(), points),
        point_normals=arrays.flat(_normals_of(leaf.GetPointData()), points),
        cell_normals=arrays.flat(_normals_of(leaf.GetCellData()), cells),
        cell_labels=labels,
        texture_coordinates=arrays.flat(leaf.GetPointData().GetTCoords(), points),
    )


def _read(_call: Call, data: Any, has_labels: bool) -> list[Any]:
    leaves = leaves_of(data)
    pieces = [_piece_of(leaf, has_labels) for leaf in leaves]
    has_cells = any(leaf.GetNumberOfElements(CELLS) > 0 for leaf in leaves)
    if not has_cells and any(map(datasets.has_elements, leaves)):
        raise BadInputError(
            "The input has points but no cells, and this filter takes a surface. For points "
            "without a mesh, use Halvix Point Smoother."
        )
    return pieces


def _carry(leaf: Any, on: int, made: Any, output: Any) -> None:
    given, carried, where = leaf.GetAttributes(on), output.GetAttributes(on), arrays.ELEMENTS[on]
    sources, normals, parts = (
        getattr(made, f"{where}_{what}") for what in ("sources", "normals", "parts")
    )
    old_normals = _normals_of(given)
    for array in arrays_of(given):
        new = array
        if array is old_normals and normals.size > 0:
            new = arrays.adopted(normals, 3, array.GetName())
            if array.GetDataType() == VTK_DOUBLE:
                narrow, new = new, array.CreateDataArray(VTK_DOUBLE)
                new.DeepCopy(narrow)
        elif not made.keeps_cells:
            new = arrays.picked(array, leaf.GetNumberOfElements(on), sources)
        arrays.add_with_roles(carried, new, arrays.roles_of(given, array))
    if old_normals is None and normals.size > 0:
        carried.SetNormals(arrays.adopted(normals, 3, "Normals"))
    if parts.shaped([-1]).type == _core.ScalarType.int32:
        index = carried.AddArray(arrays.adopted(parts, 1, "PartId"))
        carried.SetActiveAttribute(index, vtkDataSetAttributes.SCALARS)


def _surface_of(leaf: Any, made: Any) -> Any:
    output = vtkPolyData()
    if not leaf.IsA("vtkPolyData"):
        return output
    for kind, offsets, connectivity in zip(_KINDS, made.offsets, made.connectivity, strict=True):
        cells = getattr(leaf, f"Get{kind}")()
        if made.keeps_cells and cells.GetNumberOfCells() > 0:
            getattr(output, f"Set{kind}")(cells)
        elif offsets.size > 0:
            getattr(output, f"Set{kind}")(datasets.cells_from(offsets, connectivity))
    points = leaf.GetPoints()
    if points is not None and (made.points.size > 0 or not made.keeps_cells):
        points = datasets.points_from(made.points, points.GetData().GetName())
    output.SetPoints(points)
    for on in (POINTS, CELLS):
        _carry(leaf, on, made, output)
    return output


def _has_part_ids(leaf: Any, on: int) -> bool:
    attributes = leaf.GetAttributesAsFieldData(on)
    return attributes is not None and bool(attributes.HasArray("PartId"))


def _has_own_ids(leaf: Any) -> bool:
    is_own = leaf.GetFieldData().HasArray("HalvixBackend")
    return is_own and _has_part_ids(leaf, POINTS) and _has_part_ids(leaf, CELLS)


def finish_dataset(call: Call, parameters: Any) -> tuple[Any, Any]:
    """The algorithm's result, and the dataset that is made of it."""
    decimates = isinstance(parameters, _core.DecimationParameters)
    result = call.run(call.prepare(_read, call.dataset, decimates), parameters)
    leaves = leaves_of(call.dataset)
    outputs = [_surface_of(*both) for both in zip(leaves, result.pieces, strict=True)]
    # The ids of an earlier surface_parts are meant to be replaced.
    if isinstance(parameters, _core.PartsParameters) and not any(map(_has_own_ids, leaves)):
        on_points = any(_has_part_ids(leaf, POINTS) for leaf in leaves)
        datasets.warn_of_replacing(call, ["PartId"], POINTS if on_points else CELLS)
    return result, datasets.assembled(call, outputs, keeps_leaf_type=False)
