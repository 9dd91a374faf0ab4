# SPDX-License-Identifier: BSD-3-Clause
"""Views unstructured grids and poly data for the kernels, and tells a new field from a new mesh."""

from itertools import count
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes as Ghost

from .. import _core
from .._structs import filled
from ..errors import BadInputError
from . import (
    arrays,
    block_numbers_of,
    cell_arrays_of,
    datasets,
    leaves_of,
    no_data,
    version_of,
    version_of_mesh,
)
from .arrays import CELLS

_VERSIONS = count(1)


def _mesh_of(leaf: Any, block: int) -> Any:
    """None for a dataset that the kernels do not take as a mesh."""
    if not (found := cell_arrays_of(leaf)) or leaf.GetNumberOfCells() == 0:
        return None
    views = {
        name: datasets.cell_list_of(one) if one.IsA("vtkCellArray") else arrays.flat(one)
        for name, one in found.items()
    }
    if leaf.IsA("vtkPolyData"):
        made = _core.unstructured_mesh_of(filled(_core.PolyMesh, cells=[*views.values()]))
        views = {"cells": made.cells, "types": made.types, "type": made.type}
    elif "types" not in views:
        raise BadInputError("The unstructured grid has cells without types. Correct the mesh.")

    def cells_with(bits: int) -> Any:
        return no_data.as_flags(no_data.with_ghost_bits(leaf, CELLS, bits))

    mesh = filled(
        _core.UnstructuredMesh,
        points=datasets.points_of(leaf),
        hidden_cells=cells_with(Ghost.HIDDENCELL | Ghost.REFINEDCELL),
        ghost_cells=cells_with(Ghost.DUPLICATECELL),
        block=block,
        global_ids=arrays.flat(leaf.GetPointData().GetGlobalIds()),
        **views,
    )
    return mesh if _core.suits_kernels(mesh) else None


class Meshes:
    """A mesh or None for each of a dataset's leaves. They are those of `last` if they can be."""

    of_leaves: list[Any]
    version: int

    def __init__(self, data: Any, settings: Any, last: "Meshes | None") -> None:
        leaves, blocks = leaves_of(data), [*block_numbers_of(data)]
        self._structure = blocks, [*map(version_of_mesh, leaves)]
        self._rest = version_of(data, of_arrays_only=True), settings
        # Modified() on the dataset says that anything may have changed, unless more explains it.
        if last and last._structure == self._structure and last._rest != self._rest:
            self.of_leaves, self.version = last.of_leaves, last.version
        else:
            self.of_leaves, self.version = [*map(_mesh_of, leaves, blocks)], next(_VERSIONS)


def field_of(leaf: Any, mesh: Any, array: Any, on: int, values: Any, marker: float | None) -> Any:
    hidden = no_data.hidden_points_of(leaf, None if on == CELLS else array)
    return filled(
        _core.MeshField,
        mesh=mesh,
        values=values.reshaped([-1]),
        components=values.shape[1] if len(values.shape) > 1 else 1,
        on_cells=on == CELLS,
        missing_value=marker,
        hidden_points=no_data.as_flags(hidden),
        version=next(_VERSIONS),
    )
