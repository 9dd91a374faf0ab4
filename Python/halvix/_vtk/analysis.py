# SPDX-License-Identifier: BSD-3-Clause
"""Gives the points of all leaves of a dataset what was measured of them."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkDataSetAttributes, vtkPolyData

from .._calls import Call
from .._particles import Particles
from . import arrays, arrays_of, datasets, leaves_of
from .arrays import CELLS, POINTS, Choice
from .particles import column_of, particles_of


def _read(call: Call, data: Any, mass: Choice | None) -> Particles:
    leaves = list(filter(datasets.has_elements, leaves_of(data)))
    columns = [column_of(call, leaves, mass, None)] if mass and leaves else []
    positions = [datasets.points_of(leaf) for leaf in leaves]
    return particles_of(leaves, positions, columns, {"mass": 0} if columns else {})


def particles_in(call: Call, mass: Any) -> Particles:
    choice = None if mass is None else Choice.or_constant("Mass", mass).on(POINTS)
    return call.prepare(_read, call.dataset, choice)


def _vertices_of(leaf: Any, kept: Any) -> Any:
    """Those points with their arrays, and the cell arrays if cell i is the vertex of point i."""
    output, ids, count = vtkPolyData(), vtkIdList(), leaf.GetNumberOfPoints()
    for point in kept.tolist():
        ids.InsertNextId(point)
    positions = (
        datasets.points_of(leaf).to_numpy().reshape(-1, 3)[kept] if count else np.zeros((0, 3))
    )
    output.SetPoints(vtkPoints())
    output.GetPoints().SetData(numpy_to_vtk(positions, deep=True))
    output.SetVerts(vtkCellArray())
    output.GetVerts().SetData(1, numpy_to_vtkIdTypeArray(np.arange(len(kept)), deep=True))
    has_vertices = leaf.GetNumberOfCells() == count and leaf.GetMaxCellSize() == 1
    for on in (POINTS, CELLS)[: 1 + has_vertices]:
        for array in arrays_of(leaf.GetAttributes(on)):
            if arrays.name_of(array) != arrays.GHOSTS:
                picked = array.NewInstance()
                picked.SetName(array.GetName())
                picked.SetNumberOfComponents(array.GetNumberOfComponents())
                picked.CopyComponentNames(array)
                picked.SetNumberOfTuples(len(kept))
                array.GetTuples(ids, picked)
                roles = arrays.roles_of(leaf.GetAttributes(on), array)
                arrays.add_with_roles(output.GetAttributes(on), picked, roles)
    output.GetFieldData().ShallowCopy(leaf.GetFieldData())
    return output


def _owners_of_copies(leaves: list[Any]) -> Any:
    """An index that gives each copy of a point that pieces of a mesh share its particle's value."""
    starts = np.cumsum([0, *(leaf.GetNumberOfPoints() for leaf in leaves)])
    meshes = [
        (leaf, start)
        for leaf, start in zip(leaves, starts, strict=False)
        if leaf.GetNumberOfCells() and leaf.GetMaxCellSize() > 1
    ]
    if all(leaf.GetPointGhostArray() is None for leaf, _ in meshes):
        return slice(None)
    numbers = np.concatenate(
        [start + np.arange(leaf.GetNumberOfPoints()) for leaf, start in meshes]
    )
    points = np.concatenate(
        [datasets.points_of(leaf).to_numpy().reshape(-1, 3) for leaf, _ in meshes]
    )
    flags = np.concatenate(
        [
            np.zeros(leaf.GetNumberOfPoints())
            if (own := leaf.GetPointGhostArray()) is None
            else vtk_to_numpy(own)
            for leaf, _ in meshes
        ]
    )
    places = np.unique(points, axis=0, return_inverse=True)[1].reshape(-1)
    particle_at = np.full(len(points), -1)
    particle_at[places[flags == 0]] = numbers[flags == 0]
    is_copy = (flags == vtkDataSetAttributes.DUPLICATEPOINT) & (particle_at[places] >= 0)
    owners = np.arange(starts[-1])
    owners[numbers[is_copy]] = particle_at[places[is_copy]]
    return owners


def with_arrays(
    call: Call,
    found: dict[str, Any],
    length: tuple[str, float],
    table: dict[str, Any],
    drops_negative: bool = False,
) -> tuple[Any, Any]:
    """The first of `found` becomes the active scalars, and decides which points are dropped."""
    leaves, outputs, first = list(leaves_of(call.dataset)), [], 0
    columns = {name: values.shaped([-1]).to_numpy() for name, values in found.items()}
    main, owners = next(iter(columns)), _owners_of_copies(leaves)
    filled = {name: values[owners] for name, values in columns.items()}
    for leaf in leaves:
        output, own = datasets.shallow_copy_of(leaf), slice(first, first + leaf.GetNumberOfPoints())
        for name, values in filled.items():
            array = numpy_to_vtk(values[own], deep=True)
            array.SetName(name)
            output.GetPointData().AddArray(array)
        output.GetPointData().SetActiveScalars(main)
        if drops_negative:
            output = _vertices_of(output, np.flatnonzero(columns[main][own] >= 0))
        datasets.set_field_data(output, length[0], [length[1]])
        outputs.append(output)
        first = own.stop
    # Those of an earlier call of this function are meant to be replaced.
    if leaves and not all(map(leaves[0].GetFieldData().HasArray, (length[0], "HalvixBackend"))):
        datasets.warn_of_replacing(call, list(columns), POINTS)
    return call.give(datasets.assembled(call, outputs)), call.give(datasets.table_of(table))
